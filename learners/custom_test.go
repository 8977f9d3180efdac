package learners_test

import (
	"math"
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
