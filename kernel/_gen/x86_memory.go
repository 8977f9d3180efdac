package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	avoreg "github.com/mmcloughlin/avo/reg"
)

// AVX2's masked moves are slow on some processors and never forward a store
// to a load, so its tails are moved in pieces of 16, 8, 4, 2 and 1 bytes.

func (m *x86) load(dst *vec, from address, stored kind, s span) {
	source, to := m.op(from), m.op(dst)
	if s > 0 {
		m.loadBytes(dst, from, int(s)*stored.size)
		if stored == m.float {
			return
		}
		source = sized(dst, 16)
	}
	if s == masked && stored.integer() {
		// Bochs, which runs these kernels in CI, lets a masked VPMOVSX fault on the lanes that are off.
		source, s = sized(dst, 16), whole
		map[kind]func(from, mask, to operand.Op){int16s: asm.VMOVDQU16_Z, int8s: asm.VMOVDQU8_Z}[stored](m.op(from), avoreg.K1, source)
	}
	plain, zeroing := m.either(asm.VMOVUPD, asm.VMOVUPS), asm.VMOVUPD_Z
	switch stored {
	case m.float:
		if m.single() {
			zeroing = asm.VMOVUPS_Z
		}
	case float32s:
		plain, zeroing = asm.VCVTPS2PD, asm.VCVTPS2PD_Z
	case int16s:
		plain = asm.VPMOVSXWQ
	case int8s:
		plain = asm.VPMOVSXBQ
	}
	if s == masked {
		zeroing(source, avoreg.K1, to)
	} else {
		plain(source, to)
	}
	switch {
	case !stored.integer():
	case m.wide():
		asm.VCVTQQ2PD(to, to)
	default:
		m.vector(addBits, dst, dst, m.rounder)
		m.vector(sub, dst, dst, m.rounder)
	}
}

// prepareLoads loads a number whose last place is 1. Adding an integer to its
// bits and subtracting it again converts faster than AVX2's own instruction.
func (m *x86) prepareLoads(stored kind) {
	if stored.integer() && !m.wide() {
		m.rounder = m.vec()
		m.constant(m.rounder, 0x1.8p52)
	}
}

func (m *x86) loadBytes(dst *vec, from address, bytes int) {
	low := sized(dst, 16)
	if bytes >= 16 {
		asm.VMOVUPS(m.op(from), low)
		if bytes > 16 {
			m.scope(func() {
				high := m.vec()
				m.loadBytes(high, from.plus(16), bytes-16)
				asm.VINSERTF128(operand.U8(1), sized(high, 16), m.op(dst), m.op(dst))
			})
		}
		return
	}
	if bytes < 4 {
		m.constant(dst, 0)
	}
	eachPiece(bytes, func(offset, size int) {
		piece, lane := m.op(from.plus(offset)), operand.U8(offset/size)
		switch {
		case size == 8:
			asm.VMOVSD(piece, low)
		case size == 4 && offset == 0:
			asm.VMOVSS(piece, low)
		case size == 4:
			asm.VPINSRD(lane, piece, low, low)
		case size == 2:
			asm.VPINSRW(lane, piece, low, low)
		default:
			asm.VPINSRB(lane, piece, low, low)
		}
	})
}

func (m *x86) store(to address, v *vec, stored kind, s span) {
	bytes := m.lanes() * stored.size
	if stored != m.float {
		if m.wide() {
			asm.VCVTPD2PS(m.op(v), sized(v, bytes))
		} else {
			asm.VCVTPD2PSY(m.op(v), sized(v, bytes))
		}
	}
	move := asm.VMOVUPD
	if stored == float32s {
		move = asm.VMOVUPS
	}
	switch s {
	case whole:
		move(sized(v, bytes), m.op(to))
	case masked:
		move(sized(v, bytes), avoreg.K1, m.op(to))
	default:
		m.storeBytes(to, v, int(s)*stored.size)
	}
}

func (m *x86) storeBytes(to address, v *vec, bytes int) {
	low := sized(v, 16)
	if bytes >= 16 {
		asm.VMOVUPS(low, m.op(to))
		if bytes > 16 {
			m.scope(func() {
				high := m.vec()
				asm.VEXTRACTF128(operand.U8(1), m.op(v), sized(high, 16))
				m.storeBytes(to.plus(16), high, bytes-16)
			})
		}
		return
	}
	eachPiece(bytes, func(offset, size int) {
		if size == 8 {
			asm.VMOVSD(low, m.op(to))
		} else {
			asm.VPEXTRD(operand.U8(offset/4), low, m.op(to.plus(offset)))
		}
	})
}
