package exact

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
)

// table is a game as plain data, with the definitions written out naively.
type table struct {
	Actions []int
	Payoffs [][]float64
}

func bimatrix(rows, columns int, a, b []float64) table {
	return table{[]int{rows, columns}, [][]float64{a, b}}
}

func (g table) dense(tb testing.TB) *game.Dense {
	tb.Helper()
	d, err := game.NewDense(g.Actions, g.Payoffs, game.Names{})
	if err != nil {
		tb.Fatal(err)
	}
	return d
}

func (g table) profiles() int { return len(g.Payoffs[0]) }

func (g table) spans() []float64 {
	spans := make([]float64, len(g.Actions))
	for i, u := range g.Payoffs {
		if spans[i] = slices.Max(u) - slices.Min(u); spans[i] == 0 {
			spans[i] = 1
		}
	}
	return spans
}

// switched returns the player's action in a profile, and the profile in which they play another.
func (g table) switched(profile, player, to int) (own, other int) {
	stride := 1
	for _, m := range g.Actions[player+1:] {
		stride *= m
	}
	own = profile / stride % g.Actions[player]
	return own, profile + (to-own)*stride
}

// gain is the entry of A in payoff units.
func (g table) gain(concept Concept, profile, player, told, to int) float64 {
	own, other := g.switched(profile, player, to)
	if concept == CE && own != told {
		return 0
	}
	return g.Payoffs[player][other] - g.Payoffs[player][profile]
}

func (g table) gap(concept Concept, x []float64) float64 {
	worst := math.Inf(-1)
	for i, span := range g.spans() {
		total := 0.0
		for told := range g.Actions[i] {
			best := math.Inf(-1)
			for to := range g.Actions[i] {
				sum := 0.0
				for s, p := range x {
					if p != 0 {
						sum += p * (g.gain(concept, s, i, told, to) / span)
					}
				}
				best = max(best, sum)
			}
			if total += best; concept == CCE {
				break
			}
		}
		worst = max(worst, total)
	}
	return worst
}

func (g table) spread(a Answer) []float64 {
	if a.Profiles == nil {
		return a.Probabilities
	}
	x := make([]float64, g.profiles())
	for k, s := range a.Profiles {
		x[s] = a.Probabilities[k]
	}
	return x
}

func randomTable(actions []int, payoff func() float64) table {
	g := table{Actions: actions}
	for range actions {
		u := make([]float64, int(game.CountProfiles(actions)))
		for s := range u {
			u[s] = payoff()
		}
		g.Payoffs = append(g.Payoffs, u)
	}
	return g
}

// balance has the last player pay for the others, but for noise times their own payoff.
func (g table) balance(noise float64) table {
	last := len(g.Actions) - 1
	for s := range g.profiles() {
		g.Payoffs[last][s] *= noise
		for _, u := range g.Payoffs[:last] {
			g.Payoffs[last][s] -= u[s]
		}
	}
	return g
}

// repeat makes one action of a player the same as another, but for a loss to that player.
func (g table) repeat(player, original, twin int, loss float64) {
	for s := range g.profiles() {
		if own, other := g.switched(s, player, original); own == twin {
			for _, u := range g.Payoffs {
				u[s] = u[other]
			}
			g.Payoffs[player][s] -= loss
		}
	}
}

// degenerate draws a game full of ties, often zero-sum, with repeated and dominated actions.
func degenerate(seed uint64, maxProfiles float64) table {
	r := rand.New(rand.NewPCG(seed, 4))
	var actions []int
	for actions == nil || game.CountProfiles(actions) > maxProfiles {
		actions = make([]int, 2+r.IntN(2)*r.IntN(4))
		for i := range actions {
			actions[i] = 1 + r.IntN(2) + r.IntN(40/len(actions))
		}
	}
	levels := []int{2, 3, 5, 10, 1000}[r.IntN(5)]
	g := randomTable(actions, func() float64 { return float64(r.IntN(levels)) })
	switch seed % 4 {
	case 1, 2:
		g.balance(0)
	case 3:
		g.balance(1.0 / 64)
	}
	for range r.IntN(4) {
		i := r.IntN(len(actions))
		g.repeat(i, r.IntN(actions[i]), r.IntN(actions[i]), float64(r.IntN(2)))
	}
	return g
}
