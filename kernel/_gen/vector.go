package main

import "math"

// The kernels here and in the files beside it equal the loops in the kernel package's portable files.

const unroll = 4

func (w *writer) vectorKernels() {
	binary := func(op vectorOp) func(v *vec, b, _ any) {
		return func(v *vec, b, _ any) { w.vector(op, v, v, b) }
	}
	w.function("add", float64s, "(dst, a, b []F)", func() { w.elementwise(binary(add), "b") })
	w.function("mul", float64s, "(dst, a, b []F)", func() { w.elementwise(binary(mul), "b") })
	w.function("addPositive", float64s, "(dst, a, b []F)", func() {
		zero := w.all(0)
		w.elementwise(func(v *vec, b, _ any) {
			w.vector(add, v, v, b)
			w.vector(maximum, v, v, zero)
		}, "b")
	})
	w.function("mulAdd", float64s, "(dst, a, b, c []F)", func() {
		w.elementwise(func(v *vec, b, c any) { w.fma(v, b.(*vec), c) }, "b", "c")
	})
	w.function("mulAddTwice", float64s, "(sum, ahead, b, c []F)", w.mulAddTwice)
	w.function("scale", float64s, "(dst, a []F, factor F)", func() {
		factor := w.factor("factor")
		w.elementwise(func(v *vec, _, _ any) { w.vector(mul, v, v, factor) })
	})
	w.function("addScaled", float64s, "(dst, a, b []F, factor F)", func() {
		factor := w.factor("factor")
		w.elementwise(func(v *vec, b, _ any) { w.fma(v, factor, b) }, "b")
	})
	w.function("narrow", float64s, "(dst []float32, a []F)", func() { w.convert(float32s, float64s) })
	w.function("widen", float64s, "(dst []F, a []float32)", func() { w.convert(float64s, float32s) })
	w.function("dot", float64s, "(a, b []F) F", w.dot)
	w.function("minMax", float64s, "(a []F) (lo, hi F)", w.minMax)
	w.function("minMax32", float32s, "(a []F) (lo, hi F)", w.minMax)
	w.function("read", float64s, "(a []F) F", w.read)
	w.function("spinFMA", float64s, "(rounds int) F", w.spinFMA)
}

// elementwise stores in dst what update makes of a, given the same positions in up to two other arrays.
func (w *writer) elementwise(update func(v *vec, b, c any), others ...string) {
	dst, a := w.pointer("dst"), w.pointer("a")
	var arrays []reg
	for _, name := range others {
		arrays = append(arrays, w.pointer(name))
	}
	w.over(w.length("dst"), unroll, func(b block) {
		b.each(func(way int) {
			var operands [2]any
			for i, array := range arrays {
				operands[i] = w.value(b.at(array, way), b.span)
			}
			v := w.value(b.at(a, way), b.span)
			update(v, operands[0], operands[1])
			w.store(b.at(dst, way), v, w.float, b.span)
		})
	})
}

func (w *writer) mulAddTwice() {
	sum, ahead, left, right := w.pointer("sum"), w.pointer("ahead"), w.pointer("b"), w.pointer("c")
	w.over(w.length("sum"), unroll, func(b block) {
		b.each(func(way int) {
			v, l, r := w.value(b.at(sum, way), b.span), w.value(b.at(left, way), b.span), w.value(b.at(right, way), b.span)
			for _, array := range []reg{sum, ahead} {
				w.fma(v, l, r)
				w.store(b.at(array, way), v, w.float, b.span)
			}
		})
	})
}

func (w *writer) convert(to, from kind) {
	dst, a := w.pointer("dst"), w.pointer("a")
	w.over(w.length("dst"), unroll, func(b block) {
		b.each(func(way int) {
			v := w.vec()
			w.load(v, b.in(a, way, from), from, b.span)
			w.store(b.in(dst, way, to), v, to, b.span)
		})
	})
}

func (w *writer) dot() {
	left, right, sums := w.pointer("a"), w.pointer("b"), w.filled(unroll, 0)
	w.over(w.length("a"), unroll, func(b block) {
		b.each(func(way int) {
			w.fma(sums[way], w.value(b.at(left, way), b.span), w.operand(b.at(right, way), w.float, b.span))
		})
	})
	w.result(w.reduce(add, sums...))
}

// streams is how many places a long array is read at. One core fetches several streams faster than one.
const streams = 4

// inStreams covers an array in any order. The block's vectors are at address(way).
func (w *writer) inStreams(name string, body func(b block, address func(way int) address)) {
	n, starts := w.length(name), []reg{w.pointer(name)}
	part := w.copyOf(n)
	w.integer(shiftDown, part, log2(streams))
	w.integer(mask, part, -w.lanes())
	for stream := range streams {
		next := w.inBytes(w.copyOf(part))
		w.integer(plus, next, starts[stream])
		w.integer(minus, n, part)
		starts = append(starts, next)
	}
	index := w.copyOf(0)
	w.while(index, less, part, func() {
		b := block{writer: w, index: index, ways: streams}
		body(b, func(way int) address { return b.at(starts[way], 0) })
		w.integer(plus, index, w.lanes())
	})
	w.over(n, 1, func(b block) { body(b, func(int) address { return b.at(starts[streams], 0) }) })
}

func (w *writer) minMax() {
	lows, highs := w.filled(streams, math.Inf(1)), w.filled(streams, math.Inf(-1))
	// Zero times a value is zero, unless the value is infinite or NaN.
	zero, faults, first := w.all(0), w.filled(streams, 0), w.vec()
	w.scope(func() { w.broadcast(first, at(w.pointer("a"))) })
	w.inStreams("a", func(b block, address func(int) address) {
		b.each(func(way int) {
			v := w.value(address(way), b.span)
			b.pad(v, first)
			w.vector(minimum, lows[way], lows[way], v)
			w.vector(maximum, highs[way], highs[way], v)
			w.fma(faults[way], zero, v)
		})
	})
	lo, hi, fault := w.reduce(minimum, lows...), w.reduce(maximum, highs...), w.reduce(add, faults...)
	w.vector(add, lo, lo, fault)
	w.vector(add, hi, hi, fault)
	w.result(lo, hi)
}

func (w *writer) read() {
	sums := w.filled(streams, 0)
	w.inStreams("a", func(b block, address func(int) address) {
		b.each(func(way int) { w.vector(add, sums[way], sums[way], w.operand(address(way), w.float, b.span)) })
	})
	w.result(w.reduce(add, sums...))
}

func (w *writer) spinFMA() {
	const chains = 12
	sums, half := w.filled(chains, 0), w.all(0.5)
	w.countDown(w.number("rounds"), func() {
		for _, sum := range sums {
			w.fma(sum, half, half)
		}
	})
	w.result(w.reduce(add, sums...))
}
