package main

import (
	"cmp"
	"context"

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
			err = fault.Input("name a distribution to draw")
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
