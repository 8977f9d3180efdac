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
	// Nearly zero-sum games have large duals, and a start below them takes short steps.
	const cost = 10
	share := 1 / float64(o.profiles)
	x, y, slacks := filled(o.profiles, share), make([]float64, o.height()), make([]float64, o.height())
	o.Apply(y, x)
	o.RowSquares(slacks, x)
	for k, gain := range y {
		slacks[k] += math.Abs(program.Limits[k] - gain)
		y[k] = cost * share / slacks[k]
	}
	y[len(o.rows)], slacks[len(o.rows)] = reward+cost, cost*share/(reward+cost)
	return interior.New(o.kernels, program, x, filled(o.profiles, cost), y, slacks)
}
