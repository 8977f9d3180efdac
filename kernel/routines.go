package kernel

// routines are the unchecked loops that a set provides. The portable versions
// define them; the exported wrappers check their arguments.
type routines struct {
	add         func(dst, a, b []float64)
	addPositive func(dst, a, b []float64)
	mul         func(dst, a, b []float64)
	mulAdd      func(dst, a, b, c []float64)
	mulAddTwice func(sum, ahead, b, c []float64)
	scale       func(dst, a []float64, factor float64)
	addScaled   func(dst, a, b []float64, factor float64)
	dot         func(a, b []float64) float64
	minMax      func(a []float64) (lo, hi float64)
	minMax32    func(a []float32) (lo, hi float32)
	narrow      func(dst []float32, a []float64)
	widen       func(dst []float64, a []float32)

	exp       func(dst, a []float64)
	exp32     func(dst, a []float32)
	softmax   func(dst, a []float64) (peak, sum float64)
	softmax32 func(dst, a []float32) (peak, sum float32)

	softmaxSegments   func(dst, a []float64, sizes []int)
	normalizeSegments func(dst, a []float64, sizes []int)
	centerSegments    func(dst, a, weights []float64, sizes []int)
	softmaxLanes      func(dst, a []float64, sizes []int, lanes int)
	normalizeLanes    func(dst, a []float64, sizes []int, lanes int)
	centerLanes       func(dst, a, weights []float64, sizes []int, lanes int)

	foldFloat64 folds[float64, float64]
	foldFloat32 folds[float32, float64]
	foldInt16   folds[int16, float64]
	foldInt8    folds[int8, float64]
	foldSingle  folds[float32, float32]

	combine      func(dst, weights, a []float64, stride int)
	combineAll   func(steps []Combination[float64])
	combineAll32 func(steps []Combination[float32])
	outer        func(dst, a, b []float64)
	combineLanes func(dst, weights, a []float64, lanes, resultStride, termStride int)
	outerLanes   func(dst, a, b []float64, lanes int)
	matMul       func(dst, a, b []float64, rows, cols, depth, dstStride, aRowStride, aDepthStride, bStride, accumulate int)

	powerSums  func(dst, a []float64, lanes, degree int)
	polynomial func(a, coefficients []float64, lanes, degree int)

	gather      func(dst, a []float64, places []int32, terms, width int)
	pileFloat64 piles[float64]
	pileFloat32 piles[float32]

	read    func(a []float64) float64
	spinFMA func(rounds int) float64
}

// folds are the three ways to pass over a matrix stored as T, adding in F.
type folds[T Element, F Float] struct {
	sum, dot, both func(sums, rowWeights, dots, colWeights []F, data []T, rows []int32, stride int)
}
