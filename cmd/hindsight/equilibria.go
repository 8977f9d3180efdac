package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/plots"
)

type surveyor struct {
	*shell
	concept, plot string
	timeout       time.Duration
	found         equilibriaReport
}

// An equilibriaReport lacks what there was no time for.
type equilibriaReport struct {
	Status        equilibrium.Status   `json:"status"`
	Concept       string               `json:"concept"`
	PureNashCount int                  `json:"pure_nash_count"`
	PureNash      [][]int              `json:"pure_nash"`
	Welfare       *equilibrium.Range   `json:"welfare_range,omitempty"`
	Payoffs       []equilibrium.Range  `json:"payoff_ranges,omitempty"`
	SmallestGap   *float64             `json:"smallest_relative_gap,omitempty"`
	Polygon       *equilibrium.Polygon `json:"polygon,omitempty"`
	gameSummary
}

const listedPureNash = 10_000

func (s *shell) equilibriaCommand() *cobra.Command {
	v := &surveyor{shell: s, concept: "cce"}
	cmd := &cobra.Command{
		Use:   "equilibria GAME",
		Short: "Describe the whole set of equilibria",
		Long: `Equilibria lists the pure Nash equilibria, and finds the range of welfare and of each player's payoff over all
coarse correlated (cce) or correlated (ce) equilibria. For two players it also finds the polygon of their payoffs.

` + gameHelp,
		Example: `  hindsight equilibria chicken --concept ce --plot payoffs.svg
  hindsight equilibria auction.nfg --json`,
		Args: arguments("GAME"),
		RunE: func(cmd *cobra.Command, args []string) error { return v.run(cmd.Context(), args[0]) },
	}
	choiceFlag(cmd, &v.concept, "concept", "the kind of equilibrium", equilibrium.Concepts()...)
	outputFlag(cmd.Flags(), &v.plot, "plot", "", "draw two players' polygon of payoffs in `FILE`", plots.Extensions()...)
	timeoutFlag(cmd, &v.timeout)
	s.gameFlags(cmd)
	return cmd
}

func (v *surveyor) run(ctx context.Context, arg string) error {
	concept, err := equilibrium.ParseConcept(v.concept)
	if err != nil {
		return err
	}
	source, err := v.openGame(ctx, arg)
	if err != nil {
		return err
	}
	if players := len(source.Game.Actions()); v.plot != "" && players != 2 {
		return fault.Input("--plot draws the payoffs of two players, and this game has %d", players)
	}
	if v.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, v.timeout)
		defer cancel()
	}
	v.found = equilibriaReport{Status: equilibrium.Met, Concept: concept.String(), gameSummary: summarize(source)}
	return source.Use(func() error {
		dense, err := game.Expand(ctx, source.Game)
		if err != nil {
			return err
		}
		switch err := v.survey(ctx, dense, concept); {
		case errors.Is(err, context.DeadlineExceeded) && v.found.PureNash != nil:
			v.found.Status = equilibrium.TimeLimit
		case errors.Is(err, context.Canceled) && v.found.PureNash != nil:
			v.found.Status = equilibrium.Interrupted
		case errors.Is(err, equilibrium.ErrInexact):
			v.found.Status = equilibrium.PrecisionLimit
		case err != nil:
			return err
		}
		return v.report(source, dense)
	})
}

// survey asks the quickest questions first.
func (v *surveyor) survey(ctx context.Context, g *game.Dense, concept equilibrium.Concept) error {
	found, players := &v.found, len(g.Actions())
	var question atomic.Pointer[string]
	question.Store(new("range of welfare"))
	defer v.newProgress().spin(func() string { return *question.Load() })()
	pure, count, err := equilibrium.PureNash(ctx, g, listedPureNash)
	if err != nil {
		return err
	}
	found.PureNash, found.PureNashCount = append([][]int{}, pure...), count
	set, err := equilibrium.NewSet(ctx, g, concept, v.engine)
	if err != nil {
		return err
	}
	if concept == equilibrium.CCE {
		_, gap, err := set.SmallestGap(ctx)
		if err != nil {
			return err
		}
		found.SmallestGap = &gap
	}
	welfare, err := set.Range(ctx, nil)
	if err != nil {
		return err
	}
	found.Welfare = &welfare
	for player := range players {
		question.Store(new(fmt.Sprintf("range of payoffs, player %d of %d", player+1, players)))
		payoff, err := set.PayoffRange(ctx, player)
		if err != nil {
			return err
		}
		found.Payoffs = append(found.Payoffs, payoff)
	}
	if players != 2 {
		return nil
	}
	question.Store(new("polygon of payoffs"))
	polygon, err := set.Polygon(ctx)
	if len(polygon.Corners) > 0 {
		found.Polygon = &polygon
	}
	return err
}

func (v *surveyor) report(source *gamefile.Source, g *game.Dense) (err error) {
	view := v.view(g)
	if v.json {
		err = v.printJSON(v.found)
	} else {
		v.printHeading(source)
		v.printRanges(view)
		v.printPolygon(view)
		v.printPureNash(view, g)
	}
	if v.plot != "" && v.found.Polygon != nil {
		polygon := plots.Shape{Name: v.kind(), Points: v.found.Polygon.Corners}
		err = errors.Join(err, plots.Save(v.plot, v.payoffRegions(g, g.Names().Title, v.found.PureNash, polygon)))
	}
	if err == nil && v.found.Status != equilibrium.Met {
		return fmt.Errorf("%w (%s): the description is incomplete", errNotMet, v.found.Status)
	}
	return err
}

func (v *surveyor) kind() string {
	if v.found.Concept == equilibrium.CE.String() {
		return "correlated equilibria"
	}
	return "coarse correlated equilibria"
}

func (v *surveyor) printRanges(view view) {
	if welfare := v.found.Welfare; welfare != nil {
		t := &table{labels: 1}
		t.add("over all "+v.kind(), "least", "greatest")
		t.add("welfare", view.welfare(welfare.Min), view.welfare(welfare.Max))
		for player, r := range v.found.Payoffs[:min(len(v.found.Payoffs), shownPlayers)] {
			t.add(view.player(player), view.payoff(player, r.Min), view.payoff(player, r.Max))
		}
		v.printf("\n")
		v.printTable(t)
		v.printLeftOut(len(v.found.Payoffs)-shownPlayers, "player")
	}
	if gap := v.found.SmallestGap; gap != nil && *gap < -roundingGap {
		v.printf("\nThe smallest relative gap is %s: in the strictest of them every deviation loses.\n", view.figure(*gap))
	}
}

func (v *surveyor) printPolygon(view view) {
	polygon := v.found.Polygon
	if polygon == nil {
		return
	}
	t := &table{labels: 1}
	t.add("corner of their payoffs", view.player(0), view.player(1))
	for k, corner := range polygon.Corners[:min(len(polygon.Corners), shownProfiles)] {
		t.add(fmt.Sprint(k+1), view.payoff(0, corner[0]), view.payoff(1, corner[1]))
	}
	v.printf("\n")
	v.printTable(t)
	v.printLeftOut(len(polygon.Corners)-shownProfiles, "corner")
	if polygon.Margin > 0 {
		v.printf("There may be further corners, within %s of the payoff ranges from this outline.\n", number(polygon.Margin))
	}
}

func (v *surveyor) printPureNash(view view, g *game.Dense) {
	if v.found.PureNashCount == 0 {
		v.printf("\nThere is no pure Nash equilibrium.\n")
		return
	}
	t := &table{labels: 2}
	t.add("pure Nash equilibrium", "payoffs")
	for _, profile := range v.found.PureNash[:min(v.found.PureNashCount, shownProfiles)] {
		t.add(view.profile(profile), fit(len(profile), lineWidth/2, func(player int) string {
			return view.payoff(player, g.Payoffs(player)[g.Index(profile)])
		}))
	}
	v.printf("\n")
	v.printTable(t)
	if v.found.PureNashCount > shownProfiles {
		v.printf("... of %d in all; --json lists up to %d\n", v.found.PureNashCount, listedPureNash)
	}
}
