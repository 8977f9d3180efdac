package gamefile

import (
	"bytes"
	"cmp"
	"errors"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A sheet is a table that is being read as a game.
type sheet struct {
	*text.Table
	draft
	options Options
	rows    int // about how many there are, or 0
	margin  int // 1 if the first column holds nothing but player 1's name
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
	if options.Layout != "long" {
		s.findMargin()
	}
	markdown, triples := s.looksLikeMarkdown(), s.holdsTriples() // reading on overwrites the sample
	switch layout := options.Layout; {
	case layout == "bimatrix", layout == "" && s.holdsPairs():
		err = s.readBimatrix()
	case layout == "" && s.margin > 0:
		err = errOneMatrix
	case layout == "long", layout == "":
		err = s.readLongTable()
	case layout == "stacked", layout == "beside", isOneMatrix(layout):
		err = s.readMatrices()
	default:
		err = fault.Input("--layout %s is for NumPy arrays, not for tables", layout)
	}
	switch {
	case markdown && errors.Is(err, fault.ErrInput):
		err = fault.Input("this looks like a Markdown table; separate the cells by tabs or semicolons, without the bars and the line of dashes")
	case triples && errors.Is(err, errOneMatrix):
		err = fault.Input("a cell may hold two payoffs, and these have more; for three players or more, give one profile a row, with a column for each strategy and each payoff")
	}
	return &s.draft, err
}

func (s *sheet) looksLikeMarkdown() bool {
	row, bar := s.Sample()[0], []byte("|")
	return bytes.HasPrefix(row[0], bar) && bytes.HasSuffix(row[len(row)-1], bar)
}

// findMargin recognises a textbook's table, with one player's name to the left
// of the rows' names and the other's above the columns'.
func (s *sheet) findMargin() {
	if s.Width() < 3 || s.Header == nil || s.Header[1] != "" {
		return
	}
	name, blanks := s.Header[0], 0
	for _, row := range s.Sample() {
		if len(row[0]) == 0 {
			blanks++
			continue
		}
		cell, err := text.CellName(string(row[0]))
		if err != nil || !isText(row[0]) || (name != "" && name != cell) {
			return
		}
		name = cell
	}
	if second := s.Sample()[0][1]; isText(second) || (blanks > 0 && isDigits(second)) {
		s.margin, s.names.Players = 1, []string{name, cmp.Or(s.Caption, "Player 2")}
	}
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

// addRow adds a strategy of player 1: its name if there is a label, and a row of each matrix.
func (s *sheet) addRow(labels [][]byte, rows ...[]float64) (err error) {
	for _, label := range labels[s.margin:] {
		name, err := text.CellName(string(label))
		if err != nil {
			return s.CellError(s.margin, err)
		}
		if err := s.RefuseTotal(label); err != nil {
			return err
		}
		s.names.Actions[0] = append(s.names.Actions[0], name)
	}
	for i, row := range rows {
		if s.payoffs[i], err = extend(s.payoffs[i], len(row), s.rows*len(row)); err != nil {
			return err
		}
		copy(s.payoffs[i][len(s.payoffs[i])-len(row):], row)
	}
	return nil
}
