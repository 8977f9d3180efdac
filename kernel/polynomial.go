package kernel

// PowerSums sets dst[k] to the sum of a[i]^(k+1), in each of the interleaved
// lanes. There is one lane, or a whole number of vectors.
func (s *Set) PowerSums(dst, a []float64, lanes int) {
	if len(dst) == 0 {
		return
	}
	need(len(dst) <= MaxDegree*lanes && len(a) > 0 && (lanes == 1 || s.wholeLanes(dst, lanes) && s.wholeLanes(a, lanes)))
	s.powerSums(dst, a, lanes, len(dst)/lanes)
}

// Polynomial replaces a[i] by the sum over k of coefficients[k] * a[i]^k, in
// each of the interleaved lanes. There is one lane, or a whole number of vectors.
func (s *Set) Polynomial(a, coefficients []float64, lanes int) {
	need(len(coefficients) > 0 && len(coefficients) <= (MaxDegree+1)*lanes && len(a) > 0)
	need(lanes == 1 || s.wholeLanes(coefficients, lanes) && s.wholeLanes(a, lanes))
	s.polynomial(a, coefficients, lanes, len(coefficients)/lanes-1)
}

// MaxDegree is the highest power that [Set.PowerSums] and [Set.Polynomial] take.
const MaxDegree = 5

func powerSumsGo(dst, a []float64, lanes, degree int) {
	for lane := range lanes {
		var sums [MaxDegree]float64
		for i := lane; i < len(a); i += lanes {
			power := 1.0
			for k := range sums[:degree] {
				power *= a[i]
				sums[k] += power
			}
		}
		for k, sum := range sums[:degree] {
			dst[k*lanes+lane] = sum
		}
	}
}

func polynomialGo(a, coefficients []float64, lanes, degree int) {
	for lane := range lanes {
		for i := lane; i < len(a); i += lanes {
			value := 0.0
			for k := degree*lanes + lane; k >= 0; k -= lanes {
				value = value*a[i] + coefficients[k]
			}
			a[i] = value
		}
	}
}
