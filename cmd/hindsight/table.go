package main

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/hindsight/hindsight/internal/text"
)

// A table aligns cells by their width on a terminal, which tabwriter does not know.
type table struct {
	// labels is the number of leading columns that are set flush left; numbers go flush right.
	labels int
	// prose sets the last column flush left too.
	prose bool
	rows  [][]string
}

// add appends a row. The cells may hold any text.
func (t *table) add(cells ...string) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		row[i] = text.Printable(cell)
	}
	t.rows = append(t.rows, row)
}

func (t *table) widths() []int {
	var widths []int
	for _, row := range t.rows {
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], uniseg.StringWidth(cell))
		}
	}
	return widths
}

func (t *table) width() (total int) {
	for _, width := range t.widths() {
		total += width + len(gutter)
	}
	return total - len(gutter)
}

const gutter = "  "

func (s *shell) printTable(t *table) {
	widths := t.widths()
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for column, cell := range row {
			padding := strings.Repeat(" ", widths[column]-uniseg.StringWidth(cell))
			if column < t.labels || (t.prose && column == len(widths)-1) {
				cells[column] = cell + padding
			} else {
				cells[column] = padding + cell
			}
		}
		s.printf("%s\n", strings.TrimRight(strings.Join(cells, gutter), " "))
	}
}
