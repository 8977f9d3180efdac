package learners_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

func TestCustomHedgeIsMWU(t *testing.T) {
	eachSet(t, func(t *testing.T, engine game.Engine) {
		hedge := learners.Custom("hedge", func(seat learners.Seat) learners.Update {
			return func(x, rewards []float64) {
				for a := range seat.Actions {
					x[a] *= math.Exp(seat.Eta * rewards[a])
				}
			}
		})
		g := generate(t, "random:actions=3x5x2")
		runs := []dynamics.Run{{Game: g, Eta: []float64{1, 2, 3}}, {Game: g, Eta: []float64{0.5}, Start: game.RandomProfile(g.Actions(), 0, 0)}}
		for _, r := range []learners.Rule{hedge, must(learners.Mixed(hedge, rule("mwu"), hedge))} {
			for run, got := range must(dynamics.Play(t.Context(), dynamics.Config{Rule: r, Rounds: 30, Engine: engine}, dynamics.Options{}, runs...)) {
				if want := play(t, dynamics.Config{Rule: rule("mwu"), Rounds: 30}, runs[run]); !(distance(got.Last, want.Last) < 1e-12) {
					t.Errorf("%s, run %d: played %v, want %v", r.Name, run, got.Last, want.Last)
				}
			}
		}
	})
}

func TestCustomRulesOfOneNameKeepTheirOwnUpdates(t *testing.T) {
	always := func(action int) learners.Rule {
		return learners.Custom("always", func(learners.Seat) learners.Update {
			return func(x, _ []float64) { clear(x); x[action] = 1 }
		})
	}
	config := dynamics.Config{Rule: must(learners.Mixed(always(0), always(1))), Rounds: 2}
	if got := play(t, config, dynamics.Run{Game: must(game.Named("traffic"))}).Last; distance(got, vectors{{1, 0}, {0, 1}}) != 0 {
		t.Errorf("played %v", got)
	}
}

func TestCustomRuleInAStreamSeesOnlyTheRangeItWasPromised(t *testing.T) {
	checking := learners.Custom("checking", func(seat learners.Seat) learners.Update {
		return func(_, rewards []float64) {
			if slices.Max(rewards) > seat.Best || slices.Min(rewards) < seat.Best-seat.Span {
				t.Errorf("rewards %v for the seat %+v", rewards, seat)
			}
		}
	})
	stream := must(dynamics.NewStream(dynamics.StreamConfig{Rule: checking, Actions: 2, Eta: 1}))
	if stream.Reveal([]float64{0, 1}) != nil || stream.Reveal([]float64{-5, 40}) == nil {
		t.Error("the stream does not hold to the range 0 to 1")
	}
}
