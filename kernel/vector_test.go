package kernel_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

func TestElementwise(t *testing.T) {
	eachSet(t, func(t trial) {
		for n := range t.longest() {
			a, b, c, single := t.floats(n), t.floats(n), t.floats(n), between[float32](t, n, -1, 1)
			for name, test := range map[string]struct {
				routine func(dst []float64)
				want    func(i int) float64
			}{
				"Add":         {func(dst []float64) { t.set.Add(dst, a, b) }, func(i int) float64 { return a[i] + b[i] }},
				"AddPositive": {func(dst []float64) { t.set.AddPositive(dst, a, b) }, func(i int) float64 { return max(a[i]+b[i], 0) }},
				"AddScaled":   {func(dst []float64) { t.set.AddScaled(dst, a, -3, b) }, func(i int) float64 { return a[i] - 3*b[i] }},
				"Mul":         {func(dst []float64) { t.set.Mul(dst, a, b) }, func(i int) float64 { return a[i] * b[i] }},
				"MulAdd":      {func(dst []float64) { t.set.MulAdd(dst, a, b, c) }, func(i int) float64 { return a[i] + b[i]*c[i] }},
				"Scale":       {func(dst []float64) { t.set.Scale(dst, 0.3, a) }, func(i int) float64 { return 0.3 * a[i] }},
				"Widen":       {func(dst []float64) { t.set.Widen(dst, single) }, func(i int) float64 { return float64(single[i]) }},
			} {
				got, want := t.floats(n), make([]float64, n)
				test.routine(got)
				for i := range want {
					want[i] = test.want(i)
				}
				expect(t, name, got, want, 1e-15)
			}
			agree(t, "MulAddTwice", 2*n, 1e-15, func(s *kernel.Set, dst []float64) { s.MulAddTwice(dst[:n], dst[n:], b, c) })
			agree(t, "Narrow", n, 0, func(s *kernel.Set, dst []float32) { s.Narrow(dst, a) })
		}
	})
}

func TestSums(t *testing.T) {
	eachSet(t, func(t trial) {
		for n := range t.longest() {
			a, b := t.floats(n), t.floats(n)
			var dot, sum float64
			for i := range a {
				dot, sum = dot+a[i]*b[i], sum+a[i]
			}
			expect(t, "Dot and Read", []float64{t.set.Dot(a, b), t.set.Read(a)}, []float64{dot, sum}, 1e-13)
		}
	})
}

func testMinMax[F kernel.Float](t trial, minMax func([]F) (lo, hi F)) {
	for n := 1; n < t.longest(); n++ {
		for _, a := range [][]F{between[F](t, n, 1, 2), between[F](t, n, -2, -1)} {
			lo, hi := minMax(a)
			expect(t, "MinMax", []F{lo, hi}, []F{slices.Min(a), slices.Max(a)}, 0)
			for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
				at := t.random.IntN(n)
				a[at] = F(bad)
				if lo, hi := minMax(a); !math.IsNaN(float64(lo)) || !math.IsNaN(float64(hi)) {
					t.Fatalf("%g at %d of %d gives %g, %g; want NaN", bad, at, n, lo, hi)
				}
				a[at] = 0
			}
		}
	}
}

func TestMinMax(t *testing.T) {
	eachSet(t, func(t trial) {
		testMinMax(t, t.set.MinMax)
		testMinMax(t, t.set.MinMax32)
	})
}

func TestSpinFMACountsItsWork(t *testing.T) {
	eachSet(t, func(t trial) {
		if got, want := t.set.SpinFMA(10), 120*t.set.Width(); got != want {
			t.Errorf("%d multiply-adds, want %d", got, want)
		}
	})
}

func TestAligned(t *testing.T) {
	for n := 1; n < 200; n++ {
		if a := kernel.Aligned[int16](n); len(a) != n || uintptr(unsafe.Pointer(&a[0]))%64 != 0 {
			t.Fatalf("asked for %d values, got %d at %p", n, len(a), a)
		}
	}
}

func TestNamedRefusesWhatCannotRun(t *testing.T) {
	refused := 0
	for _, name := range append(kernel.Names(), "sse") {
		if _, err := kernel.Named(name); errors.Is(err, fault.ErrInput) {
			refused++
		}
	}
	if want := len(kernel.Names()) + 1 - len(kernel.Supported()); refused != want {
		t.Errorf("%d names refused, want %d", refused, want)
	}
}

func TestWrongLengthPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	kernel.Best().Add(make([]float64, 3), make([]float64, 3), make([]float64, 2))
}
