package learners

import "math/bits"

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
	return newClairvoyant(s, func(int) int { return max(2, ceilLog2(s.Rounds)) })
}

// newAnytimeCMWU is the paper's Algorithm 3: anchor K+1 comes ceil(log2 K^2) rounds after anchor K.
func newAnytimeCMWU(s Setup) Learner {
	return newClairvoyant(s, func(anchor int) int { return max(2, ceilLog2(anchor*anchor)) })
}

func ceilLog2(n int) int { return bits.Len(uint(n - 1)) }

func newClairvoyant(s Setup, gap func(anchor int) int) *cmwu {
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
