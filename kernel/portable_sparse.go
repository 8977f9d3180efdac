package kernel

func gatherGo(dst, a []float64, places []int32, terms, width int) {
	for ; len(places) > 0; places = places[1+terms:] {
		to, first, rest := int(places[0]), int(places[1]), places[2:1+terms]
		if width == 1 {
			sum := a[first]
			for _, from := range rest {
				sum += a[from]
			}
			dst[to] = sum
			continue
		}
		sums := dst[to:][:width]
		copy(sums, a[first:])
		for _, from := range rest {
			addGo(sums, sums, a[from:])
		}
	}
}

func pileGo[T Float](sums, rowWeights, dots, colWeights []float64, data0, data1, data2, data3 []T, shapes []int32) {
	streams := [Streams][]T{data0, data1, data2, data3}
	for col := 0; len(shapes) > 0; shapes = shapes[3:] {
		first, rows, cols := int(shapes[0]), int(shapes[1]), int(shapes[2])
		across := colWeights[col:][:cols]
		for r := first; r < first+rows; r++ {
			data := &streams[(r-first)%Streams]
			row, dot := (*data)[:cols], 0.0
			for c, value := range row {
				dot += float64(value) * across[c]
			}
			if dots[r], *data = dot, (*data)[cols:]; sums == nil {
				continue
			}
			partial, weight := sums[col:][:cols], rowWeights[r]
			for c, value := range row {
				partial[c] += weight * float64(value)
			}
		}
		col += cols
	}
}
