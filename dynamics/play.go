package dynamics

import (
	"context"
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

// Options say when [Play] stops early, and what it reports on the way.
type Options struct {
	// StopAt, if positive, ends each run in the first round in which its relative gap is at most this.
	StopAt float64
	// Trace, if set, is given each run's standing after the first round, the
	// rounds that TraceAt picks, and the last. An error from it ends the play.
	Trace func(run int, standing Standing, elapsed time.Duration) error
	// TraceAt returns the next round to trace. Nil means [LogSpaced].
	TraceAt func(round int) int
	// Progress, if set, is told the rounds played about every millisecond.
	Progress func(rounds int)
}

// A Result is a finished run.
type Result struct {
	Standing
	// Met says that the run reached [Options.StopAt].
	Met bool
	// Joint is the run's answer, if [Config.Keep] asked for it. The gaps and
	// payoffs are then this distribution's, in float64, whatever precision found it.
	Joint joint.Distribution
}

// Play plays a batch of runs for config.Rounds rounds. If ctx ends first, it
// returns the results so far, of at least one round, along with ctx's error.
func Play(ctx context.Context, config Config, options Options, runs ...Run) ([]Result, error) {
	if config.Rounds == 0 {
		return nil, fault.Input("the number of rounds must be positive")
	}
	p := play{Options: options, engine: config.Engine, began: time.Now(), results: make([]Result, len(runs)), playing: len(runs), nextTrace: math.MaxInt}
	if p.StopAt > 0 {
		p.witnesses = make([]witness, len(runs))
	}
	var err error
	if p.loop, err = NewLoop(config, runs...); err != nil {
		return nil, err
	}
	if p.Trace != nil {
		p.nextTrace = 1
	}
	if p.TraceAt == nil {
		p.TraceAt = LogSpaced
	}
	var interrupted error
	for pace := (pacer{last: p.began}); p.playing > 0; {
		p.advance(min(p.loop.rounds+pace.next(), reviewAt(p.loop.rounds), p.nextTrace, config.Rounds))
		if p.loop.rounds < config.Rounds && p.playing > 0 {
			interrupted = ctx.Err()
		}
		p.report(p.loop.rounds == config.Rounds || interrupted != nil)
		if p.failure != nil {
			return nil, p.failure
		}
		if p.straggling(config.Rounds) {
			return p.replay(ctx, config, runs)
		}
	}
	return p.results, interrupted
}

type play struct {
	Options
	engine    game.Engine
	loop      *Loop
	began     time.Time
	results   []Result
	playing   int
	nextTrace int
	failure   error
	witnesses []witness
}

func (p *play) finished(run int) bool { return p.results[run].Rounds > 0 }

func (p *play) advance(until int) {
	for p.loop.rounds < until && p.playing > 0 {
		p.loop.Step()
		if p.StopAt > 0 {
			p.stopThoseMet()
		}
	}
}

func (p *play) report(last bool) {
	if p.Progress != nil {
		p.Progress(p.loop.rounds)
	}
	due := p.loop.rounds == p.nextTrace
	if due {
		p.nextTrace = max(p.TraceAt(p.nextTrace), p.nextTrace+1)
	} else if !last {
		return
	}
	for run := range p.results {
		switch {
		case p.finished(run):
		case last:
			p.finish(run)
		default:
			p.trace(run, p.loop.Standing(run))
		}
	}
}

func (p *play) finish(run int) {
	result := &p.results[run]
	result.Standing, result.Joint = p.loop.Standing(run), p.loop.Joint(run)
	p.playing--
	if result.Joint != nil && p.failure == nil && (p.engine.Float32 || !p.loop.JointIsExact(run)) {
		p.failure = p.certify(run)
	}
	p.trace(run, result.Standing)
}

// certify replaces a run's accounts, where they do not describe its answer
// exactly, by the checker's. The answer is owed even after an interruption.
func (p *play) certify(run int) error {
	result, exact := &p.results[run], p.engine
	exact.Float32 = false
	certificate, err := joint.VerifyCCE(context.Background(), p.loop.games[run], result.Joint, exact)
	if err != nil {
		return err
	}
	result.Gap, result.RelativeGap, result.Payoffs = certificate.CCE.Absolute, certificate.CCE.Relative, certificate.Payoffs
	result.Met = result.Met && result.RelativeGap <= p.StopAt
	return nil
}

func (p *play) trace(run int, standing Standing) {
	if p.Trace != nil && p.failure == nil {
		p.failure = p.Trace(run, standing, time.Since(p.began))
	}
}
