package gamefile

import (
	"errors"
	"io"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// readMatrices reads a table with one number in each cell: one matrix, or the
// two players' matrices stacked or beside each other.
func (s *sheet) readMatrices() error {
	layout, labelled := s.options.Layout, s.Labelled()
	columns := ascending(0, s.Width())
	if labelled {
		if layout == "beside" && s.Width()%2 == 0 && s.Width() > 2 { // each has its own labels
			columns = slices.Delete(columns, s.Width()/2, s.Width()/2+1)
		}
		columns = columns[1:]
	}
	s.ExpectNumbers(columns)
	s.payoffs, s.names.Actions = make([][]float64, 1), make([][]string, 2)
	labels, row := make([][]byte, columns[0]), make([]float64, len(columns))
	var err error
	for err == nil {
		if err = s.nextMatrixRow(labels, row, columns); err == nil {
			err = s.addRow(labels, row)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	all := s.payoffs[0]
	s.actions = []int{len(all) / len(row), len(row)}
	for _, column := range columns[:min(len(columns), len(s.Header))] {
		s.names.Actions[1] = append(s.names.Actions[1], s.Header[column])
	}
	if isOneMatrix(layout) {
		return s.fromOneMatrix(all, layout)
	}
	return s.fromTwoMatrices(all, layout)
}

func (s *sheet) nextMatrixRow(labels [][]byte, row []float64, columns []int) error {
	if s.NextPlain(labels, row) {
		return nil
	}
	cells, err := s.NextRagged()
	for err == nil && s.options.Layout == "stacked" && s.startsMatrix(cells) {
		cells, err = s.NextRagged()
	}
	if err = firstError(err, s.CheckWidth(cells)); err != nil {
		return err
	}
	copy(labels, cells)
	for i, column := range columns {
		if row[i], err = s.Number(cells[column]); err != nil {
			return s.CellError(column, err)
		}
	}
	return nil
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
