package gamefile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// ReadStart reads a mixed strategy for each player of g. The file has one row
// of probabilities for each player, as CSV, JSON or .npy, or it is a joint
// distribution, whose marginals are taken. The result has passed its Check.
func ReadStart(ctx context.Context, path string, g game.Game, dialect Dialect) (game.Profile, error) {
	return withFile(ctx, path, func(in *input) (game.Profile, error) {
		start, err := readStart(in, g, dialect)
		if err != nil {
			return nil, err
		}
		return start, start.Check(g.Actions())
	})
}

func readStart(in *input, g game.Game, dialect Dialect) (game.Profile, error) {
	format, err := in.format(Options{Layout: "long"})
	if err != nil {
		return nil, err
	}
	top := text.Start(in.Reader)
	switch {
	case format == "npy":
		return readArrayStart(in, g.Actions())
	case bytes.HasPrefix(top, []byte("[")):
		r := newJSONReader(in)
		start, err := r.profile()
		return start, firstError(err, r.end())
	case format == "csv" && !bytes.Contains(bytes.ToLower(top), []byte(probabilityColumn)):
		return readRowStart(in, g, dialect)
	}
	d, err := readDistribution(in, g, dialect, false)
	if err != nil {
		return nil, err
	}
	return d.Marginals(), nil
}

func readArrayStart(in *input, actions []int) (game.Profile, error) {
	a, err := openArray(in, in.most)
	if err != nil {
		return nil, err
	}
	m := slices.Max(actions)
	byPlayer := slices.Min(actions) == m && slices.Equal(a.shape, []int{len(actions), m})
	if byPlayer && !slices.Equal(a.shape, actions) {
		values, err := a.readPlain()
		return slices.Collect(slices.Chunk(values, m)), err
	}
	table, err := tableOf(a, actions)
	if err != nil {
		return nil, err
	}
	if rows := game.Profile(slices.Collect(slices.Chunk(table.Probabilities, m))); byPlayer && rows.Check(actions) == nil {
		return rows, nil // 2x2, where only the sums tell
	}
	if err := table.Check(actions); err != nil {
		return nil, err
	}
	return table.Marginals(), nil
}

// readRowStart reads a row for each player, which may begin with the player's
// name. Rows without numbers are titles or the names of strategies.
func readRowStart(in *input, g game.Game, dialect Dialect) (game.Profile, error) {
	t, err := text.NewRagged(in, dialect)
	if err != nil {
		return nil, err
	}
	var start game.Profile
	var file game.Names
	var header []string
	for {
		cells, err := t.NextRagged()
		if errors.Is(err, io.EOF) {
			return start, checkSameOrder(file, g.Names())
		} else if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(cells, text.IsValue) {
			header = nil
			for _, cell := range cells {
				header = append(header, string(cell))
			}
			continue
		}
		if len(start) == len(g.Actions()) {
			return nil, t.Errorf("a start has one row for each of the %d players; a distribution needs a column named probability", len(start))
		}
		for len(cells[0]) == 0 {
			cells = cells[1:]
		}
		if isText(cells[0]) {
			file.Players, cells = append(file.Players, string(cells[0])), cells[1:]
		}
		strategy := make([]float64, len(cells))
		for a, cell := range cells {
			if strategy[a], err = t.Number(cell); err != nil {
				return nil, t.Errorf("%w", err)
			}
		}
		start, file.Actions = append(start, strategy), append(file.Actions, header[max(0, len(header)-len(cells)):])
	}
}
