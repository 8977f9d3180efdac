package main

import (
	"math"
	"math/big"
)

// A precision holds what the exponential needs to know about a floating-point type.
type precision struct {
	mantissaBits int
	// ln2 is split so that a whole number times the first part is exact.
	ln2 [2]float64
	// terms are the coefficients of r, r^2, ... in a minimax fit of e^r - 1 for |r| <= (ln 2)/2.
	terms []float64
	// tableTerms are the fewer that do for the far smaller r that a scaler's table leaves.
	tableTerms []float64
	// Results below about 2 to these powers are 0.
	expFloor, softmaxFloor float64
	expMax                 float64
}

func (w *writer) precision() precision {
	if w.single() {
		return precision{
			mantissaBits: 23, expFloor: -125, softmaxFloor: -92, expMax: 88,
			ln2:        [2]float64{0x0.b172p0, math.Ln2 - 0x0.b172p0},
			terms:      []float64{0.999999706973175, 0.4999914911027273, 0.16667636659269425, 0.04189798620822759, 0.008290305606134939},
			tableTerms: []float64{1, 1.0 / 2, 1.0 / 6},
		}
	}
	return precision{
		mantissaBits: 52, expFloor: -1021, softmaxFloor: -300, expMax: 709,
		ln2: [2]float64{0x0.b17217f7p0, math.Ln2 - 0x0.b17217f7p0},
		terms: []float64{
			1.0000000000000056, 0.4999999999999798, 0.1666666666656455, 0.04166666666820431, 0.00833333338297382,
			0.0013888888528801732, 0.00019841173046076233, 2.480190043886609e-05, 2.7639204839550917e-06, 2.749196432371799e-07,
		},
		tableTerms: []float64{
			1.0000000000000022, 0.5000000000000003, 0.16666666662829413, 0.04166666666187011, 0.008333496574683201, 0.001388909294024313,
		},
	}
}

// exponentiate replaces each vector x by e^x, or by 0 below about 2^floor.
// The vectors advance together, to fill the pipeline and share the constants.
func (w *writer) exponentiate(xs []*vec, floor float64) {
	w.scope(func() {
		if s, ok := w.machine.(scaler); ok {
			w.exponentiateByTable(s, xs, floor)
			return
		}
		p := w.precision()
		rounder := math.Ldexp(1.5, p.mantissaBits)
		ks, polynomials := w.vectors(len(xs)), w.vectors(len(xs))
		w.splitOff(rounder, xs, ks, polynomials)
		w.series(polynomials, xs, p.terms)
		w.withConstant(rounder+floor, len(xs), func(i int, least *vec) {
			w.vector(notBelow, xs[i], ks[i], least)
			w.shiftLeft(ks[i], p.mantissaBits)
			w.vector(addBits, ks[i], ks[i], polynomials[i])
			w.vector(and, xs[i], xs[i], ks[i])
		})
	})
}

// exponentiateByTable lets k keep a few bits of fraction, and looks their power of two up.
func (w *writer) exponentiateByTable(s scaler, xs []*vec, floor float64) {
	p, n, entries := w.precision(), len(xs), 2*w.lanes()
	rs, bits, ks, polynomials := w.vectors(n), w.vectors(n), w.vectors(n), w.vectors(n)
	for i, x := range xs {
		w.move(rs[i], x)
	}
	w.splitOff(math.Ldexp(1.5, p.mantissaBits-log2(entries)), rs, bits, ks)
	s.lookUp(bits, rootsOfTwo(entries))
	w.series(polynomials, rs, p.tableTerms)
	w.withConstant((floor-0.5)*math.Ln2, n, func(i int, least *vec) {
		w.vector(mul, polynomials[i], polynomials[i], bits[i])
		s.scaleUnlessBelow(xs[i], least, polynomials[i], ks[i])
	})
}

// rootsOfTwo returns 2^(i/n) for every i below n, correctly rounded. n is a power of two.
func rootsOfTwo(n int) (roots []float64) {
	for i := range n {
		root := big.NewFloat(math.Ldexp(1, i)).SetPrec(200)
		for range log2(n) {
			root.Sqrt(root)
		}
		nearest, _ := root.Float64()
		roots = append(roots, nearest)
	}
	return roots
}

// splitOff writes each x as k ln 2 + r, and leaves r in its place. Adding the
// rounder makes k a multiple of its last place, and leaves k in the lowest bits.
func (w *writer) splitOff(rounder float64, xs, bits, ks []*vec) {
	n := len(xs)
	w.withConstant(rounder, n, func(i int, c *vec) { w.move(bits[i], c) })
	w.withConstant(math.Log2E, n, func(i int, c *vec) { w.fma(bits[i], xs[i], c) })
	w.withConstant(rounder, n, func(i int, c *vec) { w.vector(sub, ks[i], bits[i], c) })
	for _, part := range w.precision().ln2 {
		w.withConstant(-part, n, func(i int, c *vec) { w.fma(xs[i], ks[i], c) })
	}
}

// series sets each sum to 1 + terms[0] r + terms[1] r^2 + ...
func (w *writer) series(sums, rs []*vec, terms []float64) {
	w.withConstant(terms[len(terms)-1], len(rs), func(i int, c *vec) { w.move(sums[i], c) })
	for i := len(terms) - 2; i >= 0; i-- {
		w.horner(sums, rs, terms[i])
	}
	w.horner(sums, rs, 1)
}

// withConstant loads a constant once for n steps.
func (w *writer) withConstant(value float64, n int, step func(i int, c *vec)) {
	w.scope(func() {
		c := w.all(value)
		for i := range n {
			step(i, c)
		}
	})
}

// expBlock sets the block of dst to the exponential of src, as changed by prepare, and returns its vectors.
func (w *writer) expBlock(b block, dst, src reg, floor float64, prepare func(x *vec)) []*vec {
	xs := w.vectors(b.ways)
	for way, x := range xs {
		w.load(x, b.at(src, way), w.float, b.span)
		prepare(x)
	}
	w.exponentiate(xs, floor)
	for way, x := range xs {
		w.store(b.at(dst, way), x, w.float, b.span)
	}
	return xs
}

func (w *writer) expKernels() {
	w.function("exp", float64s, "(dst, a []F)", w.exp)
	w.function("exp32", float32s, "(dst, a []F)", w.exp)
	w.function("softmax", float64s, "(dst, a []F) (peak, sum F)", w.softmax)
	w.function("softmax32", float32s, "(dst, a []F) (peak, sum F)", w.softmax)
}

func (w *writer) exp() {
	dst, a, limit := w.pointer("dst"), w.pointer("a"), w.all(w.precision().expMax)
	w.over(w.length("a"), unroll, func(b block) {
		w.expBlock(b, dst, a, w.precision().expFloor, func(x *vec) { w.vector(minimum, x, x, limit) })
	})
}

func (w *writer) softmax() {
	dst, a, n := w.pointer("dst"), w.pointer("a"), w.length("a")
	peak := w.all(math.Inf(-1))
	w.scope(func() {
		peaks := append([]*vec{peak}, w.filled(unroll-1, math.Inf(-1))...)
		w.over(n, unroll, func(b block) {
			b.each(func(way int) {
				v := w.value(b.at(a, way), b.span)
				b.pad(v, peak)
				w.vector(maximum, peaks[way], peaks[way], v)
			})
		})
		w.reduce(maximum, peaks...)
	})
	sum := w.all(0)
	w.over(n, unroll, func(b block) {
		terms := w.expBlock(b, dst, a, w.precision().softmaxFloor, func(x *vec) { w.vector(sub, x, x, peak) })
		if b.span != whole {
			b.pad(terms[0], w.all(0))
		}
		w.vector(add, sum, sum, w.merge(add, terms))
	})
	share := w.all(1)
	w.vector(div, share, share, w.reduce(add, sum))
	w.over(n, unroll, func(b block) {
		b.each(func(way int) {
			v := w.vec()
			w.vector(mul, v, share, w.operand(b.at(dst, way), w.float, b.span))
			w.store(b.at(dst, way), v, w.float, b.span)
		})
	})
	w.result(peak, sum)
}
