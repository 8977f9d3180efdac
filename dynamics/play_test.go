package dynamics_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

func playable(t *testing.T, spec, learner string, rounds int) (dynamics.Config, dynamics.Run) {
	t.Helper()
	g, err := game.Generate(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	rule, err := learners.Parse(learner)
	if err != nil {
		t.Fatal(err)
	}
	return dynamics.Config{Rule: rule, Rounds: rounds, Keep: true}, dynamics.Run{Game: g}
}

func expectCertified(t *testing.T, g game.Game, result dynamics.Result) {
	t.Helper()
	certificate, err := joint.VerifyCCE(t.Context(), g, result.Joint, game.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	got, want := append([]float64{result.Gap}, result.Payoffs...), append([]float64{certificate.CCE.Absolute}, certificate.Payoffs...)
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-13 }) {
		t.Errorf("gap and payoffs are %v, but the distribution has %v", got, want)
	}
}

func TestFiguresAreThoseOfTheAnswerInEitherPrecision(t *testing.T) {
	for _, single := range []bool{false, true} {
		config, run := playable(t, "random:players=3,actions=30", "omwu", 20)
		config.Engine.Float32 = single
		results, err := dynamics.Play(t.Context(), config, dynamics.Options{}, run)
		if err != nil {
			t.Fatal(err)
		}
		expectCertified(t, run.Game, results[0])
	}
}

func TestInterruptedPlayGivesTheAnswerSoFar(t *testing.T) {
	config, run := playable(t, "random:players=3,actions=4", "cmwu", 1<<30)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	results, err := dynamics.Play(ctx, config, dynamics.Options{Progress: func(rounds int) {
		if rounds > 100 {
			cancel()
		}
	}}, run)
	if !errors.Is(err, context.Canceled) || len(results) != 1 || results[0].Rounds <= 100 {
		t.Fatalf("got %v, %v", results, err)
	}
	expectCertified(t, run.Game, results[0])
}

func TestTraceHasTheFirstAndLastRoundsAndThePowersOfTen(t *testing.T) {
	config, run := playable(t, "chicken", "rm", 1234)
	var rounds []int
	trace := func(_ int, standing dynamics.Standing, _ time.Duration) error {
		rounds = append(rounds, standing.Rounds)
		return nil
	}
	if _, err := dynamics.Play(t.Context(), config, dynamics.Options{Trace: trace}, run); err != nil {
		t.Fatal(err)
	}
	for _, want := range []int{1, 10, 100, 1000, 1234} {
		if !slices.Contains(rounds, want) || len(rounds) > 150 || len(slices.Compact(slices.Clone(rounds))) != len(rounds) {
			t.Fatalf("traced %v; want a few rounds, once each, with %d among them", rounds, want)
		}
	}
}

func TestImpossibleRunsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(*dynamics.Config, *dynamics.Run){
		"no rounds":       func(c *dynamics.Config, _ *dynamics.Run) { c.Rounds = 0 },
		"negative rounds": func(c *dynamics.Config, _ *dynamics.Run) { c.Rounds = -1 },
		"no game":         func(_ *dynamics.Config, r *dynamics.Run) { r.Game = nil },
		"NaN step":        func(_ *dynamics.Config, r *dynamics.Run) { r.Eta = []float64{math.NaN()} },
		"three steps":     func(_ *dynamics.Config, r *dynamics.Run) { r.Eta = []float64{1, 1, 1} },
		"short start":     func(_ *dynamics.Config, r *dynamics.Run) { r.Start = game.Profile{{1, 0}} },
		"light start":     func(_ *dynamics.Config, r *dynamics.Run) { r.Start = game.Profile{{1, 0}, {0.5, 0.4}} },
	} {
		config, run := playable(t, "chicken", "omwu", 5)
		spoil(&config, &run)
		if _, err := dynamics.Play(t.Context(), config, dynamics.Options{}, run); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
