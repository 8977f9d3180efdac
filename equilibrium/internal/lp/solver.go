package lp

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// A Solver is the simplex method with rows and columns generated as needed.
// It keeps its basis, so after the program gains columns or changes its
// objective, the next solve starts from the last answer.
type Solver struct {
	// MaxWork, if positive, is about the most tableau cells that a solve updates before it gives [ErrSlow].
	MaxWork float64

	master
	shortlist   Shortlist
	x, y        sparse
	old, fresh  []int
	whole       bool    // every row and column is held
	top         float64 // the largest entry of c - y A
	pricedAt    int
	rounds      int
	latest      sparse // the last x that met all rows
	smallFloats [256]float64
	smallInts   [128]int
	smallLabels [48]variable
}

const (
	firstGive = 1e-6
	// A batch of new rows or columns is this many, plus a share of the basis.
	leastBatch = 48
	maxRepairs = 8
)

// NewMaximizer returns a solver that maximises c·x subject to A x <= 0, which some mixture must satisfy.
func NewMaximizer(kernels *kernel.Set, program Program) *Solver {
	s := &Solver{}
	s.kernels, s.shortlist.kernels, s.program = kernels, kernels, program
	// A tiny program then needs no further allocation.
	floats, ints := s.smallFloats[:], s.smallInts[:]
	s.entries, s.x.values, s.y.values, s.lengths = floats[:0:32], floats[32:32:48], floats[48:48:64], floats[64:64:96]
	s.cells = floats[96:]
	s.x.indices, s.y.indices, s.old, s.fresh = ints[:0:32], ints[32:32:64], ints[64:64:96], ints[96:96]
	s.basic, s.nonbasic = s.smallLabels[:0:24], s.smallLabels[24:24]
	return s
}

// NewMinimax returns a solver that minimises the largest entry of A x. The program's objective must be zero.
func NewMinimax(kernels *kernel.Set, program Program) *Solver {
	s := NewMaximizer(kernels, program)
	s.shift, s.limit = 2, 1
	return s
}

func (s *Solver) minimax() bool { return s.limit != 0 }

// HoldAll says that these are all the program's rows and columns. For a small
// program that is quicker than finding them a few at a time.
func (s *Solver) HoldAll(rows, columns []int) {
	s.whole = true
	s.start(rows, columns)
}

// start puts all weight on the best column, which makes every cost feasible.
func (s *Solver) start(rows, columns []int) {
	s.restart(rows, columns)
	costs := s.row(truth)[border:]
	s.pivot(len(s.basic)-1, border+slices.Index(costs, slices.Min(costs)))
}

// Solve returns the optimum of a program with at least one column. With an
// error, be it the context's, [ErrSlow], [ErrTooLarge] or [ErrInexact], the solution is
// the best that was found, and its figures are still true.
func (s *Solver) Solve(ctx context.Context) (Solution, error) {
	s.prepare()
	for repairs := 0; ; repairs++ {
		err := s.generate(ctx.Done())
		if err == nil {
			solution := s.solution(&s.x)
			if solution.Optimal() {
				return solution, nil
			}
			err = errDrift
		}
		switch {
		case errors.Is(err, errStopped):
			return s.bestSoFar(), ctx.Err()
		case !errors.Is(err, errDrift):
			return s.bestSoFar(), err
		case repairs == maxRepairs:
			return s.bestSoFar(), ErrInexact
		case repairs == 0:
			s.refresh()
		default:
			s.rebuild()
		}
		s.pricedAt = -1
	}
}

func (s *Solver) prepare() {
	warm := s.rounds > 0
	s.rounds, s.work, s.pricedAt, s.latest.indices = 0, 0, -1, s.latest.indices[:0]
	if !s.whole && !s.minimax() {
		s.give = firstGive
	}
	switch {
	case warm:
		s.refresh()
	case !s.whole:
		s.priceColumns(2*leastBatch, math.Inf(-1))
		s.start(nil, s.shortlist.appendNew(s.fresh[:0], nil))
	}
}

// generate optimises the master, and extends it until no other row or column matters.
func (s *Solver) generate(done <-chan struct{}) error {
	for {
		s.rounds++
		if err := s.optimize(done); err != nil {
			return err
		}
		if s.pivots-s.refinedAt > 50+len(s.basic) {
			s.refresh()
			continue
		}
		s.x.read(s.basic, s.down(truth), false)
		grown, err := s.grow(done)
		switch {
		case err != nil:
			return err
		case grown:
		case s.give == 0:
			return nil
		default:
			s.give = 0
			s.refresh()
		}
	}
}

// grow adds the rows that x violates or, if there are none, the columns that would improve it.
func (s *Solver) grow(done <-chan struct{}) (bool, error) {
	support := len(s.x.indices)
	batch := leastBatch + support/4
	// Ever less is dropped, so that nothing can come and go for ever.
	keep := batch + s.rounds/4
	if !s.whole {
		side := float64(max(len(s.basic), len(s.nonbasic)) + batch)
		if s.MaxWork > 0 && s.work > s.MaxWork {
			return false, ErrSlow
		}
		if !memory.Fits(8 * 3 * side * side) {
			return false, ErrTooLarge
		}
		if closed(done) {
			return false, errStopped
		}
		s.shortlist.reset(batch, s.limit-s.shift*s.x.sum+2*s.give+2*feasibilityTolerance)
		s.program.PriceRows(&s.shortlist, s.x.indices, s.x.values)
		if s.chooseNew(true) {
			s.dropRows(keep)
			s.addRows(s.fresh)
			return true, nil
		}
		s.latest = sparse{append(s.latest.indices[:0], s.x.indices...), append(s.latest.values[:0], s.x.values...), s.x.sum}
	}
	if s.pricedAt == s.pivots {
		return false, nil
	}
	s.y.read(s.nonbasic, s.across(truth), true)
	floor := s.shift*s.y.sum - 1 + 1e-10 + 1e-15*s.y.sum
	if j := slices.Index(s.nonbasic, sumSlack); j >= 0 {
		floor += s.at(truth, j)
	}
	s.priceColumns(batch, floor)
	s.pricedAt = s.pivots
	if !s.chooseNew(false) {
		return false, nil
	}
	s.dropColumns(keep)
	s.addColumns(s.fresh)
	s.pricedAt = -1
	return true, nil
}

func (s *Solver) priceColumns(batch int, floor float64) {
	s.shortlist.reset(batch, floor)
	s.program.PriceColumns(&s.shortlist, s.y.indices, s.y.values)
	s.top = s.shortlist.top
}

// chooseNew sets fresh to the rows or columns of the shortlist that are not held, and reports whether there are any.
func (s *Solver) chooseNew(rows bool) bool {
	if len(s.shortlist.entries) == 0 {
		return false
	}
	s.old = s.held(s.old[:0], rows)
	s.fresh = s.shortlist.appendNew(s.fresh[:0], s.old)
	return len(s.fresh) > 0
}

// bestSoFar is the last mixture that met every row or, failing that, the one in the tableau.
func (s *Solver) bestSoFar() Solution {
	if s.pricedAt < 0 {
		s.priceColumns(1, math.Inf(1))
	}
	if len(s.latest.indices) > 0 {
		return s.solution(&s.latest)
	}
	if s.x.read(s.basic, s.down(truth), false); len(s.x.indices) == 0 || math.IsInf(s.x.sum, 0) {
		s.x = sparse{s.held(nil, false)[:1], []float64{1}, 1}
	}
	return s.solution(&s.x)
}

// solution measures x and the last duals priced against the program, trusting nothing in the tableau.
func (s *Solver) solution(x *sparse) Solution {
	support := len(x.indices)
	indices := slices.Concat(x.indices, s.y.indices)
	values := slices.Concat(x.values, s.y.values)
	solution := Solution{
		Columns: indices[:support:support], Weights: values[:support:support],
		Rows: indices[support:], Duals: values[support:], Bound: s.top,
	}
	for k, j := range solution.Columns {
		solution.Weights[k] /= x.sum
		solution.Value += solution.Weights[k] * s.program.Column(nil, j, nil)
	}
	s.shortlist.reset(1, math.Inf(1))
	s.program.PriceRows(&s.shortlist, solution.Columns, solution.Weights)
	largest := s.shortlist.top
	switch {
	case support == 0:
		solution.Excess = math.Inf(1)
	case s.minimax() && s.y.sum > 0:
		s.kernels.Scale(solution.Duals, 1/s.y.sum, solution.Duals)
		solution.Value, solution.Bound = largest, -s.top/s.y.sum
	case s.minimax():
		solution.Value, solution.Bound = largest, -1
	default:
		solution.Excess = max(largest, 0)
	}
	return solution
}

// Pivots counts the simplex steps taken so far.
func (s *Solver) Pivots() int { return s.pivots }
