package joint

import (
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
)

// A Certificate says how far a distribution is from each kind of equilibrium.
type Certificate struct {
	// CCE is what a player gains by ignoring the draw for one fixed action. It may be negative.
	CCE Gap
	// CE is what a player gains by swapping each recommended action for the best reply to it.
	CE Gap
	// Nash is what a player gains by deviating when all draw independently from their marginals.
	Nash Gap
	// Payoffs is each player's expected payoff.
	Payoffs []float64
	// Marginals is how often each player plays each action.
	Marginals game.Profile
}

// Welfare is the sum of the players' expected payoffs. It saturates where that would overflow.
func (c *Certificate) Welfare() float64 {
	return max(-math.MaxFloat64, min(sum(c.Payoffs), math.MaxFloat64))
}

// A Gap is the most that any one player gains by deviating. At 0 or less, the distribution is an equilibrium.
type Gap struct {
	// Absolute is the largest gain, in the payoffs' own units.
	Absolute float64
	// Relative is the largest gain as a share of the same player's range of payoffs.
	Relative float64
	// Players is each player's best deviation.
	Players []Deviation
}

// A Deviation is one player's best way to depart from a distribution.
type Deviation struct {
	// Gain is in the payoffs' own units, and Relative a share of the player's range.
	Gain, Relative float64
	// Action is the action to play. For a CE it is the recommendation that is most worth disobeying.
	Action int
	// Swaps, for a CE only, is the action to play in place of each recommendation.
	Swaps []int
}

// Verify measures the CCE, CE and Nash gaps of d from the game and the
// distribution alone. It computes in float64, whatever the engine says.
func Verify(ctx context.Context, g game.Game, d Distribution, engine game.Engine) (*Certificate, error) {
	c, err := VerifyCE(ctx, g, d, engine)
	if err != nil {
		return nil, err
	}
	independent := c
	if _, mixture := d.(*Mixture); !mixture || len(probabilitiesOf(d)) > 1 {
		if independent, err = VerifyCCE(ctx, g, Product(c.Marginals), engine); err != nil {
			return nil, err
		}
	}
	c.Nash = independent.CCE
	c.Nash.Players = slices.Clone(c.Nash.Players)
	return c, nil
}

// VerifyCE is a cheaper [Verify] that leaves the Nash gap empty.
func VerifyCE(ctx context.Context, g game.Game, d Distribution, engine game.Engine) (*Certificate, error) {
	return verify(ctx, g, d, engine, true)
}

// VerifyCCE is a cheaper [Verify] that leaves the CE and Nash gaps empty.
func VerifyCCE(ctx context.Context, g game.Game, d Distribution, engine game.Engine) (*Certificate, error) {
	return verify(ctx, g, d, engine, false)
}

// Payoffs is each player's expected payoff under d.
func Payoffs(ctx context.Context, g game.Game, d Distribution, engine game.Engine) ([]float64, error) {
	c, err := VerifyCCE(ctx, g, d, engine)
	if err != nil {
		return nil, err
	}
	return c.Payoffs, nil
}

func verify(ctx context.Context, g game.Game, d Distribution, engine game.Engine, swaps bool) (*Certificate, error) {
	if err := d.Check(g.Actions()); err != nil {
		return nil, err
	}
	engine.Float32 = false
	a := &audit{game: g, engine: engine}
	c := &Certificate{Marginals: d.Marginals(), Payoffs: make([]float64, len(g.Actions()))}
	if err := a.run(ctx, d, c.Marginals, swaps); err != nil {
		return nil, err
	}
	for player := range a.ledgers {
		scale := g.Scale(player)
		c.Payoffs[player] = scale.Payoff(a.ledgers[player].payoff())
	}
	c.CCE = a.gap((*ledger).bestFixed)
	if swaps {
		c.CE = a.gap((*ledger).bestSwaps)
	}
	return c, nil
}

// gap gathers the players' best deviations, which best gives in working units.
func (a *audit) gap(best func(*ledger) Deviation) Gap {
	gap := Gap{Absolute: math.Inf(-1), Relative: math.Inf(-1), Players: make([]Deviation, len(a.ledgers))}
	for player := range a.ledgers {
		d, scale := best(&a.ledgers[player]), a.game.Scale(player)
		d.Gain, d.Relative = scale.Gain(d.Gain), d.Gain/scale.WorkingSpan()
		gap.Players[player] = d
		gap.Absolute, gap.Relative = max(gap.Absolute, d.Gain), max(gap.Relative, d.Relative)
	}
	return gap
}
