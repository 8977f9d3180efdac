package gamefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// holdsPairs is not misled by a long table, which may have a pair as a name, or
// a decimal comma in its last column.
func (s *sheet) holdsPairs() bool {
	return slices.ContainsFunc(s.Sample(), func(row [][]byte) bool {
		last := len(row) - 1
		return isPair(row[min(1+s.margin, last)]) && (isPair(row[last]) || !text.IsValue(row[last]))
	})
}

// holdsTriples reports whether the first row ends in a cell such as 1,2,3, which is no number with grouped thousands.
func (s *sheet) holdsTriples() bool {
	cell := s.Sample()[0][s.Width()-1]
	_, err := (&text.Numerals{Mark: '.'}).Number(cell)
	return err != nil && text.IsValue(cell) && !isPair(cell) && bytes.Count(cell, []byte{','}) >= 2
}

// A bimatrix is a table whose cells hold both players' payoffs.
type bimatrix struct {
	*sheet
	labels   [][]byte // the latest row's margin and name, if rows have them
	row      [2][]float64
	numerals text.Numerals // not the table's, to which 3,2 shows a decimal comma
	inDoubt  bool          // every cell so far could be one number
}

func (s *sheet) readBimatrix() error {
	noPairs := func([]byte) bool { return !slices.ContainsFunc(s.Sample()[0], isPair) }
	if err := takeHeaderIf(s.Table, s.options.Dialect, noPairs); err != nil {
		return err
	}
	b := &bimatrix{sheet: s, inDoubt: s.options.Layout == "" && s.Separator() != ',' && s.options.Dialect.Decimal != "point"}
	b.numerals.Mark = s.options.Dialect.Mark()
	startsWithPair := func(row [][]byte) bool { return isPair(row[0]) }
	if s.margin > 0 || s.Width() > 1 && ((s.Header != nil && s.Header[0] == "") || !slices.ContainsFunc(s.Sample(), startsWithPair)) {
		b.labels = make([][]byte, s.margin+1)
	}
	columns := s.Width() - len(b.labels)
	b.row = [2][]float64{make([]float64, columns), make([]float64, columns)}
	s.payoffs, s.names.Actions = make([][]float64, 2), make([][]string, 2)
	var err error
	for err == nil {
		if err = b.next(); err == nil {
			err = s.addRow(b.labels, b.row[:]...)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if b.inDoubt {
		return fault.Input("a cell such as 3,2 could be two payoffs, or one number with a decimal comma; say --layout bimatrix for the first, or --layout zero-sum, symmetric or win-rate for the second")
	}
	s.actions, s.layout = []int{len(s.payoffs[0]) / columns, columns}, "bimatrix (rows are player 1, whose payoff is first in each cell)"
	if s.Header != nil {
		s.names.Actions[1] = s.Header[len(b.labels):]
	}
	return nil
}

func (b *bimatrix) next() error {
	if !b.inDoubt && b.NextPairs(b.labels, b.row[0], b.row[1], &b.numerals) {
		return nil
	}
	cells, err := b.Next()
	if err != nil {
		return err
	}
	for i, cell := range cells[copy(b.labels, cells):] {
		if b.row[0][i], b.row[1][i], err = readPair(cell, &b.numerals); err != nil {
			if b.inDoubt && text.IsValue(cell) {
				err = fmt.Errorf("%w; if each cell is one number, %w", err, errOneMatrix)
			}
			return b.CellError(len(b.labels)+i, err)
		}
		b.inDoubt = b.inDoubt && isDecimalWithComma(cell)
	}
	return nil
}

func isDecimalWithComma(cell []byte) bool {
	_, err := (&text.Numerals{Mark: ','}).Number(cell)
	return err == nil
}

func isPair(cell []byte) bool {
	first, second, ok := splitPair(cell)
	return ok && text.IsValue(first) && text.IsValue(second)
}

// splitPair cuts 3,2 or (3, 2) or 3;2 or 3 2 or 3 \ 2 in two. The comma comes
// last, so that the other forms may hold decimal commas.
func splitPair(cell []byte) (first, second []byte, ok bool) {
	if n := len(cell); n > 2 && ((cell[0] == '(' && cell[n-1] == ')') || (cell[0] == '[' && cell[n-1] == ']')) {
		cell = bytes.TrimSpace(cell[1 : n-1])
	}
	cut, rank := -1, 0
	for i, c := range cell {
		if c-'-' <= '9'-'-' { // digits and the like
			continue
		}
		r := 0
		switch {
		case c == ';' || c == '\\' || c == '|':
			r = 4
		case c == ',' && i > 0 && i+1 < len(cell) && (cell[i-1] == ' ' || cell[i+1] == ' '):
			r = 3
		case c == ' ' && cell[i-1] != '/' && cell[i+1] != '/':
			r = 2
		case c == ',' && rank == 1:
			cut = -1 // which of two commas is anybody's guess
		case c == ',':
			r = 1
		}
		if r > rank {
			cut, rank = i, r
		}
	}
	if cut < 0 {
		return nil, nil, false
	}
	return bytes.TrimSpace(cell[:cut]), bytes.TrimSpace(cell[cut+1:]), true
}

func readPair(cell []byte, numerals *text.Numerals) (a, b float64, err error) {
	first, second, ok := splitPair(cell)
	if !ok {
		return 0, 0, fmt.Errorf(`%s is not two payoffs, such as "3,2" or (3; 2)`, text.Quote(string(cell)))
	}
	if a, err = numerals.Number(first); err != nil {
		return 0, 0, err
	}
	b, err = numerals.Number(second)
	return a, b, err
}
