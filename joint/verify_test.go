package joint_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
)

func forms(t *testing.T, d joint.Distribution) []joint.Distribution {
	ctx := t.Context()
	return []joint.Distribution{must(joint.ToMixture(ctx, d)), must(joint.ToSparse(ctx, d)), must(joint.ToTable(ctx, d))}
}

func TestWorkedGames(t *testing.T) {
	const third, sixth = 1.0 / 3, 1.0 / 6
	for _, c := range []struct {
		game                   string
		table                  []float64
		cce, ce, nash, welfare float64
	}{
		{"traffic", []float64{0, 0.5, 0.5, 0}, -5, 0, 22.5, 10},
		{"traffic", []float64{100.0 / 121, 10.0 / 121, 10.0 / 121, 1.0 / 121}, 0, 0, 0, 0},
		{"anti-coordination", []float64{0, 0.5, 0.5, 0}, -0.5, 0, 0, 2},
		{"anti-coordination", []float64{third, third, third, 0}, 0, 0, 2.0 / 9, 4 * third},
		{"cce-not-ce", []float64{0, 0, 0.5, 0, 0, 0.5}, -1, 0.5, 0, 2},
		{"shapley", []float64{0, sixth, sixth, sixth, 0, sixth, sixth, sixth, 0}, -sixth, 0, 0, 1},
		{"rock-paper-scissors", []float64{third, 0, 0, 0, third, 0, 0, 0, third}, 0, 1, 0, 0},
		{"chicken", []float64{third, third, third, 0}, 0, 0, 2.0 / 9, 20 * third},
	} {
		g := must(game.Named(c.game))
		for _, d := range forms(t, &joint.Table{Shape: g.Actions(), Probabilities: c.table}) {
			got := must(joint.Verify(t.Context(), g, d, game.Engine{}))
			allNear(t, c.game, []float64{got.CCE.Absolute, got.CE.Absolute, got.Nash.Absolute, got.Welfare()},
				[]float64{c.cce, c.ce, c.nash, c.welfare}, 1e-13)
			near(t, "relative gap", got.CCE.Relative, c.cce/game.Span(g), 1e-15)
		}
	}
}

func TestNashIsCEIsCCE(t *testing.T) {
	for name, x := range map[string]game.Profile{
		"prisoners-dilemma":   {{0, 1}, {0, 1}},
		"battle-of-the-sexes": {{0.6, 0.4}, {0.4, 0.6}},
		"stag-hunt":           {{0.75, 0.25}, {0.75, 0.25}},
		"matching-pennies":    {{0.5, 0.5}, {0.5, 0.5}},
		"chicken":             {{0.5, 0.5}, {0.5, 0.5}},
	} {
		for _, d := range forms(t, joint.Product(x)) {
			c := must(joint.Verify(t.Context(), must(game.Named(name)), d, game.Engine{}))
			allNear(t, name, []float64{c.Nash.Absolute, c.CE.Absolute, c.CCE.Absolute}, []float64{0, 0, 0}, 1e-15)
		}
	}
}

func TestVerifyAgreesWithTheDefinitions(t *testing.T) {
	specs := []string{
		"random:players=1,actions=5", "random:actions=1x4x1", "integer:actions=3x7x2", "random:players=5,actions=2",
		"polymatrix:actions=2x5x3x4", "congestion:players=4,actions=3,resources=5,length=2",
	}
	if !testing.Short() {
		specs = append(specs, "covariant:actions=9x8x11", "zero-sum:actions=31x40")
	}
	for _, set := range kernel.Supported() {
		t.Run(set.Name(), func(t *testing.T) {
			random, engine := rand.New(rand.NewPCG(1, 2)), game.Engine{Kernel: set, Float32: true}
			for _, spec := range specs {
				g := must(game.Generate(t.Context(), spec))
				dense := must(game.Expand(t.Context(), g))
				for i, count := range []int{1, 3, 19, 150, 19, 150} {
					sparsity := sparsities[i%len(sparsities)]
					m := randomMixture(random, g.Actions(), count, sparsity[0], sparsity[1])
					table := writeOut(m)
					for _, d := range forms(t, m) {
						c := must(joint.Verify(t.Context(), g, d, engine))
						agree(t, c, dense, table)
						if cheap := must(joint.VerifyCCE(t.Context(), g, d, engine)); !reflect.DeepEqual(cheap.CCE, c.CCE) {
							t.Fatalf("%s: VerifyCCE gives %v, and Verify %v", spec, cheap.CCE, c.CCE)
						}
					}
				}
			}
		})
	}
}

func TestSwapsAmongMoreActionsThanOnePassHolds(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	g := must(game.Generate(t.Context(), "random:actions=1100x2")).(*game.Dense)
	m := randomMixture(rand.New(rand.NewPCG(3, 4)), g.Actions(), 3, 0.2, 0.2)
	for _, d := range forms(t, m) {
		agree(t, must(joint.Verify(t.Context(), g, d, game.Engine{})), g, writeOut(m))
	}
}

func TestThreadsDoNotChangeACertificate(t *testing.T) {
	g := must(game.Generate(t.Context(), "random:actions=33x32x32"))
	d := must(joint.ToTable(t.Context(), randomMixture(rand.New(rand.NewPCG(5, 6)), g.Actions(), 2, 0, 0)))
	one := must(joint.Verify(t.Context(), g, d, game.Engine{Threads: 1}))
	if many := must(joint.Verify(t.Context(), g, d, game.Engine{Threads: 8})); !reflect.DeepEqual(one, many) {
		t.Error("8 threads give another certificate than 1")
	}
}

func TestAnyShiftAndScale(t *testing.T) {
	plain := must(game.Generate(t.Context(), "integer:actions=3x4x2,high=7")).(*game.Dense)
	m := randomMixture(rand.New(rand.NewPCG(7, 8)), plain.Actions(), 5, 0, 0)
	want := must(joint.Verify(t.Context(), plain, m, game.Engine{}))
	for _, c := range [][2]float64{{1 << 50, 1}, {-5000, 1}, {0, 1e300}, {0, 1e-300}, {1 << 50, 0x1p900}} {
		shift, scale := c[0], c[1]
		g := must(game.Tabulate(t.Context(), plain.Actions(), func(payoffs []float64, profile []int) {
			copy(payoffs, must(game.PurePayoffs(plain, profile)))
			payoffs[1] = (payoffs[1] + shift) * scale
		}, game.Names{}))
		for _, d := range forms(t, m) {
			got := must(joint.Verify(t.Context(), g, d, game.Engine{}))
			allNear(t, "relative gaps", []float64{got.CCE.Relative, got.CE.Relative, got.Nash.Relative},
				[]float64{want.CCE.Relative, want.CE.Relative, want.Nash.Relative}, 1e-12)
			near(t, "gain", got.CE.Players[1].Gain/scale, want.CE.Players[1].Gain, 1e-11)
			near(t, "payoff", got.Payoffs[1]/scale, want.Payoffs[1]+shift, 1e-14*(1+math.Abs(shift)))
		}
	}
}

func TestRoundedProbabilitiesAreNormalised(t *testing.T) {
	g := must(game.Named("chicken"))
	for _, d := range forms(t, &joint.Table{Shape: g.Actions(), Probabilities: []float64{0.333333, 0.333333, 0.333333, 0}}) {
		near(t, "welfare", must(joint.Verify(t.Context(), g, d, game.Engine{})).Welfare(), 20.0/3, 1e-14)
	}
}

func TestVerifyRefusesWhatIsNoDistribution(t *testing.T) {
	g, shape, half := must(game.Named("chicken")), []int{2, 2}, game.Profile{{0.5, 0.5}, {0.5, 0.5}}
	for want, d := range map[string]joint.Distribution{
		"is empty":           &joint.Mixture{},
		"2 weights for 1":    &joint.Mixture{Weights: []float64{0.5, 0.5}, Profiles: []game.Profile{half}},
		"add up to 0.9":      joint.Product(game.Profile{{0.5, 0.4}, {1, 0}}),
		"for 1 players":      &joint.Table{Shape: []int{4}, Probabilities: []float64{1, 0, 0, 0}},
		"3 probabilities":    &joint.Table{Shape: shape, Probabilities: []float64{1, 0, 0}},
		"is NaN":             &joint.Table{Shape: shape, Probabilities: []float64{1, math.NaN(), 0, 0}},
		"is -0.5":            &joint.Table{Shape: shape, Probabilities: []float64{1, 0.5, -0.5, 0}},
		"add up to +Inf":     &joint.Table{Shape: shape, Probabilities: []float64{math.Inf(1), 0, 0, 0}},
		"no action 3":        &joint.Sparse{Shape: shape, Profiles: [][]int{{0, 2}}, Probabilities: []float64{1}},
		"3 actions in the d": &joint.Sparse{Shape: []int{2, 3}, Profiles: [][]int{{0, 1}}, Probabilities: []float64{1}},
	} {
		_, err := joint.Verify(t.Context(), g, d, game.Engine{})
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an input error with %q", err, want)
		}
	}
}

func TestVerifyRefusesRewardsThatAreNotFinite(t *testing.T) {
	g := must(game.NewCustom([]int{2}, 0, 1, func(rewards, _ [][]float64) { rewards[0][1] = math.NaN() }, game.Names{}))
	if _, err := joint.VerifyCCE(t.Context(), g, joint.Product(game.Profile{{1, 0}}), game.Engine{}); err == nil {
		t.Error("a NaN was certified")
	}
}

func TestVerifyStopsWithItsContext(t *testing.T) {
	g := must(game.Named("chicken"))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, d := range forms(t, joint.Product(game.UniformProfile(g.Actions()))) {
		if _, err := joint.Verify(ctx, g, d, game.Engine{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: got %v", d, err)
		}
	}
}
