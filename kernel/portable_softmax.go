package kernel

import "math"

func expGo[F Float](dst, a []F, lo, hi F) {
	for i, value := range a {
		dst[i] = expAbove(min(value, hi), lo)
	}
}

func expAbove[F Float](value, lo F) F {
	if value < lo {
		return 0
	}
	return F(math.Exp(float64(value)))
}

// softmaxGo works on every stride-th value.
func softmaxGo[F Float](dst, a []F, stride int, lo F) (peak, sum F) {
	peak = a[0]
	for i := stride; i < len(a); i += stride {
		if a[i] > peak {
			peak = a[i]
		}
	}
	total := 0.0
	for i := 0; i < len(a); i += stride {
		dst[i] = expAbove(a[i]-peak, lo)
		total += float64(dst[i])
	}
	share := F(1 / total)
	for i := 0; i < len(a); i += stride {
		dst[i] *= share
	}
	return peak, F(total)
}

// eachVector visits every segment in every lane of an unpadded layout. The
// vector's values are at from, from+lanes, ..., short of to.
func eachVector(sizes []int, lanes int, visit func(from, to int)) {
	start := 0
	for _, size := range sizes {
		end := start + size*lanes
		for lane := range lanes {
			visit(start+lane, end)
		}
		start = end
	}
}

func softmaxLanesGo(dst, a []float64, sizes []int, lanes int) {
	eachVector(sizes, lanes, func(from, to int) {
		softmaxGo(dst[from:to], a[from:to], lanes, softmaxMin)
	})
}

// smallestSum is the least total that can be divided by without overflow.
const smallestSum = 0x1p-1000

func normalizeLanesGo(dst, a []float64, sizes []int, lanes int) {
	eachVector(sizes, lanes, func(from, to int) {
		sum := 0.0
		for i := from; i < to; i += lanes {
			sum += max(a[i], 0)
		}
		if sum < smallestSum {
			return
		}
		for i := from; i < to; i += lanes {
			dst[i] = max(a[i], 0) / sum
		}
	})
}

func centerLanesGo(dst, a, weights []float64, sizes []int, lanes int) {
	eachVector(sizes, lanes, func(from, to int) {
		mean := 0.0
		for i := from; i < to; i += lanes {
			mean += a[i] * weights[i]
		}
		for i := from; i < to; i += lanes {
			dst[i] = a[i] - mean
		}
	})
}
