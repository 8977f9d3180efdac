package learners_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
)

// follows plays the runs as one batch, and wants each to do as its naive twin did in every round.
func follows(t *testing.T, name string, engine game.Engine, tolerance float64, twins ...*naive) {
	t.Helper()
	runs := make([]dynamics.Run, len(twins))
	for i, twin := range twins {
		if runs[i] = (dynamics.Run{Game: twin.game, Start: twin.start}); twin.eta > 0 {
			runs[i].Eta = []float64{twin.eta}
		}
	}
	loop := must(dynamics.NewLoop(dynamics.Config{Rule: rule(name), Rounds: twins[0].rounds, Engine: engine}, runs...))
	for round := range twins[0].rounds {
		loop.Step()
		for i, twin := range twins {
			x, weight := profileOf(loop, i), loop.LastWeight(i)
			if !(distance(x, twin.profiles[round]) <= tolerance) || !near(weight, twin.weights[round], 1e3*tolerance*weight) {
				t.Errorf("%s, run %d of %d, round %d: played %v with weight %v, want %v with %v",
					name, i+1, len(twins), round+1, x, weight, twin.profiles[round], twin.weights[round])
				return
			}
		}
	}
	if loop.OracleCalls() != twins[0].calls {
		t.Errorf("%s: %d oracle calls, want %d", name, loop.OracleCalls(), twins[0].calls)
	}
}

func TestRulesFollowTheirDefinitions(t *testing.T) {
	batches := map[string][]*naive{}
	for _, r := range learners.All() {
		if r.Caveat != "" {
			continue // the bandits, which draw
		}
		for seed := range shortOr(3, 9) {
			// Without a pure equilibrium to settle in, every rule keeps moving.
			g := generate(t, fmt.Sprintf("zero-sum-polymatrix:actions=3x5x2,seed=%d", seed))
			twin := &naive{game: g, start: game.RandomProfile(g.Actions(), 1, uint64(seed)), rounds: shortOr(8, 30)}
			switch seed % 3 {
			case 0:
				twin.start = game.UniformProfile(g.Actions())
			case 1:
				if r.Stepped {
					twin.eta = 0.7
				}
			case 2:
				twin.start[0], twin.start[1] = []float64{0, 1, 0}, []float64{0.3, 0, 0.7, 0, 0}
			}
			naiveRules[r.Name](twin)
			batches[r.Name] = append(batches[r.Name], twin)
		}
	}
	eachSet(t, func(t *testing.T, engine game.Engine) {
		for name, twins := range batches {
			follows(t, name, engine, 1e-9, twins...)
			for _, twin := range twins {
				follows(t, name, engine, 1e-9, twin)
			}
		}
	})
}

// Once its inner loop has stopped moving, cmwu skips the contractions that the naive loop still makes.
func TestCMWUStopsEarlyUnnoticed(t *testing.T) {
	g := generate(t, "random:actions=4x3x3")
	twin := &naive{game: g, start: game.UniformProfile(g.Actions()), rounds: 1 << 12}
	naiveRules["cmwu"](twin)
	follows(t, "cmwu", game.Engine{}, 1e-11, twin)

	counter, cmwu := &moveCounter{}, rule("cmwu")
	counted := cmwu
	counted.New = func(s learners.Setup) learners.Learner {
		counter.Learner = cmwu.New(s)
		return counter
	}
	play(t, dynamics.Config{Rule: counted, Rounds: twin.rounds}, dynamics.Run{Game: g})
	if counter.moves[learners.Settled] < twin.rounds/10 {
		t.Errorf("only %d of %d rounds were skipped", counter.moves[learners.Settled], twin.rounds)
	}
}

type moveCounter struct {
	learners.Learner
	moves [3]int
}

func (c *moveCounter) Propose(x []float64) learners.Move {
	move := c.Learner.Propose(x)
	c.moves[move]++
	return move
}

func TestCMWUWithTwoRoundsAnAnchorIsOMWU(t *testing.T) {
	run := dynamics.Run{Game: generate(t, "random:actions=4x3x5")}
	// A horizon of 4 makes k = 2, and a loop may outlast its horizon.
	cmwu := must(dynamics.NewLoop(dynamics.Config{Rule: rule("cmwu"), Rounds: 4}, run))
	omwu := must(dynamics.NewLoop(dynamics.Config{Rule: rule("omwu")}, run))
	for round := range 200 {
		cmwu.Step()
		omwu.Step()
		if cmwu.LastWeight(0) != 1 || !(distance(profileOf(cmwu, 0), profileOf(omwu, 0)) < 1e-14) {
			t.Fatalf("anchor %d is %v, but omwu plays %v", round, profileOf(cmwu, 0), profileOf(omwu, 0))
		}
		cmwu.Step()
	}
}

func TestAnytimeAnchors(t *testing.T) {
	loop := must(dynamics.NewLoop(dynamics.Config{Rule: rule("cmwu-anytime")}, dynamics.Run{Game: must(game.Named("traffic"))}))
	var anchors []int
	for round := range 43 {
		if loop.Step(); loop.LastWeight(0) > 0 {
			anchors = append(anchors, round)
		}
	}
	if want := []int{0, 2, 4, 8, 12, 17, 23, 29, 35, 42}; !slices.Equal(anchors, want) {
		t.Errorf("anchors %v, want %v", anchors, want)
	}
}

func TestBatchesAgreeWithSingleRuns(t *testing.T) {
	eachSet(t, func(t *testing.T, engine game.Engine) {
		g := generate(t, "zero-sum:actions=9x4")
		var runs []dynamics.Run
		for i := range uint64(shortOr(2, 11)) {
			runs = append(runs, dynamics.Run{Game: g, Start: game.RandomProfile(g.Actions(), 0, i), Seed: i})
		}
		for _, r := range append(learners.All(), rule("exp3,swap-rm")) {
			config := dynamics.Config{Rule: r, Rounds: shortOr(8, 25), Engine: engine}
			for i, got := range must(dynamics.Play(t.Context(), config, dynamics.Options{}, runs...)) {
				if want := play(t, config, runs[i]); !near(got.Gap, want.Gap, 1e-9) || !(distance(got.Last, want.Last) < 1e-9) {
					t.Errorf("%s, run %d: gap %v at %v, but alone %v at %v", r.Name, i, got.Gap, got.Last, want.Gap, want.Last)
				}
			}
		}
	})
}

// Each player of a mixed rule must do what their rule does alone when shown the same rewards.
func TestMixedLearnersKeepToTheirOwnRules(t *testing.T) {
	names := []string{"mwu-textbook", "prm+", "swap-rm", "mwu"}
	g := generate(t, "random:actions=3x5x4x2")
	loop := must(dynamics.NewLoop(dynamics.Config{Rule: rule("mwu-textbook, prm+,SWAP-RM,mwu"), Rounds: 40, OwnRanges: true}, dynamics.Run{Game: g}))
	var alone []*dynamics.Stream
	for player, name := range names {
		scale := g.Scale(player)
		config := dynamics.StreamConfig{Rule: rule(name), Actions: g.Actions()[player], Rounds: 40, Rewards: true, Min: scale.Min, Max: scale.Max}
		alone = append(alone, must(dynamics.NewStream(config)))
	}
	for round := range 40 {
		loop.Step()
		x := profileOf(loop, 0)
		for player, rewards := range rewardsAt(g, x) {
			if want := alone[player].Strategy(); !(distance(x[player:player+1], vectors{want}) < 1e-9) || loop.LastWeight(0) != 1 {
				t.Fatalf("round %d: %s played %v, want %v", round+1, names[player], x[player], want)
			}
			if err := alone[player].Reveal(rewards); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, names := range []string{"", "hedge", "mwu,", "cmwu,mwu", "rm,greedy"} {
		if _, err := learners.Parse(names); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%q: got %v, want an input error", names, err)
		}
	}
	for _, names := range []string{"omwu,omwu,omwu", "rm,mwu,rm"} {
		if err := (dynamics.Config{Rule: rule(names)}).Check(dynamics.Run{Game: must(game.Named("traffic"))}); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s for two players: got %v, want an input error", names, err)
		}
	}
	if _, err := learners.Mixed(rule("rm"), rule("rm,mwu")); !errors.Is(err, fault.ErrInput) {
		t.Errorf("two rules for one player: got %v, want an input error", err)
	}
	for _, names := range []string{"swap-rm", "rm,swap-omwu"} {
		if err := rule(names).CheckMemory([]int{2, 1e7}, 1); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s on ten million actions: got %v, want an input error", names, err)
		}
	}
}

// exp(1e6) overflows, so a softmax of raw payoffs would give NaN.
func TestLargePayoffsAndSteps(t *testing.T) {
	g := transformed(must(game.Named("prisoners-dilemma")), func(_ int, u float64) float64 { return u + 1e6 })
	eachSet(t, func(t *testing.T, engine game.Engine) {
		for _, engine.Float32 = range []bool{false, true} {
			config := dynamics.Config{Rule: rule("mwu"), Rounds: 2, Engine: engine}
			want := vectors{{0.182426, 0.817574}, {0.182426, 0.817574}}
			if got := play(t, config, dynamics.Run{Game: g, Eta: []float64{1}}).Last; !(distance(got, want) < 1e-6) {
				t.Errorf("float32 %v: played %v after one step, want %v", engine.Float32, got, want)
			}
			for _, config.Rule = range learners.All() {
				if config.Rounds = 20; !config.Rule.Stepped {
					continue
				}
				for _, eta := range []float64{1000, 1e308} {
					result := play(t, config, dynamics.Run{Game: g, Eta: []float64{eta}})
					defects := config.Rule.Caveat != "" || distance(result.Last, vectors{{0, 1}, {0, 1}}) < 1e-9
					if !defects || result.Last.Check(g.Actions()) != nil || !(math.Abs(result.Gap) <= 2) {
						t.Errorf("%s, step %g, float32 %v: gap %v at %v", config.Rule.Name, eta, engine.Float32, result.Gap, result.Last)
					}
				}
			}
		}
	})
}

func TestAnyShiftAndScale(t *testing.T) {
	// Payoffs are whole numbers, so that a shift by 2^50 loses nothing.
	base := transformed(generate(t, "zero-sum:actions=4x3,seed=2"), func(_ int, u float64) float64 { return math.Round(997 * u) })
	for _, r := range learners.All() {
		config := dynamics.Config{Rule: r, Rounds: 12}
		want := play(t, config, dynamics.Run{Game: base})
		for _, c := range []struct{ factor, shift float64 }{{1e-300, 0}, {1e300, 0}, {1, 1 << 50}, {1e-20, 1e-16}, {3, -1e4}} {
			g := transformed(base, func(player int, u float64) float64 { return c.factor*u + c.shift*float64(player+1) })
			got := play(t, config, dynamics.Run{Game: g})
			if !near(got.RelativeGap, want.RelativeGap, 1e-9) || !near(got.Gap/c.factor, want.Gap, 1e-6) || !(distance(got.Last, want.Last) < 1e-9) {
				t.Errorf("%s times %g plus %g: gap %v at %v, want %v at %v", r.Name, c.factor, c.shift, got.Gap/c.factor, got.Last, want.Gap, want.Last)
			}
		}
	}
}

func TestDegenerateGamesStayFinite(t *testing.T) {
	base := generate(t, "random:actions=3x1x2")
	for name, g := range map[string]*game.Dense{
		"one player":      generate(t, "random:actions=5,players=1"),
		"one action":      base,
		"constant":        transformed(base, func(int, float64) float64 { return 7 }),
		"unequal stakes":  transformed(base, func(player int, u float64) float64 { return u * []float64{1e300, 1, 1e-300}[player] }),
		"one indifferent": transformed(base, func(player int, u float64) float64 { return u * float64(player) }),
	} {
		for _, r := range learners.All() {
			config := dynamics.Config{Rule: r, Rounds: shortOr(20, 500), Keep: true}
			result := play(t, config, dynamics.Run{Game: g})
			_, bound := config.Bound(dynamics.Run{Game: g}, result.Standing)
			if result.Last.Check(g.Actions()) != nil || !near(result.RelativeGap, verify(t, g, result.Joint).CCE.Relative, 1e-9) || !(result.Gap <= bound) {
				t.Errorf("%s, %s: gap %v with bound %v at %v", name, r.Name, result.Gap, bound, result.Last)
			}
		}
	}
}

func TestRoundsAllocateNothing(t *testing.T) {
	run := dynamics.Run{Game: generate(t, "zero-sum:actions=5x3")}
	for _, r := range learners.All() {
		loop := must(dynamics.NewLoop(dynamics.Config{Rule: r}, run))
		for range 100 {
			loop.Step()
		}
		if allocations := testing.AllocsPerRun(20, loop.Step); allocations > 0 {
			t.Errorf("%s allocates %v times a round", r.Name, allocations)
		}
	}
}
