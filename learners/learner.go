// Package learners holds the update rules. A learner sees rewards, never the game.
//
// Its state is flat over (player, action, run), in a [kernel.Layout] with a
// segment for each player and a lane for each run, and a rule is a few kernel
// calls on it. So the same code plays one side against an adversary, all sides
// of a game, or many runs at once.
package learners

import (
	"github.com/hindsight/hindsight/internal/seeded"
	"github.com/hindsight/hindsight/kernel"
)

// A Learner chooses strategies for every player and run of a layout. Each
// round it is asked to Propose, and then to Observe.
type Learner interface {
	// Propose turns x from the last round's strategies into this round's.
	// Before the first round x holds the start.
	Propose(x []float64) Move
	// Observe takes in the round's outcome, and returns the round's weight in
	// the answer: one number for all runs, or one for each lane.
	Observe(round *Round) (weights []float64)
}

// A Move says whether a proposal needs new rewards.
type Move uint8

const (
	// Fresh strategies need an oracle call.
	Fresh Move = iota
	// Repeat leaves x as it was, and by the rule's definition makes no call.
	Repeat
	// Settled leaves x as it was, because it would move only by rounding. It counts as a call.
	Settled
)

// A Round is what happened in one round, in the learner's layout. The learner
// must not change it, and it is valid until the next round is observed.
type Round struct {
	Strategies []float64
	// Rewards is what each action would have earned.
	Rewards []float64
	// Regrets is Rewards less what the strategy earned.
	Regrets []float64
}

// A Setup is what a learner knows in advance. Spans, steps and rewards are in
// the same units, which may differ from player to player.
type Setup struct {
	Layout *kernel.Layout
	// Players counts everyone in the game, which may be more than the layout holds.
	Players int
	// First is the number in the game of the layout's first player.
	First int
	// Rounds is the horizon, or 0 if it is unknown.
	Rounds int
	// Start holds the first strategies.
	Start []float64
	// Span is the range of rewards to assume, V in the bounds. It is positive, and may be infinite.
	Span func(player, lane int) float64
	// Best is the highest reward possible.
	Best func(player, lane int) float64
	// Eta is the step to take, or 0 for the rule's default.
	Eta func(player, lane int) float64
	// Seed seeds a run's random draws.
	Seed func(lane int) uint64
}

// spread returns an array that holds one value for each player and lane.
func (s Setup) spread(value func(player, lane int) float64) []float64 {
	values := s.Layout.New()
	s.Layout.Spread(values, value)
	return values
}

func (s Setup) perSpan(player, lane int) float64 { return 1 / s.Span(player, lane) }

// drawStreams sets the players' draws apart from whatever else their seed makes, such as a game or a start.
const drawStreams = 0xd7a3 << 48

func (s Setup) random(player, lane int) seeded.Stream {
	return seeded.New(s.Seed(lane), drawStreams+uint64(s.First+player))
}

// gather copies one player's vector in one lane out of a.
func gather(dst []float64, layout *kernel.Layout, a []float64, player, lane int) {
	at, lanes := layout.Index(player, 0, lane), layout.Lanes()
	for i := range dst {
		dst[i] = a[at+i*lanes]
	}
}

// scatter is the reverse of gather.
func scatter(dst []float64, layout *kernel.Layout, vector []float64, player, lane int) {
	at, lanes := layout.Index(player, 0, lane), layout.Lanes()
	for i, value := range vector {
		dst[at+i*lanes] = value
	}
}

// weight is a round's weight in all runs.
type weight [1]float64

func (w *weight) of(value float64) []float64 {
	w[0] = value
	return w[:]
}
