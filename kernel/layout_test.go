package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

// eachLayout tries every segment length in one lane, and ragged segments in many.
func eachLayout(t *testing.T, body func(trial, *kernel.Layout)) {
	eachSet(t, func(t trial) {
		for size := 1; size <= 3*t.set.Width()+1; size++ {
			body(t, t.set.NewLayout([]int{size}, 1))
			body(t, t.set.NewLayout([]int{3, size, 1, size}, 1))
		}
		for vectors := 1; vectors <= 9; vectors++ {
			body(t, t.set.NewLayout([]int{2, 1, 5}, vectors*t.set.Width()+1))
		}
	})
}

// expectEach compares got with what want makes of each segment and lane. Padding must be zero.
func expectEach(t trial, l *kernel.Layout, what string, got []float64, want func(vector func([]float64) []float64) []float64) {
	t.Helper()
	all := l.New()
	for lane := range l.Lanes() {
		vectors := make([][]float64, len(l.Sizes()))
		for segment := range vectors {
			vectors[segment] = want(func(a []float64) []float64 { return l.Get(a, lane)[segment] })
		}
		l.Put(all, lane, vectors)
	}
	expect(t, what, got, all, 1e-14)
}

func TestLayoutSoftmax(t *testing.T) {
	eachLayout(t, func(t trial, l *kernel.Layout) {
		for _, a := range [][]float64{t.floats(l.Len()), between[float64](t, l.Len(), -5000, -4000)} {
			got := t.floats(l.Len())
			l.Softmax(got, a)
			expectEach(t, l, "Softmax", got, func(vector func([]float64) []float64) []float64 {
				want, _ := naiveSoftmax(vector(a))
				return want
			})
		}
	})
}

func TestLayoutNormalize(t *testing.T) {
	eachLayout(t, func(t trial, l *kernel.Layout) {
		a, got := between[float64](t, l.Len(), -2, 1), t.floats(l.Len())
		before := slices.Clone(got)
		l.Normalize(got, a)
		expectEach(t, l, "Normalize", got, func(vector func([]float64) []float64) []float64 {
			want, sum := vector(a), 0.0
			if slices.Max(want) <= 0 {
				return vector(before)
			}
			for _, value := range want {
				sum += max(value, 0)
			}
			for i, value := range want {
				want[i] = max(value, 0) / sum
			}
			return want
		})
	})
}

func TestLayoutCenter(t *testing.T) {
	eachLayout(t, func(t trial, l *kernel.Layout) {
		a, weights, got := t.floats(l.Len()), t.floats(l.Len()), t.floats(l.Len())
		l.Softmax(weights, weights)
		l.Center(got, a, weights)
		expectEach(t, l, "Center", got, func(vector func([]float64) []float64) []float64 {
			want := vector(a)
			mean := portable().Dot(want, vector(weights))
			for i := range want {
				want[i] -= mean
			}
			return want
		})
	})
}

func TestLayoutSpreadAndMax(t *testing.T) {
	eachLayout(t, func(t trial, l *kernel.Layout) {
		a := l.New()
		l.Spread(a, func(segment, lane int) float64 { return float64(-100*segment - lane - 1) })
		for segment, size := range l.Sizes() {
			lane, entry := t.random.IntN(l.Lanes()), t.random.IntN(size)
			a[l.Index(segment, entry, lane)] += 0.5
			if peak, at := l.Max(a, segment, lane); at != entry || peak != float64(-100*segment-lane)-0.5 {
				t.Fatalf("segment %d, lane %d: peak %g at %d, want it at %d", segment, lane, peak, at, entry)
			}
		}
	})
}
