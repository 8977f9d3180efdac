package learners

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// never stands for the logarithm of 0. It is finite, so that logits can be subtracted.
const never = -1e300

// exponential is the state that the multiplicative-weights family shares. It
// keeps sums of regrets rather than products of weights, so nothing overflows
// and an action whose probability has rounded to 0 can still come back.
type exponential struct {
	layout *kernel.Layout
	set    *kernel.Set
	step   []float64
	// settled is the log of the prior plus the step times the regrets so far.
	settled []float64
	logits  []float64
	weight  weight
}

func newExponential(s Setup, defaultStep func(player, lane int) float64) exponential {
	e := exponential{layout: s.Layout, set: s.Layout.Set(), settled: s.Layout.New(), logits: s.Layout.New()}
	e.step = s.spread(func(player, lane int) float64 {
		return cmp.Or(s.Eta(player, lane), defaultStep(player, lane))
	})
	logPrior(e.settled, s.Start)
	copy(e.logits, e.settled)
	return e
}

func logPrior(logits, prior []float64) {
	// A logarithm costs more than a small round, and priors are mostly uniform.
	last, logit := 0.0, never
	for i, probability := range prior {
		if probability == 0 {
			logits[i] = never
			continue
		}
		if probability != last {
			last, logit = probability, math.Log(probability)
		}
		logits[i] = logit
	}
}

// contractingStep is 1/(2nV), at which the clairvoyant map contracts by more than 4.
func (s Setup) contractingStep(player, lane int) float64 {
	return 1 / (2 * float64(s.Players) * s.Span(player, lane))
}

// settle adds regrets to the sum for good.
func (e *exponential) settle(regrets []float64) {
	e.set.MulAdd(e.settled, e.settled, e.step, regrets)
}

// predict aims the next strategies as if these regrets were still to come.
func (e *exponential) predict(regrets []float64) {
	e.set.MulAdd(e.logits, e.settled, e.step, regrets)
}

func (e *exponential) Propose(x []float64) Move {
	e.layout.Softmax(x, e.logits)
	return Fresh
}

// mwu plays softmax(eta_t R). A given step is constant; the default is sqrt(8 ln m / t) / V.
type mwu struct {
	exponential
	regrets []float64
	// The step in round t is constant + shrinking / sqrt(t).
	constant, shrinking []float64
	round               float64
}

func mwuStep(actions float64) float64 { return math.Sqrt(8 * math.Log(actions)) }

func newMWU(s Setup) Learner { return newShrinking(s, mwuStep) }

// newShrinking is mwu with the default step first(m) / (V sqrt(t)).
func newShrinking(s Setup, first func(actions float64) float64) *mwu {
	m := &mwu{exponential: newExponential(s, s.Eta), regrets: s.Layout.New(), constant: s.spread(s.Eta), round: 1}
	m.shrinking = s.spread(func(player, lane int) float64 {
		if s.Eta(player, lane) != 0 {
			return 0
		}
		return first(float64(s.Layout.Sizes()[player])) / s.Span(player, lane)
	})
	return m
}

func (m *mwu) Observe(round *Round) []float64 {
	m.set.Add(m.regrets, m.regrets, round.Regrets)
	return m.advance()
}

func (m *mwu) advance() []float64 {
	m.round++
	m.set.AddScaled(m.step, m.constant, 1/math.Sqrt(m.round), m.shrinking)
	m.predict(m.regrets)
	return m.weight.of(1)
}

func mwuBound(t Terms) float64 {
	last, sum := t.schedule(mwuStep(t.actions()))
	return t.surprise()/last + sum/8
}

// omwu plays softmax(eta (R + r)): it counts the last regret twice.
type omwu struct{ exponential }

func newOMWU(s Setup) Learner { return &omwu{newExponential(s, s.contractingStep)} }

func (o *omwu) Observe(round *Round) []float64 {
	o.set.MulAddTwice(o.settled, o.logits, o.step, round.Regrets)
	return o.weight.of(1)
}

// omwuBound takes the worst case, in which the rewards swing by 2V in every round after the first.
func omwuBound(t Terms) float64 {
	step := t.step()
	return t.surprise()/step + step*(4*t.rounds()-3)/8
}
