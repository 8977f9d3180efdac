package learners

import (
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// matching is what the regret-matching family shares: it plays each action in
// proportion to the positive part of a score. A player with no positive score keeps their strategy.
type matching struct {
	layout *kernel.Layout
	set    *kernel.Set
	scores []float64
	round  float64
	weight weight
}

func newMatching(s Setup) matching {
	return matching{layout: s.Layout, set: s.Layout.Set(), scores: s.Layout.New()}
}

func (m *matching) Propose(x []float64) Move {
	m.round++
	m.layout.Normalize(x, m.scores)
	return Fresh
}

// rm scores an action by its total regret.
type rm struct{ matching }

func newRM(s Setup) Learner { return &rm{newMatching(s)} }

func (m *rm) Observe(round *Round) []float64 {
	m.set.Add(m.scores, m.scores, round.Regrets)
	return m.weight.of(1)
}

// rmPlus never lets a total fall below zero, and weighs round t by t.
type rmPlus struct{ matching }

func newRMPlus(s Setup) Learner { return &rmPlus{newMatching(s)} }

func (m *rmPlus) Observe(round *Round) []float64 {
	m.set.AddPositive(m.scores, m.scores, round.Regrets)
	return m.weight.of(m.round)
}

// prmPlus is rmPlus expecting the last regret to come again. It weighs round t by t^2.
type prmPlus struct {
	matching
	totals []float64
}

func newPRMPlus(s Setup) Learner { return &prmPlus{newMatching(s), s.Layout.New()} }

func (m *prmPlus) Observe(round *Round) []float64 {
	m.set.AddPositive(m.totals, m.totals, round.Regrets)
	m.set.Add(m.scores, m.totals, round.Regrets)
	return m.weight.of(m.round * m.round)
}

func rmBound(t Terms) float64      { return math.Sqrt(t.actions() * t.rounds()) }
func rmPlusBound(t Terms) float64  { return t.lastWeight(1) * rmBound(t) }
func prmPlusBound(t Terms) float64 { return t.lastWeight(2) * 2 * rmBound(t) }
