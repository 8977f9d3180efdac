package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// rounded is payoffs rounded to float32, and folded in float32.
type rounded struct{ values[float32] }

// inFloat32 is the payoffs for [Options.Float32].
func (t *Tensor) inFloat32() []store {
	return t.lowered.get(func() []store {
		return t.copies(func(player int) store {
			if single, ok := t.source(player).(values[float32]); ok {
				return rounded{single}
			}
			if single, ok := converted[float32](t, player, 4).(values[float32]); ok {
				return rounded{single}
			}
			return roundedOnRead{t.Working(player)}
		})
	})
}

// float32Grain makes chunks larger, since each is read twice as fast and converts its weights and results.
const float32Grain = 2

// weightFloor is added to every weight, so that no product with a payoff is denormal in float32.
const weightFloor = 0x1p-80

func (u rounded) fold(w *worker, rowCount, cols int, rows []int32, f *kernel.Fold[float64]) {
	if len(w.fold.Dots) != rowCount || len(w.fold.Sums) != cols {
		room := kernel.Aligned[float32]
		w.fold = kernel.Fold[float32]{Sums: room(cols), RowWeights: room(rowCount), Dots: room(rowCount), ColWeights: room(cols)}
	}
	single := w.fold
	first, end := rows[0], rows[len(rows)-1]+1
	if f.Sums == nil {
		single.Sums = nil
	} else {
		w.narrowWeights(single.RowWeights[first:end], f.RowWeights[first:end])
		clear(single.Sums)
	}
	if f.Dots == nil {
		single.Dots = nil
	} else {
		w.narrowWeights(single.ColWeights, f.ColWeights)
	}
	w.set.Fold32(kernel.NewMatrix(u.values, rowCount, cols), rows, &single)
	w.set.Widen(f.Sums, single.Sums)
	if f.Dots != nil {
		w.set.Widen(f.Dots[first:end], single.Dots[first:end])
	}
}

// roundedOnRead gives the bits of [rounded] where there is no memory for its copy, by rounding a chunk at a time.
type roundedOnRead struct{ values[float64] }

func (u roundedOnRead) fold(w *worker, _, cols int, rows []int32, f *kernel.Fold[float64]) {
	count := len(rows)
	w.chunk = slices.Grow(w.chunk[:0], count*cols)[:count*cols]
	packed := kernel.Fold[float64]{Sums: f.Sums, RowWeights: make([]float64, count), ColWeights: f.ColWeights}
	if f.Dots != nil {
		packed.Dots = make([]float64, count)
	}
	for k, row := range rows {
		w.set.Narrow(w.chunk[k*cols:][:cols], u.values[int(row)*cols:][:cols])
		if f.Sums != nil {
			packed.RowWeights[k] = f.RowWeights[row]
		}
	}
	rounded{w.chunk}.fold(w, count, cols, kernel.AllRows(count), &packed)
	for k, dot := range packed.Dots {
		f.Dots[rows[k]] = dot
	}
}

func (w *worker) narrowWeights(dst []float32, weights []float64) {
	if len(w.floor) < len(weights) {
		w.floor, w.raised = slices.Repeat([]float64{weightFloor}, len(weights)), kernel.Aligned[float64](len(weights))
	}
	raised := w.raised[:len(weights)]
	w.set.Add(raised, weights, w.floor[:len(weights)])
	w.set.Narrow(dst, raised)
}

// singleStrips are a core's strips in float32, with the weights and sums on either side of them.
type singleStrips struct {
	strips[float32]
	weights, sums []twin
}

// A twin is the same values in both precisions.
type twin struct {
	double []float64
	single []float32
}

func newSingleStrips(c *core, t *Tensor, sums [][]float64, old *singleStrips, team *team) *singleStrips {
	s := &singleStrips{strips: strips[float32]{team: team, combine: (*kernel.Set).CombineAll32}}
	if old != nil {
		s.payoffs = old.payoffs
	}
	narrowSums := make([][]float32, len(sums))
	for player, wide := range sums {
		narrowSums[player] = kernel.Aligned[float32](len(wide) + 2*c.layout.Set().Width())
		s.sums = append(s.sums, twin{wide, narrowSums[player][:len(wide)]})
	}
	narrowWeights := map[*group][]float32{}
	for _, g := range []*group{c.root.left, c.root.right} {
		narrowWeights[g] = kernel.Aligned[float32](g.size)
		s.weights = append(s.weights, twin{g.weights, narrowWeights[g]})
	}
	s.pack(c, t, narrowSums, func(g *group) []float32 { return narrowWeights[g] })
	return s
}

func (s *singleStrips) run() {
	for _, weights := range s.weights {
		s.team.workers[0].narrowWeights(weights.single, weights.double)
	}
	s.strips.run()
	for _, sums := range s.sums {
		s.set.Widen(sums.double, sums.single)
	}
}
