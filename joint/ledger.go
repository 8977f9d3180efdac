package joint

import (
	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// A ledger adds up what one player gets, and could get, under a distribution.
//
// The distribution is posted as situations. In each the other players' play is
// settled, so the player has a reward for every action, and is told each action
// with some probability. Everything is in working units.
type ledger struct {
	set      *kernel.Set
	marginal []float64
	// base is taken from every reward, so that sums lose no bits to an offset.
	base float64

	// obeyed is the payoff for doing as told, and fixed that for always playing each action.
	obeyed float64
	fixed  []float64
	// swapped has a row for each action from first to last-1: the payoff for playing each action when told it.
	swapped     []float64
	first, last int
	swaps       Deviation
	worst       float64

	// Situations wait here, a row each, to be posted as a block.
	told, rewards, weights []float64
	waiting                int
}

func newLedger(set *kernel.Set, scale game.Scale, marginal []float64, block int) ledger {
	m := len(marginal)
	space := make([]float64, m+block*(2*m+1))
	l := ledger{set: set, marginal: marginal, fixed: space[:m], weights: space[m:][:block]}
	l.told, l.rewards = space[m+block:][:block*m], space[m+block+block*m:]
	// Within a factor of two, subtraction is exact.
	if lo, hi := scale.Working(scale.Min), scale.Working(scale.Max); hi <= 2*lo || lo >= 2*hi {
		l.base = lo
	}
	return l
}

// open starts a pass over the distribution, which follows that many more recommendations.
func (l *ledger) open(count int) {
	m := len(l.marginal)
	l.first = l.last
	for l.first < m && l.marginal[l.first] == 0 {
		l.first++
	}
	l.last = min(l.first+count, m)
	l.obeyed, l.swapped = 0, resized(l.swapped, (l.last-l.first)*m)
	clear(l.fixed)
	clear(l.swapped)
}

// post adds a situation whose values lie stride apart, with its probabilities multiplied by weight.
func (l *ledger) post(weight float64, told, rewards []float64, stride int) {
	m := len(l.fixed)
	toldRow, rewardRow := l.told[l.waiting*m:][:m], l.rewards[l.waiting*m:][:m]
	total, base := 0.0, l.base
	for a := range toldRow {
		p := weight * told[a*stride]
		toldRow[a], rewardRow[a] = p, rewards[a*stride]-base
		total += p
	}
	if l.weights[l.waiting] = total; total == 0 {
		return
	}
	if l.waiting++; l.waiting == len(l.weights) {
		l.flush()
	}
}

func (l *ledger) flush() {
	m, count := len(l.fixed), l.waiting
	if count == 0 {
		return
	}
	l.waiting = 0
	rewards := kernel.NewMatrix(l.rewards, count, m)
	l.obeyed += l.set.Dot(l.told[:count*m], l.rewards[:count*m])
	l.set.MatMul(kernel.NewMatrix(l.fixed, 1, m), kernel.NewMatrix(l.weights, 1, count), rewards, kernel.Accumulate)
	if followed := l.last - l.first; followed > 0 {
		told := kernel.Matrix[float64]{Data: l.told[l.first:], Rows: count, Cols: followed, Stride: m}
		l.set.MatMul(kernel.NewMatrix(l.swapped, followed, m), told, rewards, kernel.Transposed|kernel.Accumulate)
	}
}

// postPure adds a situation of probability p in which the player is told one action.
func (l *ledger) postPure(p float64, told int, payoffs tensor.View, first, stride int) {
	m := len(l.fixed)
	row := l.rewards[:m]
	for a, payoff := range payoffs.Line(row, first, stride) {
		row[a] = payoff - l.base
	}
	l.obeyed += p * row[told]
	l.set.AddScaled(l.fixed, l.fixed, p, row)
	if l.first <= told && told < l.last {
		swapped := l.swapped[(told-l.first)*m:][:m]
		l.set.AddScaled(swapped, swapped, p, row)
	}
}

// close ends a pass over probabilities that added up to total, and reports whether recommendations remain.
func (l *ledger) close(total float64) (more bool) {
	l.flush()
	m := len(l.fixed)
	for a := range l.fixed {
		l.fixed[a] = (l.fixed[a] - l.obeyed) / total
	}
	l.obeyed /= total
	if l.swaps.Swaps == nil && l.last > l.first {
		l.swaps.Action, l.swaps.Swaps = l.first, make([]int, m)
		for a := range m {
			l.swaps.Swaps[a] = a
		}
	}
	for told := l.first; told < l.last; told++ {
		row := l.swapped[(told-l.first)*m:][:m]
		best := floats.MaxIdx(row)
		if gain := (row[best] - row[told]) / total; gain > 0 {
			l.swaps.Swaps[told] = best
			l.swaps.Gain += gain
			if gain > l.worst {
				l.worst, l.swaps.Action = gain, told
			}
		}
	}
	return countAbove(l.marginal[l.last:], 0) > 0
}

func (l *ledger) payoff() float64 { return l.base + l.obeyed }

func (l *ledger) bestFixed() Deviation {
	if countAbove(l.marginal, 0) == 1 {
		l.fixed[floats.MaxIdx(l.marginal)] = 0 // the same sum, added in two orders
	}
	best := floats.MaxIdx(l.fixed)
	return Deviation{Gain: l.fixed[best], Action: best}
}

func (l *ledger) bestSwaps() Deviation {
	d := l.swaps
	d.Gain = max(d.Gain, l.bestFixed().Gain) // less only by rounding
	return d
}
