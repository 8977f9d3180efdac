package joint

import (
	"math/rand/v2"
	"sort"

	"github.com/hindsight/hindsight/internal/seeded"
)

// A Sampler draws pure profiles from a distribution. It is for one goroutine at a time.
type Sampler struct {
	from       Distribution
	cumulative []float64
	random     *rand.Rand
}

// NewSampler prepares to draw from d. The seed fixes the draws, on every machine.
func NewSampler(d Distribution, seed uint64) *Sampler {
	probabilities := probabilitiesOf(d)
	s := &Sampler{from: d, cumulative: make([]float64, len(probabilities)), random: rand.New(new(seeded.New(seed, 0)))}
	total := 0.0
	for i, p := range probabilities {
		total += p
		s.cumulative[i] = total
	}
	return s
}

// Sample draws an action for every player into dst, and returns it. A nil dst is allocated.
func (s *Sampler) Sample(dst []int) []int {
	if dst == nil {
		dst = make([]int, len(s.from.Actions()))
	}
	last := len(s.cumulative) - 1
	target := s.random.Float64() * s.cumulative[last]
	drawn := sort.Search(last, func(i int) bool { return s.cumulative[i] > target })
	switch d := s.from.(type) {
	case *Table:
		unravel(dst, d.Shape, drawn)
	case *Sparse:
		copy(dst, d.Profiles[drawn])
	case *Mixture:
		for player, strategy := range d.Profiles[drawn] {
			dst[player] = s.draw(strategy)
		}
	}
	return dst
}

func (s *Sampler) draw(strategy []float64) int {
	target, total := s.random.Float64()*sum(strategy), 0.0
	for a, p := range strategy {
		if total += p; total > target {
			return a
		}
	}
	return len(strategy) - 1
}
