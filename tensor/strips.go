package tensor

import (
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/kernel"
)

// strips are the first step of every player of a core. Each strip is a few
// columns, whose sums fit the registers, and is read strictly in order.
type strips[F kernel.Float] struct {
	payoffs []F
	combine func(*kernel.Set, []kernel.Combination[F])
	set     *kernel.Set
	// steps is a step for each strip. They are taken back and forth, if they do not fit the nearest cache.
	steps, reversed []kernel.Combination[F]

	team      *team
	reads     int
	takeStrip func(worker, strip int)
}

// nearestCache is about how many payoffs the first-level cache holds.
const nearestCache = 4096

// pack copies the core's payoffs, to be summed into each player's sums with the weights of their other half.
func (s *strips[F]) pack(c *core, t *Tensor, sums [][]F, weights func(*group) []F) {
	s.set = c.layout.Set()
	lanes := s.set.Width() * 8 / int(unsafe.Sizeof(F(0)))
	vectors := func(player int) int {
		kept, _ := c.root.halves(player)
		return (c.width(player, kept) + lanes - 1) / lanes
	}
	for player := range sums {
		_, other := c.root.halves(player)
		s.reads += other.size * vectors(player) * lanes
	}
	if len(s.payoffs) < s.reads {
		s.payoffs = kernel.Aligned[F](s.reads)
	}
	free := s.payoffs
	for player := range sums {
		rows, cols := c.offsets(t, player)
		_, other := c.root.halves(player)
		count := (vectors(player) + kernel.StripVectors - 1) / kernel.StripVectors
		for strip := range count {
			from, to := strip*vectors(player)/count*lanes, (strip+1)*vectors(player)/count*lanes
			s.steps = append(s.steps, kernel.NewCombination(sums[player][from:to], weights(other), free, to-from))
			copyGrid(free, to-from, t, player, rows, cols[from:min(to, len(cols))])
			free = free[len(rows)*(to-from):]
		}
	}
	switch {
	case s.reads >= threadWorthy:
		s.takeStrip = func(_, strip int) { s.combine(s.set, s.steps[strip:strip+1]) }
	case s.reads > nearestCache:
		s.reversed = slices.Clone(s.steps)
		slices.Reverse(s.reversed)
	}
}

// copyGrid copies the payoffs at every row's offset plus every column's into rows of dst, stride apart.
func copyGrid[F kernel.Float](dst []F, stride int, t *Tensor, player int, rows, cols []int) {
	switch u := t.source(player).(type) {
	case values[float32]:
		copyGridOf(dst, stride, u, rows, cols)
	case values[float64]:
		copyGridOf(dst, stride, u, rows, cols)
	}
}

func copyGridOf[To, From kernel.Float](dst []To, stride int, u []From, rows, cols []int) {
	for r, base := range rows {
		to, from := dst[r*stride:][:len(cols)], u[base:]
		for c, offset := range cols {
			to[c] = To(from[offset])
		}
	}
}

func (s *strips[F]) run() {
	if s.takeStrip != nil {
		s.team.crew.Turn()
		s.team.crew.Do(len(s.steps), s.takeStrip)
		return
	}
	s.combine(s.set, s.steps)
	if s.reversed != nil {
		s.steps, s.reversed = s.reversed, s.steps
	}
}
