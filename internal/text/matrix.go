package text

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"
)

// A Matrix reads a table of numbers row by row, without allocating. A first
// column that labels or counts the rows is set aside.
type Matrix struct {
	table  *Table
	labels int // 1 if there is a column of labels
}

// NewMatrix reads the top of a table of numbers from r's decoded text.
func NewMatrix(r io.Reader, dialect Dialect) (*Matrix, error) {
	t, err := NewTable(r, dialect)
	if err != nil {
		return nil, err
	}
	fractional := func(name string) bool { return IsValue([]byte(name)) && strings.ContainsAny(name, ".,") }
	if dialect.Header == "" && meantAsNumber(t.sample[0][0]) && slices.ContainsFunc(t.Header, fractional) {
		return nil, t.Errorf("the first cell is empty; if this row names the columns, say --header yes")
	}
	m := &Matrix{table: t}
	if t.Labelled() || t.countsRows() {
		m.labels = 1
	}
	columns := make([]int, m.Width())
	for i := range columns {
		columns[i] = m.labels + i
	}
	t.ExpectNumbers(columns)
	return m, nil
}

// countsRows reports whether the first column has a name such as "round", and rises.
func (t *Table) countsRows() bool {
	counters := []string{"round", "t", "time", "step", "period", "day", "week", "month", "year", "date", "index", "iteration"}
	if t.Width() < 2 || t.Header == nil || !slices.Contains(counters, strings.ToLower(t.Header[0])) {
		return false
	}
	previous := math.Inf(-1)
	for _, row := range t.sample {
		x, err := new(Numerals).Number(row[0])
		if err != nil || x <= previous {
			return false
		}
		previous = x
	}
	return true
}

// Width returns how many numbers a row has.
func (m *Matrix) Width() int { return m.table.Width() - m.labels }

// Names returns the names of the columns of numbers, or nil.
func (m *Matrix) Names() []string {
	if m.table.Header == nil {
		return nil
	}
	return m.table.Header[m.labels:]
}

// Errorf returns an input error at the latest row.
func (m *Matrix) Errorf(format string, args ...any) error { return m.table.Errorf(format, args...) }

// Read fills row, which has Width elements, with the next row's finite numbers.
// After the last row it returns io.EOF.
func (m *Matrix) Read(row []float64) error {
	t := m.table
	var label [1][]byte
	if !t.NextPlain(label[:m.labels], row) {
		cells, err := t.Next()
		if err != nil {
			return err
		}
		label[0] = cells[0]
		for i, cell := range cells[m.labels:] {
			if row[i], err = t.Number(cell); err != nil {
				return t.CellError(m.labels+i, err)
			}
		}
	}
	return t.RefuseTotal(label[0])
}

// RefuseTotal returns an error for the label of a spreadsheet's row of totals.
func (t *Table) RefuseTotal(label []byte) error {
	if bytes.EqualFold(label, []byte("total")) {
		return t.Errorf("this looks like a row of totals; delete it, or rename it if it is data")
	}
	return nil
}
