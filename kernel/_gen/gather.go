package main

import "slices"

func (w *writer) gatherKernels() {
	w.function("gather", float64s, "(dst, a []F, places []int32, terms, width int)", w.gather)
}

const indexSize = 4

// afterIndices returns a pointer past the end of an array of int32.
func (w *writer) afterIndices(name string) reg {
	end := w.length(name)
	w.integer(shiftUp, end, log2(indexSize))
	w.scope(func() { w.integer(plus, end, w.pointer(name)) })
	return end
}

// gather takes each strip of the rows through all the sums, so that no branch depends on the width.
func (w *writer) gather() {
	g := gatherer{w, w.pointer("dst"), w.pointer("a"), w.afterIndices("places"), w.number("terms")}
	width, wide, done := w.number("width"), w.newLabel("wide"), w.newLabel("done")
	w.jumpIf(width, greater, 1, wide)
	g.strip(1, 1, 4)
	w.jump(done)
	w.label(wide)
	w.inStrips(width, []int{4, 2, 1}, func(ways int, s span) { g.strip(ways, s, 1) }, g.dst, g.a)
	w.label(done)
}

type gatherer struct {
	*writer
	dst, a, end, terms reg
}

// strip has a loop of its own for each number of terms up to unrolled.
func (g gatherer) strip(ways int, s span, unrolled int) {
	done := g.newLabel("done")
	for terms := 1; terms <= unrolled; terms++ {
		more := g.newLabel("more")
		g.jumpIf(g.terms, greater, terms, more)
		g.sums(ways, s, terms, false)
		g.jump(done)
		g.label(more)
	}
	g.sums(ways, s, unrolled, true)
	g.label(done)
}

// sums adds up that many terms, and then any more in a loop.
func (g gatherer) sums(ways int, s span, terms int, more bool) {
	g.scope(func() {
		next, to, from, sums := g.pointer("places"), g.reg(), g.reg(), g.vectors(ways)
		take := func(entry int, first bool) {
			g.loadInt(from, at(next).plus(entry*indexSize), indexSize)
			for way, sum := range sums {
				if place := (address{g.a, from, g.float.size, way * g.bytes}); first {
					g.load(sum, place, g.float, s)
				} else {
					g.scope(func() { g.vector(add, sum, sum, g.operand(place, g.float, s)) })
				}
			}
		}
		g.repeat(func() {
			g.loadInt(to, at(next), indexSize)
			for term := range terms {
				take(1+term, term == 0)
			}
			g.integer(plus, next, (1+terms)*indexSize)
			if more {
				left := g.copyOf(g.terms)
				g.integer(minus, left, terms)
				g.inSteps(left, 1, slices.Compact([]int{terms, 1}), func(count int) {
					for term := range count {
						take(term, false)
					}
					g.integer(plus, next, count*indexSize)
				})
			}
			for way, sum := range sums {
				g.store(address{g.dst, to, g.float.size, way * g.bytes}, sum, g.float, s)
			}
		}, next, less, g.end)
	})
}
