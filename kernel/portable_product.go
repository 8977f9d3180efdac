package kernel

func foldsGo[T Element, F Float]() folds[T, F] {
	return folds[T, F]{sum: sumRowsGo[T, F], dot: dotRowsGo[T, F], both: sumAndDotRowsGo[T, F]}
}

// fromQuarters returns the k-th row of each quarter of the list. The folds take these
// together, so that each sum or weight is loaded once for four rows and memory is still read in order.
func fromQuarters(rows []int32, k int) [4]int32 {
	quarter := len(rows) / 4
	return [4]int32{rows[k], rows[k+quarter], rows[k+2*quarter], rows[k+3*quarter]}
}

func leftOver(rows []int32) []int32 { return rows[len(rows)&^3:] }

func sumRowsGo[T Element, F Float](sums, weights, _, _ []F, data []T, rows []int32, stride int) {
	row := func(r int32) []T { return data[int(r)*stride:][:len(sums)] }
	for k := range len(rows) / 4 {
		four := fromQuarters(rows, k)
		w0, w1, w2, w3 := weights[four[0]], weights[four[1]], weights[four[2]], weights[four[3]]
		a0, a1, a2, a3 := row(four[0]), row(four[1]), row(four[2]), row(four[3])
		for c := range sums {
			sums[c] += (w0*F(a0[c]) + w1*F(a1[c])) + (w2*F(a2[c]) + w3*F(a3[c]))
		}
	}
	for _, r := range leftOver(rows) {
		w := weights[r]
		for c, value := range row(r) {
			sums[c] += w * F(value)
		}
	}
}

func dotRowsGo[T Element, F Float](_, _, dots, weights []F, data []T, rows []int32, stride int) {
	row := func(r int32) []T { return data[int(r)*stride:][:len(weights)] }
	for k := range len(rows) / 4 {
		four := fromQuarters(rows, k)
		var s0, s1, s2, s3 F
		a0, a1, a2, a3 := row(four[0]), row(four[1]), row(four[2]), row(four[3])
		for c, w := range weights {
			s0 += w * F(a0[c])
			s1 += w * F(a1[c])
			s2 += w * F(a2[c])
			s3 += w * F(a3[c])
		}
		dots[four[0]], dots[four[1]], dots[four[2]], dots[four[3]] = s0, s1, s2, s3
	}
	for _, r := range leftOver(rows) {
		var sum F
		for c, value := range row(r) {
			sum += weights[c] * F(value)
		}
		dots[r] = sum
	}
}

// sumAndDotRowsGo reads a few rows twice while they are still in the nearest cache.
func sumAndDotRowsGo[T Element, F Float](sums, rowWeights, dots, colWeights []F, data []T, rows []int32, stride int) {
	both := func(few []int32) {
		sumRowsGo(sums, rowWeights, nil, nil, data, few, stride)
		dotRowsGo(nil, nil, dots, colWeights, data, few, stride)
	}
	for k := range len(rows) / 4 {
		four := fromQuarters(rows, k)
		both(four[:])
	}
	both(leftOver(rows))
}

func combineGo[F Float](dst, weights, a []F, stride int) {
	clear(dst)
	addCombination(dst, weights, a, len(weights), 1, stride)
}

func combineAllGo[F Float](steps []Combination[F]) {
	for i := range steps {
		s := &steps[i]
		combineGo(s.dst, s.weights, s.a, s.stride)
	}
}

// addCombination adds to dst the first terms rows of a, the k-th scaled by weights[k*weightStride].
func addCombination[F Float](dst, weights, a []F, terms, weightStride, stride int) {
	row := func(k int) (F, []F) { return weights[k*weightStride], a[k*stride:][:len(dst)] }
	k := 0
	for ; k+4 <= terms; k += 4 {
		w0, a0 := row(k)
		w1, a1 := row(k + 1)
		w2, a2 := row(k + 2)
		w3, a3 := row(k + 3)
		for c := range dst {
			dst[c] += (w0*a0[c] + w1*a1[c]) + (w2*a2[c] + w3*a3[c])
		}
	}
	for ; k < terms; k++ {
		weight, values := row(k)
		for c := range dst {
			dst[c] += weight * values[c]
		}
	}
}

func matMulGo(dst, a, b []float64, rows, cols, depth, dstStride, aRowStride, aDepthStride, bStride, accumulate int) {
	for r := range rows {
		row := dst[r*dstStride:][:cols]
		if accumulate == 0 {
			clear(row)
		}
		addCombination(row, a[r*aRowStride:], b, depth, aDepthStride, bStride)
	}
}

func flushed(weight float64) float64 {
	if weight < Negligible {
		return 0
	}
	return weight
}

func outerGo(dst, a, b []float64) {
	for i, left := range a {
		row := dst[i*len(b):][:len(b)]
		for j, right := range b {
			row[j] = flushed(left * right)
		}
	}
}

func outerLanesGo(dst, a, b []float64, lanes int) {
	for i := 0; i < len(a); i += lanes {
		for j := 0; j < len(b); j += lanes {
			for lane := range lanes {
				dst[lane] = flushed(a[i+lane] * b[j+lane])
			}
			dst = dst[lanes:]
		}
	}
}

// combineLanesGo takes its strides in values.
func combineLanesGo(dst, weights, a []float64, lanes, resultStride, termStride int) {
	clear(dst)
	for i := range len(dst) / lanes {
		result := dst[i*lanes:][:lanes]
		for k := range len(weights) / lanes {
			mulAddGo(result, result, weights[k*lanes:], a[i*resultStride+k*termStride:])
		}
	}
}
