package dynamics_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

func TestRunsStopInTheFirstRoundThatMeetsTheTarget(t *testing.T) {
	t.Run("stragglers replayed", func(t *testing.T) { testStopping(t, "random:players=2,actions=3", 40, 40, 1000) })
	t.Run("lanes retired", func(t *testing.T) { testStopping(t, "random:players=3,actions=16", 10, 1, 400) })
}

func testStopping(t *testing.T, generator string, count, instances, horizon int) {
	const target = 3e-3
	spec, err := game.ParseSpec(generator)
	if err != nil {
		t.Fatal(err)
	}
	runs := make([]dynamics.Run, count)
	for i := range runs {
		runs[i] = dynamics.Run{Game: runs[0].Game, Start: game.RandomProfile(spec.Actions(), 1, uint64(i))}
		if i >= instances {
			continue
		}
		if runs[i].Game, err = spec.WithSeed(uint64(i)).Build(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"rm", "cmwu-adaptive", "prm+"} {
		rule, err := learners.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		config, counted, batches := dynamics.Config{Rule: rule, Rounds: horizon}, rule, 0
		counted.New = func(s learners.Setup) learners.Learner { batches++; return rule.New(s) }
		results, err := dynamics.Play(t.Context(), dynamics.Config{Rule: counted, Rounds: horizon}, dynamics.Options{StopAt: target}, runs...)
		if err != nil || (batches > 1) != (instances > 1) {
			t.Fatalf("%s: %d batches, %v", name, batches, err)
		}
		for i, got := range results {
			alone, err := dynamics.NewLoop(config, runs[i])
			if err != nil {
				t.Fatal(err)
			}
			for alone.Step(); alone.Rounds() < horizon && alone.RelativeGap(0) > target; {
				alone.Step()
			}
			// A batch sums in another order, and a hundred rounds of prm+ can magnify that ten million times.
			if gap := alone.RelativeGap(0); got.Rounds != alone.Rounds() || got.Met != (gap <= target) || math.Abs(got.RelativeGap-gap) > 1e-6 {
				t.Errorf("%s, run %d: %+v, but alone %+v", name, i, got, alone.Standing(0))
			}
		}
	}
}
