package tensor

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func TestFloat32GivesTheSameBitsWithoutRoomForItsCopy(t *testing.T) {
	random, shape := rand.New(rand.NewPCG(1, 2)), []int{13, 17, 151}
	payoffs := make([][]float64, len(shape))
	var uncopied []store
	for player := range payoffs {
		for range product(shape) {
			payoffs[player] = append(payoffs[player], random.Float64())
		}
		uncopied = append(uncopied, roundedOnRead{payoffs[player]})
	}
	for _, set := range kernel.Supported() {
		layout := set.NewLayout(shape, 1)
		x := layout.New()
		for i := range x {
			x[i] = random.Float64() - 0.2
		}
		layout.Normalize(x, x)
		var rewards [2][]float64
		for i := range rewards {
			u, err := New(shape, payoffs)
			if err != nil {
				t.Fatal(err)
			}
			if i == 1 {
				u.lowered.get(func() []store { return uncopied })
			}
			v := layout.New()
			u.NewContractor(layout, Options{Float32: true}).Rewards(v, x)
			rewards[i] = slices.Concat(layout.Get(v, 0)...)
		}
		if !slices.Equal(rewards[0], rewards[1]) {
			t.Errorf("%s: the rewards differ", set.Name())
		}
	}
}
