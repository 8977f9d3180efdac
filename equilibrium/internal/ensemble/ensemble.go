// Package ensemble finds a coarse correlated equilibrium of a polymatrix game
// as an even mixture of a few profiles, however many players there are.
//
// A learner's answer has a profile for every round, which a large game has no
// room for. Here the profiles are fixed in number, and descend the gradient of
// the mixture's squared regrets. Only players who still regret something, and
// their neighbours, take any work. This is a heuristic: it may never arrive.
package ensemble

import (
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
)

// members is the number of profiles. Each has a lane.
const members = 8

// edgeWork is the time that a round spends on an edge beside its product, in multiply-adds.
const edgeWork = 200

const (
	// For this many rounds each profile is simply played on, which settles the easy parts of the game.
	openingRounds, openingStep = 40, 4.0
	// In every other season a player minds their own regret this much more than
	// their neighbours'. That frees them from local minima, but can make them cycle.
	selfishness, season = 3.0, 128
	// A player's step grows while their gradient keeps its direction, and shrinks when it turns.
	firstStep, longestStep, growth, shrinkage = 2.0, 20.0, 1.06, 0.6
	mostMomentum                              = 0.9
	// Whoever keeps this share of their regret for a period is stuck, and jumps in some of the profiles.
	period, stuck, jumps = 32, 0.85, 2
	// Once few players have regrets, theirs then count for more, until the neighbours give way (Morris's breakout method, 1993).
	few, insistenceGrowth, mostInsistence = 32, 1.6, 256.0
	relenting                             = 0.95
)

// An Ensemble is the profiles and the state of their descent.
type Ensemble struct {
	set       *kernel.Set
	layout    *kernel.Layout
	x         []float64
	players   []player
	random    *rand.Rand
	tolerance float64
	scratch   []float64
	rounds    int
	regretful int
	gap       float64
	work      int
}

// A player's vectors have an entry for each action and member. Payoffs are relative to the player's range.
type player struct {
	layout *kernel.Layout
	// edges pay this player, and watchers are those whom this player's actions pay.
	edges    []edge
	watchers []*player

	// x is settled plus momentum.
	x, settled, regrets, gradient, lastGradient []float64
	// mean is the mixture's regret for each action; worst is its greatest.
	mean                []float64
	worst, earlierWorst float64
	step, streak        float64
	insistence          float64
	// stale regrets need measuring again; a pushed player has a gradient.
	stale, pushed bool
}

type edge struct {
	other   *player
	payoffs kernel.Matrix[float64]
}

// New takes edges in units of each player's range, and starts from seeded
// random profiles. It takes no trouble over regrets below the tolerance.
func New(actions []int, edges []game.Edge, set *kernel.Set, tolerance float64) *Ensemble {
	layout := set.NewLayout(actions, members)
	e := &Ensemble{
		set: set, layout: layout, x: layout.New(), players: make([]player, len(actions)),
		random: rand.New(rand.NewPCG(1, 2)), tolerance: tolerance, scratch: make([]float64, members*slices.Max(actions)),
	}
	for lane := range members {
		layout.Put(e.x, lane, game.RandomProfile(actions, 0, uint64(lane)))
	}
	for i, m := range actions {
		p := &e.players[i]
		*p = player{
			layout: set.NewLayout(actions[i:i+1], members), x: layout.Segment(e.x, i),
			mean: make([]float64, m), earlierWorst: 1, step: firstStep, insistence: 1, stale: true,
		}
		for _, vector := range []*[]float64{&p.settled, &p.regrets, &p.gradient, &p.lastGradient} {
			*vector = make([]float64, len(p.x))
		}
	}
	for _, given := range edges {
		p, other := &e.players[given.Player], &e.players[given.Other]
		p.edges = append(p.edges, edge{other, kernel.NewMatrix(given.Payoffs, len(p.mean), len(other.mean))})
		other.watchers = append(other.watchers, p)
	}
	e.measure()
	return e
}

// Gap is the mixture's relative gap, by the ensemble's own accounts.
func (e *Ensemble) Gap() float64 { return e.gap }

// Work is the work done so far, in multiply-adds.
func (e *Ensemble) Work() int { return e.work }

// Distribution is the mixture.
func (e *Ensemble) Distribution() *joint.Mixture {
	m := &joint.Mixture{Weights: slices.Repeat([]float64{1.0 / members}, members)}
	for lane := range members {
		m.Profiles = append(m.Profiles, e.layout.Get(e.x, lane))
	}
	return m
}

// Step moves every player who has reason to.
func (e *Ensemble) Step() {
	e.rounds++
	if e.rounds <= openingRounds {
		e.open()
	} else {
		e.descend()
	}
	e.measure()
}

func (e *Ensemble) open() {
	for i := range e.players {
		p := &e.players[i]
		e.set.AddScaled(p.gradient, p.x, openingStep, p.regrets)
		p.layout.Normalize(p.x, p.gradient)
		p.moved()
	}
}

func (e *Ensemble) descend() {
	e.regretful = 0
	for i := range e.players {
		if p := &e.players[i]; p.worst > e.tolerance {
			e.press(p)
			e.regretful++
		}
	}
	for i := range e.players {
		p := &e.players[i]
		if p.pushed {
			e.move(p)
		} else {
			p.streak = 0
		}
		if e.rounds%period == 0 {
			if p.worst > max(2*e.tolerance, stuck*p.earlierWorst) {
				e.jump(p)
			}
			p.earlierWorst, p.insistence = p.worst, max(p.insistence*relenting, 1)
		}
	}
}

func lanes(vector []float64) kernel.Matrix[float64] {
	return kernel.NewMatrix(vector, len(vector)/members, members)
}

func (p *player) moved() {
	p.stale = true
	for _, watcher := range p.watchers {
		watcher.stale = true
	}
}

// push returns the player's gradient, to be added to.
func (p *player) push() []float64 {
	if !p.pushed {
		p.pushed = true
		clear(p.gradient)
	}
	return p.gradient
}

// measure brings the regrets up to date.
func (e *Ensemble) measure() {
	e.gap, e.work = -1, e.work+16*len(e.players)
	for i := range e.players {
		p := &e.players[i]
		if p.stale {
			clear(p.regrets)
			for _, edge := range p.edges {
				e.set.MatMul(lanes(p.regrets), edge.payoffs, lanes(edge.other.x), kernel.Accumulate)
				e.work += edgeWork + members*len(edge.payoffs.Data)
			}
			p.layout.Center(p.regrets, p.regrets, p.x)
			for a := range p.mean {
				r := p.regrets[a*members:][:members]
				p.mean[a] = (r[0] + r[1] + r[2] + r[3] + r[4] + r[5] + r[6] + r[7]) / members
			}
			p.worst, p.stale = slices.Max(p.mean), false
		}
		e.gap = max(e.gap, p.worst)
	}
}

// press adds the gradient of one player's squared positive regrets to their own and their neighbours'.
func (e *Ensemble) press(p *player) {
	weights, total := e.scratch[:len(p.x)], 0.0
	for a, regret := range p.mean {
		pressure := p.insistence * max(regret, 0)
		total += pressure
		for lane := range members {
			weights[a*members+lane] = pressure
		}
	}
	e.set.AddScaled(weights, weights, -total, p.x)
	if e.rounds/season%2 == 0 {
		total *= selfishness
	}
	e.set.AddScaled(p.gradient, p.push(), -total, p.regrets)
	for _, edge := range p.edges {
		e.set.MatMul(lanes(edge.other.push()), edge.payoffs, lanes(weights), kernel.Accumulate|kernel.Transposed)
	}
}

// move is a step of Nesterov's method, with a step size and a momentum of the player's own.
func (e *Ensemble) move(p *player) {
	p.layout.Center(p.gradient, p.gradient, p.x)
	for k, probability := range p.x {
		if probability == 0 {
			p.gradient[k] = min(p.gradient[k], 0)
		}
	}
	if e.set.Dot(p.gradient, p.lastGradient) < 0 {
		p.step *= shrinkage
	} else {
		p.step = min(p.step*growth, longestStep)
	}
	change := e.scratch[:len(p.x)]
	e.set.AddScaled(change, p.x, -p.step, p.gradient)
	p.layout.Normalize(p.x, change)
	e.set.AddScaled(change, p.x, -1, p.settled)
	copy(p.settled, p.x)
	if e.set.Dot(change, p.gradient) > 0 {
		p.streak /= 2
	}
	e.set.AddScaled(change, p.x, min(p.streak/(p.streak+3), mostMomentum), change)
	p.layout.Normalize(p.x, change)
	p.gradient, p.lastGradient, p.pushed = p.lastGradient, p.gradient, false
	p.streak++
	p.moved()
}

// jump makes a player take the action they most regret, in a few profiles.
func (e *Ensemble) jump(p *player) {
	best := slices.Index(p.mean, p.worst)
	for range jumps {
		lane := e.random.IntN(members)
		for a := range p.mean {
			p.x[a*members+lane] = 0
		}
		p.x[best*members+lane] = 1
	}
	p.step, p.streak = firstStep, 0
	if e.regretful <= few {
		p.insistence = min(p.insistence*insistenceGrowth, mostInsistence)
	}
	p.moved()
}
