package joint

import (
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// A folder adds weighted products of strategies to a table, a block at a time.
//
// With the players split in two, a product is the outer product of two
// Kronecker products, so a block of them is one matrix product. Only the part of
// the table that the block reaches is touched.
type folder struct {
	set     *kernel.Set
	actions []int
	table   []float64
	// The block: a weight and a row, of all players' strategies, for each product.
	weights, rows []float64
	width         int

	left, right, scratch []float64
}

const (
	smallestBlock, largestBlock = 32, 128
	// A table up to this size is folded whole in less time than it takes to find the live part.
	smallTable = 1 << 9
	// An action less likely than this throughout a block is left out. That is far below rounding.
	faint = 0x1p-70
	// Adding to one cell by itself takes as long as this many steps of a matrix product.
	cellCost = 32
	// Values of workspace that stay in the second-level cache.
	cacheful = 1 << 15
)

func newFolder(set *kernel.Set, actions []int, table []float64) *folder {
	width := sum(actions)
	block := min(max(len(table)/width, smallestBlock), largestBlock)
	block = max(min(block, max(len(table), cacheful)/width), 1)
	space := make([]float64, block*(width+1))
	return &folder{set: set, actions: actions, table: table, weights: space[:0:block], rows: space[block:], width: width}
}

// next returns the row for the caller to fill with the strategies of another product.
func (f *folder) next(weight float64) []float64 {
	if len(f.weights) == cap(f.weights) {
		f.flush()
	}
	f.weights = append(f.weights, weight)
	return f.row(len(f.weights) - 1)
}

func (f *folder) row(k int) []float64 { return f.rows[k*f.width:][:f.width] }

func (f *folder) flush() {
	f.foldInto(f.table)
	f.weights = f.weights[:0]
}

// foldInto adds the block to a table.
func (f *folder) foldInto(table []float64) {
	if len(f.weights) == 0 {
		return
	}
	if len(table) <= smallTable {
		f.foldWhole(table)
		return
	}
	live := f.live()
	shape, cells := make([]int, len(live)), 1
	for player, actions := range live {
		shape[player], cells = len(actions), cells*len(actions)
	}
	switch {
	case cells > cellCost*f.width && cellCost*f.reach() < float64(cells*len(f.weights)):
		for k, weight := range f.weights {
			scatter(table, weight, f.row(k), f.actions)
		}
	case cells*(len(f.weights)+cellCost) > len(table)*len(f.weights):
		f.foldWhole(table)
	default:
		f.foldLive(table, live, shape)
	}
}

// live lists the actions that each player uses in the block.
func (f *folder) live() [][]int {
	f.scratch = resized(f.scratch, f.width+len(f.weights))
	totals, ones := f.scratch[:f.width], f.scratch[f.width:]
	fill(ones, 1)
	f.set.Combine(totals, ones, f.rows, f.width)
	live, flat := make([][]int, len(f.actions)), make([]int, 0, f.width)
	for player, strategy := range game.SplitProfile(totals, f.actions) {
		for a, total := range strategy {
			if total > faint {
				flat = append(flat, a)
			}
		}
		live[player], flat = flat, flat[len(flat):]
	}
	return live
}

// reach is the number of cells that the block's products reach one by one.
func (f *folder) reach() (cells float64) {
	for k := range f.weights {
		row, product := f.row(k), 1.0
		for _, m := range f.actions {
			product, row = product*float64(countAbove(row[:m], faint)), row[m:]
		}
		cells += product
	}
	return cells
}

func scatter(table []float64, weight float64, row []float64, actions []int) {
	m := actions[0]
	if len(actions) == 1 {
		for a, p := range row[:m] {
			table[a] += weight * p
		}
		return
	}
	slab := len(table) / m
	for a, p := range row[:m] {
		if p > faint {
			scatter(table[a*slab:][:slab], weight*p, row[m:], actions[1:])
		}
	}
}

func (f *folder) foldWhole(table []float64) {
	left, right := f.factors(f.rows, f.actions, balance(f.actions))
	f.set.MatMul(kernel.NewMatrix(table, left.Cols, right.Cols), left, right, kernel.Transposed|kernel.Accumulate)
}

func (f *folder) foldLive(table []float64, live [][]int, shape []int) {
	packed := make([]float64, 0, len(f.weights)*sum(shape))
	for k := range f.weights {
		row := f.row(k)
		for player, actions := range live {
			for _, a := range actions {
				packed = append(packed, row[a])
			}
			row = row[f.actions[player]:]
		}
	}
	cut := balance(shape)
	left, right := f.factors(packed, shape, cut)
	rows, columns := places(live[:cut], f.actions[:cut]), places(live[cut:], f.actions[cut:])
	stride, band := product(f.actions[cut:]), max(cacheful/len(columns), 1)
	for rows := range slices.Chunk(rows, band) {
		f.scratch, left.Cols = resized(f.scratch, len(rows)*len(columns)), len(rows)
		f.set.MatMul(kernel.NewMatrix(f.scratch, len(rows), len(columns)), left, right, kernel.Transposed)
		for i, row := range rows {
			dst, sums := table[row*stride:][:stride], f.scratch[i*len(columns):][:len(columns)]
			for j, column := range columns {
				dst[column] += sums[j]
			}
		}
		left.Data = left.Data[len(rows):]
	}
}

// places lists, in C order, the positions of the profiles made of live actions.
func places(live [][]int, actions []int) []int {
	indices := []int{0}
	for player, m := range actions {
		longer := make([]int, 0, len(indices)*len(live[player]))
		for _, index := range indices {
			for _, a := range live[player] {
				longer = append(longer, index*m+a)
			}
		}
		indices = longer
	}
	return indices
}

// balance is where to split the players so that both halves have few profiles.
func balance(shape []int) (cut int) {
	left, right := 1, product(shape)
	for _, m := range shape[:len(shape)-1] {
		if left*m+right/m > left+right {
			break
		}
		cut, left, right = cut+1, left*m, right/m
	}
	return cut
}

// factors returns a row for each product: its weighted Kronecker product before the cut, and the one after it.
func (f *folder) factors(rows []float64, shape []int, cut int) (left, right kernel.Matrix[float64]) {
	count, width, before := len(f.weights), sum(shape), sum(shape[:cut])
	across, down := product(shape[cut:]), product(shape[:cut])
	f.left, f.scratch = resized(f.left, count*down), resized(f.scratch, max(across, down))
	for k, weight := range f.weights {
		dst := f.left[k*down:][:down]
		f.set.Scale(dst, weight, f.kronecker(dst, rows[k*width:][:before], shape[:cut]))
	}
	left = kernel.NewMatrix(f.left, count, down)
	if cut == len(shape)-1 {
		return left, kernel.Matrix[float64]{Data: rows[before:], Rows: count, Cols: across, Stride: width}
	}
	f.right = resized(f.right, count*across)
	for k := range count {
		f.kronecker(f.right[k*across:][:across], rows[k*width:][before:width], shape[cut:])
	}
	return left, kernel.NewMatrix(f.right, count, across)
}

// kronecker returns the product of the strategies in row, which is in dst unless there is only one.
func (f *folder) kronecker(dst, row []float64, shape []int) []float64 {
	if len(shape) == 0 {
		dst[0] = 1
		return dst
	}
	end := len(row) - shape[len(shape)-1]
	result, spaces := row[end:], [2][]float64{dst, f.scratch}
	for player := len(shape) - 2; player >= 0; player-- {
		m := shape[player]
		longer := spaces[player%2][:m*len(result)]
		f.set.Outer(longer, row[end-m:end], result)
		result, end = longer, end-m
	}
	return result
}

// resized returns n values of no meaning, in space if it is large enough.
func resized(space []float64, n int) []float64 {
	if cap(space) < n {
		return make([]float64, n)
	}
	return space[:n]
}

func fill(dst []float64, value float64) {
	for i := range dst {
		dst[i] = value
	}
}

func product(shape []int) int {
	cells := 1
	for _, m := range shape {
		cells *= m
	}
	return cells
}
