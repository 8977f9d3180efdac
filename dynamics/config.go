// Package dynamics runs learners: against each other or an adversary, one run
// or many at once. It owns the regret accounts, traces and stopping.
package dynamics

import (
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

// A Config is what the runs of a batch have in common.
type Config struct {
	Rule learners.Rule
	// Rounds is the horizon. A [Loop] may leave it 0, for unknown.
	Rounds int
	Engine game.Engine
	// Keep records each run's joint distribution.
	Keep bool
	// OwnRanges sets each player's default step by their own payoff range,
	// where the theory takes the widest range for all.
	OwnRanges bool
}

// A Run is one play of a game. The games of a batch have the same action counts.
type Run struct {
	Game game.Game
	// Eta is one step, or one for each player, in the payoffs' own units. Nil means the rule's default.
	Eta []float64
	// Start is the first profile. Nil means uniform.
	Start game.Profile
	// Seed seeds the rules that draw at random.
	Seed uint64
}

// eta is a player's step, or 0 for the rule's default.
func (r *Run) eta(player int) float64 {
	if len(r.Eta) == 0 {
		return 0
	}
	return r.Eta[min(player, len(r.Eta)-1)]
}

// Check refuses a run that cannot be played with this configuration.
func (c Config) Check(run Run) error {
	if c.Rule.New == nil || run.Game == nil {
		return fault.Input("a run needs a game and a learner")
	}
	players := len(run.Game.Actions())
	switch {
	case c.Rounds < 0:
		return fault.Input("the number of rounds is %d; it must be positive", c.Rounds)
	case c.Rule.Players != 0 && c.Rule.Players != players:
		return fault.Input("%d learners for %d players", c.Rule.Players, players)
	case len(run.Eta) > 0 && !c.Rule.Stepped:
		return fault.Input("%s takes no step size", c.Rule.Name)
	case len(run.Eta) > 1 && len(run.Eta) != players:
		return fault.Input("%d step sizes for %d players; give one, or one for each", len(run.Eta), players)
	}
	for _, eta := range run.Eta {
		if err := checkStep(eta); err != nil {
			return err
		}
	}
	if run.Start != nil {
		return run.Start.Check(run.Game.Actions())
	}
	return nil
}

func (c Config) checkBatch(runs []Run) error {
	if len(runs) == 0 {
		return fault.Input("the number of runs must be positive")
	}
	for _, run := range runs {
		if err := c.Check(run); err != nil {
			return err
		}
		if first, own := runs[0].Game.Actions(), run.Game.Actions(); !slices.Equal(first, own) {
			return fault.Input("games with action counts %v and %v cannot share a batch", first, own)
		}
	}
	return nil
}

// setup describes the runs to their learner, in each player's working units.
// Spare lanes repeat the last run.
func (c Config) setup(layout *kernel.Layout, runs []Run, start []float64) learners.Setup {
	widest := make([]float64, len(runs))
	for lane := range layout.Lanes() {
		run := runs[min(lane, len(runs)-1)]
		if run.Start != nil {
			layout.Put(start, lane, run.Start)
		} else {
			for player, m := range layout.Sizes() {
				for a := range m {
					start[layout.Index(player, a, lane)] = 1
				}
			}
		}
		if lane < len(runs) && !c.OwnRanges {
			widest[lane] = game.Span(run.Game)
		}
	}
	layout.Normalize(start, start)
	return learners.Setup{
		Layout:  layout,
		Players: len(layout.Sizes()),
		Rounds:  c.Rounds,
		Start:   start,
		Span: func(player, lane int) float64 {
			lane = min(lane, len(runs)-1)
			scale := runs[lane].Game.Scale(player)
			if c.OwnRanges || scale.Span() == 0 {
				return scale.WorkingSpan()
			}
			return widest[lane] / scale.Unit
		},
		Best: func(player, lane int) float64 {
			scale := runs[min(lane, len(runs)-1)].Game.Scale(player)
			return scale.Working(scale.Max)
		},
		Eta: func(player, lane int) float64 {
			run := &runs[min(lane, len(runs)-1)]
			return workingStep(run.eta(player), run.Game.Scale(player))
		},
		Seed: func(lane int) uint64 { return runs[min(lane, len(runs)-1)].Seed },
	}
}
