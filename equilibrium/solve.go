// Package equilibrium finds correlated and coarse correlated equilibria.
package equilibrium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
)

// Solve finds an equilibrium of g. Reaching a limit, or the end of ctx, is no
// error: the result is then the best answer so far, and its Status says so.
func Solve(ctx context.Context, g game.Game, options Options) (Result, error) {
	if err := options.Check(); err != nil {
		return Result{}, err
	}
	if options.Concept != CCE || options.Select != Any {
		return Result{}, fault.Input("only any cce can be found so far")
	}
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, options.Timeout)
		defer cancel()
	}
	config := dynamics.Config{Rule: options.Learner, Rounds: cmp.Or(options.Rounds, math.MaxInt), Engine: options.Engine, Keep: true, OwnRanges: true}
	if config.Rule.New == nil {
		config.Rule, _ = learners.Named("prm+")
	}
	runs, err := dynamics.Play(ctx, config, dynamics.Options{StopAt: cmp.Or(options.Eps, DefaultEps)}, dynamics.Run{Game: g, Eta: options.Eta})
	if runs == nil {
		return Result{}, err
	}
	run := runs[0]
	result := Result{
		Status: RoundLimit, Joint: run.Joint, Gap: run.Gap, RelativeGap: run.RelativeGap, Payoffs: run.Payoffs,
		Marginals: run.Joint.Marginals(), Method: config.Rule.Name, Rounds: run.Rounds, OracleCalls: run.OracleCalls,
	}
	for _, payoff := range run.Payoffs {
		result.Welfare += payoff
	}
	switch {
	case run.Met:
		result.Status = Met
	case errors.Is(err, context.DeadlineExceeded):
		result.Status = TimeLimit
	case err != nil:
		result.Status = Interrupted
	}
	return result, nil
}

// SolveMany solves each game as [Solve] would, and shares the games out among the threads.
func SolveMany(ctx context.Context, games []game.Game, options Options) ([]Result, error) {
	results, failures := make([]Result, len(games)), make([]error, len(games))
	workers := crew.New(options.Engine.Threads)
	options.Engine.Threads, options.Progress = 1, nil
	workers.Do(len(games), func(_, i int) { results[i], failures[i] = Solve(ctx, games[i], options) })
	for i, err := range failures {
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", i+1, err)
		}
	}
	return results, nil
}
