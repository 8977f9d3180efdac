package learners

import (
	"math"
	"math/bits"
)

// stillness is the change in every logit below which strategies move only by rounding.
const stillness = 0x1p-50

// cmwu is Clairvoyant MWU. Between anchors it iterates x = softmax(eta (R + r(x)))
// towards its fixed point; an anchor plays the result again, and only anchors count.
type cmwu struct {
	exponential
	// gap is the number of rounds from the given anchor, counted from 1, to the next.
	gap                   func(anchor int) int
	anchors, untilAnchor  int
	previous, differences []float64
	still                 bool
}

// newCMWU is the paper's Algorithm 2: anchors are ceil(log2 T) rounds apart.
// With no horizon it is Algorithm 3.
func newCMWU(s Setup) Learner {
	if s.Rounds == 0 {
		return newAnytimeCMWU(s)
	}
	return newAnchored(s, func(int) int { return anchorGap(s.Rounds) })
}

// newAnytimeCMWU is the paper's Algorithm 3: anchor K+1 comes ceil(log2 K^2) rounds after anchor K.
func newAnytimeCMWU(s Setup) Learner {
	return newAnchored(s, anytimeGap)
}

// anytimeGap is anchorGap(anchor^2), though a long run's square needs more than 64 bits.
func anytimeGap(anchor int) int {
	high, low := bits.Mul64(uint64(anchor-1), uint64(anchor+1))
	if high > 0 {
		return 64 + bits.Len64(high)
	}
	return max(2, bits.Len64(low))
}

// anchorGap is ceil(log2 n), and at least 2.
func anchorGap(n int) int { return max(2, bits.Len(uint(n-1))) }

func newAnchored(s Setup, gap func(anchor int) int) *cmwu {
	return &cmwu{
		exponential: newExponential(s, s.contractingStep),
		gap:         gap,
		previous:    s.Layout.New(),
		differences: s.Layout.New(),
	}
}

func (c *cmwu) Propose(x []float64) Move {
	switch {
	case c.anchors > 0 && c.untilAnchor == 0:
		return Repeat
	case c.still:
		return Settled
	}
	return c.exponential.Propose(x)
}

func (c *cmwu) Observe(round *Round) []float64 {
	if c.untilAnchor == 0 {
		c.anchors++
		c.untilAnchor = c.gap(c.anchors) - 1
		c.settle(round.Regrets)
		c.aim(round.Regrets)
		c.still = false
		return c.weight.of(1)
	}
	c.untilAnchor--
	if !c.still && c.untilAnchor > 0 {
		c.aim(round.Regrets)
		c.set.AddScaled(c.differences, c.logits, -1, c.previous)
		lo, hi := c.set.MinMax(c.differences)
		c.still = max(-lo, hi) <= stillness
	}
	return c.weight.of(0)
}

func (c *cmwu) aim(regrets []float64) {
	c.logits, c.previous = c.previous, c.logits
	c.predict(regrets)
}

func cmwuBound(t Terms) float64 {
	if t.Horizon == 0 {
		return anytimeBound(t)
	}
	return t.anchoredBound(func(q float64) float64 { return (t.Weight - 1) * math.Pow(q, float64(anchorGap(t.Horizon)-1)) })
}

func anytimeBound(t Terms) float64 {
	return t.anchoredBound(func(q float64) (sum float64) {
		for gap, counted := 2, 0.0; counted < t.Weight-1; gap++ {
			last := min(math.Floor(math.Sqrt(math.Ldexp(1, gap))), t.Weight-1) // the last anchor that this gap follows
			sum += (last - counted) * math.Pow(q, float64(gap-1))
			counted = last
		}
		return sum
	})
}

// anchoredBound is the exact step's bound, plus V for the first anchor, plus
// what the others miss their fixed points by when each round contracts by q.
func (t Terms) anchoredBound(misses func(q float64) float64) float64 {
	q := t.largestStep() * float64(t.Players-1) / 2
	if q >= 1 {
		return math.Inf(1)
	}
	return t.surprise()/t.step() + 1 + misses(q)
}
