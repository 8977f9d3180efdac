package main

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	avoreg "github.com/mmcloughlin/avo/reg"
)

// x86 is AVX2 with FMA, or AVX-512 (F, DQ, BW, VL), written through avo.
type x86 struct {
	frame
	symbols map[string]operand.Mem
	rounder *vec
}

func x86Machines() []machine {
	symbols := map[string]operand.Mem{}
	return []machine{
		avx512{&x86{frame: frame{suffix: "AVX512", bytes: 64, regs: len(x86Regs), vecs: 32}, symbols: symbols}},
		&x86{frame: frame{suffix: "AVX2", bytes: 32, regs: len(x86Regs), vecs: 16}, symbols: symbols},
	}
}

// BP stays the frame pointer, for profilers; dynamic linking may clobber R15.
var x86Regs = []avoreg.GPPhysical{
	avoreg.RAX, avoreg.RBX, avoreg.RCX, avoreg.RDX, avoreg.RSI, avoreg.RDI,
	avoreg.R8, avoreg.R9, avoreg.R10, avoreg.R11, avoreg.R12, avoreg.R13, avoreg.R14,
}

func gp(r reg) avoreg.GPPhysical { return x86Regs[r-1] }

// sized names the part of v that holds that many bytes.
func sized(v *vec, bytes int) avoreg.Register {
	spec := map[int]avoreg.Spec{16: avoreg.S128, 32: avoreg.S256, 64: avoreg.S512}[max(bytes, 16)]
	return avoreg.LookupPhysical(avoreg.KindVector, avoreg.Index(v.number), spec)
}

func (m *x86) wide() bool { return m.bytes == 64 }

func (m *x86) op(o any) operand.Op {
	switch o := o.(type) {
	case reg:
		return gp(o)
	case int:
		return operand.I32(o)
	case *vec:
		return sized(o, m.bytes)
	}
	a := o.(address)
	mem := operand.Mem{Base: gp(a.base), Disp: a.offset}
	if a.index != 0 {
		mem.Index, mem.Scale = gp(a.index), uint8(a.scale)
	}
	return mem
}

type instruction = func(...operand.Op)

// either picks an instruction by the precision in use.
func (m *x86) either(double, single instruction) instruction {
	if m.single() {
		return single
	}
	return double
}

func (m *x86) begin(name, signature string) { asm.TEXT(name, attr.NOSPLIT, signature) }

func (m *x86) end() {
	asm.VZEROUPPER()
	asm.RET()
}

func (m *x86) label(name string) { asm.Label(name) }
func (m *x86) jump(label string) { asm.JMP(operand.LabelRef(label)) }

func (m *x86) jumpIf(a reg, is condition, b any, label string) {
	asm.CMPQ(gp(a), m.op(b))
	map[condition]func(operand.Op){
		less: asm.JL, atMost: asm.JLE, equal: asm.JE, greater: asm.JG, atLeast: asm.JGE,
	}[is](operand.LabelRef(label))
}

func (m *x86) integer(op integerOp, dst reg, src any) {
	from := m.op(src)
	if op == shiftUp || op == shiftDown {
		from = operand.U8(src.(int))
	}
	map[integerOp]func(from, to operand.Op){
		assign: asm.MOVQ, plus: asm.ADDQ, minus: asm.SUBQ, mask: asm.ANDQ, shiftDown: asm.SARQ,
		shiftUp: func(from, to operand.Op) { asm.SHLQ(from, to) },
		times:   func(from, to operand.Op) { asm.IMULQ(from, to) },
	}[op](from, gp(dst))
}

func (m *x86) loadInt(dst reg, from address, size int) {
	map[int]func(from, to operand.Op){4: asm.MOVLQSX, 8: asm.MOVQ}[size](m.op(from), gp(dst))
}

func (m *x86) loadParam(dst reg, from operand.Mem) { asm.MOVQ(from, gp(dst)) }
func (m *x86) prefetch(a address)                  { asm.PREFETCHT0(m.op(a)) }

func (m *x86) storeFirst(to address, v *vec)      { m.storeResult(m.op(to).(operand.Mem), v) }
func (m *x86) storeResult(to operand.Mem, v *vec) { m.either(asm.VMOVSD, asm.VMOVSS)(sized(v, 16), to) }
func (m *x86) broadcast(dst *vec, from address)   { m.broadcastParam(dst, m.op(from).(operand.Mem)) }
func (m *x86) broadcastParam(dst *vec, from operand.Mem) {
	m.either(asm.VBROADCASTSD, asm.VBROADCASTSS)(from, m.op(dst))
}

// data defines a read-only symbol the first time it is asked for.
func (m *x86) data(name string, words ...uint64) operand.Mem {
	if _, defined := m.symbols[name]; !defined {
		m.symbols[name] = asm.GLOBL(name, attr.RODATA|attr.NOPTR)
		for i, word := range words {
			asm.DATA(8*i, operand.U64(word))
		}
	}
	return m.symbols[name]
}

func (m *x86) constant(dst *vec, value float64) {
	if value == 0 {
		asm.VXORPS(sized(dst, 16), sized(dst, 16), sized(dst, 16))
		return
	}
	word := math.Float64bits(value)
	if m.single() {
		word = uint64(math.Float32bits(float32(value)))
	}
	m.broadcastParam(dst, m.data(fmt.Sprintf("bits%x", word), word))
}

func (m *x86) firstLanes(dst *vec, count reg) {
	m.scope(func() {
		table := m.reg()
		asm.LEAQ(m.data("onesThenZeros", onesThenZeros(64)...).Offset(64), gp(table))
		asm.NEGQ(gp(count))
		asm.VMOVUPS(m.op(address{table, count, m.float.size, 0}), m.op(dst))
		asm.NEGQ(gp(count))
	})
}

func (m *x86) tails(count reg, body func(span)) {
	if !m.wide() {
		eachTail(m, count, body)
		return
	}
	done := m.newLabel("whole")
	m.jumpIf(count, equal, 0, done)
	m.scope(func() {
		lanes := gp(m.reg()).As32()
		asm.MOVL(operand.I32(-1), lanes)
		asm.BZHIL(gp(count).As32(), lanes, lanes)
		asm.KMOVW(lanes, avoreg.K1)
	})
	body(masked)
	m.label(done)
}

func (m *x86) move(dst, src *vec) { asm.VMOVAPS(m.op(src), m.op(dst)) }

func (m *x86) vector(op vectorOp, dst, a *vec, b any) {
	if op == notBelow {
		m.compare(dst, a, b)
		return
	}
	map[vectorOp]instruction{
		add:     m.either(asm.VADDPD, asm.VADDPS),
		sub:     m.either(asm.VSUBPD, asm.VSUBPS),
		mul:     m.either(asm.VMULPD, asm.VMULPS),
		div:     m.either(asm.VDIVPD, asm.VDIVPS),
		minimum: m.either(asm.VMINPD, asm.VMINPS),
		maximum: m.either(asm.VMAXPD, asm.VMAXPS),
		and:     asm.VANDPS,
		addBits: m.either(asm.VPADDQ, asm.VPADDD),
	}[op](m.op(b), m.op(a), m.op(dst))
}

const orderedGreaterOrEqual = operand.U8(0x1d)

func (m *x86) compare(dst, a *vec, b any) {
	compare := m.either(asm.VCMPPD, asm.VCMPPS)
	switch {
	case !m.wide():
		compare(orderedGreaterOrEqual, m.op(b), m.op(a), m.op(dst))
	case m.single():
		compare(orderedGreaterOrEqual, m.op(b), m.op(a), avoreg.K2)
		asm.VPMOVM2D(avoreg.K2, m.op(dst))
	default:
		compare(orderedGreaterOrEqual, m.op(b), m.op(a), avoreg.K2)
		asm.VPMOVM2Q(avoreg.K2, m.op(dst))
	}
}

func (m *x86) fma(dst, a *vec, b any) {
	m.either(asm.VFMADD231PD, asm.VFMADD231PS)(m.op(b), m.op(a), m.op(dst))
}

func (m *x86) loadScalar(dst *vec, from address)      { m.broadcast(dst, from) }
func (m *x86) fmaScalar(dst *vec, a any, scalar *vec) { m.fma(dst, scalar, a) }

func (m *x86) horner(ps, xs []*vec, c float64) {
	m.scope(func() {
		term := m.vec()
		m.constant(term, c)
		for i, p := range ps {
			m.either(asm.VFMADD213PD, asm.VFMADD213PS)(m.op(term), m.op(xs[i]), m.op(p))
		}
	})
}

func (m *x86) shiftLeft(v *vec, bits int) {
	m.either(asm.VPSLLQ, asm.VPSLLD)(operand.U8(bits), m.op(v), m.op(v))
}

func (m *x86) keepOr(v, mask, other *vec) {
	if m.wide() {
		const firstIfSecondElseThird = operand.U8(0xe2)
		asm.VPTERNLOGD(firstIfSecondElseThird, m.op(other), m.op(mask), m.op(v))
	} else {
		asm.VBLENDVPS(m.op(mask), m.op(v), m.op(other), m.op(v))
	}
}

func (m *x86) swap(dst, src *vec, bytes int) {
	const neighbours, pairs = operand.U8(0b10_11_00_01), operand.U8(0b01_00_11_10)
	from, to := m.op(src), m.op(dst)
	switch {
	case bytes == 4:
		asm.VSHUFPS(neighbours, from, from, to)
	case bytes == 8:
		asm.VSHUFPS(pairs, from, from, to)
	case !m.wide():
		asm.VPERM2F128(operand.U8(1), from, from, to)
	case bytes == 16:
		asm.VSHUFF64X2(neighbours, from, from, to)
	default:
		asm.VSHUFF64X2(pairs, from, from, to)
	}
}

func log2(n int) int { return bits.TrailingZeros(uint(n)) }
