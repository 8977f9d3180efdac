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

func newLanePlan(t tree) lanePlan { return lanePlan{t, make([][]laneStep, t.root.end)} }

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

// A stack is many tiny games, with their payoffs interleaved lane by lane. It
// plans for the caller's own arrays, since copying them would be a tenth of a round.
type stack struct {
	lanePlan
	payoffs [][]float64
}

func newStack(layout *kernel.Layout, tensors []*Tensor) *stack {
	s, lanes := &stack{}, layout.Lanes()
	s.layout = layout
	for player := range layout.Sizes() {
		interleaved := kernel.Aligned[float64](tensors[0].profiles * lanes)
		for lane, t := range tensors {
			for profile, payoff := range t.Working(player) {
				interleaved[profile*lanes+lane] = payoff
			}
		}
		s.payoffs = append(s.payoffs, interleaved)
	}
	return s
}

func (s *stack) Rewards(v, x []float64) {
	if s.x == nil || &s.x[0] != &x[0] || &s.v[0] != &v[0] {
		s.lanePlan = newLanePlan(newTreeOn(s.layout, s.layout.Sizes(), v, x))
		for player, payoffs := range s.payoffs {
			s.addSteps(player, s.root, payoffs)
		}
	}
	s.update()
	for player := range s.steps {
		s.finish(player)
	}
}
