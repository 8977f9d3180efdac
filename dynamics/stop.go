package dynamics

import (
	"context"
	"math"
	"math/bits"

	"github.com/hindsight/hindsight/game"
)

// A witness is the action that had a run's greatest relative regret when it
// was last looked for. While its total is above the limit times the run's
// weight, the run has not met its target, and no other action need be read.
type witness struct {
	index int
	limit float64
}

// margin leaves what rounding could decide to the full test.
const margin = 1 + 0x1p-40

func (p *play) stopThoseMet() {
	l := p.loop
	for run := range p.witnesses {
		w, weight := &p.witnesses[run], l.weight(run)
		if bar := w.limit * weight; w.limit < 0 || bar > 0 && l.totals[w.index] > bar {
			continue
		}
		if !(l.RelativeGap(run) <= p.StopAt) {
			*w = l.witness(run, p.StopAt)
			continue
		}
		w.limit, p.results[run].Met = -1, true
		p.finish(run)
		l.retire(run)
	}
}

// retire saves what work and memory it can on a lane whose results are no longer wanted.
func (l *Loop) retire(lane int) {
	if lane < len(l.recorders) {
		l.recorders[lane] = nil
	}
	if oracle, ok := l.oracle.(game.Retirer); ok {
		oracle.Retire(lane)
	}
}

func (l *Loop) witness(run int, target float64) (w witness) {
	worst := math.Inf(-1)
	for player := range l.layout.Sizes() {
		regret, action := l.layout.Max(l.totals, player, run)
		if span := l.games[run].Scale(player).WorkingSpan(); regret/span > worst {
			worst, w = regret/span, witness{l.layout.Index(player, action, run), target * span * margin}
		}
	}
	return w
}

// straggling says that so few runs are left that they are better played again
// in a narrower batch, if the oracle cannot leave the others out. It says so only
// in rounds that the clock has no say in. A trace cannot be taken back.
func (p *play) straggling(horizon int) bool {
	rounds := p.loop.rounds
	_, retires := p.loop.oracle.(game.Retirer)
	return !retires && p.Trace == nil && p.playing > 0 && rounds == reviewAt(rounds-1) && 2*rounds <= horizon && 3*p.playing <= len(p.results)
}

// reviewAt is the first round after this one in which stragglers are looked for.
func reviewAt(round int) int {
	const first = 32
	return max(first, 1<<bits.Len(uint(round)))
}

func (p *play) replay(ctx context.Context, config Config, runs []Run) ([]Result, error) {
	var left []Run
	for run := range runs {
		if !p.finished(run) {
			left = append(left, runs[run])
		}
	}
	options, reached := p.Options, p.loop.rounds
	if p.Progress != nil {
		options.Progress = func(rounds int) { p.Progress(max(rounds, reached)) }
	}
	p.loop = nil // to free its memory
	results, err := Play(ctx, config, options, left...)
	if results == nil {
		return nil, err
	}
	for run := range p.results {
		if !p.finished(run) {
			p.results[run], results = results[0], results[1:]
		}
	}
	return p.results, err
}
