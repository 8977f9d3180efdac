package lp

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/kernel"
)

// Payoffs of few values make many ties, on which the plain method cycles.
func TestPathsEndAtNashEquilibria(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		counts, values := [2]int{1 + random.IntN(9), 1 + random.IntN(9)}, []int{2, 3, 1000}[trial%3]
		var payoffs [2][9][9]float64
		for k := range 2 * 81 {
			payoffs[k/81][k/9%9][k%9] = float64(random.IntN(values)) / float64(values)
		}
		path := NewPath(kernel.Best(), counts, func(player, own, other int) float64 { return payoffs[player][own][other] })
		for arrivals, steps := 0, 0; arrivals < 3; steps++ {
			if steps > 1000 {
				t.Fatalf("trial %d: no end in sight", trial)
			}
			if !path.Step() {
				continue
			}
			arrivals++
			for player, m := range counts {
				own, other, rewards := path.Weights(player), path.Weights(1-player), make([]float64, m)
				for a := range rewards {
					rewards[a] = floats.Dot(payoffs[player][a][:len(other)], other) / floats.Sum(other)
				}
				if regret := floats.Max(rewards) - floats.Dot(own, rewards)/floats.Sum(own); !(regret < 1e-12) {
					t.Fatalf("trial %d: player %d regrets %g", trial, player+1, regret)
				}
			}
		}
	}
}
