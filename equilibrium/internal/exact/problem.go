// Package exact finds particular equilibria of dense games: the best and worst
// for a linear objective, and those of greatest entropy or Gini impurity.
//
// The equilibria are the distributions x over pure profiles with A x <= 0,
// where A has a row for each deviation and holds what it gains. Gains are
// relative to each player's own payoff range, so no shift or scale matters.
package exact

import (
	"math"
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// A Concept says which deviations must not pay.
type Concept uint8

const (
	// CCE rules out always playing one action.
	CCE Concept = iota
	// CE rules out playing one action whenever told another.
	CE
)

// An Answer is a joint distribution.
type Answer struct {
	// Profiles lists, in increasing C order, those that have a probability. It is nil if all are given.
	Profiles      []int
	Probabilities []float64
	// Gap is the worst player's gain from deviating, relative to their payoff range.
	Gap float64
	// Value is that of the objective, and no equilibrium's is better than Bound.
	Value, Bound float64
}

// A Problem is the set of a game's equilibria. It keeps its workspace and its
// last basis, so a second question is quicker. It is for one goroutine at a time.
type Problem struct {
	incentives
	game    *game.Dense
	simplex *lp.Solver
	budget  float64
	subgame *subgame
	coarse  *Problem
	// These say that the subgame and the coarse problem have been looked for.
	reduced, coarsened bool
}

// New prepares to find equilibria of g.
func New(g *game.Dense, concept Concept, kernels *kernel.Set) *Problem {
	p := &Problem{game: g, budget: math.Inf(1)}
	p.kernels, p.concept, p.players = kernels, concept, make([]player, len(g.Actions()))
	for i := range p.players {
		p.players[i] = player{payoffs: g.Working(i), perSpan: 1 / g.Scale(i).WorkingSpan()}
	}
	p.arrange(g.Actions(), g.Profiles())
	return p
}

func (m *incentives) arrange(actions []int, profiles int) {
	m.profiles, m.actions, m.actionBits = profiles, 0, uint(bits.Len(uint(slices.Max(actions)-1)))
	for i, count := range actions {
		profiles /= count
		m.players[i].actions, m.players[i].stride = count, profiles
		m.actions += count
	}
}

// incentives is the matrix A with an objective, computed from the payoffs as needed.
type incentives struct {
	kernels    *kernel.Set
	concept    Concept
	players    []player
	profiles   int
	actions    int // of all players together
	actionBits uint
	objective  objective
	// gap is that of the last distribution whose rows were priced.
	gap float64
	workspace
}

type player struct {
	payoffs         []float64
	perSpan         float64
	actions, stride int
	weight          float64 // in the objective
	own             int     // the action in the profile last looked at
}

func (p *player) action(profile int) int {
	if profile <= math.MaxUint32 && p.stride <= math.MaxUint32 {
		return int(uint32(profile) / uint32(p.stride) % uint32(p.actions)) // several times quicker
	}
	return profile / p.stride % p.actions
}

// row numbers the deviation of a player to one action when told another. For a CCE, told is 0.
func (m *incentives) row(player, told, to int) int {
	return (player<<m.actionBits|told)<<m.actionBits | to
}

func (m *incentives) deviation(row int) (player, told, to int) {
	shift := m.actionBits & 63
	mask := 1<<shift - 1
	return row >> shift >> shift, row >> shift & mask, row & mask
}

// groups is the number of things that a player may be told and act on.
func (m *incentives) groups(p *player) int {
	if m.concept == CCE {
		return 1
	}
	return p.actions
}

// rowCount counts the rows as a float, which cannot overflow.
func (m *incentives) rowCount() (rows float64) {
	for i := range m.players {
		p := &m.players[i]
		rows += float64(m.groups(p)) * float64(p.actions)
	}
	return rows
}

// appendRows appends every row but those that keep to the action told.
func (m *incentives) appendRows(rows []int) []int {
	for i := range m.players {
		p := &m.players[i]
		for told := range m.groups(p) {
			for to := range p.actions {
				if to != told || m.concept == CCE {
					rows = append(rows, m.row(i, told, to))
				}
			}
		}
	}
	return rows
}
