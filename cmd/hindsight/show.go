package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
)

func (s *shell) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show GAME",
		Short: "Print a game as it was understood",
		Long: `Show prints a game's players, actions and payoffs as they were understood. Of a large game it prints
the first profiles; convert writes them all.

` + gameHelp,
		Example: `  hindsight show chicken
  hindsight show payoffs.npy --layout last`,
		Args: arguments("GAME"),
		RunE: func(cmd *cobra.Command, args []string) error { return s.show(cmd.Context(), args[0]) },
	}
	s.gameFlags(cmd)
	return cmd
}

type showReport struct {
	Format string `json:"format"`
	gameSummary
	Min []float64 `json:"min"`
	Max []float64 `json:"max"`
	// Payoffs is each player's payoffs in C order, for a small dense game.
	Payoffs [][]float64 `json:"payoffs,omitempty"`
}

func (s *shell) show(ctx context.Context, arg string) error {
	source, err := s.openGame(ctx, arg)
	if err != nil {
		return err
	}
	return source.Use(func() error {
		if s.json {
			return s.printJSON(newShowReport(source))
		}
		g, view := source.Game, s.view(source.Game)
		s.printHeading(source)
		players := &table{labels: 1, prose: true}
		players.add("player", "least payoff", "greatest", "actions")
		view.printPlayers(players, func(player int) []string {
			actions := fit(g.Actions()[player], lineWidth/2, func(a int) string { return view.action(player, a) })
			return []string{payoffNumber(g.Scale(player).Min, g.Scale(player)), payoffNumber(g.Scale(player).Max, g.Scale(player)), actions}
		})
		s.printf("\n")
		return view.printPayoffs()
	})
}

func newShowReport(source *gamefile.Source) showReport {
	const mostListed = 10_000
	report := showReport{Format: source.Format, gameSummary: summarize(source)}
	dense, _ := source.Game.(*game.Dense)
	for player := range source.Game.Actions() {
		scale := source.Game.Scale(player)
		report.Min, report.Max = append(report.Min, scale.Min), append(report.Max, scale.Max)
		if dense != nil && dense.Profiles() <= mostListed {
			report.Payoffs = append(report.Payoffs, dense.Payoffs(player))
		}
	}
	return report
}

// printPayoffs prints a matrix if that fits, and otherwise the first profiles.
func (v view) printPayoffs() (err error) {
	actions := v.game.Actions()
	payoffs := func(profile []int) string {
		values, failure := game.PurePayoffs(v.game, profile)
		err = cmp.Or(err, failure)
		return fit(len(values), lineWidth*2/5, func(player int) string { return payoffNumber(values[player], v.game.Scale(player)) })
	}
	if t := v.matrix(func(index int) string { return payoffs([]int{index / actions[1], index % actions[1]}) }); t != nil {
		v.printTable(t)
		return err
	}
	t, profile, profiles := &table{labels: 2}, make([]int, len(actions)), game.CountProfiles(actions)
	t.add("profile", "payoffs")
	rows := min(profiles, shownRows)
	if len(actions) > shownPlayers {
		rows = 1 // the next ones differ only in players that are not shown
	}
	for range int(rows) {
		t.add(v.profile(profile), payoffs(profile))
		for player, m := range slices.Backward(actions) {
			if profile[player] = (profile[player] + 1) % m; profile[player] > 0 {
				break
			}
		}
	}
	v.printTable(t)
	if profiles > rows {
		v.printf("... of %s profiles\n", countProfiles(actions))
	}
	return err
}

// countProfiles writes the number of profiles, which may be beyond any float.
func countProfiles(actions []int) string {
	if profiles := game.CountProfiles(actions); profiles < 1e15 {
		return strconv.FormatFloat(profiles, 'f', 0, 64)
	}
	digits := 0.0
	for _, m := range actions {
		digits += math.Log10(float64(m))
	}
	return fmt.Sprintf("about 10^%.0f", digits)
}
