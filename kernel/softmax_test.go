package kernel_test

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

// ulps is the distance from got to want, in units of the last of that many mantissa bits.
func ulps(got, want float64, mantissaBits int) float64 {
	_, exponent := math.Frexp(want)
	return math.Abs(math.Ldexp(got, mantissaBits+1-exponent) - math.Ldexp(want, mantissaBits+1-exponent))
}

func testExp[F kernel.Float](t trial, exp func(dst, a []F), lo, hi float64, mantissaBits int) {
	worst := 0.0
	for n := range t.longest() + 2 {
		if n >= t.longest() && !testing.Short() {
			n += 100_000
		}
		for _, a := range [][]F{between[F](t, n, lo+0.001, hi), between[F](t, n, -1, 1)} {
			got := between[F](t, n, 0, 1)
			exp(got, a)
			for i, x := range a {
				worst = max(worst, ulps(float64(got[i]), math.Exp(float64(x)), mantissaBits))
			}
		}
	}
	if t.Logf("worst error %.2f ulp", worst); !(worst <= 4) {
		t.Fail()
	}
	edges := []F{0, F(lo - 0.001), -1e30, F(math.Inf(-1)), F(hi), 1e30, F(math.Inf(1))}
	exp(edges, edges)
	expect(t, "edges", edges, []F{1, 0, 0, 0, edges[4], edges[4], edges[4]}, 0)
}

func TestExp(t *testing.T) {
	eachSet(t, func(t trial) {
		testExp(t, t.set.Exp, kernel.ExpMin, kernel.ExpMax, 52)
		testExp(t, t.set.Exp32, kernel.ExpMin32, kernel.ExpMax32, 23)
	})
}

func naiveSoftmax[F kernel.Float](a []F) (probabilities []F, sum float64) {
	peak := slices.Max(a)
	for _, x := range a {
		sum += math.Exp(float64(x - peak))
	}
	for _, x := range a {
		probabilities = append(probabilities, F(math.Exp(float64(x-peak))/sum))
	}
	return probabilities, sum
}

func testSoftmax[F kernel.Float](t trial, softmax func(dst, a []F) (peak, sum F), tolerance, smallestNormal float64) {
	for n := 1; n < t.longest(); n++ {
		for _, bounds := range [][2]float64{{-3, 3}, {-1e6 - 5, -1e6}, {1e6, 1e6 + 1000}} {
			a, got := between[F](t, n, bounds[0], bounds[1]), between[F](t, n, 0, 1)
			if n%3 == 0 {
				a[t.random.IntN(n)] = F(math.Inf(-1))
			}
			want, wantSum := naiveSoftmax(a)
			peak, sum := softmax(got, a)
			expect(t, "softmax", got, want, tolerance)
			expect(t, "peak and sum", []F{peak, sum / F(wantSum)}, []F{slices.Max(a), 1}, 4*tolerance)
			if slices.ContainsFunc(got, func(p F) bool { return p != 0 && float64(p) < smallestNormal }) {
				t.Fatalf("denormal in %v", got)
			}
		}
	}
}

func TestSoftmax(t *testing.T) {
	eachSet(t, func(t trial) {
		testSoftmax(t, t.set.Softmax, 1e-15, 0x1p-1022)
		testSoftmax(t, t.set.Softmax32, 5e-7, 0x1p-126)
	})
}
