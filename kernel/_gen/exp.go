package main

import "math"

// A precision holds what the exponential needs to know about a floating-point type.
type precision struct {
	mantissaBits int
	// ln2 is split so that a whole number times the first part is exact.
	ln2 [2]float64
	// terms are the coefficients of r, r^2, ... in a minimax fit of e^r - 1 for |r| <= (ln 2)/2.
	terms []float64
	// Results below about 2 to these powers are 0.
	expFloor, softmaxFloor float64
	expMax                 float64
}

func (w *writer) precision() precision {
	if w.single() {
		return precision{
			mantissaBits: 23, expFloor: -125, softmaxFloor: -92, expMax: 88,
			ln2:   [2]float64{0x0.b172p0, math.Ln2 - 0x0.b172p0},
			terms: []float64{0.999999706973175, 0.4999914911027273, 0.16667636659269425, 0.04189798620822759, 0.008290305606134939},
		}
	}
	return precision{
		mantissaBits: 52, expFloor: -1021, softmaxFloor: -300, expMax: 709,
		ln2: [2]float64{0x0.b17217f7p0, math.Ln2 - 0x0.b17217f7p0},
		terms: []float64{
			1.0000000000000056, 0.4999999999999798, 0.1666666666656455, 0.04166666666820431, 0.00833333338297382,
			0.0013888888528801732, 0.00019841173046076233, 2.480190043886609e-05, 2.7639204839550917e-06, 2.749196432371799e-07,
		},
	}
}

// exponentiate replaces each vector x by e^x, or by 0 below about 2^floor.
// The vectors advance together, to fill the pipeline and share the constants.
func (w *writer) exponentiate(xs []*vec, floor float64) {
	w.scope(func() {
		p := w.precision()
		ks, polynomials, c := w.vectors(len(xs)), w.vectors(len(xs)), w.vec()
		with := func(constant float64, step func(x, k, polynomial *vec)) {
			w.constant(c, constant)
			for i, x := range xs {
				step(x, ks[i], polynomials[i])
			}
		}
		// Adding this rounds to a whole number k, and leaves k in the lowest bits.
		rounder := math.Ldexp(1.5, p.mantissaBits)
		with(rounder, func(_, k, _ *vec) { w.move(k, c) })
		with(math.Log2E, func(x, k, _ *vec) { w.fma(k, x, c) })
		with(rounder, func(_, k, whole *vec) { w.vector(sub, whole, k, c) })
		for _, part := range p.ln2 {
			with(-part, func(x, _, whole *vec) { w.fma(x, whole, c) })
		}
		with(p.terms[len(p.terms)-1], func(_, _, polynomial *vec) { w.move(polynomial, c) })
		for i := len(p.terms) - 2; i >= 0; i-- {
			w.horner(polynomials, xs, p.terms[i])
		}
		w.horner(polynomials, xs, 1)
		with(rounder+floor, func(x, k, polynomial *vec) {
			w.vector(notBelow, x, k, c)
			w.shiftLeft(k, p.mantissaBits)
			w.vector(addBits, k, k, polynomial)
			w.vector(and, x, x, k)
		})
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
