package gamefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// matrices is a table with one number in each cell: one matrix, or the two
// players' matrices stacked or beside each other.
type matrices struct {
	*sheet
	columns []int    // that hold numbers
	labels  [][]byte // the latest row's name, if rows have them
	row     []float64

	rightLabels int // the column of the right matrix's own labels, or 0
	upperRows   int // how many came before the lower matrix's own header, or 0
}

func (s *sheet) readMatrices() error {
	m, layout := s.newMatrices(), s.options.Layout
	var err error
	for err == nil {
		if err = m.next(); err == nil {
			err = s.addRow(m.labels, m.row)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	s.actions = []int{m.rowsRead(), len(m.row)}
	for _, column := range m.columns[:min(len(m.columns), len(s.Header))] {
		s.names.Actions[1] = append(s.names.Actions[1], s.Header[column])
	}
	switch lowerRows := m.rowsRead() - m.upperRows; {
	case slices.ContainsFunc(s.names.Actions[1], func(name string) bool { return strings.EqualFold(name, "total") }):
		return fault.Input("this looks like a matrix with a column of totals; delete that, or rename it if it is data")
	case layout == "symmetric" && reordered(s.names.Actions[0], s.names.Actions[1]):
		return fault.Input("--layout symmetric needs the rows and the columns in the same order")
	case m.upperRows > 0 && lowerRows > 0 && lowerRows != m.upperRows:
		return fault.Input("the upper matrix has %d rows, and the lower %d", m.upperRows, lowerRows)
	case isOneMatrix(layout):
		return s.fromOneMatrix(s.payoffs[0], layout)
	}
	return s.fromTwoMatrices(s.payoffs[0], layout)
}

func (s *sheet) newMatrices() *matrices {
	m := &matrices{sheet: s, columns: ascending(s.margin, s.Width())}
	if n := len(m.columns); s.margin > 0 || s.Labelled() {
		if s.options.Layout == "beside" && n%2 == 0 && n > 2 {
			m.rightLabels = m.columns[n/2]
			m.columns = slices.Delete(m.columns, n/2, n/2+1)
		}
		m.columns, m.labels = m.columns[1:], make([][]byte, s.margin+1)
	}
	m.row = make([]float64, len(m.columns))
	s.ExpectNumbers(m.columns)
	s.payoffs, s.names.Actions = make([][]float64, 1), make([][]string, 2)
	return m
}

func (m *matrices) rowsRead() int { return len(m.payoffs[0]) / len(m.row) }

func (m *matrices) next() error {
	if m.NextPlain(m.labels, m.row) {
		return nil
	}
	cells, err := m.NextRagged()
	for err == nil && m.options.Layout == "stacked" && m.isHeading(cells) {
		if err = m.passHeading(cells); err == nil {
			cells, err = m.NextRagged()
		}
	}
	if err = firstError(err, m.CheckWidth(cells)); err != nil {
		return err
	}
	if left, right := cells[m.margin], cells[m.rightLabels]; m.rightLabels > 0 && !bytes.Equal(left, right) {
		return m.CellError(m.rightLabels, fmt.Errorf("the row is named %s here, and %s in the left matrix", text.Quote(string(right)), text.Quote(string(left))))
	}
	copy(m.labels, cells)
	for i, column := range m.columns {
		if m.row[i], err = m.Number(cells[column]); err != nil {
			if column == 0 && m.Header == nil && m.rowsRead() == 0 && isText(cells[0]) {
				err = fmt.Errorf("%w; if this row names the columns, leave its first cell empty", err)
			}
			return m.CellError(column, err)
		}
	}
	return nil
}

// isHeading reports whether a row is the title or header of the lower matrix.
func (m *matrices) isHeading(cells [][]byte) bool {
	same := func(name string, cell []byte) bool { return name == string(cell) }
	return !slices.ContainsFunc(cells, text.IsValue) || (m.Header != nil && slices.EqualFunc(m.Header, cells, same))
}

// passHeading holds the lower matrix's header to the upper one's.
func (m *matrices) passHeading(cells [][]byte) error {
	if m.Header == nil || len(cells) < len(m.row) {
		return nil
	}
	upper, lower := m.Header[len(m.labels):], make([]string, len(m.row))
	for i, cell := range cells[len(cells)-len(lower):] {
		lower[i], _ = text.CellName(string(cell)) // what is no name matches none
	}
	if reordered(upper, lower) {
		return m.Errorf("the lower matrix has its columns in another order than the upper")
	}
	if slices.Equal(upper, lower) {
		m.upperRows = m.rowsRead()
	}
	return nil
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

func isOneMatrix(layout string) bool {
	return layout == "zero-sum" || layout == "symmetric" || layout == "win-rate"
}

var errOneMatrix = fault.Input("one matrix A gives only the row player's payoffs; say what the other's are with --layout zero-sum (-A), --layout symmetric (A transposed) or --layout win-rate (1 - A)")

// fromOneMatrix makes a two-player game from the row player's payoffs.
func (d *draft) fromOneMatrix(a []float64, layout string) error {
	b, err := extend[float64](nil, len(a), 0)
	if err != nil {
		return err
	}
	d.payoffs = [][]float64{a, b}
	switch layout {
	case "zero-sum":
		d.layout = "one matrix, zero-sum (A, -A)"
		subtractFrom(0, b, a)
	case "win-rate":
		d.layout = "one matrix of win rates (A, 1 - A)"
		if i := slices.IndexFunc(a, func(x float64) bool { return x < 0 || x > 1 }); i >= 0 {
			return fault.Input("the win rate %v in row %d, column %d is not between 0 and 1", a[i], i/d.actions[1]+1, i%d.actions[1]+1)
		}
		subtractFrom(1, b, a)
	case "symmetric":
		d.layout = "one matrix, symmetric (A, A transposed)"
		if d.actions[0] != d.actions[1] {
			return fault.Input("--layout symmetric needs a square matrix, and this is %s", formatShape(d.actions))
		}
		order{1, 0}.over(d.actions).gather(b, a)
	}
	return nil
}
