package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
)

// A machine is an instruction set, reduced to what the kernels need. Each
// kernel is described once, against this interface. Destinations come first.
type machine interface {
	state() *frame
	begin(name, signature string)
	end()

	label(name string)
	jump(label string)
	// jumpIf compares a with b, a reg or an int, as signed numbers.
	jumpIf(a reg, is condition, b any, label string)

	// integer sets dst = dst op src, where src is a reg or an int.
	integer(op integerOp, dst reg, src any)
	loadInt(dst reg, from address, size int)
	loadParam(dst reg, from operand.Mem)
	prefetch(a address)

	// prepareLoads must precede loads of integers. It may take a register for the rest of the scope.
	prepareLoads(stored kind)
	// load converts from the stored type, and zeroes the lanes that s leaves out.
	load(dst *vec, from address, stored kind, s span)
	store(to address, v *vec, stored kind, s span)
	storeFirst(to address, v *vec)
	broadcast(dst *vec, from address)
	broadcastParam(dst *vec, from operand.Mem)
	storeResult(to operand.Mem, v *vec)
	constant(dst *vec, value float64)
	// firstLanes sets all bits of count lanes, and clears the rest.
	firstLanes(dst *vec, count reg)
	// tails runs body, as many times over as it must be written, for the first count lanes. It skips 0.
	tails(count reg, body func(span))

	move(dst, src *vec)
	// vector sets dst = a op b, where b is a *vec or the address of a whole vector.
	vector(op vectorOp, dst, a *vec, b any)
	// fma sets dst += a * b, with b as for vector.
	fma(dst, a *vec, b any)
	// loadScalar loads one value, in the form that fmaScalar multiplies every lane by.
	loadScalar(dst *vec, from address)
	fmaScalar(dst *vec, a any, scalar *vec)
	// horner sets each p = p*x + c. It may give p another register, so p must not live across a label.
	horner(ps, xs []*vec, c float64)
	shiftLeft(v *vec, bits int)
	// keepOr replaces v by other in the lanes where mask is clear.
	keepOr(v, mask, other *vec)
	// swap exchanges neighbouring groups of that many bytes.
	swap(dst, src *vec, bytes int)
}

// A scaler is a machine with two more instructions, which shorten the exponential.
type scaler interface {
	// lookUp replaces each lane by the entry that its lowest bits number. The table fills two vectors.
	lookUp(indices []*vec, table []float64)
	// scaleUnlessBelow sets x = mantissa * 2^floor(exponent), or 0 where x was below least.
	scaleUnlessBelow(x, least, mantissa, exponent *vec)
}

type condition int

const (
	less condition = iota
	atMost
	equal
	greater
	atLeast
)

type integerOp int

const (
	assign integerOp = iota
	plus
	minus
	times
	shiftUp
	shiftDown
	mask
)

type vectorOp int

const (
	add vectorOp = iota
	sub
	mul
	div
	minimum
	maximum
	and
	addBits  // as integers
	notBelow // all bits where a >= b
)

// A kind is a type of number in memory.
type kind struct {
	name string
	size int
}

var (
	float64s = kind{"float64", 8}
	float32s = kind{"float32", 4}
	int16s   = kind{"int16", 2}
	int8s    = kind{"int8", 1}
)

func (k kind) integer() bool { return k == int16s || k == int8s }

// A span is the number of lanes that a load or store touches.
type span int

const (
	whole  span = 0
	masked span = -1 // as many as the machine's mask register says
)

// A reg is a general register, numbered from 1. A vec is a vector register, numbered from 0.
type (
	reg int
	vec struct{ number int }
)

// An address is base + index*scale + offset, in bytes. The index is optional.
type address struct {
	base, index   reg
	scale, offset int
}

func at(base reg) address { return address{base: base} }

func (a address) plus(bytes int) address {
	a.offset += bytes
	return a
}

// A frame is what is known about a machine and the function being written.
type frame struct {
	suffix      string
	bytes       int // in a vector
	regs, vecs  int
	float       kind // that arithmetic is done in
	signature   *gotypes.Signature
	regsInUse   int
	vecsInUse   []*vec
	labelsTaken int
}

func (f *frame) state() *frame { return f }

func (f *frame) lanes() int { return f.bytes / f.float.size }

func (f *frame) single() bool { return f.float == float32s }

// scope frees the registers that body takes.
func (f *frame) scope(body func()) {
	regs, vecs := f.regsInUse, len(f.vecsInUse)
	body()
	f.regsInUse, f.vecsInUse = regs, f.vecsInUse[:vecs]
}

func (f *frame) reg() reg {
	if f.regsInUse++; f.regsInUse > f.regs {
		panic("out of general registers")
	}
	return reg(f.regsInUse)
}

func (f *frame) vec() *vec {
	taken := map[int]bool{}
	for _, v := range f.vecsInUse {
		taken[v.number] = true
	}
	for number := range f.vecs {
		if !taken[number] {
			v := &vec{number}
			f.vecsInUse = append(f.vecsInUse, v)
			return v
		}
	}
	panic("out of vector registers")
}
