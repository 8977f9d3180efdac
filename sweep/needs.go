package sweep

import (
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

// Estimates of what a batch takes. They decide what is played at once, never what comes out.
const (
	stateArrays = 16      // of a value for each action and lane, in a learner and its accounts
	traceBytes  = 2 << 15 // for a run's points, and their record
)

// heldBytes allows for the packed copy that a long run makes of its game.
func (g *Game) heldBytes() float64 { return 2 * g.source.bytes }

// workBytes is a batch's memory beside any game that it shares.
func (g *group) workBytes() float64 {
	source := &g.game.source
	perRun := stateArrays*8*source.choices + traceBytes + g.learner.bytes(source.actions)
	if g.stacked() {
		perRun += g.game.heldBytes()
	}
	return float64(g.lanes) * perRun
}

func (l *Learner) bytes(actions []int) (bytes float64) {
	for player := 0; player < len(actions) && l.rule.Bytes != nil; player++ {
		if l.rule.Players == 0 || player < l.rule.Players {
			bytes += l.rule.Bytes(player, actions[player])
		}
	}
	return bytes
}

// batchBytes is a batch's memory with its part of a shared game, when many are in play.
func (g *group) batchBytes(cores int) float64 {
	if g.stacked() {
		return g.workBytes()
	}
	return g.workBytes() + g.game.heldBytes()/float64(min(ceilDiv(g.stretch, g.lanes), cores))
}

// atOnce is how many of the group's batches can be in play together.
func (g *group) atOnce(cores int, budget float64) int {
	return int(max(1, min(budget/g.batchBytes(cores), float64(cores))))
}

// leastBytes is enough to play the group a batch at a time.
func (g *group) leastBytes() float64 { return g.workBytes() + g.game.source.bytes }

// effort is roughly in proportion to the time that a batch takes.
func (b batch) effort() float64 {
	return float64(b.runs) * float64(b.horizon) * (b.game.source.bytes + 200*b.game.source.choices)
}

func (p *Plan) checkMemory(budget int64) error {
	for i := range p.groups {
		if g := &p.groups[i]; g.leastBytes() > float64(budget) {
			return fault.Input("%s on %s needs %s of memory, and the budget is %s",
				g.learner.Name, g.game.Name, memory.Format(g.leastBytes()), memory.Format(float64(budget)))
		}
	}
	return nil
}

// Needs is what the runs on one game take.
type Needs struct {
	Game    string `json:"game"`
	Runs    int    `json:"runs"`
	Batches int    `json:"batches"`
	// LeastBytes is the memory for one batch at a time, and Bytes for one on every thread.
	LeastBytes float64 `json:"least_bytes"`
	Bytes      float64 `json:"bytes"`
}

// Needs estimates, game by game, what the shard takes. The plan is one from [NewPlan].
func (p *Plan) Needs(options Options) ([]Needs, error) {
	options, err := options.resolve()
	if err != nil {
		return nil, err
	}
	needs := make([]Needs, len(p.Games))
	for number := options.Shard.Index - 1; number < p.batches; number += options.Shard.Count {
		b := p.batch(number)
		needs[b.game.number].Runs += b.runs
		needs[b.game.number].Batches++
	}
	for i := range p.groups {
		g := &p.groups[i]
		n := &needs[g.game.number]
		cores := max(min(options.Threads, n.Batches), 1)
		n.Game, n.LeastBytes = g.game.Name, max(n.LeastBytes, g.leastBytes())
		n.Bytes = max(n.Bytes, n.LeastBytes, float64(cores)*g.batchBytes(cores))
	}
	return needs, nil
}
