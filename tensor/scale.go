package tensor

import "math"

// MaxPayoff is the largest magnitude that a payoff may have. It leaves room to add and subtract them.
const MaxPayoff = 1e305

// A Scale is one player's range of payoffs, and the working units in which
// their rewards are computed: a payoff u is worked on as (u - Offset) / Unit.
//
// Nearly always Offset is 0 and Unit is 1. They differ where the payoffs as
// given would lose accuracy: a narrow range far from zero, or magnitudes near
// the ends of float64. Unit is a power of two.
type Scale struct {
	Min, Max     float64
	Offset, Unit float64
}

const (
	// An offset of this many ranges costs ten bits, the most that is put up with.
	toleratedOffset = 1 << 10
	// Between these, squares and long sums of payoffs are safe, and so is float32.
	smallestSpan, largestSpan = 0x1p-40, 0x1p60
)

// NewScale chooses the working units for payoffs between lo and hi.
func NewScale(lo, hi float64) Scale {
	s := Scale{Min: lo, Max: hi, Unit: 1}
	span := hi - lo
	if max(-lo, hi) > toleratedOffset*span {
		s.Offset = lo
	}
	if span > 0 && (span < smallestSpan || span > largestSpan) {
		_, exponent := math.Frexp(span)
		s.Unit = math.Ldexp(1, exponent)
	}
	return s
}

// Span is Max - Min, in the payoffs' own units.
func (s Scale) Span() float64 { return s.Max - s.Min }

// WorkingSpan is the range in working units, or 1 if the payoffs are constant.
// Dividing a regret in working units by it gives the relative regret.
func (s Scale) WorkingSpan() float64 {
	if s.Max == s.Min {
		return 1
	}
	return s.Span() / s.Unit
}

// Working converts a payoff to working units.
func (s Scale) Working(payoff float64) float64 { return (payoff - s.Offset) / s.Unit }

// Payoff converts a payoff from working units.
func (s Scale) Payoff(working float64) float64 { return working*s.Unit + s.Offset }

// Gain converts a difference of payoffs, such as a regret, from working units.
// It saturates where the result would overflow.
func (s Scale) Gain(working float64) float64 {
	return max(-math.MaxFloat64, min(working*s.Unit, math.MaxFloat64))
}

func (s Scale) asGiven() bool { return s.Offset == 0 && s.Unit == 1 }

// magnitude bounds every payoff's absolute value in working units.
func (s Scale) magnitude() float64 { return max(-s.Working(s.Min), s.Working(s.Max)) }
