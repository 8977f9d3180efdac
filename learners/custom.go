package learners

import "github.com/hindsight/hindsight/kernel"

// A Seat is what one player of one run knows in advance. Rewards, and the
// figures here, are in the payoffs' own units, unless those are so large, so
// small or so far from zero that they had to be shifted and scaled.
type Seat struct {
	// Player, counted from 0, is one of Players, and has that many Actions.
	Player, Players, Actions int
	// Rounds is the horizon, or 0 if it is unknown.
	Rounds int
	// No reward is above Best, or more than Span below it.
	Best, Span float64
	// Eta is the step asked for, or 0.
	Eta float64
	// Seed differs from player to player.
	Seed uint64
}

// An Update turns x, the strategy just played, into the next one, given what
// each action would have earned. Actions are played in proportion to the
// positive entries of x, so it need not add up to 1; if it has none, the
// strategy stays. Neither slice may be kept.
type Update func(x, rewards []float64)

// Custom makes a rule from plain Go. It calls seat once for each player of each
// run, and the update returned after every round. The first round plays the start.
func Custom(name string, seat func(Seat) Update) Rule {
	return Rule{Name: name, Stepped: true, New: func(s Setup) Learner { return newCustom(s, seat) }}
}

type custom struct {
	layout     *kernel.Layout
	updates    []Update
	next       []float64
	x, rewards []float64
	weight     weight
}

func newCustom(s Setup, seat func(Seat) Update) Learner {
	c := &custom{layout: s.Layout, next: s.Layout.New(), x: make([]float64, s.Layout.Len()), rewards: make([]float64, s.Layout.Len())}
	for player, m := range s.Layout.Sizes() {
		for lane := range s.Layout.Lanes() {
			random := s.random(player, lane)
			c.updates = append(c.updates, seat(Seat{
				Player: s.First + player, Players: s.Players, Actions: m, Rounds: s.Rounds,
				Best: s.Best(player, lane), Span: s.Span(player, lane), Eta: s.Eta(player, lane),
				Seed: random.Uint64(),
			}))
		}
	}
	return c
}

func (c *custom) Propose(x []float64) Move {
	c.layout.Normalize(x, c.next)
	return Fresh
}

func (c *custom) Observe(round *Round) []float64 {
	lanes := c.layout.Lanes()
	for i, update := range c.updates {
		player, lane := i/lanes, i%lanes
		m := c.layout.Sizes()[player]
		x, rewards := c.x[:m:m], c.rewards[:m:m]
		gather(x, c.layout, round.Strategies, player, lane)
		gather(rewards, c.layout, round.Rewards, player, lane)
		update(x, rewards)
		scatter(c.next, c.layout, x, player, lane)
	}
	return c.weight.of(1)
}
