package game

import (
	"context"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
)

// Named builds one of the classic games that [NamedGames] lists.
func Named(name string) (*Dense, error) {
	f := findFamily(name)
	if !slices.Contains(classics, f) {
		return nil, fault.Input("no game is called %.40q; choose from %s", name, familyNames(classics))
	}
	g, err := Generate(context.Background(), name)
	if err != nil {
		return nil, err
	}
	return g.(*Dense), nil
}

var classics = []*family{
	symmetric("traffic", "Traffic", "two drivers at a crossing: a traffic light is a correlated equilibrium",
		[]string{"Stop", "Go"}, 0, 0, 10, -100),
	symmetric("prisoners-dilemma", "Prisoner's dilemma", "defecting is dominant, and worse for both",
		[]string{"Cooperate", "Defect"}, 3, 0, 5, 1),
	symmetric("chicken", "Chicken", "a correlated equilibrium pays more than any Nash equilibrium",
		[]string{"Swerve", "Dare"}, 4, 1, 5, 0),
	symmetric("stag-hunt", "Stag hunt", "one equilibrium pays more, the other risks less",
		[]string{"Stag", "Hare"}, 4, 0, 3, 3),
	bimatrix("battle-of-the-sexes", "Battle of the sexes", "both want to meet, each at another place",
		[]string{"Opera", "Football"}, []string{"Opera", "Football"}, []float64{3, 0, 0, 2}, []float64{2, 0, 0, 3}),
	bimatrix("matching-pennies", "Matching pennies", "zero-sum: one wants the coins to match, the other not",
		[]string{"Heads", "Tails"}, []string{"Heads", "Tails"}, []float64{1, -1, -1, 1}, []float64{-1, 1, 1, -1}),
	symmetric("rock-paper-scissors", "Rock, paper, scissors", "zero-sum: each action beats one and loses to one",
		[]string{"Rock", "Paper", "Scissors"}, 0, -1, 1, 1, 0, -1, -1, 1, 0),
	symmetric("shapley", "Shapley's game", "rock, paper, scissors in which only winning pays; fictitious play cycles",
		[]string{"A", "B", "C"}, 0, 1, 0, 0, 0, 1, 1, 0, 0),
	bimatrix("anti-coordination", "Anti-coordination", "both are paid when they differ",
		[]string{"Up", "Down"}, []string{"Left", "Right"}, []float64{0, 1, 1, 0}, []float64{0, 1, 1, 0}),
	bimatrix("cce-not-ce", "Coarse but not correlated", "has a coarse correlated equilibrium that is no correlated one",
		[]string{"Up", "Middle", "Down"}, []string{"Left", "Right"}, []float64{2, -2, 1, -1, -1, 1}, []float64{2, -2, 1, -1, -1, 1}),
}

// bimatrix describes a game by both players' payoffs, row by row.
func bimatrix(name, title, description string, rows, columns []string, a, b []float64) *family {
	return &family{
		Entry: Entry{Name: name, Description: description},
		bytes: tensorBytes,
		complete: func(s *Spec) error {
			s.actions = []int{len(rows), len(columns)}
			return nil
		},
		build: func(_ context.Context, s Spec) (Game, error) {
			names := Names{Title: title, Players: []string{"Row", "Column"}, Actions: [][]string{slices.Clone(rows), slices.Clone(columns)}}
			return NewDense(s.actions, [][]float64{slices.Clone(a), slices.Clone(b)}, names)
		},
	}
}

// symmetric describes a game by the first player's payoffs; the second's are their transpose.
func symmetric(name, title, description string, actions []string, a ...float64) *family {
	b := make([]float64, len(a))
	for i := range b {
		b[i] = a[i%len(actions)*len(actions)+i/len(actions)]
	}
	return bimatrix(name, title, description, actions, actions, a, b)
}
