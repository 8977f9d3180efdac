package kernel

// Combine sets dst[c] to the sum over k of weights[k] * a[k*stride+c]. It holds
// dst in registers, which suits a few short rows; [Matrix.Fold] streams many.
func (s *Set) Combine(dst, weights, a []float64, stride int) {
	NewCombination(dst, weights, a, stride)
	s.combine(dst, weights, a, stride)
}

// StripVectors is the most vectors of dst that [Set.Combine] computes in one pass over the weights.
const StripVectors = 8

// A Combination is the checked arguments of a call to [Set.Combine].
type Combination[F Float] struct {
	// The assembly reads these by position.
	dst, weights, a []F
	stride          int
}

// NewCombination prepares a call for [Set.CombineAll].
func NewCombination[F Float](dst, weights, a []F, stride int) Combination[F] {
	need(len(weights) > 0 && stride >= 0 && (len(weights)-1)*stride+len(dst) <= len(a))
	return Combination[F]{dst, weights, a, stride}
}

// CombineAll makes the calls in order, for little more overhead than that of one.
func (s *Set) CombineAll(steps []Combination[float64]) {
	if len(steps) > 0 {
		s.combineAll(steps)
	}
}

// CombineAll32 is [Set.CombineAll] in float32.
func (s *Set) CombineAll32(steps []Combination[float32]) {
	if len(steps) > 0 {
		s.combineAll32(steps)
	}
}

// Outer sets dst[i*len(b)+j] = a[i] * b[j], or 0 where that is below [Negligible].
func (s *Set) Outer(dst, a, b []float64) {
	need(len(dst) == len(a)*len(b) && len(dst) > 0)
	s.outer(dst, a, b)
}

// CombineLanes is [Set.Combine] for interleaved lanes, whose number is a whole
// number of vectors. Counting in groups of that many values, it sets dst[i] to
// the sum over k of weights[k] * a[i*resultStride+k*termStride], lane by lane.
func (s *Set) CombineLanes(dst, weights, a []float64, lanes, resultStride, termStride int) {
	need(s.wholeLanes(dst, lanes) && s.wholeLanes(weights, lanes) && resultStride >= 0 && termStride >= 0)
	need((len(dst)-lanes)*resultStride+(len(weights)-lanes)*termStride+lanes <= len(a))
	s.combineLanes(dst, weights, a, lanes, resultStride*lanes, termStride*lanes)
}

// OuterLanes is [Set.Outer] for interleaved lanes, whose number is a whole number of vectors.
func (s *Set) OuterLanes(dst, a, b []float64, lanes int) {
	need(s.wholeLanes(a, lanes) && s.wholeLanes(b, lanes) && len(dst)*lanes == len(a)*len(b))
	s.outerLanes(dst, a, b, lanes)
}

func (s *Set) wholeLanes(a []float64, lanes int) bool {
	return lanes > 0 && lanes == s.Pad(lanes) && len(a) > 0 && len(a)%lanes == 0
}

// A Product modifies [Set.MatMul].
type Product uint8

// Products can be combined with |.
const (
	Plain      Product = 0
	Transposed Product = 1 << 0 // use the transpose of a
	Accumulate Product = 1 << 1 // add to dst
)

// A block of b this deep and wide stays in the second-level cache while the rows of a stream past.
const (
	blockDepth = 256
	blockCols  = 96
)

// farApart is a stride at which neighbouring rows share no page, or nearly none.
const farApart = 256

// MatMul sets dst to the matrix product of a and b.
func (s *Set) MatMul(dst, a, b Matrix[float64], how Product) {
	rows, depth, rowStride, depthStride := a.Rows, a.Cols, a.Stride, 1
	if how&Transposed != 0 {
		rows, depth, rowStride, depthStride = depth, rows, depthStride, rowStride
	}
	need(dst.valid() && a.valid() && b.valid() && dst.Rows == rows && dst.Cols == b.Cols && b.Rows == depth)
	deepest := blockDepth
	if depthStride >= farApart {
		// Each step of depth is then a stream of its own, and few columns leave no time to wait for many.
		deepest = min(max(2*b.Cols, 12), blockDepth)
	}
	blocks := (depth + deepest - 1) / deepest
	for col := 0; col < b.Cols; col += blockCols {
		for block := range blocks {
			from, to := block*depth/blocks, (block+1)*depth/blocks
			s.matMul(dst.Data[col:], a.Data[from*depthStride:], b.Data[from*b.Stride+col:],
				rows, min(blockCols, b.Cols-col), to-from,
				dst.Stride, rowStride, depthStride, b.Stride, from+int(how&Accumulate))
		}
	}
}
