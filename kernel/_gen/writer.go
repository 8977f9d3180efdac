package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// A writer writes kernels for one machine, adding loops and other idioms to its instructions.
type writer struct {
	machine
	*frame
	routines []routine
}

// A routine is a written kernel and the field of kernel.routines that it fills.
type routine struct{ field, name, signature string }

// function writes one kernel, computing in float. An F in the signature stands for that type.
func (w *writer) function(field string, float kind, signature string, body func()) {
	r := routine{field: field, signature: "func" + strings.ReplaceAll(signature, "F", float.name)}
	base, variant, _ := strings.Cut(field, ".")
	if r.name = base + w.suffix; variant != "" {
		r.name = base + strings.ToUpper(variant[:1]) + variant[1:] + w.suffix
	}
	w.routines = append(w.routines, r)
	plain := strings.ReplaceAll(r.signature, "Combination["+float.name+"]", "struct{}") // avo knows only the built-in types
	w.float, w.signature, w.labelsTaken = float, must(gotypes.ParseSignature(plain)), 0
	w.begin(r.name, plain)
	w.scope(body)
	w.end()
}

func (w *writer) state() *frame { return w.frame }

func (f *frame) newLabel(name string) string {
	f.labelsTaken++
	return fmt.Sprint(name, f.labelsTaken)
}

func place(c gotypes.Component) operand.Mem { return must(c.Resolve()).Addr }

func (w *writer) param(name string) gotypes.Component { return w.signature.Params().Lookup(name) }

func (w *writer) loaded(c gotypes.Component) reg {
	r := w.reg()
	w.loadParam(r, place(c))
	return r
}

// pointer, length, number and factor load arguments into new registers.
func (w *writer) pointer(name string) reg { return w.loaded(w.param(name).Base()) }
func (w *writer) length(name string) reg  { return w.loaded(w.param(name).Len()) }
func (w *writer) number(name string) reg  { return w.loaded(w.param(name)) }
func (w *writer) factor(name string) *vec {
	v := w.vec()
	w.broadcastParam(v, place(w.param(name)))
	return v
}

// inBytes converts r from a count of values.
func (w *writer) inBytes(r reg) reg {
	w.integer(shiftUp, r, log2(w.float.size))
	return r
}

// result returns the first lane of each vector.
func (w *writer) result(values ...*vec) {
	for i, v := range values {
		w.storeResult(place(w.signature.Results().At(i)), v)
	}
}

// copyOf puts a reg or an int in a new register.
func (w *writer) copyOf(src any) reg {
	r := w.reg()
	w.integer(assign, r, src)
	return r
}

// filled returns n new vectors that hold value in every lane.
func (w *writer) filled(n int, value float64) []*vec {
	vectors := w.vectors(n)
	for _, v := range vectors {
		w.constant(v, value)
	}
	return vectors
}

func (w *writer) all(value float64) *vec { return w.filled(1, value)[0] }

func (w *writer) vectors(n int) []*vec {
	vectors := make([]*vec, n)
	for i := range vectors {
		vectors[i] = w.vec()
	}
	return vectors
}

// value loads a new vector.
func (w *writer) value(from address, s span) *vec {
	v := w.vec()
	w.load(v, from, w.float, s)
	return v
}

// operand is the address itself where an instruction can read it, and else a new vector loaded from it.
func (w *writer) operand(from address, stored kind, s span) any {
	if s == whole && stored == w.float {
		return from
	}
	v := w.vec()
	w.load(v, from, stored, s)
	return v
}

const cacheLine = 64

// prefetchAll asks for that many bytes.
func (w *writer) prefetchAll(from address, bytes int) {
	for offset := 0; offset < bytes; offset += cacheLine {
		w.prefetch(from.plus(offset))
	}
}

// while repeats body for as long as a compares so with b.
func (w *writer) while(a reg, is condition, b any, body func()) {
	done := w.newLabel("done")
	w.jumpIf(a, map[condition]condition{less: atLeast, atMost: greater, greater: atMost, atLeast: less}[is], b, done)
	w.repeat(body, a, is, b)
	w.label(done)
}

// repeat runs body once, and again for as long as a compares so with b.
func (w *writer) repeat(body func(), a reg, is condition, b any) {
	again := w.newLabel("loop")
	w.label(again)
	w.scope(body)
	w.jumpIf(a, is, b, again)
}

// countDown runs body n times, at least once, and uses n up.
func (w *writer) countDown(n reg, body func()) {
	w.repeat(func() {
		body()
		w.integer(minus, n, 1)
	}, n, greater, 0)
}

// inSteps uses left up in the largest steps that fit. The sizes descend.
func (w *writer) inSteps(left reg, unit int, sizes []int, body func(size int)) {
	// With many sizes, short work jumps over the larger half of them.
	smaller := w.newLabel("smaller")
	for i, size := range sizes {
		if half := len(sizes) / 2; half >= 3 && i == 0 {
			w.jumpIf(left, less, sizes[half]*unit, smaller)
		} else if half >= 3 && i == half+1 {
			w.label(smaller)
		}
		w.while(left, atLeast, size*unit, func() {
			body(size)
			w.integer(minus, left, size*unit)
		})
	}
}

// A block is a few consecutive vectors at one position in parallel arrays.
type block struct {
	*writer
	index reg
	ways  int
	span  span
	count reg // of lanes, in a tail
}

func (b block) at(array reg, way int) address { return b.in(array, way, b.float) }

func (b block) in(array reg, way int, stored kind) address {
	return address{array, b.index, stored.size, way * b.lanes() * stored.size}
}

// each calls body for each of the block's vectors, with its own registers.
func (b block) each(body func(way int)) {
	for way := range b.ways {
		b.scope(func() { body(way) })
	}
}

// pad gives v the neutral value in the lanes beyond the end of the arrays.
func (b block) pad(v, neutral *vec) {
	if b.span != whole {
		b.scope(func() {
			inside := b.vec()
			b.firstLanes(inside, b.count)
			b.keepOr(v, inside, neutral)
		})
	}
}

// over covers n values: in blocks of that many vectors, then in single vectors, then a tail.
func (w *writer) over(n reg, ways int, body func(block)) {
	w.scope(func() {
		index, left := w.copyOf(0), w.copyOf(n)
		w.overVectors(index, left, ways, body)
		w.tails(left, func(s span) { w.scope(func() { body(block{w, index, 1, s, left}) }) })
	})
}

// overVectors is over without the tail. It advances index, and uses left up.
func (w *writer) overVectors(index, left reg, ways int, body func(block)) {
	w.inSteps(left, w.lanes(), slices.Compact([]int{ways, 1}), func(ways int) {
		body(block{writer: w, index: index, ways: ways})
		w.integer(plus, index, ways*w.lanes())
	})
}

// merge combines vectors pairwise, lane by lane, into the first.
func (w *writer) merge(op vectorOp, vectors []*vec) *vec {
	for step := 1; step < len(vectors); step *= 2 {
		for i := 0; i+step < len(vectors); i += 2 * step {
			w.vector(op, vectors[i], vectors[i], vectors[i+step])
		}
	}
	return vectors[0]
}

// reduce combines all lanes of all vectors, and leaves the result in every lane of the first.
func (w *writer) reduce(op vectorOp, vectors ...*vec) *vec {
	v := w.merge(op, vectors)
	w.scope(func() {
		swapped := w.vec()
		for bytes := w.bytes / 2; bytes >= w.float.size; bytes /= 2 {
			w.swap(swapped, v, bytes)
			w.vector(op, v, v, swapped)
		}
	})
	return v
}

// eachTail is tails for a machine without masks: it writes body out for every count.
func eachTail(m machine, count reg, body func(span)) {
	f := m.state()
	done := f.newLabel("whole")
	m.jumpIf(count, equal, 0, done)
	for lanes := 1; lanes < f.lanes()-1; lanes++ {
		longer := f.newLabel("longer")
		m.jumpIf(count, greater, lanes, longer)
		body(span(lanes))
		m.jump(done)
		m.label(longer)
	}
	body(span(f.lanes() - 1))
	m.label(done)
}

// eachPiece splits bytes into descending powers of two.
func eachPiece(bytes int, piece func(offset, size int)) {
	for size, offset := 16, 0; size > 0; size /= 2 {
		if bytes&size != 0 {
			piece(offset, size)
			offset += size
		}
	}
}

// onesThenZeros is a table from which a vector of that many bytes can load any leading mask.
func onesThenZeros(bytes int) []uint64 {
	return append(slices.Repeat([]uint64{math.MaxUint64}, bytes/8), make([]uint64, bytes/8)...)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
