package tensor

import "github.com/hindsight/hindsight/kernel"

// A lanePlan takes the small steps of a contraction for many runs at once, one in each vector lane.
type lanePlan struct {
	tree
	steps [][]laneStep
}

// A laneStep is one call of CombineLanes.
type laneStep struct {
	to, weights, from        []float64
	resultStride, termStride int
}

func newLanePlan(layout *kernel.Layout) lanePlan {
	return lanePlan{newTree(layout, layout.Sizes()), make([][]laneStep, len(layout.Sizes()))}
}

func (p *lanePlan) room(g *group) []float64 { return p.result(g, g.size)[:g.size*p.layout.Lanes()] }

// addSteps plans the way from a value for each joint action of g to one player's rewards.
func (p *lanePlan) addSteps(player int, g *group, from []float64) {
	for kept, other := range g.path(player) {
		s := laneStep{to: p.room(kept), weights: other.weights, from: from, resultStride: 1, termStride: kept.size}
		if kept.before(other) {
			s.resultStride, s.termStride = other.size, 1
		}
		p.steps[player], from = append(p.steps[player], s), s.to
	}
}

func (p *lanePlan) finish(player int) {
	for _, s := range p.steps[player] {
		p.layout.Set().CombineLanes(s.to, s.weights, s.from, p.layout.Lanes(), s.resultStride, s.termStride)
	}
}

// A stack is many tiny games, with their payoffs interleaved lane by lane.
type stack struct{ lanePlan }

func newStack(layout *kernel.Layout, tensors []*Tensor) *stack {
	s, lanes := &stack{newLanePlan(layout)}, layout.Lanes()
	for player := range layout.Sizes() {
		interleaved := s.room(s.root)
		for lane, t := range tensors {
			for profile, payoff := range t.Working(player) {
				interleaved[profile*lanes+lane] = payoff
			}
		}
		s.addSteps(player, s.root, interleaved)
	}
	return s
}

func (s *stack) Rewards(v, x []float64) {
	copy(s.x, x)
	s.update()
	for player := range s.steps {
		s.finish(player)
	}
	copy(v, s.v)
}
