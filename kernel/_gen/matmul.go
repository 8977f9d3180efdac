package main

import "slices"

// A tile is the part of a matrix product that is held in nearly all the vector
// registers: six rows, and as many vectors across as fit.
type tile struct {
	*writer
	// dst and a point at the tile's first row, and cols counts the columns still to do.
	dst, a, cols, rowStride reg
}

const tileRows = 6

func (w *writer) matMul() {
	t := tile{writer: w, dst: w.pointer("dst"), a: w.pointer("a"), rowStride: w.inBytes(w.number("aRowStride"))}
	w.inSteps(w.number("rows"), 1, []int{tileRows, 4, 1}, func(rows int) {
		w.scope(func() {
			t.cols = w.number("cols")
			w.inStrips(t.cols, slices.Compact([]int{w.vecs / 8, 2, 1}), func(ways int, s span) { t.write(rows, ways, s) })
		})
		dstStride := w.inBytes(w.number("dstStride"))
		for range rows {
			w.integer(plus, t.dst, dstStride)
			w.integer(plus, t.a, t.rowStride)
		}
	})
}

// column returns a pointer to the tile's first column in a row, given where that starts.
func (t tile) column(start func() reg) reg {
	pointer := t.number("cols")
	t.integer(minus, pointer, t.cols)
	t.inBytes(pointer)
	t.scope(func() { t.integer(plus, pointer, start()) })
	return pointer
}

// eachRow gives body the address of the tile in each row of dst.
func (t tile) eachRow(sums [][]*vec, body func(to reg, row []*vec)) {
	t.scope(func() {
		to, stride := t.column(func() reg { return t.dst }), t.inBytes(t.number("dstStride"))
		for _, row := range sums {
			body(to, row)
			t.integer(plus, to, stride)
		}
	})
}

func (t tile) write(rows, ways int, s span) {
	sums := make([][]*vec, rows)
	for row := range sums {
		sums[row] = t.filled(ways, 0)
	}
	t.eachRow(sums, func(to reg, _ []*vec) { t.prefetchAll(at(to), ways*t.bytes) })
	t.scope(func() { t.multiply(sums, s) })
	overwrite := t.newLabel("overwrite")
	t.jumpIf(t.number("accumulate"), equal, 0, overwrite)
	t.eachRow(sums, func(to reg, row []*vec) {
		for way, sum := range row {
			t.scope(func() { t.vector(add, sum, sum, t.operand(at(to).plus(way*t.bytes), t.float, s)) })
		}
	})
	t.label(overwrite)
	t.eachRow(sums, func(to reg, row []*vec) { t.storeAll(to, row, s) })
}

func (t tile) multiply(sums [][]*vec, s span) {
	b := t.column(func() reg { return t.pointer("b") })
	// Two pointers, three rows apart, reach six rows through scaled indexes.
	thirds := []reg{t.copyOf(t.a)}
	if len(sums) > 3 {
		thirds = append(thirds, t.copyOf(t.a))
		for range 3 {
			t.integer(plus, thirds[1], t.rowStride)
		}
	}
	d := descent{t, sums, s, b, thirds, t.inBytes(t.number("bStride")), t.inBytes(t.number("aDepthStride"))}
	if len(sums) < tileRows {
		t.countDown(t.number("depth"), d.step)
		return
	}
	// The processor's own prefetching follows none of these strides. Each step asks for another row of the next tile.
	t.inSteps(t.number("depth"), 1, []int{tileRows, 1}, func(steps int) {
		next := t.copyOf(tileRows)
		t.integer(times, next, t.rowStride)
		for range steps {
			t.prefetch(address{thirds[0], next, 1, 0})
			t.integer(plus, next, t.rowStride)
			t.scope(d.step)
		}
	})
}

// A descent takes a tile through the depth of the product.
type descent struct {
	tile
	sums             [][]*vec
	span             span
	b                reg
	thirds           []reg
	bStride, aStride reg
}

func (d descent) step() {
	right, left := d.vectors(len(d.sums[0])), d.vec()
	for way, v := range right {
		d.load(v, at(d.b).plus(way*d.bytes), d.float, d.span)
	}
	d.prefetch(address{d.thirds[0], d.aStride, 8, (tileRows - 1) * d.float.size})
	d.prefetch(address{d.b, d.bStride, 8, 0})
	for row, sums := range d.sums {
		from := at(d.thirds[row/3])
		if row%3 > 0 {
			from.index, from.scale = d.rowStride, row%3
		}
		d.loadScalar(left, from)
		for way, sum := range sums {
			d.fmaScalar(sum, right[way], left)
		}
	}
	d.integer(plus, d.b, d.bStride)
	for _, third := range d.thirds {
		d.integer(plus, third, d.aStride)
	}
}
