package learners_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

func TestDrawInvertsTheDistribution(t *testing.T) {
	for m := 1; m < 30; m++ {
		strategy := slices.Concat(game.RandomProfile([]int{m}, 0, 0)[0], []float64{0, 0})
		strided, below := make([]float64, 3*len(strategy)), 0.0
		for a, p := range strategy {
			strided[3*a], strided[3*a+1] = p, 1
		}
		for a, p := range strategy[:m] {
			if got, apart := learners.Draw(below+p/2, strategy, 1), learners.Draw(below+p/2, strided, 3); got != a || apart != a {
				t.Errorf("%d actions: drew %d and %d, want %d", m, got, apart, a)
			}
			below += p
		}
		strategy[0] *= 1 - 1e-9
		if got := learners.Draw(math.Nextafter(1, 0), strategy, 1); got != m-1 {
			t.Errorf("%d actions, with a sum short of 1: drew %d, want the last that is played", m, got)
		}
	}
}
