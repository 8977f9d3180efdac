// Package kernel holds the vector primitives under Hindsight. They know
// nothing of games.
//
// A [Set] is one implementation of them all: AVX-512, AVX2, NEON or portable
// Go. Sets agree up to rounding, and each gives the same bits on every call.
//
// Throughout the package the destination comes first, and a length that does
// not fit is a bug in the caller, so it panics. An element-wise routine may be
// given the same slice as destination and source; no other overlap is allowed.
package kernel

//go:generate go -C _gen run . -out ../kernel_amd64.s

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
)

// A Set is the routines for one instruction set. It is safe for concurrent use.
type Set struct {
	name  string
	width int
	// half is the set with vectors half as wide, if the processor has one.
	half *Set
	routines
}

// Name is "avx512", "avx2", "neon" or "go".
func (s *Set) Name() string { return s.name }

// Width is the number of float64 values in one of the set's vectors.
func (s *Set) Width() int { return s.width }

// Pad rounds n up to a whole number of vectors.
func (s *Set) Pad(n int) int { return (n + s.width - 1) &^ (s.width - 1) }

// Fitting is the set with vectors half as wide, if there is one and n values fit in such a vector. Otherwise it is s.
func (s *Set) Fitting(n int) *Set {
	if s.half != nil && n <= s.half.width {
		return s.half
	}
	return s
}

// supported is fixed at start-up, fastest first.
var supported = append(assembled(), &Set{name: "go", width: 1, routines: portable()})

// Supported lists the sets that this build can run on this CPU, fastest first.
func Supported() []*Set { return slices.Clone(supported) }

// Best is the fastest supported set.
func Best() *Set { return supported[0] }

// Names lists every set that exists, supported here or not.
func Names() []string { return []string{"avx512", "avx2", "neon", "go"} }

// Named finds a set by its name; "auto" and "" mean [Best].
func Named(name string) (*Set, error) {
	name = strings.ToLower(name)
	if name == "" || name == "auto" {
		return Best(), nil
	}
	var available []string
	for _, s := range supported {
		if s.name == name {
			return s, nil
		}
		available = append(available, s.name)
	}
	choices := "auto, " + strings.Join(available, ", ")
	if slices.Contains(Names(), name) {
		return nil, fault.Input("kernel %s cannot run on this CPU or in this build; choose from %s", name, choices)
	}
	return nil, fault.Input("unknown kernel %q; choose from %s", name, choices)
}

func need(fits bool) {
	if !fits {
		panic("kernel: lengths do not fit")
	}
}
