package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/plots"
	"github.com/hindsight/hindsight/sweep"
)

// plotOptions are plot's flags. Those left empty are for whoever draws to choose.
type plotOptions struct{ output, x, y, title string }

func (s *shell) plotCommand() *cobra.Command {
	var o plotOptions
	cmd := &cobra.Command{
		Use:   "plot (TRACE... | DIR | GAME [DISTRIBUTION]) -o FILE",
		Short: "Draw traces, a sweep, a joint distribution or the equilibrium payoffs",
		Long: `Plot draws, as SVG, PNG or PDF:

  TRACE...           the gap, the regret or the strategies in files from learn --trace or online --trace
  DIR                the results of a sweep, in DIR/plot.svg unless -o names a file
  GAME DISTRIBUTION  two players' joint distribution, as a heat map
  GAME               the payoffs that two players can get in a CCE and in a CE

` + gameHelp,
		Example: `  hindsight plot omwu.csv cmwu.csv --x calls -o gap.svg
  hindsight plot trace.csv --y strategy -o strategies.png
  hindsight plot traffic answer.csv -o answer.pdf
  hindsight plot chicken -o payoffs.svg`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && isFolder(args[0]) && !cmd.Flags().Changed("output") {
				return cmd.Flags().Set("output", filepath.Join(args[0], "plot.svg"))
			}
			return cobra.MinimumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			o.x, o.y = strings.ToLower(o.x), strings.ToLower(o.y)
			panels, err := s.panels(cmd.Context(), args, o)
			if err != nil {
				return err
			}
			return plots.Save(o.output, panels...)
		},
	}
	plotOutputFlag(cmd, &o.output)
	choiceFlag(cmd, &o.x, "x", "what a trace or a sweep is drawn against", "rounds", "calls", "seconds", "eta", "share")
	choiceFlag(cmd, &o.y, "y", "what is drawn of a trace", "gap", "regret", "strategy")
	cmd.Flags().StringVar(&o.title, "title", "", "the `text` above the plot")
	s.gameFlags(cmd)
	return cmd
}

func plotOutputFlag(cmd *cobra.Command, path *string) {
	outputFlag(cmd.Flags(), path, "output", "o", "draw in `FILE`: "+alternatives(plots.Extensions()), plots.Extensions()...)
	must(cmd.MarkFlagRequired("output"))
}

func (s *shell) panels(ctx context.Context, args []string, o plotOptions) ([]plots.Panel, error) {
	if len(args) == 1 && isFolder(args[0]) {
		return s.plotSweep(ctx, args[0], o)
	}
	if len(args) == 1 && sweep.IsOutput(args[0]) { // its columns would pass for those of a trace
		return s.plotSweep(ctx, filepath.Dir(args[0]), o)
	}
	info, err := os.Stat(args[0])
	// A pipe can be read only once, so there the flags must tell a trace from a game.
	isFile := err == nil && info.Mode().IsRegular()
	if o.x != "" || o.y != "" || isFile && s.isTrace(ctx, args[0]) {
		return s.plotTraces(ctx, args, o)
	}
	if len(args) > 2 {
		return nil, fault.Input("%s is no trace, and a game is drawn with one distribution at most", args[0])
	}
	return s.plotGame(ctx, args, o)
}
