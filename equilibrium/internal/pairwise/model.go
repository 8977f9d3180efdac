package pairwise

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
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
	effects [][]effect

	changed            []int32
	weights, sums      []float32
	change, wide, ones []float64
}

// An effect has a row for each of a player's actions, and a column for each reward from first on.
type effect struct {
	kernel.Matrix[float32]
	first int
}

func newEffect(rows, first, end int) effect {
	return effect{kernel.NewMatrix(kernel.Aligned[float32](rows*(end-first)), rows, end-first), first}
}

// newModel has every player play their first action, and no effects yet.
func newModel(g game.Game, set *kernel.Set) *Model {
	layout := set.NewLayout(g.Actions(), 1)
	size := layout.Len()
	m := &Model{
		game: g, set: set, layout: layout, x: layout.New(), rewards: layout.New(), effects: make([][]effect, len(g.Actions())),
		changed: make([]int32, size), weights: make([]float32, size), sums: kernel.Aligned[float32](size),
		change: layout.New(), wide: layout.New(), ones: slices.Repeat([]float64{1}, size),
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
	for j, rows := range g.Actions() {
		start := m.layout.Index(j, 0, 0)
		for a := range rows {
			m.rewards[start+a] = g.Working(j)[a*strides[j]]
		}
		earlier, later := newEffect(rows, 0, start), newEffect(rows, start+set.Pad(rows), m.layout.Len())
		for i, cols := range g.Actions() {
			e := earlier
			if i > j {
				e = later
			}
			if i != j {
				block := kernel.Matrix[float32]{Data: e.Data[m.layout.Index(i, 0, 0)-e.first:], Rows: rows, Cols: cols, Stride: e.Stride}
				fill(set, block, g.Working(i), strides[j], strides[i])
			}
		}
		m.effects[j] = slices.DeleteFunc([]effect{earlier, later}, func(e effect) bool { return e.Cols == 0 })
	}
	return m
}

// FromEdges models a game that is given by its edges, or returns nil if they are not between rivals.
func FromEdges(g *game.Polymatrix, set *kernel.Set) *Model {
	edges := g.Edges()
	if !rivalEdges(g, edges) {
		return nil
	}
	m := newModel(g, set)
	m.consult(game.Engine{Kernel: set, Threads: 1})
	for _, edge := range edges {
		first, rows, unit := m.layout.Index(edge.Player, 0, 0), g.Actions()[edge.Other], g.Scale(edge.Player).Unit
		offset := edge.Payoffs[0]
		for k, payoff := range edge.Payoffs {
			edge.Payoffs[k] = (payoff - offset) / unit
		}
		e := newEffect(rows, first, first+g.Actions()[edge.Player])
		fill(set, e.Matrix, edge.Payoffs, 1, rows)
		m.effects[edge.Other] = append(m.effects[edge.Other], e)
	}
	return m
}

// consult replaces the rewards with the game's own.
func (m *Model) consult(engine game.Engine) {
	engine.Float32 = false
	m.game.NewOracle(m.layout, engine).Rewards(m.rewards, m.x)
}

// fill copies a plane of the tensor.
func fill(set *kernel.Set, dst kernel.Matrix[float32], payoffs []float64, rowStride, colStride int) {
	if colStride == 1 {
		for r := range dst.Rows {
			set.Narrow(dst.Data[r*dst.Stride:][:dst.Cols], payoffs[r*rowStride:][:dst.Cols])
		}
		return
	}
	// A band of columns fills whole cache lines, and reads only a few streams.
	const band = 16
	for c := 0; c < dst.Cols; c += band {
		for r := range dst.Rows {
			row, at := dst.Data[r*dst.Stride+c:][:min(band, dst.Cols-c)], r*rowStride+c*colStride
			for k := range row {
				row[k] = float32(payoffs[at])
				at += colStride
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
	for _, e := range m.effects[player] {
		sums, wide, rewards := m.sums[:e.Cols], m.wide[:e.Cols], m.rewards[e.first:][:e.Cols]
		clear(sums)
		m.set.Fold32(e.Matrix, m.changed[:count], &kernel.Fold[float32]{Sums: sums, RowWeights: weights})
		m.set.Widen(wide, sums)
		m.set.Add(rewards, rewards, wide)
		reads += count * e.Cols
	}
	return change, reads
}
