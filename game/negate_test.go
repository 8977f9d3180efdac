package game_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/game"
)

func TestNegate(t *testing.T) {
	custom := must(game.NewCustom([]int{2, 2}, 1e9, 1e9+2, func(rewards, strategies [][]float64) {
		for player := range rewards {
			rewards[player][0], rewards[player][1] = 1e9+2*strategies[1-player][0], 1e9+1
		}
	}, game.Names{}))
	for _, g := range []game.Game{generate(t, "chicken"), generate(t, "polymatrix"), generate(t, "congestion"), custom} {
		negated := must(game.Negate(g))
		if g != custom && fmt.Sprintf("%T", negated) != fmt.Sprintf("%T", g) {
			t.Errorf("a %T became a %T", g, negated)
		}
		payoffs, scale := must(game.PurePayoffs(g, []int{1, 0})), negated.Scale(1)
		near(t, "payoffs", must(game.PurePayoffs(negated, []int{1, 0})), []float64{-payoffs[0], -payoffs[1]}, 0)
		near(t, "range", []float64{scale.Min, scale.Max}, []float64{-g.Scale(1).Max, -g.Scale(1).Min}, 0)
	}
}
