package exact

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

var games = flag.Uint64("games", 60, "how many degenerate games to solve")

func sampleSize() uint64 {
	if testing.Short() {
		return 12
	}
	return *games
}

var concepts = []Concept{CCE, CE}

// checkOptimal proves by weak duality that a solution maximises the weighted sum of payoffs.
func checkOptimal(t *testing.T, g table, p *Problem, weights []float64, s lp.Solution) {
	t.Helper()
	x, spans, span := g.spread(Answer{Profiles: s.Columns, Probabilities: s.Weights}), g.spans(), p.objective.span
	if gap := g.gap(p.concept, x); gap > MaxGap || math.Abs(floats.Sum(x)-1) > 1e-12 || floats.Min(x) < 0 {
		t.Fatalf("gap %g, total probability %g", gap, floats.Sum(x))
	}
	value, bound := 0.0, math.Inf(-1)
	for profile := range x {
		score := 0.0
		for i, w := range weights {
			score += w * g.Payoffs[i][profile]
		}
		value += x[profile] * score
		for k, row := range s.Rows {
			i, told, to := p.deviation(row)
			score -= span * max(s.Duals[k], 0) * g.gain(p.concept, profile, i, told, to) / spans[i]
		}
		bound = max(bound, score)
	}
	if math.Abs(bound-value) > 1e-8*span+1e-12 {
		t.Fatalf("value %v, but the duals prove only %v", value, bound)
	}
}

func TestDegenerateGamesAreSolvedToOptimality(t *testing.T) {
	sets := kernel.Supported()
	for seed := range sampleSize() {
		g, r := degenerate(seed, 600), rand.New(rand.NewPCG(seed, 5))
		for _, concept := range concepts {
			p := New(g.dense(t), concept, sets[int(seed/4)%len(sets)])
			p.reduced, p.coarsened = true, true // so that the duals are this problem's
			weights := make([]float64, len(g.Actions))
			floats.AddConst(1, weights)
			for range 2 { // the second starts warm
				if err := p.setObjective(Objective{Weights: weights}, 1); err != nil {
					t.Fatal(err)
				}
				solution, err := p.maximize(t.Context())
				if err != nil {
					t.Errorf("seed %d, actions %v, concept %d, weights %v: %v", seed, g.Actions, concept, weights, err)
					break
				}
				checkOptimal(t, g, p, weights, solution)
				for i := range weights {
					weights[i] = float64(r.IntN(5) - 2)
				}
			}
		}
	}
}

func TestScoresFollowTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, actions := range [][]int{{5}, {3, 1, 4}, {2, 2, 3, 2, 2}, {17, 15}, {3, 14, 20, 16}, {14, 2, 2100}, {40, 13, 2}, {220, 3, 100}} {
		g := randomTable(actions, r.NormFloat64)
		for _, concept := range concepts {
			for _, count := range []int{0, 3, 60} {
				p, spans := New(g.dense(t), concept, kernel.Best()), g.spans()
				if err := p.setObjective(Objective{Weights: spans, Tensor: g.Payoffs[0]}, -1); err != nil {
					t.Fatal(err)
				}
				var rows []int
				var y []float64
				for i, m := range actions {
					for pair := range p.groups(&p.players[i]) * m {
						if r.IntN(p.groups(&p.players[i])*m) < count {
							rows, y = append(rows, p.row(i, pair/m, pair%m)), append(y, r.Float64())
						}
					}
				}
				p.setPrices(rows, y)
				scores := make([]float64, g.profiles())
				p.scoreAll(scores)
				for s := 0; s < len(scores); s += 1 + len(scores)/200 {
					want := p.Column(nil, s, nil)
					for k, row := range rows {
						i, told, to := p.deviation(row)
						want -= y[k] * g.gain(concept, s, i, told, to) / spans[i]
					}
					if math.Abs(scores[s]-want) > 1e-12 {
						t.Fatalf("%v, concept %d, %d duals: profile %d scores %g, want %g", actions, concept, len(y), s, scores[s], want)
					}
				}
			}
		}
	}
}

var (
	dilemma = bimatrix(2, 2, []float64{3, 0, 5, 1}, []float64{3, 5, 0, 1})
	chicken = bimatrix(2, 2, []float64{4, 1, 5, 0}, []float64{4, 5, 1, 0})
	entry   = bimatrix(2, 2, []float64{-1.5, 2, 0, -0.25}, []float64{1, 0, -2, 3})
	pennies = bimatrix(2, 2, []float64{3, -1, -2, 1}, []float64{-3, 1, 2, -1})
	// Rows 3 and 4 are dominated, and the second player is indifferent.
	dominated = bimatrix(4, 2, []float64{3, 0, 0, 3, 2, -1, -1, 2}, make([]float64, 8))
)

func TestWorkedGames(t *testing.T) {
	thirdRow := Objective{Tensor: []float64{0, 0, 0, 0, 1, 1, 0, 0}}
	for name, c := range map[string]struct {
		table
		concepts  []Concept
		objective Objective
		value     float64
		want      []float64
	}{
		"dilemma":       {dilemma, concepts, Objective{}, 2, []float64{0, 0, 0, 1}},
		"chicken":       {chicken, concepts, Objective{}, 20.0 / 3, []float64{1.0 / 3, 1.0 / 3, 1.0 / 3, 0}},
		"entry":         {entry, concepts, Objective{}, 0.4, []float64{0.5, 1.0 / 3, 0.1, 1.0 / 15}},
		"pennies":       {pennies, concepts, Objective{Weights: []float64{1, 0}}, 1.0 / 7, []float64{6.0 / 49, 15.0 / 49, 8.0 / 49, 20.0 / 49}},
		"dominated cce": {dominated, []Concept{CCE}, thirdRow, 0.75, nil},
		"dominated ce":  {dominated, []Concept{CE}, thirdRow, 0, nil},
	} {
		for _, concept := range c.concepts {
			got, err := New(c.dense(t), concept, kernel.Best()).Maximize(t.Context(), c.objective)
			if err != nil || math.Abs(got.Value-c.value) > 1e-12 || math.Abs(got.Bound-c.value) > 1e-12 ||
				c.want != nil && !floats.EqualApprox(c.spread(got), c.want, 1e-13) {
				t.Errorf("%s: %+v, %v", name, got, err)
			}
		}
	}
}

func TestShiftsAndScalesChangeNothing(t *testing.T) {
	for _, change := range [][4]float64{{1e300, 0, 1e-300, 0}, {1, 1 << 50, 1, -1e6}, {1e-310, 0, 1e290, 1e292}} {
		g := bimatrix(2, 2, make([]float64, 4), make([]float64, 4))
		for i, u := range g.Payoffs {
			floats.AddConst(change[2*i+1], floats.ScaleTo(u, change[2*i], pennies.Payoffs[i]))
		}
		p := New(g.dense(t), CE, kernel.Best())
		got, err := p.Minimize(t.Context(), Objective{})
		if err != nil || !floats.EqualApprox(g.spread(got), []float64{6.0 / 49, 15.0 / 49, 8.0 / 49, 20.0 / 49}, 1e-11) {
			t.Errorf("%v: %+v, %v", change, got, err)
		}
	}
}

func TestSmallestGap(t *testing.T) {
	antiCoordination := bimatrix(2, 2, []float64{0, 1, 1, 0}, []float64{0, 1, 1, 0})
	if got, err := New(antiCoordination.dense(t), CCE, kernel.Best()).SmallestGap(t.Context()); err != nil || math.Abs(got.Value+0.5) > 1e-12 {
		t.Errorf("%+v, %v", got, err)
	}
	for seed := range sampleSize() {
		g := degenerate(seed, 600)
		got, err := New(g.dense(t), CCE, kernel.Best()).SmallestGap(t.Context())
		if gap := g.gap(CCE, g.spread(got)); err != nil || math.Abs(gap-got.Value) > 1e-12 || gap > MaxGap || gap > got.Bound+1e-8 {
			t.Errorf("seed %d: gap %g, %+v, %v", seed, gap, got, err)
		}
	}
}

func TestCancellingLeavesATrueAnswer(t *testing.T) {
	g := randomTable([]int{12, 12, 12}, rand.New(rand.NewPCG(1, 1)).Float64).balance(0.01)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got, err := New(g.dense(t), CE, kernel.Best()).Maximize(ctx, Objective{})
	if x := g.spread(got); !errors.Is(err, context.Canceled) || math.Abs(g.gap(CE, x)-got.Gap) > 1e-12 || math.Abs(floats.Sum(x)-1) > 1e-12 {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestBadObjectivesAreRefused(t *testing.T) {
	p := New(chicken.dense(t), CE, kernel.Best())
	for _, o := range []Objective{
		{Weights: []float64{1}}, {Weights: []float64{1, math.NaN()}}, {Weights: []float64{1e308, 1e308}},
		{Tensor: []float64{1, 2, 3}}, {Tensor: []float64{1, 2, 3, math.Inf(1)}},
	} {
		if _, err := p.Maximize(t.Context(), o); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%v: %v", o, err)
		}
	}
}

func BenchmarkTiny(b *testing.B) {
	g := bimatrix(3, 3, []float64{3, 0, -3, 0, 3, -4, 0, 0, 1}, []float64{-3, 0, 3, 0, -3, 4, 0, 0, -1}).dense(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := New(g, CCE, kernel.Best()).Any(b.Context()); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAHugePenaltyDoesNotSwampTheGame(t *testing.T) {
	const never = -1e9
	g := bimatrix(3, 3, []float64{4, 1, 0, 5, 0, 0, never, never, 0}, []float64{4, 5, never, 1, 0, never, 0, 0, 0})
	for _, concept := range concepts {
		if got, err := New(g.dense(t), concept, kernel.Best()).Maximize(t.Context(), Objective{}); err != nil || math.Abs(got.Value-20.0/3) > 1e-6 {
			t.Errorf("concept %d: %+v, %v", concept, got, err)
		}
	}
}
