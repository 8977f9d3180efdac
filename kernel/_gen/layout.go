package main

import "math"

// A group is some of the short vectors of a kernel.Layout: one padded segment,
// or one segment in a few vectors' worth of lanes. The per-segment kernels are
// written once, for both.
type group struct {
	*writer
	ways int
	// entries visits the group's values. Where they end in padding, inside masks the rest.
	entries func(body func(b block, inside *vec))
	// across finishes a reduction that was taken over the entries.
	across func(op vectorOp, partial []*vec)
}

// A grouping calls body for every group, and leaves the arrays' length in end.
type grouping func(end reg, body func(group))

func (w *writer) eachSize(body func(size reg)) {
	w.scope(func() {
		sizes := w.pointer("sizes")
		w.countDown(w.length("sizes"), func() {
			size := w.reg()
			w.loadInt(size, at(sizes), 8)
			w.integer(plus, sizes, 8)
			body(size)
		})
	})
}

func (w *writer) segments(start reg, body func(group)) {
	w.integer(assign, start, 0)
	w.eachSize(func(size reg) {
		last, inside := w.copyOf(size), w.vec()
		w.integer(minus, last, 1)
		w.integer(mask, last, -w.lanes())
		w.integer(minus, size, last)
		w.firstLanes(inside, size)
		w.integer(plus, last, start)
		body(group{
			writer: w,
			ways:   1,
			entries: func(body func(block, *vec)) {
				w.scope(func() {
					index := w.copyOf(start)
					w.while(index, less, last, func() {
						body(block{writer: w, index: index, ways: 1}, nil)
						w.integer(plus, index, w.lanes())
					})
					body(block{writer: w, index: last, ways: 1}, inside)
				})
			},
			across: func(op vectorOp, partial []*vec) { w.reduce(op, partial...) },
		})
		w.integer(assign, start, last)
		w.integer(plus, start, w.lanes())
	})
}

func (w *writer) laneGroups(start reg, body func(group)) {
	w.integer(assign, start, 0)
	w.eachSize(func(end reg) {
		lanes := w.number("lanes")
		w.integer(times, end, lanes)
		w.integer(plus, end, start)
		w.overVectors(start, w.copyOf(lanes), unroll, func(first block) {
			body(group{
				writer: w,
				ways:   first.ways,
				entries: func(body func(block, *vec)) {
					w.scope(func() {
						index := w.copyOf(start)
						w.repeat(func() {
							body(block{writer: w, index: index, ways: first.ways}, nil)
							w.integer(plus, index, lanes)
						}, index, less, end)
					})
				},
				across: func(vectorOp, []*vec) {},
			})
		})
		w.integer(assign, start, end)
	})
}

// An entry is one vector of a group, loaded in v.
type entry struct {
	block
	way       int
	v, inside *vec
}

func (g group) visit(array reg, body func(entry)) {
	g.entries(func(b block, inside *vec) {
		b.each(func(way int) { body(entry{b, way, g.value(b.at(array, way), whole), inside}) })
	})
}

func (e entry) zeroPadding() {
	if e.inside != nil {
		e.vector(and, e.v, e.v, e.inside)
	}
}

func (e entry) sinkPadding() {
	if e.inside != nil {
		e.keepOr(e.v, e.inside, e.all(math.Inf(-1)))
	}
}

func (e entry) storeIn(array reg) { e.store(e.at(array, e.way), e.v, e.float, whole) }

func (w *writer) layoutKernels() {
	for _, kind := range []struct {
		name, lanes string
		groups      grouping
	}{{"Segments", "", w.segments}, {"Lanes", ", lanes int", w.laneGroups}} {
		sizes := "sizes []int" + kind.lanes + ")"
		w.function("softmax"+kind.name, float64s, "(dst, a []F, "+sizes, func() { w.softmaxEach(kind.groups) })
		w.function("normalize"+kind.name, float64s, "(dst, a []F, "+sizes, func() { w.normalizeEach(kind.groups) })
		w.function("center"+kind.name, float64s, "(dst, a, weights []F, "+sizes, func() { w.centerEach(kind.groups) })
	}
}

// softmaxEach takes the exponentials in one flat pass, where they fill the pipeline however short the segments are.
func (w *writer) softmaxEach(groups grouping) {
	dst, a, end := w.pointer("dst"), w.pointer("a"), w.reg()
	groups(end, func(g group) {
		peaks := w.filled(g.ways, math.Inf(-1))
		g.visit(a, func(e entry) {
			e.sinkPadding()
			w.vector(maximum, peaks[e.way], peaks[e.way], e.v)
		})
		g.across(maximum, peaks)
		g.visit(a, func(e entry) {
			e.sinkPadding()
			w.vector(sub, e.v, e.v, peaks[e.way])
			e.storeIn(dst)
		})
	})
	w.scope(func() {
		w.overVectors(w.copyOf(0), end, unroll, func(b block) {
			w.expBlock(b, dst, dst, w.precision().softmaxFloor, func(*vec) {})
		})
	})
	groups(end, func(g group) {
		sums, one := w.filled(g.ways, 0), w.all(1)
		g.visit(dst, func(e entry) { w.vector(add, sums[e.way], sums[e.way], e.v) })
		g.across(add, sums)
		for _, sum := range sums {
			w.vector(div, sum, one, sum)
		}
		g.visit(dst, func(e entry) {
			w.vector(mul, e.v, e.v, sums[e.way])
			e.storeIn(dst)
		})
	})
}

// normalizeEach divides, where softmax multiplies by a reciprocal, so that a pure strategy is exactly 1.
func (w *writer) normalizeEach(groups grouping) {
	const smallestSum = 0x1p-1000
	dst, a, zero := w.pointer("dst"), w.pointer("a"), w.all(0)
	groups(w.reg(), func(g group) {
		sums, usable := w.filled(g.ways, 0), w.filled(g.ways, smallestSum)
		g.visit(a, func(e entry) {
			w.vector(maximum, e.v, e.v, zero)
			e.zeroPadding()
			w.vector(add, sums[e.way], sums[e.way], e.v)
		})
		g.across(add, sums)
		for way, sum := range sums {
			w.vector(notBelow, usable[way], sum, usable[way])
		}
		g.visit(a, func(e entry) {
			w.vector(maximum, e.v, e.v, zero)
			w.vector(div, e.v, e.v, sums[e.way])
			w.keepOr(e.v, usable[e.way], w.value(e.at(dst, e.way), whole))
			e.zeroPadding()
			e.storeIn(dst)
		})
	})
}

func (w *writer) centerEach(groups grouping) {
	dst, a, weights := w.pointer("dst"), w.pointer("a"), w.pointer("weights")
	groups(w.reg(), func(g group) {
		means := w.filled(g.ways, 0)
		g.visit(a, func(e entry) { w.fma(means[e.way], e.v, e.at(weights, e.way)) })
		g.across(add, means)
		g.visit(a, func(e entry) {
			w.vector(sub, e.v, e.v, means[e.way])
			e.zeroPadding()
			e.storeIn(dst)
		})
	})
}
