package lp

import (
	"cmp"
	"slices"
)

// sparse is a vector that lists its positive entries in order.
type sparse struct {
	indices []int
	values  []float64
	sum     float64
}

// read sets v to the positive levels of the program's columns or of its rows' slacks.
func (v *sparse) read(variables []variable, levels line, rows bool) {
	v.clear()
	for i := border; i < len(variables); i++ {
		if variables[i].isSlack() == rows && variables[i] != sumSlack && levels.cells[i*levels.stride] > negligible {
			v.indices = append(v.indices, i)
		}
	}
	index := func(i int) int { return int(max(variables[i], ^variables[i])) }
	slices.SortFunc(v.indices, func(a, b int) int { return cmp.Compare(index(a), index(b)) })
	for k, i := range v.indices {
		v.indices[k], v.values = index(i), append(v.values, levels.cells[i*levels.stride])
		v.sum += v.values[k]
	}
}

// negligible levels are what rounding leaves of a zero.
const negligible = 1e-14

func (v *sparse) clear() { *v = sparse{indices: v.indices[:0], values: v.values[:0]} }

func (v *sparse) copyFrom(u *sparse) {
	*v = sparse{append(v.indices[:0], u.indices...), append(v.values[:0], u.values...), u.sum}
}
