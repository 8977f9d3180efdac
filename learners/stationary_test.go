package learners

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

// In a stationary distribution every state's inflow is its outflow, and only closed classes hold mass.
func TestStationaryDistributionsBalance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	kinds := map[string]func(a, b, m int) float64{
		"dense":  func(_, _, _ int) float64 { return random.Float64() },
		"graded": func(_, _, _ int) float64 { return math.Exp(-20 * random.Float64()) },
		"ring":   func(a, b, m int) float64 { return when(b == (a+1)%m, 1+random.Float64()) },
		// The even states lead to the odd ones, and never back.
		"draining": func(_, b, _ int) float64 { return when(b%2 == 1, random.Float64()) },
		"split":    func(a, b, _ int) float64 { return when(a%2 == b%2, 1e-200*random.Float64()) },
	}
	sizes := []int{3, 4, 14, 15, 16, 17, 45}
	if !testing.Short() {
		sizes = append(sizes, 65, 131, 300)
	}
	for _, set := range kernel.Supported() {
		t.Run(set.Name(), func(t *testing.T) {
			for _, m := range sizes {
				for _, kind := range slices.Sorted(maps.Keys(kinds)) {
					stride := set.Pad(m)
					rates, x := make([]float64, m*stride), slices.Repeat([]float64{1 / float64(m)}, m)
					for i := range m * m {
						rates[i/m*stride+i%m] = when(i/m != i%m, kinds[kind](i/m, i%m, m))
					}
					newStationary(set, m).update(x, rates, stride, m%2 == 0)
					if err := balance(x, rates, stride); err != nil || kind == "draining" && x[0] != 0 {
						t.Errorf("%s chain of %d states: %v, first state %v", kind, m, err, x[0])
					}
				}
			}
		})
	}
}

func when(condition bool, value float64) float64 {
	if condition {
		return value
	}
	return 0
}

func balance(x, rates []float64, stride int) error {
	sum := 0.0
	for a := range x {
		var in, out float64
		for b := range x {
			in, out = in+x[b]*rates[b*stride+a], out+x[a]*rates[a*stride+b]
		}
		if sum += x[a]; !(math.Abs(in-out) <= 1e-11*out) {
			return fmt.Errorf("state %d has inflow %v and outflow %v", a, in, out)
		}
	}
	if math.Abs(sum-1) > 1e-14 {
		return fmt.Errorf("the probabilities add up to %v", sum)
	}
	return nil
}
