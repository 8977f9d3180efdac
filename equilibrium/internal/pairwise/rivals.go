// Package pairwise finds Nash equilibria of games that are zero-sum
// matches between pairs of players, as every two-player zero-sum game is.
//
// Rewards are then linear in the strategies, so a matrix for each pair stands
// in for the whole tensor, and averaged play converges to a Nash equilibrium
// (Cai, Candogan, Daskalakis and Papadimitriou, 2016).
package pairwise

import (
	"math"
	"math/rand/v2"

	"github.com/hindsight/hindsight/game"
)

const (
	// samples is about how many places of the tensor Rivals looks at.
	samples = 32
	// tolerance, relative to a player's range, admits payoffs that were rounded to float32.
	tolerance = 1e-6
)

// Rivals guesses from a few payoffs whether g is such a game, up to what makes
// no strategic difference: each player's units, and terms that they cannot influence.
func Rivals(g *game.Dense) bool {
	s := sampler{g: g, strides: strides(g), random: rand.New(rand.NewPCG(1, 2))}
	n := len(g.Actions())
	for i, m := range g.Actions() {
		for j, other := range g.Actions()[:i] {
			if m > 1 && other > 1 && !s.opposed(i, j, 2+2*samples/(n*(n-1))) {
				return false
			}
		}
	}
	return true
}

func strides(g *game.Dense) []int {
	strides, stride := make([]int, len(g.Actions())), g.Profiles()
	for i, m := range g.Actions() {
		stride /= m
		strides[i] = stride
	}
	return strides
}

type sampler struct {
	g       *game.Dense
	strides []int
	random  *rand.Rand
}

// opposed reports whether the interaction of two players is the same whatever
// the others do, and for one a negative multiple of what it is for the other.
func (s *sampler) opposed(i, j, count int) bool {
	var c correlation
	for range count {
		a, b := s.twoOffsets(i), s.twoOffsets(j)
		here, there := s.others(i, j), s.others(i, j)
		di, dj := s.interaction(i, here, a, b), s.interaction(j, here, a, b)
		if math.Abs(di-s.interaction(i, there, a, b))+math.Abs(dj-s.interaction(j, there, a, b)) > tolerance {
			return false
		}
		c.add(di, dj)
	}
	return c.opposed()
}

// A correlation compares two players' interactions.
type correlation struct{ ii, jj, ij float64 }

func (c *correlation) add(i, j float64) { c.ii, c.jj, c.ij = c.ii+i*i, c.jj+j*j, c.ij+i*j }

func (c *correlation) opposed() bool {
	return max(c.ii, c.jj) < tolerance*tolerance || c.ij < -(1-tolerance)*math.Sqrt(c.ii*c.jj)
}

// rivalEdges is [Rivals] for a game that is given by its edges.
func rivalEdges(g *game.Polymatrix, edges []game.Edge) bool {
	matrices := make(map[[2]int][]float64, len(edges))
	for _, e := range edges {
		matrices[[2]int{e.Player, e.Other}] = e.Payoffs
	}
	relative := func(i, j, a, b int) float64 {
		u, scale := matrices[[2]int{i, j}], g.Scale(i)
		if u == nil {
			return 0
		}
		row := u[a*g.Actions()[j]:]
		return (row[b] - row[0] - u[b] + u[0]) / scale.Unit / scale.WorkingSpan()
	}
	for _, e := range edges {
		var c correlation
		for k := range min(g.Actions()[e.Player], g.Actions()[e.Other], samples) {
			a, b := g.Actions()[e.Player]-1-k, g.Actions()[e.Other]-1-k
			c.add(relative(e.Player, e.Other, a, b), relative(e.Other, e.Player, b, a))
		}
		if !c.opposed() {
			return false
		}
	}
	return true
}

// twoOffsets draws two different actions, as distances in the tensor.
func (s *sampler) twoOffsets(player int) [2]int {
	m := s.g.Actions()[player]
	first := s.random.IntN(m)
	second := (first + 1 + s.random.IntN(m-1)) % m
	return [2]int{first * s.strides[player], second * s.strides[player]}
}

// others draws a profile in which i and j play their first actions.
func (s *sampler) others(i, j int) int {
	index := s.random.IntN(s.g.Profiles())
	for _, player := range [2]int{i, j} {
		index -= index / s.strides[player] % s.g.Actions()[player] * s.strides[player]
	}
	return index
}

// interaction is a mixed second difference of one player's relative payoffs.
func (s *sampler) interaction(player, index int, a, b [2]int) float64 {
	view := s.g.Tensor().View(player)
	u := func(i, j int) float64 { return view.At(index + a[i] + b[j]) }
	return (u(0, 0) - u(0, 1) - u(1, 0) + u(1, 1)) / s.g.Scale(player).WorkingSpan()
}
