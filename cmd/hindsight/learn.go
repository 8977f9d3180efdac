package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/learners"
)

const etaUsage = "the learner's `step` in the payoffs' own units, or one for each player (default: the theory's)"

type learning struct {
	*shell
	config                 dynamics.Config
	learner, start, output string
	eta                    []float64
	eps                    float64
	seed                   uint64
	runs                   int
	timeout                time.Duration
	tracer                 tracer

	source *gamefile.Source
	given  game.Profile // read from --start
}

func (s *shell) learnCommand() *cobra.Command {
	l := &learning{shell: s, runs: 1}
	cmd := &cobra.Command{
		Use:   "learn GAME --learner NAME --rounds T",
		Short: "Let no-regret learners play a game",
		Long: `Learn has every player follow a learner for some rounds, and reports their regret. Runs are played side
by side in batches. Unless --start says otherwise, the first starts uniform and the others at random.

` + gameHelp,
		Example: `  hindsight learn traffic --learner mwu --rounds 1000 -o play.csv
  hindsight learn traffic --learner omwu,rm --rounds 1e5 --json
  hindsight learn random:players=4,actions=10 --learner cmwu --rounds 1e4 --runs 16 --plot gap.svg`,
		Args: arguments("GAME"),
		RunE: func(cmd *cobra.Command, args []string) error { return l.run(cmd.Context(), args[0]) },
	}
	learnerFlag(cmd, &l.learner, "the learner, or one for each player with commas between")
	countFlag(cmd, &l.config.Rounds, "rounds", "the number of rounds")
	must(cmd.MarkFlagRequired("learner"))
	must(cmd.MarkFlagRequired("rounds"))
	numbersFlag(cmd, &l.eta, "eta", etaUsage)
	inputFlag(cmd.Flags(), &l.start, "start", "the first profile: uniform, random, or a `FILE` with a strategy for each player")
	seedFlag(cmd, &l.seed, "random starts and of the learners that draw")
	countFlag(cmd, &l.runs, "runs", "the number of runs")
	gapFlag(cmd, &l.eps, "end a run once its relative `gap` is this small; exit with code 3 if one never is")
	timeoutFlag(cmd, &l.timeout)
	distributionFlag(cmd, &l.output)
	l.tracer.flags(cmd)
	s.gameFlags(cmd)
	return cmd
}

func (l *learning) run(ctx context.Context, arg string) (err error) {
	l.config.Engine, l.config.Keep = l.engine, l.output != ""
	if l.config.Rule, err = learners.Parse(l.learner); err != nil {
		return err
	}
	if l.config.Keep && l.runs > 1 {
		return fault.Input("-o writes the distribution of one run; leave out --runs")
	}
	if l.source, err = l.openGame(ctx, arg); err != nil {
		return err
	}
	if err := l.readStart(ctx); err != nil {
		return err
	}
	if err := cmp.Or(l.config.Check(l.newRun(0)), checkDistribution(l.output, l.source.Game)); err != nil {
		return err
	}
	if err := l.tracer.open(l); err != nil {
		return err
	}
	playing := ctx
	if l.timeout > 0 {
		var cancel context.CancelFunc
		playing, cancel = context.WithTimeout(ctx, l.timeout)
		defer cancel()
	}
	tally := &tally{learning: l, began: time.Now()}
	stop := l.playAll(playing, tally.add)
	if stop != nil && !stopped(stop) {
		return stop
	}
	if !l.json {
		tally.print()
	}
	if err := errors.Join(l.tracer.close(), saveDistribution(ctx, l.output, l.source.Game, tally.first[0].Joint)); err != nil {
		return err
	}
	switch {
	case stop != nil:
		return fmt.Errorf("%w: stopped with %d of %s finished", errNotMet, tally.finished, plural(l.runs, "run"))
	case l.eps > 0 && tally.met < l.runs:
		return fmt.Errorf("%w: %d of %s reached the gap", errNotMet, tally.met, plural(l.runs, "run"))
	}
	return nil
}

func (l *learning) readStart(ctx context.Context) (err error) {
	switch word := strings.ToLower(l.start); word {
	case "", "uniform", "random":
		l.start = word
	default:
		if l.given, err = gamefile.ReadStart(ctx, l.start, l.source.Game, l.files.Dialect); err != nil {
			return fmt.Errorf("--start is uniform, random or a file: %w", err)
		}
	}
	return nil
}

// newRun sets up a run, which depends on nothing but the flags and its number.
func (l *learning) newRun(number int) dynamics.Run {
	const odd = 0x9e3779b97f4a7c15 // keeps the runs of neighbouring seeds apart
	run := dynamics.Run{Game: l.source.Game, Eta: l.eta, Start: l.given, Seed: l.seed + odd*uint64(number)}
	if l.start == "random" || (l.start == "" && number > 0) {
		run.Start = game.RandomProfile(run.Game.Actions(), l.seed, uint64(number))
	}
	return run
}
