package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/learners"
)

type solver struct {
	*shell
	options                     equilibrium.Options
	concept, selection, learner string
	objective, warm, output     string
}

func (s *shell) solveCommand() *cobra.Command {
	v := &solver{shell: s, concept: "cce", options: equilibrium.Options{Eps: equilibrium.DefaultEps}}
	cmd := &cobra.Command{
		Use:   "solve GAME",
		Short: "Find a certified equilibrium",
		Long: `Solve finds a coarse correlated equilibrium (cce) or a correlated one (ce), and reports the gap of that
very distribution. At a limit, or on Ctrl-C, it gives the best answer so far and exits with code 3.

` + gameHelp,
		Example: `  hindsight solve traffic
  hindsight solve chicken --concept ce --select welfare
  hindsight solve chicken --weights 1,0 --minimize
  hindsight solve meta.npy --select gini --warm last.json -o next.json
  hindsight solve random:players=6,actions=10 --eps 1e-9 --timeout 30s --json`,
		Args: arguments("GAME"),
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	choiceFlag(cmd, &v.concept, "concept", "the kind of equilibrium", equilibrium.Concepts()...)
	gapFlag(cmd, &v.options.Eps, "the `gap` to reach, relative to each player's own payoff range")
	choiceFlag(cmd, &v.selection, "select", "which equilibrium", equilibrium.Selections()...)
	flags.Float64Var(&v.options.Slack, "slack", 0, "let entropy and gini pick among distributions with this relative `gap`")
	numbersFlag(cmd, &v.options.Weights, "weights", "maximize the players' payoffs with these `weights`, such as 2,1")
	inputFlag(flags, &v.objective, "objective", "maximize the expectation of the .npy `FILE`, which has a value for every profile")
	flags.BoolVar(&v.options.Minimize, "minimize", false, "minimize the welfare, weighted payoffs or objective")
	inputFlag(flags, &v.warm, "warm", "start from the distribution in `FILE`, which may be for a smaller game")
	learnerFlag(cmd, &v.learner, "use this learner alone, or one for each player with commas between")
	numbersFlag(cmd, &v.options.Eta, "eta", etaUsage)
	countFlag(cmd, &v.options.Rounds, "rounds", "stop after this many rounds of learning, with the answer so far")
	timeoutFlag(cmd, &v.options.Timeout)
	distributionFlag(cmd, &v.output)
	s.gameFlags(cmd)
	return cmd
}

// parse completes the options that need no game.
func (v *solver) parse() (err error) {
	o := &v.options
	o.Engine = v.engine
	if o.Concept, err = equilibrium.ParseConcept(v.concept); err != nil {
		return err
	}
	if len(o.Weights) > 0 || v.objective != "" || o.Minimize {
		o.Select = equilibrium.Welfare
	}
	if v.selection != "" {
		if o.Select, err = equilibrium.ParseSelection(v.selection); err != nil {
			return err
		}
	}
	if v.learner != "" {
		if o.Learner, err = learners.Parse(v.learner); err != nil {
			return err
		}
	}
	return o.Check()
}

func (v *solver) readInputs(ctx context.Context, g game.Game) (err error) {
	if v.objective != "" {
		if v.options.Objective, err = gamefile.ReadObjective(ctx, v.objective, g); err != nil {
			return fmt.Errorf("--objective: %w", err)
		}
	}
	if v.warm != "" {
		if v.options.Warm, err = gamefile.ReadWarm(ctx, v.warm, g, v.files.Dialect); err != nil {
			return fmt.Errorf("--warm: %w", err)
		}
	}
	return checkDistribution(v.output, g)
}

func (v *solver) run(ctx context.Context, arg string) error {
	if err := v.parse(); err != nil {
		return err
	}
	source, err := v.openGame(ctx, arg)
	if err != nil {
		return err
	}
	if err := v.readInputs(ctx, source.Game); err != nil {
		return err
	}
	began := time.Now()
	var result equilibrium.Result
	err = source.Use(func() (err error) {
		defer v.showProgress()()
		result, err = equilibrium.Solve(ctx, source.Game, v.options)
		return err
	})
	if err != nil {
		return err
	}
	took := time.Since(began)
	if v.json {
		err = v.printJSON(v.report(source, &result, took))
	} else {
		err = v.print(context.WithoutCancel(ctx), source, &result, took)
	}
	if err = errors.Join(err, saveDistribution(ctx, v.output, source.Game, result.Joint)); err == nil && !result.Met() {
		return errNotMet
	}
	return err
}

// showProgress spins, since the gap so far says little of the time left.
func (v *solver) showProgress() (stop func()) {
	var latest atomic.Pointer[equilibrium.Progress]
	latest.Store(&equilibrium.Progress{Method: "solving"})
	v.options.Progress = func(p equilibrium.Progress) { latest.Store(&p) }
	return v.newProgress().spin(func() string {
		p := latest.Load()
		if p.Rounds == 0 || p.RelativeGap == 0 {
			return p.Method
		}
		return fmt.Sprintf("%s: gap %.1e of %.1e, %d rounds", p.Method, p.RelativeGap, v.options.Eps+v.options.Slack, p.Rounds)
	})
}

type solveReport struct {
	Status      equilibrium.Status `json:"status"`
	Concept     string             `json:"concept"`
	Select      string             `json:"select"`
	Gap         float64            `json:"gap"`
	RelativeGap float64            `json:"relative_gap"`
	Exact       bool               `json:"exact"`
	Payoffs     []float64          `json:"payoffs"`
	Welfare     float64            `json:"welfare"`
	Value       *float64           `json:"value,omitempty"`
	Bound       *float64           `json:"bound,omitempty"`
	Marginals   game.Profile       `json:"marginals"`
	Rounds      int                `json:"rounds"`
	OracleCalls int                `json:"oracle_calls"`
	Method      string             `json:"method"`
	Kernel      string             `json:"kernel"`
	Seconds     float64            `json:"seconds"`
	gameSummary
}

func (v *solver) report(source *gamefile.Source, r *equilibrium.Result, took time.Duration) solveReport {
	report := solveReport{
		Status: r.Status, Concept: r.Concept.String(), Select: v.options.Select.String(),
		Gap: r.Gap, RelativeGap: r.RelativeGap, Exact: r.Exact, Payoffs: r.Payoffs, Welfare: r.Welfare, Marginals: r.Marginals,
		Rounds: r.Rounds, OracleCalls: r.OracleCalls, Method: r.Method, Kernel: v.engine.Set().Name(),
		Seconds: took.Seconds(), gameSummary: summarize(source),
	}
	if v.options.Select != equilibrium.Any {
		report.Value, report.Bound = finite(r.Value), finite(r.Bound)
	}
	return report
}

// finite leaves out of JSON a figure that is not known.
func finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func (v *solver) print(ctx context.Context, source *gamefile.Source, r *equilibrium.Result, took time.Duration) error {
	view := v.view(source.Game)
	v.printHeading(source)
	v.printf("%s\n", v.claim(r))
	if optimum := v.optimum(view, r); optimum != "" {
		v.printf("%s\n", optimum)
	}
	if err := view.printJoint(ctx, r.Joint); err != nil {
		return err
	}
	players := &table{labels: 1, prose: true}
	players.add("player", "payoff", "plays")
	view.printPlayers(players, func(player int) []string {
		return []string{view.payoff(player, r.Payoffs[player]), view.strategy(player, r.Marginals[player])}
	})
	v.printf("\nWelfare %s. Found by %s in %s, with %s.\n",
		view.welfare(r.Welfare), r.Method, duration(took), plural(r.OracleCalls, "oracle call"))
	return nil
}

// claim says what was proved of the answer.
func (v *solver) claim(r *equilibrium.Result) string {
	kind, deviating := "coarse correlated equilibrium", "ignoring the draw for one fixed action"
	if r.Concept == equilibrium.CE {
		kind, deviating = "correlated equilibrium", "disobeying any recommendation"
	}
	gain := fmt.Sprintf("The most that any player gains by %s is %s (relative gap %s).", deviating, number(r.Gap), number(r.RelativeGap))
	switch {
	case !r.Met():
		return fmt.Sprintf("Target not met (%s): this is the best attempt so far at a %s.\n%s", r.Status, kind, gain)
	case r.RelativeGap <= 0:
		return fmt.Sprintf("This is a %s: no player gains by %s.", kind, deviating)
	case r.RelativeGap <= roundingGap:
		return fmt.Sprintf("This is a %s: up to rounding, no player gains by %s.", kind, deviating)
	}
	return fmt.Sprintf("This is a %s to within the target.\n%s", kind, gain)
}

// optimum says how the answer compares with the other equilibria, if one was selected.
func (v *solver) optimum(view view, r *equilibrium.Result) string {
	o := &v.options
	if o.Select == equilibrium.Any || finite(r.Value) == nil || finite(r.Bound) == nil {
		return ""
	}
	measure, beyond := o.Select.String(), "more"
	switch {
	case o.Select == equilibrium.Gini:
		measure = "Gini impurity"
	case len(o.Weights) > 0:
		measure = "weighted payoff"
	case len(o.Objective) > 0:
		measure = "objective"
	}
	room := r.Bound - r.Value
	if o.Minimize {
		beyond, room = "less", -room
	}
	if room > 1e-9*math.Abs(r.Value) {
		beyond += fmt.Sprintf(" by over %s", number(room))
	}
	return fmt.Sprintf("Its %s is %s, and a dual bound proves that none has %s.", measure, view.figure(r.Value), beyond)
}
