package exact

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/kernel"
)

func TestStrikingOutDominatedActionsChangesNoAnswer(t *testing.T) {
	for seed, actions := range [][]int{{40, 2}, {3, 30}, {2, 25, 2}} {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		g := randomTable(actions, r.Float64)
		g.repeat(0, 0, 1, 0.1)
		objective := Objective{Tensor: randomTable(actions, r.Float64).Payoffs[0]}
		for name, solve := range map[string]func(*Problem) (Answer, error){
			"linear": func(p *Problem) (Answer, error) { return p.Maximize(t.Context(), objective) },
			"gini":   func(p *Problem) (Answer, error) { return p.MaxGini(t.Context(), 0, 1e-8) },
		} {
			reduced, whole := New(g.dense(t), CE, kernel.Best()), New(g.dense(t), CE, kernel.Best())
			whole.reduced = true
			reduced.undominated()
			got, err := solve(reduced)
			want, wholeErr := solve(whole)
			x := g.spread(got)
			if err != nil || wholeErr != nil || reduced.subgame == nil || math.Abs(got.Value-want.Value) > 1e-6 ||
				math.Abs(g.gap(CE, x)-got.Gap) > 1e-12 || name == "linear" && math.Abs(floats.Dot(x, objective.Tensor)-got.Value) > 1e-12 {
				t.Errorf("%v, %s: value %g, gap %g, %v; want %g, %v", actions, name, got.Value, got.Gap, err, want.Value, wholeErr)
			}
		}
	}
}

func TestASampleDoesNotHideADominatedAction(t *testing.T) {
	g := randomTable([]int{3, 40, 40}, rand.New(rand.NewPCG(1, 0)).Float64)
	g.repeat(0, 0, 1, 0.1)
	g.repeat(0, 0, 2, 0.1)
	g.Payoffs[0][g.profiles()-1] = 2 // the one place where the third action is better
	if kept := New(g.dense(t), CE, kernel.Best()).survivors(); !slices.Equal(kept[0], []int{0, 2}) || len(kept[1]) != 40 {
		t.Errorf("kept %v", kept)
	}
}
