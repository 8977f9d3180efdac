package text

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
)

// reach is how far scanDecimal may look, whatever the length of the number.
const reach = 72

// scanDecimal reads the decimal number that b starts with, correctly rounded,
// and returns its length. It is the fast path of every reader, and returns
// length 0 for whatever it leaves to strconv: over 19 significant digits, a
// large exponent, and the one number in a thousand that is too near a tie.
func scanDecimal(b *[reach]byte, point byte) (float64, int) {
	const inBounds = 63 // masking an index spares its bounds check
	var negative uint
	if b[0] == '-' {
		negative = 1
	}
	mantissa, count := eightDigits(b[negative:])
	if count == 0 {
		return 0, 0
	}
	i := negative + count
	for count == 8 {
		var more uint64
		more, count = eightDigits(b[i&inBounds:][:8])
		if mantissa >= tens[(19-count)&31] || i > 24 {
			return 0, 0
		}
		mantissa, i = mantissa*tens[count&31]+more, i+count
	}
	exponent := 0
	if b[i&inBounds] == point {
		i++
		first := i
		for count = 8; count == 8; i += count {
			var more uint64
			more, count = eightDigits(b[i&inBounds:][:8])
			if mantissa >= tens[(19-count)&31] || i > 40 {
				return 0, 0
			}
			mantissa = mantissa*tens[count&31] + more
		}
		exponent = int(first) - int(i)
	}
	if b[i&inBounds]|0x20 == 'e' {
		i++
		sign := b[i&inBounds]
		if sign == '-' || sign == '+' {
			i++
		}
		power, count := eightDigits(b[i&inBounds:][:8])
		if count == 0 || count > 3 {
			return 0, 0
		}
		if i += count; sign == '-' {
			power = -power
		}
		exponent += int(power)
	}
	signBit := uint64(negative) << 63
	if (exponent == 0 && mantissa < 1<<53) || mantissa == 0 {
		return math.Float64frombits(math.Float64bits(float64(int64(mantissa))) | signBit), int(i)
	}
	if exponent < -maxPower || exponent > maxPower {
		return 0, 0
	}

	// Eisel and Lemire's method with one multiplication. The power and the
	// product are each truncated by under one unit, so the true value lies in
	// [product, product+2), and rounds like product unless a tie is in there.
	power, shift := &powers[exponent+maxPower], bits.LeadingZeros64(mantissa)
	product, _ := bits.Mul64(mantissa<<(shift&63), power.fraction)
	spare := 10 + product>>63 // bits beyond the 53 that a float64 keeps
	half := uint64(1) << ((spare - 1) & 63)
	if (product+1-half)&(2*half-1) <= 1 {
		return 0, 0
	}
	rounded := (product>>((spare-1)&63) + 1) >> 1
	scale := uint64(power.exponent-int64(shift)) + spare
	return math.Float64frombits((scale<<52 + rounded) | signBit), int(i)
}

// eightDigits returns the value and count of the digits that b starts with, up
// to eight, working on all of them at once in one register.
func eightDigits(b []byte) (uint64, uint) {
	x := binary.LittleEndian.Uint64(b) ^ 0x3030303030303030
	count := uint(bits.TrailingZeros64((x+0x7676767676767676|x)&0x8080808080808080)) / 8
	x = (x << (64 - 8*count) * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff) * (100<<16 + 1) >> 16
	return x & 0x0000ffff0000ffff * (10000<<32 + 1) >> 32, count
}

var tens = [32]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// maxPower keeps scanDecimal far from overflow and from subnormal numbers.
const maxPower = 64

// A power of ten is its leading 64 bits, and a binary exponent that already
// holds the float64 bias.
type power struct {
	fraction uint64
	exponent int64
}

var powers = func() (table [2*maxPower + 1]power) {
	exact, one, ten := new(big.Float).SetPrec(256).SetInt64(1), big.NewFloat(1), big.NewFloat(10)
	cut := new(big.Float).SetPrec(64).SetMode(big.ToZero)
	entry := func(x *big.Float) power {
		exponent := x.MantExp(nil)
		fraction, _ := x.SetMantExp(x, 64-exponent).Uint64()
		return power{fraction, int64(exponent) + 1023 + 51}
	}
	for k := range maxPower + 1 {
		table[maxPower+k] = entry(cut.Set(exact))
		table[maxPower-k] = entry(cut.Quo(one, exact))
		exact.Mul(exact, ten)
	}
	return table
}()
