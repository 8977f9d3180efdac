package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/paper"
	"github.com/hindsight/hindsight/plots"
)

func (s *shell) figuresCommand() *cobra.Command {
	var output string
	experiment := paper.Experiment{Rounds: 50_000, Starts: 8}
	const usualGame = "random:players=4,actions=10"
	cmd := &cobra.Command{
		Use:   "figures [GAME] -o FILE",
		Short: "Redraw the figures of the Clairvoyant MWU paper, and a third",
		Long: `Figures runs the experiments of Piliouras, Sim and Skoulakis (arXiv 2111.14737): cmwu against omwu at a
tiny step, and cmwu at larger steps with their bounds. A third panel compares learners by oracle calls.
All learners share the random starts. GAME is ` + usualGame + ` unless given.`,
		Example: "  hindsight figures -o figures.pdf\n  hindsight figures zero-sum:players=2,actions=20 --rounds 1e4 -o figures.png",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return s.drawFigures(cmd.Context(), append(args, usualGame)[0], experiment, output)
		},
	}
	plotOutputFlag(cmd, &output)
	countFlag(cmd, &experiment.Rounds, "rounds", "the number of rounds")
	countFlag(cmd, &experiment.Starts, "starts", "the number of random starts")
	seedFlag(cmd, &experiment.Seed, "the starts")
	s.gameFlags(cmd)
	return cmd
}

func (s *shell) drawFigures(ctx context.Context, arg string, experiment paper.Experiment, output string) error {
	source, err := s.openGame(ctx, arg)
	if err != nil {
		return err
	}
	experiment.Game, experiment.Engine = source.Game, s.engine
	progress := s.newProgress()
	experiment.Progress = func(done float64) { progress.show(done, func() string { return "playing" }) }
	var figures paper.Figures
	err = source.Use(func() (err error) {
		defer progress.clear()
		figures, err = experiment.Run(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if err := plots.Save(output, figures.Panels...); err != nil {
		return err
	}
	if s.json {
		return s.printJSON(map[string]any{"rounds": experiment.Rounds, "starts": experiment.Starts, "outcomes": figures.Outcomes})
	}
	s.printHeading(source)
	s.printf("The worst of %s, after %s:\n\n", plural(experiment.Starts, "start"), plural(experiment.Rounds, "round"))
	t := table{labels: 1}
	t.add("learner", "oracle calls", "CCE gap", "regret", "proven bound")
	for _, outcome := range figures.Outcomes {
		bound := "none"
		if outcome.Bound != nil {
			bound = number(*outcome.Bound)
		}
		t.add(outcome.Name, fmt.Sprint(outcome.Calls), number(outcome.Gap), number(outcome.Regret), bound)
	}
	s.printTable(&t)
	s.printf("\nRegrets are summed with each learner's own weights, so compare learners by their gaps.\n")
	return nil
}
