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
	for len(dst) > 0 {
		x, y := float64(2*s.Uniform())-1, float64(2*s.Uniform())-1
		radius := float64(x*x) + float64(y*y)
		if radius >= 1 || radius == 0 {
			continue
		}
		stretch := math.Sqrt(-2 * log(radius) / radius)
		dst = dst[copy(dst, []float64{x * stretch, y * stretch}):]
	}
}

// log is the natural logarithm to about 1e-16, from the series of 2 artanh((f-1)/(f+1)).
func log(x float64) float64 {
	f, exponent := math.Frexp(x)
	if f < math.Sqrt2/2 {
		f, exponent = float64(2*f), exponent-1
	}
	z := (f - 1) / (f + 1)
	square, series := float64(z*z), 0.0
	for _, c := range [...]float64{2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11, 2. / 9, 2. / 7, 2. / 5, 2. / 3, 2} {
		series = float64(series*square) + c
	}
	return float64(z*series) + float64(float64(exponent)*math.Ln2)
}
