package dynamics_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
)

func newStream(t testing.TB, learner string, config dynamics.StreamConfig) (stream *dynamics.Stream) {
	t.Helper()
	var err error
	if config.Rule, err = learners.Named(learner); err == nil {
		stream, err = dynamics.NewStream(config)
	}
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

// face plays a named adversary to the stream's horizon.
func face(t testing.TB, stream *dynamics.Stream, name string, seed uint64) dynamics.Account {
	t.Helper()
	adversary, err := dynamics.NewAdversary(name, seed)
	if err == nil {
		err = stream.Play(t.Context(), adversary, dynamics.StreamOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return stream.Account()
}

func reveal(t testing.TB, stream *dynamics.Stream, losses ...float64) {
	t.Helper()
	if err := stream.Reveal(losses); err != nil {
		t.Fatal(err)
	}
}

func streamRules() []learners.Rule {
	return slices.DeleteFunc(learners.All(), func(rule learners.Rule) bool { return rule.Coupled })
}

func streamRounds() int {
	if testing.Short() {
		return 100
	}
	return 3000
}

// The test keeps its own books, swap regret included.
func TestEveryRuleKeepsItsBoundAgainstEveryAdversary(t *testing.T) {
	for _, rule := range streamRules() {
		for _, kind := range dynamics.Adversaries() {
			for _, c := range []dynamics.StreamConfig{{Actions: 2}, {Actions: 7, Rounds: streamRounds()}, {Actions: 3, Start: []float64{0.9, 0.099, 0.001}}} {
				if rule.Stepped && c.Start != nil {
					c.Eta = 0.05
				}
				m, stream, adversary := c.Actions, newStream(t, rule.Name, c), kind.New(1)
				losses, totals, swaps := make([]float64, m), make([]float64, m), make([]float64, m*m)
				var expected, sampled float64
				for round := range streamRounds() {
					x := stream.Strategy()
					if err := adversary(losses, x); err != nil {
						t.Fatal(err)
					}
					swap := 0.0
					for a, loss := range losses {
						expected, totals[a] = expected+x[a]*loss, totals[a]+loss
						for b := range m {
							swaps[a*m+b] += x[a] * (loss - losses[b])
						}
						swap += slices.Max(swaps[a*m:][:m])
					}
					sampled += losses[stream.Action()]
					reveal(t, stream, losses...)
					got, best := stream.Account(), slices.Min(totals)
					wrong := math.Abs(got.Loss-expected) + math.Abs(got.SampledLoss-sampled) + math.Abs(totals[got.Best]-best) +
						math.Abs(got.Regret-(expected-best)) + math.Abs(got.SampledRegret-(sampled-best))
					if !(wrong < 1e-8) || rule.Caveat == "" && !(got.Regret <= got.Bound) || rule.Swap && !(swap <= got.Bound) {
						t.Fatalf("%s against %s, %d actions, round %d: %+v; want losses %v and %v, best %v, swap regret %v",
							rule.Name, kind.Name, m, round+1, got, expected, sampled, best, swap)
					}
				}
			}
		}
	}
}

func TestTextbookRule(t *testing.T) {
	const m = 5
	rounds := streamRounds()
	stated := 2 * math.Sqrt(float64(rounds)*math.Log(m))
	for _, kind := range dynamics.Adversaries() {
		got := face(t, newStream(t, "mwu-textbook", dynamics.StreamConfig{Actions: m, Rounds: rounds}), kind.Name, 0)
		if !(got.Regret <= stated) || math.Abs(got.Bound-stated) > 1e-9 {
			t.Errorf("against %s: regret %v with bound %v, want the bound %v", kind.Name, got.Regret, got.Bound, stated)
		}
	}
	// Weights are (1-e)^cost; without a horizon, e is that of the coming round.
	for _, horizon := range []int{100, 0} {
		stream := newStream(t, "mwu-textbook", dynamics.StreamConfig{Actions: 2, Rounds: horizon})
		for range 9 {
			reveal(t, stream, 0.5, 0)
		}
		weight := math.Pow(1-math.Sqrt(math.Ln2/max(float64(horizon), 10)), 4.5)
		if got := stream.Strategy()[0]; math.Abs(got-weight/(1+weight)) > 1e-14 {
			t.Errorf("horizon %d: probability %v, want %v", horizon, got, weight/(1+weight))
		}
	}
}

func TestDeterministicLearnerIsPunished(t *testing.T) {
	for _, m := range []int{2, 3, 10} {
		const rounds = 101
		got := face(t, newStream(t, "ftl", dynamics.StreamConfig{Actions: m, Rounds: rounds}), "punish", 0)
		if got.Loss != rounds || got.Regret/rounds < 1-1/float64(m) || !math.IsInf(got.Bound, 1) {
			t.Errorf("%d actions: %+v", m, got)
		}
	}
}

func TestBanditBoundsOverSeeds(t *testing.T) {
	const m = 3
	rounds, seeds := 10*streamRounds(), uint64(20)
	if testing.Short() {
		seeds = 2
	}
	for _, kind := range dynamics.Adversaries() {
		var mean, bound float64
		var failures uint64
		for seed := range seeds {
			config := dynamics.StreamConfig{Actions: m, Rounds: rounds, Seed: seed}
			exp3 := face(t, newStream(t, "exp3", config), kind.Name, 7)
			mean, bound = mean+exp3.SampledRegret/float64(seeds), exp3.Bound
			if ix := face(t, newStream(t, "exp3-ix", config), kind.Name, 7); !(ix.SampledRegret <= ix.Bound) {
				failures++
			}
		}
		if stated := 2 * math.Sqrt(float64(rounds)*m*math.Log(m)); !(mean <= stated) || math.Abs(bound-stated) > 1e-9 {
			t.Errorf("exp3 against %s: mean regret %v with bound %v, want the bound %v", kind.Name, mean, bound, stated)
		}
		if failures > seeds/20 {
			t.Errorf("exp3-ix against %s broke its bound for %d of %d seeds", kind.Name, failures, seeds)
		}
	}
}

// One stream is shown lies about the actions not drawn, the other nothing; both must follow the rule.
func TestBanditsSeeOnlyTheActionDrawn(t *testing.T) {
	const m = 4
	for name, explore := range map[string]float64{"exp3": 0, "exp3-ix": 0.5} {
		config := dynamics.StreamConfig{Actions: m, Min: -1, Max: 3}
		lied, blind := newStream(t, name, config), newStream(t, name, config)
		estimates := make([]float64, m)
		for round := 1.0; round <= 200; round++ {
			eta, total := math.Sqrt(math.Log(m)/(m*round)), 0.0
			for _, estimate := range estimates {
				total += math.Exp(-eta * estimate)
			}
			drawn := blind.Action()
			odds, loss := math.Exp(-eta*estimates[drawn])/total, 1+2*math.Sin(round*float64(drawn))
			if !slices.Equal(lied.Strategy(), blind.Strategy()) || math.Abs(blind.Strategy()[drawn]-odds) > 1e-9 {
				t.Fatalf("%s, round %v: strategies %v and %v, want %v for action %d", name, round, lied.Strategy(), blind.Strategy(), odds, drawn)
			}
			estimates[drawn] += (loss + 1) / 4 / (odds + explore*eta)
			losses := slices.Repeat([]float64{math.Cos(round)}, m)
			losses[drawn] = loss
			reveal(t, lied, losses...)
			if err := blind.RevealDrawn(loss); err != nil {
				t.Fatal(err)
			}
		}
		if got := blind.Account(); !got.Partial || got.SampledLoss != lied.Account().SampledLoss {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestDrawsFollowTheSeedAndTheStrategy(t *testing.T) {
	odds := []float64{0.2, 0, 0.7, 0.1}
	for _, name := range []string{"mwu", "exp3"} {
		draws := func(seed uint64) (actions []int) {
			stream := newStream(t, name, dynamics.StreamConfig{Actions: 4, Start: odds, Seed: seed})
			for range 2000 {
				actions = append(actions, stream.Action())
				reveal(t, stream, 0, 0, 0, 0)
			}
			return actions
		}
		zero, counts := draws(0), make([]float64, 4)
		if !slices.Equal(zero, draws(0)) || slices.Equal(zero, draws(1)) {
			t.Errorf("%s: seed 0 must repeat itself, and differ from seed 1", name)
		}
		for _, action := range zero {
			counts[action]++
		}
		for a, p := range odds {
			if math.Abs(counts[a]-2000*p) > 4*math.Sqrt(2000*p*(1-p)) {
				t.Errorf("%s drew %v times from %v", name, counts, odds)
			}
		}
	}
}

func TestStreamAtAnyShiftAndScale(t *testing.T) {
	for _, rule := range streamRules() {
		regret := func(c dynamics.StreamConfig, factor, shift float64) float64 {
			c.Actions = 3
			stream := newStream(t, rule.Name, c)
			for round := range 30 {
				reveal(t, stream, shift+factor*float64(round%5), shift+factor*float64(round*round%17), shift+factor*float64(round%3*7))
			}
			return stream.Account().Regret / math.Abs(factor)
		}
		want := regret(dynamics.StreamConfig{Max: 16}, 1, 0)
		got := []float64{
			regret(dynamics.StreamConfig{Max: 16e300}, 1e300, 0),
			regret(dynamics.StreamConfig{Max: 0x1p-996}, 0x1p-1000, 0),
			regret(dynamics.StreamConfig{Min: 1 << 50, Max: 1<<50 + 16}, 1, 1<<50),
			regret(dynamics.StreamConfig{Min: -11, Max: 5, Rewards: true}, -1, 5),
		}
		if rule.ScaleFree {
			got = append(got, regret(dynamics.StreamConfig{}, 1, 1<<50), regret(dynamics.StreamConfig{}, 0x1p-900, 0))
		}
		if !(slices.Max(got)-want < 1e-9 && want-slices.Min(got) < 1e-9) {
			t.Errorf("%s: regrets %v, want %v", rule.Name, got, want)
		}
	}
}

func TestLossesOutOfRange(t *testing.T) {
	for _, c := range []struct {
		learner string
		config  dynamics.StreamConfig
		loss    float64
	}{
		{"mwu", dynamics.StreamConfig{}, 1.5},
		{"mwu", dynamics.StreamConfig{}, -1e-9},
		{"exp3", dynamics.StreamConfig{Eta: 0.1}, 2},
		{"rm", dynamics.StreamConfig{Max: 10}, 11},
		{"rm", dynamics.StreamConfig{}, 1e200},
		{"rm", dynamics.StreamConfig{}, math.NaN()},
		{"mwu", dynamics.StreamConfig{Eta: 1}, math.Inf(1)},
	} {
		c.config.Actions = 2
		stream := newStream(t, c.learner, c.config)
		err := stream.Reveal([]float64{0, c.loss})
		if outside, ok := errors.AsType[*dynamics.RangeError](err); !ok || outside.Action != 1 || !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s given %v: got %v", c.learner, c.loss, err)
		}
		if stream.Account() != (dynamics.Account{}) || stream.Strategy()[0] != 0.5 {
			t.Errorf("%s learnt from the refused %v", c.learner, c.loss)
		}
	}
	// A step that was given assumes no range, so the bound follows the losses.
	stream := newStream(t, "mwu", dynamics.StreamConfig{Actions: 2, Eta: 0.1})
	reveal(t, stream, 30, -10)
	if got, want := stream.Account().Bound, math.Ln2/0.1+0.1*40*40/8; math.Abs(got-want) > 1e-12 {
		t.Errorf("bound %v, want %v", got, want)
	}
}

func TestStreamRefusals(t *testing.T) {
	mwu, rm := streamRules()[0], learners.Custom("unstepped", nil)
	rm.Stepped = false
	for name, config := range map[string]dynamics.StreamConfig{
		"no rule":       {Actions: 2},
		"coupled":       {Rule: learners.Clairvoyant(), Actions: 2},
		"no actions":    {Rule: mwu},
		"many actions":  {Rule: mwu, Actions: math.MaxInt},
		"rounds":        {Rule: mwu, Actions: 2, Rounds: -1},
		"needless step": {Rule: rm, Actions: 2, Eta: 1},
		"step":          {Rule: mwu, Actions: 2, Eta: math.NaN()},
		"range":         {Rule: mwu, Actions: 2, Min: 1, Max: 1},
		"start":         {Rule: mwu, Actions: 2, Start: []float64{1, 1}},
	} {
		if _, err := dynamics.NewStream(config); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: got %v, want an input error", name, err)
		}
	}
	stream := newStream(t, "mwu", dynamics.StreamConfig{Actions: 2})
	if !errors.Is(stream.Reveal([]float64{0}), fault.ErrInput) || !errors.Is(stream.RevealDrawn(0), fault.ErrInput) {
		t.Error("mwu made do with one loss for two actions")
	}
}

func TestStreamTracesAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stream := newStream(t, "rm", dynamics.StreamConfig{Actions: 2})
	var traced []int
	options := dynamics.StreamOptions{
		Trace:   func(time.Duration) error { traced = append(traced, stream.Rounds()); return nil },
		TraceAt: func(round int) int { return 3 * round },
	}
	err := stream.Play(ctx, func(_, _ []float64) error {
		if stream.Rounds() == 20 {
			return io.EOF
		}
		return nil
	}, options)
	if want := []int{1, 3, 9, 20}; err != nil || !slices.Equal(traced, want) {
		t.Errorf("traced %v with %v, want %v", traced, err, want)
	}
	err = stream.Play(ctx, func(_, _ []float64) error { cancel(); return nil }, options)
	if !errors.Is(err, context.Canceled) || traced[len(traced)-1] != stream.Rounds() {
		t.Errorf("after cancelling: traced %v of %d rounds with %v", traced, stream.Rounds(), err)
	}
}

func ExampleStream() {
	rule, _ := learners.Named("mwu")
	stream, _ := dynamics.NewStream(dynamics.StreamConfig{Rule: rule, Actions: 2, Eta: math.Ln2})
	for _, losses := range [][]float64{{1, 0}, {1, 0}, {0, 1}} {
		fmt.Printf("%.3f\n", stream.Strategy())
		if err := stream.Reveal(losses); err != nil {
			fmt.Println(err)
		}
	}
	account := stream.Account()
	fmt.Printf("regret %.3f, at most %.3f\n", account.Regret, account.Bound)
	// Output:
	// [0.500 0.500]
	// [0.333 0.667]
	// [0.200 0.800]
	// regret 0.633, at most 1.260
}

func TestStepInTheUnitsOfTinyLosses(t *testing.T) {
	config := dynamics.StreamConfig{Rule: streamRules()[0], Actions: 2, Eta: 1e300}
	if _, err := dynamics.NewStream(config); !errors.Is(err, fault.ErrInput) {
		t.Errorf("with no range: got %v, want an input error", err)
	}
	config.Max = 1e-300
	stream := newStream(t, "mwu", config)
	if reveal(t, stream, 1e-300, 0); !(math.Abs(stream.Strategy()[0]-1/(1+math.E)) < 1e-12) {
		t.Errorf("played %v", stream.Strategy())
	}
}
