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
