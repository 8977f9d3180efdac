package equilibrium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

func generated(t testing.TB, spec string) game.Game {
	t.Helper()
	g, err := game.Generate(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func fromPayoffs[F float64 | float32](t testing.TB, actions []int, payoffs ...[]F) *game.Dense {
	t.Helper()
	g, err := game.NewDense(actions, payoffs, game.Names{})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func zeroSum(t testing.TB, rows, cols int, payoffs ...float64) *game.Dense {
	t.Helper()
	negated := make([]float64, len(payoffs))
	for k, payoff := range payoffs {
		negated[k] = -payoff
	}
	return fromPayoffs(t, []int{rows, cols}, payoffs, negated)
}

// transformed is g with each payoff changed by f.
func transformed[F float64 | float32](t testing.TB, g game.Game, f func(player int, payoff float64) F) *game.Dense {
	t.Helper()
	payoffs := make([][]F, len(g.Actions()))
	for player := range payoffs {
		for _, payoff := range g.(*game.Dense).Payoffs(player) {
			payoffs[player] = append(payoffs[player], f(player, payoff))
		}
	}
	return fromPayoffs(t, g.Actions(), payoffs...)
}

// opaque hides what kind of game it is, as a user's own type would.
type opaque struct{ game.Game }

func ruleNamed(t testing.TB, name string) learners.Rule {
	t.Helper()
	rule, err := learners.Named(name)
	if err != nil {
		t.Fatal(err)
	}
	return rule
}

func tableOf(t testing.TB, d joint.Distribution) []float64 {
	t.Helper()
	table, err := joint.ToTable(t.Context(), d)
	if err != nil {
		t.Fatal(err)
	}
	return table.Probabilities
}

// gapByDefinition is the relative gap, from every profile and every deviation.
func gapByDefinition(t testing.TB, g game.Game, concept Concept, d joint.Distribution) float64 {
	t.Helper()
	dense, err := game.Expand(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	table, worst, stride := tableOf(t, d), math.Inf(-1), dense.Profiles()
	for player, m := range g.Actions() {
		stride /= m
		u, span, gains := dense.Payoffs(player), g.Scale(player).Span(), map[int][]float64{}
		for index, p := range table {
			own := index / stride % m
			told := own * int(concept)
			if gains[told] == nil {
				gains[told] = make([]float64, m)
			}
			for to, row := 0, gains[told]; to < m && p > 0 && span > 0; to++ {
				row[to] += p * ((u[index+(to-own)*stride] - u[index]) / span)
			}
		}
		total := 0.0
		for _, row := range gains {
			total += slices.Max(row)
		}
		worst = max(worst, total)
	}
	return worst
}

// solved solves g, and holds the result to its status and to the definition of its gap.
func solved(t testing.TB, g game.Game, options Options, want Status) Result {
	t.Helper()
	result, err := Solve(t.Context(), g, options)
	if err != nil || result.Status != want {
		t.Fatalf("status %q by %s with gap %g, error %v; want %q", result.Status, result.Method, result.RelativeGap, err, want)
	}
	var gap float64
	if game.CountProfiles(g.Actions()) <= 1e5 {
		gap = gapByDefinition(t, g, options.Concept, result.Joint)
	} else {
		c, err := joint.Verify(t.Context(), g, result.Joint, game.Engine{})
		if err != nil {
			t.Fatal(err)
		}
		gap = []float64{CCE: c.CCE.Relative, CE: c.CE.Relative}[options.Concept]
	}
	if !(math.Abs(gap-result.RelativeGap) <= 1e-12) {
		t.Errorf("%s reports a gap of %g; it is %g", result.Method, result.RelativeGap, gap)
	}
	if target := options.Slack + cmp.Or(options.Eps, DefaultEps); result.Met() && gap > target {
		t.Errorf("%s says that a gap of %g meets %g", result.Method, gap, target)
	}
	return result
}

func forConcepts(t *testing.T, name string, test func(*testing.T, Concept)) {
	for _, concept := range []Concept{CCE, CE} {
		t.Run(name+"/"+concept.String(), func(t *testing.T) { test(t, concept) })
	}
}

func within(got, want []float64, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
}

func TestSolveEveryGenerator(t *testing.T) {
	specs := []string{
		"random:actions=40", "random:players=11,actions=2", "covariant:players=3,actions=11,correlation=-0.5",
		"zero-sum:actions=30x40", "zero-sum-polymatrix:actions=3x17x5x6", "polymatrix:players=5,actions=5",
		"polymatrix:players=5,actions=5,zero-sum=true", "congestion:players=5,actions=5",
	}
	if !testing.Short() {
		specs = append(specs,
			"random:players=4,actions=10", "random:actions=1x300x1x9", "integer:players=3,actions=12,high=2", "identical:players=4",
			"covariant:actions=40,correlation=-0.9", "zero-sum:actions=100", "zero-sum:actions=5x400", "zero-sum:players=4,actions=7",
			"blotto:soldiers=8", "all-pay:actions=40", "all-pay:players=3,actions=11", "first-price:actions=50,decline=0.3", "cournot:players=3,actions=21")
	}
	for _, entry := range slices.Concat(game.NamedGames(), game.Generators()) {
		specs = append(specs, entry.Name)
	}
	for _, spec := range specs {
		forConcepts(t, spec, func(t *testing.T, concept Concept) {
			g := generated(t, spec)
			result := solved(t, g, Options{Concept: concept}, Met)
			if game.CountProfiles(g.Actions()) <= smallGame && (!result.Exact || result.RelativeGap > 1e-12) {
				t.Errorf("a small game has the inexact gap %g", result.RelativeGap)
			}
		})
	}
}

func TestSolveTakesTheQuickWay(t *testing.T) {
	for _, c := range []struct {
		spec    string
		concept Concept
		method  string
	}{
		{"identical:players=3,actions=12", CE, "best replies"},
		{"covariant:players=3,actions=12,correlation=-0.4", CCE, "mixing pure profiles"},
		{"covariant:players=3,actions=12,correlation=-0.5", CE, "gradient play on the table"},
		{"covariant:actions=2x600,correlation=-0.9", CE, "Lemke-Howson pivots"},
		{"blotto:soldiers=6", CE, "Lemke-Howson pivots"},
		{"congestion:players=30", CE, "prm+"},
		{"zero-sum:actions=40", CE, "alternating rm+"},
		{"zero-sum-polymatrix:players=4,actions=6", CCE, "alternating rm+"},
		{"polymatrix:players=40,degree=4,actions=4,zero-sum=true", CE, "alternating rm+"},
		{"polymatrix:players=100,degree=8,actions=8", CCE, "descent of a few profiles"},
		{"polymatrix:players=2000,degree=2,actions=2", CCE, "pivots, player by player"},
		{"polymatrix:players=300,degree=3,actions=3", CE, "pivots, player by player"},
	} {
		if result := solved(t, generated(t, c.spec), Options{Concept: c.concept, Eps: 1e-4}, Met); result.Method != c.method {
			t.Errorf("%s, %v: solved by %s, not by %s", c.spec, c.concept, result.Method, c.method)
		}
	}
}

func TestSolveWorkedGames(t *testing.T) {
	for _, c := range []struct {
		name           string
		game           *game.Dense
		joint, payoffs []float64
	}{
		{"dilemma with an offset", fromPayoffs(t, []int{2, 2}, []float64{1e6 + 3, 1e6, 1e6 + 5, 1e6 + 1}, []float64{1e6 + 3, 1e6 + 5, 1e6, 1e6 + 1}),
			[]float64{0, 0, 0, 1}, []float64{1e6 + 1, 1e6 + 1}},
		{"market entry", fromPayoffs(t, []int{2, 2}, []float64{-1.5, 2, 0, -0.25}, []float64{1, 0, -2, 3}),
			[]float64{1. / 2, 1. / 3, 1. / 10, 1. / 15}, []float64{-0.1, 0.5}},
		{"mixed saddle", zeroSum(t, 2, 2, 3, -1, -2, 1), []float64{6. / 49, 15. / 49, 8. / 49, 20. / 49}, []float64{1. / 7, -1. / 7}},
		{"one player", fromPayoffs(t, []int{3}, []float64{1, 4, 2}), []float64{0, 1, 0}, []float64{4}},
		{"one profile", fromPayoffs(t, []int{1, 1}, []float64{7}, []float64{-2}), []float64{1}, []float64{7, -2}},
		{"constant payoffs", fromPayoffs(t, []int{2, 1}, []float64{5, 5}, []float64{0, 0}), []float64{1, 0}, []float64{5, 0}},
	} {
		forConcepts(t, c.name, func(t *testing.T, concept Concept) {
			result := solved(t, c.game, Options{Concept: concept}, Met)
			if got := tableOf(t, result.Joint); !within(got, c.joint, 1e-14) || !within(result.Payoffs, c.payoffs, 1e-14) {
				t.Errorf("got %v paying %v; want %v paying %v", got, result.Payoffs, c.joint, c.payoffs)
			}
		})
	}
}

func TestSolveDegenerateGames(t *testing.T) {
	forConcepts(t, "rock twice", func(t *testing.T, concept Concept) {
		g := zeroSum(t, 4, 4, 0, 0, -1, 1, 0, 0, -1, 1, 1, 1, 0, -1, -1, -1, 1, 0)
		for _, x := range solved(t, g, Options{Concept: concept}, Met).Marginals {
			if !within([]float64{x[0] + x[1], x[2], x[3]}, []float64{1. / 3, 1. / 3, 1. / 3}, 1e-14) {
				t.Errorf("marginals %v", x)
			}
		}
	})
	stalling := zeroSum(t, 3, 3, 3, 0, -3, 0, 3, -4, 0, 0, 1)
	forConcepts(t, "where prm+ stalls", func(t *testing.T, concept Concept) {
		if result := solved(t, stalling, Options{Concept: concept}, Met); math.Abs(result.Payoffs[0]-0.25) > 1e-14 {
			t.Errorf("the value is %g, not 1/4", result.Payoffs[0])
		}
	})
	solved(t, stalling, Options{Learner: ruleNamed(t, "prm+"), Rounds: 2000}, RoundLimit)
}

func TestSolveDominantActions(t *testing.T) {
	m := 2000
	if testing.Short() {
		m = 100
	}
	first, second := make([]float64, m*m), make([]float64, m*m)
	for k := range first {
		first[k], second[k] = float64(k/m+1), float64(k%m+1)
	}
	forConcepts(t, "own number", func(t *testing.T, concept Concept) {
		result, err := Solve(t.Context(), fromPayoffs(t, []int{m, m}, first, second), Options{Concept: concept})
		if err != nil || !result.Met() || result.Marginals[0][m-1] != 1 || result.Marginals[1][m-1] != 1 {
			t.Errorf("%q with payoffs %v, error %v", result.Status, result.Payoffs, err)
		}
	})
}

func TestSolveAtAnyScale(t *testing.T) {
	for name, change := range map[string]func(int, float64) float64{
		"huge":          func(_ int, u float64) float64 { return u * 1e300 },
		"tiny":          func(_ int, u float64) float64 { return u * 1e-300 },
		"shifted":       func(_ int, u float64) float64 { return u + 900 },
		"far from zero": func(_ int, u float64) float64 { return math.Round(u*100) + 0x1p50 },
		"unlike stakes": func(player int, u float64) float64 { return u * math.Pow(1e10, float64(2*(player%2)-1)) },
		"one constant":  func(player int, u float64) float64 { return u*float64(player) + 3 },
	} {
		for _, spec := range []string{"zero-sum:actions=4", "zero-sum:actions=33", "covariant:players=3,actions=11,correlation=-0.4"} {
			forConcepts(t, name+"/"+spec, func(t *testing.T, concept Concept) {
				solved(t, transformed(t, generated(t, spec), change), Options{Concept: concept, Eps: 1e-5}, Met)
			})
		}
	}
}

func TestSolveFloat32Payoffs(t *testing.T) {
	for _, spec := range []string{"covariant:actions=40,correlation=-0.8", "zero-sum-polymatrix:players=3,actions=11"} {
		g := transformed(t, generated(t, spec), func(_ int, u float64) float32 { return float32(u) })
		solved(t, g, Options{Engine: game.Engine{Float32: true}}, Met)
		solved(t, g, Options{Engine: game.Engine{Float32: true}, Learner: ruleNamed(t, "omwu"), Rounds: 50}, RoundLimit)
	}
}

// The gap here is computed without rounding, so a target near it shows any claim that rests on luck.
func TestMetIsNeverSaidOfAMiss(t *testing.T) {
	exactly := func(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }
	statuses := map[Status]int{}
	for seed := range 40 {
		g := generated(t, fmt.Sprintf("zero-sum:actions=3,seed=%d", seed)).(*game.Dense)
		for _, eps := range []float64{1e-14, 1e-15, 1e-16, 1e-17, 1e-300} {
			result, err := Solve(t.Context(), g, Options{Eps: eps})
			if statuses[result.Status]++; err != nil || !result.Met() {
				continue
			}
			for deviation := range 6 {
				player, to := deviation/3, deviation%3
				stride, u, gain := 3-2*player, g.Payoffs(player), new(big.Rat)
				for index, p := range tableOf(t, result.Joint) {
					term := exactly(u[index+(to-index/stride%3)*stride])
					gain.Add(gain, term.Mul(term.Sub(term, exactly(u[index])), exactly(p)))
				}
				if gain, _ := gain.Float64(); gain > eps*g.Scale(player).Span() {
					t.Errorf("seed %d: a gain of %g is said to meet %g", seed, gain, eps)
				}
			}
		}
	}
	if len(statuses) != 2 || statuses[Met] < 40 || statuses[PrecisionLimit] == 0 {
		t.Errorf("statuses %v", statuses)
	}
	large := generated(t, "zero-sum:actions=33")
	solved(t, large, Options{Eps: 1e-12}, Met)
	solved(t, large, Options{Eps: 1e-20}, PrecisionLimit)
}

func TestSolveWithALearner(t *testing.T) {
	g := generated(t, "random:players=3,actions=4")
	for _, rule := range learners.All() {
		forConcepts(t, rule.Name, func(t *testing.T, concept Concept) {
			options := Options{Concept: concept, Learner: rule, Rounds: 5, Eps: 1e-12}
			result := solved(t, zeroSum(t, 2, 2, 3, -1, -2, 1), options, RoundLimit)
			if result.Rounds != 5 || result.Method != rule.Name {
				t.Errorf("%d rounds of %s", result.Rounds, result.Method)
			}
		})
	}
	solved(t, g, Options{Learner: ruleNamed(t, "rm+"), Eps: 1e-3}, Met)
	solved(t, g, Options{Concept: CE, Learner: ruleNamed(t, "swap-prm+"), Eps: 1e-3}, Met)
}

func TestSolveStopsAtItsLimits(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, spec := range []string{"zero-sum:actions=40", "covariant:actions=40,correlation=-0.99", "polymatrix:players=30,degree=8,actions=6"} {
		forConcepts(t, spec, func(t *testing.T, concept Concept) {
			g := generated(t, spec)
			if result := solved(t, g, Options{Concept: concept, Rounds: 3}, RoundLimit); result.Rounds != 3 {
				t.Errorf("%d rounds", result.Rounds)
			}
			for _, selection := range []Selection{Any, Welfare, Entropy} {
				if _, dense := g.(*game.Dense); !dense && selection != Any {
					continue
				}
				result, err := Solve(cancelled, g, Options{Concept: concept, Select: selection})
				if err != nil || result.Status != Interrupted || result.Joint == nil {
					t.Errorf("%v: status %q, error %v", selection, result.Status, err)
				}
			}
		})
	}
}

func TestEndlessLearning(t *testing.T) {
	forConcepts(t, "mwu", func(t *testing.T, concept Concept) {
		g := generated(t, "zero-sum:players=5,actions=8")
		options := Options{Concept: concept, Learner: ruleNamed(t, "mwu"), Eps: 1e-15, Rounds: 1e12, Timeout: 20 * time.Millisecond}
		solved(t, g, options, TimeLimit)

		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		options.Timeout, options.Progress = 0, func(p Progress) {
			if p.Method == "mwu" && p.OracleCalls > 300 {
				cancel()
			}
		}
		result, err := Solve(ctx, g, options)
		if err != nil || result.Status != Interrupted {
			t.Fatalf("status %q, error %v", result.Status, err)
		}
		if gap := gapByDefinition(t, g, concept, result.Joint); math.Abs(gap-result.RelativeGap) > 1e-12 {
			t.Errorf("the gap is %g, not %g", gap, result.RelativeGap)
		}
	})
}

func TestSolveAnyGame(t *testing.T) {
	forConcepts(t, "written out", func(t *testing.T, concept Concept) {
		solved(t, opaque{generated(t, "zero-sum:actions=3")}, Options{Concept: concept}, Met)
		solved(t, opaque{generated(t, "zero-sum:actions=33")}, Options{Concept: concept}, Met)
	})
	forConcepts(t, "too large for that", func(t *testing.T, concept Concept) {
		// Two players meet in the game where prm+ stalls, and the rest look on.
		g, err := game.NewPolymatrix(slices.Repeat([]int{3}, 14), []game.Edge{
			{Player: 0, Other: 1, Payoffs: []float64{3, 0, -3, 0, 3, -4, 0, 0, 1}},
			{Player: 1, Other: 0, Payoffs: []float64{-3, 0, 0, 0, -3, 0, 3, 4, -1}},
		}, game.Names{})
		if err != nil {
			t.Fatal(err)
		}
		if result := solved(t, opaque{g}, Options{Concept: concept, Rounds: 100}, Met); result.Method != "reweighted self-play" {
			t.Errorf("solved by %s", result.Method)
		}
	})
	for _, actions := range [][]int{{2, 2}, {40, 40}} {
		broken, err := game.NewCustom(actions, 0, 1, func(rewards, _ [][]float64) { rewards[1][1] = math.NaN() }, game.Names{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Solve(t.Context(), broken, Options{}); !errors.Is(err, fault.ErrInput) {
			t.Errorf("rewards of NaN give the error %v", err)
		}
	}
}

func TestSolveSelects(t *testing.T) {
	chicken := fromPayoffs(t, []int{2, 2}, []float64{4, 1, 5, 0}, []float64{4, 5, 1, 0})
	result := solved(t, opaque{chicken}, Options{Concept: CE, Select: Welfare}, Met)
	if !within(tableOf(t, result.Joint), []float64{1. / 3, 1. / 3, 1. / 3, 0}, 1e-12) || !within([]float64{result.Welfare, result.Value, result.Bound}, []float64{20. / 3, 20. / 3, 20. / 3}, 1e-8) {
		t.Errorf("welfare %g from %v", result.Welfare, tableOf(t, result.Joint))
	}
	if result := solved(t, chicken, Options{Select: Welfare, Weights: []float64{1, 0}, Minimize: true}, Met); math.Abs(result.Payoffs[0]-1) > 1e-9 {
		t.Errorf("the least that player 1 can be held to is 1, not %g", result.Payoffs[0])
	}
	for _, selection := range []Selection{Entropy, Gini} {
		result := solved(t, chicken, Options{Select: selection, Slack: 0.01}, Met)
		if got := tableOf(t, result.Joint); !within(got, []float64{0.25, 0.25, 0.25, 0.25}, 1e-5) {
			t.Errorf("%v: uniform play is an equilibrium, and the answer is %v", selection, got)
		}
	}
}

func TestSelectionThatNeverBeganClaimsNoOptimum(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	result, err := Solve(ctx, generated(t, "polymatrix:players=5,actions=8"), Options{Select: Welfare})
	if err != nil || result.Status != Interrupted || result.Bound < result.Welfare {
		t.Errorf("status %q, welfare %g and bound %g; error %v", result.Status, result.Welfare, result.Bound, err)
	}
}

func TestRoundedWarmStartGivesAnAnswerThatAddsUp(t *testing.T) {
	const m, rounded = 33, 0.030303
	g, diagonal := fromPayoffs(t, []int{m, m}, make([]float64, m*m), make([]float64, m*m)), make([]int, m)
	strategy := slices.Repeat([]float64{rounded}, m)
	for a := range diagonal {
		diagonal[a] = a*m + a
	}
	for _, warm := range []joint.Distribution{
		joint.FromIndices(g.Actions(), diagonal, strategy),
		&joint.Table{Shape: []int{1, m}, Probabilities: strategy},
		&joint.Mixture{Weights: []float64{0.999999}, Profiles: []game.Profile{{strategy, strategy}}},
	} {
		result := solved(t, g, Options{Warm: warm}, Met)
		if total := floats.Sum(tableOf(t, result.Joint)); result.Method != "warm start" || math.Abs(total-1) > 1e-13 || strategy[0] != rounded {
			t.Errorf("%T: the answer by %s adds up to %v, and the start has %v", warm, result.Method, total, strategy[0])
		}
	}
}

// corner is the game in which both players have only their first m actions.
func corner(t *testing.T, g game.Game, m int) *game.Dense {
	payoffs := make([][]float64, 2)
	for player := range payoffs {
		for row := range m {
			payoffs[player] = append(payoffs[player], g.(*game.Dense).Payoffs(player)[row*g.Actions()[1]:][:m]...)
		}
	}
	return fromPayoffs(t, []int{m, m}, payoffs...)
}

func TestWarmStartSavesRounds(t *testing.T) {
	for _, spec := range []string{"zero-sum:actions=48", "covariant:actions=48,correlation=-0.9"} {
		g := generated(t, spec)
		var cold, warm int
		options := Options{Eps: 1e-3}
		for m := 40; m <= 48; m++ {
			result := solved(t, corner(t, g, m), options, Met)
			options.Warm, warm = result.Joint, warm+result.Rounds
			cold += solved(t, corner(t, g, m), Options{Eps: 1e-3}, Met).Rounds
		}
		if warm >= cold {
			t.Errorf("%s: %d rounds warm, and %d cold", spec, warm, cold)
		}
		if result := solved(t, g, options, Met); result.Rounds != 0 {
			t.Errorf("%s: %d rounds from the answer itself", spec, result.Rounds)
		}
		options.Warm = &joint.Table{Shape: []int{1, 2}, Probabilities: []float64{0.5, 0.5}}
		solved(t, g, options, Met)
		options.Learner, options.Eta, options.Eps = ruleNamed(t, "omwu"), []float64{0.5}, 1e-2
		solved(t, g, options, Met)
	}
}

func TestSolveIsTheSameOnAnyThreads(t *testing.T) {
	var games []game.Game
	for _, spec := range []string{"traffic", "zero-sum:actions=40", "covariant:players=3,actions=11,correlation=-0.4", "polymatrix:players=20,actions=3"} {
		games = append(games, generated(t, spec))
	}
	if !testing.Short() {
		games = append(games, generated(t, "zero-sum-polymatrix:players=5"))
	}
	forConcepts(t, "many", func(t *testing.T, concept Concept) {
		many, err := SolveMany(t.Context(), games, Options{Concept: concept, Eps: 1e-3, Engine: game.Engine{Threads: 64}})
		if err != nil {
			t.Fatal(err)
		}
		for i, g := range games {
			if one := solved(t, g, Options{Concept: concept, Eps: 1e-3, Engine: game.Engine{Threads: 1}}, Met); !reflect.DeepEqual(one, many[i]) {
				t.Errorf("game %d: gap %g alone, and %g among many", i+1, one.Gap, many[i].Gap)
			}
		}
	})
}

func TestSolveRefusesBadOptions(t *testing.T) {
	g, mwu := generated(t, "traffic"), ruleNamed(t, "mwu")
	for name, options := range map[string]Options{
		"concept":            {Concept: 2},
		"selection":          {Select: 4},
		"negative eps":       {Eps: -1},
		"NaN eps":            {Eps: math.NaN()},
		"rounds":             {Rounds: -1},
		"timeout":            {Timeout: -1},
		"idle slack":         {Slack: 0.1},
		"idle weights":       {Weights: []float64{1, 1}},
		"too few weights":    {Select: Welfare, Weights: []float64{1}},
		"idle step":          {Eta: []float64{1}},
		"negative step":      {Learner: mwu, Eta: []float64{-1}},
		"selecting learner":  {Learner: mwu, Select: Gini},
		"warm and larger":    {Warm: joint.Product(game.UniformProfile([]int{3, 2}))},
		"warm, other counts": {Warm: joint.Product(game.UniformProfile([]int{2}))},
		"warm and empty":     {Warm: &joint.Mixture{}},
	} {
		if _, err := Solve(t.Context(), g, options); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: error %v", name, err)
		}
	}
	if _, err := SolveMany(t.Context(), []game.Game{g, nil}, Options{}); err == nil || err.Error() != "game 2: no game given" {
		t.Errorf("a missing game: error %v", err)
	}
}

// Everybody in an odd ring mixes, which is too large a cluster for pivots. They must not be all that is tried.
func TestSolveALongDirectedRing(t *testing.T) {
	const players = 2001
	var edges []game.Edge
	for player := range players {
		edges = append(edges, game.Edge{Player: player, Other: (player + 1) % players, Payoffs: []float64{0, 1, 1, 0}})
	}
	g, err := game.NewPolymatrix(slices.Repeat([]int{2}, players), edges, game.Names{})
	if err != nil {
		t.Fatal(err)
	}
	forConcepts(t, "ring", func(t *testing.T, concept Concept) { solved(t, g, Options{Concept: concept, Rounds: 100}, Met) })
}
