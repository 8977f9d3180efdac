package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func TestGather(t *testing.T) {
	eachSet(t, func(t trial) {
		for width := 1; width <= 8*t.set.Width(); width++ {
			const sums = 14
			a, got := t.floats(3*width), t.floats((sums+1)*width)
			want, g := slices.Clone(got), &kernel.Gather{}
			for sum := range sums {
				from, to := []int{sum % 2 * 2 * width}, (sums-sum)*width
				for range sum / 2 {
					from = append(from, t.random.IntN(2*width+1))
				}
				g.Add(to, width, from...)
				clear(want[to:][:width])
				for _, place := range from {
					for c := range width {
						want[to+c] += a[place+c]
					}
				}
			}
			t.set.Gather(got, a, g)
			expect(t, "gather", got, want, 0)
		}
	})
}
