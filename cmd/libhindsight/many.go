package main

// #include "entry.h"
import "C"

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/joint"
)

// A stack is many games of one shape. Each is built, solved and flattened by
// one worker, so that only the flat answers stay in memory.
type stack struct {
	count, profiles int
	actions         []int
	payoffs         []float64
	options         equilibrium.Options
	summaries       []C.hindsight_summary
	answer          *answer
}

//export hindsightSolveMany
func hindsightSolveMany(count, players C.size_t, actions *C.size_t, payoffs *C.double, length C.size_t,
	given *C.hindsight_options, summaries *C.hindsight_summary, out *C.uintptr_t,
) code {
	return answering(out, func(a *answer) (err error) {
		o, s := orDefault(given), &stack{count: int(count), answer: a}
		if s.actions, s.profiles, err = readShape(players, actions); err != nil {
			return err
		}
		if float64(count)*float64(players)*float64(s.profiles) > longest {
			return fault.Input("%d games are more than memory holds", count)
		}
		if s.payoffs, err = borrowExactly[float64]("payoffs", payoffs, length, s.count*int(players)*s.profiles); err != nil {
			return err
		}
		if summaries != nil {
			s.summaries = unsafe.Slice(summaries, count)
		}
		if s.options, err = o.forSolving(); err != nil {
			return err
		}
		w, err := o.watch()
		if err != nil {
			return err
		}
		defer w.cancel()
		return s.solve(w)
	})
}

func (s *stack) solve(ctx context.Context) error {
	sizes := [...]int{C.HINDSIGHT_JOINT: s.profiles, C.HINDSIGHT_MARGINALS: flatLength(s.actions), C.HINDSIGHT_PAYOFFS: len(s.actions)}
	if err := memory.Check("the answer", 8*float64(s.count)*float64(flatLength(sizes[:]))); err != nil {
		return err
	}
	for part, size := range sizes {
		s.answer.parts[part] = make([]float64, s.count*size)
	}
	workers := crew.New(s.options.Engine.Threads)
	workers.Idle = func() { _ = ctx.Err() } // only this thread can call the progress callback
	if s.count > 1 {
		s.options.Engine.Threads = 1
	}
	var missed atomic.Int64
	var failure atomic.Pointer[error]
	workers.Do(s.count, func(_, i int) {
		if failure.Load() != nil {
			return
		}
		switch err := s.solveOne(ctx, i); {
		case errors.Is(err, errNotMet):
			missed.Add(1)
		case err != nil:
			failure.CompareAndSwap(nil, new(fmt.Errorf("the game at index %d: %w", i, err)))
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	if missed.Load() > 0 {
		return fmt.Errorf("%w in %d of %d games", errNotMet, missed.Load(), s.count)
	}
	return nil
}

func (s *stack) solveOne(ctx context.Context, i int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	size := len(s.actions) * s.profiles
	g, err := game.NewDense(s.actions, slices.Collect(slices.Chunk(s.payoffs[i*size:][:size], s.profiles)), game.Names{})
	if err != nil {
		return err
	}
	r, err := equilibrium.Solve(ctx, g, s.options)
	if err != nil {
		return err
	}
	table, err := joint.ToTable(context.WithoutCancel(ctx), r.Joint)
	if err != nil {
		return err
	}
	s.put(C.HINDSIGHT_JOINT, i, table.Probabilities)
	s.put(C.HINDSIGHT_MARGINALS, i, r.Marginals...)
	s.put(C.HINDSIGHT_PAYOFFS, i, r.Payoffs)
	var summary *C.hindsight_summary
	if s.summaries != nil {
		summary = &s.summaries[i]
	}
	return summarize(summary, &r, s.options.Select)
}

// put stores game i's share of one part of the answer.
func (s *stack) put(part C.hindsight_part, i int, vectors ...[]float64) {
	all := s.answer.parts[part]
	dst := all[i*(len(all)/s.count):]
	for _, vector := range vectors {
		dst = dst[copy(dst, vector):]
	}
}
