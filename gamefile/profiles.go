package gamefile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// profileRows reads the rows of a long table, of a game or a distribution.
type profileRows struct {
	profile []int     // of the latest row
	values  []float64 // likewise

	table                         *text.Table
	strategies                    []strategyList
	strategyColumns, valueColumns []int
	labels                        [][]byte // the cells before the values, if those are last and in order
}

func newProfileRows(t *text.Table, strategies []strategyList, strategyColumns, valueColumns []int) *profileRows {
	r := &profileRows{
		profile: make([]int, len(strategies)), values: make([]float64, len(valueColumns)),
		table: t, strategies: strategies, strategyColumns: strategyColumns, valueColumns: valueColumns,
	}
	t.ExpectNumbers(valueColumns)
	if slices.Equal(valueColumns, ascending(valueColumns[0], t.Width())) {
		r.labels = make([][]byte, valueColumns[0])
	}
	return r
}

// next reads a row, or returns io.EOF. With add, strategies need not be known yet.
func (r *profileRows) next(add bool) (err error) {
	cells, plain := r.labels, r.table.NextPlain(r.labels, r.values)
	if !plain {
		if cells, err = r.table.Next(); err != nil {
			return err
		}
	}
	for player, column := range r.strategyColumns {
		if r.profile[player], err = r.strategies[player].find(cells[column], add); err != nil {
			return r.table.CellError(column, err)
		}
	}
	for i := 0; !plain && i < len(r.values); i++ {
		if r.values[i], err = r.table.Number(cells[r.valueColumns[i]]); err != nil {
			return r.table.CellError(r.valueColumns[i], err)
		}
	}
	return nil
}

// A strategyList numbers one player's strategies in the order of their first appearance.
type strategyList struct {
	names  []string
	cells  []string // how each is written in a table
	number map[string]int
	latest int
}

func (l *strategyList) find(cell []byte, add bool) (int, error) {
	// In a sorted table a row has the last row's strategy, the next, or the first.
	for _, a := range [...]int{l.latest, l.latest + 1, 0} {
		if a < len(l.cells) && sameText(l.cells[a], cell) {
			l.latest = a
			return a, nil
		}
	}
	if a, ok := l.number[string(cell)]; ok {
		l.latest = a
		return a, nil
	}
	if len(cell) == 0 {
		return 0, errors.New("the strategy's name is missing")
	}
	name, err := text.CellName(string(cell))
	if err != nil {
		return 0, err
	}
	a, ok := l.number[text.Inert(name)]
	if !ok && !add {
		return 0, fmt.Errorf("the player has no strategy %s", text.Quote(name))
	} else if !ok {
		a = l.add(name)
	}
	l.number[string(cell)] = a
	return a, nil
}

// sameText spares a call for the short names that most tables have.
func sameText(name string, cell []byte) bool {
	if len(name) != len(cell) {
		return false
	}
	for i, c := range cell {
		if name[i] != c {
			return false
		}
	}
	return true
}

func (l *strategyList) add(name string) int {
	if l.number == nil {
		l.number = map[string]int{}
	}
	l.number[text.Inert(name)] = len(l.names)
	l.names, l.cells = append(l.names, name), append(l.cells, text.Inert(name))
	return len(l.names) - 1
}

// lookAlikes finds two names that differ only in case or punctuation.
func (l *strategyList) lookAlikes() (a, b string, found bool) {
	first := map[string]string{}
	for _, name := range l.names {
		if text.IsValue([]byte(name)) {
			continue
		}
		key := strings.Join(words(name), "")
		if other, ok := first[key]; ok && key != "" {
			return other, name, true
		}
		first[key] = name
	}
	return "", "", false
}

// profileWriter writes the strategy columns of a long table.
type profileWriter struct {
	output
	cells [][]string // each with its comma
}

// newProfileWriter writes the header: the players, then the columns of values.
func newProfileWriter(w io.Writer, names game.Names, values []string) *profileWriter {
	p := &profileWriter{output: output{w: w}}
	for _, name := range slices.Concat(names.Players, values) {
		p.printf("%s,", text.Cell(name))
	}
	p.endLine()
	for _, strategies := range names.Actions {
		cells := make([]string, len(strategies))
		for a, name := range strategies {
			cells[a] = text.Cell(name) + ","
		}
		p.cells = append(p.cells, cells)
	}
	return p
}

func (p *profileWriter) startRow(profile []int) {
	for player, a := range profile {
		p.buf = append(p.buf, p.cells[player][a]...)
	}
}
