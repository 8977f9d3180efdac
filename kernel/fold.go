package kernel

// A Matrix is a view of Rows rows of Cols values, each Stride after the last.
type Matrix[T Element] struct {
	Data               []T
	Rows, Cols, Stride int
}

// NewMatrix views data as contiguous rows of cols values.
func NewMatrix[T Element](data []T, rows, cols int) Matrix[T] {
	return Matrix[T]{Data: data, Rows: rows, Cols: cols, Stride: cols}
}

func (m Matrix[T]) valid() bool {
	return m.Rows > 0 && m.Cols > 0 && m.Stride >= 0 && (m.Rows-1)*m.Stride+m.Cols <= len(m.Data)
}

// AllRows returns 0, 1, ..., n-1. Any prefix of it selects every row of a smaller matrix.
func AllRows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// A Fold names the products to take in one pass over some rows of a matrix m.
// Leave Sums or Dots nil to take only the other. For each selected row r:
//
//	Sums[c] += RowWeights[r] * m[r][c]    for every column c
//	Dots[r]  = the sum over c of m[r][c] * ColWeights[c]
//
// The other entries of Dots stay as they are. The bits of the result do not
// depend on the type that holds the matrix's values.
type Fold[F Float] struct {
	Sums, RowWeights []F
	Dots, ColWeights []F
}

// Fold takes the products f, in float64, over the given rows, which must ascend.
func (m Matrix[T]) Fold(s *Set, rows []int32, f *Fold[float64]) {
	switch m := any(&m).(type) {
	case *Matrix[float64]:
		s.foldFloat64.run(m, rows, f)
	case *Matrix[float32]:
		s.foldFloat32.run(m, rows, f)
	case *Matrix[int16]:
		s.foldInt16.run(m, rows, f)
	case *Matrix[int8]:
		s.foldInt8.run(m, rows, f)
	}
}

// Fold32 is [Matrix.Fold] with all arithmetic in float32.
func (s *Set) Fold32(m Matrix[float32], rows []int32, f *Fold[float32]) {
	s.foldSingle.run(&m, rows, f)
}

// SumRows sets dst to the sum of weights[r] times row r, over the given ascending rows.
func (s *Set) SumRows(dst []float64, m Matrix[float64], rows []int32, weights []float64) {
	clear(dst)
	s.foldFloat64.run(&m, rows, &Fold[float64]{Sums: dst, RowWeights: weights})
}

// DotRows sets dst[r] to the dot product of row r and weights, for the given ascending rows.
func (s *Set) DotRows(dst []float64, m Matrix[float64], rows []int32, weights []float64) {
	s.foldFloat64.run(&m, rows, &Fold[float64]{Dots: dst, ColWeights: weights})
}

func (k *folds[T, F]) run(m *Matrix[T], rows []int32, f *Fold[F]) {
	if len(rows) == 0 {
		return
	}
	need(m.valid() && rows[0] >= 0 && int(rows[len(rows)-1]) < m.Rows)
	need(f.Sums == nil || len(f.Sums) == m.Cols && len(f.RowWeights) == m.Rows)
	need(f.Dots == nil || len(f.Dots) == m.Rows && len(f.ColWeights) == m.Cols)
	routine := k.both
	switch {
	case f.Dots == nil:
		need(f.Sums != nil)
		routine = k.sum
	case f.Sums == nil:
		routine = k.dot
	}
	routine(f.Sums, f.RowWeights, f.Dots, f.ColWeights, m.Data, rows, m.Stride)
}
