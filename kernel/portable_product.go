package kernel

func foldsGo[T Element, F Float]() folds[T, F] {
	return folds[T, F]{sum: sumRowsGo[T, F], dot: dotRowsGo[T, F], both: sumAndDotRowsGo[T, F]}
}

// The folds take four rows at a time, so that each sum or weight is loaded once for all four.

func sumRowsGo[T Element, F Float](sums, weights, _, _ []F, data []T, rows []int32, stride int) {
	row := func(r int32) []T { return data[int(r)*stride:][:len(sums)] }
	for ; len(rows) >= 4; rows = rows[4:] {
		w0, w1, w2, w3 := weights[rows[0]], weights[rows[1]], weights[rows[2]], weights[rows[3]]
		a0, a1, a2, a3 := row(rows[0]), row(rows[1]), row(rows[2]), row(rows[3])
		for c := range sums {
			sums[c] += (w0*F(a0[c]) + w1*F(a1[c])) + (w2*F(a2[c]) + w3*F(a3[c]))
		}
	}
	for _, r := range rows {
		w := weights[r]
		for c, value := range row(r) {
			sums[c] += w * F(value)
		}
	}
}

func dotRowsGo[T Element, F Float](_, _, dots, weights []F, data []T, rows []int32, stride int) {
	row := func(r int32) []T { return data[int(r)*stride:][:len(weights)] }
	for ; len(rows) >= 4; rows = rows[4:] {
		var s0, s1, s2, s3 F
		a0, a1, a2, a3 := row(rows[0]), row(rows[1]), row(rows[2]), row(rows[3])
		for c, w := range weights {
			s0 += w * F(a0[c])
			s1 += w * F(a1[c])
			s2 += w * F(a2[c])
			s3 += w * F(a3[c])
		}
		dots[rows[0]], dots[rows[1]], dots[rows[2]], dots[rows[3]] = s0, s1, s2, s3
	}
	for _, r := range rows {
		var sum F
		for c, value := range row(r) {
			sum += weights[c] * F(value)
		}
		dots[r] = sum
	}
}

// sumAndDotRowsGo reads a few rows twice while they are still in the nearest cache.
func sumAndDotRowsGo[T Element, F Float](sums, rowWeights, dots, colWeights []F, data []T, rows []int32, stride int) {
	for len(rows) > 0 {
		few := rows[:min(4, len(rows))]
		sumRowsGo(sums, rowWeights, nil, nil, data, few, stride)
		dotRowsGo(nil, nil, dots, colWeights, data, few, stride)
		rows = rows[len(few):]
	}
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
