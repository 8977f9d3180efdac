//go:build !purego

package kernel

import "github.com/klauspost/cpuid/v2"

func assembled() (sets []*Set) {
	if !cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		return nil
	}
	avx2 := &Set{name: "avx2", width: 4, routines: routinesAVX2()}
	if cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.BMI2) {
		sets = append(sets, &Set{name: "avx512", width: 8, half: avx2, routines: routinesAVX512()})
	}
	return append(sets, avx2)
}
