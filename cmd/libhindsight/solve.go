package main

// #include "entry.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/equilibrium"
)

// answering hands over the answer that work gives, even one that falls short.
func answering(out *C.uintptr_t, work func(*answer) error) code {
	return call(func() error {
		if out != nil {
			*out = 0
		}
		a := new(answer)
		err := work(a)
		if out != nil && (err == nil || errors.Is(err, errNotMet)) {
			give(out, a)
		}
		return err
	})
}

//export hindsightSolve
func hindsightSolve(handle C.uintptr_t, given *C.hindsight_options, summary *C.hindsight_summary, out *C.uintptr_t) code {
	return answering(out, func(a *answer) error {
		o := orDefault(given)
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return err
		}
		s, err := o.forSolving()
		if err != nil {
			return err
		}
		return o.supervise(g, func(w *watch) error {
			s.Progress = func(p equilibrium.Progress) { w.rounds, w.gap = p.Rounds, p.RelativeGap }
			r, err := equilibrium.Solve(w, g.Game, s)
			if err != nil {
				return err
			}
			a.joint, a.parts[C.HINDSIGHT_PAYOFFS], a.parts[C.HINDSIGHT_MARGINALS] = r.Joint, r.Payoffs, slices.Concat(r.Marginals...)
			return summarize(summary, &r, s.Select)
		})
	})
}

// summarize fills in the summary, if there is one, and says whether the result falls short.
func summarize(summary *C.hindsight_summary, r *equilibrium.Result, selection equilibrium.Selection) error {
	if summary != nil {
		*summary = C.hindsight_summary{
			met: flag(r.Met()), exact: flag(r.Exact), gap: C.double(r.Gap), relative_gap: C.double(r.RelativeGap),
			welfare: C.double(r.Welfare), value: C.double(r.Value), bound: C.double(r.Bound),
			rounds: C.int64_t(r.Rounds), oracle_calls: C.int64_t(r.OracleCalls),
		}
		if selection == equilibrium.Any {
			summary.value, summary.bound = C.double(math.NaN()), C.double(math.NaN())
		}
		setText(summary.status[:], string(r.Status))
		setText(summary.method[:], r.Method)
	}
	if !r.Met() {
		return fmt.Errorf("%w (%s): the relative gap is %g", errNotMet, r.Status, r.RelativeGap)
	}
	return nil
}

func flag(set bool) C.int {
	if set {
		return 1
	}
	return 0
}

//export hindsightLearn
func hindsightLearn(handle C.uintptr_t, given *C.hindsight_options, summary *C.hindsight_summary, out *C.uintptr_t) code {
	return answering(out, func(a *answer) error {
		o := orDefault(given)
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return err
		}
		config, run, err := o.forLearning(g.Game.Actions())
		if err != nil {
			return err
		}
		run.Game = g.Game
		return o.supervise(g, func(w *watch) error {
			results, err := dynamics.Play(w, config, dynamics.Options{Progress: func(rounds int) { w.rounds = rounds }}, run)
			if results == nil {
				return err
			}
			r := &results[0]
			a.joint, a.parts[C.HINDSIGHT_PAYOFFS], a.parts[C.HINDSIGHT_REGRET] = r.Joint, r.Payoffs, r.Regret
			a.parts[C.HINDSIGHT_LAST] = slices.Concat(r.Last...)
			return summarize(summary, asResult(r, config.Rule.Name, err), equilibrium.Any)
		})
	})
}

// asResult describes a run that ended with the context's error stop, or with none.
func asResult(run *dynamics.Result, method string, stop error) *equilibrium.Result {
	r := &equilibrium.Result{
		Status: equilibrium.Met, Gap: run.Gap, RelativeGap: run.RelativeGap,
		Method: method, Rounds: run.Rounds, OracleCalls: run.OracleCalls,
	}
	for _, payoff := range run.Payoffs {
		r.Welfare += payoff
	}
	switch {
	case errors.Is(stop, context.DeadlineExceeded):
		r.Status = equilibrium.TimeLimit
	case stop != nil:
		r.Status = equilibrium.Interrupted
	}
	return r
}
