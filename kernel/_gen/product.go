package main

func (w *writer) productKernels() {
	w.function("combineAll", float64s, "(steps []Combination[F])", w.combineAll)
	w.function("combineAll32", float32s, "(steps []Combination[F])", w.combineAll)
	w.function("combine", float64s, "(dst, weights, a []F, stride int)", func() {
		w.combine(w.pointer("dst"), w.length("dst"), w.pointer("weights"), w.after("weights"), w.pointer("a"), w.inBytes(w.number("stride")))
	})
	w.function("outer", float64s, "(dst, a, b []F)", w.outer)
	w.function("combineLanes", float64s, "(dst, weights, a []F, lanes, resultStride, termStride int)", w.combineLanes)
	w.function("outerLanes", float64s, "(dst, a, b []F, lanes int)", w.outerLanes)
	w.function("matMul", float64s,
		"(dst, a, b []F, rows, cols, depth, dstStride, aRowStride, aDepthStride, bStride, accumulate int)", w.matMul)
}

// inStrips uses up left columns in strips of these numbers of vectors, then a
// tail. After each strip it moves the given pointers past it.
func (w *writer) inStrips(left reg, widths []int, strip func(ways int, s span), pointers ...reg) {
	w.inSteps(left, w.lanes(), widths, func(ways int) {
		strip(ways, whole)
		for _, pointer := range pointers {
			w.integer(plus, pointer, ways*w.bytes)
		}
	})
	w.tails(left, func(s span) { w.scope(func() { strip(1, s) }) })
}

func (w *writer) storeAll(to reg, vectors []*vec, s span) {
	for way, v := range vectors {
		w.store(at(to).plus(way*w.bytes), v, w.float, s)
	}
}

// after returns a pointer past the end of an array.
func (w *writer) after(name string) reg {
	end := w.inBytes(w.length(name))
	w.scope(func() { w.integer(plus, end, w.pointer(name)) })
	return end
}

func (w *writer) combineAll() {
	step := w.pointer("steps")
	field := func(word int) reg {
		r := w.reg()
		w.loadInt(r, at(step).plus(8*word), 8)
		return r
	}
	w.countDown(w.length("steps"), func() {
		// A kernel.Combination is three slices, of three words each, and a stride.
		weights, end := field(3), w.inBytes(field(4))
		w.integer(plus, end, weights)
		w.combine(field(0), field(1), weights, end, field(6), w.inBytes(field(9)))
		w.integer(plus, step, 8*10)
	})
}

// combine leaves every width up to a full strip to one pass over the weights.
func (w *writer) combine(dst, cols, firstWeight, end, a, stride reg) {
	w.inStrips(cols, []int{8, 7, 6, 5, 4, 3, 2, 1}, func(ways int, s span) {
		sums, weights, row := w.filled(ways, 0), w.copyOf(firstWeight), w.copyOf(a)
		w.repeat(func() {
			weight := w.vec()
			w.loadScalar(weight, at(weights))
			for way, sum := range sums {
				w.scope(func() { w.fmaScalar(sum, w.operand(at(row).plus(way*w.bytes), w.float, s), weight) })
			}
			w.integer(plus, row, stride)
			w.integer(plus, weights, w.float.size)
		}, weights, less, end)
		w.storeAll(dst, sums, s)
	}, dst, a)
}

func (w *writer) combineLanes() {
	dst, a, lanes, end := w.pointer("dst"), w.pointer("a"), w.inBytes(w.number("lanes")), w.after("dst")
	termStride, lastWeight := w.inBytes(w.number("termStride")), w.after("weights")
	w.repeat(func() {
		weights, terms := w.pointer("weights"), w.copyOf(a)
		w.inSteps(w.copyOf(lanes), w.bytes, []int{8, 4, 2, 1}, func(ways int) {
			sums, weight, term := w.filled(ways, 0), w.copyOf(weights), w.copyOf(terms)
			w.repeat(func() {
				for way, sum := range sums {
					w.scope(func() { w.fma(sum, w.value(at(weight).plus(way*w.bytes), whole), at(term).plus(way*w.bytes)) })
				}
				w.integer(plus, term, termStride)
				w.integer(plus, weight, lanes)
			}, weight, less, lastWeight)
			w.storeAll(dst, sums, whole)
			for _, pointer := range []reg{dst, weights, terms} {
				w.integer(plus, pointer, ways*w.bytes)
			}
		})
		w.integer(plus, a, w.inBytes(w.number("resultStride")))
	}, dst, less, end)
}

// negligible is kernel.Negligible.
const negligible = 0x1p-300

// storeProduct stores a*b, or 0 where that is below floor.
func (w *writer) storeProduct(to address, a *vec, b any, floor *vec, s span) {
	product, kept := w.vec(), w.vec()
	w.vector(mul, product, a, b)
	w.vector(notBelow, kept, product, floor)
	w.vector(and, product, product, kept)
	w.store(to, product, w.float, s)
}

func (w *writer) outer() {
	dst, b, stride, end, floor := w.pointer("dst"), w.pointer("b"), w.inBytes(w.length("b")), w.after("a"), w.all(negligible)
	w.inStrips(w.length("b"), []int{4, 2, 1}, func(ways int, s span) {
		right, a, row := make([]*vec, ways), w.pointer("a"), w.copyOf(dst)
		for way := range right {
			right[way] = w.value(at(b).plus(way*w.bytes), s)
		}
		w.repeat(func() {
			left := w.vec()
			w.broadcast(left, at(a))
			for way, v := range right {
				w.scope(func() { w.storeProduct(at(row).plus(way*w.bytes), left, v, floor, s) })
			}
			w.integer(plus, a, w.float.size)
			w.integer(plus, row, stride)
		}, a, less, end)
	}, dst, b)
}

func (w *writer) outerLanes() {
	dst, a, lanes, floor := w.pointer("dst"), w.pointer("a"), w.number("lanes"), w.all(negligible)
	stride, lastLeft, lastRight := w.inBytes(w.copyOf(lanes)), w.after("a"), w.after("b")
	w.repeat(func() {
		right := w.pointer("b")
		w.repeat(func() {
			w.overVectors(w.copyOf(0), w.copyOf(lanes), unroll, func(b block) {
				b.each(func(way int) {
					w.storeProduct(b.at(dst, way), w.value(b.at(a, way), whole), b.at(right, way), floor, whole)
				})
			})
			w.integer(plus, dst, stride)
			w.integer(plus, right, stride)
		}, right, less, lastRight)
		w.integer(plus, a, stride)
	}, a, less, lastLeft)
}
