package learners

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// swapping is what the swap-regret learners share. Each player keeps, for every
// action a, a learner of what should have been played whenever a was. Their
// advice is the rates of a Markov chain, and the player plays its stationary
// distribution: the one strategy that following the advice leaves unchanged.
//
// Chains differ in which actions are alive, so each run has its own matrices
// rather than a lane.
type swapping struct {
	layout *kernel.Layout
	set    *kernel.Set
	chains []chain
	solver *stationary
	// Scratch, as long as the widest row. rho[a,:] is x[a] times gains.
	regrets, gains []float64
	round          float64
	weight         weight
}

// A chain is one player's state in one run.
type chain struct {
	player, lane int
	x            []float64
	// totals and rates have a row, padded to whole vectors, for each action.
	totals, rates []float64
	stride        int
	// solved says that x came from the rates, and not from the start.
	solved bool
}

func (c *chain) row(matrix []float64, action int) []float64 {
	return matrix[action*c.stride:][:c.stride]
}

func newSwapping(s Setup) swapping {
	layout, set := s.Layout, s.Layout.Set()
	widest, perLane := 0, 0
	for _, m := range layout.Sizes() {
		widest, perLane = max(widest, m), perLane+(2*m+1)*set.Pad(m)
	}
	slab := kernel.Aligned[float64](2*set.Pad(widest) + perLane*layout.Lanes())
	take := func(n int) (part []float64) {
		part, slab = slab[:n:n], slab[n:]
		return part
	}
	w := swapping{
		layout: layout, set: set, solver: newStationary(set, widest),
		chains:  make([]chain, 0, len(layout.Sizes())*layout.Lanes()),
		regrets: take(set.Pad(widest)), gains: take(set.Pad(widest)),
	}
	for player, m := range layout.Sizes() {
		for lane := range layout.Lanes() {
			stride := set.Pad(m)
			c := chain{player: player, lane: lane, stride: stride, x: take(stride)[:m], totals: take(m * stride), rates: take(m * stride)}
			gather(c.x, layout, s.Start, player, lane)
			w.chains = append(w.chains, c)
		}
	}
	return w
}

// swapBytes is the memory that a swap learner needs for a player of m actions.
func swapBytes(_, m int) float64 { return 4 * 8 * float64(m) * float64(m) }

func (w *swapping) Propose(x []float64) Move {
	w.round++
	for i := range w.chains {
		c := &w.chains[i]
		scatter(x, w.layout, c.x, c.player, c.lane)
	}
	return Fresh
}

// gainsOver is what each action would have gained over this one, once w.regrets holds the chain's.
func (w *swapping) gainsOver(c *chain, action int) []float64 {
	gains := w.gains[:c.stride]
	w.set.AddScaled(gains, w.regrets[:c.stride], -w.regrets[action], w.solver.ones[:c.stride])
	return gains
}

func (w *swapping) read(c *chain, round *Round) {
	gather(w.regrets[:len(c.x)], w.layout, round.Regrets, c.player, c.lane)
}

// swapRM switches from a to b at a rate of the positive part of the total regret for not doing so.
type swapRM struct{ swapping }

func newSwapRM(s Setup) Learner { return &swapRM{newSwapping(s)} }

func (w *swapRM) Observe(round *Round) []float64 {
	for i := range w.chains {
		c := &w.chains[i]
		w.read(c, round)
		for a, played := range c.x {
			if played == 0 {
				continue
			}
			rho, totals := w.gainsOver(c, a), c.row(c.totals, a)
			w.set.Scale(rho, played, rho)
			w.set.AddPositive(c.row(c.rates, a), totals, rho)
			w.set.Add(totals, totals, rho)
		}
		c.solved = w.solver.update(c.x, c.rates, c.stride, c.solved)
	}
	return w.weight.of(1)
}

// swapPRMPlus is prm+ on the regrets for switching. It weighs round t by t^2.
type swapPRMPlus struct{ swapping }

func newSwapPRMPlus(s Setup) Learner { return &swapPRMPlus{newSwapping(s)} }

func (w *swapPRMPlus) Observe(round *Round) []float64 {
	for i := range w.chains {
		c := &w.chains[i]
		w.read(c, round)
		for a, played := range c.x {
			totals, rates := c.row(c.totals, a), c.row(c.rates, a)
			if played == 0 {
				copy(rates, totals)
				continue
			}
			rho := w.gainsOver(c, a)
			w.set.Scale(rho, played, rho)
			w.set.AddPositive(totals, totals, rho)
			w.set.AddPositive(rates, totals, rho)
		}
		c.solved = w.solver.update(c.x, c.rates, c.stride, c.solved)
	}
	return w.weight.of(w.round * w.round)
}

// swapOMWU is Blum and Mansour's reduction with omwu in every row. The totals
// are logits, and the start is every row's prior.
type swapOMWU struct {
	swapping
	steps []float64
	// rows lays out each player's matrix, so that one call takes all its softmaxes.
	rows []*kernel.Layout
}

func newSwapOMWU(s Setup) Learner {
	w := &swapOMWU{swapping: newSwapping(s)}
	for _, m := range s.Layout.Sizes() {
		sizes := make([]int, m)
		for a := range sizes {
			sizes[a] = m
		}
		w.rows = append(w.rows, w.set.NewLayout(sizes, 1))
	}
	w.steps = make([]float64, len(w.chains))
	for i := range w.chains {
		c := &w.chains[i]
		w.steps[i] = cmp.Or(s.Eta(c.player, c.lane), s.contractingStep(c.player, c.lane))
		logPrior(c.totals[:len(c.x)], c.x)
		for a := 1; a < len(c.x); a++ {
			copy(c.row(c.totals, a), c.row(c.totals, 0))
		}
	}
	return w
}

func (w *swapOMWU) Observe(round *Round) []float64 {
	for i := range w.chains {
		c := &w.chains[i]
		w.read(c, round)
		for a, played := range c.x {
			gains, totals := w.gainsOver(c, a), c.row(c.totals, a)
			w.set.AddScaled(totals, totals, w.steps[i]*played, gains)
			w.set.AddScaled(c.row(c.rates, a), totals, w.steps[i]*played, gains)
		}
		w.rows[c.player].Softmax(c.rates, c.rates)
		for a := range c.x {
			c.rates[a*c.stride+a] = 0 // staying put is no move
		}
		c.solved = w.solver.update(c.x, c.rates, c.stride, c.solved)
	}
	return w.weight.of(1)
}

func swapRMBound(t Terms) float64      { return t.actions() * math.Sqrt(t.rounds()) }
func swapPRMPlusBound(t Terms) float64 { return t.lastWeight(2) * 2 * swapRMBound(t) }

func swapOMWUBound(t Terms) float64 {
	step := t.step()
	return t.actions()*t.surprise()/step + step*t.rounds()/2
}
