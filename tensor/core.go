package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A core is a packed copy of the part of the payoffs that some actions reach:
// for each player, all of their own actions against the covered ones of the
// others. Axes lie in the order in which they are contracted, the player's own
// last, so every step is a weighted sum of rows.
type core struct {
	tree
	cover [][]int
	size  int
	whole bool
	// The first steps are in one of these precisions.
	double strips[float64]
	single *singleStrips
	later  []kernel.Combination[float64]
}

// coreSize is the number of payoffs in a core that covers so many actions of each player.
func coreSize(shape, covered []int) (size int) {
	all := product(covered)
	for player, m := range shape {
		size += all / max(covered[player], 1) * m
	}
	return size
}

// newCore packs t, into the memory of the core that it replaces if there is one. A tiny core needs no team.
func newCore(t *Tensor, layout *kernel.Layout, cover [][]int, options Options, old *core, team *team) *core {
	sizes := make([]int, len(cover))
	for player, actions := range cover {
		sizes[player] = len(actions)
	}
	c := &core{tree: newTree(layout, sizes), cover: cover, size: coreSize(t.shape, sizes), whole: slices.Equal(sizes, t.shape)}
	sums := make([][]float64, len(cover))
	for player := range cover {
		kept, _ := c.root.halves(player)
		from := c.result(kept, c.width(player, kept))
		sums[player] = from
		for kept, other := range kept.path(player) {
			width := c.width(player, kept)
			to := c.result(kept, width)
			c.later, from = append(c.later, kernel.NewCombination(to[:layout.Set().Pad(width)], other.weights, from, width)), to
		}
	}
	if old == nil {
		old = &core{}
	}
	if options.Float32 {
		c.single = newSingleStrips(c, t, sums, old.single, team)
	} else {
		c.double = strips[float64]{payoffs: old.double.payoffs, team: team, combine: (*kernel.Set).CombineAll}
		c.double.pack(c, t, sums, func(g *group) []float64 { return g.weights })
	}
	return c
}

// width is the number of a player's payoffs for each choice by those outside their group.
func (c *core) width(player int, g *group) int {
	return g.size / len(c.cover[player]) * c.layout.Sizes()[player]
}

// offsets says where in the tensor the first step's rows start, and its columns lie.
func (c *core) offsets(t *Tensor, player int) (rows, cols []int) {
	cols = []int{0}
	for _, other := range c.root.path(player) {
		for axis := other.first; axis < other.end; axis++ {
			cols = t.extend(cols, axis, c.cover[axis])
		}
		if rows == nil {
			rows, cols = cols, []int{0}
		}
	}
	return rows, t.extend(cols, player, upTo(t.shape[player]))
}

// extend pairs every offset with every given action on one more axis.
func (t *Tensor) extend(offsets []int, axis int, actions []int) []int {
	if t.shape[axis] == 1 { // there may be thousands of these
		return offsets
	}
	longer, stride := make([]int, 0, len(offsets)*len(actions)), product(t.shape[axis+1:])
	for _, offset := range offsets {
		for _, a := range actions {
			longer = append(longer, offset+a*stride)
		}
	}
	return longer
}

func (c *core) run() {
	c.update()
	if c.single != nil {
		c.single.run()
	} else {
		c.double.run()
	}
	c.layout.Set().CombineAll(c.later)
}

// covers reports whether every live action is in the core.
func (c *core) covers(live actionSet) bool {
	for player, actions := range c.cover {
		covered := 0
		for _, a := range actions {
			if live[player][a] {
				covered++
			}
		}
		if covered < live.count(player) {
			return false
		}
	}
	return true
}

// load takes the covered actions' weights from x.
func (c *core) load(x []float64) {
	if c.whole {
		copy(c.x, x)
		return
	}
	for player, actions := range c.cover {
		strategy, weights := c.layout.Segment(x, player), c.layout.Segment(c.x, player)[:len(actions)]
		for k, a := range actions {
			weights[k] = strategy[a]
		}
	}
}

// tiny contracts a game so small that skipping any of it would cost more than reading it.
type tiny struct{ *core }

func newTiny(t *Tensor, layout *kernel.Layout) tiny {
	cover := make([][]int, len(t.shape))
	for player := range cover {
		cover[player] = upTo(t.shape[player])
	}
	return tiny{newCore(t, layout, cover, Options{}, nil, nil)}
}

func (t tiny) Rewards(v, x []float64) {
	copy(t.x, x)
	t.run()
	copy(v, t.v)
}
