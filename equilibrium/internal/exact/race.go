package exact

import (
	"cmp"
	"context"
	"errors"

	"github.com/hindsight/hindsight/equilibrium/internal/interior"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
)

// measured is a solution and its gap.
type measured struct {
	lp.Solution
	gap float64
}

// closeGap is a gap small enough that an unfinished answer is better judged by its value.
const closeGap = 1e-5

func (m *measured) beats(other *measured) bool {
	if max(m.gap, other.gap) <= closeGap {
		return m.Value > other.Value
	}
	return m.gap < other.gap
}

// race shares the work between the two methods until one is done, given where the simplex method stopped, and why.
func (p *Problem) race(ctx context.Context, best measured, err error) (lp.Solution, error) {
	inside := p.newLinearBarrier()
	var insideErr error
	credit := 0.0 // work that the simplex method may do
	for ctx.Err() == nil && (insideErr == nil || errors.Is(err, lp.ErrSlow)) {
		if insideErr == nil {
			before := inside.Work()
			if insideErr = inside.Step(ctx); insideErr == nil && inside.Gap() < 1e-6 {
				if found := inside.measure(inside.Prediction()); found.Optimal() && found.gap <= MaxGap {
					p.gap = found.gap
					return found.Solution, nil
				}
			}
			credit += simplexShare(&best) * (inside.Work() - before) / multiplyAddsPerCell
		}
		if errors.Is(err, lp.ErrSlow) && (credit > 0 || insideErr != nil) {
			if p.simplex.MaxWork = credit; insideErr != nil {
				p.simplex.MaxWork = 0
			}
			if best.Solution, err = p.simplex.Resume(ctx); err == nil {
				return best.Solution, nil
			}
			best.gap, credit = p.gap, credit-p.simplex.Work()
		}
	}
	last := inside.measure(inside.Point())
	bound := min(best.Bound, last.Bound)
	if last.beats(&best) {
		best = last
	}
	p.gap, best.Bound = best.gap, bound
	return best.Solution, cmp.Or(ctx.Err(), err)
}

// multiplyAddsPerCell is what updating a cell of the tableau costs.
const multiplyAddsPerCell = 8

// simplexShare is the simplex method's work for each unit of the other's. Near
// its bound it is far the likelier to finish first: what is left is a tail of
// tiny probabilities, which slows the interior-point method more.
func simplexShare(m *measured) float64 {
	if m.gap <= closeGap && m.Bound-m.Value <= 1e-4 {
		return 4
	}
	return 0.1
}

// linearBarrier is the interior-point method on the problem's linear objective.
type linearBarrier struct {
	*interior.Solver
	operator *operator
	// The method maximises values stretched from this span to 1.
	values []float64
	span   float64
}

func (p *Problem) newLinearBarrier() *linearBarrier {
	b := &linearBarrier{operator: makeOperator(&p.incentives), values: make([]float64, p.profiles)}
	p.setPrices(nil, nil)
	p.scoreAll(b.values)
	// In a nearly zero-sum game welfare varies far less than the payoffs do.
	least, most := p.kernels.MinMax(b.values)
	b.span = max(most-least, 1e-4)
	rewards := filled(p.profiles, 1-least/b.span)
	p.kernels.AddScaled(rewards, rewards, 1/b.span, b.values)
	b.Solver = b.operator.newBarrier(interior.Program{
		Limits: b.operator.limits(0), Linear: true,
		Slopes: func(gradient, _, _ []float64) { copy(gradient, rewards) },
	}, 2)
	return b
}

// measure makes a solution of the method's x and y.
func (b *linearBarrier) measure(x, y []float64) (m measured) {
	o := b.operator
	sum := o.sum(x)
	for profile, weight := range x {
		if weight > 0 {
			m.Columns, m.Weights = append(m.Columns, profile), append(m.Weights, weight/sum)
		}
	}
	gains, duals, scores := make([]float64, o.height()), make([]float64, o.height()), make([]float64, o.profiles)
	o.Apply(gains, x)
	m.gap, m.Value = o.gap, o.kernels.Dot(x, b.values)/sum
	for _, gain := range gains[:len(o.rows)] {
		m.Excess = max(m.Excess, gain/sum)
	}
	m.Rows, m.Duals = o.rows, duals[:len(o.rows)]
	o.kernels.Scale(m.Duals, b.span, y[:len(o.rows)])
	o.Price(scores, duals)
	o.kernels.Add(scores, scores, b.values)
	_, m.Bound = o.kernels.MinMax(scores)
	return m
}
