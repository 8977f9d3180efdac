package equilibrium

import (
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/game"
)

// BenchmarkTiny makes and solves a different 3-by-3 game each time, as correlated Q-learning does.
func BenchmarkTiny(b *testing.B) {
	for _, kind := range []string{"general-sum", "zero-sum"} {
		random, payoffs := rand.New(rand.NewPCG(1, 2)), make([][][]float64, 1024)
		for i := range payoffs {
			payoffs[i] = [][]float64{make([]float64, 9), make([]float64, 9)}
			for k := range 9 {
				payoffs[i][0][k], payoffs[i][1][k] = random.Float64(), random.Float64()
				if kind == "zero-sum" {
					payoffs[i][1][k] = -payoffs[i][0][k]
				}
			}
		}
		for _, concept := range []Concept{CCE, CE} {
			b.Run(kind+"/"+concept.String(), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					g, err := game.NewDense([]int{3, 3}, payoffs[i%len(payoffs)], game.Names{})
					if err != nil {
						b.Fatal(err)
					}
					if result, err := Solve(b.Context(), g, Options{Concept: concept}); err != nil || !result.Met() {
						b.Fatal(result.Status, err)
					}
				}
			})
		}
	}
}
