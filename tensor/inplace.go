package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// inPlace contracts payoffs that lie in C order, and skips the rows that the
// strategies do not reach. First come the passes, then each player's steps.
type inPlace struct {
	tree
	team    *team
	sharing sharing
	// There is a pass for each player or, if they share, one for all.
	passes []*pass
	chunks []chunk
	steps  [][]step
	// reads is how many payoffs the chunks hold, and stepReads how many values the steps read.
	reads, stepReads int
	// liveActions lists those of each player who numbers the rows, and allActions is 0, 1, 2, ...
	liveActions [][]int32
	allActions  []int32
	// These are kept so that a round allocates nothing.
	foldChunk, takeSteps func(worker, task int)
}

// A step contracts a small matrix: its rows, or its columns if dots lists the rows.
type step struct {
	to, weights, from []float64
	dots              []int32
	stride            int
}

func newInPlace(layout *kernel.Layout, stores []store, shared sharing, grain int, team *team) *inPlace {
	players := len(layout.Sizes())
	p := &inPlace{tree: newTree(layout, layout.Sizes()), team: team, sharing: shared, steps: make([][]step, players)}
	p.liveActions, p.allActions = make([][]int32, p.root.left.end), kernel.AllRows(slices.Max(layout.Sizes()[:p.root.left.end]))
	for player := range players {
		if player == 0 || shared.kind == separate {
			p.passes = append(p.passes, &pass{player: player, grain: grain, store: stores[player], rowCount: p.root.left.size, cols: p.root.right.size})
		}
		kept, _ := p.root.halves(player)
		p.addSteps(player, kept, p.request(p.passes[len(p.passes)-1], player))
	}
	p.foldChunk = func(worker, task int) {
		if c := &p.chunks[task]; c.run(&p.team.workers[worker]) && shared.kind == separate {
			p.finish(c.player)
		}
	}
	p.takeSteps = func(_, player int) { p.finish(player) }
	return p
}

// request has the pass contract the half without the player, unless it does already, and returns the result.
func (p *inPlace) request(pass *pass, player int) []float64 {
	kept, other := p.root.halves(player)
	result, weights := &pass.Sums, &pass.RowWeights
	if kept.before(other) {
		result, weights = &pass.Dots, &pass.ColWeights
	}
	if *result == nil {
		*result, *weights = p.result(kept, kept.size)[:kept.size], other.weights
	}
	return (*result)[:cap(*result)]
}

func (p *inPlace) addSteps(player int, g *group, from []float64) {
	for kept, other := range g.path(player) {
		result := p.result(kept, kept.size)
		s := step{to: result[:p.layout.Set().Pad(kept.size)], weights: other.weights, from: from, stride: kept.size}
		if kept.before(other) {
			s.to, s.dots, s.stride = result[:kept.size], kernel.AllRows(kept.size), other.size
		}
		p.steps[player], from = append(p.steps[player], s), result
		p.stepReads += kept.size * other.size
	}
}

// choose selects the rows that matter when only the live actions have weight.
func (p *inPlace) choose(live actionSet) {
	p.chunks, p.reads = p.chunks[:0], 0
	for axis, list := range p.liveActions {
		p.liveActions[axis] = appendActions(list[:0], live[axis])
	}
	for player, pass := range p.passes {
		first, end := player, player+1
		if p.sharing.kind != separate {
			first, end = 0, len(p.steps)
		}
		pass.rows = p.appendRows(pass.rows[:0], live, 0, 0, first, end)
		p.chunks = pass.appendChunks(p.chunks)
		p.reads += len(pass.rows) * pass.cols
	}
}

// appendRows lists, in order, the rows that continue prefix from the given axis
// on. All of a row's actions are live, except that one of the players from first
// to end may play any: a player needs rewards for the actions they have dropped.
func (p *inPlace) appendRows(rows []int32, live actionSet, axis, prefix, first, end int) []int32 {
	m, free, actions := len(live[axis]), first <= axis && axis < end, p.liveActions[axis]
	if free {
		actions = p.allActions[:m]
	}
	if axis+1 == p.root.left.end {
		for _, a := range actions {
			rows = append(rows, int32(prefix*m)+a)
		}
		return rows
	}
	for _, a := range actions {
		stillFree := end
		if !live[axis][a] {
			stillFree = 0
		}
		rows = p.appendRows(rows, live, axis+1, prefix*m+int(a), first, stillFree)
	}
	return rows
}

func (p *inPlace) run() {
	set := p.layout.Set()
	p.update()
	p.team.crew.Turn()
	p.team.do(len(p.chunks), p.reads, p.foldChunk)
	if p.sharing.kind != separate {
		p.team.do(len(p.steps), p.stepReads, p.takeSteps)
	}
	if p.sharing.kind == opposite {
		total := p.sharing.total * set.Read(p.layout.Segment(p.x, 0))
		rewards := p.layout.Segment(p.v, 1)
		for a, first := range rewards {
			rewards[a] = total - first
		}
	}
}

func (p *inPlace) finish(player int) {
	set := p.layout.Set()
	for i := range p.steps[player] {
		if s := &p.steps[player][i]; s.dots == nil {
			set.Combine(s.to, s.weights, s.from, s.stride)
		} else {
			set.DotRows(s.to, kernel.NewMatrix(s.from, len(s.to), s.stride), s.dots, s.weights)
		}
	}
}
