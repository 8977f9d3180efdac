package main

import (
	"slices"
	"strconv"
)

func (w *writer) sparseKernels() {
	w.function("gather", float64s, "(dst, a []F, places []int32, terms, width int)", w.gather)
	for _, stored := range []kind{float64s, float32s} {
		name := "pileF" + stored.name[1:]
		signature := "(sums, rowWeights, dots, colWeights []F, data0, data1, data2, data3 []" + stored.name + ", shapes []int32)"
		w.function(name+".dot", float64s, signature, pile{writer: w, stored: stored}.write)
		w.function(name+".both", float64s, signature, pile{writer: w, stored: stored, withSums: true}.write)
	}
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

// A pile passes over many small matrices, whose rows are dealt out to several streams.
type pile struct {
	*writer
	stored                         kind
	withSums                       bool
	starts                         []reg // of each stream's next row
	colWeights, sums, place, width reg
}

func (p pile) write() {
	for stream := range streams {
		p.starts = append(p.starts, p.pointer("data"+strconv.Itoa(stream)))
	}
	p.colWeights, p.sums, p.place, p.width = p.pointer("colWeights"), p.pointer("sums"), p.reg(), p.reg()
	shapes, rows, again := p.pointer("shapes"), p.reg(), p.newLabel("matrix")
	p.label(again)
	for i, r := range []reg{p.place, rows, p.width} {
		p.loadInt(r, at(shapes).plus(i*indexSize), indexSize)
	}
	p.inSteps(rows, 1, []int{streams, 3, 2, 1}, p.rows)
	p.integer(plus, p.colWeights, p.inBytes(p.width))
	p.integer(plus, p.sums, p.width)
	p.integer(plus, shapes, 3*indexSize)
	p.jumpIf(shapes, less, p.afterIndices("shapes"), again)
}

// rows reads each stream strictly in order, and fetches nothing early: the processor does that twice as fast.
func (p pile) rows(count int) {
	const ways = 2
	var weights []*vec
	if p.withSums {
		weights = p.vectors(count)
		p.atPlace("rowWeights", count, func(row int, a address) { p.broadcast(weights[row], a) })
	}
	dots := make([][]*vec, count)
	for row := range dots {
		dots[row] = p.filled(min(streams/count, ways), 0)
	}
	p.over(p.width, ways, func(b block) { b.each(func(way int) { p.column(b, way, weights, dots) }) })
	p.atPlace("dots", count, func(row int, a address) { p.storeFirst(a, p.reduce(add, dots[row]...)) })
	bytes := p.copyOf(p.width)
	p.integer(shiftUp, bytes, log2(p.stored.size))
	for _, start := range p.starts[:count] {
		p.integer(plus, start, bytes)
	}
	p.integer(plus, p.place, count)
}

// column takes one vector of every row.
func (p pile) column(b block, way int, weights []*vec, dots [][]*vec) {
	across := p.value(b.at(p.colWeights, way), b.span)
	if !p.withSums {
		for row, dot := range dots {
			p.scope(func() {
				p.fma(dot[way%len(dot)], across, p.operand(b.in(p.starts[row], way, p.stored), p.stored, b.span))
			})
		}
		return
	}
	sum, values := p.value(b.at(p.sums, way), b.span), p.vec()
	for row, dot := range dots {
		p.load(values, b.in(p.starts[row], way, p.stored), p.stored, b.span)
		p.fma(dot[way%len(dot)], across, values)
		p.fma(sum, weights[row], values)
	}
	p.store(b.at(p.sums, way), sum, p.float, b.span)
}

// atPlace gives body each row's address in an array that has a value for every row.
func (p pile) atPlace(name string, count int, body func(row int, a address)) {
	p.scope(func() {
		array := p.pointer(name)
		for row := range count {
			body(row, address{array, p.place, p.float.size, row * p.float.size})
		}
	})
}
