package lp

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// Shortlist keeps the highest scores offered to it, above a floor.
type Shortlist struct {
	kernels    *kernel.Set
	size       int
	floor, top float64
	entries    []scored
}

type scored struct {
	index int
	score float64
}

func (s *Shortlist) reset(size int, floor float64) {
	s.size, s.floor, s.top, s.entries = size, floor, math.Inf(-1), s.entries[:0]
}

// Offer proposes one index.
func (s *Shortlist) Offer(index int, score float64) {
	if score > s.top {
		s.top = score
	}
	if score > s.floor {
		s.keep(index, score)
	}
}

// OfferAll proposes consecutive indices, from first on.
func (s *Shortlist) OfferAll(first int, scores []float64) {
	const run = 64 // most runs hold nothing above the floor
	for ; len(scores) > 0; first += run {
		n := min(run, len(scores))
		_, top := s.kernels.MinMax(scores[:n])
		s.top = max(s.top, top)
		for i := 0; top > s.floor && i < n; i++ {
			if scores[i] > s.floor {
				s.keep(first+i, scores[i])
			}
		}
		scores = scores[n:]
	}
}

func (s *Shortlist) keep(index int, score float64) {
	if s.entries = append(s.entries, scored{index, score}); len(s.entries) >= 2*s.size {
		s.trim()
	}
}

// trim cuts the entries to the best size of them, by quickselect.
func (s *Shortlist) trim() {
	if len(s.entries) <= s.size {
		return
	}
	e, last := s.entries, s.size-1
	for low, high := 0, len(e)-1; low < high; {
		split, i, j := e[last].score, low, high
		for i <= j {
			for e[i].score > split {
				i++
			}
			for e[j].score < split {
				j--
			}
			if i <= j {
				e[i], e[j] = e[j], e[i]
				i, j = i+1, j-1
			}
		}
		if j < last {
			low = i
		}
		if last < i {
			high = j
		}
	}
	s.entries, s.floor = e[:s.size], e[last].score
}

// appendNew appends the chosen indices to dst in increasing order, but for those in the sorted list old.
func (s *Shortlist) appendNew(dst, old []int) []int {
	s.trim()
	from := len(dst)
	for _, e := range s.entries {
		if _, found := slices.BinarySearch(old, e.index); !found {
			dst = append(dst, e.index)
		}
	}
	slices.Sort(dst[from:])
	return dst
}
