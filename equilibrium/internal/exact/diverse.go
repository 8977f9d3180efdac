package exact

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/interior"
	"github.com/hindsight/hindsight/equilibrium/internal/lbfgs"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/internal/fault"
)

// MaxEntropy finds the distribution of greatest Shannon entropy, in nats, among
// those within the slack of equilibrium. Its gap is at most slack + tolerance.
// Errors are as for [Problem.Maximize].
func (p *Problem) MaxEntropy(ctx context.Context, slack, tolerance float64) (Answer, error) {
	if slack == 0 {
		if answer, ok := p.spreadCoarsely(ctx, tolerance); ok {
			return answer, nil
		} else if answer.Probabilities != nil && ctx.Err() != nil {
			return answer, ctx.Err()
		}
	}
	return p.diversify(ctx, entropy{}, slack, tolerance)
}

// MaxGini is [Problem.MaxEntropy] for the Gini impurity, one less the sum of squared probabilities.
func (p *Problem) MaxGini(ctx context.Context, slack, tolerance float64) (Answer, error) {
	return p.diversify(ctx, gini{}, slack, tolerance)
}

// A diversity is a strictly concave measure of how spread out a distribution
// is, scaled so that near the uniform one its second derivatives are -N.
type diversity interface {
	// respond turns scores into the x that maximises the measure plus scores·x,
	// and returns that maximum. Unless it can make x sum to 1 cheaply, it leaves that to the dual of the sum.
	respond(o *operator, x []float64) (maximum float64, normalised bool)
	// of is the measure of x.
	of(o *operator, x []float64) float64
	// slopes sets the gradient of the measure plus reward times the sum, and its second derivatives negated.
	slopes(gradient, curvature, x []float64, reward float64)
	// reward is enough for the sum of x to reach 1.
	reward(profiles float64) float64
	// report converts to the units that a user knows.
	report(value, profiles float64) float64
}

type entropy struct{}

func (entropy) respond(o *operator, x []float64) (float64, bool) {
	peak, sum := o.kernels.Softmax(x, x)
	return peak + math.Log(sum), true
}

func (entropy) of(_ *operator, x []float64) (sum float64) {
	for _, p := range x {
		if p > 0 {
			sum -= p * math.Log(p)
		}
	}
	return sum
}

func (entropy) slopes(gradient, curvature, x []float64, reward float64) {
	for s, p := range x {
		gradient[s], curvature[s] = reward-1-math.Log(p*float64(len(x))), 1/p
	}
}

func (entropy) reward(profiles float64) float64 { return 2 + math.Log(profiles) }
func (entropy) report(value, _ float64) float64 { return value }

// gini is sum(x) - N |x|²/2, whose maximum is the uniform distribution.
type gini struct{}

func (gini) respond(o *operator, x []float64) (float64, bool) {
	n, squares := float64(len(x)), 0.0
	for run := range slices.Chunk(x, 1024) {
		o.kernels.AddPositive(run, run, o.ones(len(run)))
		o.kernels.Scale(run, 1/n, run)
		squares += o.kernels.Dot(run, run)
	}
	return n * squares / 2, false
}

func (gini) of(o *operator, x []float64) float64 { return 1 - float64(len(x))*o.kernels.Dot(x, x)/2 }

func (gini) slopes(gradient, curvature, x []float64, reward float64) {
	n := float64(len(x))
	for s, p := range x {
		gradient[s], curvature[s] = reward+1-n*p, n
	}
}

func (gini) reward(profiles float64) float64        { return 2 * profiles }
func (gini) report(value, profiles float64) float64 { return 1 - 2*(1-value)/profiles }

// selection is one search for the most diverse equilibrium.
type selection struct {
	*operator
	measure          diversity
	slack, tolerance float64
	limits, x        []float64
	// value is the measure of the last response, were it to sum to 1.
	value float64
}

func (p *Problem) diversify(ctx context.Context, measure diversity, slack, tolerance float64) (Answer, error) {
	if !(slack >= 0 && tolerance > 0) {
		return Answer{}, fault.Input("the slack must not be negative, and the tolerance must be positive")
	}
	if slack == 0 && p.undominated() != nil {
		answer, err := p.subgame.diversify(ctx, measure, 0, tolerance)
		answer.Profiles = p.subgame.origins
		return answer, err
	}
	o, err := newOperator(&p.incentives)
	if err != nil {
		return Answer{}, err
	}
	// No gain exceeds the payoff range, so more slack than this changes nothing.
	slack = min(slack, float64(p.actions))
	s := selection{operator: o, measure: measure, slack: slack, tolerance: tolerance, limits: o.limits(slack), x: make([]float64, p.profiles)}
	answer, err := s.descend(ctx)
	if errors.Is(err, lp.ErrInexact) {
		answer, err = s.approachInside(ctx, answer)
	}
	answer.Value, answer.Bound = measure.report(answer.Value, float64(p.profiles)), measure.report(answer.Bound, float64(p.profiles))
	return answer, err
}

// dual is the Lagrangian dual. Its value at any y >= 0 bounds the measure from
// above. It leaves the distribution that attains it in x, and its gap in gap.
func (s *selection) dual(gradient, y []float64) float64 {
	s.Price(s.x, y)
	maximum, normalised := s.measure.respond(s.operator, s.x)
	s.Apply(gradient, s.x)
	s.value = maximum + s.kernels.Dot(y, gradient)
	s.kernels.AddScaled(gradient, s.limits, -1, gradient)
	if normalised {
		gradient[len(s.rows)] = 0
	}
	return maximum + s.kernels.Dot(y, s.limits)
}

// descend minimises the dual by a quasi-Newton method, which is quickest when
// the answer lies well inside. It gives up where the duals grow without bound.
func (s *selection) descend(ctx context.Context) (Answer, error) {
	lower := make([]float64, s.height())
	lower[len(s.rows)] = math.Inf(-1)
	m := lbfgs.New(s.kernels, s.dual, s.guess, lower)
	best, bestGap, patience := slices.Clone(m.Point), s.gap, s.patience()
	for {
		if s.gap <= s.slack+s.tolerance && m.Residual() <= s.tolerance && s.agree(s.value, m.Value) {
			return s.response(m.Value), nil
		}
		if ctx.Err() != nil || m.Evaluations > patience || !m.Step() {
			break
		}
		if s.gap <= max(bestGap, s.slack) {
			bestGap = s.gap
			copy(best, m.Point)
		}
	}
	s.dual(make([]float64, s.height()), best)
	if err := ctx.Err(); err != nil {
		return s.response(m.Value), err
	}
	return s.response(m.Value), lp.ErrInexact
}

// guess inverts the dual's Hessian at the uniform distribution, were a player's
// payoffs unrelated. The gains from disobeying one recommendation then
// have only the obedient payoff in common, which is half of each one's variance.
func (s *selection) guess(v, free []float64) {
	for i := range s.players {
		p := &s.players[i]
		n, m := s.groupSize(p), float64(p.actions)
		if p.actions == 1 {
			v, free = v[n:], free[n:]
			continue
		}
		reach, shared := float64(s.groups(p))*2*(1-1/m)/s.squares[i], 1.0
		if s.concept == CCE {
			shared = 1 - 2/m
		}
		for range s.groups(p) {
			common := shared * s.sum(v[:n]) / (1 + shared*s.sum(free[:n]))
			s.kernels.AddScaled(v[:n], v[:n], -common, free[:n])
			s.kernels.Scale(v[:n], reach, v[:n])
			v, free = v[n:], free[n:]
		}
	}
}

// patience is the number of evaluations that cost about half what the interior-point method would.
func (s *selection) patience() int {
	core := float64(min(s.height(), s.profiles))
	return 600 + int(min(core*core*(core/2+5000)/s.Work(), 1e6))
}

// agree reports whether a value is near enough to the bound.
func (s *selection) agree(value, bound float64) bool {
	return math.Abs(bound-value) <= 10*s.tolerance*max(1, math.Abs(bound))
}

// response is the answer that the dual last left.
func (s *selection) response(bound float64) Answer {
	sum := s.sum(s.x)
	if math.Abs(sum-1) > 1e-14 {
		s.kernels.Scale(s.x, 1/sum, s.x)
		s.value = s.measure.of(s.operator, s.x)
	}
	return Answer{Probabilities: s.x, Gap: s.gap, Value: s.value, Bound: bound}
}

// approachInside uses the interior-point method, which an answer on the boundary does not slow.
// With an error, it returns the better of its last point and the given answer.
func (s *selection) approachInside(ctx context.Context, best Answer) (Answer, error) {
	if !s.barrierFits() {
		return best, lp.ErrTooLarge
	}
	reward := s.measure.reward(float64(s.profiles))
	solver := s.newBarrier(interior.Program{
		Limits: s.limits,
		Slopes: func(gradient, curvature, x []float64) { s.measure.slopes(gradient, curvature, x, reward) },
	}, reward)
	s.x = make([]float64, s.profiles)
	gains, duals := make([]float64, s.height()), make([]float64, s.height())
	for {
		err := solver.Step(ctx)
		if err == nil && !s.agree(best.Bound+solver.Gap()/10, best.Bound) {
			continue
		}
		x, y := solver.Point()
		copy(duals, y)
		duals[len(s.rows)] -= reward
		best.Bound = min(best.Bound, s.dual(gains, duals))
		s.kernels.Scale(s.x, 1/s.sum(x), x)
		if s.Apply(gains, s.x); s.gap <= max(best.Gap, s.slack+s.tolerance) {
			best.Probabilities, s.x = s.x, best.Probabilities
			best.Gap, best.Value = s.gap, s.measure.of(s.operator, best.Probabilities)
		}
		switch {
		case best.Gap <= s.slack+s.tolerance && s.agree(best.Value, best.Bound):
			return best, nil
		case err != nil:
			return best, explain(ctx, err)
		}
	}
}
