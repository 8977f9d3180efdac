package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func TestGather(t *testing.T) {
	eachSet(t, func(t trial) {
		for width := 1; width <= 8*t.set.Width(); width++ {
			const sums = 14
			a, got := t.floats(3*width), t.floats((sums+1)*width)
			want, g := slices.Clone(got), &kernel.Gather{}
			for sum := range sums {
				from, to := []int{sum % 2 * 2 * width}, (sums-sum)*width
				for range sum / 2 {
					from = append(from, t.random.IntN(2*width+1))
				}
				g.Add(to, width, from...)
				clear(want[to:][:width])
				for _, place := range from {
					for c := range width {
						want[to+c] += a[place+c]
					}
				}
			}
			t.set.Gather(got, a, g)
			expect(t, "gather", got, want, 0)
		}
	})
}

func TestFoldPile(t *testing.T) {
	eachSet(t, func(t trial) {
		for widest := range 4 * t.set.Width() {
			foldPile[float64](t, widest)
			foldPile[float32](t, widest)
		}
	})
}

// foldPile holds a pile to its matrices folded one by one.
func foldPile[T kernel.Float](t trial, widest int) {
	shapes := [][3]int{{20, 7, widest}, {0, 1, 3}, {2, 2, 0}, {4, 9, widest / 2}, {13, 6, widest + 1}}
	p := &kernel.Pile{}
	for _, shape := range shapes {
		p.Add(shape[0], shape[1], shape[2])
	}
	var data [kernel.Streams][]T
	for stream := range data {
		data[stream] = between[T](t, p.Len(stream), -1, 1)
	}
	got := kernel.Fold[float64]{Sums: t.floats(p.Cols()), RowWeights: t.floats(27), Dots: t.floats(27), ColWeights: t.floats(p.Cols())}
	sums, dots, alone := slices.Clone(got.Sums), slices.Clone(got.Dots), guarded(t.T, got.Dots, t.atEnd)
	rest, col := data, 0
	for _, shape := range shapes {
		first, rows, cols := shape[0], shape[1], shape[2]
		var matrix []T
		for r := range rows {
			stream := &rest[r%kernel.Streams]
			matrix, *stream = append(matrix, (*stream)[:cols]...), (*stream)[cols:]
		}
		if clear(dots[first:][:rows]); cols > 0 {
			kernel.NewMatrix(matrix, rows, cols).Fold(portable(), kernel.AllRows(rows), &kernel.Fold[float64]{
				Sums: sums[col:][:cols], RowWeights: got.RowWeights[first:][:rows],
				Dots: dots[first:][:rows], ColWeights: got.ColWeights[col:][:cols],
			})
		}
		col += cols
	}
	kernel.FoldPile(t.set, p, &data, &got)
	kernel.FoldPile(t.set, p, &data, &kernel.Fold[float64]{Dots: alone, ColWeights: got.ColWeights})
	expect(t, "sums", got.Sums, sums, 1e-13)
	expect(t, "dots", got.Dots, dots, 1e-13)
	expect(t, "dots alone", alone, dots, 1e-13)
}
