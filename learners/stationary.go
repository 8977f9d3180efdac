package learners

import (
	"math"

	"github.com/hindsight/hindsight/kernel"
)

const (
	// leak, as a share of all rates, is added to each, so that the stationary distribution is unique.
	leak = 1e-30
	// trace is the share below which a probability or a rate is only the leak's doing.
	trace = 0x1p-64
	// leastTotal is the least sum of rates that can be divided by.
	leastTotal = 0x1p-1000

	// An elimination costs as much as one pass over the rates for every few states.
	statesPerPass = 3
	// With fewer states than this, iteration seldom settles in time.
	manyStates = 40
	// settledWithin is the change, in Euclidean length, that ends an iteration.
	settledWithin = 1e-15
)

// stationary finds the stationary distributions of Markov chains.
type stationary struct {
	set *kernel.Set
	// states are the ones being solved for; work is the rates among them.
	states             []int
	rows               []int32
	work, absorbed     []float64
	inflow, mass, ones []float64
}

func newStationary(set *kernel.Set, widest int) *stationary {
	stride := set.Pad(widest)
	slab := kernel.Aligned[float64]((3 + widest + min(panelOf(widest), widest)) * stride)
	s := &stationary{
		set: set, states: make([]int, 0, widest),
		inflow: slab[:stride], mass: slab[stride:][:stride], ones: slab[2*stride:][:stride],
		work: slab[3*stride:][:widest*stride], absorbed: slab[(3+widest)*stride:],
	}
	for i := range s.ones {
		s.ones[i] = 1
	}
	return s
}

// update replaces x by the stationary distribution of rates, and reports
// whether there is one: with no rates at all, x stays.
//
// If x was solved for, before the rows of its support changed, only states that
// the support leads to can hold mass, and they are often few. The others matter
// only in sharing it out when the chain falls apart.
func (s *stationary) update(x, rates []float64, stride int, solved bool) bool {
	if solved {
		total := s.reach(x, rates, stride)
		if len(s.states) == 1 {
			return true
		}
		if total >= leastTotal && s.solve(x, rates, stride, total) {
			return true
		}
	}
	total := s.reach(s.ones[:len(x)], rates, stride)
	return total >= leastTotal && s.solve(x, rates, stride, total)
}

// solve sets x from the listed states, unless they fall apart and others are missing.
func (s *stationary) solve(x, rates []float64, stride int, total float64) (done bool) {
	if len(s.states) >= manyStates && s.iterate(x, rates, stride) {
		return true
	}
	if whole := s.eliminate(rates, stride, total); !whole && len(s.states) < len(x) {
		return false
	}
	mass, sum := s.mass[:len(s.states)], 0.0
	for _, value := range mass {
		sum += value
	}
	share := 1 / sum
	clear(x)
	for i, a := range s.states {
		if mass[i] > trace*sum {
			x[a] = mass[i] * share
		}
	}
	return true
}

// reach lists the states that x's support leads to, its likeliest first, and adds up their rates.
func (s *stationary) reach(x, rates []float64, stride int) (total float64) {
	// A listed state is marked in mass, which is free until the solve.
	states, inflow, listed := s.states[:0], s.inflow[:stride], s.mass[:len(x)]
	for a, probability := range x {
		if inflow[a], listed[a] = 0, probability; probability > 0 {
			states = append(states, a)
			if probability > x[states[0]] {
				states[0], states[len(states)-1] = a, states[0]
			}
		}
	}
	for done := 0; done < len(states); {
		for ; done < len(states); done++ {
			s.set.Add(inflow, inflow, rates[states[done]*stride:][:stride])
		}
		total = 0
		for a, rate := range inflow[:len(x)] {
			total += rate
			if listed[a] == 0 && rate > 0 {
				listed[a], states = 1, append(states, a)
			}
		}
	}
	s.states = states
	return total
}

// iterate balances each state's inflow and outflow again and again, from x. In
// a large chain that mixes well this is done in a few passes over the rates. It
// gives up, leaving x as it was, once it looks like costing more than elimination.
func (s *stationary) iterate(x, rates []float64, stride int) (done bool) {
	m, set := len(x), s.set
	matrix := kernel.Matrix[float64]{Data: rates, Rows: m, Cols: m, Stride: stride}
	stays, guess, next := s.work[:m], s.work[stride:][:m], s.work[2*stride:][:m]
	s.rows = s.rows[:0]
	for a, listed := range s.mass[:m] {
		if stays[a] = 0; listed > 0 {
			s.rows = append(s.rows, int32(a))
		}
	}
	set.DotRows(stays, matrix, s.rows, s.ones[:m])
	for _, a := range s.rows {
		if stays[a] < leastTotal {
			return false
		}
		stays[a] = 1 / stays[a]
	}
	copy(guess, x)
	previous := math.Inf(1)
	for left := len(s.rows) / statesPerPass; left > 0; left-- {
		set.SumRows(next, matrix, s.rows, guess)
		set.Mul(next, next, stays)
		set.Scale(next, 1/set.Dot(next, s.ones[:m]), next)
		set.AddScaled(guess, guess, -1, next)
		change := math.Sqrt(set.Dot(guess, guess))
		if change <= settledWithin {
			for a, probability := range next {
				if x[a] = 0; probability > trace {
					x[a] = probability
				}
			}
			return true
		}
		if hopeful := change*math.Pow(change/previous, float64(2*left)) <= settledWithin; !hopeful {
			break
		}
		guess, next, previous = next, guess, change
	}
	return false
}
