package kernel_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
)

// eachFold calls body with matrices of every width, a selection of their rows, and each kind of fold.
func eachFold[T kernel.Element, F kernel.Float](t trial, tolerance float64, fold func(kernel.Matrix[T], []int32, *kernel.Fold[F])) {
	for cols := 1; cols < 7*t.set.Width()+4; cols++ {
		m := kernel.Matrix[T]{Rows: 1 + t.random.IntN(14), Cols: cols, Stride: cols + t.random.IntN(2)}
		m.Data = between[T](t, (m.Rows-1)*m.Stride+cols, -128, 127)
		rows := slices.DeleteFunc(kernel.AllRows(m.Rows), func(r int32) bool { return int(r) < m.Rows-1 && t.random.IntN(5) == 0 })
		all := kernel.Fold[F]{RowWeights: between[F](t, m.Rows, 0, 1), ColWeights: between[F](t, cols, 0, 1)}
		for kind := 1; kind <= 3; kind++ {
			f := all
			if kind&1 != 0 {
				f.Sums = between[F](t, cols, 0, 1)
			}
			if kind&2 != 0 {
				f.Dots = between[F](t, m.Rows, 0, 1)
			}
			sums, dots := naiveFold(m, rows, f)
			fold(m, rows, &f)
			expect(t, "sums", f.Sums, sums, tolerance)
			expect(t, "dots", f.Dots, dots, tolerance)
		}
	}
}

func naiveFold[T kernel.Element, F kernel.Float](m kernel.Matrix[T], rows []int32, f kernel.Fold[F]) (sums, dots []F) {
	sums, dots = slices.Clone(f.Sums), slices.Clone(f.Dots)
	for _, r := range rows {
		var dot F
		for c, value := range m.Data[int(r)*m.Stride:][:m.Cols] {
			if dot += F(value) * f.ColWeights[c]; sums != nil {
				sums[c] += F(value) * f.RowWeights[r]
			}
		}
		if dots != nil {
			dots[r] = dot
		}
	}
	return sums, dots
}

// testFold also holds the stored type to the very bits that float64 storage gives.
func testFold[T kernel.Element](t trial) {
	eachFold(t, 1e-11, func(m kernel.Matrix[T], rows []int32, f *kernel.Fold[float64]) {
		wide := kernel.Matrix[float64]{Rows: m.Rows, Cols: m.Cols, Stride: m.Stride}
		for _, value := range m.Data {
			wide.Data = append(wide.Data, float64(value))
		}
		same := *f
		same.Sums, same.Dots = slices.Clone(f.Sums), slices.Clone(f.Dots)
		wide.Fold(t.set, rows, &same)
		m.Fold(t.set, rows, f)
		expect(t, "bits of sums", f.Sums, same.Sums, 0)
		expect(t, "bits of dots", f.Dots, same.Dots, 0)
	})
}

func TestFold(t *testing.T) {
	eachSet(t, func(t trial) {
		testFold[float64](t)
		testFold[float32](t)
		testFold[int16](t)
		testFold[int8](t)
		eachFold(t, 5e-3, t.set.Fold32)
	})
}

func TestCombineAndOuter(t *testing.T) {
	eachSet(t, func(t trial) {
		for n := 1; n < 17*t.set.Width()+4; n++ {
			terms := 1 + t.random.IntN(9)
			weights, a := t.floats(terms), t.floats((terms-1)*(n+1)+n)
			agree(t, "Combine", n, 1e-14, func(s *kernel.Set, dst []float64) { s.Combine(dst, weights, a, n+1) })
			agree(t, "CombineAll", 2*n, 1e-14, func(s *kernel.Set, dst []float64) {
				first := kernel.NewCombination(dst[:n], weights, a, n+1)
				s.CombineAll([]kernel.Combination[float64]{first, kernel.NewCombination(dst[n:], weights[:1], dst[:n], 0)})
			})
			weights32, a32 := between[float32](t, len(weights), -1, 1), between[float32](t, len(a), -1, 1)
			agree(t, "CombineAll32", n, 1e-5, func(s *kernel.Set, dst []float32) {
				s.CombineAll32([]kernel.Combination[float32]{kernel.NewCombination(dst, weights32, a32, n+1)})
			})
			left, right := between[float64](t, terms, 0, 1), between[float64](t, n, 0, 1)
			left[0], right[n-1] = 1e-60, 1e-60
			agree(t, "Outer", terms*n, 0, func(s *kernel.Set, dst []float64) { s.Outer(dst, left, right) })
		}
	})
}

func TestLaneProducts(t *testing.T) {
	eachSet(t, func(t trial) {
		for vectors := 1; vectors <= 17; vectors++ {
			lanes, results, terms := vectors*t.set.Width(), 1+t.random.IntN(3), 1+t.random.IntN(4)
			weights, a := between[float64](t, terms*lanes, 0, 1), t.floats(results*terms*lanes)
			for _, strides := range [][2]int{{terms, 1}, {1, results}} {
				agree(t, "CombineLanes", results*lanes, 1e-14, func(s *kernel.Set, dst []float64) {
					s.CombineLanes(dst, weights, a, lanes, strides[0], strides[1])
				})
			}
			left := between[float64](t, results*lanes, 0, 1)
			left[0], weights[0] = 1e-60, 1e-60
			agree(t, "OuterLanes", results*terms*lanes, 0, func(s *kernel.Set, dst []float64) { s.OuterLanes(dst, left, weights, lanes) })
		}
	})
}

func (t trial) matrix(rows, cols int) kernel.Matrix[float64] {
	stride := cols + t.random.IntN(3)
	return kernel.Matrix[float64]{Data: t.floats((rows-1)*stride + cols), Rows: rows, Cols: cols, Stride: stride}
}

func (t trial) matMul(rows, cols, depth int, how kernel.Product) {
	dst, a, b := t.matrix(rows, cols), t.matrix(rows, depth), t.matrix(depth, cols)
	left := func(r, k int) float64 { return a.Data[r*a.Stride+k] }
	if how&kernel.Transposed != 0 {
		a = t.matrix(depth, rows)
		left = func(r, k int) float64 { return a.Data[k*a.Stride+r] }
	}
	want := slices.Clone(dst.Data)
	for r := range rows {
		for c := range cols {
			if how&kernel.Accumulate == 0 {
				want[r*dst.Stride+c] = 0
			}
			for k := range depth {
				want[r*dst.Stride+c] += left(r, k) * b.Data[k*b.Stride+c]
			}
		}
	}
	t.set.MatMul(dst, a, b, how)
	expect(t, "MatMul", dst.Data, want, 1e-12)
}

func TestMatMul(t *testing.T) {
	eachSet(t, func(t trial) {
		for how := range kernel.Product(4) {
			for cols := 1; cols < 8*t.set.Width()+2; cols++ {
				t.matMul(11, cols, 1+t.random.IntN(5), how)
			}
			t.matMul(2, 101, 300, how)
			t.matMul(260, 3, 30, how)
		}
	})
}
