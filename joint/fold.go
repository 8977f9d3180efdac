package joint

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// A folder adds weighted products to a table.
type folder struct {
	table *Table
}

func newFolder(_ *kernel.Set, table *Table) *folder { return &folder{table} }

func (f *folder) add(weight float64, x game.Profile) { scatter(f.table.Probabilities, weight, x) }

func (f *folder) flush() {}

func scatter(table []float64, weight float64, x game.Profile) {
	if len(x) == 0 {
		table[0] += weight
		return
	}
	slab := len(table) / len(x[0])
	for a, p := range x[0] {
		if p > 0 {
			scatter(table[a*slab:][:slab], weight*p, x[1:])
		}
	}
}
