package dynamics_test

import (
	"fmt"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// BenchmarkRound times OMWU at a step so small that every action stays alive.
func BenchmarkRound(b *testing.B) {
	rule, err := learners.Named("omwu")
	if err != nil {
		b.Fatal(err)
	}
	for _, shape := range []string{
		"players=2,actions=3", "players=3,actions=5", "players=8,actions=2", "players=4,actions=10", "actions=3x17x5x31",
		"players=5,actions=10", "players=2,actions=1000", "players=3,actions=100", "players=6,actions=10",
	} {
		for _, count := range []int{1, 4, 64} {
			b.Run(fmt.Sprintf("%s/runs=%d", shape, count), func(b *testing.B) {
				g, err := game.Generate(b.Context(), "random:"+shape)
				if err != nil {
					b.Fatal(err)
				}
				runs := make([]dynamics.Run, count)
				for i := range runs {
					runs[i] = dynamics.Run{Game: g, Eta: []float64{1e-6}}
				}
				loop, err := dynamics.NewLoop(dynamics.Config{Rule: rule}, runs...)
				if err != nil {
					b.Fatal(err)
				}
				for range 1 + 40/count {
					loop.Step()
				}
				for b.Loop() {
					loop.Step()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/run")
			})
		}
	}
}
