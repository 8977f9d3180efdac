package main

import (
	"fmt"
	"math"

	asm "github.com/mmcloughlin/avo/build"
	avoreg "github.com/mmcloughlin/avo/reg"
)

// avx512 adds the instructions that make x86 a scaler.
type avx512 struct{ *x86 }

func (m avx512) lookUp(indices []*vec, table []float64) {
	words := make([]uint64, 2*m.bytes/8)
	for i, value := range table {
		if m.single() {
			words[i/2] |= uint64(math.Float32bits(float32(value))) << (i % 2 * 32)
		} else {
			words[i] = math.Float64bits(value)
		}
	}
	m.scope(func() {
		halves, symbol := []*vec{m.vec(), m.vec()}, m.data(fmt.Sprintf("table%x", words[1]), words...)
		for i, half := range halves {
			asm.VMOVUPS(symbol.Offset(i*m.bytes), m.op(half))
		}
		for _, index := range indices {
			m.either(asm.VPERMI2PD, asm.VPERMI2PS)(m.op(halves[1]), m.op(halves[0]), m.op(index))
		}
	})
}

func (m avx512) scaleUnlessBelow(x, least, mantissa, exponent *vec) {
	m.either(asm.VCMPPD, asm.VCMPPS)(orderedGreaterOrEqual, m.op(least), m.op(x), avoreg.K2)
	scale := asm.VSCALEFPD_Z
	if m.single() {
		scale = asm.VSCALEFPS_Z
	}
	scale(m.op(exponent), m.op(mantissa), avoreg.K2, m.op(x))
}
