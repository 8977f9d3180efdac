// Package equilibrium finds correlated and coarse correlated equilibria.
//
// [Solve] tries whatever is quickest, some of it guesswork, and trusts none of
// it: each candidate answer goes to the checker of package joint.
package equilibrium

import (
	"context"
	"fmt"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

// Solve finds an equilibrium of g. Reaching a limit, or the end of ctx, is no
// error: the result is then the best answer so far, and its Status says so.
// Unless the clock ends it, the result is the same at any number of threads.
func Solve(ctx context.Context, g game.Game, options Options) (Result, error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	if g == nil {
		return Result{}, fault.Input("no game given")
	}
	if err := checkWarm(options.Warm, g.Actions()); err != nil {
		return Result{}, err
	}
	options.Warm = joint.Normalized(options.Warm) // it may be handed back as the answer
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	s := search{Options: options, ctx: ctx, game: g}
	s.setTarget()
	s.route()
	return s.result()
}

// SolveMany solves each game as [Solve] would, and shares the games out among
// the threads. The limits apply to each game, and no progress is reported.
func SolveMany(ctx context.Context, games []game.Game, options Options) ([]Result, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	results, failures := make([]Result, len(games)), make([]error, len(games))
	workers := crew.New(options.Engine.Threads)
	options.Engine.Threads, options.Progress = max(workers.Workers()/max(len(games), 1), 1), nil
	workers.Do(len(games), func(_, i int) { results[i], failures[i] = Solve(ctx, games[i], options) })
	for i, err := range failures {
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", i+1, err)
		}
	}
	return results, nil
}
