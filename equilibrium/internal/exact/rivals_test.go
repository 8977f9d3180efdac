package exact

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/kernel"
)

// rivals is a zero-sum game with a repeated action, so that it has many equilibria.
func rivals(seed uint64) table {
	g := randomTable([]int{9, 8}, rand.New(rand.NewPCG(seed, 0)).Float64).balance(0)
	g.repeat(0, 0, 1, 0)
	g.repeat(1, 2, 3, 0)
	return g
}

func TestTheCoarseRouteFindsTheCEOfGreatestEntropy(t *testing.T) {
	for seed := range uint64(3) {
		g := rivals(seed)
		got, ok := New(g.dense(t), CE, kernel.Best()).spreadCoarsely(t.Context(), 1e-7)
		want, err := New(g.dense(t), CE, kernel.Best()).diversify(t.Context(), entropy{}, 0, 1e-7)
		if !ok || err != nil || g.gap(CE, got.Probabilities) > 1e-7 || !floats.EqualApprox(got.Probabilities, g.spread(want), 1e-4) {
			t.Errorf("seed %d: %v, %v; want %v, %v", seed, got, ok, want, err)
		}
	}
}

func TestTheCoarseRouteIsTakenOnlyWhereItIsRight(t *testing.T) {
	g := rivals(1)
	p := New(g.dense(t), CE, kernel.Best())
	if err := p.setObjective(Objective{Weights: []float64{1, 0}}, 1); err != nil {
		t.Fatal(err)
	}
	got, ok := p.maximizeCoarsely(t.Context())
	want, err := p.maximize(t.Context())
	if x := g.spread(Answer{Profiles: got.Columns, Probabilities: got.Weights}); !ok || err != nil || g.gap(CE, x) > MaxGap || math.Abs(got.Value-want.Value) > 1e-9 {
		t.Errorf("%+v, %v; want %g, %v", got, ok, want.Value, err)
	}
	// Some CCE does better by this objective than any CE.
	if err := p.setObjective(Objective{Tensor: rivals(2).Payoffs[0]}, 1); err != nil {
		t.Fatal(err)
	}
	if got, ok := p.maximizeCoarsely(t.Context()); ok {
		t.Errorf("accepted %+v", got)
	}
}

func TestOneProfileKeepsAnObjectiveFromBeingConstant(t *testing.T) {
	g := randomTable([]int{3, 70, 70}, rand.New(rand.NewPCG(1, 0)).Float64).balance(0)
	floats.AddConst(5, g.Payoffs[0])
	if value, ok := New(g.dense(t), CE, kernel.Best()).Constant(Objective{}); !ok || math.Abs(value-5) > 1e-14 {
		t.Errorf("%g, %v; want 5", value, ok)
	}
	g.Payoffs[1][g.profiles()-2] += 1e-9
	if _, ok := New(g.dense(t), CE, kernel.Best()).Constant(Objective{}); ok {
		t.Error("a profile went unseen")
	}
}
