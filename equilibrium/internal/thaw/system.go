package thaw

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A system is square linear equations, most of whose coefficients are 0.
type system struct {
	set *kernel.Set
	// Each row is its right side and then its coefficients.
	rows     [][]float64
	cells    []float64
	solution []float64
}

func (s *system) reset(n int) {
	s.cells, s.rows = append(s.cells[:0], make([]float64, n*(n+1))...), s.rows[:0]
	for row := range slices.Chunk(s.cells, n+1) {
		s.rows = append(s.rows, row)
	}
}

func (s *system) coefficient(equation, unknown int) *float64 { return &s.rows[equation][1+unknown] }

// solve makes the first equation equal 1 and the others 0. It eliminates the
// last unknown first: a cluster is nearly a tree, and its leaves fill in no zeros.
func (s *system) solve() (work int, ok bool) {
	n := len(s.rows)
	s.rows[0][0] = 1
	for last := n; last > 0; last-- {
		rows, best := s.rows[:last], 0
		for i, row := range rows {
			if math.Abs(row[last]) >= math.Abs(rows[best][last]) {
				best = i
			}
		}
		pivot := rows[best]
		if pivot[last] == 0 {
			return work, false
		}
		rows[best], rows[last-1] = rows[last-1], pivot
		for _, row := range rows[:last-1] {
			if row[last] != 0 {
				s.set.AddScaled(row[:last], row[:last], -row[last]/pivot[last], pivot[:last])
				work += last
			}
		}
	}
	s.solution = s.solution[:0]
	for k, row := range s.rows {
		s.solution = append(s.solution, (row[0]-s.set.Dot(row[1:k+1], s.solution))/row[k+1])
	}
	return work + 4*n*n, true
}
