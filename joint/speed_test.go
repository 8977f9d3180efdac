package joint_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// eachCase runs a benchmark on 200 products, at full support and with about half of the actions unused.
func eachCase(b *testing.B, run func(b *testing.B, g game.Game, m *joint.Mixture)) {
	for _, shape := range []string{"3x3", "5x5x5", "10x10x10x10", "1000x1000", "10x10x10x10x10x10", "players=16,actions=2"} {
		if shape[0] != 'p' {
			shape = "actions=" + shape
		}
		for _, unused := range []float64{0, 0.55} {
			b.Run(fmt.Sprintf("%s,unused=%g", shape, unused), func(b *testing.B) {
				g := must(game.Generate(b.Context(), "random:"+shape))
				run(b, g, randomMixture(rand.New(rand.NewPCG(1, 1)), g.Actions(), 200, 0, unused))
			})
		}
	}
}

func laidOut(m *joint.Mixture) (profiles [][]float64) {
	layout := game.Engine{}.Layout(m.Actions(), 1)
	for k, x := range m.Profiles {
		profiles = append(profiles, layout.New())
		layout.Put(profiles[k], 0, x)
	}
	return profiles
}

// BenchmarkRewards is the yardstick: one product's rewards.
func BenchmarkRewards(b *testing.B) {
	eachCase(b, func(b *testing.B, g game.Game, m *joint.Mixture) {
		engine := game.Engine{Threads: 1}
		layout, profiles := engine.Layout(g.Actions(), 1), laidOut(m)
		oracle, v := g.NewOracle(layout, engine), layout.New()
		for k := 0; b.Loop(); k++ {
			oracle.Rewards(v, profiles[k%len(profiles)])
		}
	})
}

// BenchmarkRecord is one product added to a recorder that has moved to a table.
func BenchmarkRecord(b *testing.B) {
	eachCase(b, func(b *testing.B, g game.Game, m *joint.Mixture) {
		r, profiles := joint.NewRecorder(game.Engine{}.Layout(g.Actions(), 1), 0), laidOut(m)
		r.SetRoom(1)
		for k := 0; b.Loop(); k++ {
			r.Add(1, profiles[k%len(profiles)])
		}
	})
}

func BenchmarkVerifyCCE(b *testing.B) {
	eachCase(b, func(b *testing.B, g game.Game, m *joint.Mixture) {
		for b.Loop() {
			must(joint.VerifyCCE(b.Context(), g, m, game.Engine{Threads: 1}))
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	eachCase(b, func(b *testing.B, g game.Game, m *joint.Mixture) {
		for b.Loop() {
			must(joint.Verify(b.Context(), g, m, game.Engine{Threads: 1}))
		}
	})
}
