package lp

import (
	"context"
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// The first two rows of a tableau hold reduced costs and its first two columns
// values: the true ones, and a working copy that pivoting perturbs to get past
// degenerate vertices.
const (
	truth   = 0
	working = 1
	border  = 2
)

const (
	firstTolerance = 2e-12
	pivotTolerance = 1e-11
)

// A variable is a column j of the program, written j, or the slack of its row
// r, written ^r.
type variable int

func (v variable) isSlack() bool { return v < 0 }

// tableau is a condensed simplex tableau. Row i says
//
//	basic[i] + sum over j of at(i, j) nonbasic[j] = at(i, truth)
//
// and it is optimal when no value and no reduced cost is negative.
type tableau struct {
	kernels         *kernel.Set
	cells           []float64
	stride          int
	basic, nonbasic []variable // both begin with border unused entries
	lengths         []float64  // squared lengths of the columns
	tolerance       float64    // how far below zero a value or a cost may be
	pivots          int
	work            float64 // cells updated
	noise           uint64
}

func (t *tableau) row(i int) []float64 {
	return t.cells[i*t.stride:][:len(t.nonbasic)]
}

func (t *tableau) at(i, j int) float64 { return t.cells[i*t.stride+j] }

// block views some rows and columns.
func (t *tableau) block(i, j, rows, columns int) kernel.Matrix[float64] {
	return kernel.Matrix[float64]{Data: t.cells[i*t.stride+j:], Rows: rows, Cols: columns, Stride: t.stride}
}

// reserve makes room for a tableau of the given size.
func (t *tableau) reserve(rows, columns int) {
	stride := t.stride
	switch {
	case len(t.basic) == 0:
		stride = columns
	case columns > stride:
		// An odd number of cache lines spreads a column over all cache sets.
		stride = (columns+columns/4+8)&^7 | 8
	}
	if stride == t.stride && rows*stride <= len(t.cells) {
		return
	}
	if len(t.basic) > 0 {
		old := t.cells
		t.cells = kernel.Aligned[float64]((rows + rows/2) * stride)
		for i := range t.basic {
			copy(t.cells[i*stride:], old[i*t.stride:][:len(t.nonbasic)])
		}
	} else if rows*stride > len(t.cells) {
		t.cells = make([]float64, rows*stride)
	}
	t.stride = stride
}

// pivot exchanges basic variable p with nonbasic variable q.
func (t *tableau) pivot(p, q int) {
	source := t.row(p)
	inverse := 1 / source[q]
	for i := range t.basic {
		row := t.row(i)
		if factor := -row[q] * inverse; factor != 0 && i != p {
			t.kernels.AddScaled(row, row, factor, source)
			row[q] = factor
		}
	}
	t.kernels.Scale(source, inverse, source)
	source[q] = inverse
	t.basic[p], t.nonbasic[q] = t.nonbasic[q], t.basic[p]
	t.pivots++
	t.work += float64(len(t.basic) * len(t.nonbasic))
}

// line is a row or a column of the tableau, without the border.
type line struct {
	cells     []float64
	stride, n int
}

func (t *tableau) across(i int) line { return line{t.cells[i*t.stride:], 1, len(t.nonbasic)} }
func (t *tableau) down(j int) line   { return line{t.cells[j:], t.stride, len(t.basic)} }

func (t *tableau) feasible(l line) bool {
	for i := border; i < l.n; i++ {
		if l.cells[i*l.stride] < -t.tolerance {
			return false
		}
	}
	return true
}

// leavingRow picks the negative value with the steepest edge, or returns 0.
func (t *tableau) leavingRow() int {
	best, steepest := 0, 0.0
	for i := border; i < len(t.basic); i++ {
		if value := t.at(i, working); value < -t.tolerance {
			edge := t.row(i)[border:]
			if slope := value * value / (1 + t.kernels.Dot(edge, edge)); slope > steepest {
				best, steepest = i, slope
			}
		}
	}
	return best
}

// enteringColumn picks the negative cost with the steepest edge, or returns 0.
func (t *tableau) enteringColumn() int {
	if t.feasible(t.across(working)) {
		return 0
	}
	t.lengths = resize(t.lengths, len(t.nonbasic))
	lengths := t.lengths
	clear(lengths)
	for i := border; i < len(t.basic); i++ {
		t.kernels.MulAdd(lengths, lengths, t.row(i), t.row(i))
	}
	best, steepest := 0, 0.0
	for j, cost := range t.row(working) {
		if cost < -t.tolerance && j >= border {
			if slope := cost * cost / (1 + lengths[j]); slope > steepest {
				best, steepest = j, slope
			}
		}
	}
	return best
}

// ratioTest finds which entry of room reaches zero first as sign times
// direction is taken from it, or returns 0. Among near ties it prefers the
// largest pivot (Harris, 1973).
func (t *tableau) ratioTest(room, direction line, sign float64) int {
	step := math.Inf(1)
	for i := border; i < room.n; i++ {
		rate, left := sign*direction.cells[i*room.stride], room.cells[i*room.stride]+t.tolerance/2
		if left < step*rate && rate > pivotTolerance {
			step = max(left, t.tolerance/2) / rate
		}
	}
	best, largest := 0, pivotTolerance
	for i := border; i < room.n; i++ {
		if rate := sign * direction.cells[i*room.stride]; room.cells[i*room.stride] <= step*rate && rate > largest {
			best, largest = i, rate
		}
	}
	if left := &room.cells[best*room.stride]; best != 0 && *left < 0 {
		*left = 0
	}
	return best
}

// perturb sets dst to the absolute values of src, raised by a little noise.
func (t *tableau) perturb(dst, src line, size float64) {
	for i := border; i < src.n; i++ {
		t.noise++
		dst.cells[i*src.stride] = math.Abs(src.cells[i*src.stride]) + size*jitter(t.noise)
	}
}

// jitter maps a key to a number in [1, 2) that looks random.
func jitter(key uint64) float64 {
	key = (key + 1) * 0x9e3779b97f4a7c15
	key = (key ^ key>>32) * 0xd6e8feb86659fd93
	return 1 + float64(key>>11)/(1<<53)
}

func (l line) copyFrom(src line) {
	for i := border; i < src.n; i++ {
		l.cells[i*src.stride] = src.cells[i*src.stride]
	}
}

// optimize pivots to an optimal basis from any basis. It alternates the dual
// and the primal method, each on a perturbed copy of the side that it keeps
// feasible, until the true values and costs need neither.
func (t *tableau) optimize(ctx context.Context) error {
	for size := 500 * t.tolerance; size > 1e-20; size /= 8 {
		dual := !t.feasible(t.down(truth))
		switch {
		case dual:
			t.down(working).copyFrom(t.down(truth))
			t.perturb(t.across(working), t.across(truth), size)
		case !t.feasible(t.across(truth)):
			t.across(working).copyFrom(t.across(truth))
			t.perturb(t.down(working), t.down(truth), size)
		default:
			return nil
		}
		if err := t.climb(ctx, dual); err != nil {
			return err
		}
	}
	return errDrift
}

// climb runs the dual or the primal method on the working values and costs.
func (t *tableau) climb(ctx context.Context, dual bool) error {
	for range 100 + 20*(len(t.basic)+len(t.nonbasic)) {
		var p, q int
		if dual {
			if p = t.leavingRow(); p == 0 {
				return nil
			}
			q = t.ratioTest(t.across(working), t.across(p), -1)
		} else {
			if q = t.enteringColumn(); q == 0 {
				return nil
			}
			p = t.ratioTest(t.down(working), t.down(q), 1)
		}
		if p == 0 || q == 0 {
			// The programs are feasible and bounded, so only rounding gets here.
			return errDrift
		}
		t.pivot(p, q)
		if t.pivots%16 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return errDrift
}

// removeRow forgets a basic variable; the last row takes its place.
func (t *tableau) removeRow(i int) {
	last := len(t.basic) - 1
	copy(t.row(i), t.row(last))
	t.basic[i] = t.basic[last]
	t.basic = t.basic[:last]
}

// removeColumn forgets a nonbasic variable; the last column takes its place.
func (t *tableau) removeColumn(j int) {
	last := len(t.nonbasic) - 1
	for i := range t.basic {
		t.cells[i*t.stride+j] = t.at(i, last)
	}
	t.nonbasic[j] = t.nonbasic[last]
	t.nonbasic = t.nonbasic[:last]
}
