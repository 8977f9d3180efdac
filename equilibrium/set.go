package equilibrium

import (
	"context"
	"fmt"

	"github.com/hindsight/hindsight/equilibrium/internal/exact"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

// ErrInexact says that rounding kept an answer about a [Set] from being proved.
var ErrInexact = lp.ErrInexact

// A Set is all of a game's equilibria of one kind. Each question is answered
// by linear programs that start from the last, so it is for one goroutine at a time.
type Set struct {
	game    *game.Dense
	problem *exact.Problem
}

// NewSet prepares to describe the equilibria of g, whose tensor must fit in memory.
func NewSet(ctx context.Context, g game.Game, concept Concept, engine game.Engine) (*Set, error) {
	if concept > CE {
		return nil, fault.Input("unknown concept %d", concept)
	}
	dense, err := game.Expand(ctx, g)
	if err != nil {
		return nil, err
	}
	return &Set{game: dense, problem: exact.New(dense, exact.Concept(concept), engine.Set())}, nil
}

// A Range is the least and the greatest value over a [Set].
type Range struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Range is the range of a weighted sum of the players' expected payoffs. Without weights it is that of welfare.
func (s *Set) Range(ctx context.Context, weights []float64) (Range, error) {
	if err := ctx.Err(); err != nil {
		return Range{}, err
	}
	if value, constant := s.problem.Constant(exact.Objective{Weights: weights}); constant {
		return Range{Min: value, Max: value}, nil
	}
	most, err := s.problem.Maximize(ctx, exact.Objective{Weights: weights})
	if err != nil {
		return Range{}, err
	}
	least, err := s.problem.Minimize(ctx, exact.Objective{Weights: weights})
	if err != nil {
		return Range{}, err
	}
	// Where the value is unique, rounding could put the two the wrong way round.
	return Range{Min: min(least.Value, most.Value), Max: most.Value}, nil
}

// PayoffRange is the range of one player's expected payoff.
func (s *Set) PayoffRange(ctx context.Context, player int) (Range, error) {
	weights := make([]float64, len(s.game.Actions()))
	if player < 0 || player >= len(weights) {
		return Range{}, fault.Input("there is no player %d among %d", player+1, len(weights))
	}
	weights[player] = 1
	return s.Range(ctx, weights)
}

// SmallestGap returns the distribution of least relative gap, and that gap.
// Below zero, it is how much every player can be made to lose by deviating. That of a CE is always zero.
func (s *Set) SmallestGap(ctx context.Context) (joint.Distribution, float64, error) {
	answer, err := s.problem.SmallestGap(ctx)
	return distributionOf(s.game, answer), answer.Gap, err
}

// A Polygon is the pairs of expected payoffs that two players can get in equilibrium.
type Polygon struct {
	// Corners go anticlockwise. There may be only one or two.
	Corners [][2]float64 `json:"corners"`
	// Margin is how far outside an equilibrium may lie, relative to the payoff ranges. It is 0 if no corner is missing.
	Margin float64 `json:"margin"`
}

// Polygon finds the corners that matter most first, and stops at a few
// hundred. With the context's error, the polygon is the one found so far.
func (s *Set) Polygon(ctx context.Context) (polygon Polygon, err error) {
	const mostPrograms = 400
	if players := len(s.game.Actions()); players != 2 {
		return Polygon{}, fault.Input("a polygon of payoffs needs two players, not %d", players)
	}
	polygon.Corners, polygon.Margin, err = s.problem.Polygon(ctx, mostPrograms)
	return polygon, err
}

// PureNash counts the pure profiles from which no player gains by deviating,
// and returns the first of them in C order, up to the limit. Payoffs are compared exactly.
func PureNash(ctx context.Context, g game.Game, limit int) (profiles [][]int, count int, err error) {
	dense, err := game.Expand(ctx, g)
	if err != nil {
		return nil, 0, fmt.Errorf("listing pure Nash equilibria: %w", err)
	}
	beaten := make([]bool, dense.Profiles())
	stride := dense.Profiles()
	for player, m := range dense.Actions() {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		stride /= m
		markBeaten(beaten, dense.Payoffs(player), m, stride)
	}
	var indices []int
	for index, out := range beaten {
		if !out {
			if count++; count <= limit {
				indices = append(indices, index)
			}
		}
	}
	return joint.FromIndices(dense.Actions(), indices, make([]float64, len(indices))).Profiles, count, nil
}

// markBeaten marks the profiles in which a player, whose actions lie stride apart, has a better reply.
func markBeaten(beaten []bool, payoffs []float64, actions, stride int) {
	best := make([]float64, stride)
	for slab := 0; slab < len(payoffs); slab += actions * stride {
		copy(best, payoffs[slab:])
		for first := slab; first < slab+actions*stride; first += stride {
			for k, payoff := range payoffs[first:][:stride] {
				best[k] = max(best[k], payoff)
			}
		}
		for first := slab; first < slab+actions*stride; first += stride {
			for k, payoff := range payoffs[first:][:stride] {
				beaten[first+k] = beaten[first+k] || payoff < best[k]
			}
		}
	}
}
