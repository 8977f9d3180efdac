package game

import (
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// Custom is a game given by a function that computes its expected payoffs. It
// suits games too large for [Tabulate] that have some structure of their own.
type Custom struct {
	outline
	rewards func(rewards, strategies [][]float64)
}

// NewCustom makes a game whose payoffs all lie between lo and hi. Steps and
// relative gaps are measured by that range, so give the tightest one known.
//
// The function sets rewards[i][a], which starts at 0, to player i's expected
// payoff for action a when each other player j draws from strategies[j]. It
// must keep neither argument, and may be called from several goroutines at once.
func NewCustom(actions []int, lo, hi float64, rewards func(rewards, strategies [][]float64), names Names) (*Custom, error) {
	if err := checkActions(actions, names); err != nil {
		return nil, err
	}
	if !(lo <= hi && max(-lo, hi) <= tensor.MaxPayoff) {
		return nil, fault.Input("payoffs cannot range from %g to %g", lo, hi)
	}
	if rewards == nil {
		return nil, fault.Input("a custom game needs a function for its rewards")
	}
	scales := slices.Repeat([]Scale{tensor.NewScale(lo, hi)}, len(actions))
	return &Custom{outline{slices.Clone(actions), names, scales}, rewards}, nil
}

// NewOracle prepares to compute rewards for every lane of layout.
func (c *Custom) NewOracle(layout *kernel.Layout, _ Engine) Oracle {
	blank := layout.New()
	rewards, strategies := layout.Get(blank, 0), layout.Get(blank, 0)
	return oracleFunc(func(v, x []float64) {
		for lane := range layout.Lanes() {
			for player, strategy := range strategies {
				clear(rewards[player])
				for a := range strategy {
					strategy[a] = x[layout.Index(player, a, lane)]
				}
			}
			c.rewards(rewards, strategies)
			for player, vector := range rewards {
				for a, reward := range vector {
					v[layout.Index(player, a, lane)] = c.scales[player].Working(reward)
				}
			}
		}
	})
}

type oracleFunc func(v, x []float64)

func (f oracleFunc) Rewards(v, x []float64) { f(v, x) }

// An outline is what every game without a tensor knows of itself.
type outline struct {
	actions []int
	names   Names
	scales  []Scale
}

// Actions is each player's number of actions. It must not be changed.
func (o *outline) Actions() []int { return o.actions }

// Names is what the game, its players and their actions are called.
func (o *outline) Names() Names { return o.names }

// Scale is one player's range of payoffs and working units.
func (o *outline) Scale(player int) Scale { return o.scales[player] }

// setRange records one player's range of payoffs, and refuses one that float64 cannot work with.
func (o *outline) setRange(player int, lo, hi float64) error {
	if !(max(-lo, hi) <= tensor.MaxPayoff) {
		return fault.Input("player %d's payoffs reach beyond %g in size", player+1, tensor.MaxPayoff)
	}
	o.scales[player] = tensor.NewScale(lo, hi)
	return nil
}

// delicate reports whether a player's payoffs would lose accuracy as plain sums of terms, whose sizes add up to terms.
func (o *outline) delicate(player int, terms float64) bool {
	const tolerated = 1 << 10 // ten bits
	s := o.scales[player]
	return s.Offset != 0 || s.Unit != 1 || terms > tolerated*s.Span()
}
