package pairwise

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// A model follows the rewards of a game as its players change strategies. It
// takes the payoffs around the first profile to be those of a polymatrix game.
//
// It computes only changes in float32, so its errors shrink as the play settles.
type model struct {
	set    *kernel.Set
	layout *kernel.Layout
	// x and rewards are in the layout, and the rewards in working units.
	x, rewards []float64
	// effects has, for each player, what their actions do to the rewards of the players before and after them.
	effects [][2]effect

	changed      []int32
	change, sums []float32
	wide         []float64
}

// An effect has a row for each of a player's actions, and a column for each reward from first on.
type effect struct {
	kernel.Matrix[float32]
	first int
}

// Bytes is the memory that a [Play] of g needs.
func Bytes(g *game.Dense) float64 {
	bytes, total := 0.0, 0.0
	for _, m := range g.Actions() {
		bytes, total = bytes+2*4*float64(m)*total, total+float64(m)
	}
	return bytes
}

func newModel(g *game.Dense, set *kernel.Set) model {
	layout := set.NewLayout(g.Actions(), 1)
	size, strides := layout.Len(), strides(g)
	m := model{
		set: set, layout: layout, x: layout.New(), rewards: layout.New(), effects: make([][2]effect, len(strides)),
		change: make([]float32, size), sums: kernel.Aligned[float32](size), wide: layout.New(),
	}
	for j, rows := range g.Actions() {
		start := layout.Index(j, 0, 0)
		end := start + len(layout.Padded(m.x, j))
		m.x[start] = 1
		for a := range rows {
			m.rewards[start+a] = g.Working(j)[a*strides[j]]
		}
		m.effects[j] = [2]effect{newEffect(rows, 0, start), newEffect(rows, end, size)}
		for i, cols := range g.Actions() {
			if i == j {
				continue
			}
			e := &m.effects[j][0]
			if i > j {
				e = &m.effects[j][1]
			}
			block := kernel.Matrix[float32]{Data: e.Data[layout.Index(i, 0, 0)-e.first:], Rows: rows, Cols: cols, Stride: e.Stride}
			fill(set, block, g.Working(i), strides[j], strides[i])
		}
	}
	return m
}

func newEffect(rows, first, end int) effect {
	return effect{kernel.NewMatrix(kernel.Aligned[float32](rows*(end-first)), rows, end-first), first}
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

// play changes one player's strategy. It returns the squared distance moved, and the payoffs read.
func (m *model) play(player int, strategy []float64) (moved float64, reads int) {
	x := m.layout.Segment(m.x, player)
	change, changed := m.change[:len(x)], m.changed[:0]
	for a, p := range strategy {
		if d := p - x[a]; d != 0 {
			change[a], changed = float32(d), append(changed, int32(a))
			moved += d * d
		}
	}
	m.changed = changed
	copy(x, strategy)
	for _, e := range m.effects[player] {
		if e.Cols == 0 {
			continue
		}
		sums, wide, rewards := m.sums[:e.Cols], m.wide[:e.Cols], m.rewards[e.first:][:e.Cols]
		clear(sums)
		m.set.Fold32(e.Matrix, changed, &kernel.Fold[float32]{Sums: sums, RowWeights: change})
		m.set.Widen(wide, sums)
		m.set.Add(rewards, rewards, wide)
		reads += len(changed) * e.Cols
	}
	return moved, reads
}
