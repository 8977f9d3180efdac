package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

// A trial runs one kernel set on seeded arrays that lie against guard pages.
type trial struct {
	*testing.T
	set    *kernel.Set
	random *rand.Rand
	atEnd  bool
}

// eachSet runs body on every set. A set that the CPU lacks is a visible skip.
func eachSet(t *testing.T, body func(trial)) {
	for _, name := range kernel.Names() {
		t.Run(name, func(t *testing.T) {
			set, err := kernel.Named(name)
			if err != nil {
				t.Skip(err)
			}
			body(trial{t, set, rand.New(rand.NewPCG(1, 2)), true})
			if !testing.Short() {
				body(trial{t, set, rand.New(rand.NewPCG(3, 4)), false})
			}
		})
	}
}

// longest takes every set through its unrolled loop, its single vectors and every tail.
func (t trial) longest() int { return 12*t.set.Width() + 5 }

func portable() *kernel.Set {
	sets := kernel.Supported()
	return sets[len(sets)-1]
}

// between returns n random values against a guard page.
func between[T kernel.Element](t trial, n int, lo, hi float64) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = T(lo + (hi-lo)*t.random.Float64())
	}
	return guarded(t.T, values, t.atEnd)
}

func (t trial) floats(n int) []float64 { return between[float64](t, n, -1, 1) }

func expect[F kernel.Float](t trial, what string, got, want []F, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("%s: value %d of %d is %g, want %g", what, i, len(want), got[i], want[i])
		}
	}
}

// agree holds the set to the portable one on a routine that writes or updates n values.
func agree[F kernel.Float](t trial, what string, n int, tolerance float64, routine func(s *kernel.Set, dst []F)) {
	t.Helper()
	got := between[F](t, n, -1, 1)
	want := append([]F{}, got...)
	routine(t.set, got)
	routine(portable(), want)
	expect(t, what, got, want, tolerance)
}
