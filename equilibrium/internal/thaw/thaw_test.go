package thaw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

const noise = 1e-10

// regrets is each player's, by the definition.
func regrets(edges []game.Edge, x game.Profile) []float64 {
	rewards, regrets := make([][]float64, len(x)), make([]float64, len(x))
	for player := range x {
		rewards[player] = make([]float64, len(x[player]))
	}
	for _, e := range edges {
		columns := len(x[e.Other])
		for k, payoff := range e.Payoffs {
			rewards[e.Player][k/columns] += payoff * x[e.Other][k%columns]
		}
	}
	for player, own := range rewards {
		regrets[player] = slices.Max(own)
		for a, reward := range own {
			regrets[player] -= x[player][a] * reward
		}
	}
	return regrets
}

// finish thaws everybody, and checks after every step that those who are not frozen play a best reply.
func finish(t *testing.T, actions []int, edges []game.Edge) game.Profile {
	t.Helper()
	thaw := New(actions, edges, kernel.Best(), noise)
	for steps := 0; ; steps++ {
		x, worst := thaw.Profile(), 0.0
		if err := x.Check(actions); err != nil {
			t.Fatal(err)
		}
		for player, regret := range regrets(edges, x) {
			if worst = max(worst, regret); !thaw.players[player].frozen && !(regret <= 2*noise) {
				t.Fatalf("after %d steps player %d is free, with a regret of %g", steps, player, regret)
			}
		}
		switch {
		case math.Abs(thaw.Gap()-worst) > 2*noise:
			t.Fatalf("after %d steps the gap is %g, and given as %g", steps, worst, thaw.Gap())
		case thaw.Frozen() == 0:
			return x
		case steps == 5000:
			t.Fatalf("%d players are still frozen", thaw.Frozen())
		}
		thaw.Step()
	}
}

func TestRandomGraphsWithAndWithoutTies(t *testing.T) {
	const players, mostNeighbours = 40, 3
	games, mixed := 60, 0
	if testing.Short() {
		games = 10
	}
	for seed := range games {
		random, actions := rand.New(rand.NewPCG(uint64(seed), 0)), make([]int, players)
		payoff := random.Float64
		if seed%2 == 1 {
			payoff = func() float64 { return float64(random.IntN(3)) / 2 }
		}
		for player := range actions {
			actions[player] = 1 + random.IntN(4)
		}
		var edges []game.Edge
		for player, m := range actions {
			for _, step := range []int{1, players - 1, 2 + random.IntN(players-3)}[:1+random.IntN(mostNeighbours)] {
				e := game.Edge{Player: player, Other: (player + step) % players}
				for range m * actions[e.Other] {
					e.Payoffs = append(e.Payoffs, payoff()/mostNeighbours)
				}
				edges = append(edges, e)
			}
		}
		for _, strategy := range finish(t, actions, edges) {
			if slices.Max(strategy) < 0.999 {
				mixed++
			}
		}
	}
	if mixed < games {
		t.Errorf("only %d players mix, so the paths were hardly tested", mixed)
	}
}

// In Jordan's game each player matches the next, and the last tries not to. Its one equilibrium is uniform.
func TestJordansRingIsUniform(t *testing.T) {
	const players = 25
	var edges []game.Edge
	for player := range players {
		edges = append(edges, game.Edge{Player: player, Other: (player + 1) % players, Payoffs: []float64{1, 0, 0, 1}})
	}
	edges[players-1].Payoffs = []float64{0, 1, 1, 0}
	for player, strategy := range finish(t, slices.Repeat([]int{2}, players), edges) {
		if math.Abs(strategy[0]-0.5) > 2*noise {
			t.Errorf("player %d plays %v", player, strategy)
		}
	}
}
