//go:build !purego

package text

import "github.com/klauspost/cpuid/v2"

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1, cpuid.BMI2, cpuid.LZCNT)

// lookBack is how far before the end of a number runAVX2 loads.
const lookBack = 33

// scanRun is portableRun, on all the digits of a number at once where the processor can.
func scanRun(dst []float64, buf []byte, pos int, ends *endings, point byte) (n, next int) {
	if !hasAVX2 {
		return portableRun(dst, buf, pos, ends, point)
	}
	if pos < lookBack {
		return portableRun(dst[:min(1, len(dst))], buf, pos, ends, point)
	}
	return runAVX2(dst, buf, pos, ends, point)
}

//go:noescape
func runAVX2(dst []float64, buf []byte, pos int, ends *endings, point byte) (n, next int)
