// Package interior is a primal-dual interior-point method for
//
//	maximise f(x)  subject to  A x <= b,  x >= 0
//
// where f is concave and separable. It suits programs whose answers have a large
// support, and whose matrix is quicker to multiply by than to store.
//
// The method is Mehrotra's predictor and corrector. It never says that it is
// done: the caller steps it, and judges each point by a certificate of its own.
package interior

import (
	"context"
	"errors"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// A Matrix is the constraint matrix A, whose last row sums x.
type Matrix interface {
	// Apply sets dst to A x, and Price sets it to -y A.
	Apply(dst, x []float64)
	Price(dst, y []float64)
	// RowSquares and ColumnSquares estimate weighted sums of squared entries,
	// along each row and each column. Only speed depends on them.
	RowSquares(dst, weights []float64)
	ColumnSquares(dst, weights []float64)
	// AppendColumn appends the entries of a column, and their rows in ascending order.
	AppendColumn(rows []int32, values []float64, j int) ([]int32, []float64)
	// Work is the cost of an Apply and a Price, in multiply-adds of a matrix product.
	Work() float64
}

// A Program is what to solve.
type Program struct {
	Matrix
	Limits []float64 // b
	// Slopes sets the gradient of f at x, and its second derivatives negated.
	Slopes func(gradient, curvature, x []float64)
	Linear bool
}

// errStalled says that rounding allows no further progress.
var errStalled = errors.New("the interior-point method has stalled")

// A side is the columns, with x and their reduced costs, or the rows, with y
// and their slacks. The optimum has v >= 0, w >= 0 and v w = 0 on both, with
// each side's w an affine function of the other's v: one statement serves both.
type side struct {
	v, w, dv, dw []float64
	predicted    []float64 // where the predictor would take v
	// residual is what w should be less what it is, and curvature its derivative by v.
	residual, curvature []float64
	// The Newton system is dv/ease + couple(other side's dv) = pull.
	ease, pull, target []float64
	couple             func(dst, other []float64)
	squares            func(dst, weights []float64)
}

func newSide(v, w []float64) side {
	s := side{v: v, w: w}
	for _, vector := range []*[]float64{&s.dv, &s.dw, &s.predicted, &s.residual, &s.curvature, &s.ease, &s.pull, &s.target} {
		*vector = make([]float64, len(v))
	}
	return s
}

// VectorsPerSide is how many vectors a solver keeps of each of the two lengths, at most.
const VectorsPerSide = 20

// A Solver holds the current point.
type Solver struct {
	program       Program
	kernels       *kernel.Set
	columns, rows side
	newton        newton
	steps, crawls int
}

// New starts from positive x, reduced costs, y and slacks, and takes over those slices.
func New(kernels *kernel.Set, program Program, x, costs, y, slacks []float64) *Solver {
	s := &Solver{program: program, kernels: kernels, columns: newSide(x, costs), rows: newSide(y, slacks)}
	s.columns.squares, s.rows.squares = program.ColumnSquares, program.RowSquares
	s.columns.couple = func(dst, y []float64) { program.Price(dst, y); kernels.Scale(dst, -1, dst) }
	s.rows.couple = func(dst, x []float64) { program.Apply(dst, x); kernels.Scale(dst, -1, dst) }
	s.newton.init(s)
	return s
}

// Point is the current x and y.
func (s *Solver) Point() (x, y []float64) { return s.columns.v, s.rows.v }

// Prediction is where the last step expected x and y to end up. It has exact
// zeros, and near the end it is far closer to the optimum than the point is.
func (s *Solver) Prediction() (x, y []float64) { return s.columns.predicted, s.rows.predicted }

// Gap is the sum of the products v w, which is the duality gap at a feasible point.
func (s *Solver) Gap() float64 {
	return s.kernels.Dot(s.columns.v, s.columns.w) + s.kernels.Dot(s.rows.v, s.rows.w)
}

// Work is the cost of the steps so far, in the units of [Matrix.Work].
func (s *Solver) Work() float64 { return s.newton.work }

func (s *Solver) sides() [2]*side { return [2]*side{&s.columns, &s.rows} }

// Step moves to the next point.
func (s *Solver) Step(ctx context.Context) error {
	gap := s.Gap()
	if s.steps++; s.steps > 200 || s.crawls > 5 || !(gap > 1e-15) {
		return errStalled
	}
	mean := gap / float64(len(s.columns.v)+len(s.rows.v))
	s.linearize()
	if err := s.newton.prepare(ctx); err != nil {
		return err
	}
	if err := s.newton.solve(ctx, 0.3*mean); err != nil {
		return err
	}
	primal, dual := s.stepLengths(1)
	shrink := (s.columns.gapAfter(primal, dual) + s.rows.gapAfter(dual, primal)) / gap
	for _, side := range s.sides() {
		side.correct(min(shrink*shrink, 1) * mean)
	}
	if err := s.newton.solve(ctx, max(min(shrink, 0.3), 0.01)*mean); err != nil {
		return err
	}
	primal, dual = s.stepLengths(max(0.95, min(1-shrink, 0.999)))
	if math.IsNaN(s.columns.gapAfter(primal, dual) + s.rows.gapAfter(dual, primal)) {
		return errStalled
	}
	if max(primal, dual) < 0.01 {
		s.crawls++
	}
	s.columns.move(s.kernels, primal, dual)
	s.rows.move(s.kernels, dual, primal)
	return nil
}

// linearize sets up the predictor's Newton system.
func (s *Solver) linearize() {
	columns, rows := &s.columns, &s.rows
	gradient := columns.pull
	s.program.Slopes(gradient, columns.curvature, columns.v)
	columns.couple(columns.residual, rows.v)
	s.kernels.AddScaled(columns.residual, columns.residual, -1, gradient)
	rows.couple(rows.residual, columns.v)
	s.kernels.Add(rows.residual, rows.residual, s.program.Limits)
	for _, side := range s.sides() {
		for i, v := range side.v {
			w := side.w[i]
			side.residual[i] -= w
			side.ease[i] = v / (w + v*side.curvature[i])
			side.target[i], side.pull[i], side.dv[i] = -v*w, -w-side.residual[i], 0
		}
	}
}

// correct records the prediction, and aims for products v w of the given size, allowing for the predictor's curvature.
func (s *side) correct(product float64) {
	for i, v := range s.v {
		w, dv, dw := s.w[i], s.dv[i], s.dw[i]
		// Of v and w, the one that falls faster is on its way to zero.
		if s.predicted[i] = 0; dv*w > dw*v {
			s.predicted[i] = max(v+dv, 0)
		}
		s.target[i] = product - v*w - dv*dw
		s.pull[i] = s.target[i]/v - s.residual[i]
	}
}

// stepLengths goes the given part of the way to the boundary, and no further than 1.
func (s *Solver) stepLengths(part float64) (primal, dual float64) {
	primal = min(1, part*min(reach(s.columns.v, s.columns.dv), reach(s.rows.w, s.rows.dw)))
	dual = min(1, part*min(reach(s.rows.v, s.rows.dv), reach(s.columns.w, s.columns.dw)))
	if !s.program.Linear {
		primal = min(primal, dual)
		dual = primal
	}
	return primal, dual
}

func reach(v, dv []float64) float64 {
	step := 2.0
	for i, change := range dv {
		if v[i]+step*change < 0 {
			step = -v[i] / change
		}
	}
	return step
}

func (s *side) gapAfter(vStep, wStep float64) (gap float64) {
	for i, v := range s.v {
		gap += (v + vStep*s.dv[i]) * (s.w[i] + wStep*s.dw[i])
	}
	return gap
}

func (s *side) move(k *kernel.Set, vStep, wStep float64) {
	k.AddScaled(s.v, s.v, vStep, s.dv)
	k.AddScaled(s.w, s.w, wStep, s.dw)
}
