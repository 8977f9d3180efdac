package tensor

import "github.com/hindsight/hindsight/kernel"

// inPlace contracts payoffs that lie in C order, and skips the rows that the strategies do not reach.
type inPlace struct {
	*plan
	sharing sharing
}

// newInPlace reads a store for each player or, if they share, the first alone.
func newInPlace(layout *kernel.Layout, stores []store, shared sharing, team *team) *inPlace {
	p := &inPlace{newPlan(layout, layout.Sizes(), team), shared}
	rows, cols := p.root.left, p.root.right
	for player := range layout.Sizes() {
		if player == 0 || shared.kind == separate {
			p.passes = append(p.passes, &pass{store: stores[player], rowCount: rows.size, cols: cols.size})
		}
		pass := p.passes[len(p.passes)-1]
		kept, other := p.root.halves(player)
		result := p.layout.Padded(p.v, player)
		if kept.left != nil {
			result = p.room(kept.size)
		}
		// Players who share a pass share its results too.
		if kept == rows {
			if pass.Dots == nil {
				pass.Dots, pass.ColWeights = result[:kept.size], other.weights
			}
			result = pass.Dots
		} else {
			if pass.Sums == nil {
				pass.Sums, pass.RowWeights = result[:kept.size], other.weights
			}
			result = pass.Sums
		}
		result = result[:cap(result)]
		for kept, other := range kept.path(player) {
			stride, across := kept.size, kept.before(other)
			if across {
				stride = other.size
			}
			result = p.addStep(player, result, stride, kept.size, other, across, kept.left == nil)
		}
	}
	return p
}

// choose selects the rows that matter when only the live actions have weight.
func (p *inPlace) choose(live actionSet) {
	for player, pass := range p.passes {
		first, end := player, player+1
		if p.sharing.kind != separate {
			first, end = 0, len(p.steps)
		}
		pass.rows = p.appendRows(pass.rows[:0], live, 0, 0, first, end)
	}
	p.divide()
}

// appendRows lists, in order, the rows that continue prefix from the given axis
// on. All of a row's actions are live, except that one of the players from first
// to end may play any: a player needs rewards for the actions they have dropped.
func (p *inPlace) appendRows(rows []int32, live actionSet, axis, prefix, first, end int) []int32 {
	actions := live[axis]
	for a, isLive := range actions {
		row, stillFree := prefix*len(actions)+a, end
		if !isLive {
			if axis < first || axis >= end {
				continue
			}
			stillFree = 0
		}
		if axis+1 == p.root.left.end {
			rows = append(rows, int32(row))
		} else {
			rows = p.appendRows(rows, live, axis+1, row, first, stillFree)
		}
	}
	return rows
}

func (p *inPlace) run() {
	p.plan.run()
	if p.sharing.kind == opposite {
		total := p.sharing.total * p.set.Read(p.layout.Segment(p.x, 0))
		rewards := p.layout.Segment(p.v, 1)
		for a, first := range rewards {
			rewards[a] = total - first
		}
	}
}
