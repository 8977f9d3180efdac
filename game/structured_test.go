package game_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// someProfile is fully mixed for an even draw. For an odd one, some players are pure and some have dropped an action.
func someProfile(actions []int, draw int) game.Profile {
	x := game.RandomProfile(actions, 1, uint64(draw))
	for player, strategy := range x {
		switch last := len(strategy) - 1; {
		case draw%2 == 0 || last == 0:
		case (player+draw)%3 == 0:
			clear(strategy)
			strategy[player%len(strategy)] = 1
		case (player+draw)%3 == 1:
			strategy[0], strategy[last] = 0, strategy[0]+strategy[last]
		}
	}
	return x
}

// play returns each lane's working rewards against someProfile, from an oracle that has been used before.
func play(g game.Game, engine game.Engine, lanes, first int) (rewards [][][]float64) {
	layout := engine.Layout(g.Actions(), lanes)
	oracle, v, x := g.NewOracle(layout, engine), layout.New(), layout.New()
	for _, from := range []int{first + 1, first} {
		for lane := range layout.Lanes() {
			layout.Put(x, lane, someProfile(g.Actions(), from+lane))
		}
		oracle.Rewards(v, x)
	}
	for lane := range lanes {
		rewards = append(rewards, layout.Get(v, lane))
	}
	return rewards
}

// expected is the working rewards by their definition: a sum over all pure profiles.
func expected(g game.Game, table *game.Dense, x game.Profile) [][]float64 {
	rewards, profile := make([][]float64, len(x)), make([]int, len(x))
	for player := range x {
		rewards[player] = make([]float64, len(x[player]))
		for index, payoff := range table.Payoffs(player) {
			weight := 1.0
			for other, m := range slices.Backward(g.Actions()) {
				if profile[other], index = index%m, index/m; other != player {
					weight *= x[other][profile[other]]
				}
			}
			rewards[player][profile[player]] += weight * g.Scale(player).Working(payoff)
		}
	}
	return rewards
}

// agreesWithExpansion holds g's rewards and ranges to those of its tensor.
func agreesWithExpansion(t *testing.T, g game.Game) {
	t.Helper()
	table := must(game.Tabulate(t.Context(), g.Actions(), func(payoffs []float64, profile []int) {
		copy(payoffs, must(game.PurePayoffs(g, profile)))
	}, game.Names{}))
	expanded := must(game.Expand(t.Context(), g))
	for player := range g.Actions() {
		near(t, "expansion", expanded.Payoffs(player), table.Payoffs(player), 0)
		got, want := g.Scale(player), table.Scale(player)
		near(t, "range", []float64{got.Min, got.Max}, []float64{want.Min, want.Max}, 0)
	}
	var want [3][][]float64
	for draw := range want {
		want[draw] = expected(g, table, someProfile(g.Actions(), draw))
	}
	for _, set := range kernel.Supported() {
		engine := game.Engine{Kernel: set}
		got := slices.Concat(play(g, engine, 3, 0), play(g, engine, 1, 0), play(g, engine, 1, 1))
		for i, rewards := range got {
			for player := range rewards {
				near(t, set.Name(), rewards[player], want[i%3][player], 1e-12*g.Scale(player).WorkingSpan())
			}
		}
	}
}

func TestGeneratedGamesAgreeWithTheirExpansions(t *testing.T) {
	for _, spec := range []string{
		"polymatrix:players=1", "polymatrix:actions=1x3x1", "polymatrix:actions=3x1x4x2", "polymatrix:players=7,actions=2,degree=1",
		"polymatrix:actions=5x7x6,zero-sum=true", "polymatrix:players=4,actions=5,degree=1,zero-sum=true",
		"polymatrix:actions=17x3x35", "polymatrix:actions=17x5x35,zero-sum=true",
		"congestion:players=1", "congestion:actions=3x1x4x2,resources=4,length=2,power=1",
		"congestion:players=7,actions=2,resources=3,length=2,power=5", "congestion:players=5,actions=3,resources=4,length=2,power=7",
	} {
		t.Run(spec, func(t *testing.T) {
			agreesWithExpansion(t, generate(t, spec))
			agreesWithExpansion(t, must(game.Negate(generate(t, spec))))
		})
	}
}

func TestPolymatrixAtAnyShiftAndScale(t *testing.T) {
	random, actions := rand.New(rand.NewPCG(1, 1)), []int{5, 5, 6}
	for _, c := range []struct{ first, second, scale float64 }{{0, 0, 1}, {1 << 50, 0, 1}, {1 << 50, -(1 << 50), 1}, {0, 0, 0x1p990}, {0, 0, 0x1p-1000}} {
		edge := func(player, other int, shift float64) game.Edge {
			payoffs := make([]float64, actions[player]*actions[other])
			for i := range payoffs {
				payoffs[i] = (float64(random.IntN(9)) + shift) * c.scale
			}
			return game.Edge{Player: player, Other: other, Payoffs: payoffs}
		}
		edges := []game.Edge{edge(0, 1, c.first), edge(0, 2, c.second), edge(2, 1, 0)}
		g := must(game.NewPolymatrix(actions, []game.Edge{edges[2], edges[1], edges[0]}, game.Names{}))
		agreesWithExpansion(t, g)
		for i, e := range g.Edges() {
			near(t, "edge", e.Payoffs, edges[i].Payoffs, 0)
		}
	}
}

func TestPolymatrixOfCommonInterest(t *testing.T) {
	edges := generate(t, "polymatrix:players=3,actions=5,zero-sum=true").(*game.Polymatrix).Edges()
	for _, e := range edges {
		for i, u := range e.Payoffs {
			e.Payoffs[i] = math.Round(9 * math.Abs(u))
		}
	}
	agreesWithExpansion(t, must(game.NewPolymatrix([]int{5, 5, 5}, edges, game.Names{})))
}

func TestCongestionAtAnyShiftAndScale(t *testing.T) {
	routes := [][][]int{{{0, 1}, {0, 2}}, {{1}, {2}, {0}}, {{}, {3, 1}}, {{2, 3}}, {{3}, {1}}}
	for _, c := range []struct{ shift, scale float64 }{{0, 1}, {1 << 50, 1}, {0, 0x1p990}, {0, 0x1p-1000}} {
		shifted := func(cost float64) float64 { return (cost + c.shift) * c.scale }
		agreesWithExpansion(t, must(game.NewCongestion([]game.Resource{
			{Coefficients: []float64{shifted(1)}},
			{Coefficients: []float64{shifted(2), -3 * c.scale, c.scale}},
			{Costs: []float64{shifted(5), shifted(-1), shifted(4)}},
			{Costs: []float64{shifted(0), shifted(7), shifted(2), shifted(3)}},
			{Costs: []float64{1}},
		}, routes, game.Names{})))
	}
}

func TestCrowdOnTwoRoadsIsBinomial(t *testing.T) {
	const players, p = 400, 0.3
	costs := make([]float64, players)
	for i := range costs {
		costs[i] = math.Sqrt(float64(i + 1))
	}
	g := must(game.NewCongestion([]game.Resource{{Costs: costs}, {Coefficients: []float64{1, 0, 0, 0, 1e-9}}},
		slices.Repeat([][][]int{{{0}, {1}}}, players), game.Names{}))
	want, others := []float64{0, 0}, distuv.Binomial{N: players - 1, P: p}
	for k, cost := range costs {
		want[0] -= others.Prob(float64(k)) * cost
		want[1] -= others.Prob(float64(k)) * (1 + 1e-9*math.Pow(float64(players-k), 4))
	}
	for _, rewards := range must(game.Rewards(g, slices.Repeat(game.Profile{{p, 1 - p}}, players), game.Engine{})) {
		near(t, "rewards", rewards, want, 1e-10)
	}
	near(t, "range", []float64{g.Scale(0).Min, g.Scale(0).Max}, []float64{-26.6, -1}, 1e-12)
}

func TestCongestionRangesHoldEveryPayoff(t *testing.T) {
	g := generate(t, "congestion:actions=1x9x8x8x8,resources=5,length=3")
	table := must(game.Expand(t.Context(), g))
	for player := range g.Actions() {
		if bound, exact := g.Scale(player), table.Scale(player); bound.Min > exact.Min || bound.Max < exact.Max || bound.Span() > 2*exact.Span() {
			t.Errorf("player %d's payoffs range over %v, and are bounded by %v", player+1, exact, bound)
		}
	}
}

func TestLargeGamesOnAnyThreadsAndLanes(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	for _, spec := range []string{
		"polymatrix:players=900,actions=6,degree=5", "polymatrix:players=900,actions=6,degree=5,zero-sum=true",
		"polymatrix:players=9000,actions=3,degree=5", "congestion:players=5000,resources=300,length=4", "congestion:players=5000,actions=3",
	} {
		g := generate(t, spec)
		flat := func(engine game.Engine, lanes int) []float64 { return slices.Concat(play(g, engine, lanes, 1)[0]...) }
		want := flat(game.Engine{Threads: 1}, 1)
		near(t, spec+" on 64 threads", flat(game.Engine{Threads: 64}, 1), want, 0)
		near(t, spec+" in a batch", flat(game.Engine{Threads: 3}, 2), want, 1e-12)
		near(t, spec+" in float32", flat(game.Engine{Float32: true}, 1), want, 1e-6)
	}
}

func TestBadStructuredGames(t *testing.T) {
	four := []float64{1, 2, 3, 4}
	for want, edges := range map[string][]game.Edge{
		"no player 3":     {{Other: 2, Payoffs: four}},
		"own neighbour":   {{Payoffs: four}},
		"3 payoffs":       {{Other: 1, Payoffs: four[:3]}},
		"row 2, column 1": {{Other: 1, Payoffs: []float64{0, 0, math.NaN(), 0}}},
		"two edges":       {{Other: 1, Payoffs: four}, {Other: 1, Payoffs: four}},
	} {
		_, err := game.NewPolymatrix([]int{2, 2}, edges, game.Names{})
		refused(t, err, want)
	}
	for want, c := range map[string]struct {
		resource game.Resource
		routes   [][]int
	}{
		"no actions":      {game.Resource{Costs: four}, nil},
		"uses resource 2": {game.Resource{Costs: four}, [][]int{{1}}},
		"twice":           {game.Resource{Costs: four}, [][]int{{0, 0}}},
		"both":            {game.Resource{Costs: four, Coefficients: four}, [][]int{{0}}},
		"neither":         {game.Resource{}, [][]int{{0}}},
		"end at load 1":   {game.Resource{Costs: four[:1]}, [][]int{{0}}},
		"cost at load 2":  {game.Resource{Coefficients: []float64{0, 1e305}}, [][]int{{0}}},
	} {
		_, err := game.NewCongestion([]game.Resource{c.resource}, [][][]int{c.routes, c.routes}, game.Names{})
		refused(t, err, want)
	}
	_, err := game.Expand(t.Context(), generate(t, "congestion:players=400"))
	refused(t, err, "dense tensor of this game's about 10^400 profiles")
}
