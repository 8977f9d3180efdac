package pure

import (
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
)

const (
	// glance is the most actions that a player compares when they are far apart in memory.
	glance       = 32
	perCacheLine = 8
	// The aim is below zero by a share of the gap, which halves in this many steps, down to the least.
	marginSteps, leastMargin = 100, 0.2
)

// A Mixer builds a coarse correlated equilibrium one pure profile at a time.
//
// Call the positive part of the mixture's regrets its pressure. If each player
// draws an action in proportion to their pressure, the profile's regrets are on
// average orthogonal to it (Hart and Mas-Colell, 2000). A little local search
// turns that into an obtuse angle, and then some share of the profile lowers
// the pressure. This ends in few steps if some distribution makes every
// deviation a loss, and crawls if none does, as in zero-sum games.
type Mixer struct {
	cursor
	set    *kernel.Set
	shape  []int
	random *rand.Rand

	// These have an entry for every action of every player, relative to the player's range.
	regrets, column []float64
	sides           []side
	scores, scratch []float64

	profiles []int
	shares   []float64
	places   map[int]int // in profiles
	gap      float64
	steps    int
	reads    int
}

// A side is one player's part of the search.
type side struct {
	first   int // of the player's entries in regrets
	perSpan float64
	// pressed lists the actions under pressure, and total sums it.
	pressed []pressure
	total   float64
}

type pressure struct {
	action int
	amount float64
}

// NewMixer starts from a distribution that passes its check for g.
func NewMixer(g *game.Dense, set *kernel.Set, start *joint.Sparse) *Mixer {
	m := &Mixer{
		cursor: newCursor(g, nil), set: set, shape: g.Actions(), random: rand.New(rand.NewPCG(1, 2)),
		sides: make([]side, len(g.Actions())), places: map[int]int{},
	}
	actions := 0
	for i, p := range m.players {
		m.sides[i] = side{first: actions, perSpan: 1 / g.Scale(i).WorkingSpan()}
		actions += p.actions
	}
	m.regrets, m.column = make([]float64, actions), make([]float64, actions)
	m.scores, m.scratch = make([]float64, slices.Max(m.shape)), make([]float64, slices.Max(m.shape))
	total := 0.0
	for k, profile := range start.Profiles {
		if probability := start.Probabilities[k]; probability > 0 {
			for i, action := range profile {
				m.move(&m.players[i], action)
			}
			total += probability
			m.readColumn()
			m.admit(probability / total)
		}
	}
	return m
}

// Gap is the mixture's relative gap, by the mixer's own accounts.
func (m *Mixer) Gap() float64 { return m.gap }

// Reads is the work done so far, as a number of payoffs read one at a time.
func (m *Mixer) Reads() int { return m.reads }

// Distribution is the mixture, with its profiles in C order.
func (m *Mixer) Distribution() *joint.Sparse {
	indices := slices.DeleteFunc(slices.Clone(m.profiles), func(index int) bool { return m.shares[m.places[index]] == 0 })
	slices.Sort(indices)
	probabilities := make([]float64, len(indices))
	for k, index := range indices {
		probabilities[k] = m.shares[m.places[index]]
	}
	return joint.FromIndices(m.shape, indices, probabilities)
}

// Step finds a profile and mixes it in, if it helps.
func (m *Mixer) Step() {
	// Aiming below zero gets there, where aiming at zero would only get close.
	aim := -max(m.gap, 0) * max(marginSteps/float64(marginSteps+m.steps), leastMargin)
	m.steps++
	m.draw(aim)
	for i := range m.players {
		m.improve(i)
	}
	m.readColumn()
	if share := m.bestShare(aim); share > 0 {
		m.admit(share)
	}
}

// draw measures the pressure, and moves every player to an action drawn by it.
func (m *Mixer) draw(aim float64) {
	for i := range m.players {
		p, s := &m.players[i], &m.sides[i]
		s.pressed, s.total = s.pressed[:0], 0
		for a, regret := range m.regrets[s.first:][:p.actions] {
			if regret > aim {
				s.pressed, s.total = append(s.pressed, pressure{a, regret - aim}), s.total+regret-aim
			}
		}
		m.move(p, m.drawAction(i))
	}
}

func (m *Mixer) drawAction(i int) int {
	s := &m.sides[i]
	left := s.total * m.random.Float64()
	for _, pressed := range s.pressed {
		if left -= pressed.amount; left < 0 {
			return pressed.action
		}
	}
	return m.random.IntN(m.players[i].actions)
}

// improve moves one player to the action at which the profile's regrets most oppose the pressure.
func (m *Mixer) improve(mover int) {
	p := &m.players[mover]
	first, count := 0, p.actions
	if p.stride > 1 && count > glance {
		first, count = min(p.action, count-glance), glance
	}
	line, scores := m.line(p)+first*p.stride, m.scores[:count]
	clear(scores)
	add := func(weight float64, whose *player, line int) {
		m.set.AddScaled(scores, scores, weight, whose.payoffs.Line(m.scratch[:count], line, p.stride))
		m.reads += 4 + count*min(p.stride, perCacheLine)/perCacheLine
	}
	for i := range m.players {
		other, s := &m.players[i], &m.sides[i]
		if s.total > 0 {
			add(-s.total*s.perSpan, other, line)
		}
		if i == mover {
			continue // what the mover's own deviations earn does not depend on the move
		}
		for _, pressed := range s.pressed {
			add(pressed.amount*s.perSpan, other, line+(pressed.action-other.action)*other.stride)
		}
	}
	m.move(p, first+slices.Index(scores, slices.Min(scores)))
}

// readColumn sets column to the regrets of the profile at the cursor.
func (m *Mixer) readColumn() {
	for i := range m.players {
		p, s := &m.players[i], &m.sides[i]
		column, earned := m.column[s.first:][:p.actions], p.payoffs.At(m.index)
		for a, payoff := range p.payoffs.Line(column, m.line(p), p.stride) {
			column[a] = (payoff - earned) * s.perSpan
		}
	}
	m.reads += 2 * len(m.column)
}

// bestShare is the share of the column that leaves the least squared pressure.
// That is convex and piecewise quadratic, so a few of Newton's steps find it.
func (m *Mixer) bestShare(aim float64) (share float64) {
	for range 3 {
		slope, curvature := 0.0, 0.0
		for k, regret := range m.regrets {
			change := m.column[k] - regret
			if excess := regret + share*change - aim; excess > 0 {
				slope, curvature = slope+excess*change, curvature+change*change
			}
		}
		if curvature == 0 {
			break
		}
		share = max(0, min(share-slope/curvature, 1))
	}
	return share
}

// admit gives the profile at the cursor that share of the mixture.
func (m *Mixer) admit(share float64) {
	m.set.Scale(m.regrets, 1-share, m.regrets)
	m.set.AddScaled(m.regrets, m.regrets, share, m.column)
	_, m.gap = m.set.MinMax(m.regrets)
	place, known := m.places[m.index]
	if !known {
		place = len(m.profiles)
		m.places[m.index], m.profiles, m.shares = place, append(m.profiles, m.index), append(m.shares, 0)
	}
	m.set.Scale(m.shares, 1-share, m.shares)
	m.shares[place] += share
}
