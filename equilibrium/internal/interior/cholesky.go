package interior

import (
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// cholesky holds the upper triangle of a positive definite matrix, and then its factor R, with RᵀR the matrix.
type cholesky struct {
	kernels               *kernel.Set
	n, stride             int
	cells                 []float64
	diagonal, left, right []float64
}

// Packed panels of this size stay in the cache.
const (
	panelDepth = 192
	panelWidth = 96
)

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// reset makes the matrix n by n, and zero.
func (c *cholesky) reset(n int) {
	c.n, c.stride = n, (n+7)&^7|8 // an odd number of cache lines
	if n*c.stride > cap(c.cells) {
		c.cells = kernel.Aligned[float64](n * c.stride * 9 / 8)
	}
	c.cells = c.cells[:n*c.stride]
	clear(c.cells)
}

func (c *cholesky) row(i int) []float64 { return c.cells[i*c.stride:][:c.n] }

func (c *cholesky) block(i, j, rows, columns int) kernel.Matrix[float64] {
	return kernel.Matrix[float64]{Data: c.cells[i*c.stride+j:], Rows: rows, Cols: columns, Stride: c.stride}
}

func (c *cholesky) factor(ctx context.Context) error {
	c.diagonal = resize(c.diagonal, c.n)
	for i := range c.n {
		c.diagonal[i] = c.row(i)[i]
	}
	return c.factorRows(ctx, 0, c.n)
}

// factorRows finishes rows that all earlier ones have been subtracted from.
func (c *cholesky) factorRows(ctx context.Context, from, to int) error {
	if to-from <= 4 {
		c.eliminate(from, to)
		return nil
	}
	middle := from + ((to-from)/2+3)&^3
	if err := c.factorRows(ctx, from, middle); err != nil {
		return err
	}
	for first := from; first < middle; first += panelDepth {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.addProducts(middle, to, -1, c.block(first, 0, min(panelDepth, middle-first), c.n))
	}
	return c.factorRows(ctx, middle, to)
}

func (c *cholesky) eliminate(from, to int) {
	for i := from; i < to; i++ {
		row := c.row(i)[i:]
		if !(row[0] > 1e-15*c.diagonal[i]) {
			// The row depends on earlier ones, and what is left of it is rounding.
			clear(row)
			row[0] = c.diagonal[i]
		}
		c.kernels.Scale(row, 1/math.Sqrt(row[0]), row)
		for j := i + 1; j < to; j++ {
			later := c.row(j)[j:]
			c.kernels.AddScaled(later, later, -row[j-i], row[j-i:])
		}
	}
}

// addProducts adds sign times PᵀP to some rows, from the diagonal on.
func (c *cholesky) addProducts(from, to int, sign float64, p kernel.Matrix[float64]) {
	depth := p.Rows
	c.left = resize(c.left, (to-from)*depth)
	for i := from; i < to; i++ {
		left := c.left[(i-from)*depth:][:depth]
		for k := range left {
			left[k] = sign * p.Data[k*p.Stride+i]
		}
	}
	if c.right == nil {
		c.right = kernel.Aligned[float64](panelDepth * panelWidth)
	}
	for j := from; j < c.n; j += panelWidth {
		width := min(panelWidth, c.n-j)
		height := min(to, j+width) - from
		right := kernel.Matrix[float64]{Data: p.Data[j:], Rows: depth, Cols: width, Stride: p.Stride}
		if height > 32 {
			for k := range depth {
				copy(c.right[k*width:][:width], right.Data[k*p.Stride:])
			}
			right = kernel.NewMatrix(c.right, depth, width)
		}
		c.kernels.MatMul(c.block(from, j, height, width), kernel.NewMatrix(c.left, height, depth), right, kernel.Accumulate)
	}
}

// solve multiplies v by the inverse of the matrix.
func (c *cholesky) solve(v []float64) {
	for i := range v {
		row := c.row(i)
		v[i] /= row[i]
		c.kernels.AddScaled(v[i+1:], v[i+1:], -v[i], row[i+1:])
	}
	for i := len(v) - 1; i >= 0; i-- {
		row := c.row(i)
		v[i] = (v[i] - c.kernels.Dot(row[i+1:], v[i+1:])) / row[i]
	}
}
