package main

// maxDegree is kernel.MaxDegree.
const maxDegree = 5

func (w *writer) polynomialKernels() {
	w.function("powerSums", float64s, "(dst, a []F, lanes, degree int)", func() { w.eachDegree(1, w.powerSums) })
	w.function("polynomial", float64s, "(a, coefficients []F, lanes, degree int)", func() { w.eachDegree(0, w.polynomial) })
}

// eachDegree writes body out for every degree, once for one lane and once for
// a vector of lanes, so that a value for each power stays in a register.
func (w *writer) eachDegree(lowest int, body func(degree int, s laneSweep)) {
	given, done := w.number("degree"), w.newLabel("done")
	a, n, lanes := w.pointer("a"), w.length("a"), w.number("lanes")
	for degree := lowest; degree <= maxDegree; degree++ {
		higher, many := w.newLabel("higher"), w.newLabel("many")
		w.jumpIf(given, greater, degree, higher)
		w.jumpIf(lanes, greater, 1, many)
		w.scope(func() { body(degree, laneSweep{w, a, n, lanes, 0}) })
		w.jump(done)
		w.label(many)
		w.scope(func() {
			lane := w.copyOf(0)
			w.repeat(func() {
				body(degree, laneSweep{w, a, n, lanes, lane})
				w.integer(plus, lane, w.lanes())
			}, lane, less, lanes)
		})
		w.jump(done)
		w.label(higher)
	}
	w.label(done)
}

// A laneSweep visits the values of a that are in one vector of lanes, or all of them if lane is unset.
type laneSweep struct {
	*writer
	a, n, stride, lane reg
}

const sweepWays = 2

func (s laneSweep) each(body func(b block, way int)) {
	visit := func(b block) { b.each(func(way int) { body(b, way) }) }
	if s.lane == 0 {
		s.over(s.n, sweepWays, visit)
		return
	}
	s.scope(func() {
		index := s.copyOf(s.lane)
		s.repeat(func() {
			visit(block{writer: s.writer, index: index, ways: 1})
			s.integer(plus, index, s.stride)
		}, index, less, s.n)
	})
}

// eachPower gives body the address of these lanes' value for each power in the named array.
func (s laneSweep) eachPower(name string, count int, body func(k int, a address)) {
	s.scope(func() {
		array, step := s.pointer(name), s.inBytes(s.copyOf(s.stride))
		for k := range count {
			body(k, address{base: array, index: s.lane, scale: s.float.size})
			s.integer(plus, array, step)
		}
	})
}

func (w *writer) powerSums(degree int, s laneSweep) {
	sums := make([][]*vec, degree)
	for k := range sums {
		sums[k] = w.filled(sweepWays, 0)
	}
	s.each(func(b block, way int) {
		v, power := w.value(b.at(s.a, way), b.span), w.vec()
		w.vector(add, sums[0][way], sums[0][way], v)
		for k, previous := 1, v; k < degree; k, previous = k+1, power {
			w.vector(mul, power, previous, v)
			w.vector(add, sums[k][way], sums[k][way], power)
		}
	})
	s.eachPower("dst", degree, func(k int, to address) {
		if s.lane == 0 {
			w.storeFirst(to, w.reduce(add, sums[k]...))
		} else {
			w.store(to, sums[k][0], w.float, whole)
		}
	})
}

func (w *writer) polynomial(degree int, s laneSweep) {
	coefficients := w.vectors(degree + 1)
	s.eachPower("coefficients", degree+1, func(k int, from address) {
		if s.lane == 0 {
			w.broadcast(coefficients[k], from)
		} else {
			w.load(coefficients[k], from, w.float, whole)
		}
	})
	s.each(func(b block, way int) {
		v, value, next := w.value(b.at(s.a, way), b.span), w.vec(), w.vec()
		w.move(value, coefficients[degree])
		for k := degree - 1; k >= 0; k-- {
			w.move(next, coefficients[k])
			w.fma(next, value, v)
			value, next = next, value
		}
		w.store(b.at(s.a, way), value, w.float, b.span)
	})
}
