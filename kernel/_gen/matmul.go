package main

import "slices"

// A tile is the part of a matrix product that is held in nearly all the vector
// registers: six rows, and as many vectors across as fit.
type tile struct {
	*writer
	// dst and a point at the tile's first row, and cols counts the columns still to do.
	dst, a, cols, rowStride reg
	// ahead is how far from a lies something that the next tile will read.
	ahead reg
}

const tileRows = 6

func (w *writer) matMul() {
	t := tile{writer: w, dst: w.pointer("dst"), a: w.pointer("a"), rowStride: w.inBytes(w.number("aRowStride")), ahead: w.reg()}
	w.inSteps(w.number("rows"), 1, []int{tileRows, 4, 1}, func(rows int) {
		w.scope(func() {
			t.cols = w.number("cols")
			w.integer(assign, t.ahead, tileRows)
			w.integer(times, t.ahead, t.rowStride)
			w.inStrips(t.cols, slices.Compact([]int{w.vecs / 8, 2, 1}), func(ways int, s span) {
				t.write(rows, ways, s)
				w.integer(plus, t.ahead, t.rowStride)
			})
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
	t.eachRow(sums, func(to reg, _ []*vec) { t.prefetch(at(to)) })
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
	bStride, aStride := t.inBytes(t.number("bStride")), t.inBytes(t.number("aDepthStride"))
	t.countDown(t.number("depth"), func() {
		right, left := t.vectors(len(sums[0])), t.vec()
		for way, v := range right {
			t.load(v, at(b).plus(way*t.bytes), t.float, s)
		}
		// The processor's own prefetching follows none of these strides.
		t.prefetch(address{thirds[0], t.ahead, 1, 0})
		t.prefetch(address{thirds[0], aStride, 8, (tileRows - 1) * t.float.size})
		t.prefetch(address{b, bStride, 8, 0})
		for row := range sums {
			from := at(thirds[row/3])
			if row%3 > 0 {
				from.index, from.scale = t.rowStride, row%3
			}
			t.loadScalar(left, from)
			for way, sum := range sums[row] {
				t.fmaScalar(sum, right[way], left)
			}
		}
		t.integer(plus, b, bStride)
		for _, third := range thirds {
			t.integer(plus, third, aStride)
		}
	})
}
