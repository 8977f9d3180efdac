package exact

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/orbit"
	"github.com/hindsight/hindsight/kernel"
)

// An Approach closes in on some equilibrium with a probability for every
// profile. It plays the zero-sum game between a designer, who picks x, and a
// deviator, who puts weights y on the rows of A (Hart and Schmeidler, 1989).
//
// The equilibria and their multiples are a cone, so x need not add up to 1, and
// each move is a gradient step cut off at zero. From uniform play that is a
// short way in most games, however many profiles a vertex would have.
type Approach struct {
	*operator
	pace     orbit.Pace
	now, sum point
	// nextX and nextY are workspace, and lastGains holds A x as the round began.
	nextX, nextY, lastGains []float64
	averageGap              float64
}

// A point is x, y and A x, in one array.
type point struct{ all, x, y, gains []float64 }

func (o *operator) newPoint() point {
	all := kernel.Aligned[float64](o.profiles + 2*o.height())
	return point{all, all[:o.profiles], all[o.profiles:][:o.height()], all[o.profiles+o.height():]}
}

// NewApproach starts from uniform play, if that fits in memory.
func (p *Problem) NewApproach() (*Approach, error) {
	o, err := newOperator(&p.incentives)
	if err != nil {
		return nil, err
	}
	a := &Approach{
		operator: o, now: o.newPoint(), sum: o.newPoint(),
		nextX: make([]float64, o.profiles), nextY: make([]float64, o.height()), lastGains: make([]float64, o.height()),
	}
	a.Apply(a.now.gains, fill(a.now.x, 1))
	a.averageGap = a.gapOf(a.now.gains)
	a.pace.Step = 4 / math.Sqrt(float64(o.profiles))
	a.pace.Restart(a.averageGap)
	return a, nil
}

// Gap is the relative gap of [Approach.Answer], by the running sums.
func (a *Approach) Gap() float64 { return a.averageGap }

// Answer is the average since the last restart.
func (a *Approach) Answer() Answer {
	x := a.sum.x
	if a.pace.Total == 0 {
		x = a.now.x
	}
	x = slices.Clone(x)
	a.kernels.Scale(x, 1/a.operator.sum(x), x)
	return Answer{Probabilities: x, Gap: a.averageGap}
}

// Step lets the deviator move, and then the designer.
func (a *Approach) Step() {
	k, now := a.kernels, &a.now
	if a.pace.Due(a.averageGap) {
		k.Scale(now.all, 1/a.pace.Total, a.sum.all)
		clear(a.sum.all)
		a.pace.Restart(a.averageGap)
	}
	copy(a.lastGains, now.gains)
	copy(a.nextY, now.gains)
	a.nextY[len(a.rows)] = 0 // the row that sums x
	moved := a.move(now.y, a.nextY)
	a.Price(a.nextX, now.y)
	moved += a.move(now.x, a.nextX)
	a.Apply(now.gains, now.x)
	k.AddScaled(a.lastGains, a.lastGains, -1, now.gains)
	weight := a.pace.Round(moved/a.pace.Step, k.Dot(a.nextY, a.lastGains))
	k.AddScaled(a.sum.all, a.sum.all, weight, now.all)
	a.averageGap = a.gapOf(a.sum.gains)
}

// move steps v along a gradient, which it turns into the change made. It returns the squared length of that.
func (a *Approach) move(v, gradient []float64) (squares float64) {
	const run = 1024 // stays in the first-level cache
	next := a.zeros(run)
	for first := 0; first < len(v); first += run {
		n := min(run, len(v)-first)
		v, change, next := v[first:][:n], gradient[first:][:n], next[:n]
		a.kernels.Scale(next, a.pace.Step, change)
		a.kernels.AddPositive(next, v, next)
		a.kernels.AddScaled(change, next, -1, v)
		copy(v, next)
		squares += a.kernels.Dot(change, change)
	}
	return squares
}

// gapOf is the gap of the x for which these are A x.
func (o *operator) gapOf(gains []float64) float64 {
	worst, total := math.Inf(-1), gains[len(o.rows)]
	for i := range o.players {
		p, gain := &o.players[i], 0.0
		size := o.groupSize(p)
		for group := 0; group < o.groups(p) && size > 0; group++ {
			_, best := o.kernels.MinMax(gains[:size])
			if o.concept == CE {
				best = max(best, 0)
			}
			gain, gains = gain+best, gains[size:]
		}
		worst = max(worst, gain)
	}
	return worst / total
}

// StepWork is the cost of one step of an [Approach], in the units of [Problem.LimitWork].
func (p *Problem) StepWork() float64 {
	const multiplyAddsPerRead = 3
	return p.passWork() / multiplyAddsPerRead
}
