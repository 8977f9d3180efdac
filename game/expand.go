package game

import (
	"context"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// Expand gives any game as a dense one, or says how much memory that would need. A dense game is returned as it is.
func Expand(ctx context.Context, g Game) (*Dense, error) {
	switch g := g.(type) {
	case *Dense:
		return g, nil
	case *Polymatrix:
		return g.expand(ctx)
	}
	return Tabulate(ctx, g.Actions(), payer(g), g.Names())
}

// Tabulate makes a dense game by asking pay for every player's payoff at each pure profile in turn.
func Tabulate(ctx context.Context, actions []int, pay func(payoffs []float64, profile []int), names Names) (*Dense, error) {
	if err := checkActions(actions, names); err != nil {
		return nil, err
	}
	tables, err := newTables(actions, len(actions))
	if err != nil {
		return nil, err
	}
	payoffs, profile := make([]float64, len(actions)), make([]int, len(actions))
	for index := range tables[0] {
		if index%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		clear(payoffs)
		pay(payoffs, profile)
		for player, payoff := range payoffs {
			tables[player][index] = payoff
		}
		advance(profile, actions)
	}
	return NewDense(actions, tables, names)
}

// newTables allocates that many tables with an entry for each pure profile, if they fit.
func newTables(actions []int, count int) ([][]float64, error) {
	profiles := CountProfiles(actions)
	if bytes := 8 * float64(count) * profiles; !memory.Fits(bytes) {
		return nil, memory.Refuse("a dense tensor of this game's "+spellProfiles(actions)+" profiles", bytes)
	}
	size := int(profiles)
	flat, tables := kernel.Aligned[float64](count*size), make([][]float64, count)
	for i := range tables {
		tables[i] = flat[i*size:][:size:size]
	}
	return tables, nil
}

func spellProfiles(actions []int) string {
	if profiles := CountProfiles(actions); profiles < maxExact {
		return fmt.Sprintf("%.0f", profiles)
	}
	digits := 0.0
	for _, m := range actions {
		digits += math.Log10(float64(m))
	}
	return fmt.Sprintf("about 10^%.0f", digits)
}
