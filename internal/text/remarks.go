package text

import (
	"errors"
	"slices"
)

// A Remarked reads the numbers of a [Matrix] that may have named columns of text, such as remarks, among them.
type Remarked struct {
	*Matrix
	numeric []bool
	names   []string
	// Remarks names the columns that are passed over.
	Remarks []string
}

// PassRemarks sets aside each named column whose first rows hold text and no number. Call it before any row is read.
func (m *Matrix) PassRemarks() *Remarked {
	r := &Remarked{Matrix: m}
	for i, name := range m.Names() {
		holds := func(kind func([]byte) bool) bool {
			return slices.ContainsFunc(m.table.sample, func(row [][]byte) bool { return kind(row[m.labels+i]) })
		}
		numeric := holds(meantAsNumber) || !holds(func(cell []byte) bool { return len(cell) > 0 })
		if r.numeric = append(r.numeric, numeric); numeric {
			r.names = append(r.names, name)
		} else {
			r.Remarks = append(r.Remarks, name)
		}
	}
	if r.names == nil { // with no numbers at all, reading says what is wrong
		r.names, r.Remarks = m.Names(), nil
	}
	return r
}

// Width returns how many numbers a row has.
func (r *Remarked) Width() int { return r.Matrix.Width() - len(r.Remarks) }

// Names returns the names of the columns of numbers, or nil.
func (r *Remarked) Names() []string { return r.names }

// Read is [Matrix.Read]. It refuses a number among the remarks, which may have been a column of numbers after all.
func (r *Remarked) Read(row []float64) error {
	if r.Remarks == nil {
		return r.Matrix.Read(row)
	}
	t := r.table
	cells, err := t.NextRagged()
	if err != nil {
		return err
	}
	for i, numeric := range r.numeric {
		var cell []byte
		if column := r.labels + i; column < len(cells) {
			cell = cells[column]
		}
		switch {
		case numeric:
			row[0], err = t.Number(cell)
			row = row[1:]
		case meantAsNumber(cell):
			err = errors.New("a number in a column that began with text")
		}
		if err != nil {
			return t.CellError(r.labels+i, err)
		}
	}
	return t.RefuseTotal(cells[0])
}
