package bench

import (
	"context"
	"fmt"

	"github.com/hindsight/hindsight/game"
)

// even spells the shape in which every player has the same number of actions.
func even(players, actions int) string { return fmt.Sprintf("players=%d,actions=%d", players, actions) }

const (
	ragged   = "actions=3x17x5x31"
	lopsided = "actions=1000x30x30"
)

// The numbers of payoffs at which the targets change.
const (
	tinyGame   = 1e3
	mediumGame = 4e4 // four players with ten actions
	largeGame  = 5e5 // five
)

// eachShape makes a case of each shape, named by the prefix and the shape.
func eachShape(prefix string, shapes []string, measure func(context.Context, *session, string) (Row, error)) []task {
	var tasks []task
	for _, shape := range shapes {
		tasks = append(tasks, task{prefix + shape, func(ctx context.Context, s *session) (Row, error) {
			return measure(ctx, s, shape)
		}})
	}
	return tasks
}

// generate builds the numbered instance of a generator such as "random:players=4,actions=10", from the session's seed.
func (s *session) generate(ctx context.Context, generator string, instance int) (game.Game, error) {
	spec, err := game.ParseSpec(generator)
	if err != nil {
		return nil, err
	}
	const copies = 4 // the game, a repacked copy, and the peers' two
	if err := needMemory(copies * spec.Bytes()); err != nil {
		return nil, err
	}
	return spec.WithSeed(s.Seed + uint64(instance)).Build(ctx)
}

// payoffCount is how many payoffs the game has as a dense tensor.
func payoffCount(g game.Game) int {
	count := len(g.Actions())
	for _, m := range g.Actions() {
		count *= m
	}
	return count
}

// from is the target for a game of at least that many payoffs, and no target for a smaller one.
func from(payoffs int, g game.Game, target float64) float64 {
	if payoffCount(g) < payoffs {
		return 0
	}
	return target
}

// rebuild makes a new game of g's payoffs, through change if that is set. It has none of what a game keeps between runs.
func rebuild(g *game.Dense, change func([]float64) []float64) (game.Game, error) {
	payoffs := make([][]float64, len(g.Actions()))
	for player := range payoffs {
		payoffs[player] = g.Payoffs(player)
		if change != nil {
			payoffs[player] = change(payoffs[player])
		}
	}
	return game.NewDense(g.Actions(), payoffs, game.Names{})
}
