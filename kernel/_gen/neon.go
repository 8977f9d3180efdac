package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// neon writes Go's arm64 assembly. Go's assembler lacks most vector
// arithmetic, so every vector instruction is a word with its GNU spelling
// beside it, which asm2plan9s then encodes.
type neon struct {
	frame
	text      strings.Builder
	constants []uint64
	// indexed is the base and index that the scratch register holds the sum of.
	indexed address
	tops    *vec
}

// Registers that the kernels do not allocate.
const (
	neonScratch   = 16 // an address
	neonExact     = 17 // an address with its offset added
	neonConstants = 25 // the table of constants
)

var neonRegs = []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24}

func newNEON() *neon {
	return &neon{frame: frame{suffix: "NEON", bytes: 16, regs: len(neonRegs), vecs: 32}}
}

func (m *neon) line(format string, args ...any) { fmt.Fprintf(&m.text, "\t"+format+"\n", args...) }

func (m *neon) word(format string, args ...any) { m.line("WORD $0x00000000 // "+format, args...) }

func (m *neon) op(o any) string {
	if r, ok := o.(reg); ok {
		return fmt.Sprintf("R%d", neonRegs[r-1])
	}
	return fmt.Sprintf("$%d", o)
}

// floats and raw name a register as a vector of floats and of bytes.
func (m *neon) floats(v *vec) string {
	return fmt.Sprintf("v%d.%d%s", v.number, m.lanes(), letter(m.float.size))
}
func raw(v *vec) string { return fmt.Sprintf("v%d.16b", v.number) }

// letter is the name of a register or lane of that many bytes.
func letter(bytes int) string { return string("bhsdq"[log2(bytes)]) }

func (m *neon) begin(name, signature string) {
	fmt.Fprintf(&m.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", name, signature[len("func"):], m.signature.Bytes())
	m.line("MOVD $constants<>(SB), R%d", neonConstants)
	m.indexed = address{}
}

func (m *neon) end() { m.line("RET") }

func (m *neon) label(name string) {
	fmt.Fprintf(&m.text, "\n%s:\n", name)
	m.indexed = address{}
}

func (m *neon) jump(label string) { m.line("B %s", label) }

func (m *neon) jumpIf(a reg, is condition, b any, label string) {
	m.line("CMP %s, %s", m.op(b), m.op(a))
	m.line("%s %s", map[condition]string{less: "BLT", atMost: "BLE", equal: "BEQ", greater: "BGT", atLeast: "BGE"}[is], label)
}

func (m *neon) integer(op integerOp, dst reg, src any) {
	m.indexed = address{}
	m.line("%s %s, %s", map[integerOp]string{
		assign: "MOVD", plus: "ADD", minus: "SUB", times: "MUL", shiftUp: "LSL", shiftDown: "ASR", mask: "AND",
	}[op], m.op(src), m.op(dst))
}

func (m *neon) loadInt(dst reg, from address, size int) {
	m.line("%s %d(R%d), %s", map[int]string{4: "MOVW", 8: "MOVD"}[size], from.offset, m.base(from), m.op(dst))
	m.indexed = address{}
}

func (m *neon) loadParam(dst reg, from operand.Mem) {
	m.indexed = address{}
	m.line("MOVD %s, %s", from.Asm(), m.op(dst))
}

func (m *neon) prefetch(a address) { m.word("prfm pldl1keep, [x%d, #%d]", m.base(a), a.offset) }

// base returns a register that holds a without its offset.
func (m *neon) base(a address) int {
	if a.index == 0 {
		return neonRegs[a.base-1]
	}
	if a.offset = 0; a != m.indexed {
		m.line("ADD %s<<%d, %s, R%d", m.op(a.index), log2(a.scale), m.op(a.base), neonScratch)
		m.indexed = a
	}
	return neonScratch
}

// exact returns a register that holds a, for the instructions that take no offset.
func (m *neon) exact(a address) int {
	if a.offset == 0 {
		return m.base(a)
	}
	m.line("ADD $%d, R%d, R%d", a.offset, m.base(a), neonExact)
	return neonExact
}

// transfer loads or stores the first bytes of v.
func (m *neon) transfer(register, lane string, v *vec, a address, bytes int) {
	eachPiece(bytes, func(offset, size int) {
		if offset == 0 {
			m.word("%s %s%d, [x%d, #%d]", register, letter(size), v.number, m.base(a), a.offset)
		} else {
			m.word("%s {v%d.%s}[%d], [x%d]", lane, v.number, letter(size), offset/size, m.exact(a.plus(offset)))
		}
	})
}

func (m *neon) count(s span) int {
	if s == whole {
		return m.lanes()
	}
	return int(s)
}

func (m *neon) load(dst *vec, from address, stored kind, s span) {
	m.transfer("ldr", "ld1", dst, from, m.count(s)*stored.size)
	switch stored {
	case m.float:
	case float32s:
		m.word("fcvtl v%d.2d, v%[1]d.2s", dst.number)
	default:
		m.word("tbl %s, {%[1]s}, %s", raw(dst), raw(m.tops))
		m.word("scvtf %s, %[1]s, #%d", m.floats(dst), 64-8*stored.size)
	}
}

// prepareLoads loads the shuffle that moves each integer to the top of its
// lane, from where it converts as a fixed-point number.
func (m *neon) prepareLoads(stored kind) {
	if stored.integer() {
		m.tops = m.vec()
		m.loadConstant(m.tops, map[kind][]uint64{
			int8s:  {0x00ffffffffffffff, 0x01ffffffffffffff},
			int16s: {0x0100ffffffffffff, 0x0302ffffffffffff},
		}[stored]...)
	}
}

func (m *neon) store(to address, v *vec, stored kind, s span) {
	if stored != m.float {
		m.word("fcvtn v%d.2s, v%[1]d.2d", v.number)
	}
	m.transfer("str", "st1", v, to, m.count(s)*stored.size)
}

func (m *neon) storeFirst(to address, v *vec) { m.store(to, v, m.float, 1) }

func (m *neon) broadcast(dst *vec, from address) {
	m.word("ld1r {%s}, [x%d]", m.floats(dst), m.exact(from))
}

func (m *neon) scalarMove() string { return "FMOV" + strings.ToUpper(letter(m.float.size)) }

func (m *neon) broadcastParam(dst *vec, from operand.Mem) {
	m.line("%s %s, F%d", m.scalarMove(), from.Asm(), dst.number)
	m.word("dup %s, v%d.%s[0]", m.floats(dst), dst.number, letter(m.float.size))
}

func (m *neon) storeResult(to operand.Mem, v *vec) {
	m.line("%s F%d, %s", m.scalarMove(), v.number, to.Asm())
}

// offsetOf finds whole vectors of words in the table of constants, adding them if they are new.
func (m *neon) offsetOf(words ...uint64) int {
	for i := 0; i+len(words) <= len(m.constants); i += 2 {
		if slices.Equal(m.constants[i:i+len(words)], words) {
			return 8 * i
		}
	}
	m.constants = append(m.constants, words...)
	return 8 * (len(m.constants) - len(words))
}

func (m *neon) loadConstant(dst *vec, words ...uint64) {
	m.word("ldr q%d, [x%d, #%d]", dst.number, neonConstants, m.offsetOf(words...))
}

func (m *neon) constant(dst *vec, value float64) {
	word := math.Float64bits(value)
	if m.single() {
		word = uint64(math.Float32bits(float32(value))) * (1<<32 + 1)
	}
	if word == 0 {
		m.word("movi %s, #0", raw(dst))
	} else {
		m.loadConstant(dst, word, word)
	}
}

func (m *neon) firstLanes(dst *vec, count reg) {
	m.line("SUB %s<<%d, R%d, R%d", m.op(count), log2(m.float.size), neonConstants, neonExact)
	m.word("ldr q%d, [x%d, #%d]", dst.number, neonExact, m.offsetOf(onesThenZeros(m.bytes)...)+m.bytes)
}

func (m *neon) tails(count reg, body func(span)) { eachTail(m, count, body) }

func (m *neon) move(dst, src *vec) { m.word("mov %s, %s", raw(dst), raw(src)) }

// with gives use the operand b in a register.
func (m *neon) with(b any, use func(*vec)) {
	m.scope(func() {
		v, ok := b.(*vec)
		if !ok {
			v = m.vec()
			m.load(v, b.(address), m.float, whole)
		}
		use(v)
	})
}

func (m *neon) vector(op vectorOp, dst, a *vec, b any) {
	name := m.floats
	if op == and {
		name = raw
	}
	m.with(b, func(b *vec) {
		m.word("%s %s, %s, %s", map[vectorOp]string{
			add: "fadd", sub: "fsub", mul: "fmul", div: "fdiv", minimum: "fmin", maximum: "fmax",
			and: "and", addBits: "add", notBelow: "fcmge",
		}[op], name(dst), name(a), name(b))
	})
}

func (m *neon) fma(dst, a *vec, b any) {
	m.with(b, func(b *vec) { m.word("fmla %s, %s, %s", m.floats(dst), m.floats(a), m.floats(b)) })
}

func (m *neon) loadScalar(dst *vec, from address) { m.load(dst, from, m.float, 1) }

func (m *neon) fmaScalar(dst *vec, a any, scalar *vec) {
	m.with(a, func(a *vec) {
		m.word("fmla %s, %s, v%d.%s[0]", m.floats(dst), m.floats(a), scalar.number, letter(m.float.size))
	})
}

// horner loads c anew for each sum, since fmla overwrites it and the load units are idle.
func (m *neon) horner(ps, xs []*vec, c float64) {
	for i, p := range ps {
		m.scope(func() {
			next := m.vec()
			m.constant(next, c)
			m.fma(next, p, xs[i])
			p.number = next.number
		})
	}
}

func (m *neon) shiftLeft(v *vec, bits int) { m.word("shl %s, %[1]s, #%d", m.floats(v), bits) }

func (m *neon) keepOr(v, mask, other *vec) { m.word("bif %s, %s, %s", raw(v), raw(other), raw(mask)) }

func (m *neon) swap(dst, src *vec, bytes int) {
	if bytes == 4 {
		m.word("rev64 %s, %s", m.floats(dst), m.floats(src))
	} else {
		m.word("ext %s, %s, %[2]s, #8", raw(dst), raw(src))
	}
}

// source is the whole file, with its words still to be encoded.
func (m *neon) source() string {
	var file strings.Builder
	file.WriteString(header + "\n#include \"textflag.h\"\n\n")
	for i, word := range m.constants {
		fmt.Fprintf(&file, "DATA constants<>+%d(SB)/8, $%#016x\n", 8*i, word)
	}
	fmt.Fprintf(&file, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 8*len(m.constants))
	return file.String() + m.text.String()
}
