package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
)

// A family is a generator of games, and how much of an unrelated payoff is added to each.
type family struct {
	generator string
	noise     float64
}

var (
	unrelated     = family{"random", 0}
	nearlyZeroSum = family{"zero-sum", 0.02}
	rivalPairs    = family{"zero-sum-polymatrix", 0}
)

func (f family) String() string {
	if f.noise > 0 {
		return "nearly " + f.generator
	}
	return f.generator
}

func (f family) build(ctx context.Context, s *session, shape string) (*game.Dense, error) {
	g, err := s.generate(ctx, f.generator+":"+shape, 0)
	if err != nil || f.noise == 0 {
		dense, _ := g.(*game.Dense)
		return dense, err
	}
	noise, err := s.generate(ctx, "random:"+shape, 1)
	if err != nil {
		return nil, err
	}
	payoffs := make([][]float64, len(g.Actions()))
	for player := range payoffs {
		own := g.(*game.Dense).Payoffs(player)
		payoffs[player] = make([]float64, len(own))
		s.engine.Set().AddScaled(payoffs[player], own, f.noise, noise.(*game.Dense).Payoffs(player))
	}
	return game.NewDense(g.Actions(), payoffs, game.Names{})
}

func welfareCases(o Options) (tasks []task) {
	for _, concept := range []equilibrium.Concept{equilibrium.CCE, equilibrium.CE} {
		options := equilibrium.Options{Concept: concept, Select: equilibrium.Welfare}
		tasks = append(tasks, selectionCases(unrelated, o.shapes(even(4, 10), even(6, 10), even(3, 30), even(2, 100), ragged), options)...)
		hard := []string{even(4, 10), even(5, 10), even(3, 30), even(2, 40)}
		if concept == equilibrium.CCE || o.Python != "" { // that CE takes too long for a quick look
			hard = append(hard, even(2, 100))
		}
		tasks = append(tasks, selectionCases(nearlyZeroSum, o.shapes(hard...), options)...)
		tasks = append(tasks, selectionCases(rivalPairs, o.shapes(even(3, 20)), options)...)
	}
	return tasks
}

func diversityCases(o Options) (tasks []task) {
	for _, selection := range []equilibrium.Selection{equilibrium.Entropy, equilibrium.Gini} {
		for _, concept := range []equilibrium.Concept{equilibrium.CCE, equilibrium.CE} {
			options := equilibrium.Options{Concept: concept, Select: selection}
			tasks = append(tasks, selectionCases(unrelated, o.shapes(even(4, 10), even(5, 10), even(3, 30), even(2, 100)), options)...)
			options.Slack = 1e-3
			tasks = append(tasks, selectionCases(family{"zero-sum", 0}, o.shapes(even(2, 30)), options)...)
		}
	}
	return tasks
}

// selectionCases times Solve beside the peers on the same payoffs, and fails unless they find the same value.
func selectionCases(f family, shapes []string, options equilibrium.Options) []task {
	job, target, tolerance := "diversity", 3.0, 1e-3
	args := []string{"--concept", options.Concept.String()}
	if options.Select == equilibrium.Welfare {
		job, target, tolerance = "lp", 1, 1e-6
	} else {
		args = append(args, "--measure", options.Select.String(), "--slack", fmt.Sprint(options.Slack))
	}
	prefix := fmt.Sprintf("%v %v, %v:", options.Select, options.Concept, f)
	return eachShape(prefix, shapes, func(ctx context.Context, s *session, shape string) (row Row, err error) {
		g, err := f.build(ctx, s, shape)
		if err != nil {
			return row, err
		}
		var result equilibrium.Result
		options.Engine = s.engine
		row.Seconds, err = s.secondsOf(ctx, func() (err error) {
			if result, err = equilibrium.Solve(ctx, g, options); err == nil && !result.Met() {
				err = fmt.Errorf("the search ended at its %s", result.Status)
			}
			return err
		})
		if err != nil || s.Python == "" {
			return row, err
		}
		// A peer is stopped once it has clearly lost, and is charged only the time until then.
		limit := fmt.Sprintf("%.2g", 3+2*row.Seconds)
		records, err := s.askAbout(ctx, g, prefix+shape, job, append([]string{"--limit", limit}, args...))
		row.Rival = fastest(records).against(row.Seconds, target)
		for _, r := range records {
			var found struct{ Value *float64 }
			switch err := json.Unmarshal(r.raw, &found); {
			case err != nil:
				return row, err
			case found.Value == nil && r.MedianNS/1e9 == row.Rival.Seconds:
				row.Note = "stopped unfinished"
			case found.Value != nil && math.Abs(*found.Value-result.Value) > tolerance*game.Span(g):
				return row, fmt.Errorf("%s found the value %v, not %v", r.Variant, *found.Value, result.Value)
			}
		}
		return row, err
	})
}

// askAbout hands the peers a game as a file, under a name of its own because their answers are remembered.
func (s *session) askAbout(ctx context.Context, g game.Game, name, job string, args []string) ([]record, error) {
	folder, err := s.peers.unpack()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder, fmt.Sprintf("%x.npy", name))
	if err := gamefile.WriteFile(ctx, path, g); err != nil {
		return nil, err
	}
	return s.askPeers(ctx, job, append(args, "--game", path)...)
}
