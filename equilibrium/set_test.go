package equilibrium_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

func setOf(t *testing.T, spec string, concept equilibrium.Concept) (game.Game, *equilibrium.Set) {
	t.Helper()
	g, err := game.Generate(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	set, err := equilibrium.NewSet(t.Context(), g, concept, game.Engine{})
	if err != nil {
		t.Fatal(err)
	}
	return g, set
}

func TestPolygonsOfWorkedGames(t *testing.T) {
	for name, want := range map[string][][2]float64{
		// The two pure equilibria, and a third on each profile but one of the symmetric ones.
		"chicken":           {{5, 1}, {10.0 / 3, 10.0 / 3}, {1, 5}, {2, 2}},
		"anti-coordination": {{1, 1}, {0.5, 0.5}},
		"matching-pennies":  {{0, 0}},
	} {
		_, set := setOf(t, name, equilibrium.CE)
		got, err := set.Polygon(t.Context())
		near := func(a, b [2]float64) bool { return math.Hypot(a[0]-b[0], a[1]-b[1]) < 1e-12 }
		first := max(slices.IndexFunc(got.Corners, func(c [2]float64) bool { return near(c, want[0]) }), 0)
		if err != nil || got.Margin != 0 || !slices.EqualFunc(slices.Concat(got.Corners[first:], got.Corners[:first]), want, near) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func TestAPolygonReachesAsFarAsTheRanges(t *testing.T) {
	for seed := range 8 {
		g, set := setOf(t, fmt.Sprintf("integer:actions=5x6,seed=%d", seed), equilibrium.Concept(seed%2))
		polygon, err := set.Polygon(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for angle := 0.1; angle < math.Pi; angle += 0.3 {
			weights := []float64{math.Cos(angle), math.Sin(angle)}
			var values []float64
			for _, c := range polygon.Corners {
				values = append(values, weights[0]*c[0]+weights[1]*c[1])
			}
			r, err := set.Range(t.Context(), weights)
			if miss := max(math.Abs(r.Min-slices.Min(values)), math.Abs(r.Max-slices.Max(values))); err != nil || miss > (polygon.Margin+1e-7)*game.Span(g) {
				t.Fatalf("seed %d, weights %v: range %v, corners at %v, %v", seed, weights, r, values, err)
			}
		}
	}
}

func TestPureNashAgreesWithTheChecker(t *testing.T) {
	for _, spec := range []string{"traffic", "matching-pennies", "integer:actions=3x1x4x2", "identical:actions=4x3x3", "congestion:players=3,actions=3"} {
		g, _ := setOf(t, spec, equilibrium.CCE)
		var want [][]int
		for index := range int(game.CountProfiles(g.Actions())) {
			pure := joint.FromIndices(g.Actions(), []int{index}, []float64{1})
			if c, err := joint.Verify(t.Context(), g, pure, game.Engine{}); err != nil {
				t.Fatal(err)
			} else if c.Nash.Relative <= 1e-12 {
				want = append(want, pure.Profiles[0])
			}
		}
		got, count, err := equilibrium.PureNash(t.Context(), g, 2)
		if err != nil || count != len(want) || !slices.EqualFunc(got, want[:min(2, count)], slices.Equal) {
			t.Errorf("%s: %d of %v, %v; want %v", spec, count, got, err, want)
		}
	}
}

func TestAConstantObjectiveStillGetsAnExactAnswer(t *testing.T) {
	for _, spec := range []string{"zero-sum:players=2,actions=60", "zero-sum:players=3,actions=11", "matching-pennies"} {
		g, set := setOf(t, spec, equilibrium.CE)
		r, err := equilibrium.Solve(t.Context(), g, equilibrium.Options{Concept: equilibrium.CE, Select: equilibrium.Welfare, Eps: 0.1})
		if err != nil || !r.Met() || !r.Exact || r.RelativeGap > 1e-9 || math.Abs(r.Value)+math.Abs(r.Bound) > 1e-12 {
			t.Errorf("%s: %s, gap %g, value %g, bound %g, %v", spec, r.Status, r.RelativeGap, r.Value, r.Bound, err)
		}
		if welfare, err := set.Range(t.Context(), nil); err != nil || math.Abs(welfare.Min)+math.Abs(welfare.Max) > 1e-12 {
			t.Errorf("%s: welfare in %v, %v", spec, welfare, err)
		}
	}
}
