package exact

import (
	"context"
	"errors"
	"math"

	"github.com/hindsight/hindsight/equilibrium/internal/interior"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/internal/memory"
)

// limits returns the right-hand sides. The slack of a CE is shared equally
// among the actions that a player may be told, so that their gains add up to no more.
func (o *operator) limits(slack float64) []float64 {
	limits := make([]float64, o.height())
	for k, row := range o.rows {
		i, _, _ := o.deviation(row)
		limits[k] = slack / float64(o.groups(&o.players[i]))
	}
	limits[len(o.rows)] = 1
	return limits
}

func (m *incentives) barrierFits() bool {
	return memory.Fits(m.vectorBytes(interior.VectorsPerSide+len(m.players), interior.VectorsPerSide))
}

// explain turns the interior-point method's errors into those that callers know.
func explain(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, interior.ErrTooLarge):
		return lp.ErrTooLarge
	}
	return lp.ErrInexact
}

// newBarrier starts the interior-point method from the uniform distribution.
// The sum of x is only bounded by 1, so the objective must reward it: by about
// reward for each unit, and by enough for the bound to be tight.
func (o *operator) newBarrier(program interior.Program, reward float64) *interior.Solver {
	program.Matrix = o
	share := 1 / float64(o.profiles)
	x, y, slacks := filled(o.profiles, share), make([]float64, o.height()), make([]float64, o.height())
	o.Apply(y, x)
	o.RowSquares(slacks, x)
	for k, gain := range y {
		slacks[k] += math.Abs(program.Limits[k] - gain)
		y[k] = share / slacks[k]
	}
	y[len(o.rows)], slacks[len(o.rows)] = reward+1, share/(reward+1)
	return interior.New(o.kernels, program, x, filled(o.profiles, 1), y, slacks)
}

// maximizeInside solves the linear program by the interior-point method. With
// an error, it returns the better of its last point and the given solution.
func (p *Problem) maximizeInside(ctx context.Context, fallback lp.Solution) (lp.Solution, error) {
	fallbackGap := p.gap
	o, err := newOperator(&p.incentives)
	if err != nil {
		return fallback, lp.ErrTooLarge
	}
	values, rewards := make([]float64, p.profiles), make([]float64, p.profiles)
	p.setPrices(nil, nil)
	for first, n := 0, p.blockSize(); first < len(values); first += n {
		p.score(values[first:first+n], first)
	}
	// In a nearly zero-sum game welfare varies far less than the payoffs do.
	least, most := p.kernels.MinMax(values)
	span := max(most-least, 1e-4)
	for s, value := range values {
		rewards[s] = 1 + (value-least)/span
	}
	solver := o.newBarrier(interior.Program{
		Limits: o.limits(0), Linear: true,
		Slopes: func(gradient, _, _ []float64) { copy(gradient, rewards) },
	}, 2)
	for err == nil {
		if err = solver.Step(ctx); err == nil && solver.Gap() < 1e-6 {
			x, y := solver.Prediction()
			if solution := p.measure(o, x, y, values, span); solution.Optimal() && p.gap <= MaxGap {
				return solution, nil
			}
		}
	}
	err = explain(ctx, err)
	x, y := solver.Point()
	if solution := p.measure(o, x, y, values, span); p.gap < fallbackGap {
		return solution, err
	}
	p.gap = fallbackGap
	return fallback, err
}

// measure makes a solution of x, and of y times a factor, and sets the gap.
func (p *Problem) measure(o *operator, x, y, values []float64, factor float64) lp.Solution {
	var s lp.Solution
	sum := o.sum(x)
	for profile, weight := range x {
		if weight > 0 {
			s.Columns, s.Weights = append(s.Columns, profile), append(s.Weights, weight/sum)
		}
	}
	gains, scores := make([]float64, o.height()), make([]float64, o.profiles)
	o.Apply(gains, x)
	p.gap, s.Value = o.gap, p.kernels.Dot(x, values)/sum
	for _, gain := range gains[:len(o.rows)] {
		s.Excess = max(s.Excess, gain/sum)
	}
	duals := make([]float64, o.height())
	s.Rows, s.Duals = o.rows, duals[:len(o.rows)]
	p.kernels.Scale(s.Duals, factor, y[:len(o.rows)])
	o.Price(scores, duals)
	p.kernels.Add(scores, scores, values)
	_, s.Bound = p.kernels.MinMax(scores)
	return s
}
