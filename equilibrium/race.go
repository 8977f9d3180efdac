package equilibrium

import (
	"math"

	"github.com/hindsight/hindsight/internal/fault"
)

// A method works towards an answer in small steps, and keeps accounts of its own.
type method interface {
	name() string
	// step returns the work it took, as a number of float64 payoffs streamed
	// from memory, and the relative gap that the method now believes it has.
	step(s *search) (work, gap float64)
	// submit offers the search the answer that has that gap.
	submit(s *search)
}

// A contender is a method and its record.
type contender struct {
	method
	work, gap float64
	// After a submission that fell short, the next waits until this much work is done.
	retryAt float64
}

func (s *search) enter(m method) *contender {
	c := &contender{method: m, gap: math.Inf(1)}
	s.contenders = append(s.contenders, c)
	return c
}

// run steps a contender, if there is one, until its work comes to the budget, or the search is over.
func (s *search) run(c *contender, budget float64) {
	for c != nil && c.work < budget && !s.over() {
		s.step(c)
	}
}

// headStart steps a contender so many times, or until the search is over.
func (s *search) headStart(c *contender, steps int) {
	for ; c != nil && steps > 0 && !s.over(); steps-- {
		s.step(c)
	}
}

func (s *search) step(c *contender) {
	work, gap := c.step(s)
	c.work, c.gap = c.work+work, gap
	s.rounds++
	switch {
	case math.IsNaN(gap):
		s.err = fault.Input("the game gives a reward that is not finite")
	case gap <= s.goal && c.work >= c.retryAt:
		c.submit(s)
		c.retryAt = c.work * retrySpacing
	}
	s.report(c.name(), false)
}

// bank checks a contender's answer, if it has one that seems the best so far and a better is still wanted.
func (s *search) bank(c *contender) {
	if c != nil && c.work > 0 && s.status != Met && s.err == nil && (s.best.Joint == nil || c.gap < s.best.RelativeGap) {
		c.submit(s)
	}
}

// retrySpacing bounds the number of failed checks by the logarithm of the work.
const retrySpacing = 1.125
