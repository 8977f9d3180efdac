package gamefile

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/joint"
)

const probabilityColumn = "probability"

func writeTableDistribution(ctx context.Context, w io.Writer, g game.Game, d joint.Distribution) error {
	cells, err := joint.Cells(ctx, d)
	if err != nil {
		return err
	}
	out := newProfileWriter(w, g.Names().Distinct(g.Actions()), []string{probabilityColumn})
	for p, profile := range cells {
		out.startRow(profile)
		out.number(p, '\n')
		if err := out.spill(); err != nil {
			return err
		}
	}
	return out.flush()
}

// A tally gathers a table's probabilities: in a list while that is smaller, and then densely.
type tally struct {
	*text.Table
	names      game.Names
	strategies []strategyList
	list       joint.Sparse
	dense      []float64
}

func readTableDistribution(in *input, g game.Game, dialect Dialect) (joint.Distribution, error) {
	table, err := text.NewTable(in, dialect)
	if err != nil {
		return nil, err
	}
	if err := takeHeaderIf(table, dialect, isText); err != nil {
		return nil, err
	}
	actions := g.Actions()
	t := &tally{Table: table, names: g.Names().Distinct(actions), list: joint.Sparse{Shape: actions}}
	for _, names := range t.names.Actions {
		t.strategies = append(t.strategies, knownStrategies(names))
	}
	if t.isMatrix() {
		err = t.readMatrix()
	} else {
		err = t.readProfiles()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if t.dense != nil {
		return &joint.Table{Shape: actions, Probabilities: t.dense}, nil
	}
	return &t.list, nil
}

// knownStrategies finds strategies by name or, if no name is a number, by their number from 1.
func knownStrategies(names []string) (list strategyList) {
	for _, name := range names {
		list.add(name)
	}
	if !slices.ContainsFunc(names, func(name string) bool { return text.IsValue([]byte(name)) }) {
		for a := range names {
			list.number[strconv.Itoa(a+1)] = a
		}
	}
	return list
}

// isMatrix reports whether a two-player distribution is laid out like a bimatrix.
func (t *tally) isMatrix() bool {
	if len(t.strategies) != 2 {
		return false
	}
	if t.Header != nil {
		_, err := t.strategies[1].find([]byte(t.Header[t.Width()-1]), false)
		return err == nil && t.Header[t.Width()-1] != probabilityColumn
	}
	return t.Width() != 3 || !isText(t.Sample()[0][1])
}

// readMatrix reads up to io.EOF.
func (t *tally) readMatrix() (err error) {
	labels, shape := 0, t.list.Shape
	if t.Labelled() {
		labels = 1
	}
	wrongShape := fault.Input("the game is %s, so its distribution is a matrix of that shape, or has a header such as %s,probability and one profile a row",
		formatShape(shape), text.Printable(strings.Join(t.names.Players, ",")))
	if t.Width()-labels != shape[1] {
		return wrongShape
	}
	t.ExpectNumbers(ascending(labels, t.Width()))
	columns := ascending(0, shape[1])
	for i := 0; t.Header != nil && i < len(columns); i++ {
		if columns[i], err = t.strategies[1].find([]byte(t.Header[labels+i]), false); err != nil {
			return t.CellError(labels+i, err)
		}
	}
	for row := 0; ; row++ {
		cells, err := t.Next()
		if (err == nil && row == shape[0]) || (errors.Is(err, io.EOF) && row < shape[0]) {
			return wrongShape
		} else if err != nil {
			return err
		}
		a := row
		if labels > 0 {
			if a, err = t.strategies[0].find(cells[0], false); err != nil {
				return t.CellError(0, err)
			}
		}
		for i, b := range columns {
			p, err := t.Number(cells[labels+i])
			if err != nil {
				return t.CellError(labels+i, err)
			}
			if err := t.add([]int{a, b}, p); err != nil {
				return err
			}
		}
	}
}

// readProfiles reads up to io.EOF.
func (t *tally) readProfiles() error {
	columns, err := t.findColumns()
	if err != nil {
		return err
	}
	players := len(t.strategies)
	rows := newProfileRows(t.Table, t.strategies, columns[:players], columns[players:])
	for err == nil {
		if err = rows.next(false); err == nil {
			err = t.add(rows.profile, rows.values[0])
		}
	}
	return err
}

// findColumns returns each player's column and then the probability's: by their
// names if all are there, and otherwise in that order.
func (t *tally) findColumns() ([]int, error) {
	first, wanted := 0, append(slices.Clone(t.names.Players), probabilityColumn)
	if t.Header != nil && t.Header[0] == "" {
		first = 1
	}
	inOrder, byName := ascending(first, t.Width()), make([]int, len(wanted))
	if t.Header != nil && slices.Equal(t.Header[first:], wanted) {
		return inOrder, nil
	}
	for i, name := range wanted {
		byName[i] = slices.IndexFunc(t.Header, func(column string) bool { return strings.EqualFold(column, name) })
	}
	players := byName[:len(wanted)-1]
	if byName[len(players)] < 0 && len(inOrder) == len(wanted) { // it is the one that is left
		byName[len(players)] = inOrder[slices.IndexFunc(inOrder, func(column int) bool { return !slices.Contains(players, column) })]
	}
	switch {
	case !slices.Contains(byName, -1) && len(slices.Compact(slices.Sorted(slices.Values(byName)))) == len(byName):
		return byName, nil
	case len(inOrder) == len(wanted):
		return inOrder, nil
	}
	return nil, fault.Input("the table has %d columns, and needs one for each of the %d players and one for the probability", len(inOrder), len(players))
}

func (t *tally) add(profile []int, p float64) (err error) {
	if p < 0 {
		return t.Errorf("the probability %v is negative", p)
	}
	if t.dense != nil {
		t.dense[game.Index(t.list.Shape, profile)] += p
		return nil
	}
	list := &t.list
	list.Profiles, list.Probabilities = append(list.Profiles, slices.Clone(profile)), append(list.Probabilities, p)
	if profiles := game.CountProfiles(list.Shape); float64(len(list.Profiles)*(len(profile)+4)) > profiles {
		if t.dense, err = extend(t.dense, int(profiles), 0); err != nil {
			return err
		}
		for i, listed := range list.Profiles {
			t.dense[game.Index(t.list.Shape, listed)] += list.Probabilities[i]
		}
		list.Profiles, list.Probabilities = nil, nil
	}
	return nil
}
