package dynamics

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// Bound is what the theory proves of a run at that standing: the most
// cumulative regret that any player can have, and so the most that the gap can
// be. For a swap rule it bounds swap regret and the CE gap too. Both are +Inf
// where nothing is proven; see also the rule's Caveat.
func (c Config) Bound(run Run, s Standing) (regret, gap float64) {
	if s.Weight == 0 {
		return math.Inf(1), math.Inf(1)
	}
	actions := run.Game.Actions()
	widest := game.Span(run.Game)
	span := func(player int) float64 {
		if own := run.Game.Scale(player).Span(); c.OwnRanges && own > 0 {
			return own
		}
		return widest
	}
	step := func(player int) float64 { return relativeStep(run.eta(player), span(player)) }
	terms := learners.Terms{Players: len(actions), Rounds: s.Rounds, Horizon: c.Rounds, Weight: s.Weight}
	for player, m := range actions {
		terms.AllActions, terms.LargestStep = terms.AllActions+m, max(terms.LargestStep, step(player))
	}
	for terms.Player, terms.Actions = range actions {
		terms.Step = step(terms.Player)
		if run.Start != nil {
			terms.Start = run.Start[terms.Player]
		}
		bound := c.Rule.Bound(terms)
		if !math.IsInf(bound, 1) {
			bound = min(bound, s.Weight) // no round can cost more than the range
		}
		regret, gap = max(regret, bound*span(terms.Player)), max(gap, bound/s.Weight*span(terms.Player))
	}
	return regret, gap
}
