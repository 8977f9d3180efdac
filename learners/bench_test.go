package learners_test

import (
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// BenchmarkRun times whole runs, set-up and contraction included, in zero-sum games, where many actions stay alive.
func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name, spec   string
		runs, rounds int
	}{
		{"2x3", "zero-sum:players=2,actions=3,seed=2", 1, 1000},
		{"2x3,runs=64", "zero-sum:players=2,actions=3,seed=2", 64, 1000},
		{"4x10", "zero-sum-polymatrix:players=4,actions=10", 1, 1000},
		{"2x100", "zero-sum:players=2,actions=100", 1, 1000},
		{"2x1000", "zero-sum:players=2,actions=1000", 1, 20},
	} {
		g := generate(b, c.spec)
		runs := make([]dynamics.Run, c.runs)
		for i := range runs {
			runs[i] = dynamics.Run{Game: g, Start: game.RandomProfile(g.Actions(), 0, uint64(i))}
		}
		for _, r := range learners.All() {
			b.Run(c.name+"/"+r.Name, func(b *testing.B) {
				config := dynamics.Config{Rule: r, Rounds: c.rounds, Engine: game.Engine{Threads: 1}}
				for b.Loop() {
					must(dynamics.Play(b.Context(), config, dynamics.Options{}, runs...))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.runs*c.rounds), "ns/round")
			})
		}
	}
}

// BenchmarkSetUp times what a sweep pays for each run before its first round.
func BenchmarkSetUp(b *testing.B) {
	run := dynamics.Run{Game: generate(b, "random:players=2,actions=3")}
	for _, r := range learners.All() {
		b.Run(r.Name, func(b *testing.B) {
			for b.Loop() {
				must(dynamics.NewLoop(dynamics.Config{Rule: r, Rounds: 1000}, run))
			}
		})
	}
}
