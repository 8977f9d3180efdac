package text

import (
	"io"
	"slices"
	"strings"
)

// A Matrix reads a table of numbers row by row, without allocating. A first
// column of labels is set aside: one that holds text or dates, has an empty
// name, or has a name such as "round".
type Matrix struct {
	table  *Table
	labels int // 1 if there is a column of labels
	label  []byte
}

// NewMatrix reads the top of a table of numbers from r's decoded text.
func NewMatrix(r io.Reader, dialect Dialect) (*Matrix, error) {
	t, err := NewTable(r, dialect)
	if err != nil {
		return nil, err
	}
	fractional := func(name string) bool { return IsValue([]byte(name)) && strings.ContainsAny(name, ".,") }
	if dialect.Header == "" && !t.textColumn && slices.ContainsFunc(t.Header, fractional) {
		return nil, t.Errorf("the first cell is empty; if this row names the columns, say --header yes")
	}
	return t.Matrix(), nil
}

// Matrix returns a reader of the table's rows as numbers. Call it before Next.
func (t *Table) Matrix() *Matrix {
	m := &Matrix{table: t}
	counters := []string{"", "round", "t", "time", "step", "period", "day", "date", "index", "iteration"}
	named := t.Header != nil && slices.Contains(counters, strings.ToLower(t.Header[0]))
	if t.Width() > 1 && (named || t.textColumn) {
		m.labels = 1
	}
	return m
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

// Label returns the latest row's label, which lasts until the next row, and
// whether the table has labels.
func (m *Matrix) Label() ([]byte, bool) { return m.label, m.labels > 0 }

// Errorf returns an input error at the latest row.
func (m *Matrix) Errorf(format string, args ...any) error { return m.table.Errorf(format, args...) }

// Read fills row, which has Width elements, with the next row's finite numbers.
// After the last row it returns io.EOF.
func (m *Matrix) Read(row []float64) error {
	if m.ReadPlain(row) {
		return nil
	}
	cells, err := m.table.Next()
	if err != nil {
		return err
	}
	return m.Parse(row, cells)
}

// Parse fills row from the cells that the table returned last.
func (m *Matrix) Parse(row []float64, cells [][]byte) (err error) {
	m.label = cells[0]
	for i, cell := range cells[m.labels:] {
		if row[i], err = m.table.Number(cell); err != nil {
			return m.table.CellError(m.labels+i, err)
		}
	}
	return nil
}

// ReadPlain reads the next row straight from the window, unless it holds more
// than unquoted numbers and separators or is not all in memory.
func (m *Matrix) ReadPlain(row []float64) bool {
	t := m.table
	buf, pos, separator, mark := t.buf, t.pos, t.Separator(), t.quickMark()
	if t.columns[t.Width()-1] >= t.Width() || mark == separator {
		return false
	}
	if m.labels > 0 {
		for buf[pos] > ' ' && buf[pos] < 0x7f && buf[pos] != separator && !opensCell[buf[pos]] {
			pos++
		}
		if buf[pos] != separator || pos == t.pos {
			return false
		}
		m.label = buf[t.pos:pos]
		pos++
	}
	after := separator
	for i := range row {
		if after != separator {
			return false
		}
		for buf[pos] == ' ' {
			pos++
		}
		x, n := scanDecimal((*[reach]byte)(buf[pos:]), mark)
		if n == 0 {
			if x, n = t.slowCell(pos); n == 0 {
				return false
			}
		}
		row[i], after = x, buf[pos+n]
		pos += n + 1
	}
	if after == '\r' && buf[pos] == '\n' {
		pos++
	} else if after != '\n' {
		return false
	}
	t.pos, t.line = pos, t.nextLine
	t.nextLine++
	return true
}

// slowCell reads a number that scanDecimal passed on, so that one of those does
// not send a whole long row the slow way.
func (t *Table) slowCell(pos int) (float64, int) {
	n := slices.IndexFunc(t.buf[pos:t.end], func(c byte) bool { return t.row.stops[c] })
	if n <= 0 {
		return 0, 0
	}
	x, err := t.Number(t.buf[pos : pos+n])
	if err != nil {
		return 0, 0
	}
	return x, n
}
