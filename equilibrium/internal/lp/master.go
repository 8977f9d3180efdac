package lp

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// master is the part of a program that is held in a tableau. It has the form
//
//	maximise (c + 1)·x  subject to  (A + shift) x <= limit,  sum(x) <= 1,  x >= 0
//
// in which x = 0 is feasible, so there is no first phase and no big penalty.
// With no shift and no limit the constraints are a cone, and the 1 added to c
// drives sum(x) to 1. With shift 2 and limit 1 it is the classic program for
// the value of a matrix game.
type master struct {
	tableau
	program      Program
	shift, limit float64
	// give loosens each row by its own small amount. While the columns held
	// admit no mixture, it is what makes the duals point to the ones that help.
	give float64

	// Set by locate: the rows held, and for each, and last for the sum, the
	// tableau row of its slack or minus its tableau column.
	rows, places []int
	entries      []float64
	scratch      []float64
	refinedAt    int
}

// sumSlack is the slack of sum(x) <= 1, which is always held.
const sumSlack = variable(math.MinInt)

func (m *master) bound(slack variable) float64 {
	if slack == sumSlack {
		return 1
	}
	return m.limit + m.give*jitter(uint64(^slack))
}

func (m *master) locate() {
	m.rows, m.places = m.rows[:0], m.places[:0]
	sumPlace := 0
	for side, variables := range [2][]variable{m.basic, m.nonbasic} {
		for i := border; i < len(variables); i++ {
			place := i * (1 - 2*side)
			if v := variables[i]; v == sumSlack {
				sumPlace = place
			} else if v.isSlack() {
				m.rows, m.places = append(m.rows, int(^v)), append(m.places, place)
			}
		}
	}
	m.places = append(m.places, sumPlace)
}

// column returns column j on the given rows, followed by a 1 for the sum, and its objective.
func (m *master) column(j variable, rows []int) (entries []float64, objective float64) {
	m.entries = resize(m.entries, len(rows)+1)
	objective = 1 + m.program.Column(m.entries[:len(rows)], int(j), rows)
	for i := 0; m.shift != 0 && i < len(rows); i++ {
		m.entries[i] += m.shift
	}
	m.entries[len(rows)] = 1
	return m.entries, objective
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (m *master) zeros(n int) []float64 {
	m.scratch = resize(m.scratch, n)
	clear(m.scratch)
	return m.scratch
}

// restart empties the tableau, and then holds these rows and columns with x = 0.
func (m *master) restart(rows, columns []int) {
	m.basic, m.nonbasic = m.basic[:0], m.nonbasic[:0]
	m.reserve(border+len(rows)+1, border+len(columns))
	m.basic, m.nonbasic = append(m.basic, 0, 0), append(m.nonbasic, 0, 0)
	for _, r := range rows {
		m.basic = append(m.basic, variable(^r))
	}
	m.basic = append(m.basic, sumSlack)
	for i := border; i < len(m.basic); i++ {
		m.cells[i*m.stride+truth] = m.bound(m.basic[i])
	}
	for k, j := range columns {
		entries, objective := m.column(variable(j), rows)
		m.nonbasic = append(m.nonbasic, variable(j))
		m.cells[border+k] = -objective
		for i, entry := range entries {
			m.cells[(border+i)*m.stride+border+k] = entry
		}
	}
	m.refinedAt = m.pivots
}

// addColumns holds more columns, at zero. The tableau's columns for the
// nonbasic slacks are those of the inverse basis.
func (m *master) addColumns(columns []int) {
	height, width, n := len(m.basic), len(m.nonbasic), len(columns)
	m.reserve(height, width+n)
	m.locate()
	tight := m.zeros(width * n)
	for i := range height {
		clear(m.cells[i*m.stride+width:][:n])
	}
	for k, j := range columns {
		entries, objective := m.column(variable(j), m.rows)
		m.nonbasic = append(m.nonbasic, variable(j))
		m.cells[width+k] = -objective
		for h, place := range m.places {
			if place > 0 {
				m.cells[place*m.stride+width+k] = entries[h]
			} else {
				tight[-place*n+k] = entries[h]
			}
		}
	}
	m.kernels.MatMul(m.block(0, width, height, n), m.block(0, 0, height, width), kernel.NewMatrix(tight, width, n), kernel.Accumulate)
}

// addRows holds more rows, with their slacks basic.
func (m *master) addRows(rows []int) {
	height, width := len(m.basic), len(m.nonbasic)
	m.reserve(height+len(rows), width)
	for k, r := range rows {
		m.basic = append(m.basic, variable(^r))
		clear(m.row(height + k))
		m.row(height + k)[truth] = m.bound(variable(^r))
	}
	for j := border; j < width; j++ {
		if !m.nonbasic[j].isSlack() {
			entries, _ := m.column(m.nonbasic[j], rows)
			for k := range rows {
				m.cells[(height+k)*m.stride+j] = entries[k]
			}
		}
	}
	for i := border; i < height; i++ {
		if !m.basic[i].isSlack() {
			entries, _ := m.column(m.basic[i], rows)
			for k := range rows {
				if row := m.row(height + k); entries[k] != 0 {
					m.kernels.AddScaled(row, row, -entries[k], m.row(i))
				}
			}
		}
	}
}

// cutoff returns a level that all but keep of the idle variables' margins exceed.
func (m *master) cutoff(variables []variable, margins line, slacks bool, keep int) float64 {
	idle := m.scratch[:0]
	for i := border; i < len(variables); i++ {
		if variables[i].isSlack() == slacks {
			idle = append(idle, margins.cells[i*margins.stride])
		}
	}
	if m.scratch = idle; len(idle) <= keep {
		return math.Inf(1)
	}
	slices.Sort(idle)
	return max(idle[keep], 500*m.tolerance)
}

// dropRows forgets the slackest rows, but for keep of them.
func (m *master) dropRows(keep int) {
	level := m.cutoff(m.basic, m.down(truth), true, keep)
	for i := len(m.basic) - 1; i >= border; i-- {
		if v := m.basic[i]; v.isSlack() && v != sumSlack && m.at(i, truth) > level {
			m.removeRow(i)
		}
	}
}

// dropColumns forgets the least promising columns, but for keep of them.
func (m *master) dropColumns(keep int) {
	level := m.cutoff(m.nonbasic, m.across(truth), false, keep)
	for j := len(m.nonbasic) - 1; j >= border; j-- {
		if !m.nonbasic[j].isSlack() && m.at(truth, j) > level {
			m.removeColumn(j)
		}
	}
}

// refine corrects the true values and costs against the program, by one step
// of iterative refinement, and returns the largest error that it found. It
// thereby also takes in any change to the objective or to give.
func (m *master) refine() float64 {
	m.locate()
	m.refinedAt = m.pivots
	held, height, width := len(m.places), len(m.basic), len(m.nonbasic)
	memory := m.zeros(2*held + 2*width)
	residual, duals, correction, tight := memory[:held], memory[held:2*held], memory[2*held:][:width], memory[2*held+width:]
	for h, place := range m.places {
		if place > 0 {
			residual[h] = m.bound(m.basic[place]) - m.at(place, truth)
		} else {
			residual[h], duals[h] = m.bound(m.nonbasic[-place]), m.at(truth, -place)
		}
	}
	worst, size := 0.0, 1+math.Sqrt(m.kernels.Dot(duals, duals))
	for i := border; i < height; i++ {
		if !m.basic[i].isSlack() {
			entries, objective := m.column(m.basic[i], m.rows)
			m.kernels.AddScaled(residual, residual, -m.at(i, truth), entries)
			miss := objective - m.kernels.Dot(duals, entries)
			m.kernels.AddScaled(correction, correction, miss, m.row(i))
			worst = max(worst, math.Abs(miss)/size)
		}
	}
	for j := border; j < width; j++ {
		if !m.nonbasic[j].isSlack() {
			entries, objective := m.column(m.nonbasic[j], m.rows)
			m.cells[j] = m.kernels.Dot(duals, entries) - objective
		}
		m.cells[j] += correction[j]
	}
	m.cells[truth] = 0
	for h, place := range m.places {
		worst = max(worst, math.Abs(residual[h]))
		if place > 0 {
			m.cells[place*m.stride] += residual[h]
		} else {
			tight[-place] = residual[h]
			m.cells[truth] += m.cells[-place] * m.bound(m.nonbasic[-place])
		}
	}
	for i := border; i < height; i++ {
		m.cells[i*m.stride] += m.kernels.Dot(m.row(i)[border:], tight[border:])
	}
	return worst
}

// refresh refines until the values and costs are right, and rebuilds a tableau that is too far gone for that.
func (m *master) refresh() {
	for range 3 {
		if m.refine() < 1e-10 {
			return
		}
	}
	m.rebuild()
}

// rebuild computes the tableau afresh for the same basis, less any part of it that is singular.
func (m *master) rebuild() {
	m.locate()
	tight := make(map[variable]bool)
	var columns []int
	for _, v := range m.basic[border:] {
		if !v.isSlack() {
			columns = append(columns, int(v))
		}
	}
	basics := len(columns)
	for _, v := range m.nonbasic[border:] {
		if v.isSlack() {
			tight[v] = true
		} else {
			columns = append(columns, int(v))
		}
	}
	m.restart(m.rows, columns)
	for q := border; q < border+basics; q++ {
		p, largest := 0, 1e-7
		for i := border; i < len(m.basic); i++ {
			if size := math.Abs(m.at(i, q)); size > largest && tight[m.basic[i]] {
				p, largest = i, size
			}
		}
		if p != 0 {
			m.pivot(p, q)
		}
	}
	m.refine()
}

// held appends to dst, and sorts, the program's rows or columns that are held.
func (m *master) held(dst []int, rows bool) []int {
	for _, variables := range [2][]variable{m.basic, m.nonbasic} {
		for _, v := range variables[border:] {
			if v.isSlack() == rows && v != sumSlack {
				dst = append(dst, int(max(v, ^v)))
			}
		}
	}
	slices.Sort(dst)
	return dst
}
