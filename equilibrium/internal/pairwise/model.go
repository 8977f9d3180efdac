package pairwise

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// A Model follows the rewards of a polymatrix game as its players change
// strategies. It computes only changes, in float32, so its errors shrink as the play settles.
type Model struct {
	game   game.Game
	set    *kernel.Set
	layout *kernel.Layout
	// x and rewards are in the layout, and the rewards in working units.
	x, rewards []float64
	// effects has, for each player, what their actions do to the others' rewards.
	effects []effect

	changed            []int32
	weights, sums      []float32
	change, wide, ones []float64
}

// An effect has a row for each of a player's actions, and a column for each reward in its stretches.
type effect struct {
	kernel.Matrix[float32]
	stretches []stretch
}

// A stretch is some consecutive rewards.
type stretch struct{ first, count int }

// newEffect pads the rows to whole vectors.
func (m *Model) newEffect(player int, stretches ...stretch) effect {
	rows, cols, width := m.layout.Sizes()[player], 0, 2*m.set.Width()
	for _, s := range stretches {
		cols += s.count
	}
	cols = (cols + width - 1) / width * width
	return effect{kernel.NewMatrix(kernel.Aligned[float32](rows*cols), rows, cols), stretches}
}

// block is some of the effect's columns.
func (e effect) block(first, count int) kernel.Matrix[float32] {
	return kernel.Matrix[float32]{Data: e.Data[first:], Rows: e.Rows, Cols: count, Stride: e.Stride}
}

// stretchOf is one player's rewards, with their padding.
func (m *Model) stretchOf(player int) stretch {
	return stretch{m.layout.Index(player, 0, 0), m.set.Pad(m.layout.Sizes()[player])}
}

// newModel has every player play their first action, and no effects yet.
func newModel(g game.Game, set *kernel.Set) *Model {
	layout := set.NewLayout(g.Actions(), 1)
	size := layout.Len() + 2*set.Width()
	m := &Model{
		game: g, set: set, layout: layout, x: layout.New(), rewards: layout.New(), effects: make([]effect, len(g.Actions())),
		changed: make([]int32, size), weights: make([]float32, size), sums: kernel.Aligned[float32](size),
		change: layout.New(), wide: kernel.Aligned[float64](size), ones: slices.Repeat([]float64{1}, size),
	}
	for player := range g.Actions() {
		m.x[layout.Index(player, 0, 0)] = 1
	}
	return m
}

// Bytes is the memory that [FromTensor] needs.
func Bytes(g *game.Dense) float64 {
	bytes, total := 0.0, 0.0
	for _, m := range g.Actions() {
		bytes, total = bytes+2*4*float64(m)*total, total+float64(m)
	}
	return bytes
}

// FromTensor takes each pair's matrix from the plane of the tensor in which all others play their first action.
func FromTensor(g *game.Dense, set *kernel.Set) *Model {
	m, strides := newModel(g, set), strides(g)
	for j := range g.Actions() {
		own := m.stretchOf(j)
		view, rewards := g.Tensor().View(j), m.layout.Segment(m.rewards, j)
		copy(rewards, view.Line(rewards, 0, strides[j]))
		end := own.first + own.count
		m.effects[j] = m.newEffect(j, stretch{0, own.first}, stretch{end, len(m.rewards) - end})
		column := 0
		for i, cols := range g.Actions() {
			if i != j {
				m.fill(m.effects[j].block(column, cols), g.Tensor().View(i), strides[j], strides[i])
				column += set.Pad(cols)
			}
		}
	}
	return m
}

// FromEdges models a game that is given by its edges, or returns nil if they are not between rivals.
func FromEdges(g *game.Polymatrix, edges []game.Edge, set *kernel.Set) *Model {
	if !rivalEdges(g, edges) {
		return nil
	}
	m := newModel(g, set)
	m.consult(game.Engine{Kernel: set, Threads: 1})
	caused := make([][]game.Edge, len(m.effects))
	for _, edge := range edges {
		caused[edge.Other] = append(caused[edge.Other], edge)
	}
	for j, edges := range caused {
		stretches := make([]stretch, len(edges))
		for k, edge := range edges {
			stretches[k] = m.stretchOf(edge.Player)
		}
		m.effects[j] = m.newEffect(j, stretches...)
		column := 0
		for k, edge := range edges {
			e, offset, unit := &m.effects[j], edge.Payoffs[0], g.Scale(edge.Player).Unit
			for at, payoff := range edge.Payoffs {
				e.Data[at%e.Rows*e.Stride+column+at/e.Rows] = float32((payoff - offset) / unit)
			}
			column += stretches[k].count
		}
	}
	return m
}

// consult replaces the rewards with the game's own.
func (m *Model) consult(engine game.Engine) {
	engine.Float32 = false
	m.game.NewOracle(m.layout, engine).Rewards(m.rewards, m.x)
}

// fill copies a plane of the tensor.
func (m *Model) fill(dst kernel.Matrix[float32], payoffs tensor.View, rowStride, colStride int) {
	if colStride == 1 {
		for r := range dst.Rows {
			m.set.Narrow(dst.Data[r*dst.Stride:][:dst.Cols], payoffs.Line(m.wide[:dst.Cols], r*rowStride, 1))
		}
		return
	}
	// A band of columns is read in order, and turned over while it is in the cache.
	const width = 64
	stride := dst.Rows | 16 // not a large power of two, which would crowd a few cache sets
	band := make([]float32, min(width, dst.Cols)*stride)
	for first := 0; first < dst.Cols; first += width {
		count := min(width, dst.Cols-first)
		for c := range count {
			m.set.Narrow(band[c*stride:][:dst.Rows], payoffs.Line(m.wide[:dst.Rows], (first+c)*colStride, rowStride))
		}
		for r := range dst.Rows {
			row := dst.Data[r*dst.Stride+first:][:count]
			for c := range row {
				row[c] = band[c*stride+r]
			}
		}
	}
}

// play sets one player's strategy. It returns the change, valid until the next, and the number of payoffs read.
func (m *Model) play(player int, strategy []float64) (change []float64, reads int) {
	x := m.layout.Segment(m.x, player)
	change, weights := m.change[:len(x)], m.weights[:len(x)]
	m.set.AddScaled(change, strategy, -1, x)
	m.set.Narrow(weights, change)
	copy(x, strategy)
	count := 0
	for a, weight := range weights {
		m.changed[count] = int32(a)
		if math.Float32bits(weight)<<1 != 0 { // a test of integers compiles without a branch
			count++
		}
	}
	e := &m.effects[player]
	if e.Cols == 0 || count == 0 {
		return change, 0
	}
	sums, wide := m.sums[:e.Cols], m.wide[:e.Cols]
	clear(sums)
	m.set.Fold32(e.Matrix, m.changed[:count], &kernel.Fold[float32]{Sums: sums, RowWeights: weights})
	m.set.Widen(wide, sums)
	for _, s := range e.stretches {
		rewards := m.rewards[s.first:][:s.count]
		m.set.Add(rewards, rewards, wide[:s.count])
		wide = wide[s.count:]
	}
	return change, count * e.Cols
}
