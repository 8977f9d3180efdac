package joint_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.17g, want %.17g", what, got, want)
	}
}

func allNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s[%d] is %.17g, want %.17g", what, i, got[i], want[i])
		}
	}
}

// eachProfile visits the pure profiles in C order.
func eachProfile(actions []int, visit func(index int, profile []int)) {
	profile := make([]int, len(actions))
	for index := range int(game.CountProfiles(actions)) {
		visit(index, profile)
		for player := len(actions) - 1; player >= 0; player-- {
			if profile[player] = (profile[player] + 1) % actions[player]; profile[player] > 0 {
				break
			}
		}
	}
}

// writeOut is a mixture's table, by its definition.
func writeOut(m *joint.Mixture) (table []float64) {
	eachProfile(m.Actions(), func(_ int, profile []int) {
		total := 0.0
		for k, p := range m.Weights {
			for player, a := range profile {
				p *= m.Profiles[k][player][a]
			}
			total += p
		}
		table = append(table, total)
	})
	return table
}

// An account is one player's standing under a table, by the definitions.
type account struct {
	payoff   float64
	marginal []float64
	gains    [][]float64 // from playing b when told a
}

func accountOf(g *game.Dense, table []float64, player int) account {
	m, u := g.Actions()[player], g.Payoffs(player)
	c := account{marginal: make([]float64, m), gains: make([][]float64, m)}
	for a := range m {
		c.gains[a] = make([]float64, m)
	}
	stride := int(game.CountProfiles(g.Actions()[player+1:]))
	eachProfile(g.Actions(), func(index int, profile []int) {
		p, told := table[index], profile[player]
		c.payoff += p * u[index]
		c.marginal[told] += p
		for b := range m {
			c.gains[told][b] += p * (u[index+(b-told)*stride] - u[index])
		}
	})
	return c
}

func (c account) fixed() []float64 {
	totals := make([]float64, len(c.gains))
	for _, row := range c.gains {
		for b, gain := range row {
			totals[b] += gain
		}
	}
	return totals
}

// agree holds a certificate to the definitions.
func agree(t *testing.T, c *joint.Certificate, g *game.Dense, table []float64) {
	t.Helper()
	const tolerance = 1e-11
	independent := writeOut(joint.Product(c.Marginals))
	worst := math.Inf(-1)
	for player := range g.Actions() {
		want := accountOf(g, table, player)
		near(t, "payoff", c.Payoffs[player], want.payoff, tolerance)
		allNear(t, "marginal", c.Marginals[player], want.marginal, tolerance)
		cce, ce, nash := c.CCE.Players[player], c.CE.Players[player], c.Nash.Players[player]
		fixed, alone := want.fixed(), accountOf(g, independent, player).fixed()
		near(t, "CCE gain", cce.Gain, slices.Max(fixed), tolerance)
		near(t, "gain of the CCE's action", fixed[cce.Action], cce.Gain, tolerance)
		near(t, "Nash gain", nash.Gain, slices.Max(alone), tolerance)
		near(t, "gain of the Nash action", alone[nash.Action], nash.Gain, tolerance)
		best, named := 0.0, 0.0
		for told, row := range want.gains {
			best, named = best+slices.Max(row), named+row[ce.Swaps[told]]
		}
		near(t, "CE gain", ce.Gain, best, tolerance)
		near(t, "gain of the swaps", named, best, tolerance)
		if ce.Gain < cce.Gain || ce.Gain < 0 {
			t.Fatalf("CE gain %g is below 0 or the CCE's %g", ce.Gain, cce.Gain)
		}
		worst = max(worst, cce.Gain)
	}
	near(t, "CCE gap", c.CCE.Absolute, worst, 0)
}

// randomMixture drops each action from a strategy with one chance, and from all of them with another.
func randomMixture(random *rand.Rand, actions []int, count int, here, everywhere float64) *joint.Mixture {
	m := &joint.Mixture{Weights: game.RandomProfile([]int{count}, random.Uint64(), 0)[0]}
	fate := random.Uint64()
	for range count {
		x, common := game.RandomProfile(actions, random.Uint64(), 0), rand.New(rand.NewPCG(fate, 0))
		for _, strategy := range x {
			total, kept := 0.0, common.IntN(len(strategy))
			for a := range strategy {
				if dead := common.Float64() < everywhere; a != kept && (dead || random.Float64() < here) {
					strategy[a] = 0
				}
				total += strategy[a]
			}
			for a := range strategy {
				strategy[a] /= total
			}
		}
		m.Profiles = append(m.Profiles, x)
	}
	return m
}

var sparsities = [][2]float64{{0, 0}, {0.9, 0}, {0, 0.6}, {0.3, 0.3}}
