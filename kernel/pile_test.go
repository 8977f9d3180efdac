package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func TestFoldPile(t *testing.T) {
	eachSet(t, func(t trial) {
		for rows := 1; rows <= kernel.PileRows; rows++ {
			foldPile[float64](t, rows)
			foldPile[float32](t, rows)
		}
	})
}

// foldPile ends on a matrix of that many rows, next to the guard pages.
func foldPile[T kernel.Float](t trial, lastRows int) {
	const matrices, weights, apart = 10, 20, kernel.PileRows
	p, length := t.set.NewPile(), (matrices-1)*apart+t.set.Pad(lastRows)
	f := kernel.Fold[float64]{Sums: t.floats(length), RowWeights: t.floats(length), ColWeights: t.floats(weights)}
	var data []T
	var dots []float64
	sums, padding := slices.Clone(f.Sums), map[int]bool{}
	for i := range matrices {
		first, rows, places := i*apart, (lastRows-1+7*(matrices-1-i))%apart+1, make([]int32, (i+lastRows)%matrices)
		for r := first; r < first+rows; r++ {
			data = append(data, T(t.random.Float64()))
			sums[r] = float64(data[len(data)-1])
		}
		for c := range places {
			places[c], dots = t.random.Int32N(weights), append(dots, 0)
			for r := first; r < first+rows; r++ {
				value := T(t.random.Float64())
				data = append(data, value)
				sums[r] += f.ColWeights[places[c]] * float64(value)
				dots[len(dots)-1] += f.RowWeights[r] * float64(value)
			}
		}
		for r := first + rows; r < first+t.set.Pad(rows); r++ {
			f.RowWeights[r], padding[r] = 0, true
		}
		p.Add(first, rows, places)
	}
	data = guarded(t.T, append(data, make([]T, kernel.PileSlack)...), t.atEnd)
	before := f.Sums
	for _, room := range [][]float64{nil, t.floats(p.Cols())} {
		f.Sums, f.Dots = guarded(t.T, before, t.atEnd), room
		kernel.FoldPile(p, data, &f)
		for r := range padding {
			sums[r] = f.Sums[r]
		}
		expect(t, "sums", f.Sums, sums, 1e-14)
	}
	expect(t, "dots", f.Dots, dots, 1e-14)
}
