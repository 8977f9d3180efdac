package tensor

import (
	"iter"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// A group is a range of players. Halving the whole game again and again makes a tree of them.
type group struct {
	first, end  int
	size        int // joint actions
	left, right *group
	// weights is the probability of each joint action, in every lane.
	weights []float64
}

// A tree keeps the weights of every group of players, given their strategies in x.
type tree struct {
	layout *kernel.Layout
	// x holds each player's strategy at the start of their segment, and v receives the rewards.
	x, v []float64
	root *group
	// products is the groups whose weights are computed, children first.
	products []*group
}

// shortRow is the length below which starting a row costs more than reading it.
const shortRow = 64

// newTree is for players with the given numbers of actions, at most those of layout.
func newTree(layout *kernel.Layout, sizes []int) tree {
	both := kernel.Aligned[float64](2 * layout.Len())
	return newTreeOn(layout, sizes, both[layout.Len():], both[:layout.Len()])
}

func newTreeOn(layout *kernel.Layout, sizes []int, v, x []float64) tree {
	t := tree{layout: layout, x: x, v: v}
	t.root = t.grow(sizes, 0, len(sizes))
	return t
}

func (t *tree) grow(sizes []int, first, end int) *group {
	g := &group{first: first, end: end, size: product(sizes[first:end])}
	if end-first == 1 {
		g.weights = t.layout.Segment(t.x, first)[:g.size*t.layout.Lanes()]
		return g
	}
	middle := first + split(sizes[first:end])
	g.left, g.right = t.grow(sizes, first, middle), t.grow(sizes, middle, end)
	if end-first < len(sizes) {
		g.weights = kernel.Aligned[float64](g.size * t.layout.Lanes())
		t.products = append(t.products, g)
	}
	return g
}

// split is how many axes go on the left, as the rows of a matrix. The matrix is
// about square, with more rows than columns if these stay long enough: rows are
// what can be skipped, and a row's worth of sums has to stay in the nearest cache.
func split(sizes []int) (left int) {
	total, rows, least := product(sizes), 1, math.Inf(1)
	for k := 1; k < len(sizes); k++ {
		rows *= sizes[k-1]
		cols := float64(total / rows)
		cost := float64(rows) + cols
		if cols >= shortRow && float64(rows) > cols {
			cost = float64(rows)/2 + 1.5*cols
		}
		// Among equals, the middle keeps the tree shallow.
		if cost < least || cost == least && 2*k <= len(sizes) {
			left, least = k, cost
		}
	}
	return left
}

func product(sizes []int) int {
	size := 1
	for _, m := range sizes {
		size *= m
	}
	return size
}

// result is where to put that many values for a group, in every lane: in v if
// the group is one player. Whole vectors may be written there, and read from any position.
func (t *tree) result(g *group, values int) []float64 {
	if g.left == nil {
		return t.layout.Padded(t.v, g.first)
	}
	return kernel.Aligned[float64](t.layout.Set().Pad(values*t.layout.Lanes()) + t.layout.Set().Width())
}

// update computes the groups' weights from x.
func (t *tree) update() {
	set, lanes := t.layout.Set(), t.layout.Lanes()
	for _, g := range t.products {
		if lanes == 1 {
			set.Outer(g.weights, g.left.weights, g.right.weights)
		} else {
			set.OuterLanes(g.weights, g.left.weights, g.right.weights, lanes)
		}
	}
}

// path yields the halvings that lead from g to one player: the half that holds
// the player, and the other, which is contracted away.
func (g *group) path(player int) iter.Seq2[*group, *group] {
	return func(yield func(kept, other *group) bool) {
		for g := g; g.left != nil; {
			kept, other := g.halves(player)
			if !yield(kept, other) {
				return
			}
			g = kept
		}
	}
}

func (g *group) halves(player int) (kept, other *group) {
	if player < g.left.end {
		return g.left, g.right
	}
	return g.right, g.left
}

// before reports whether g's axes come before those of h, and so number the rows of their matrix.
func (g *group) before(h *group) bool { return g.first < h.first }
