package learners

import "math"

// textbook multiplies each action's weight by (1-e)^cost, for costs between 0
// and 1, with e = sqrt(ln m / T). With no horizon T, it takes the round's number for it.
type textbook struct {
	exponential
	regrets, perSpan []float64
	horizon, round   int
}

func newTextbook(s Setup) Learner { return newTextbookFor(s, s.Rounds) }

func newTextbookFor(s Setup, horizon int) *textbook {
	m := &textbook{exponential: newExponential(s, s.perSpan), regrets: s.Layout.New(), perSpan: s.spread(s.perSpan), horizon: horizon, round: 1}
	m.tune(max(horizon, 1))
	return m
}

// discount is the rule's e, which its proof needs to be at most 1/2.
func discount(actions, horizon int) float64 {
	return min(math.Sqrt(math.Log(float64(actions))/float64(horizon)), 0.5)
}

func (m *textbook) tune(horizon int) {
	step := 0.0
	for player, actions := range m.layout.Sizes() {
		if player == 0 || actions != m.layout.Sizes()[player-1] {
			step = -math.Log1p(-discount(actions, horizon))
		}
		m.set.Scale(m.layout.Padded(m.step, player), step, m.layout.Padded(m.perSpan, player))
	}
}

func (m *textbook) Observe(round *Round) []float64 {
	if m.round++; m.horizon == 0 {
		m.tune(m.round)
	}
	m.set.Add(m.regrets, m.regrets, round.Regrets)
	m.predict(m.regrets)
	return m.weight.of(1)
}

// textbookBound is 2 sqrt(T ln m) at the horizon, from a uniform start and for T >= 4 ln m.
func textbookBound(t Terms) float64 {
	if t.Horizon == 0 {
		t.Horizon = t.Rounds
	}
	e := discount(t.Actions, t.Horizon)
	return t.surprise()/e + e*t.rounds()
}

// doubling starts the textbook rule afresh for horizons of 1, 2, 4, ... rounds.
type doubling struct{ *textbook }

func newDoubling(s Setup) Learner { return doubling{newTextbookFor(s, 1)} }

func (d doubling) Observe(round *Round) []float64 {
	weight := d.textbook.Observe(round)
	if d.round > d.horizon {
		d.round, d.horizon = 1, 2*d.horizon
		d.tune(d.horizon)
		clear(d.regrets)
		d.predict(d.regrets)
	}
	return weight
}

func doublingBound(t Terms) (bound float64) {
	left := t.Rounds
	for t.Horizon = 1; left > 0; t.Horizon *= 2 {
		t.Rounds = min(left, t.Horizon)
		bound += min(textbookBound(t), t.rounds())
		left -= t.Rounds
	}
	return bound
}
