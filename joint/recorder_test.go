package joint_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
)

// record adds every third profile in two parts, and calls between after each profile.
func record(r *joint.Recorder, layout *kernel.Layout, m *joint.Mixture, between func()) joint.Distribution {
	x := layout.New()
	for k, weight := range m.Weights {
		layout.Put(x, layout.Lanes()-1, m.Profiles[k])
		if k%3 == 0 {
			weight /= 2
			r.Add(1e6*weight, x)
		}
		r.Add(1e6*weight, x)
		between()
	}
	return r.Distribution()
}

func TestRecorderIsExactAndSmall(t *testing.T) {
	shapes := [][]int{{4}, {2, 3}, {1, 5, 1}, {3, 2, 4, 2}, {9, 8, 11}}
	if !testing.Short() {
		shapes = append(shapes, []int{6, 5, 6, 5, 6}, []int{2, 400})
	}
	for _, set := range kernel.Supported() {
		t.Run(set.Name(), func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 3))
			for _, actions := range shapes {
				for i, count := range []int{270, 270, 270, 140, 1, 5} {
					sparsity, layout := sparsities[i%len(sparsities)], set.NewLayout(actions, 1+i%2*2)
					m := randomMixture(random, actions, count, sparsity[0], sparsity[1])
					r := joint.NewRecorder(layout, layout.Lanes()-1)
					d := record(r, layout, m, func() {})
					allNear(t, "table", must(joint.ToTable(t.Context(), d)).Probabilities, writeOut(m), 1e-14)
					kept, mixture := d.(*joint.Mixture)
					if mixture && len(kept.Weights) > max(int(game.CountProfiles(actions))/len(slices.Concat(m.Profiles[0]...)), 1) || !r.Exact() {
						t.Fatalf("%v: the record is inexact or larger than a table", actions)
					}
				}
			}
		})
	}
}

func TestAskingDoesNotDisturbARecorder(t *testing.T) {
	layout := game.Engine{}.Layout([]int{3, 4, 5}, 1)
	m := randomMixture(rand.New(rand.NewPCG(4, 4)), layout.Sizes(), 100, 0, 0)
	r := joint.NewRecorder(layout, 0)
	want := record(r, layout, m, func() {})
	r.Reset()
	if got := record(r, layout, m, func() { r.Distribution() }); !reflect.DeepEqual(got, want) {
		t.Error("the distribution depends on when it was asked for")
	}
}

func TestThinningKeepsMarginalsAndNearlyTheGap(t *testing.T) {
	g := must(game.Generate(t.Context(), "polymatrix:players=40,actions=2,degree=4"))
	const rounds, room = 600, 60
	m := &joint.Mixture{}
	for round := range rounds {
		x := game.UniformProfile(g.Actions())
		for player, strategy := range x {
			strategy[0] = (1 + math.Sin(float64(player)+float64(round)/100)) / 2
			strategy[1] = 1 - strategy[0]
		}
		m.Weights, m.Profiles = append(m.Weights, 1.0/rounds), append(m.Profiles, x)
	}
	layout := game.Engine{}.Layout(g.Actions(), 1)
	r := joint.NewRecorder(layout, 0).For(g)
	r.SetRoom(room)
	d := record(r, layout, m, func() {}).(*joint.Mixture)
	if r.Exact() || len(d.Weights) > room {
		t.Fatalf("%d profiles are kept, and Exact is %t", len(d.Weights), r.Exact())
	}
	got, want := must(joint.VerifyCCE(t.Context(), g, d, game.Engine{})), must(joint.VerifyCCE(t.Context(), g, m, game.Engine{}))
	allNear(t, "marginals", slices.Concat(got.Marginals...), slices.Concat(want.Marginals...), 1e-13)
	near(t, "gap", got.CCE.Relative, want.CCE.Relative, 5e-4)
}
