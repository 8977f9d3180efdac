package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
)

// maxColumns is the most cells in one row of a table.
const maxColumns = 1 << 20

// A Table reads the rows of a CSV file or pasted spreadsheet. It finds the
// separator, decimal mark and header, and passes over titles above the table
// and over empty rows and columns.
type Table struct {
	Header []string // the names of the columns, or nil
	// Caption is a title that stands alone just above the table, and not in its first column.
	Caption string
	Numerals

	window
	row      *splitter
	columns  []int // where in a row of the file each column of the table is
	sample   [][][]byte
	rowBytes int // the mean length of the first rows
	line     int // where the latest row starts
	nextLine int
	ends     endings
	ragged   bool
}

// NewTable reads the top of a table from r's decoded text.
func NewTable(r io.Reader, dialect Dialect) (*Table, error) {
	t, rows, err := newTable(r, dialect, false)
	if err != nil {
		return nil, err
	}
	return t, t.findTop(rows, dialect.Header)
}

// NewRagged is for rows of any lengths, which only NextRagged reads. It finds
// the separator and decimal mark, but no titles, header or columns.
func NewRagged(r io.Reader, dialect Dialect) (*Table, error) {
	t, rows, err := newTable(r, dialect, true)
	for _, row := range rows {
		for _, cell := range slices.Backward(row.cells) { // a name, which may look like a number, comes first
			t.learn(cell)
		}
	}
	return t, err
}

func newTable(r io.Reader, dialect Dialect, ragged bool) (*Table, []sampled, error) {
	if err := dialect.Check(); err != nil {
		return nil, nil, err
	}
	t := &Table{window: newWindow(r), nextLine: 1, ragged: ragged}
	rows := t.sampleRows(character(dialect.Separator))
	// Reading that was stopped still gives the whole rows before it, and then its error.
	if err := t.Err(); err != nil && (len(rows) < 2 || !stopped(err)) {
		return nil, nil, err
	}
	if len(rows) == 0 {
		return nil, nil, fault.Input("the table is empty")
	}
	if last := rows[len(rows)-1]; len(last.cells) > maxColumns {
		return nil, nil, fault.Input("line %d has more cells than the limit of %d", t.nextLine+last.line, maxColumns)
	}
	if bytes.IndexByte(t.unread()[:rows[0].next], 0) >= 0 && !slices.ContainsFunc(rows, sampled.hasValue) {
		return nil, nil, fault.Input("the file is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
	}
	t.Mark, t.doubtPoints = dialect.Mark(), t.Separator() == ';'
	return t, rows, nil
}

func stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// sampleRows chooses the separator and returns the first rows, still unread.
func (t *Table) sampleRows(separator byte) []sampled {
	if s := newSplitter('\n'); s.split(t.unread(), false) > 0 && len(s.cells) == 1 {
		if stated, ok := bytes.CutPrefix(s.cells[0], []byte("sep=")); ok && len(stated) == 1 && bytes.ContainsAny(stated, ",;|") { // Excel's hint
			separator = stated[0]
			t.pos, t.nextLine = s.split(t.unread(), false), 2
		}
	}
	for t.end < usualWindow && t.fill() {
	}
	if separator == 0 {
		separator = inferSeparator(t.unread(), t.ragged)
	}
	t.row, t.ends = newSplitter(separator), newEndings(string([]byte{separator}), "\r\n")
	for {
		rows, enough := sample(t.unread(), separator, errors.Is(t.err, io.EOF))
		if enough || t.err != nil || (len(rows) > 1 && t.end >= maxRow) {
			return rows
		}
		t.fill()
	}
}

// findTop passes over titles, reads the header and stops at the first row of data.
func (t *Table) findTop(rows []sampled, header string) error {
	width, _ := usualWidth(rows)
	top := slices.IndexFunc(rows, func(row sampled) bool { return len(row.cells) == width })
	titles, rows := rows[:top], rows[top:]
	t.line = t.nextLine + rows[0].line
	if top > 0 {
		if cells := titles[top-1].cells; len(cells) > 1 && len(bytes.Join(cells[:len(cells)-1], nil)) == 0 {
			t.Caption, _ = CellName(string(cells[len(cells)-1])) // a title need not be a sound name
		}
	}
	for column := range width {
		if slices.ContainsFunc(rows, func(row sampled) bool { return column < len(row.cells) && len(row.cells[column]) > 0 }) {
			t.columns = append(t.columns, column)
		}
	}
	names, below := t.pick(rows[0].cells), [][]byte(nil)
	if len(rows) > 1 && len(rows[1].cells) >= width {
		below = t.pick(rows[1].cells)
	}
	switch isHeader := namesColumns(names, below); {
	case header == "" && countsColumns(names, below):
		return t.Errorf("the row 0, 1, ... could be data or the names of the columns; say which with --header no or --header yes")
	case header == "yes" || (header == "" && isHeader):
		if rows = rows[1:]; len(rows) == 0 {
			return t.Errorf("there are no rows of numbers below %s", Quote(string(bytes.Join(names, []byte{t.Separator()}))))
		}
	default:
		var err error
		if names, err = t.headerAmong(titles, rows[0]); err != nil {
			return err
		}
	}
	if err := t.setHeader(names); err != nil {
		return err
	}
	for _, row := range rows {
		t.sample = append(t.sample, t.pick(row.cells))
	}
	t.rowBytes = (rows[len(rows)-1].next - rows[0].offset) / len(rows)
	t.pos += rows[0].offset
	t.nextLine += rows[0].line
	return nil
}

// headerAmong looks at the rows above a table that starts with data. The last
// may be a header without a corner, as R writes it. Otherwise each must plainly
// be a title, so that no row of data is ever dropped for having the wrong length.
func (t *Table) headerAmong(titles []sampled, first sampled) ([][]byte, error) {
	width := len(first.cells)
	for _, title := range slices.Backward(titles) {
		spaced := t.Separator() == ' '
		touches := title.next == first.offset
		values := len(slices.DeleteFunc(slices.Clone(title.cells), func(cell []byte) bool { return !IsValue(cell) }))
		switch {
		case touches && len(title.cells) == width-1 && (width > 2 || spaced) && !IsValue(first.cells[0]) && values == 0 && len(title.cells[0]) > 0:
			return t.pick(slices.Insert(title.cells, 0, nil)), nil
		case values == len(title.cells), touches && len(title.cells) > 1 && (!spaced || 2*values >= len(title.cells)):
			return nil, t.wrongWidth(width, fmt.Sprintf("line %d has %d", t.nextLine+title.line, len(title.cells)), width > len(title.cells))
		}
	}
	return nil, nil
}

func (t *Table) wrongWidth(got int, want string, tooMany bool) error {
	if tooMany && t.Separator() == ',' {
		want += `; put quotes around a cell that holds a comma, as in "3,2"`
	}
	return t.Errorf("%d cells, but %s", got, want)
}

// pick returns the cells that are in the table's columns.
func (t *Table) pick(cells [][]byte) [][]byte {
	picked := make([][]byte, len(t.columns))
	for i, column := range t.columns {
		if column < len(cells) {
			picked[i] = cells[column]
		}
	}
	return picked
}

func (t *Table) setHeader(cells [][]byte) error {
	for _, cell := range cells {
		name, err := CellName(string(cell))
		if err != nil {
			return t.Errorf("%w", err)
		}
		t.Header = append(t.Header, name)
	}
	return nil
}

// TakeHeader makes the first row the header, for a caller who knows that it is.
func (t *Table) TakeHeader() error {
	names := t.sample[0]
	if t.sample = t.sample[1:]; len(t.sample) == 0 {
		return t.Errorf("there are no rows below the header")
	}
	if _, err := t.NextRagged(); err != nil { // it is in the window, so the sample stays in place
		return err
	}
	return t.setHeader(names)
}

// Width returns the number of columns.
func (t *Table) Width() int { return len(t.columns) }

// Separator returns the byte between cells.
func (t *Table) Separator() byte { return t.row.separator }

// Sample returns the first few rows below the header, short ones filled with
// empty cells. It is for looking at before any row is read.
func (t *Table) Sample() [][][]byte { return t.sample }

// ExpectNumbers says which columns hold numbers rather than names, so that the
// sample can show their decimal mark. Call it before any row is read.
func (t *Table) ExpectNumbers(columns []int) {
	for _, row := range t.sample {
		for _, column := range columns {
			t.learn(row[column])
		}
	}
}

// Labelled reports whether the first column labels the rows: its name is empty
// or a corner such as Row \ Column, or it holds text or dates.
func (t *Table) Labelled() bool {
	numeric := slices.ContainsFunc(t.sample, func(row [][]byte) bool { return meantAsNumber(row[0]) })
	corner := t.Header != nil && (t.Header[0] == "" || strings.Contains(t.Header[0], `\`))
	return t.Width() > 1 && (!numeric || corner)
}

// RowBytes returns the mean length of the first rows.
func (t *Table) RowBytes() int { return t.rowBytes }

// Line returns the number of the line on which the latest row starts.
func (t *Table) Line() int { return t.line }

// Errorf returns an input error at the latest row.
func (t *Table) Errorf(format string, args ...any) error {
	return fault.Input("line %d: %w", t.line, fmt.Errorf(format, args...))
}

// CellError returns err as an input error at a column of the latest row.
func (t *Table) CellError(column int, err error) error {
	place := fmt.Sprintf("line %d, column %d", t.line, t.columns[column]+1)
	if t.Header != nil && t.Header[column] != "" {
		place += " (" + Quote(t.Header[column]) + ")"
	}
	return fault.Input("%s: %w", place, err)
}

// Next returns the Width trimmed cells of the next row, which last until the
// next call, or io.EOF.
func (t *Table) Next() ([][]byte, error) {
	cells, err := t.NextRagged()
	if err != nil {
		return nil, err
	}
	return cells, t.CheckWidth(cells)
}

// CheckWidth refuses a short row.
func (t *Table) CheckWidth(cells [][]byte) error {
	if len(cells) < t.Width() {
		return t.CellError(len(cells), errors.New("the row ends without this cell"))
	}
	return nil
}

// NextRagged is Next for a caller who can make sense of a short row.
func (t *Table) NextRagged() ([][]byte, error) {
	for {
		t.nextLine += t.skip(&isNewline)
		n := t.row.split(t.unread(), errors.Is(t.err, io.EOF))
		if n == 0 {
			if t.err != nil {
				return nil, t.err
			}
			t.fill()
			continue
		}
		t.pos += n
		t.line, t.nextLine = t.nextLine, t.nextLine+t.row.lines
		if len(t.row.cells) > maxColumns {
			return nil, t.Errorf("more cells than the limit of %d", maxColumns)
		}
		if t.row.openQuote {
			return nil, t.Errorf("a quote is never closed")
		}
		if !t.row.skippable() {
			return t.inColumns(t.row.cells)
		}
	}
}

var isNewline = byteSet("\n")

// inColumns removes the empty columns from a row of the file.
func (t *Table) inColumns(cells [][]byte) ([][]byte, error) {
	if t.ragged {
		return cells, nil
	}
	width := t.columns[t.Width()-1] + 1
	if len(cells) > width {
		return nil, t.wrongWidth(len(cells), fmt.Sprintf("the table has %d columns", width), true)
	}
	if width == t.Width() {
		return cells, nil
	}
	kept := cells[:0]
	for column, cell := range cells {
		if column == t.columns[len(kept)] {
			kept = append(kept, cell)
		} else if len(cell) > 0 {
			return nil, t.Errorf("%s is in column %d, which is empty in the rows above", Quote(string(cell)), column+1)
		}
	}
	return kept, nil
}
