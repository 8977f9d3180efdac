package dynamics

import (
	"fmt"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
	"github.com/hindsight/hindsight/tensor"
)

// A StreamConfig describes a [Stream]. Only Rule and Actions are needed.
type StreamConfig struct {
	// Rule is any rule that is not coupled.
	Rule    learners.Rule
	Actions int
	// Rounds is the horizon, or 0 if it is unknown.
	Rounds int
	// Min and Max are the range of the losses; one outside it is refused. If both
	// are 0, a custom rule or one whose step depends on the range assumes 0 to 1.
	// The others take any loss up to 1e100, and their bound uses the widest round seen.
	Min, Max float64
	// Rewards says that the numbers revealed, and Min and Max, are rewards: more is better.
	Rewards bool
	// Eta is the step, in the losses' own units, or 0 for the rule's default.
	Eta float64
	// Start is the first strategy. Nil means uniform.
	Start []float64
	// Seed seeds the draws.
	Seed   uint64
	Engine game.Engine
}

// A RangeError is a loss that a [Stream] was not prepared for.
type RangeError struct {
	Action          int
	Value, Min, Max float64
}

func (e *RangeError) Error() string {
	return fmt.Sprintf("action %d has %v, outside the range %v to %v", e.Action+1, e.Value, e.Min, e.Max)
}

// streamVectors is more vectors than a stream and any rule keep.
const streamVectors = 16

func (c *StreamConfig) check() error {
	switch {
	case c.Rule.New == nil:
		return fault.Input("a stream needs a learner")
	case c.Rule.Coupled:
		return fault.Input("%s is for self-play only: it picks the rounds that count after seeing them", c.Rule.Name)
	case c.Rule.Players != 0:
		return fault.Input("a stream has one learner, not %d", c.Rule.Players)
	case c.Actions < 1:
		return fault.Input("the number of actions is %d; it must be positive", c.Actions)
	case c.Rounds < 0:
		return fault.Input("the number of rounds is %d; it must be positive", c.Rounds)
	case c.Eta != 0 && !c.Rule.Stepped:
		return fault.Input("%s takes no step size", c.Rule.Name)
	case (c.Min != 0 || c.Max != 0) && !(-tensor.MaxPayoff <= c.Min && c.Min < c.Max && c.Max <= tensor.MaxPayoff):
		return fault.Input("the range is %g to %g; it must rise, and stay within %g of zero", c.Min, c.Max, tensor.MaxPayoff)
	}
	if c.Eta != 0 {
		if err := checkStep(c.Eta); err != nil {
			return err
		}
	}
	if c.Min == c.Max && c.Eta > steepestStep {
		return fault.Input("a step size above %g needs the range of the losses", steepestStep)
	}
	if c.Start != nil {
		if err := (game.Profile{c.Start}).Check([]int{c.Actions}); err != nil {
			return err
		}
	}
	if err := memory.Check(c.Rule.Name, streamVectors*8*float64(c.Actions)); err != nil {
		return err
	}
	return c.Rule.CheckMemory([]int{c.Actions}, 1)
}

// sign turns a number revealed into a reward.
func (c *StreamConfig) sign() float64 {
	if c.Rewards {
		return 1
	}
	return -1
}

func (c *StreamConfig) setup(layout *kernel.Layout, scale game.Scale, start []float64) learners.Setup {
	for a := range c.Actions {
		start[a] = 1
	}
	copy(start, c.Start)
	layout.Normalize(start, start)
	always := func(value float64) func(_, _ int) float64 { return func(_, _ int) float64 { return value } }
	return learners.Setup{
		Layout: layout, Players: 1, Rounds: c.Rounds, Start: start,
		Span: always(scale.WorkingSpan()),
		Best: always(max(c.sign()*scale.Working(scale.Min), c.sign()*scale.Working(scale.Max))),
		Eta:  always(workingStep(c.Eta, scale)),
		Seed: func(int) uint64 { return c.Seed },
	}
}
