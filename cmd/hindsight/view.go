package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A view shows the parts of an answer to a person, under the game's names.
type view struct {
	*shell
	game  game.Game
	names game.Names
	// fractions puts simple fractions beside decimals.
	fractions bool
}

// smallGame is the most profiles at which simple fractions are likely to be more than chance.
const smallGame = 1000

func (s *shell) view(g game.Game) view {
	names := g.Names()
	if names.Players != nil || names.Actions != nil {
		names = names.Distinct(g.Actions())
	}
	return view{s, g, names, game.CountProfiles(g.Actions()) <= smallGame}
}

func (v view) player(player int) string { return label(v.names.Player(player), player) }

func (v view) action(player, action int) string { return label(v.names.Action(player, action), action) }

func (v view) beside(decimal string, x float64) string {
	if simple := fraction(x); v.fractions && simple != "" {
		return decimal + " (" + simple + ")"
	}
	return decimal
}

func (v view) figure(x float64) string { return v.beside(number(x), x) }

func (v view) payoff(player int, x float64) string {
	return v.beside(payoffNumber(x, v.game.Scale(player)), x)
}

// welfare writes a sum of all the players' payoffs.
func (v view) welfare(x float64) string {
	return v.beside(payoffNumber(x, game.Scale{Max: game.Span(v.game)}), x)
}

// unseen is the probability below which an action is not worth a place in a list.
const unseen = 5e-7

// strategy lists the actions played, the likeliest first.
func (v view) strategy(player int, x []float64) string {
	var played []int
	for action, p := range x {
		if p >= min(unseen, 0.5/float64(len(x))) {
			played = append(played, action)
		}
	}
	// Probabilities that differ only by rounding keep the game's order.
	slices.SortStableFunc(played, func(a, b int) int { return cmp.Compare(float32(x[b]), float32(x[a])) })
	return fit(len(played), lineWidth*2/3, func(i int) string {
		return v.action(player, played[i]) + ": " + v.figure(x[played[i]])
	})
}

// printPlayers adds a row for each of the first players to a table that has its header, and prints it.
func (v view) printPlayers(t *table, cells func(player int) []string) {
	players := len(v.game.Actions())
	for player := range min(players, shownPlayers) {
		t.add(append([]string{v.player(player)}, cells(player)...)...)
	}
	v.printf("\n")
	v.printTable(t)
	v.printLeftOut(players-shownPlayers, "player")
}

func (s *shell) printLeftOut(count int, noun string) {
	if count > 0 {
		s.printf("... and %s, which --json lists\n", plural(count, "more "+noun))
	}
}

// matrix lays out a two-player game's profiles, or returns nil if they do not fit a screen.
func (v view) matrix(cell func(index int) string) *table {
	actions := v.game.Actions()
	if len(actions) != 2 || max(actions[0], actions[1]) > shownRows {
		return nil
	}
	t := &table{labels: 1}
	header := []string{v.player(0) + ` \ ` + v.player(1)}
	for column := range actions[1] {
		header = append(header, v.action(1, column))
	}
	t.add(header...)
	for row := range actions[0] {
		cells := []string{v.action(0, row)}
		for column := range actions[1] {
			cells = append(cells, cell(row*actions[1]+column))
		}
		t.add(cells...)
	}
	if t.width() > lineWidth {
		return nil
	}
	return t
}

func (v view) profile(profile []int) string {
	return fit(len(profile), lineWidth*2/5, func(player int) string { return v.action(player, profile[player]) })
}

// printJoint shows a distribution as a matrix or as its likeliest profiles,
// unless working those out could take longer than finding it did.
func (v view) printJoint(ctx context.Context, d joint.Distribution) error {
	const mostToExpand = 10_000
	profiles := game.CountProfiles(d.Actions())
	if _, mixture := d.(*joint.Mixture); mixture && profiles > mostToExpand {
		return nil
	}
	if profiles <= shownRows*shownRows {
		dense, err := joint.ToTable(ctx, d)
		if err != nil {
			return err
		}
		if t := v.matrix(func(index int) string { return v.figure(dense.Probabilities[index]) }); t != nil {
			v.printf("\n")
			v.printTable(t)
			return nil
		}
	}
	top, err := joint.Likeliest(ctx, d, shownProfiles+1)
	if err != nil {
		return err
	}
	t, rest := &table{labels: 1}, 1.0
	t.add("profile", "probability")
	for i, p := range top.Probabilities {
		if i == shownProfiles {
			t.add("all others", v.figure(max(rest, p)))
			break
		}
		t.add(v.profile(top.Profiles[i]), v.figure(p))
		rest -= p
	}
	v.printf("\n")
	v.printTable(t)
	return nil
}
