package dynamics

import (
	"context"
	"errors"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

// ErrNoFixedPoint says that the search for a clairvoyant step gave up. It cannot happen at steps below 1 / ((n-1) V).
var ErrNoFixedPoint = errors.New("no clairvoyant fixed point was found; take a smaller step")

// mostCallsPerStep is where the search for one fixed point gives up.
const mostCallsPerStep = 100_000

// Clairvoyant takes exact clairvoyant steps: each plays the profile x with
// x = softmax(eta (R + r(x))), as if every player knew the coming rewards.
// Whatever the step size, a player's regret then stays below ln m / eta.
type Clairvoyant struct{ loop *Loop }

// NewClairvoyant prepares a run. With keep, it records the joint distribution.
// It works in float64 whatever the engine allows, since float32 would round the fixed points away.
func NewClairvoyant(run Run, engine game.Engine, keep bool) (*Clairvoyant, error) {
	engine.Float32 = false
	loop, err := NewLoop(Config{Rule: learners.Clairvoyant(), Engine: engine, Keep: keep}, run)
	if err != nil {
		return nil, err
	}
	return &Clairvoyant{loop}, nil
}

// Step finds and plays the next fixed point, which is the standing's Last. Its Rounds counts the steps.
func (c *Clairvoyant) Step(ctx context.Context) (Standing, error) {
	for range mostCallsPerStep {
		if err := ctx.Err(); err != nil {
			return Standing{}, err
		}
		if c.loop.Step(); c.loop.LastWeight(0) > 0 {
			standing := c.loop.Standing(0)
			standing.Rounds = int(standing.Weight)
			return standing, nil
		}
	}
	return Standing{}, ErrNoFixedPoint
}

// Joint is the uniform mixture of the steps so far, or nil if it is not kept.
func (c *Clairvoyant) Joint() joint.Distribution { return c.loop.Joint(0) }
