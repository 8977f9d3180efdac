package kernel

import "math"

func portable() routines {
	return routines{
		add:         addGo,
		addPositive: addPositiveGo,
		mul:         mulGo,
		mulAdd:      mulAddGo,
		mulAddTwice: mulAddTwiceGo,
		scale:       scaleGo[float64],
		addScaled:   addScaledGo,
		dot:         dotGo,
		minMax:      minMaxGo[float64],
		minMax32:    minMaxGo[float32],
		narrow:      convertGo[float32, float64],
		widen:       convertGo[float64, float32],

		exp:       func(dst, a []float64) { expGo(dst, a, ExpMin, ExpMax) },
		exp32:     func(dst, a []float32) { expGo(dst, a, ExpMin32, ExpMax32) },
		softmax:   func(dst, a []float64) (peak, sum float64) { return softmaxGo(dst, a, 1, softmaxMin) },
		softmax32: func(dst, a []float32) (peak, sum float32) { return softmaxGo(dst, a, 1, softmaxMin32) },

		softmaxSegments:   func(dst, a []float64, sizes []int) { softmaxLanesGo(dst, a, sizes, 1) },
		normalizeSegments: func(dst, a []float64, sizes []int) { normalizeLanesGo(dst, a, sizes, 1) },
		centerSegments:    func(dst, a, weights []float64, sizes []int) { centerLanesGo(dst, a, weights, sizes, 1) },
		softmaxLanes:      softmaxLanesGo,
		normalizeLanes:    normalizeLanesGo,
		centerLanes:       centerLanesGo,

		foldFloat64: foldsGo[float64, float64](),
		foldFloat32: foldsGo[float32, float64](),
		foldInt16:   foldsGo[int16, float64](),
		foldInt8:    foldsGo[int8, float64](),
		foldSingle:  foldsGo[float32, float32](),

		combine:      combineGo[float64],
		combineAll:   combineAllGo[float64],
		combineAll32: combineAllGo[float32],
		outer:        outerGo,
		combineLanes: combineLanesGo,
		outerLanes:   outerLanesGo,
		matMul:       matMulGo,

		powerSums:  powerSumsGo,
		polynomial: polynomialGo,

		gather:      gatherGo,
		pileFloat64: piles[float64]{pileGo[float64], pileGo[float64]},
		pileFloat32: piles[float32]{pileGo[float32], pileGo[float32]},

		read:    readGo,
		spinFMA: spinFMAGo,
	}
}

func addGo(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]
	}
}

func addPositiveGo(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = max(a[i]+b[i], 0)
	}
}

func mulGo(dst, a, b []float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] * b[i]
	}
}

func mulAddGo(dst, a, b, c []float64) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + b[i]*c[i]
	}
}

func mulAddTwiceGo(sum, ahead, b, c []float64) {
	mulAddGo(sum, sum, b, c)
	mulAddGo(ahead, sum, b, c)
}

func scaleGo[F Float](dst, a []F, factor F) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = factor * a[i]
	}
}

func addScaledGo(dst, a, b []float64, factor float64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = a[i] + factor*b[i]
	}
}

func dotGo(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i, value := range a {
		s0 += value * b[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func minMaxGo[F Float](a []F) (lo, hi F) {
	lo, hi = a[0], a[0]
	for _, value := range a {
		if value >= lo && value <= hi {
			continue
		}
		lo, hi = min(lo, value), max(hi, value)
	}
	if math.IsInf(float64(lo), 0) || math.IsInf(float64(hi), 0) {
		return F(math.NaN()), F(math.NaN())
	}
	return lo, hi
}

func convertGo[To, From Float](dst []To, a []From) {
	a = a[:len(dst)]
	for i := range dst {
		dst[i] = To(a[i])
	}
}

func readGo(a []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 8; a = a[8:] {
		s0 += a[0] + a[4]
		s1 += a[1] + a[5]
		s2 += a[2] + a[6]
		s3 += a[3] + a[7]
	}
	for _, value := range a {
		s0 += value
	}
	return (s0 + s1) + (s2 + s3)
}

func spinFMAGo(rounds int) float64 {
	a, b, c, d, e, f := 1.0, 2.0, 3.0, 4.0, 5.0, 6.0
	g, h, i, j, k, l := 7.0, 8.0, 9.0, 10.0, 11.0, 12.0
	q := 1 / float64(rounds+1)
	for range rounds {
		a, b, c, d, e, f = a*q+q, b*q+q, c*q+q, d*q+q, e*q+q, f*q+q
		g, h, i, j, k, l = g*q+q, h*q+q, i*q+q, j*q+q, k*q+q, l*q+q
	}
	return a + b + c + d + e + f + g + h + i + j + k + l
}
