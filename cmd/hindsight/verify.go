package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

type verifier struct {
	*shell
	require string
	eps     float64
}

func (s *shell) verifyCommand() *cobra.Command {
	v := &verifier{shell: s, eps: equilibrium.DefaultEps}
	cmd := &cobra.Command{
		Use:   "verify GAME DISTRIBUTION",
		Short: "Measure how far a joint distribution is from equilibrium",
		Long: `Verify measures, from the game and the distribution alone, what each player could gain by deviating:
the gaps to a coarse correlated equilibrium (CCE) and a correlated one (CE), and the gap of the
marginals to a Nash equilibrium. DISTRIBUTION is a .npy, .csv or .json file, as solve -o writes.

` + gameHelp,
		Example: `  hindsight verify auction.nfg answer.csv
  hindsight verify auction.nfg answer.npy --concept ce --eps 1e-4 || echo no equilibrium`,
		Args: arguments("GAME", "DISTRIBUTION"),
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd.Context(), args[0], args[1]) },
	}
	choiceFlag(cmd, &v.require, "concept", "exit with code 3 unless the distribution is one of this kind", "cce", "ce", "nash")
	gapFlag(cmd, &v.eps, "the largest `gap` that counts as an equilibrium, relative to each player's payoff range")
	s.gameFlags(cmd)
	return cmd
}

func (v *verifier) run(ctx context.Context, arg, path string) error {
	if arg == "-" && path == "-" {
		return fault.Input("the game and the distribution cannot both come from standard input")
	}
	c := new(joint.Certificate)
	required, known := map[string]*joint.Gap{"": nil, "cce": &c.CCE, "ce": &c.CE, "nash": &c.Nash}[strings.ToLower(v.require)]
	if !known {
		return fault.Input("unknown concept %q; choose from cce, ce, nash", v.require)
	}
	source, err := v.openGame(ctx, arg)
	if err != nil {
		return err
	}
	d, err := gamefile.ReadDistribution(ctx, path, source.Game, v.files.Dialect)
	if err != nil {
		return err
	}
	err = source.Use(func() error {
		found, err := joint.Verify(ctx, source.Game, d, v.engine)
		if err == nil {
			*c = *found
		}
		return err
	})
	if err != nil {
		return err
	}
	if v.json {
		err = v.printJSON(newVerifyReport(source, c))
	} else {
		v.print(source, c)
	}
	if err == nil && required != nil && required.Relative > v.eps {
		return errNotMet
	}
	return err
}

type verifyReport struct {
	CCEGap          float64           `json:"cce_gap"`
	CEGap           float64           `json:"ce_gap"`
	NashGap         float64           `json:"nash_gap"`
	RelativeCCEGap  float64           `json:"relative_cce_gap"`
	RelativeCEGap   float64           `json:"relative_ce_gap"`
	RelativeNashGap float64           `json:"relative_nash_gap"`
	Payoffs         []float64         `json:"payoffs"`
	Welfare         float64           `json:"welfare"`
	Marginals       game.Profile      `json:"marginals"`
	Deviations      []playerDeviation `json:"deviations"`
	gameSummary
}

type playerDeviation struct {
	CCE  deviation `json:"cce"`
	CE   deviation `json:"ce"`
	Nash deviation `json:"nash"`
}

// A deviation is a [joint.Deviation] as JSON.
type deviation struct {
	Gain     float64 `json:"gain"`
	Relative float64 `json:"relative_gain"`
	Action   int     `json:"action"`
	Swaps    []int   `json:"swaps,omitempty"`
}

func newVerifyReport(source *gamefile.Source, c *joint.Certificate) verifyReport {
	report := verifyReport{
		CCEGap: c.CCE.Absolute, CEGap: c.CE.Absolute, NashGap: c.Nash.Absolute,
		RelativeCCEGap: c.CCE.Relative, RelativeCEGap: c.CE.Relative, RelativeNashGap: c.Nash.Relative,
		Payoffs: c.Payoffs, Welfare: c.Welfare(), Marginals: c.Marginals, gameSummary: summarize(source),
	}
	for player := range c.Payoffs {
		report.Deviations = append(report.Deviations, playerDeviation{
			deviation(c.CCE.Players[player]), deviation(c.CE.Players[player]), deviation(c.Nash.Players[player]),
		})
	}
	return report
}

func (v *verifier) print(source *gamefile.Source, c *joint.Certificate) {
	view := v.view(source.Game)
	v.printHeading(source)
	verdict := "no equilibrium: not even a coarse correlated one"
	switch {
	case c.CE.Relative <= v.eps:
		verdict = "a correlated equilibrium, and so also a coarse one"
	case c.CCE.Relative <= v.eps:
		verdict = "a coarse correlated equilibrium, but not a correlated one"
	}
	v.printf("To a relative gap of %s, this is %s.\n\n", number(v.eps), verdict)

	gaps := &table{labels: 1}
	gaps.add("", "gap", "relative")
	gaps.add("coarse correlated (CCE)", view.figure(c.CCE.Absolute), number(c.CCE.Relative))
	gaps.add("correlated (CE)", view.figure(c.CE.Absolute), number(c.CE.Relative))
	gaps.add("Nash, of the marginals", view.figure(c.Nash.Absolute), number(c.Nash.Relative))
	v.printTable(gaps)

	players := &table{labels: 1, prose: true}
	players.add("player", "payoff", "best fixed action", "gains", "best swaps gain", "by playing")
	view.printPlayers(players, func(player int) []string {
		fixed, swaps := c.CCE.Players[player], c.CE.Players[player]
		return []string{
			view.payoff(player, c.Payoffs[player]), view.action(player, fixed.Action), view.payoff(player, fixed.Gain),
			view.payoff(player, swaps.Gain), describeSwaps(view, player, swaps),
		}
	})
}

// describeSwaps lists the recommendations worth disobeying, the most rewarding first.
func describeSwaps(view view, player int, d joint.Deviation) string {
	if d.Relative <= roundingGap {
		return "as told"
	}
	told := []int{d.Action}
	for action, instead := range d.Swaps {
		if instead != action && action != d.Action {
			told = append(told, action)
		}
	}
	return fit(len(told), lineWidth/3, func(i int) string {
		return fmt.Sprintf("%s for %s", view.action(player, d.Swaps[told[i]]), view.action(player, told[i]))
	})
}
