package tensor

import "github.com/hindsight/hindsight/kernel"

// A core is a packed copy of the part of the payoffs that some actions reach:
// for each player, all of their own actions against the covered ones of the
// others. Axes lie in the order in which they are contracted, the player's own
// last, so every step is a weighted sum of aligned rows.
type core struct {
	*plan
	cover [][]int
	size  int
	// payoffs is kept so that the next core can reuse it.
	payoffs []float64
}

// largeMatrix is the size from which streaming rows beats holding the sums in registers.
const largeMatrix = 4096

// coreSize is the number of payoffs in a core that covers so many actions of each player.
func coreSize(shape, covered []int) (size int) {
	all := product(covered)
	for player, m := range shape {
		size += all / max(covered[player], 1) * m
	}
	return size
}

// newCore packs t, into spare if that is large enough. team may be nil if no matrix is large.
func newCore(t *Tensor, layout *kernel.Layout, cover [][]int, spare []float64, team *team) *core {
	sizes := make([]int, len(cover))
	for player, actions := range cover {
		sizes[player] = len(actions)
	}
	c := &core{plan: newPlan(layout, sizes, team), cover: cover, size: coreSize(t.shape, sizes), payoffs: spare}
	needed, large := c.set.Width(), false
	for player := range cover {
		rows, cols := c.matrix(player)
		needed, large = needed+rows*cols, large || rows*cols >= largeMatrix
	}
	if len(spare) < needed {
		c.payoffs = kernel.Aligned[float64](needed)
	}
	free := c.payoffs
	for player := range cover {
		rows, cols := c.matrix(player)
		c.pack(t, player, free, cols)
		c.addSteps(player, free, cols, large)
		free = free[rows*cols:]
	}
	c.divide()
	return c
}

// width is the number of a player's payoffs for each choice by those outside their group.
func (c *core) width(player int, g *group) int {
	return g.size / len(c.cover[player]) * c.layout.Sizes()[player]
}

func (c *core) matrix(player int) (rows, cols int) {
	kept, other := c.root.halves(player)
	return other.size, c.set.Pad(c.width(player, kept))
}

func (c *core) pack(t *Tensor, player int, dst []float64, stride int) {
	var rows []int
	cols := []int{0}
	for _, other := range c.root.path(player) {
		for axis := other.first; axis < other.end; axis++ {
			cols = t.extend(cols, axis, c.cover[axis])
		}
		if rows == nil {
			rows, cols = cols, []int{0}
		}
	}
	cols = t.extend(cols, player, t.actions(player))
	source := t.source(player)
	for r, base := range rows {
		source.gather(dst[r*stride:], base, cols)
	}
}

// extend pairs every offset with every given action on one more axis.
func (t *Tensor) extend(offsets []int, axis int, actions []int) []int {
	longer, stride := make([]int, 0, len(offsets)*len(actions)), product(t.shape[axis+1:])
	for _, offset := range offsets {
		for _, a := range actions {
			longer = append(longer, offset+a*stride)
		}
	}
	return longer
}

func (t *Tensor) actions(player int) []int {
	all := make([]int, t.shape[player])
	for a := range all {
		all[a] = a
	}
	return all
}

func (c *core) addSteps(player int, from []float64, stride int, large bool) {
	first := true
	for kept, other := range c.root.path(player) {
		width := c.width(player, kept)
		if !first {
			stride = width
		}
		if first && large {
			sums := c.layout.Padded(c.v, player)
			if kept.left != nil {
				sums = c.room(width)
			}
			c.passes = append(c.passes, &pass{
				store: values[float64](from), rowCount: other.size, cols: stride, rows: kernel.AllRows(other.size),
				Fold: kernel.Fold[float64]{Sums: sums[:stride], RowWeights: other.weights},
			})
			from = sums
		} else {
			from = c.addStep(player, from, stride, width, other, false, kept.left == nil)
		}
		first = false
	}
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
	for player, actions := range c.cover {
		strategy, weights := c.layout.Segment(x, player), c.layout.Segment(c.x, player)[:len(actions)]
		for k, a := range actions {
			weights[k] = strategy[a]
		}
	}
}

// tiny contracts a game so small that skipping any of it would cost more than reading it.
type tiny struct{ *plan }

func newTiny(t *Tensor, layout *kernel.Layout) tiny {
	cover := make([][]int, len(t.shape))
	for player := range cover {
		cover[player] = t.actions(player)
	}
	return tiny{newCore(t, layout, cover, nil, nil).plan}
}

func (t tiny) Rewards(v, x []float64) {
	copy(t.x, x)
	t.run()
	copy(v, t.v)
}
