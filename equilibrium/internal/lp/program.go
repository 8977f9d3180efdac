// Package lp solves linear programs over mixtures: it finds a probability
// vector x for the columns of a matrix A that maximises c·x subject to
// A x <= 0, or that minimises the largest entry of A x.
//
// A may be far too large to store. The solver holds only the rows and columns
// that matter, and asks a [Program] for the rest. Every answer is checked
// against the whole program and comes with the dual bound that proves it.
package lp

import (
	"errors"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// A Program is a matrix A with entries in [-1, 1] and an objective c in [0, 1].
// It numbers its rows and columns as it likes, from 0 up.
type Program interface {
	// Column sets dst[i] to A[rows[i], j] and returns c[j].
	Column(dst []float64, j int, rows []int) float64
	// PriceRows offers each entry of A x, where x is zero outside the columns
	// listed. It may offer fewer, as long as the largest is among them.
	PriceRows(best *Shortlist, columns []int, x []float64)
	// PriceColumns offers each entry of c - y A, where y is zero outside the rows listed.
	PriceColumns(best *Shortlist, rows []int, y []float64)
}

// A Solution is a mixture of columns and the proof of how good it is.
type Solution struct {
	Columns []int     // in increasing order
	Weights []float64 // positive, and summing to 1
	Excess  float64   // in a maximisation, the largest entry of A x if that is positive
	Value   float64   // c·x, or for a minimax the largest entry of A x
	Bound   float64   // no mixture that is allowed has a better value

	// Bound is the largest entry of c - y A for this y, or for a minimax the least of y A.
	Rows  []int
	Duals []float64
}

// Optimal reports whether the solution is feasible and meets its bound, up to rounding.
func (s *Solution) Optimal() bool { return s.Excess <= 1e-10 && s.MeetsBound() }

// MeetsBound reports whether the value is the bound, up to rounding.
func (s *Solution) MeetsBound() bool { return math.Abs(s.Bound-s.Value) <= 1e-8 }

var (
	// ErrInexact says that rounding kept a solution from passing its check.
	ErrInexact = errors.New("the linear program is too ill-conditioned to solve exactly")
	// ErrTooLarge says that a solution needs more columns than the solver may hold.
	ErrTooLarge = errors.New("the linear program is too large to solve exactly")

	// ErrSlow says that [Solver.MaxWork] has been spent.
	ErrSlow = errors.New("the simplex method has used up its work")

	errDrift = errors.New("the tableau has drifted")
)

// A Matrix is a Program that stores its columns and has no objective.
type Matrix struct {
	kernels *kernel.Set
	columns [][]float64
	dense   []float64 // one value for each row
}

// NewMatrix returns a matrix of no columns.
func NewMatrix(kernels *kernel.Set, rows int) *Matrix {
	return &Matrix{kernels: kernels, dense: make([]float64, rows)}
}

// Append adds a copy of the column. It panics if the length is wrong.
func (m *Matrix) Append(column []float64) {
	if len(column) != len(m.dense) {
		panic("lp: column of the wrong length")
	}
	m.columns = append(m.columns, append([]float64(nil), column...))
}

// Column implements [Program].
func (m *Matrix) Column(dst []float64, j int, rows []int) float64 {
	column := m.columns[j]
	for i, r := range rows {
		dst[i] = column[r]
	}
	return 0
}

// PriceRows implements [Program].
func (m *Matrix) PriceRows(best *Shortlist, columns []int, x []float64) {
	clear(m.dense)
	for i, j := range columns {
		m.kernels.AddScaled(m.dense, m.dense, x[i], m.columns[j])
	}
	best.OfferAll(0, m.dense)
}

// PriceColumns implements [Program].
func (m *Matrix) PriceColumns(best *Shortlist, rows []int, y []float64) {
	clear(m.dense)
	for i, r := range rows {
		m.dense[r] = y[i]
	}
	for j, column := range m.columns {
		best.Offer(j, -m.kernels.Dot(m.dense, column))
	}
}
