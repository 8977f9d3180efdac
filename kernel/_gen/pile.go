package main

import "slices"

// pileRows is kernel.PileRows.
const pileRows = 16

func (w *writer) pileKernels() {
	for _, stored := range []kind{float64s, float32s} {
		name := "pileF" + stored.name[1:]
		signature := "(sums, colWeights, dots, rowWeights []F, data []" + stored.name + ", plan []int32)"
		w.function(name+".sum", float64s, signature, pile{writer: w, stored: stored}.write)
		w.function(name+".both", float64s, signature, pile{writer: w, stored: stored, withDots: true}.write)
	}
}

// A pile reads its data strictly in order, in whole vectors that may run on into the next column.
type pile struct {
	*writer
	stored                             kind
	withDots                           bool
	sums, colWeights, dots, data, plan reg
	// These describe the current matrix. A column is step bytes long.
	to, step, columns reg
}

func (p pile) write() {
	p.sums, p.colWeights, p.dots, p.data, p.plan = p.pointer("sums"), p.pointer("colWeights"), p.pointer("dots"), p.pointer("data"), p.pointer("plan")
	p.to, p.step, p.columns = p.reg(), p.reg(), p.reg()
	end := p.afterIndices("plan")
	p.repeat(func() {
		for i, r := range []reg{p.to, p.step, p.columns} {
			p.loadInt(r, at(p.plan).plus(i*indexSize), indexSize)
		}
		p.integer(plus, p.plan, 3*indexSize)
		p.integer(shiftUp, p.step, log2(p.stored.size))
		done := p.newLabel("done")
		for ways := 1; ways*p.lanes() <= pileRows; ways++ {
			taller := p.newLabel("taller")
			p.jumpIf(p.step, greater, ways*p.lanes()*p.stored.size, taller)
			p.scope(func() { p.matrix(ways) })
			p.jump(done)
			p.label(taller)
		}
		p.label(done)
	}, p.plan, less, end)
}

// matrix deals short columns out to several sums, which need not wait for one another.
func (p pile) matrix(ways int) {
	sums := [][]*vec{p.vectors(ways)}
	for way, sum := range sums[0] {
		p.load(sum, p.inColumn(way), p.stored, whole)
	}
	p.integer(plus, p.data, p.step)
	for len(sums)*ways < unroll {
		sums = append(sums, p.filled(ways, 0))
	}
	var across []*vec
	if p.withDots {
		rowWeights := p.pointer("rowWeights")
		for way := range ways {
			across = append(across, p.value(p.inResult(rowWeights, way), whole))
		}
	}
	p.inSteps(p.columns, 1, slices.Compact([]int{len(sums), 1}), func(count int) {
		for i := range count {
			p.scope(func() { p.column(i, sums[i], across) })
		}
		p.integer(plus, p.plan, count*indexSize)
		if p.withDots {
			p.integer(plus, p.dots, count*p.float.size)
		}
	})
	for way := range ways {
		var parts []*vec
		for _, sum := range sums {
			parts = append(parts, sum[way])
		}
		p.store(p.inResult(p.sums, way), p.merge(add, parts), p.float, whole)
	}
}

// column takes the i-th column of a step.
func (p pile) column(i int, sums, across []*vec) {
	// The scattered weights keep the processor from fetching far ahead by itself.
	const ahead = 4096
	if bytes := len(sums) * p.lanes() * p.stored.size; i == 0 || bytes >= cacheLine {
		p.prefetchAll(at(p.data).plus(ahead), bytes)
	}
	place, weight, dot := p.reg(), p.vec(), p.vec()
	p.loadInt(place, at(p.plan).plus(i*indexSize), indexSize)
	p.loadScalar(weight, address{p.colWeights, place, p.float.size, 0})
	for way, sum := range sums {
		p.scope(func() {
			values := p.vec()
			p.load(values, p.inColumn(way), p.stored, whole)
			p.fmaScalar(sum, values, weight)
			switch {
			case !p.withDots:
			case way == 0:
				p.vector(mul, dot, values, across[way])
			default:
				p.fma(dot, values, across[way])
			}
		})
	}
	if p.withDots {
		p.storeFirst(at(p.dots).plus(i*p.float.size), p.reduce(add, dot))
	}
	p.integer(plus, p.data, p.step)
}

func (p pile) inColumn(way int) address { return at(p.data).plus(way * p.lanes() * p.stored.size) }

func (p pile) inResult(array reg, way int) address {
	return address{array, p.to, p.float.size, way * p.bytes}
}
