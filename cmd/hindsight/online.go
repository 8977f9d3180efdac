package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/learners"
	"github.com/hindsight/hindsight/plots"
)

type online struct {
	*shell
	config             dynamics.StreamConfig
	learner, adversary string
	eta, limits        []float64
	dialect            text.Dialect
	timeout            time.Duration
	trace              onlineTrace

	stream *dynamics.Stream
	names  game.Names
}

// What an adversary plays for, unless told otherwise.
const adversaryActions, adversaryRounds = 10, 10_000

// lastBlockTime is how long the rows already read may still be played after Ctrl-C or the time limit.
const lastBlockTime = 250 * time.Millisecond

func (s *shell) onlineCommand() *cobra.Command {
	o := &online{shell: s, learner: "mwu"}
	cmd := &cobra.Command{
		Use:   "online [LOSSES | --adversary NAME]",
		Short: "Run one learner against a table of losses or an adversary",
		Long: `Online has one learner choose a strategy, reveals the round's losses to it, and so on, and reports its
regret beside the proven bound. LOSSES is a CSV file, or standard input, with a row for each round and a
column for each action. It is read as it is played, so it may be of any length.`,
		Example: `  hindsight online losses.csv --learner mwu
  hindsight online returns.csv --rewards --range -0.2,0.2 --plot regret.svg
  hindsight online --adversary punish --learner ftl --actions 4 --rounds 1000`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return o.run(cmd.Context(), args) },
	}
	var adversaries []string
	for _, adversary := range dynamics.Adversaries() {
		adversaries = append(adversaries, adversary.Name)
	}
	flags := cmd.Flags()
	learnerFlag(cmd, &o.learner, "the learner")
	choiceFlag(cmd, &o.adversary, "adversary", "who makes up the losses", adversaries...)
	countFlag(cmd, &o.config.Actions, "actions", fmt.Sprintf("the number of actions (an adversary's default: %d)", adversaryActions))
	countFlag(cmd, &o.config.Rounds, "rounds", fmt.Sprintf("the horizon, at which play stops (default: the table's end, or %d)", adversaryRounds))
	numbersFlag(cmd, &o.eta, "eta", "the learner's `step` in the losses' own units (default: the theory's)")
	numbersFlag(cmd, &o.limits, "range", "the `LEAST,MOST` that a loss can be (default: 0,1 where the step depends on it)")
	flags.BoolVar(&o.config.Rewards, "rewards", false, "the numbers are rewards: more is better")
	seedFlag(cmd, &o.config.Seed, "the draws and the adversary")
	timeoutFlag(cmd, &o.timeout)
	outputFlag(flags, &o.trace.path, "trace", "", "write the regret and the strategy, at log-spaced rounds, to the CSV `FILE`")
	countFlag(cmd, &o.trace.every, "trace-every", "trace at this interval of rounds instead")
	outputFlag(flags, &o.trace.plotPath, "plot", "", "draw the regret and the strategy against rounds in `FILE`", plots.Extensions()...)
	dialectFlags(cmd, &o.dialect)
	return cmd
}

func (o *online) run(ctx context.Context, args []string) error {
	if err := o.configure(); err != nil {
		return err
	}
	if o.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.timeout)
		defer cancel()
	}
	began := time.Now()
	var stop error
	switch {
	case o.adversary != "" && len(args) > 0:
		return fault.Input("give a table of losses or --adversary, not both")
	case o.adversary != "":
		stop = o.faceAdversary(ctx)
	case len(args) == 0 && term.IsTerminal(int(os.Stdin.Fd())):
		return fault.Input("give a table of losses, pipe one in, or name an --adversary")
	default:
		stop = o.faceFile(ctx, append(args, "-")[0])
	}
	if stop != nil && (!stopped(stop) || o.stream == nil || o.stream.Rounds() == 0) {
		return stop
	}
	if err := errors.Join(o.report(time.Since(began)), o.trace.close()); err != nil {
		return err
	}
	if stop != nil {
		return fmt.Errorf("%w: stopped after %s", errNotMet, plural(o.stream.Rounds(), "round"))
	}
	return nil
}

func (o *online) configure() (err error) {
	o.config.Engine = o.engine
	if o.config.Rule, err = learners.Named(o.learner); err != nil {
		return err
	}
	if o.eta != nil {
		if o.config.Eta = o.eta[0]; len(o.eta) > 1 || o.config.Eta == 0 {
			return fault.Input("--eta is one positive number")
		}
	}
	if o.limits != nil {
		if len(o.limits) != 2 || o.limits[0] == o.limits[1] {
			return fault.Input("--range is the least and the most, such as 0,1 or -0.5,0.5")
		}
		o.config.Min, o.config.Max = o.limits[0], o.limits[1]
	}
	if o.trace.every > 0 && o.trace.path == "" {
		return fault.Input("--trace-every needs --trace")
	}
	// Whatever is wrong with the flags is said before waiting for input.
	probe := o.config
	probe.Actions = 1
	_, err = dynamics.NewStream(probe)
	return err
}

func (o *online) faceAdversary(ctx context.Context) error {
	if o.config.Rewards {
		return fault.Input("an adversary deals in losses; leave out --rewards")
	}
	adversary, err := dynamics.NewAdversary(o.adversary, o.config.Seed)
	if err != nil {
		return err
	}
	o.config.Actions, o.config.Rounds = cmp.Or(o.config.Actions, adversaryActions), cmp.Or(o.config.Rounds, adversaryRounds)
	return o.play(ctx, adversary)
}

func (o *online) faceFile(ctx context.Context, path string) error {
	// Standard input is no argument, so the shell has not kept the trace off it.
	if o.trace.path != "" {
		if err := safefile.Check(o.trace.path, path); err != nil {
			return err
		}
	}
	// Reading stops with ctx. Play goes on for a moment, since a slow pipe's last block may hold all of its rows.
	playing, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastBlockTime, cancel) })()
	return gamefile.WithReader(ctx, path, func(r io.Reader) error { return o.faceTable(playing, r) })
}

func (o *online) faceTable(ctx context.Context, r io.Reader) error {
	matrix, err := text.NewMatrix(r, o.dialect)
	if err != nil {
		return err
	}
	table := matrix.PassRemarks()
	if o.config.Actions != 0 && o.config.Actions != table.Width() {
		return fault.Input("--actions is %d, but the table has %s of numbers", o.config.Actions, plural(table.Width(), "column"))
	}
	if o.config.Actions = table.Width(); table.Names() != nil {
		o.names = game.Names{Actions: [][]string{table.Names()}}.Distinct([]int{table.Width()})
	}
	err = o.play(ctx, func(losses, _ []float64) error { return table.Read(losses) })
	if outside, ok := errors.AsType[*dynamics.RangeError](err); ok {
		return table.Errorf("%v, for action %s, is outside the range %v to %v; give the true one with --range LEAST,MOST",
			outside.Value, o.action(outside.Action), outside.Min, outside.Max)
	}
	if err == nil && table.Remarks != nil {
		o.warn("passed over as text: %s", fit(len(table.Remarks), lineWidth, func(i int) string { return text.Quote(table.Remarks[i]) }))
	}
	return err
}

func (o *online) play(ctx context.Context, adversary dynamics.Adversary) (err error) {
	if o.stream, err = dynamics.NewStream(o.config); err != nil {
		return err
	}
	options, err := o.trace.open(o)
	if err != nil {
		return err
	}
	progress := o.newProgress()
	defer progress.clear()
	options.Progress = func(rounds int) {
		done := -1.0
		if o.config.Rounds > 0 {
			done = float64(rounds) / float64(o.config.Rounds)
		}
		progress.show(done, func() string { return plural(rounds, "round") })
	}
	return o.stream.Play(ctx, adversary, options)
}

func (o *online) action(action int) string { return label(o.names.Action(0, action), action) }
