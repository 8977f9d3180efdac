package kernel

import "unsafe"

// Float is a type that the kernels compute in.
type Float interface{ float64 | float32 }

// Element is a type that a matrix can be stored in.
type Element interface {
	Float | int16 | int8
}

const cacheLine = 64

// Aligned returns n zeros on cache lines of their own, so that vector loads
// never straddle two lines and no other thread's data shares one.
func Aligned[T Element](n int) []T {
	size := int(unsafe.Sizeof(T(0)))
	perLine := cacheLine / size
	raw := make([]T, (n+perLine-1)/perLine*perLine+perLine)
	preferHugePages(unsafe.Pointer(&raw[0]), len(raw)*size)
	skip := int(-uintptr(unsafe.Pointer(&raw[0]))%cacheLine) / size
	return raw[skip : skip+n : skip+n]
}

// Add sets dst[i] = a[i] + b[i].
func (s *Set) Add(dst, a, b []float64) {
	need(len(a) == len(dst) && len(b) == len(dst))
	s.add(dst, a, b)
}

// AddPositive sets dst[i] = max(a[i] + b[i], 0).
func (s *Set) AddPositive(dst, a, b []float64) {
	need(len(a) == len(dst) && len(b) == len(dst))
	s.addPositive(dst, a, b)
}

// AddScaled sets dst[i] = a[i] + factor*b[i].
func (s *Set) AddScaled(dst, a []float64, factor float64, b []float64) {
	need(len(a) == len(dst) && len(b) == len(dst))
	s.addScaled(dst, a, b, factor)
}

// Mul sets dst[i] = a[i] * b[i].
func (s *Set) Mul(dst, a, b []float64) {
	need(len(a) == len(dst) && len(b) == len(dst))
	s.mul(dst, a, b)
}

// MulAdd sets dst[i] = a[i] + b[i]*c[i].
func (s *Set) MulAdd(dst, a, b, c []float64) {
	need(len(a) == len(dst) && len(b) == len(dst) && len(c) == len(dst))
	s.mulAdd(dst, a, b, c)
}

// MulAddTwice adds b[i]*c[i] to sum[i], and sets ahead[i] to that plus b[i]*c[i] again.
func (s *Set) MulAddTwice(sum, ahead, b, c []float64) {
	need(len(ahead) == len(sum) && len(b) == len(sum) && len(c) == len(sum))
	s.mulAddTwice(sum, ahead, b, c)
}

// Scale sets dst[i] = factor * a[i].
func (s *Set) Scale(dst []float64, factor float64, a []float64) {
	need(len(a) == len(dst))
	s.scale(dst, a, factor)
}

// Dot returns the sum of a[i] * b[i].
func (s *Set) Dot(a, b []float64) float64 {
	need(len(a) == len(b))
	return s.dot(a, b)
}

// MinMax returns the least and greatest value of a, which must not be empty.
// Both are NaN if any value is NaN or infinite.
func (s *Set) MinMax(a []float64) (lo, hi float64) {
	need(len(a) > 0)
	return s.minMax(a)
}

// MinMax32 is [Set.MinMax] in float32.
func (s *Set) MinMax32(a []float32) (lo, hi float32) {
	need(len(a) > 0)
	return s.minMax32(a)
}

// Narrow sets dst[i] = float32(a[i]).
func (s *Set) Narrow(dst []float32, a []float64) {
	need(len(a) == len(dst))
	s.narrow(dst, a)
}

// Widen sets dst[i] = float64(a[i]).
func (s *Set) Widen(dst []float64, a []float32) {
	need(len(a) == len(dst))
	s.widen(dst, a)
}
