package text

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/internal/fault"
)

// A Dialect settles what a table leaves in doubt. Its fields hold the values of
// the options --separator, --decimal and --header; an empty one is inferred.
type Dialect struct {
	Separator string // "comma", "semicolon", "tab" or "space"
	Decimal   string // "point" or "comma"
	Header    string // "yes" or "no": whether the first row holds names
}

// Check refuses values that are not among the choices.
func (d Dialect) Check() error {
	switch {
	case !slices.Contains([]string{"", "comma", "semicolon", "tab", "space"}, d.Separator):
		return fault.Input("--separator is comma, semicolon, tab or space, not %s", Quote(d.Separator))
	case !slices.Contains([]string{"", "point", "comma"}, d.Decimal):
		return fault.Input("--decimal is point or comma, not %s", Quote(d.Decimal))
	case !slices.Contains([]string{"", "yes", "no"}, d.Header):
		return fault.Input("--header is yes or no, not %s", Quote(d.Header))
	}
	return nil
}

// Mark returns the decimal mark, or 0 if it is left to be inferred.
func (d Dialect) Mark() byte { return character(d.Decimal) }

func character(name string) byte {
	return map[string]byte{"comma": ',', "semicolon": ';', "tab": '\t', "space": ' ', "point": '.'}[name]
}

// sampleIsFull says when enough rows have been seen to infer a table's form.
func sampleIsFull(rows, lines, bytes int) bool {
	return rows >= 50 || (rows >= 6 && bytes >= 64<<10) || (rows >= 3 && bytes >= 1<<20) || lines-rows > maxGap
}

// maxGap is the most empty lines above a table, or among its first rows, that are looked past.
const maxGap = 1 << 20

// A sampled row is one that is not empty.
type sampled struct {
	cells        [][]byte
	line         int // counted from the start of the sample
	offset, next int // where it starts and ends
}

func (row sampled) hasValue() bool { return slices.ContainsFunc(row.cells, IsValue) }

// sample splits the first rows of data, and reports whether they are enough.
func sample(data []byte, separator byte, atEnd bool) (rows []sampled, enough bool) {
	s := newSplitter(separator)
	for offset, line := 0, 0; !sampleIsFull(len(rows), line, offset); line += s.lines {
		n := s.split(data[offset:], atEnd)
		if n == 0 {
			return rows, atEnd
		}
		if !s.skippable() {
			rows = append(rows, sampled{slices.Clone(s.cells), line, offset, offset + n})
		}
		if offset += n; len(s.cells) > maxColumns {
			break
		}
	}
	return rows, true
}

// skippable reports whether the latest row is empty or a Markdown code fence.
func (s *splitter) skippable() bool {
	return len(s.cells) == 0 || (len(s.cells) == 1 && bytes.HasPrefix(s.cells[0], []byte("```")))
}

// usualWidth returns the most common number of cells, and how many rows have
// it. A tie goes to the later rows, as titles come first.
func usualWidth(rows []sampled) (width, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		w := len(row.cells)
		if counts[w]++; counts[w] >= count {
			width, count = w, counts[w]
		}
	}
	return width, count
}

// inferSeparator picks the separator that gives the most rows one width (or, if
// they are ragged, splits the most) and, of equals, leaves the fewest quotes in cells.
func inferSeparator(data []byte, ragged bool) byte {
	best, bestCount, bestQuotes := byte(' '), 0, 0
	for _, separator := range []byte("\t;,") {
		if bytes.IndexByte(data, separator) < 0 {
			continue
		}
		rows, _ := sample(data, separator, true)
		all := len(rows)
		rows = slices.DeleteFunc(rows, func(row sampled) bool { return len(row.cells) < 2 })
		inData := slices.ContainsFunc(rows, sampled.hasValue)
		if 2*len(rows) <= all && (!inData || 4*len(rows) <= all) {
			continue // only titles have it
		}
		quotes := 0
		for _, row := range rows {
			quotes += bytes.Count(bytes.Join(row.cells, nil), []byte{'"'})
		}
		count := len(rows)
		if !ragged {
			_, count = usualWidth(rows)
		}
		if count > bestCount || (count == bestCount && quotes < bestQuotes) {
			best, bestCount, bestQuotes = separator, count, quotes
		}
	}
	if best == ',' && commasAreInsideCells(data) {
		return ' '
	}
	return best
}

// commasAreInsideCells recognises rows such as 3,2 0,0 and Up (3,2) (0,0).
func commasAreInsideCells(data []byte) bool {
	rows, _ := sample(data, ' ', true)
	if len(rows) == 0 {
		return false
	}
	cells := rows[len(rows)-1].cells
	if !IsValue(cells[0]) && !bytes.Contains(cells[0], []byte{','}) {
		cells = cells[1:]
	}
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell []byte) bool {
		return !IsValue(cell) || bytes.Count(cell, []byte{','}) != 1 || cell[0] == ',' || cell[len(cell)-1] == ','
	})
}

// namesColumns reports whether row is a header, given the row below it.
func namesColumns(row, below [][]byte) bool {
	if len(row) > 1 && len(row[0]) == 0 && len(below) > 0 && len(below[0]) > 0 {
		return true // an empty corner
	}
	names := 0
	for i, cell := range row {
		if i < len(below) && !IsValue(below[i]) {
			continue
		}
		if IsValue(cell) {
			return false
		}
		if len(cell) > 0 {
			names++
		}
	}
	return names > 0 || !slices.ContainsFunc(row, IsValue)
}

// countsColumns reports whether row may well be the 0, 1, 2, ... that pandas
// writes above columns without names.
func countsColumns(row, below [][]byte) bool {
	for i, cell := range row {
		if string(cell) != strconv.Itoa(i) {
			return false
		}
	}
	whole := func(cell []byte) bool { return !bytes.ContainsAny(cell, ".,e") }
	return len(row) > 1 && len(below) > 0 && (len(row) >= 4 || !slices.ContainsFunc(below, whole))
}
