package learners_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

func testGames(t *testing.T) []*game.Dense {
	games := []*game.Dense{generate(t, "zero-sum:actions=6x4"), must(game.Named("shapley"))}
	if testing.Short() {
		return games
	}
	return append(games, generate(t, "random:actions=3x4x2"), generate(t, "random:players=4,actions=3,seed=3"),
		must(game.Named("traffic")), must(game.Named("anti-coordination")), must(game.Named("cce-not-ce")))
}

// The checker sees only the distribution, so this also shows that regret epsilon for all is an epsilon-CCE.
func TestRegretIsTheGapAndKeepsItsBound(t *testing.T) {
	for number, g := range testGames(t) {
		for _, r := range append(learners.All(), learners.Clairvoyant()) {
			config := dynamics.Config{Rule: r, Rounds: shortOr(40, 1000), Keep: true}
			runs := []dynamics.Run{{Game: g}, {Game: g, Start: game.RandomProfile(g.Actions(), 0, uint64(number))}}
			if r.Stepped {
				runs = append(runs, dynamics.Run{Game: g, Start: runs[1].Start, Eta: []float64{0.6 / game.Span(g)}})
			}
			withinBound := func(run int, s dynamics.Standing, _ time.Duration) error {
				if regret, gap := config.Bound(runs[run], s); !(slices.Max(s.Regret) <= regret && s.Gap <= gap) {
					return fmt.Errorf("run %d, round %d: regret %v and gap %v, bounds %v and %v", run, s.Rounds, s.Regret, s.Gap, regret, gap)
				}
				return nil
			}
			results, err := dynamics.Play(t.Context(), config, dynamics.Options{Trace: withinBound}, runs...)
			if err != nil {
				t.Errorf("%s in game %d: %v", r.Name, number, err)
			}
			for run, result := range results {
				certificate := verify(t, g, result.Joint)
				if epsilon := slices.Max(result.Regret) / result.Weight; !near(certificate.CCE.Absolute, epsilon, 1e-10*game.Span(g)) {
					t.Errorf("%s in game %d: average regret %v, but CCE gap %v", r.Name, number, epsilon, certificate.CCE.Absolute)
				}
				if _, bound := config.Bound(runs[run], result.Standing); r.Swap && !(certificate.CE.Absolute <= bound) {
					t.Errorf("%s in game %d: CE gap %v, bound %v", r.Name, number, certificate.CE.Absolute, bound)
				}
			}
		}
	}
}

// At the defaults, no bound is looser than the one that the docs state, nor far tighter.
func TestBoundsAreTheStatedOnes(t *testing.T) {
	const n, m, v, rounds = 2.0, 2.0, 110.0, 1024.0
	lnM, run := math.Log(m), dynamics.Run{Game: must(game.Named("traffic"))}
	for name, stated := range map[string]struct{ regret, gap float64 }{
		"mwu":           {regret: 1.07 * v * math.Sqrt(rounds*lnM)},
		"mwu-textbook":  {regret: 2 * v * math.Sqrt(rounds*lnM)},
		"mwu-doubling":  {regret: 7 * v * math.Sqrt(rounds*lnM)},
		"omwu":          {regret: 2*n*v*lnM + rounds*v/(4*n)},
		"cmwu":          {regret: 2*n*v*lnM + 2*v},
		"cmwu-anytime":  {regret: 2*n*v*lnM + 2*v},
		"cmwu-adaptive": {regret: v * (lnM + 1)},
		"rm":            {gap: v * math.Sqrt(m/rounds)},
		"rm+":           {gap: 2 * v * math.Sqrt(m/rounds)},
		"prm+":          {gap: 6 * v * math.Sqrt(m/rounds)},
		"greedy":        {gap: v * math.Sqrt(n*m/rounds)},
		"swap-omwu":     {regret: 2*n*v*m*lnM + rounds*v/(4*n)},
		"swap-rm":       {gap: m * v / math.Sqrt(rounds)},
		"swap-prm+":     {gap: 6 * m * v / math.Sqrt(rounds)},
		"exp3-ix":       {regret: v * (4*math.Sqrt(m*rounds*lnM) + (math.Sqrt(m*rounds/lnM)+1)*math.Log(40))},
	} {
		config := dynamics.Config{Rule: rule(name), Rounds: rounds}
		regret, gap := config.Bound(run, play(t, config, run).Standing)
		share := regret / stated.regret
		if stated.gap > 0 {
			share = gap / stated.gap
		}
		if !(share > 0.6 && share < 1+1e-12) {
			t.Errorf("%s: the bound is %v times the stated one", name, share)
		}
	}
	for name, eta := range map[string][]float64{"ftl": nil, "exp3": nil, "cmwu": {2 / v}} {
		config, run := dynamics.Config{Rule: rule(name), Rounds: 10}, dynamics.Run{Game: run.Game, Eta: eta}
		if regret, _ := config.Bound(run, play(t, config, run).Standing); !math.IsInf(regret, 1) {
			t.Errorf("%s with step %v claims the bound %v", name, eta, regret)
		}
	}
}

// omwu's regret is bounded by how much the rewards move, and at the default step the regrets' sum is bounded for good.
func TestOptimismPays(t *testing.T) {
	for _, g := range testGames(t) {
		n, v := float64(len(g.Actions())), game.Span(g)
		eta := 1 / (2 * n * v)
		loop := must(dynamics.NewLoop(dynamics.Config{Rule: rule("omwu")}, dynamics.Run{Game: g}))
		previous, variation := zeros(game.UniformProfile(g.Actions())), make([]float64, len(g.Actions()))
		for range shortOr(50, 2000) {
			loop.Step()
			rewards, total, totalBound := loop.Layout().Get(loop.Round().Rewards, 0), 0.0, n*eta*v*v/4
			change, regrets := plus(rewards, -1, previous), loop.Standing(0).Regret
			for i, m := range g.Actions() {
				variation[i] += math.Pow(slices.Max(change[i])-slices.Min(change[i]), 2)
				if bound := math.Log(float64(m))/eta + eta*variation[i]/8; !(regrets[i] <= bound) {
					t.Fatalf("player %d has regret %v, bound %v", i+1, regrets[i], bound)
				}
				total, totalBound = total+regrets[i], totalBound+math.Log(float64(m))/eta
			}
			if previous = rewards; !(total <= totalBound) {
				t.Fatalf("the regrets add up to %v, bound %v", total, totalBound)
			}
		}
	}
}

// The paper's Lemma A.1: with exact steps, regret is at most ln m / eta whatever the step.
func TestExactClairvoyantSteps(t *testing.T) {
	for number, g := range testGames(t) {
		for _, eta := range []float64{0.1, 1, 4} {
			eta /= game.Span(g)
			start := game.RandomProfile(g.Actions(), 2, 0)
			exact := must(dynamics.NewClairvoyant(dynamics.Run{Game: g, Start: start, Eta: []float64{eta}}, game.Engine{}, true))
			total := zeros(start)
			var s dynamics.Standing
			for step := 1; step <= shortOr(3, 100); step++ {
				var err error
				if s, err = exact.Step(t.Context()); err != nil {
					t.Errorf("game %d, eta %v, step %d: %v", number, eta, step, err)
					break
				}
				total = plus(total, 1, regretsAt(g, s.Last))
				if miss := distance(s.Last, tilt(start, constant(eta), total)); !(miss < 1e-10) || s.Rounds != step {
					t.Fatalf("game %d, eta %v: step %d, counted as %d, misses its fixed point by %v", number, eta, step, s.Rounds, miss)
				}
				for i, regret := range s.Regret {
					if bound := -math.Log(slices.Min(start[i])) / eta; !(regret <= bound) {
						t.Fatalf("game %d, eta %v, step %d: regret %v, bound %v", number, eta, step, regret, bound)
					}
				}
			}
			if gap := verify(t, g, exact.Joint()).CCE.Absolute; !near(gap, s.Gap, 1e-10*game.Span(g)) {
				t.Errorf("game %d, eta %v: the steps' mixture has gap %v, want %v", number, eta, gap, s.Gap)
			}
		}
	}
}

func TestClairvoyantStepsAreExactOnAFloat32Engine(t *testing.T) {
	g := generate(t, "random:actions=30x30")
	exact := must(dynamics.NewClairvoyant(dynamics.Run{Game: g, Eta: []float64{0.2}}, game.Engine{Float32: true}, false))
	x := must(exact.Step(t.Context())).Last
	if miss := distance(x, tilt(game.UniformProfile(g.Actions()), constant(0.2), regretsAt(g, x))); !(miss < 1e-13) {
		t.Errorf("the step misses its fixed point by %v", miss)
	}
}

func TestClairvoyantSearchEnds(t *testing.T) {
	g := generate(t, "zero-sum:actions=6x4")
	exact := must(dynamics.NewClairvoyant(dynamics.Run{Game: g, Eta: []float64{1e12}}, game.Engine{}, false))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := exact.Step(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
	if testing.Short() {
		return
	}
	if _, err := exact.Step(t.Context()); !errors.Is(err, dynamics.ErrNoFixedPoint) {
		t.Errorf("at a huge step: got %v", err)
	}
}

// The paper's Lemma 3.4, with its tight constant: one step on rewards v and on v'
// gives strategies within eta max|v - v'| of each other in the 1-norm.
func TestStepIsLipschitzInTheRewards(t *testing.T) {
	random, tightest := rand.New(rand.NewPCG(3, 4)), 0.0
	for trial := range shortOr(30, 500) {
		m, eta, apart := 2+trial%5, math.Exp(random.NormFloat64()), math.Exp(-6*random.Float64())
		start := game.RandomProfile([]int{m}, 3, uint64(trial))
		v := each(start, func(int, int) float64 { return random.Float64() })
		other := each(v, func(_, a int) float64 { return v[0][a] + math.Copysign(apart, random.NormFloat64()) })
		var after vectors
		for _, rewards := range append(v, other...) {
			stream := must(dynamics.NewStream(dynamics.StreamConfig{Rule: rule("mwu"), Actions: m, Eta: eta, Start: start[0], Rewards: true}))
			if err := stream.Reveal(rewards); err != nil {
				t.Fatal(err)
			}
			after = append(after, stream.Strategy())
		}
		moved := sum(each(start, func(_, a int) float64 { return math.Abs(after[0][a] - after[1][a]) })[0])
		tightest = max(tightest, moved/(eta*apart))
	}
	if !(tightest <= 1+1e-9 && tightest > 0.9) {
		t.Errorf("strategies moved by up to %v times eta max|v - v'|, want just under 1", tightest)
	}
}

func TestWorkedGames(t *testing.T) {
	rounds := shortOr(300, 5000)
	for _, r := range learners.All() {
		if r.Caveat != "" || r.Name == "ftl" {
			continue
		}
		// Uniform play is a Nash equilibrium of these games, so nobody moves.
		for _, name := range []string{"anti-coordination", "matching-pennies"} {
			g := must(game.Named(name))
			if got := play(t, dynamics.Config{Rule: r, Rounds: 30}, dynamics.Run{Game: g}); distance(got.Last, game.UniformProfile(g.Actions())) > 1e-15 {
				t.Errorf("%s left the equilibrium of %s for %v", r.Name, name, got.Last)
			}
		}
	}
	// Drivers who start alike stay alike, and end at the symmetric equilibrium.
	traffic := play(t, dynamics.Config{Rule: rule("prm+"), Rounds: rounds}, dynamics.Run{Game: must(game.Named("traffic"))})
	if want := (vectors{{10. / 11, 1. / 11}, {10. / 11, 1. / 11}}); !(distance(traffic.Last, want) < 1e-6) {
		t.Errorf("traffic ends at %v, want %v", traffic.Last, want)
	}
	best := play(t, dynamics.Config{Rule: rule("prm+"), Rounds: rounds}, dynamics.Run{Game: must(game.Named("cce-not-ce"))})
	if !near(sum(best.Payoffs), 4, 1e-3) {
		t.Errorf("cce-not-ce pays %v, want a welfare of 4", best.Payoffs)
	}
	// In Shapley's game mwu cycles towards a CCE that is no CE; the swap rules find a CE.
	shapley := must(game.Named("shapley"))
	run := dynamics.Run{Game: shapley, Start: game.Profile{{0.6, 0.3, 0.1}, {0.1, 0.7, 0.2}}}
	for name, correlated := range map[string]bool{"mwu": false, "swap-rm": true, "swap-prm+": true} {
		c := verify(t, shapley, play(t, dynamics.Config{Rule: rule(name), Rounds: rounds, Keep: true}, run).Joint)
		if limit := 1 / math.Sqrt(float64(rounds)); c.CCE.Absolute > limit || (c.CE.Absolute < limit) != correlated {
			t.Errorf("%s in Shapley's game: CCE gap %v, CE gap %v", name, c.CCE.Absolute, c.CE.Absolute)
		}
	}
}

// The step times the range overflows or underflows here, and one action starts at 0.
func TestBoundsAtExtremeSteps(t *testing.T) {
	for _, size := range []float64{1e-300, 1e300} {
		g := transformed(must(game.Named("traffic")), func(_ int, u float64) float64 { return size * u })
		for _, r := range slices.DeleteFunc(learners.All(), func(r learners.Rule) bool { return !r.Stepped }) {
			config, run := dynamics.Config{Rule: r, Rounds: 200}, dynamics.Run{Game: g, Eta: []float64{size}, Start: game.Profile{{0, 1}, {0.5, 0.5}}}
			standing := play(t, config, run).Standing
			if _, bound := config.Bound(run, standing); !(standing.Gap <= bound) {
				t.Errorf("%s with step and payoffs of %g: gap %v, bound %v", r.Name, size, standing.Gap, bound)
			}
		}
	}
}
