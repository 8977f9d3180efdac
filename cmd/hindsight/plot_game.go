package main

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/plots"
)

func (s *shell) plotGame(ctx context.Context, args []string, o plotOptions) ([]plots.Panel, error) {
	source, err := s.openGame(ctx, args[0])
	if err != nil {
		return nil, err
	}
	g := source.Game
	if players := len(g.Actions()); players != 2 {
		return nil, fault.Input("only games of two players can be drawn, and this has %d", players)
	}
	title := cmp.Or(o.title, g.Names().Title)
	var panel plots.Panel
	err = source.Use(func() (err error) {
		if len(args) == 2 {
			panel, err = s.heatMap(ctx, g, args[1], title)
		} else {
			panel, err = s.payoffPolygons(ctx, g, title)
		}
		return err
	})
	return []plots.Panel{panel}, err
}

func actionNames(names game.Names, player, actions int) []string {
	all := make([]string, actions)
	for action := range all {
		all[action] = names.Action(player, action)
	}
	return all
}

func (s *shell) heatMap(ctx context.Context, g game.Game, path, title string) (plots.Panel, error) {
	d, err := gamefile.ReadDistribution(ctx, path, g, s.files.Dialect)
	if err != nil {
		return nil, err
	}
	table, err := joint.ToTable(ctx, d)
	if err != nil {
		return nil, err
	}
	names := s.view(g).names
	return plots.HeatMap{
		Title: title, RowLabel: names.Player(0), ColumnLabel: names.Player(1),
		Rows: actionNames(names, 0, g.Actions()[0]), Columns: actionNames(names, 1, g.Actions()[1]),
		Probabilities: table.Probabilities,
	}, nil
}

func (s *shell) payoffPolygons(ctx context.Context, g game.Game, title string) (plots.Panel, error) {
	dense, err := game.Expand(ctx, g)
	if err != nil {
		return nil, err
	}
	var polygons []plots.Shape
	for _, concept := range []equilibrium.Concept{equilibrium.CCE, equilibrium.CE} {
		set, err := equilibrium.NewSet(ctx, dense, concept, s.engine)
		if err != nil {
			return nil, err
		}
		polygon, err := set.Polygon(ctx)
		if err != nil {
			return nil, err
		}
		polygons = append(polygons, plots.Shape{Name: strings.ToUpper(concept.String()), Points: polygon.Corners})
	}
	pureNash, _, err := equilibrium.PureNash(ctx, dense, listedPureNash)
	if err != nil {
		return nil, err
	}
	return s.payoffRegions(dense, title, pureNash, polygons...), nil
}

// payoffRegions draws polygons of two players' payoffs, the largest first, and marks the pure Nash equilibria.
func (s *shell) payoffRegions(g *game.Dense, title string, pureNash [][]int, polygons ...plots.Shape) plots.Regions {
	names, first, second := s.view(g).names, g.Payoffs(0), g.Payoffs(1)
	nash := plots.Shape{Name: "pure Nash"}
	for _, profile := range pureNash {
		nash.Points = append(nash.Points, [2]float64{first[g.Index(profile)], second[g.Index(profile)]})
	}
	regions := plots.Regions{
		Title: title, X: plots.Axis{Label: "payoff to " + names.Player(0)}, Y: plots.Axis{Label: "payoff to " + names.Player(1)},
		Polygons: polygons, Marks: []plots.Shape{nash},
	}
	if !dwarfed(polygons[0].Points, g) {
		all := make([][2]float64, len(first))
		for i := range all {
			all[i] = [2]float64{first[i], second[i]}
		}
		regions.Backdrop = plots.Shape{Name: "any distribution", Points: plots.Hull(all)}
	}
	return regions
}

// dwarfed reports whether a polygon has a shape that would be hard to see beside all of the game's payoffs.
func dwarfed(corners [][2]float64, g game.Game) bool {
	extent := 0.0
	for _, corner := range corners {
		for player := range corner {
			if span := g.Scale(player).Span(); span > 0 {
				extent = max(extent, math.Abs(corner[player]-corners[0][player])/span)
			}
		}
	}
	return extent > 1e-6 && extent < 0.15
}
