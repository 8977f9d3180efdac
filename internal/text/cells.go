package text

import (
	"bytes"
	"unicode/utf8"
)

// A splitter cuts rows into cells by RFC 4180, with two liberties that
// hand-typed tables need: space around a cell is dropped, and numbers in
// brackets, such as (3, 2), are one cell.
type splitter struct {
	separator byte // a space stands for any run of spaces and tabs
	stops     [256]bool
	blank     [256]bool
	cells     [][]byte // of the latest row, without trailing empty ones
	lines     int      // that the latest row took up
	openQuote bool     // the latest row ran to the end of the input inside quotes
}

func newSplitter(separator byte) *splitter {
	s := &splitter{separator: separator, stops: byteSet("\r\n"), blank: byteSet(" \t")}
	s.stops[separator] = true
	if separator == ' ' {
		s.stops['\t'] = true
	} else {
		s.blank[separator] = false
	}
	return s
}

// split reads the row that data starts with and returns its length, which is 0
// if the row may go on past the end of data. It gives up after too many cells.
func (s *splitter) split(data []byte, atEnd bool) int {
	cells, filled := s.cells[:0], 0
	s.lines, s.openQuote = 1, false
	i := 0
	for ; ; i++ {
		for i < len(data) && s.blank[data[i]] {
			i++
		}
		start := i
		if i < len(data) && opensCell[data[i]] {
			i += s.enclosed(data[i:])
		}
		closed := i
		for i < len(data) && !s.stops[data[i]] {
			i++
		}
		cell := data[start:i]
		if closed > start && cell[0] == '"' {
			cell = unquote(cell, closed-start)
		}
		if n := len(cell); n > 0 && (mayBeSpace(cell[0]) || mayBeSpace(cell[n-1])) {
			cell = bytes.TrimSpace(cell)
		}
		if cells = append(cells, cell); len(cells) > maxColumns {
			s.cells = cells
			return len(data)
		}
		if len(cell) > 0 {
			filled = len(cells)
		}
		if i == len(data) || data[i] == '\n' || data[i] == '\r' {
			break
		}
	}
	s.cells = cells[:filled]
	switch rest := data[i:]; {
	case len(rest) > 1 && rest[0] == '\r' && rest[1] == '\n':
		return i + 2
	case len(rest) > 1 || (len(rest) == 1 && rest[0] == '\n'):
		return i + 1
	case atEnd:
		return len(data)
	}
	return 0
}

var (
	opensCell  = byteSet(`"([`)
	inBrackets = byteSet("0123456789+-−–.,;/eE ")
)

func mayBeSpace(c byte) bool { return c <= ' ' || c >= utf8.RuneSelf }

// enclosed returns the length of the quoted text or bracketed numbers that data
// starts with, or 0 for a bracket that holds anything else.
func (s *splitter) enclosed(data []byte) int {
	i := 1
	if data[0] != '"' {
		for i < len(data) && inBrackets[data[i]] {
			i++
		}
		if i < len(data) && (data[i] == ')' || data[i] == ']') {
			return i + 1
		}
		return 0
	}
	for ; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\n':
			s.lines++
		case c != '"':
		case i+1 < len(data) && data[i+1] == '"':
			i++
		default:
			return i + 1
		}
	}
	s.openQuote = true
	return len(data)
}

// unquote returns the text of a cell whose first n bytes are in quotes. A cell
// that goes on after them is taken as it stands.
func unquote(cell []byte, n int) []byte {
	if n < 2 || (n < len(cell) && len(bytes.TrimSpace(cell[n:])) > 0) {
		return cell
	}
	if cell = cell[1 : n-1]; bytes.IndexByte(cell, '"') >= 0 {
		return bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell
}
