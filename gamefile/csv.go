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

// A sheet is a table that is being read as a game.
type sheet struct {
	*text.Table
	draft
	options Options
	rows    int // about how many there are, or 0
}

func readCSV(in *input, options Options) (*draft, error) {
	t, err := text.NewTable(in, options.Dialect)
	if err != nil {
		return nil, err
	}
	s := &sheet{Table: t, options: options}
	if in.size > 0 {
		s.rows = int(in.size/int64(t.RowBytes()))*5/4 + 1
	}
	switch layout := options.Layout; {
	case layout == "bimatrix", layout == "" && s.holdsPairs():
		err = s.readBimatrix()
	case layout == "long", layout == "":
		err = s.readLongTable()
	case layout == "stacked", layout == "beside", isOneMatrix(layout):
		err = s.readMatrices()
	default:
		err = fault.Input("--layout %s is for NumPy arrays, not for tables", layout)
	}
	return &s.draft, err
}

// takeHeaderIf takes the first row as the header when there is none so far, the
// user has not ruled one out, and the row's last cell is a name.
func takeHeaderIf(t *text.Table, dialect Dialect, isName func(cell []byte) bool) error {
	if t.Header == nil && dialect.Header == "" && isName(t.Sample()[0][t.Width()-1]) {
		return t.TakeHeader()
	}
	return nil
}

func isText(cell []byte) bool { return len(cell) > 0 && !text.IsValue(cell) }

// addRowName takes the latest row's label as the name of one of player 1's strategies.
func (s *sheet) addRowName(names []string, label []byte) ([]string, error) {
	if err := s.RefuseTotal(label); err != nil {
		return nil, err
	}
	name, err := text.CellName(string(label))
	if err != nil {
		return nil, s.CellError(0, err)
	}
	return append(names, name), nil
}

// holdsPairs looks at the second column too, as a long table may end in a decimal comma.
func (s *sheet) holdsPairs() bool {
	return slices.ContainsFunc(s.Sample(), func(row [][]byte) bool {
		last := len(row) - 1
		return isPair(row[last]) && isPair(row[min(1, last)])
	})
}

// readBimatrix reads a table whose cells hold both players' payoffs.
func (s *sheet) readBimatrix() error {
	notPair := func(cell []byte) bool { return !slices.ContainsFunc(s.Sample()[0], isPair) }
	if err := takeHeaderIf(s.Table, s.options.Dialect, notPair); err != nil {
		return err
	}
	labels := 0
	if s.Width() > 1 && ((s.Header != nil && s.Header[0] == "") || !slices.ContainsFunc(s.Sample(), func(row [][]byte) bool { return isPair(row[0]) })) {
		labels = 1
	}
	columns := s.Width() - labels
	var rowNames []string
	var numerals text.Numerals
	// Outside comma-separated files, 3,2 may be one number.
	inDoubt := s.options.Layout == "" && s.Separator() != ',' && s.options.Dialect.Decimal != "point"
	s.payoffs = make([][]float64, 2)
	for {
		cells, err := s.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if labels > 0 {
			if rowNames, err = s.addRowName(rowNames, cells[0]); err != nil {
				return err
			}
		}
		start := len(s.payoffs[0])
		for player := range s.payoffs {
			if s.payoffs[player], err = extend(s.payoffs[player], columns, s.rows*columns); err != nil {
				return err
			}
		}
		for i, cell := range cells[labels:] {
			if s.payoffs[0][start+i], s.payoffs[1][start+i], err = readPair(cell, &numerals); err != nil {
				if inDoubt && text.IsValue(cell) {
					err = fmt.Errorf("%w; if each cell is one number, %w", err, errOneMatrix)
				}
				return s.CellError(labels+i, err)
			}
			inDoubt = inDoubt && isDecimalWithComma(cell)
		}
	}
	if inDoubt {
		return fault.Input("a cell such as 3,2 could be two payoffs, or one number with a decimal comma; say --layout bimatrix for the first, or --layout zero-sum, symmetric or win-rate for the second")
	}
	s.actions, s.layout = []int{len(s.payoffs[0]) / columns, columns}, "bimatrix (rows are player 1, whose payoff is first in each cell)"
	s.names.Actions = [][]string{rowNames, nil}
	if s.Header != nil {
		s.names.Actions[1] = s.Header[labels:]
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

// readMatrices reads a table with one number in each cell: one matrix, or the
// two players' matrices stacked or beside each other.
func (s *sheet) readMatrices() error {
	layout, labelled := s.options.Layout, s.Labelled()
	columns := ascending(0, s.Width())
	if labelled {
		if layout == "beside" && s.Width()%2 == 0 { // each has its own labels
			columns = slices.Delete(columns, s.Width()/2, s.Width()/2+1)
		}
		columns = columns[1:]
	}
	var all []float64
	var rowNames []string
	row := make([]float64, len(columns))
	for {
		label, err := s.nextMatrixRow(row, columns)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if labelled {
			if rowNames, err = s.addRowName(rowNames, label); err != nil {
				return err
			}
		}
		if all, err = extend(all, len(row), s.rows*len(row)); err != nil {
			return err
		}
		copy(all[len(all)-len(row):], row)
	}
	s.actions, s.names.Actions = []int{len(all) / len(row), len(row)}, [][]string{rowNames, nil}
	for _, column := range columns[:min(len(columns), len(s.Header))] {
		s.names.Actions[1] = append(s.names.Actions[1], s.Header[column])
	}
	if isOneMatrix(layout) {
		return s.fromOneMatrix(all, layout)
	}
	return s.fromTwoMatrices(all, layout)
}

func (s *sheet) nextMatrixRow(row []float64, columns []int) (label []byte, err error) {
	if labels := [1][]byte{}; s.NextPlain(labels[:columns[0]], row) {
		return labels[0], nil
	}
	for {
		cells, err := s.NextRagged()
		if err != nil {
			return nil, err
		}
		if s.options.Layout == "stacked" && s.startsMatrix(cells) {
			continue
		}
		if len(cells) < s.Width() {
			return nil, s.CellError(len(cells), errors.New("the row ends without this cell"))
		}
		for i, column := range columns {
			if row[i], err = s.Number(cells[column]); err != nil {
				return nil, s.CellError(column, err)
			}
		}
		return cells[0], nil
	}
}

// startsMatrix reports whether a row is the title or header of the lower matrix.
func (s *sheet) startsMatrix(cells [][]byte) bool {
	same := func(name string, cell []byte) bool { return name == string(cell) }
	return !slices.ContainsFunc(cells, text.IsValue) || (s.Header != nil && slices.EqualFunc(s.Header, cells, same))
}

// fromTwoMatrices halves a table along its rows or its columns.
func (d *draft) fromTwoMatrices(all []float64, layout string) error {
	axis, along := 0, "rows"
	if layout == "beside" {
		axis, along = 1, "columns"
	}
	if d.actions[axis]%2 != 0 || len(all) == 0 {
		return fault.Input("--layout %s needs two matrices of one shape, but there are %d %s", layout, d.actions[axis], along)
	}
	d.actions[axis] /= 2
	if names := d.names.Actions[axis]; names != nil {
		d.names.Actions[axis] = names[:d.actions[axis]]
		if !slices.Equal(d.names.Actions[axis], names[d.actions[axis]:]) {
			return fault.Input("the two matrices have different names for their %s", along)
		}
	}
	d.layout = "two matrices, player 1's above player 2's"
	if layout == "beside" {
		d.layout = "two matrices, player 1's to the left of player 2's"
		apart, err := extend[float64](nil, len(all), 0)
		if err != nil {
			return err
		}
		order{1, 0, 2}.over([]int{2, d.actions[0], d.actions[1]}).scatter(apart, all)
		all = apart
	}
	d.split(all)
	return nil
}
