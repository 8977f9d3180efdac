package text

import (
	"bytes"
	"slices"
)

// NextPlain is the fast way to read a row that is labels followed by numbers,
// together Width. It reads nothing and returns false, leaving the row to Next,
// unless the row is unquoted, free of errors and all in memory.
func (t *Table) NextPlain(labels [][]byte, row []float64) bool {
	buf, separator, mark := t.buf, t.Separator(), t.quickMark()
	pos, ok := t.startRow(labels, len(row))
	if !ok || mark == separator {
		return false
	}
	for {
		n, next := scanRun(row, buf, pos, &t.ends, mark)
		if n == 0 {
			if row[0], next = t.slowCell(pos); next == pos {
				return false
			}
			n = 1
		}
		if row, pos = row[n:], next; len(row) == 0 {
			return t.endRow(pos)
		} else if buf[pos-1] != separator {
			return false
		}
	}
}

var inPair = newEndings(",; ", `")`)

// NextPairs is NextPlain for cells that each hold two numbers, in quotes or
// brackets or both. Their decimal mark is that of numerals.
func (t *Table) NextPairs(labels [][]byte, first, second []float64, numerals *Numerals) bool {
	buf, separator := t.buf, t.Separator()
	pos, ok := t.startRow(labels, len(first))
	if !ok || numerals.Mark == ',' {
		return false
	}
	for i := range first {
		start := pos
		if buf[pos] == '"' {
			pos++
		}
		closing := buf[start]
		if buf[pos] == '(' {
			pos, closing = pos+1, ')'
		}
		var pair [2]float64
		n, next := scanRun(pair[:], buf, pos, &inPair, numerals.quickMark())
		if pos == start || n < 2 || buf[next-1] != closing {
			return false
		}
		if pos-start == 2 {
			if buf[next] != '"' {
				return false
			}
			next++
		}
		if first[i], second[i], pos = pair[0], pair[1], next+1; i+1 < len(first) && buf[next] != separator {
			return false
		}
	}
	return t.endRow(pos)
}

// startRow reads the labels of a row that should have that many cells more.
func (t *Table) startRow(labels [][]byte, more int) (pos int, ok bool) {
	buf, pos, separator := t.buf, t.pos, t.Separator()
	if width := len(labels) + more; width != t.Width() || t.columns[width-1] != width-1 {
		return 0, false
	}
	for i := range labels {
		start := pos
		for buf[pos] >= ' ' && buf[pos] != separator {
			pos++
		}
		label := buf[start:pos]
		if len(label) > 0 && (mayBeSpace(label[0]) || mayBeSpace(label[len(label)-1])) {
			label = bytes.TrimSpace(label)
		}
		if buf[pos] != separator || len(label) == 0 || opensCell[label[0]] {
			return 0, false
		}
		labels[i] = label
		pos++
	}
	return pos, true
}

// endRow moves on to pos, if the byte before it starts the end of a line.
func (t *Table) endRow(pos int) bool {
	if t.buf[pos-1] == '\r' && t.buf[pos] == '\n' {
		pos++
	} else if t.buf[pos-1] != '\n' {
		return false
	}
	t.pos, t.line = pos, t.nextLine
	t.nextLine++
	return true
}

// slowCell reads a number that scanRun passed on, so that one of those does not
// send a whole long row the slow way. It returns pos if it fails too.
func (t *Table) slowCell(pos int) (x float64, next int) {
	n := slices.IndexFunc(t.buf[pos:t.end], func(c byte) bool { return t.row.stops[c] })
	if n <= 0 {
		return 0, pos
	}
	x, err := t.Number(bytes.TrimSpace(t.buf[pos : pos+n]))
	if err != nil {
		return 0, pos
	}
	return x, pos + n + 1
}
