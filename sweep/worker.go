package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

// A worker plays one batch after another, in memory that it reuses.
type worker struct {
	*session
	runs     []dynamics.Run
	outcomes []Outcome
	record   []byte
	credited int64 // what the current batch has added to the session's spent
}

func (w *worker) work(ctx context.Context) error {
	for {
		t, ok := w.pool.take(ctx)
		if !ok {
			return ctx.Err()
		}
		var err error
		pprof.Do(ctx, pprof.Labels("game", t.game.Name, "learner", t.learner.Name), func(ctx context.Context) {
			err = w.do(ctx, t)
		})
		w.pool.finish(t)
		if err != nil {
			return err
		}
	}
}

func (w *worker) do(ctx context.Context, t task) (err error) {
	began := time.Now()
	w.outcomes, w.credited = slices.Grow(w.outcomes[:0], t.runs)[:t.runs], 0
	defer func() { clear(w.runs) }() // or their games would outlive the batch
	failure := w.play(ctx, t, t.first, w.outcomes)
	for i := 0; failure != nil && i < t.runs && ctx.Err() == nil; i++ {
		// Alone, each run shows whether the failure was its own.
		if err := w.play(ctx, t, t.first+i, w.outcomes[i:i+1]); err != nil {
			w.outcomes[i] = Outcome{Status: Failed, Error: fmt.Sprintf("%.1000s", err)}
		}
	}
	if failure != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err := t.game.checkUnchanged(); err != nil {
		return err
	}
	inPhase(ctx, "record", func(context.Context) {
		w.record = appendRecord(w.record[:0], w.marker, t.number, time.Since(began).Seconds(), w.outcomes)
		err = w.journal.append(w.record)
	})
	if err != nil {
		return fmt.Errorf("cannot record results: %w", err)
	}
	w.played.Add(int64(t.runs))
	for i := range w.outcomes {
		if w.outcomes[i].Status == Failed {
			w.failed.Add(1)
		}
	}
	w.credit(t, t.horizon)
	return nil
}

func (w *worker) credit(t task, rounds int) {
	parts := int64(t.effort() / w.effort * float64(rounds) / float64(t.horizon) * effortParts)
	w.spent.Add(parts - w.credited)
	w.credited = parts
}

// play plays consecutive runs of the task's group side by side.
func (w *worker) play(ctx context.Context, t task, first int, outcomes []Outcome) error {
	return fault.Survive(func() (err error) {
		inPhase(ctx, "game", func(ctx context.Context) { err = w.prepare(ctx, t, first, len(outcomes)) })
		if err == nil {
			inPhase(ctx, "learn", func(ctx context.Context) { err = w.learn(ctx, t, outcomes) })
		}
		return err
	})
}

// seedStride keeps apart the draws of neighbouring seeds' starts.
const seedStride = 0x9e3779b97f4a7c15

func (w *worker) prepare(ctx context.Context, t task, first, runs int) (err error) {
	var g game.Game
	if shared := t.instance; shared != nil {
		shared.once.Do(func() {
			shared.err = errors.New("the game could not be made") // stands after a panic
			shared.game, shared.release, shared.err = t.game.open(ctx, shared.seed)
		})
		g, err = shared.game, shared.err
	}
	w.runs = w.runs[:0]
	for run := first; run < first+runs && err == nil; run++ {
		at := t.cell(run)
		if t.instance == nil && (g == nil || at.step == 0 && at.start == 0) {
			if g, _, err = t.game.open(ctx, at.gameSeed); err != nil {
				break
			}
		}
		seed := w.Spec.Seed + at.gameSeed
		w.runs = append(w.runs, dynamics.Run{Game: g, Eta: t.steps[at.step], Seed: seed + seedStride*uint64(at.start)})
		if at.start > 0 {
			w.runs[run-first].Start = game.RandomProfile(g.Actions(), seed, uint64(at.start))
		}
	}
	return err
}

func (w *worker) learn(ctx context.Context, t task, outcomes []Outcome) error {
	config := dynamics.Config{Rule: t.learner.rule, Rounds: t.horizon, Engine: w.engine}
	config.Engine.Threads = t.threads
	options := dynamics.Options{StopAt: w.Spec.Eps, Progress: func(rounds int) { w.credit(t, rounds) }}
	for i := range outcomes {
		outcomes[i] = Outcome{Trace: outcomes[i].Trace[:0]}
	}
	if w.Spec.Trace {
		options.Trace = func(run int, standing dynamics.Standing, _ time.Duration) error {
			outcomes[run].Trace = append(outcomes[run].Trace, pointOf(&standing))
			return nil
		}
	}
	results, err := dynamics.Play(ctx, config, options, w.runs...)
	if err != nil {
		return err
	}
	for i := range results {
		o := &outcomes[i]
		if !w.Spec.Trace {
			o.Trace = append(o.Trace, pointOf(&results[i].Standing))
		}
		switch {
		case math.IsNaN(results[i].RelativeGap):
			o.Status, o.Error = Failed, "the learner's strategies are not numbers"
		case results[i].Met:
			o.Status = Met
		case w.Spec.Eps > 0:
			o.Status = Unmet
		}
	}
	return nil
}

func pointOf(s *dynamics.Standing) Point {
	p := Point{
		Rounds: s.Rounds, OracleCalls: s.OracleCalls,
		Gap: s.Gap, RelativeGap: s.RelativeGap, LastGap: s.LastRelativeGap, Regret: slices.Max(s.Regret),
	}
	for _, payoff := range s.Payoffs {
		p.Welfare += payoff
	}
	return p
}
