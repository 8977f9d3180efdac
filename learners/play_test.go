package learners_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

// must is for calls that the test has given no cause to fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func rule(names string) learners.Rule { return must(learners.Parse(names)) }

func generate(t testing.TB, spec string) *game.Dense {
	if !game.IsSpec(spec) {
		t.Fatalf("%s is no game", spec)
	}
	return must(game.Expand(t.Context(), must(game.Generate(t.Context(), spec))))
}

// transformed pays each player f of their payoff in g.
func transformed(g *game.Dense, f func(player int, payoff float64) float64) *game.Dense {
	payoffs := make(vectors, len(g.Actions()))
	for player := range payoffs {
		payoffs[player] = g.Payoffs(player)
	}
	return must(game.NewDense(g.Actions(), each(payoffs, func(i, s int) float64 { return f(i, payoffs[i][s]) }), game.Names{}))
}

func play(t testing.TB, config dynamics.Config, run dynamics.Run) dynamics.Result {
	return must(dynamics.Play(t.Context(), config, dynamics.Options{}, run))[0]
}

func verify(t testing.TB, g game.Game, d joint.Distribution) *joint.Certificate {
	return must(joint.Verify(t.Context(), g, d, game.Engine{}))
}

func eachSet(t *testing.T, test func(t *testing.T, engine game.Engine)) {
	for _, set := range kernel.Supported() {
		t.Run(set.Name(), func(t *testing.T) { test(t, game.Engine{Kernel: set}) })
	}
}

func profileOf(loop *dynamics.Loop, run int) vectors {
	return loop.Layout().Get(loop.Round().Strategies, run)
}

// distance is the largest difference between two entries, or NaN.
func distance(x, y vectors) (worst float64) {
	for i := range x {
		for a := range x[i] {
			worst = max(worst, math.Abs(x[i][a]-y[i][a]))
		}
	}
	return worst
}

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

// shortOr picks the size of a test.
func shortOr(short, full int) int {
	if testing.Short() {
		return short
	}
	return full
}
