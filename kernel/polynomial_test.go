package kernel_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func TestPowerSumsAndPolynomial(t *testing.T) {
	eachSet(t, func(t trial) {
		for degree := range kernel.MaxDegree + 1 {
			for _, shape := range [][2]int{{1, 3*t.set.Width() + 1}, {t.set.Width(), 3}, {3 * t.set.Width(), 2}} {
				for lanes, rows := shape[0], 1; rows <= shape[1]; rows++ {
					a, coefficients, sums := t.floats(rows*lanes), t.floats((degree+1)*lanes), t.floats(degree*lanes)
					values, wantSums := make([]float64, len(a)), make([]float64, len(coefficients))
					for i, x := range a {
						for k := range degree + 1 {
							power, at := math.Pow(x, float64(k)), k*lanes+i%lanes
							values[i] += coefficients[at] * power
							wantSums[at] += power
						}
					}
					t.set.PowerSums(sums, a, lanes)
					t.set.Polynomial(a, coefficients, lanes)
					expect(t, "power sums", sums, wantSums[lanes:], 1e-13)
					expect(t, "polynomial", a, values, 1e-13)
				}
			}
		}
	})
}
