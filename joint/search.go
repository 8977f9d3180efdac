package joint

import (
	"container/heap"
	"slices"
)

// searchBudget is the most values that a search keeps.
const searchBudget = 1 << 22

// A prefix fixes the first players' actions.
type prefix struct {
	parent          *prefix
	players, action int
	// bounds is, for each product, the most that it gives any profile with this prefix.
	// It is filled in when the prefix is extended; bound is its sum.
	bounds []float64
	bound  float64
	born   int
}

// search finds a mixture's likeliest profiles without writing it out, by
// extending the prefix of highest bound. It gives up if the mixture is too spread out.
func search(m *Mixture, count int) (likeliest *Sparse, found bool) {
	actions, total := m.Actions(), sum(m.Weights)
	root := &prefix{bounds: make([]float64, len(m.Weights))}
	for k, x := range m.Profiles {
		root.bounds[k] = m.Weights[k] / total
		for _, strategy := range x {
			root.bounds[k] *= slices.Max(strategy) / sum(strategy)
		}
	}
	var cells []cell
	queue, born, spent := &frontier{root}, 0, 0
	for queue.Len() > 0 && len(cells) < count {
		p := heap.Pop(queue).(*prefix)
		if p.players == len(actions) {
			cells = append(cells, cell{p.profile(), p.bound})
			continue
		}
		if spent += len(m.Weights) + 8*actions[p.players]; spent > searchBudget {
			return nil, false
		}
		for a, bound := range p.extend(m) {
			if born++; bound > 0 {
				heap.Push(queue, &prefix{parent: p, players: p.players + 1, action: a, bound: bound, born: born})
			}
		}
	}
	return list(actions, cells), true
}

// extend returns the bound for each action of the next player.
func (p *prefix) extend(m *Mixture) []float64 {
	if p.parent != nil {
		p.bounds = make([]float64, len(m.Profiles))
		for k, x := range m.Profiles {
			strategy := x[p.players-1]
			p.bounds[k] = p.parent.bounds[k] * (strategy[p.action] / slices.Max(strategy))
		}
	}
	next := make([]float64, len(m.Profiles[0][p.players]))
	for k, x := range m.Profiles {
		peak := slices.Max(x[p.players])
		for a, probability := range x[p.players] {
			next[a] += p.bounds[k] * (probability / peak)
		}
	}
	return next
}

func (p *prefix) profile() []int {
	profile := make([]int, p.players)
	for ; p.parent != nil; p = p.parent {
		profile[p.players-1] = p.action
	}
	return profile
}

// A frontier is a heap of prefixes. Among equal bounds the longest comes first, so that ties cost nothing.
type frontier []*prefix

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(p any)   { *f = append(*f, p.(*prefix)) }

func (f frontier) Less(i, j int) bool {
	a, b := f[i], f[j]
	switch {
	case a.bound != b.bound:
		return a.bound > b.bound
	case a.players != b.players:
		return a.players > b.players
	}
	return a.born < b.born
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
