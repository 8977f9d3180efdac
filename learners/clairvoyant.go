package learners

import "math"

const (
	// A guess at the regrets is a fixed point once it is within this share of V of those it leads to.
	fixedWithin = 1e-12
	// patience is how many undamped rounds may pass without progress before the damping doubles.
	patience = 8
)

// Clairvoyant is the ideal that cmwu approximates. It plays rounds of weight 0
// until it has found x = softmax(eta (R + r(x))), and gives that round weight 1.
// It is sure to find one for steps below 1 / ((n-1) V), and often does above.
func Clairvoyant() Rule {
	return Rule{Name: "clairvoyant", New: newExact, Proof: exactBound, Stepped: true, Coupled: true}
}

type exact struct {
	exponential
	guess, miss, perSpan []float64
	// Each round the guess moves this share of the way to the regrets seen.
	share, closest, waited float64
}

func newExact(s Setup) Learner {
	return &exact{
		exponential: newExponential(s, s.contractingStep),
		guess:       s.Layout.New(), miss: s.Layout.New(), perSpan: s.spread(s.perSpan),
		share: 1, closest: math.Inf(1),
	}
}

func (e *exact) Observe(round *Round) []float64 {
	e.set.AddScaled(e.miss, round.Regrets, -1, e.guess)
	e.set.AddScaled(e.guess, e.guess, e.share, e.miss)
	e.set.Mul(e.miss, e.miss, e.perSpan)
	lo, hi := e.set.MinMax(e.miss)
	weight := 0.0
	switch miss := max(-lo, hi); {
	case miss <= fixedWithin:
		e.settle(round.Regrets)
		// Logits that drifted far from 0 would round by more than the tolerance.
		e.layout.Center(e.settled, e.settled, round.Strategies)
		weight, e.share, e.closest, e.waited = 1, min(2*e.share, 1), math.Inf(1), 0
	case miss < 0.9*e.closest:
		e.closest, e.waited = miss, 0
	default:
		if e.waited += e.share; e.waited > patience {
			e.share, e.closest, e.waited = e.share/2, miss, 0
		}
	}
	e.predict(e.guess)
	return e.weight.of(weight)
}

func exactBound(t Terms) float64 { return t.surprise()/t.step() + 2*fixedWithin*t.Weight }
