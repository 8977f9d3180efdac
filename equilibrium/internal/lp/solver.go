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
	// MaxWork, if positive, is about the most tableau cells that a call updates before it gives [ErrSlow].
	MaxWork float64
	// ExtraColumns is how many more columns than usual to take from each pricing.
	ExtraColumns int

	master
	whole      bool // every row and column is held
	rounds     int
	shortlist  Shortlist
	old, fresh []int
	x, y       sparse
	// latest is the last x that met every row, and proof the duals that gave the best bound.
	latest, proof sparse
	proven        float64
	pricedAt      int // the count of pivots when pricing last found nothing
}

const (
	firstGive  = 1e-6
	leastBatch = 48
	maxRepairs = 8
	// A value this near its bound is not worth improving.
	nearEnough = 2e-9
)

// NewMaximizer returns a solver that maximises c·x subject to A x <= 0, which some mixture must satisfy.
func NewMaximizer(kernels *kernel.Set, program Program) *Solver {
	s := &Solver{}
	s.kernels, s.shortlist.kernels, s.program = kernels, kernels, program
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
	// All that a solve needs is cut from three allocations.
	height, width := border+len(rows)+1, border+len(columns)
	support := min(height, width)
	floats, ints, labels := make([]float64, (height+1)*width+height+2*support), make([]int, 2*support), make([]variable, height+width)
	s.cells, s.lengths, s.entries = cut(&floats, height*width), cut(&floats, width), cut(&floats, height)
	s.x = sparse{indices: cut(&ints, support), values: cut(&floats, support)}
	s.y = sparse{indices: ints, values: floats}
	s.basic, s.nonbasic, s.whole = cut(&labels, height), labels, true
	s.start(rows, columns)
}

func cut[T any](memory *[]T, n int) []T {
	piece := (*memory)[:n:n]
	*memory = (*memory)[n:]
	return piece
}

// start puts all weight on the best column, which makes every cost feasible.
func (s *Solver) start(rows, columns []int) {
	s.restart(rows, columns)
	costs := s.row(truth)[border:]
	s.pivot(len(s.basic)-1, border+slices.Index(costs, slices.Min(costs)))
}

// Solve returns the optimum of a program with at least one column. With an
// error, be it the context's, [ErrSlow], [ErrTooLarge] or [ErrInexact], the
// solution is the best that was found, and its figures are still true.
func (s *Solver) Solve(ctx context.Context) (Solution, error) {
	warm := s.rounds > 0
	s.rounds, s.pricedAt, s.proven = 0, -1, math.Inf(1)
	s.tolerance = firstTolerance
	s.y.clear()
	if !s.whole && !s.minimax() {
		s.give = firstGive
	}
	switch {
	case warm:
		s.refresh()
	case !s.whole:
		s.price(2*leastBatch+s.ExtraColumns, math.Inf(-1))
		s.start(nil, s.shortlist.appendNew(s.fresh[:0], nil))
	}
	return s.Resume(ctx)
}

// Resume goes on with a solve that stopped early. The program must not have changed.
func (s *Solver) Resume(ctx context.Context) (Solution, error) {
	s.work = 0
	for repairs := 0; ; repairs++ {
		err := s.generate(ctx)
		if err == nil {
			solution := s.solution(&s.x)
			// A minimax has no constraint to show drift by, so it gets a second look unless it is very near.
			if solution.Optimal() && (!s.minimax() || repairs > 1 || solution.Value-solution.Bound <= 5e-10) {
				return solution, nil
			}
			err = errDrift
		}
		switch {
		case !errors.Is(err, errDrift):
			return s.bestSoFar(), err
		case repairs == maxRepairs:
			return s.bestSoFar(), ErrInexact
		case repairs == 0:
			s.refresh()
		default:
			// An ill-conditioned basis cannot be as exact, and the check decides whether it has to be.
			s.tolerance = min(3*s.tolerance, 1e-8)
			s.rebuild()
		}
		s.pricedAt = -1
	}
}

// generate optimises the master, and extends it until no other row or column matters.
func (s *Solver) generate(ctx context.Context) error {
	for {
		s.rounds++
		if err := s.optimize(ctx); err != nil {
			return err
		}
		if s.pivots-s.refinedAt > 50+len(s.basic) {
			s.refresh()
			continue
		}
		if s.whole {
			s.x.read(s.basic, s.down(truth), false)
			s.y.read(s.nonbasic, s.across(truth), true)
			s.price(1, math.Inf(1))
			return nil
		}
		if err := s.mayGrow(ctx); err != nil {
			return err
		}
		if s.findRows() {
			s.dropRows(s.spare())
			s.addRows(s.fresh)
			continue
		}
		if len(s.x.indices) > 0 {
			s.latest.copyFrom(&s.x)
		}
		switch {
		case s.findColumns():
			s.dropColumns(s.spare() + s.ExtraColumns)
			s.addColumns(s.fresh)
		case s.give == 0:
			return nil
		default:
			s.tighten()
		}
	}
}

func (s *Solver) mayGrow(ctx context.Context) error {
	const copies = 3 // while the tableau grows
	switch height, width := float64(len(s.basic)+s.batch()), float64(len(s.nonbasic)+s.batch()); {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.MaxWork > 0 && s.work > s.MaxWork:
		return ErrSlow
	case !memory.Fits(8 * copies * height * width):
		return ErrTooLarge
	}
	return nil
}

// batch is how many rows or columns to add at a time.
func (s *Solver) batch() int { return leastBatch + len(s.x.indices)/4 }

// spare is how many idle rows or columns to keep. It grows, so that none can come and go for ever.
func (s *Solver) spare() int { return s.batch() + s.rounds/4 }

// tighten takes all the give away if x stays feasible without it. If not, it
// takes only a part: without any, the pivots to come would be degenerate.
func (s *Solver) tighten() {
	less := s.give / 8
	s.give = 0
	s.refresh()
	if less > 10*s.tolerance && (!s.feasible(s.down(truth)) || s.findRows()) {
		s.give = less
		s.refresh()
	}
}

// findRows sets fresh to rows that x violates, and reports whether there are any.
func (s *Solver) findRows() bool {
	s.x.read(s.basic, s.down(truth), false)
	s.shortlist.reset(s.batch(), s.limit-s.shift*s.x.sum+2*s.give+2*s.tolerance)
	s.program.PriceRows(&s.shortlist, s.x.indices, s.x.values)
	return s.chooseNew(true)
}

// findColumns sets fresh to columns that may improve x, and reports whether there are any.
func (s *Solver) findColumns() bool {
	if s.pricedAt == s.pivots || !s.minimax() && s.at(truth, truth)-1 >= s.proven-nearEnough {
		return false
	}
	s.y.read(s.nonbasic, s.across(truth), true)
	floor := s.shift*s.y.sum - 1 + 1e-10 + 1e-15*s.y.sum
	if j := slices.Index(s.nonbasic, sumSlack); j >= 0 {
		floor += s.at(truth, j)
	}
	s.price(s.batch()+s.ExtraColumns, floor)
	if s.chooseNew(false) {
		return true
	}
	s.pricedAt = s.pivots
	return false
}

// price shortlists columns by the duals y, and keeps those if they give the best bound yet.
func (s *Solver) price(batch int, floor float64) {
	s.shortlist.reset(batch, floor)
	s.program.PriceColumns(&s.shortlist, s.y.indices, s.y.values)
	bound := s.shortlist.top
	if s.minimax() {
		if bound /= s.y.sum; s.y.sum == 0 {
			bound = 1
		}
	}
	switch {
	case !(bound < s.proven):
	case s.whole:
		s.proven, s.proof = bound, s.y
	default:
		s.proven = bound
		s.proof.copyFrom(&s.y)
	}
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
	if math.IsInf(s.proven, 1) {
		s.y.clear()
		s.price(1, math.Inf(1))
	}
	if len(s.latest.indices) > 0 {
		return s.solution(&s.latest)
	}
	if s.x.read(s.basic, s.down(truth), false); len(s.x.indices) == 0 || math.IsInf(s.x.sum, 0) {
		s.x = sparse{s.held(nil, false)[:1], []float64{1}, 1}
	}
	return s.solution(&s.x)
}

// solution measures x against the program, trusting nothing in the tableau.
func (s *Solver) solution(x *sparse) Solution {
	support := len(x.indices)
	indices, values := slices.Concat(x.indices, s.proof.indices), slices.Concat(x.values, s.proof.values)
	solution := Solution{
		Columns: indices[:support:support], Weights: values[:support:support],
		Rows: indices[support:], Duals: values[support:], Bound: s.proven,
	}
	for k, j := range solution.Columns {
		solution.Weights[k] /= x.sum
		solution.Value += solution.Weights[k] * s.program.Column(nil, j, nil)
	}
	s.shortlist.reset(1, math.Inf(1))
	s.program.PriceRows(&s.shortlist, solution.Columns, solution.Weights)
	switch largest := s.shortlist.top; {
	case support == 0:
		solution.Excess = math.Inf(1)
	case s.minimax():
		s.kernels.Scale(solution.Duals, 1/s.proof.sum, solution.Duals)
		solution.Value, solution.Bound = largest, -s.proven
	default:
		solution.Excess = max(largest, 0)
	}
	return solution
}

// Work is the number of tableau cells that the last call updated.
func (s *Solver) Work() float64 { return s.work }
