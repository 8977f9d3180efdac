package game_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/hindsight/hindsight/game"
)

func ExampleFromMatrices() {
	a := mat.NewDense(2, 2, []float64{3, 0, 5, 1})
	g, err := game.FromMatrices(a, a.T(), game.Names{})
	if err != nil {
		log.Fatal(err)
	}
	_, b, err := g.Matrices()
	fmt.Println(mat.Formatted(b, mat.FormatPython()), err)
	// Output: [[3, 5], [0, 1]] <nil>
}

// The volunteer's dilemma: all get 3 if anyone volunteers, which costs 1.
func ExampleTabulate() {
	g, err := game.Tabulate(context.Background(), []int{2, 2, 2}, func(payoffs []float64, volunteers []int) {
		benefit := 3 * max(volunteers[0], volunteers[1], volunteers[2])
		for player, cost := range volunteers {
			payoffs[player] = float64(benefit - cost)
		}
	}, game.Names{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.PurePayoffs(g, []int{0, 1, 0}))
	// Output: [3 2 3] <nil>
}

// The same dilemma with no tensor, for any number of players.
func ExampleNewCustom() {
	g, err := game.NewCustom([]int{2, 2, 2}, 0, 3, func(rewards, strategies [][]float64) {
		for player := range rewards {
			nobodyElse := 1.0
			for other, strategy := range strategies {
				if other != player {
					nobodyElse *= strategy[0]
				}
			}
			rewards[player][0], rewards[player][1] = 3*(1-nobodyElse), 2
		}
	}, game.Names{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Rewards(g, game.UniformProfile(g.Actions()), game.Engine{}))
	fmt.Println(game.PurePayoffs(g, []int{0, 1, 0}))
	// Output:
	// [[2.25 2] [2.25 2] [2.25 2]] <nil>
	// [3 2 3] <nil>
}
