package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/joint"
)

// gameFlags adds the flags that say how openGame reads a file.
func (s *shell) gameFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&s.files.Costs, "costs", false, "the game's numbers are costs: smaller is better")
	choiceFlag(cmd, &s.files.Layout, "layout", "how an array or table holds the payoffs", gamefile.Layouts()...)
	choiceFlag(cmd, &s.files.Format, "format", "the game file's format, where its name and content do not tell", gamefile.Formats()...)
	flags.BoolVar(&s.files.Average, "average", false, "average the profiles that a long table repeats")
	flags.Func("fill", "the `payoff` at profiles that a long table lacks", func(value string) error {
		fill, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return errors.New("want a number")
		}
		s.files.Fill = &fill
		return nil
	})
	dialectFlags(cmd, &s.files.Dialect)
	cmd.ValidArgsFunction = completeGame
}

// completeGame offers the named games; a shell falls back on files where none matches.
func completeGame(_ *cobra.Command, args []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, entry := range append(game.NamedGames(), game.Generators()...) {
		if len(args) == 0 && typed != "" && strings.HasPrefix(entry.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(entry.Name, entry.Description))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// openGame opens the game that arg stands for, until the command ends. Work on it inside its Use.
func (s *shell) openGame(ctx context.Context, arg string) (*gamefile.Source, error) {
	source, err := gamefile.Open(ctx, arg, s.files)
	if err != nil {
		return nil, err
	}
	s.atExit(source.Close)
	return source, nil
}

// A gameSummary is how a command's JSON says what game it took the input for.
type gameSummary struct {
	Actions     []int      `json:"actions"`
	Layout      string     `json:"layout,omitempty"`
	Title       string     `json:"title,omitempty"`
	PlayerNames []string   `json:"player_names,omitempty"`
	ActionNames [][]string `json:"action_names,omitempty"`
	// RangesAreBounds warns that relative gaps are shares of more than the true ranges.
	RangesAreBounds bool `json:"ranges_are_bounds,omitempty"`
}

func summarize(source *gamefile.Source) gameSummary {
	names := source.Game.Names()
	if !slices.ContainsFunc(names.Actions, func(own []string) bool { return len(own) > 0 }) {
		names.Actions = nil
	}
	return gameSummary{source.Game.Actions(), source.Layout, names.Title, names.Players, names.Actions, game.RangesAreBounds(source.Game)}
}

// printHeading says in a line what game was read, and how.
func (s *shell) printHeading(source *gamefile.Source) {
	heading := describeShape(source.Game.Actions())
	if title := source.Game.Names().Title; title != "" {
		heading = shorten(title, titleWidth) + ": " + heading
	}
	if source.Layout != "" {
		heading += ", read as " + text.Printable(source.Layout)
	}
	if s.files.Costs {
		heading += "; payoffs are the costs negated"
	}
	s.printf("%s\n", heading)
	if game.RangesAreBounds(source.Game) {
		s.printf("Its ranges of payoffs are only bounds, which can make a relative gap look smaller.\n")
	}
}

func describeShape(actions []int) string {
	players, fewest, most := plural(len(actions), "player"), slices.Min(actions), slices.Max(actions)
	switch {
	case len(actions) == 1:
		return players + " with " + plural(most, "action")
	case fewest == most:
		return players + " with " + plural(most, "action") + " each"
	case len(actions) > shownPlayers:
		return fmt.Sprintf("%s with %d to %d actions", players, fewest, most)
	}
	counts := make([]string, len(actions))
	for player, m := range actions {
		counts[player] = strconv.Itoa(m)
	}
	return players + " with " + strings.Join(counts, "x") + " actions"
}

// distributionFlag adds -o for a joint distribution.
func distributionFlag(cmd *cobra.Command, path *string) {
	usage := "write the joint distribution to `FILE`: .npy dense, .csv a profile a row, .json the mixture"
	outputFlag(cmd.Flags(), path, "output", "o", usage, extensionsOf(gamefile.DistributionFormats())...)
}

// checkDistribution refuses a path, if one is set, whose format cannot hold a distribution for g.
func checkDistribution(path string, g game.Game) error {
	if path == "" {
		return nil
	}
	return gamefile.CheckDistributionOutput(path, g)
}

// saveDistribution writes d, if path is set. It outlasts the Ctrl-C that may have ended the search for d.
func saveDistribution(ctx context.Context, path string, g game.Game, d joint.Distribution) error {
	if path == "" {
		return nil
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	return gamefile.WriteDistribution(ctx, path, g, d)
}
