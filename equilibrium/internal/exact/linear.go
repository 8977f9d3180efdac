package exact

import (
	"context"
	"errors"
	"math"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/tensor"
)

// MaxGap is the most relative gap that an exact answer has.
const MaxGap = 1e-9

// An Objective is linear in the distribution. The zero value is welfare, the sum of expected payoffs.
type Objective struct {
	// Weights multiply the players' expected payoffs. Without them the payoffs
	// count once each or, if there is a Tensor, not at all.
	Weights []float64
	// Tensor is a value for each profile, in C order, whose expectation is added.
	Tensor []float64
}

func (o *Objective) weight(player int) float64 {
	switch {
	case o.Weights != nil:
		return o.Weights[player]
	case o.Tensor != nil:
		return 0
	}
	return 1
}

// objective is an Objective brought into [0, 1]: base, plus each player's
// weight times their working payoff, plus factor times the tensor.
type objective struct {
	tensor       []float64
	base, factor float64
	span         float64 // what 1 stands for
}

func (p *Problem) setObjective(o Objective, sign float64) error {
	if o.Weights != nil && len(o.Weights) != len(p.players) {
		return fault.Input("%d weights for %d players", len(o.Weights), len(p.players))
	}
	values, extra, err := p.workingTensor(o.Tensor)
	if err != nil {
		return err
	}
	n, size := objective{span: extra.Span()}, 0.0
	for i := range p.players {
		scale := p.game.Scale(i)
		n.span += math.Abs(o.weight(i)) * scale.Span()
		size += math.Abs(o.weight(i) * scale.Min)
	}
	if size += n.span; math.IsNaN(size) || math.IsInf(size, 0) {
		return fault.Input("the weights times the payoffs must be finite")
	}
	// share is what to multiply a term's working values by.
	share := func(weight float64, scale tensor.Scale) float64 {
		if weight*scale.Span() == 0 {
			return 0
		}
		w := weight * scale.Span() / n.span / scale.WorkingSpan()
		n.base -= min(w*scale.Working(scale.Min), w*scale.Working(scale.Max))
		return w
	}
	for i := range p.players {
		p.players[i].weight = share(sign*o.weight(i), p.game.Scale(i))
	}
	n.tensor, n.factor = values, share(sign, extra)
	p.objective = n
	return nil
}

// adopt takes on the objective and the budget of another problem with the same players.
func (p *Problem) adopt(other *Problem) {
	p.objective, p.budget = other.objective, other.budget
	for i := range p.players {
		p.players[i].weight = other.players[i].weight
	}
}

// Constant reports whether the objective is valid and, up to rounding, has one value at every profile, as
// welfare has in a zero-sum game. Every equilibrium is then optimal, by the bound that prices of zero give.
func (p *Problem) Constant(o Objective) (value float64, constant bool) {
	const rounding = 1e-12
	if p.setObjective(o, 1) != nil {
		return 0, false
	}
	first := p.Column(nil, 0, nil)
	if math.Abs(p.Column(nil, p.profiles-1, nil)-first) > rounding {
		return 0, false
	}
	p.setPrices(nil, nil)
	p.scores = resize(p.scores, p.block)
	for block := 0; block < p.profiles; block += p.block {
		p.score(p.scores, block)
		if least, most := p.kernels.MinMax(p.scores); max(first-least, most-first) > rounding {
			return 0, false
		}
	}
	return p.valueOf(&o, &Answer{Profiles: []int{0}, Probabilities: []float64{1}}), true
}

// valueOf is the objective in the user's units, under a sparse answer.
func (p *Problem) valueOf(o *Objective, a *Answer) (value float64) {
	if o.Tensor != nil {
		value = a.mean(o.Tensor)
	}
	for i := range p.players {
		value += o.weight(i) * p.game.Scale(i).Payoff(a.mean(p.players[i].payoffs))
	}
	return value
}

// workingTensor treats an objective's tensor as the payoffs of one more player.
func (p *Problem) workingTensor(values []float64) ([]float64, tensor.Scale, error) {
	if values == nil {
		return nil, tensor.Scale{}, nil
	}
	if len(values) != p.profiles {
		return nil, tensor.Scale{}, fault.Input("the objective has %d values for %d profiles", len(values), p.profiles)
	}
	t, err := tensor.New([]int{p.profiles}, [][]float64{values})
	if err != nil {
		return nil, tensor.Scale{}, fault.Input("the objective's values must be finite and within %g", tensor.MaxPayoff)
	}
	return t.Working(0), t.Scale(0), nil
}

// Maximize finds a sparse equilibrium with the greatest value. With any error
// but bad input, the answer is the best so far and its figures are true.
func (p *Problem) Maximize(ctx context.Context, o Objective) (Answer, error) {
	return p.optimize(ctx, o, 1)
}

// Minimize is [Problem.Maximize] for the least value.
func (p *Problem) Minimize(ctx context.Context, o Objective) (Answer, error) {
	return p.optimize(ctx, o, -1)
}

// Any finds a sparse equilibrium. It takes the greatest sum of relative payoffs,
// because good profiles are the likeliest to need few others beside them.
func (p *Problem) Any(ctx context.Context) (Answer, error) {
	p.setDirection(func(int) float64 { return 1 })
	return p.answer(p.maximize(ctx))
}

// setDirection weights payoffs relative to each player's range, by numbers between -1 and 1.
func (p *Problem) setDirection(weight func(player int) float64) {
	p.objective = objective{}
	for i := range p.players {
		player, scale := &p.players[i], p.game.Scale(i)
		player.weight = weight(i) * player.perSpan / float64(len(p.players))
		p.objective.base -= min(player.weight*scale.Working(scale.Min), player.weight*scale.Working(scale.Max))
	}
}

func (p *Problem) optimize(ctx context.Context, o Objective, sign float64) (Answer, error) {
	if err := p.setObjective(o, sign); err != nil {
		return Answer{}, err
	}
	answer, err := p.answer(p.maximize(ctx))
	// The value is taken afresh, since one huge payoff would swamp it in the solver's units.
	shortfall := sign * (answer.Bound - answer.Value) * p.objective.span
	answer.Value = p.valueOf(&o, &answer)
	answer.Bound = answer.Value + shortfall
	return answer, err
}

// mean is the expectation of a value for each profile, under a sparse answer.
func (a *Answer) mean(values []float64) (mean float64) {
	for k, profile := range a.Profiles {
		mean += a.Probabilities[k] * values[profile]
	}
	return mean
}

// LimitWork makes the linear program give [lp.ErrSlow] after about as long as
// it takes to read so many payoffs. Raise the limit and ask again to go on from there.
func (p *Problem) LimitWork(payoffs float64) { p.budget = payoffs }

// maximize starts with the simplex method, which wins while the support is
// small. If that is slow the interior-point method joins in, and they take turns.
func (p *Problem) maximize(ctx context.Context) (lp.Solution, error) {
	// A player with many more actions than the others have profiles is sure to have dominated ones.
	if lopsided := !p.small() && p.rowCount() > 8*float64(p.profiles); p.subgame != nil || lopsided && p.undominated() != nil {
		return p.subgame.maximizeFor(ctx, p)
	}
	if p.simplex == nil {
		p.simplex = p.prepare(lp.NewMaximizer(p.kernels, &p.incentives))
	}
	race := p.budget >= p.barrierWork() && p.barrierFits()
	if p.simplex.MaxWork = p.budget; race {
		p.simplex.MaxWork = p.simplexWork()
	}
	solution, err := p.simplex.Solve(ctx)
	if !race || err == nil || ctx.Err() != nil {
		return solution, err
	}
	if found, ok := p.maximizeCoarsely(ctx); ok {
		p.gap = found.gap
		return found.Solution, nil
	}
	if p.undominated() != nil {
		return p.subgame.maximizeFor(ctx, p)
	}
	return p.race(ctx, measured{solution, p.gap}, err)
}

// simplexWork is how many cells of the tableau to update before trying the interior-point method.
func (p *Problem) simplexWork() float64 {
	// On hard games the simplex method's work grows as the fourth power of the shorter side.
	if side := min(p.rowCount(), float64(p.profiles)); side*side*side*side/32 < p.barrierWork() {
		return 2 * p.barrierWork()
	}
	return 3e6 + 8*p.passWork()
}

// barrierWork is roughly what the interior-point method costs, in the same units.
func (p *Problem) barrierWork() float64 {
	core := min(p.rowCount(), float64(p.profiles)) / 2
	return 200*p.passWork() + core*core*core
}

// SmallestGap finds the distribution of least relative gap, which is its
// value. That of a CE cannot be negative, so there any equilibrium has it.
func (p *Problem) SmallestGap(ctx context.Context) (Answer, error) {
	if p.concept == CE {
		answer, err := p.Any(ctx)
		answer.Value, answer.Bound = answer.Gap, 0
		return answer, err
	}
	p.setDirection(func(int) float64 { return 0 })
	return p.answer(p.prepare(lp.NewMinimax(p.kernels, &p.incentives)).Solve(ctx))
}

func (p *Problem) small() bool { return p.profiles <= 64 && p.rowCount() <= 64 }

func (p *Problem) prepare(solver *lp.Solver) *lp.Solver {
	// The dearer a pass over the payoffs, the more columns it should bring back.
	solver.ExtraColumns = min(p.profiles/2048, 1024)
	if p.small() {
		indices := make([]int, p.profiles, p.profiles+int(p.rowCount()))
		for j := range indices {
			indices[j] = j
		}
		solver.HoldAll(p.appendRows(indices[p.profiles:]), indices)
		p.keys, p.short = indices[:0], make([]float64, max(p.actions, int(p.rowCount())))
	}
	return solver
}

// answer relies on the solver's having priced the solution's rows last.
func (p *Problem) answer(s lp.Solution, err error) (Answer, error) {
	switch {
	case err == nil && p.gap > MaxGap:
		err = lp.ErrInexact
	case errors.Is(err, lp.ErrInexact) && p.gap <= MaxGap && s.MeetsBound():
		err = nil // the solver asks more of each row than is promised of them together
	}
	return Answer{Profiles: s.Columns, Probabilities: s.Weights, Gap: p.gap, Value: s.Value, Bound: s.Bound}, err
}
