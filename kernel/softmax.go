package kernel

import "math"

// Exp sets dst[i] = e^a[i], to within 4 ulp.
//
// The argument is split as k ln 2 + r with |r| <= (ln 2)/2, e^r comes from a
// minimax polynomial, and k is added to its exponent. (AVX-512 gives k a few
// bits of fraction, for a table and a shorter polynomial.) No result is
// denormal or infinite: below [ExpMin] it is 0, and arguments above [ExpMax]
// count as ExpMax. -Inf gives 0. NaN gives no particular value.
func (s *Set) Exp(dst, a []float64) {
	need(len(a) == len(dst))
	s.exp(dst, a)
}

// Exp32 is [Set.Exp] in float32, with the limits [ExpMin32] and [ExpMax32].
func (s *Set) Exp32(dst, a []float32) {
	need(len(a) == len(dst))
	s.exp32(dst, a)
}

// The arguments between which the exponential is a normal number.
const (
	ExpMin, ExpMax     = -1021.5 * math.Ln2, 709
	ExpMin32, ExpMax32 = -125.5 * math.Ln2, 88
)

// Negligible is the weight below which softmax and outer products give 0. It
// is far below rounding, yet high enough that no product of two weights and an
// ordinary payoff is denormal, which many processors handle slowly.
const Negligible = 0x1p-300

// The logits, relative to the largest, below which a softmax gives 0.
const (
	softmaxMin   = -300.5 * math.Ln2
	softmaxMin32 = -92.5 * math.Ln2
)

// Softmax sets dst[i] = e^(a[i]-peak) / sum, where peak is the greatest value
// of a and sum makes dst add up to 1; the log-sum-exp of a is peak + ln(sum).
// Beyond the rounding of a[i]-peak and of the sum, the error is within 5 ulp.
// Terms below about [Negligible] are 0. a may hold -Inf, but needs a finite peak.
func (s *Set) Softmax(dst, a []float64) (peak, sum float64) {
	need(len(a) == len(dst) && len(a) > 0)
	return s.softmax(dst, a)
}

// Softmax32 is [Set.Softmax] in float32. Terms below about 2^-92 are 0.
func (s *Set) Softmax32(dst, a []float32) (peak, sum float32) {
	need(len(a) == len(dst) && len(a) > 0)
	return s.softmax32(dst, a)
}
