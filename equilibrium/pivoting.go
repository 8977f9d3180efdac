package equilibrium

import (
	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/tensor"
)

// pivoting finds a Nash equilibrium of two players. It has a constraint for
// each action where the program for a CE has one for each pair of actions.
type pivoting struct {
	path    *lp.Path
	players [2]int
}

// enterPivoting returns nil unless exactly two players have a choice, and there is room for a copy of their payoffs.
func (s *search) enterPivoting(g *game.Dense) *contender {
	var choosing []int
	for player, m := range g.Actions() {
		if m > 1 {
			choosing = append(choosing, player)
		}
	}
	if len(choosing) != 2 || !memory.Fits(16*float64(g.Profiles())) {
		return nil
	}
	players := [2]int(choosing)
	counts := [2]int{g.Actions()[players[0]], g.Actions()[players[1]]}
	strides := [2]int{counts[1], 1}
	var views [2]tensor.View
	var least, perSpan [2]float64
	for side, player := range players {
		scale := g.Scale(player)
		views[side], least[side], perSpan[side] = g.Tensor().View(player), scale.Working(scale.Min), 1/scale.WorkingSpan()
	}
	path := lp.NewPath(s.Engine.Set(), counts, func(side, own, other int) float64 {
		return (views[side].At(own*strides[side]+other*strides[1-side]) - least[side]) * perSpan[side]
	})
	return s.enter(pivoting{path, players})
}

func (pivoting) name() string { return "Lemke-Howson pivots" }

func (p pivoting) step(*search) (work, gap float64) {
	before := p.path.Work()
	if !p.path.Step() {
		gap = 1
	}
	return p.path.Work() - before, gap
}

func (p pivoting) submit(s *search) {
	x := game.UniformProfile(s.game.Actions())
	for side, player := range p.players {
		weights := p.path.Weights(side)
		if total := floats.Sum(weights); total > 0 {
			floats.ScaleTo(x[player], 1/total, weights)
		}
	}
	s.offer(p.name(), joint.Product(x))
}
