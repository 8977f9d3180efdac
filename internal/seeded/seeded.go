// Package seeded draws numbers that a seed fixes, bit for bit, on every machine.
//
// That rules out math.Exp and math.Log, and with them math/rand's normal
// variates, and every product that the compiler might fuse with a sum: each is
// rounded by an explicit conversion.
package seeded

import (
	"math"
	"math/bits"
)

// A Stream is a SplitMix64 generator (Steele, Lea and Flood, 2014). It costs
// nothing to start, and its draws do not wait for one another.
type Stream struct{ state uint64 }

// New starts one of a seed's streams.
func New(seed, stream uint64) Stream {
	return Stream{mix(mix(seed+gamma) + stream*gamma)}
}

const gamma = 0x9e3779b97f4a7c15

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	s.state += gamma
	return mix(s.state)
}

// Uniform draws from [0, 1).
func (s *Stream) Uniform() float64 { return float64(float64(int64(s.Uint64()>>11)) * 0x1p-53) }

// Below draws from 0 to n-1, with a bias of at most n/2^64.
func (s *Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// Fill sets every value to a draw from [0, 1).
func (s *Stream) Fill(dst []float64) {
	local := *s
	for i := range dst {
		dst[i] = local.Uniform()
	}
	*s = local
}

// FillNormal sets every value to a standard normal draw, by Marsaglia's polar method.
func (s *Stream) FillNormal(dst []float64) {
	if last := len(dst) - 1; last%2 == 0 {
		var pair [2]float64
		s.FillNormal(dst[:last])
		s.FillNormal(pair[:])
		dst[last] = pair[0]
		return
	}
	// The points are drawn first, so that no rejection holds up a logarithm.
	local := *s
	for i := 0; i < len(dst); {
		x, y := float64(2*local.Uniform())-1, float64(2*local.Uniform())-1
		dst[i], dst[i+1] = x, y
		// Between 0 and 1, as a test on the bits that needs no branch.
		_, inside := bits.Sub64(math.Float64bits(squaredRadius(x, y))-1, math.Float64bits(1)-1, 0)
		i += 2 * int(inside)
	}
	*s = local
	for i := 0; i < len(dst); i += 2 {
		radius := squaredRadius(dst[i], dst[i+1])
		stretch := math.Sqrt(-2 * log(radius) / radius)
		dst[i], dst[i+1] = dst[i]*stretch, dst[i+1]*stretch
	}
}

func squaredRadius(x, y float64) float64 { return float64(x*x) + float64(y*y) }

// log is the natural logarithm of a normal number to about 1e-16. It splits x
// into a power of two and an f near 1, and sums the series of 2 artanh((f-1)/(f+1)).
func log(x float64) float64 {
	const fractionBits = 52
	exponent := int64(math.Float64bits(x)-math.Float64bits(math.Sqrt2/2)) >> fractionBits
	f := math.Float64frombits(math.Float64bits(x) - uint64(exponent)<<fractionBits)
	z := (f - 1) / (f + 1)
	square, series := float64(z*z), 0.0
	for _, c := range &artanhSeries {
		series = float64(series*square) + c
	}
	return float64(z*series) + float64(float64(exponent)*math.Ln2)
}

var artanhSeries = [...]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2}
