package dynamics_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

// The gaps after 16 rounds of the game in which both are paid [[2,-2],[1,-1],[-1,1]].
func TestGoldenGaps(t *testing.T) {
	payoffs := []float64{2, -2, 1, -1, -1, 1}
	g, err := game.NewDense([]int{3, 2}, [][]float64{payoffs, payoffs}, game.Names{})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]float64{
		"mwu": 0.2942111400, "omwu": 0.5116874520, "cmwu": 0.6174158367,
		"cmwu-anytime": 0.6060886339, "cmwu-adaptive": 0.1077778503, "prm+": 0.0047682709,
	} {
		rule, err := learners.Named(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, set := range kernel.Supported() {
			config := dynamics.Config{Rule: rule, Rounds: 16, Engine: game.Engine{Kernel: set}}
			for _, runs := range [][]dynamics.Run{{{Game: g}}, {{Game: g}, {Game: g}, {Game: g}}} {
				results, err := dynamics.Play(t.Context(), config, dynamics.Options{}, runs...)
				if err != nil {
					t.Fatal(err)
				}
				for _, result := range results {
					if !(math.Abs(result.Gap-want) < 1e-10) {
						t.Errorf("%s on %s in a batch of %d: gap %.10f, want %.10f", name, set.Name(), len(runs), result.Gap, want)
					}
				}
			}
		}
	}
}
