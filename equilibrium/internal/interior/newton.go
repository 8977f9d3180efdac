package interior

import (
	"context"
	"math"
)

// newton solves the Newton system. Eliminating the longer side leaves a
// positive definite system on the shorter, for conjugate gradients.
type newton struct {
	preconditioner
	miss, direction, image, smoothed []float64 // on the short side
	iterations                       int       // since the preconditioner was made
}

func (n *newton) init(s *Solver) {
	short, long := &s.rows, &s.columns
	if len(long.v) < len(short.v) {
		short, long = long, short
	}
	n.preconditioner = newPreconditioner(s.kernels, s.program.Matrix, short, long, short == &s.rows)
	for _, vector := range []*[]float64{&n.miss, &n.direction, &n.image, &n.smoothed} {
		*vector = make([]float64, len(n.short.v))
	}
}

// prepare makes the preconditioner for a new point.
func (n *newton) prepare(ctx context.Context) error {
	n.balance(n.iterations)
	n.iterations = 0
	return n.make(ctx)
}

// solve sets dv and dw on both sides, starting from the short side's dv. It
// may leave an error in each product v w of up to the tolerance.
func (n *newton) solve(ctx context.Context, tolerance float64) error {
	for {
		n.complete()
		converged, err := n.iterate(ctx, tolerance)
		if err != nil {
			return err
		}
		if converged || !n.tighten() {
			break
		}
		n.iterations = 0
		if err := n.make(ctx); err != nil {
			return err
		}
	}
	n.complete()
	for i, v := range n.short.v {
		// Within the tolerance, feasibility is kept exact at the cost of centrality.
		s, room := n.short, tolerance/v
		s.dw[i] = (s.target[i]-s.w[i]*s.dv[i])/v - max(-room, min(n.miss[i], room))
	}
	return nil
}

// complete finds the long side's step from the short side's, and what the short side's equations miss by.
func (n *newton) complete() {
	short, long := n.short, n.long
	n.work += 2 * n.matrix.Work()
	long.couple(n.spread, short.dv)
	for i, coupled := range n.spread {
		long.dv[i] = long.ease[i] * (long.pull[i] - coupled)
		long.dw[i] = long.residual[i] + coupled + long.curvature[i]*long.dv[i]
	}
	short.couple(n.miss, long.dv)
	for i, coupled := range n.miss {
		n.miss[i] = short.pull[i] - coupled - short.dv[i]/short.ease[i]
	}
}

func (n *newton) converged(tolerance float64) bool {
	const rounding = 1e-15
	for i, v := range n.short.v {
		if miss := math.Abs(n.miss[i]); miss*v > tolerance && miss > rounding {
			return false
		}
	}
	return true
}

func (n *newton) coreSettled(tolerance float64) bool {
	for _, i := range n.core {
		if math.Abs(n.miss[i])*n.short.v[i] > tolerance/10 {
			return false
		}
	}
	return true
}

// iterate runs conjugate gradients until a better preconditioner would be cheaper than going on.
func (n *newton) iterate(ctx context.Context, tolerance float64) (bool, error) {
	k, short := n.kernels, n.short
	clear(n.direction)
	previous := 1.0
	for range n.patience() {
		if err := ctx.Err(); err != nil || n.converged(tolerance) {
			return err == nil, err
		}
		n.iterations++
		n.work += n.iterationWork()
		n.apply(n.smoothed, n.miss, n.factored && n.coreSettled(tolerance))
		size := k.Dot(n.smoothed, n.miss)
		k.AddScaled(n.direction, n.smoothed, size/previous, n.direction)
		previous = size

		n.couple(n.image, n.direction)
		for i, coupled := range n.image {
			n.image[i] = n.direction[i]/short.ease[i] - coupled
		}
		step := size / k.Dot(n.direction, n.image)
		if !(step > 0) || math.IsInf(step, 0) {
			break
		}
		k.AddScaled(short.dv, short.dv, step, n.direction)
		k.AddScaled(n.miss, n.miss, -step, n.image)
	}
	return n.converged(tolerance), nil
}
