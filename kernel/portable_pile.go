package kernel

func pileGo[T Float](sums, colWeights, dots, rowWeights []float64, data []T, plan []int32) {
	for len(plan) > 0 {
		first, rows, places := plan[0], int(plan[1]), plan[3:][:plan[2]]
		result := sums[first:][:rows]
		convertGo(result, data[:rows])
		columns := data[rows:][:rows*len(places)]
		addColumns(result, colWeights, places, columns)
		if dots != nil {
			across := rowWeights[first:][:rows]
			for c := range places {
				dot := 0.0
				for r, value := range columns[c*rows:][:len(across)] {
					dot += across[r] * float64(value)
				}
				dots[c] = dot
			}
			dots = dots[len(places):]
		}
		plan, data = plan[3+len(places):], data[rows+len(columns):]
	}
}

func addColumns[T Float](sums, weights []float64, places []int32, data []T) {
	column := func(c int) (float64, []T) { return weights[places[c]], data[c*len(sums):][:len(sums)] }
	c := 0
	for ; c+4 <= len(places); c += 4 {
		w0, a0 := column(c)
		w1, a1 := column(c + 1)
		w2, a2 := column(c + 2)
		w3, a3 := column(c + 3)
		for r := range sums {
			sums[r] += (w0*float64(a0[r]) + w1*float64(a1[r])) + (w2*float64(a2[r]) + w3*float64(a3[r]))
		}
	}
	for ; c < len(places); c++ {
		weight, values := column(c)
		for r := range sums {
			sums[r] += weight * float64(values[r])
		}
	}
}
