package main

func (w *writer) foldKernels() {
	for _, k := range []struct {
		field         string
		stored, float kind
	}{
		{"foldFloat64", float64s, float64s},
		{"foldFloat32", float32s, float64s},
		{"foldInt16", int16s, float64s},
		{"foldInt8", int8s, float64s},
		{"foldSingle", float32s, float32s},
	} {
		signature := "(sums, rowWeights, dots, colWeights []F, data []" + k.stored.name + ", rows []int32, stride int)"
		w.function(k.field+".sum", k.float, signature, fold{writer: w, stored: k.stored, sums: true}.write)
		w.function(k.field+".dot", k.float, signature, fold{writer: w, stored: k.stored, dots: true}.write)
		w.function(k.field+".both", k.float, signature, fold{writer: w, stored: k.stored, sums: true, dots: true}.write)
	}
}

// A fold passes over selected rows of a matrix.
type fold struct {
	*writer
	stored     kind
	sums, dots bool
	// next points at a row's number; the rows taken with it are quarter bytes apart in the list.
	next, quarter reg
}

// write takes one row from each quarter of the list at a time. Each sum or
// weight is then loaded once for four rows, and memory is still read in order.
// Prefetching ahead made it slower.
func (f fold) write() {
	f.prepareLoads(f.stored)
	f.next, f.quarter = f.pointer("rows"), f.length("rows")
	f.integer(mask, f.quarter, -streams) // a quarter of the rows, at four bytes each
	end := f.copyOf(f.next)
	f.integer(plus, end, f.quarter)
	f.while(f.next, less, end, func() { f.rows(streams) })

	for range streams - 1 {
		f.integer(plus, f.next, f.quarter)
	}
	f.loadParam(end, place(f.param("rows").Len()))
	f.integer(shiftUp, end, 2)
	f.scope(func() { f.integer(plus, end, f.pointer("rows")) })
	f.while(f.next, less, end, func() { f.rows(1) })
}

// eachRow gives body the number of each row being taken, in a register that it may change.
func (f fold) eachRow(count int, body func(i int, row reg)) {
	f.scope(func() {
		cursor, row := f.copyOf(f.next), f.reg()
		for i := range count {
			if i > 0 {
				f.integer(plus, cursor, f.quarter)
			}
			f.loadInt(row, at(cursor), 4)
			body(i, row)
		}
	})
}

func (f fold) rows(count int) {
	ways := 2
	switch {
	case f.sums && f.dots && f.vecs < 32:
		ways = 1
	case f.bytes < 32 && f.sums != f.dots:
		ways = 4
	}
	var weights []*vec
	dots := make([][]*vec, count)
	f.scope(func() {
		if f.sums {
			weights = f.vectors(count)
		}
		if f.dots {
			for i := range dots {
				dots[i] = f.filled(ways, 0)
			}
		}
		f.columns(f.locate(count, weights), ways, weights, dots)
		if f.dots {
			results := f.pointer("dots")
			f.eachRow(count, func(i int, row reg) {
				f.storeFirst(address{results, row, f.float.size, 0}, f.reduce(add, dots[i]...))
			})
		}
	})
	f.integer(plus, f.next, 4)
}

// locate finds where the rows start, and loads their weights.
func (f fold) locate(count int, weights []*vec) []reg {
	starts := make([]reg, count)
	for i := range starts {
		starts[i] = f.pointer("data")
	}
	f.scope(func() {
		stride, rowWeights := f.number("stride"), f.pointer("rowWeights")
		f.integer(shiftUp, stride, log2(f.stored.size))
		f.eachRow(count, func(i int, row reg) {
			if f.sums {
				f.broadcast(weights[i], address{rowWeights, row, f.float.size, 0})
			}
			f.integer(times, row, stride)
			f.integer(plus, starts[i], row)
		})
	})
	return starts
}

func (f fold) columns(starts []reg, ways int, weights []*vec, dots [][]*vec) {
	var sums, colWeights, cols reg
	f.scope(func() {
		if f.sums {
			sums, cols = f.pointer("sums"), f.length("sums")
		} else {
			cols = f.length("colWeights")
		}
		if f.dots {
			colWeights = f.pointer("colWeights")
		}
		f.over(cols, ways, func(b block) {
			loadAll := func(wanted bool, array reg) (vectors []*vec) {
				for way := 0; wanted && way < b.ways; way++ {
					vectors = append(vectors, f.value(b.at(array, way), b.span))
				}
				return vectors
			}
			partial, across := loadAll(f.sums, sums), loadAll(f.dots, colWeights)
			for i, start := range starts {
				b.each(func(way int) {
					values := f.operand(b.in(start, way, f.stored), f.stored, b.span)
					if from, inMemory := values.(address); inMemory && f.sums && f.dots {
						values = f.value(from, whole)
					}
					if f.sums {
						f.fma(partial[way], weights[i], values)
					}
					if f.dots {
						f.fma(dots[i][way], across[way], values)
					}
				})
			}
			for way, v := range partial {
				f.store(b.at(sums, way), v, f.float, b.span)
			}
		})
	})
}
