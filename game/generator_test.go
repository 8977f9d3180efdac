package game_test

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/hindsight/hindsight/game"
)

func generate(t testing.TB, spec string) game.Game { return must(game.Generate(t.Context(), spec)) }

func dense(t *testing.T, spec string) *game.Dense {
	return must(game.Expand(t.Context(), generate(t, spec)))
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Fatalf("%s is %.12g, want %.12g", what, got, want)
	}
}

// A seed's game is a promise: these hashes must hold on every machine, and in every version.
func TestGoldenGames(t *testing.T) {
	for spec, want := range map[string]uint64{
		"random:players=3,actions=11,seed=1":                     0xf11d589e4c98659c,
		"integer:actions=3x17,low=-5,high=5,seed=2":              0xcdef27bce48931ac,
		"covariant:players=3,actions=11,correlation=-0.3,seed=3": 0x059f06cc54926144,
		"zero-sum:players=3,actions=4,seed=4":                    0x42c7ec8c13e9e7f3,
		"identical:actions=5x6,seed=5":                           0xe7feed4320f077e1,
		"zero-sum-polymatrix:actions=2x3x4,seed=6":               0xa7c9ed2679463473,
		"polymatrix:players=7,actions=2,degree=2,seed=7":         0xf34ca2ccc7fe7245,
		"congestion:players=5,actions=3,resources=4,length=2":    0x710996d1dbd6341a,
		"congestion:players=4,actions=3,groups=2,power=7,seed=8": 0x4077d2223519fd71,
		"blotto:players=3,soldiers=3":                            0x37244e52f8332ed8,
		"all-pay:players=3,actions=7,decline=0.1":                0x03af5d89e8c8d383,
		"first-price:actions=4x7,value=0.9,decline=0.3":          0xf038924f0e284ec0,
		"cournot:players=3,actions=7,demand=1.3,cost=0.1":        0x8d6895381426aa53,
	} {
		g, hash := dense(t, spec), fnv.New64a()
		for player := range g.Actions() {
			hash.Write(must(binary.Append(nil, binary.LittleEndian, g.Payoffs(player))))
		}
		if got := hash.Sum64(); got != want {
			t.Errorf("%s has hash %#016x", spec, got)
		}
	}
}

func TestRandomPayoffsHaveTheirDistributions(t *testing.T) {
	const shape = ":players=3,actions=25"
	for _, c := range []struct {
		spec                                  string
		mean, variance, kurtosis, correlation float64
	}{
		{"random" + shape, 0.5, 1.0 / 12, -1.2, 0},
		{"identical" + shape, 0.5, 1.0 / 12, -1.2, 1},
		{"zero-sum:actions=125", 0, 1.0 / 3, -1.2, -1},
		{"integer" + shape + ",low=-1,high=1", 0, 2.0 / 3, -1.5, 0},
		{"covariant" + shape + ",correlation=-0.4", 0, 1, 0, -0.4},
		{"covariant" + shape + ",correlation=0.7", 0, 1, 0, 0.7},
	} {
		g := dense(t, c.spec)
		u := g.Payoffs(1)
		got := []float64{stat.Mean(u, nil), stat.Variance(u, nil) / c.variance, stat.ExKurtosis(u, nil) / 4, stat.Correlation(u, g.Payoffs(0), nil)}
		near(t, c.spec, got, []float64{c.mean, 1, c.kurtosis / 4, c.correlation}, 0.04)
		if slices.Equal(u, dense(t, c.spec+",seed=1").Payoffs(1)) {
			t.Errorf("%s ignores its seed", c.spec)
		}
	}
}

func TestZeroSumGamesSumToZero(t *testing.T) {
	for _, spec := range []string{
		"zero-sum:actions=3x4x5", "zero-sum-polymatrix:actions=3x4x5", "covariant:players=3,correlation=-0.5",
		"polymatrix:players=6,actions=2,degree=3,zero-sum=true", "blotto:players=3,soldiers=3", "rock-paper-scissors", "matching-pennies",
	} {
		g := dense(t, spec)
		sums := make([]float64, g.Profiles())
		for player := range g.Actions() {
			floats.Add(sums, g.Payoffs(player))
		}
		near(t, spec, sums, make([]float64, len(sums)), 1e-14)
	}
}

func TestPayoffsWorkedByHand(t *testing.T) {
	for _, c := range []struct {
		spec    string
		actions []string
		want    []float64
	}{
		{"traffic", []string{"Go", "Stop"}, []float64{10, 0}},
		{"traffic", []string{"Go", "Go"}, []float64{-100, -100}},
		{"prisoners-dilemma", []string{"Cooperate", "Defect"}, []float64{0, 5}},
		{"rock-paper-scissors", []string{"Rock", "Scissors"}, []float64{1, -1}},
		{"blotto:soldiers=5", []string{"(2 2 1)", "(5 0 0)"}, []float64{0.5, -0.5}},
		{"blotto:soldiers=5", []string{"(2 2 1)", "(2 0 3)"}, []float64{0, 0}},
		{"all-pay:players=3,actions=5", []string{"0.5", "0.25", "0.5"}, []float64{0, -0.25, 0}},
		{"first-price:players=3,actions=5,decline=0.125", []string{"0.5", "0.25", "0.5"}, []float64{0.25, 0, 0.125}},
		{"cournot:actions=5,cost=0.125", []string{"0.25", "0.5"}, []float64{0.03125, 0.0625}},
		{"cournot:actions=5,cost=0.125", []string{"1", "0.5"}, []float64{-0.125, -0.0625}},
	} {
		g, profile := generate(t, c.spec), []int{}
		for player, name := range c.actions {
			profile = append(profile, slices.Index(g.Names().Actions[player], name))
		}
		near(t, c.spec, must(game.PurePayoffs(g, profile)), c.want, 0)
	}
}

func TestPolymatrixHasItsDegree(t *testing.T) {
	if edges := generate(t, "polymatrix:players=101,actions=2,degree=6").(*game.Polymatrix).Edges(); len(edges) != 606 {
		t.Errorf("%d edges", len(edges))
	}
}

func BenchmarkGenerate(b *testing.B) {
	for _, text := range []string{
		"random:players=2,actions=3", "random:players=7", "integer:players=7", "covariant:players=7", "zero-sum-polymatrix:players=7",
		"polymatrix:players=10000,degree=8,zero-sum=true", "congestion:players=1000,resources=100,length=4",
	} {
		b.Run(text, func(b *testing.B) {
			b.ReportAllocs()
			spec := must(game.ParseSpec(text))
			for seed := uint64(0); b.Loop(); seed++ {
				must(spec.WithSeed(seed).Build(b.Context()))
			}
		})
	}
}
