// Package game says what a game is, and provides dense, polymatrix and
// congestion games, seeded generators and the classic named games.
//
// Players and actions count from 0 in code, and from 1 in messages and default
// names. Payoffs are utilities: larger is better.
package game

import (
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// A Game is a finite game in normal form, however it is stored. It is
// immutable and safe for concurrent use.
type Game interface {
	// Actions is each player's number of actions. It must not be changed.
	Actions() []int
	// Names is what the game, its players and their actions are called.
	Names() Names
	// Scale bounds one player's payoffs, and gives the units of their rewards.
	Scale(player int) Scale
	// NewOracle prepares to compute rewards for every lane of layout, which
	// has a segment for each player. A game with no use for lanes calls [EachLane].
	NewOracle(layout *kernel.Layout, engine Engine) Oracle
}

// A Scale is one player's range of payoffs and working units.
type Scale = tensor.Scale

// Span is the widest range of any player's payoffs, or 1 if all are constant: the V of the regret bounds.
func Span(g Game) float64 {
	span := 0.0
	for player := range g.Actions() {
		span = max(span, g.Scale(player).Span())
	}
	if span == 0 {
		return 1
	}
	return span
}

// RangesAreBounds reports whether g's scales may be wider than its payoffs, so that relative gaps come out too small.
func RangesAreBounds(g Game) bool {
	switch g.(type) {
	case *Dense, *Polymatrix:
		return false
	case *Congestion:
		return CountProfiles(g.Actions()) > enumerable
	}
	return true
}

// Names label a game. Any part may be missing, and names may repeat: identity is position.
type Names struct {
	Title   string
	Players []string
	Actions [][]string
}

// Player is a player's name, or "Player 1" and so on if there is none.
func (n Names) Player(player int) string {
	if player < len(n.Players) && n.Players[player] != "" {
		return n.Players[player]
	}
	return "Player " + strconv.Itoa(player+1)
}

// Action is an action's name, or its number from 1 if there is none.
func (n Names) Action(player, action int) string {
	if player < len(n.Actions) && action < len(n.Actions[player]) && n.Actions[player][action] != "" {
		return n.Actions[player][action]
	}
	return strconv.Itoa(action + 1)
}

// Check refuses names that are not for a game with these action counts.
func (n Names) Check(actions []int) error {
	if len(n.Players) != 0 && len(n.Players) != len(actions) {
		return fault.Input("%d player names for %d players", len(n.Players), len(actions))
	}
	if len(n.Actions) != 0 && len(n.Actions) != len(actions) {
		return fault.Input("%d lists of action names for %d players", len(n.Actions), len(actions))
	}
	for player, names := range n.Actions {
		if len(names) != 0 && len(names) != actions[player] {
			return fault.Input("player %d has %d actions and %d action names", player+1, actions[player], len(names))
		}
	}
	return nil
}

// A Profile is a mixed strategy for each player: a probability for each of their actions.
type Profile [][]float64

func newProfile(actions []int, weight func() float64) Profile {
	p := make(Profile, len(actions))
	for player, m := range actions {
		p[player] = make([]float64, m)
		sum := 0.0
		for a := range m {
			p[player][a] = weight()
			sum += p[player][a]
		}
		for a := range m {
			p[player][a] /= sum
		}
	}
	return p
}

// UniformProfile has every player choose each action equally often.
func UniformProfile(actions []int) Profile {
	return newProfile(actions, func() float64 { return 1 })
}

// RandomProfile draws each strategy uniformly from its simplex. It is fixed by
// the seed and the draw's number.
func RandomProfile(actions []int, seed, draw uint64) Profile {
	random := rand.New(rand.NewPCG(scramble(seed), scramble(draw^scramble(^seed))))
	return newProfile(actions, func() float64 { return random.ExpFloat64() + math.SmallestNonzeroFloat64 })
}

// scramble is a bijection that spreads every input bit over the whole word.
func scramble(x uint64) uint64 {
	for range 3 {
		x = (x ^ x>>32 + 1) * 0x9e3779b97f4a7c15
	}
	return x ^ x>>29
}

// SplitProfile views flat, which has all the players' vectors end to end, as one for each player.
func SplitProfile(flat []float64, actions []int) Profile {
	x := make(Profile, len(actions))
	for player, m := range actions {
		x[player], flat = flat[:m:m], flat[m:]
	}
	return x
}

// sumTolerance admits probabilities that were rounded to float32 or typed to six digits.
const sumTolerance = 1e-5

// Check refuses a profile that is not one probability vector for each player.
func (p Profile) Check(actions []int) error {
	if len(p) != len(actions) {
		return fault.Input("%d strategies for %d players", len(p), len(actions))
	}
	for player, strategy := range p {
		if len(strategy) != actions[player] {
			return fault.Input("player %d has %d actions, but %d probabilities", player+1, actions[player], len(strategy))
		}
		sum := 0.0
		for a, probability := range strategy {
			if probability < 0 || math.IsNaN(probability) {
				return fault.Input("player %d plays action %d with probability %g", player+1, a+1, probability)
			}
			sum += probability
		}
		if math.Abs(sum-1) > sumTolerance {
			return fault.Input("player %d's probabilities add up to %.9g, not 1", player+1, sum)
		}
	}
	return nil
}
