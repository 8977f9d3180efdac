package kernel_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

func filled[T kernel.Element](n int) []T {
	values := kernel.Aligned[T](n)
	for i := range values {
		values[i] = T(i%7 + 1)
	}
	return values
}

// benchmarkFold passes over several matrices in turn, as a round does.
func benchmarkFold[T kernel.Element](b *testing.B, count, rows, cols int) {
	data, all := filled[T](count*rows*cols), kernel.AllRows(rows)
	sums := kernel.Fold[float64]{Sums: filled[float64](cols), RowWeights: filled[float64](rows)}
	dots := kernel.Fold[float64]{Dots: filled[float64](rows), ColWeights: filled[float64](cols)}
	both := kernel.Fold[float64]{Sums: sums.Sums, RowWeights: sums.RowWeights, Dots: dots.Dots, ColWeights: dots.ColWeights}
	for i, f := range []*kernel.Fold[float64]{&sums, &dots, &both} {
		b.Run(fmt.Sprintf("%T/%dx%dx%d/%s", T(0), count, rows, cols, []string{"sums", "dots", "both"}[i]), func(b *testing.B) {
			for b.Loop() {
				for m := range count {
					kernel.NewMatrix(data[m*rows*cols:], rows, cols).Fold(kernel.Best(), all, f)
				}
			}
			b.ReportMetric(float64(b.N*len(data))/float64(b.Elapsed().Nanoseconds()), "values/ns")
		})
	}
}

func BenchmarkFold(b *testing.B) {
	for _, size := range [][3]int{{4, 100, 100}, {4, 10, 1000}, {4, 25, 400}, {5, 1000, 100}, {5, 100, 1000}, {1, 1000, 1000}} {
		benchmarkFold[float64](b, size[0], size[1], size[2])
		benchmarkFold[float32](b, size[0], size[1], size[2])
		benchmarkFold[int16](b, size[0], size[1], size[2])
		benchmarkFold[int8](b, size[0], size[1], size[2])
	}
}

func BenchmarkCombine(b *testing.B) {
	const size = 40_000
	data := filled[float64](size)
	for _, shape := range [][2]int{{100, 100}, {10, 1000}, {100, 32}} {
		weights, dst := filled[float64](shape[0]), filled[float64](shape[1])
		b.Run(fmt.Sprintf("%dx%d", shape[0], shape[1]), func(b *testing.B) {
			read := 0
			for b.Loop() {
				for rest := data; len(rest) >= len(weights)*len(dst); rest = rest[len(weights)*len(dst):] {
					kernel.Best().Combine(dst, weights, rest, len(dst))
					read += len(weights) * len(dst)
				}
			}
			b.ReportMetric(float64(read)/float64(b.Elapsed().Nanoseconds()), "values/ns")
		})
	}
}

func BenchmarkMatMul(b *testing.B) {
	const lanes = 64
	for _, size := range [][2]int{{96, 96}, {1000, 100}, {100, 1000}, {1000, 1000}, {10_000, 100}, {100, 10_000}, {3000, 3000}} {
		rows, depth := size[0], size[1]
		dst, data := kernel.NewMatrix(filled[float64](rows*lanes), rows, lanes), filled[float64](rows*depth)
		right := kernel.NewMatrix(filled[float64](depth*lanes), depth, lanes)
		for how, left := range []kernel.Matrix[float64]{kernel.NewMatrix(data, rows, depth), kernel.NewMatrix(data, depth, rows)} {
			b.Run(fmt.Sprintf("%dx%d/%s", rows, depth, []string{"plain", "transposed"}[how]), func(b *testing.B) {
				for b.Loop() {
					kernel.Best().MatMul(dst, left, right, kernel.Product(how))
				}
				b.ReportMetric(float64(b.N*len(data)*lanes)/float64(b.Elapsed().Nanoseconds()), "FMA/ns")
			})
		}
	}
}
