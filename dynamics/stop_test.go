package dynamics_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

func TestRunsStopInTheFirstRoundThatMeetsTheTarget(t *testing.T) {
	const target, horizon = 3e-3, 1000
	spec, err := game.ParseSpec("random:players=2,actions=3")
	if err != nil {
		t.Fatal(err)
	}
	runs := make([]dynamics.Run, 40)
	for i := range runs {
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
		if err != nil || batches < 2 {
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
			if gap := alone.RelativeGap(0); got.Rounds != alone.Rounds() || got.Met != (gap <= target) || math.Abs(got.RelativeGap-gap) > 1e-9 {
				t.Errorf("%s, run %d: %+v, but alone %+v", name, i, got, alone.Standing(0))
			}
		}
	}
}
