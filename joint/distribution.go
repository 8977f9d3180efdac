// Package joint holds joint distributions over pure profiles, and checks how
// far they are from equilibrium.
//
// A distribution has one of three forms, which anyone may fill in. Probabilities
// need add up to 1 only as closely as rounded or typed numbers do: every measure
// divides by their sum, and conversions keep it. Functions that return an error
// check what they are given; the rest expect a distribution that passes its Check.
package joint

import (
	"iter"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

// A Distribution is a probability for every pure profile of a game: a
// [*Mixture], a [*Sparse] or a [*Table].
type Distribution interface {
	// Actions is each player's number of actions. It must not be changed.
	Actions() []int
	// Marginals is how often each player plays each action.
	Marginals() game.Profile
	// Check refuses what is not a distribution for a game with these action counts.
	Check(actions []int) error

	// products yields the distribution as a mixture, with positive weights.
	// Each profile is valid until the next.
	products() iter.Seq2[float64, game.Profile]
}

// A Mixture draws one of its profiles by weight, and then every player draws from their strategy in it.
type Mixture struct {
	Weights  []float64
	Profiles []game.Profile
}

// Product is the distribution in which the players draw independently.
func Product(x game.Profile) *Mixture {
	return &Mixture{Weights: []float64{1}, Profiles: []game.Profile{x}}
}

// Actions is each player's number of actions.
func (m *Mixture) Actions() []int {
	if len(m.Profiles) == 0 {
		return nil
	}
	actions := make([]int, len(m.Profiles[0]))
	for player, strategy := range m.Profiles[0] {
		actions[player] = len(strategy)
	}
	return actions
}

// Marginals is how often each player plays each action.
func (m *Mixture) Marginals() game.Profile {
	marginals := zeros(m.Actions())
	for weight, x := range m.products() {
		for player, strategy := range x {
			share, marginal := weight/sum(strategy), marginals[player]
			for a, p := range strategy {
				marginal[a] += share * p
			}
		}
	}
	return normalized(marginals)
}

// Check refuses what is not a distribution for a game with these action counts.
func (m *Mixture) Check(actions []int) error {
	if len(m.Weights) != len(m.Profiles) {
		return fault.Input("%d weights for %d profiles", len(m.Weights), len(m.Profiles))
	}
	for i, x := range m.Profiles {
		if err := x.Check(actions); err != nil {
			return fault.Input("profile %d of the mixture: %w", i+1, err)
		}
	}
	if err := checkShape(m.Actions(), actions); err != nil {
		return err
	}
	return checkProbabilities(m.Weights)
}

func (m *Mixture) products() iter.Seq2[float64, game.Profile] {
	return func(yield func(float64, game.Profile) bool) {
		for i, weight := range m.Weights {
			if weight > 0 && !yield(weight, m.Profiles[i]) {
				return
			}
		}
	}
}

// Sparse lists the pure profiles that are played. One listed twice gets both probabilities.
type Sparse struct {
	// Shape is each player's number of actions.
	Shape []int
	// Profiles each hold an action for every player.
	Profiles      [][]int
	Probabilities []float64
}

// FromIndices lists pure profiles by their positions in C order. It keeps probabilities.
func FromIndices(actions, indices []int, probabilities []float64) *Sparse {
	s := &Sparse{Shape: actions, Profiles: make([][]int, len(indices)), Probabilities: probabilities}
	flat, n := make([]int, len(indices)*len(actions)), len(actions)
	for i, index := range indices {
		s.Profiles[i] = flat[i*n:][:n:n]
		unravel(s.Profiles[i], actions, index)
	}
	return s
}

// Actions is each player's number of actions.
func (s *Sparse) Actions() []int { return s.Shape }

// Marginals is how often each player plays each action.
func (s *Sparse) Marginals() game.Profile {
	marginals := zeros(s.Shape)
	for i, profile := range s.Profiles {
		for player, a := range profile {
			marginals[player][a] += s.Probabilities[i]
		}
	}
	return normalized(marginals)
}

// Check refuses what is not a distribution for a game with these action counts.
func (s *Sparse) Check(actions []int) error {
	if err := checkShape(s.Shape, actions); err != nil {
		return err
	}
	if len(s.Probabilities) != len(s.Profiles) {
		return fault.Input("%d probabilities for %d profiles", len(s.Probabilities), len(s.Profiles))
	}
	for i, profile := range s.Profiles {
		if err := game.CheckPure(actions, profile); err != nil {
			return fault.Input("profile %d of the distribution: %w", i+1, err)
		}
	}
	return checkProbabilities(s.Probabilities)
}

func (s *Sparse) cells() iter.Seq2[float64, []int] {
	return func(yield func(float64, []int) bool) {
		for i, p := range s.Probabilities {
			if p > 0 && !yield(p, s.Profiles[i]) {
				return
			}
		}
	}
}

func (s *Sparse) products() iter.Seq2[float64, game.Profile] {
	return func(yield func(float64, game.Profile) bool) {
		x := zeros(s.Shape)
		for p, profile := range s.cells() {
			if mark(x, profile, 1); !yield(p, x) {
				return
			}
			mark(x, profile, 0)
		}
	}
}

// A Table has a probability for every pure profile, in C order: the last player's action changes fastest.
type Table struct {
	// Shape is each player's number of actions.
	Shape         []int
	Probabilities []float64
}

// Actions is each player's number of actions.
func (t *Table) Actions() []int { return t.Shape }

// Marginals is how often each player plays each action.
func (t *Table) Marginals() game.Profile {
	marginals := zeros(t.Shape)
	addMarginals(marginals, t.Probabilities)
	return normalized(marginals)
}

// addMarginals adds a table's marginals to dst, and returns its sum.
func addMarginals(dst game.Profile, table []float64) float64 {
	total, first := 0.0, dst[0]
	if len(dst) == 1 {
		for a, p := range table {
			first[a] += p
			total += p
		}
		return total
	}
	slab := len(table) / len(first)
	for a := range first {
		p := addMarginals(dst[1:], table[a*slab:][:slab])
		first[a] += p
		total += p
	}
	return total
}

// Check refuses what is not a distribution for a game with these action counts.
func (t *Table) Check(actions []int) error {
	if err := checkShape(t.Shape, actions); err != nil {
		return err
	}
	if want := game.CountProfiles(actions); float64(len(t.Probabilities)) != want {
		return fault.Input("%d probabilities for %.0f profiles", len(t.Probabilities), want)
	}
	return checkProbabilities(t.Probabilities)
}

func (t *Table) cells() iter.Seq2[float64, []int] {
	return func(yield func(float64, []int) bool) {
		profile := make([]int, len(t.Shape))
		for index, p := range t.Probabilities {
			if p == 0 {
				continue
			}
			if unravel(profile, t.Shape, index); !yield(p, profile) {
				return
			}
		}
	}
}

// products has one for each pure profile of all players but the last, who mixes.
func (t *Table) products() iter.Seq2[float64, game.Profile] {
	return func(yield func(float64, game.Profile) bool) {
		last := len(t.Shape) - 1
		x, profile, m := zeros(t.Shape), make([]int, last), t.Shape[last]
		for row := range len(t.Probabilities) / m {
			weight := sum(t.Probabilities[row*m:][:m])
			if weight == 0 {
				continue
			}
			for a, p := range t.Probabilities[row*m:][:m] {
				x[last][a] = p / weight
			}
			unravel(profile, t.Shape[:last], row)
			if mark(x, profile, 1); !yield(weight, x) {
				return
			}
			mark(x, profile, 0)
		}
	}
}

func mark(x game.Profile, profile []int, probability float64) {
	for player, a := range profile {
		x[player][a] = probability
	}
}

func checkShape(shape, actions []int) error {
	if len(shape) == 0 || slices.Min(shape) < 1 {
		return fault.Input("the distribution is empty")
	}
	if len(shape) != len(actions) {
		return fault.Input("the distribution is for %d players, and the game has %d", len(shape), len(actions))
	}
	for player, m := range actions {
		if shape[player] != m {
			return fault.Input("player %d has %d actions in the distribution, and %d in the game", player+1, shape[player], m)
		}
	}
	return nil
}

// sumTolerance admits probabilities that were rounded to float32 or typed to six digits.
const sumTolerance = 1e-5

func checkProbabilities(probabilities []float64) error {
	total := 0.0
	for i, p := range probabilities {
		if !(p >= 0) {
			return fault.Input("probability %d of the distribution is %g", i+1, p)
		}
		total += p
	}
	if math.Abs(total-1) > sumTolerance {
		return fault.Input("the distribution's probabilities add up to %.9g, not 1", total)
	}
	return nil
}

func unravel(profile, actions []int, index int) {
	for player := len(actions) - 1; player >= 0; player-- {
		index, profile[player] = index/actions[player], index%actions[player]
	}
}

func sum[T int | float64](values []T) (total T) {
	for _, value := range values {
		total += value
	}
	return total
}

func zeros(actions []int) game.Profile {
	return game.SplitProfile(make([]float64, sum(actions)), actions)
}

func normalize(values []float64) []float64 {
	if total := sum(values); total != 1 {
		for i := range values {
			values[i] /= total
		}
	}
	return values
}

func normalized(x game.Profile) game.Profile {
	for _, strategy := range x {
		normalize(strategy)
	}
	return x
}
