package exact

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/hindsight/hindsight/kernel"
)

var selections = map[string]func(*Problem, context.Context, float64, float64) (Answer, error){
	"entropy": (*Problem).MaxEntropy,
	"gini":    (*Problem).MaxGini,
}

// project is an independent solver: Bregman's cyclic projections onto one constraint at a time.
func (g table) project(concept Concept, name string, slack float64) []float64 {
	n := g.profiles()
	var rows [][]float64
	for i, span := range g.spans() {
		groups := 1 + int(concept)*(g.Actions[i]-1)
		for pair := range groups * g.Actions[i] {
			row := make([]float64, n)
			for s := range row {
				row[s] = g.gain(concept, s, i, pair/g.Actions[i], pair%g.Actions[i])/span - slack/float64(groups)
			}
			rows = append(rows, row)
		}
	}
	// x is in proportion to the response to the scores, since every constraint is homogeneous.
	response := math.Exp
	if name == "gini" {
		response = func(score float64) float64 { return max(1+score, 0) }
	}
	scores, x, duals := make([]float64, n), make([]float64, n), make([]float64, len(rows))
	for sweep, moved := 0, 1.0; sweep < 1e5 && moved > 1e-11; sweep++ {
		moved = 0
		for r, row := range rows {
			curvature := 1e-300
			for s, score := range scores {
				x[s] = response(score)
				curvature += row[s] * row[s] * max(x[s], 1)
			}
			step := max(floats.Dot(row, x)/curvature, -duals[r])
			duals[r], moved = duals[r]+step, max(moved, math.Abs(step))
			floats.AddScaled(scores, -step, row)
		}
	}
	return floats.ScaleTo(x, 1/floats.Sum(x), x)
}

func TestSelectionsMatchCyclicProjections(t *testing.T) {
	for seed := range sampleSize() / 6 {
		r := rand.New(rand.NewPCG(seed, 0))
		g := randomTable([][]int{{3, 4}, {2, 3, 2}, {2, 2}}[seed%3], r.Float64)
		for name, selection := range selections {
			for _, concept := range concepts {
				want := g.project(concept, name, 0.05)
				got, err := selection(New(g.dense(t), concept, kernel.Best()), t.Context(), 0.05, 1e-9)
				if err != nil || !floats.EqualApprox(g.spread(got), want, 1e-6) {
					t.Errorf("seed %d, %s, concept %d: %v, %v; want %v", seed, name, concept, got, err, want)
				}
			}
		}
	}
}

func TestSelectionsOnTheBoundary(t *testing.T) {
	twoRocks := []float64{0, 0, -1, 1, 0, 0, -1, 1, 1, 1, 0, -1, -1, -1, 1, 0}
	spread := make([]float64, 16)
	for s := range spread {
		spread[s] = float64((1+s/8)*(1+s%4/2)) / 36
	}
	for _, c := range []struct {
		table
		want []float64
	}{
		{dilemma, []float64{0, 0, 0, 1}},
		{pennies, []float64{6.0 / 49, 15.0 / 49, 8.0 / 49, 20.0 / 49}},
		{bimatrix(4, 4, twoRocks, floats.ScaleTo(make([]float64, 16), -1, twoRocks)), spread},
		{bimatrix(1, 1, []float64{7}, []float64{7}), []float64{1}},
	} {
		for _, concept := range concepts {
			got, err := New(c.dense(t), concept, kernel.Best()).MaxEntropy(t.Context(), 0, 1e-8)
			if err != nil || !floats.EqualApprox(c.spread(got), c.want, 1e-6) || math.Abs(got.Value-stat.Entropy(c.want)) > 1e-5 {
				t.Errorf("concept %d: %v, %v; want %v", concept, got, err, c.want)
			}
		}
	}
}

func TestSelectionsEndOnDegenerateGames(t *testing.T) {
	for seed := range sampleSize() / 3 {
		g := degenerate(seed, 300)
		for name, selection := range selections {
			for _, concept := range concepts {
				slack := []float64{0, 0, 1e-3}[seed%3]
				got, err := selection(New(g.dense(t), concept, kernel.Best()), t.Context(), slack, 1e-7)
				x, value := g.spread(got), stat.Entropy(got.Probabilities)
				if name == "gini" {
					value = 1 - floats.Dot(x, x)
				}
				if err != nil || g.gap(concept, x) > slack+1e-7 || math.Abs(floats.Sum(x)-1) > 1e-12 || floats.Min(x) < 0 ||
					math.Abs(value-got.Value) > 1e-9 || math.Abs(value-got.Bound) > 1e-5 {
					t.Errorf("seed %d, %v, %s, concept %d: gap %g, value %g (%g), bound %g, %v", seed, g.Actions, name, concept, got.Gap, got.Value, value, got.Bound, err)
				}
			}
		}
	}
}

func TestCancellingASelectionLeavesATrueAnswer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, selection := range selections {
		got, err := selection(New(dilemma.dense(t), CCE, kernel.Best()), ctx, 0, 1e-6)
		if !errors.Is(err, context.Canceled) || math.Abs(dilemma.gap(CCE, got.Probabilities)-got.Gap) > 1e-12 {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}
