package interior

import (
	"context"

	"github.com/hindsight/hindsight/kernel"
)

// sparse is a list of sparse vectors, each with ascending indices.
type sparse struct {
	starts  []int // vector k is from starts[k] to starts[k+1]
	indices []int32
	values  []float64
}

func (s *sparse) reset() {
	s.starts, s.indices, s.values = append(s.starts[:0], 0), s.indices[:0], s.values[:0]
}

func (s *sparse) count() int { return len(s.starts) - 1 }

// transpose makes s the transpose of t, whose vectors have length n.
func (s *sparse) transpose(t *sparse, n int) {
	s.starts = resize(s.starts, n+2)
	s.indices, s.values = resize(s.indices, len(t.indices)), resize(s.values, len(t.values))
	clear(s.starts)
	for _, i := range t.indices {
		s.starts[i+2]++
	}
	for i := 2; i < len(s.starts); i++ {
		s.starts[i] += s.starts[i-1]
	}
	for k := range t.count() {
		for e := t.starts[k]; e < t.starts[k+1]; e++ {
			next := &s.starts[t.indices[e]+1]
			s.indices[*next], s.values[*next] = int32(k), t.values[e]
			*next++
		}
	}
	s.starts = s.starts[:n+1]
}

// scatterCost is how many multiply-adds of a matrix product one scattered one is worth.
const scatterCost = 16

// addSquares adds the outer product of each vector with itself to c, given the
// vectors' transpose too. It returns the work done.
func (c *cholesky) addSquares(ctx context.Context, vectors, transposed *sparse) (float64, error) {
	scattered, dense := 0.0, float64(vectors.count())*float64(c.n)*float64(c.n+panelWidth)/2
	for k := range vectors.count() {
		length := float64(vectors.starts[k+1] - vectors.starts[k])
		scattered += scatterCost * length * length / 2
	}
	if dense < scattered {
		return dense, c.addDenseSquares(ctx, vectors)
	}
	// A row at a time, so that the sums stay in the cache.
	reached := append([]int(nil), vectors.starts...)
	for i := range c.n {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		row := c.row(i)
		for _, k := range transposed.indices[transposed.starts[i]:transposed.starts[i+1]] {
			indices := vectors.indices[reached[k]:vectors.starts[k+1]]
			values := vectors.values[reached[k]:][:len(indices)]
			factor := values[0]
			for e, j := range indices {
				row[j] += factor * values[e]
			}
			reached[k]++
		}
	}
	return scattered, nil
}

func (c *cholesky) addDenseSquares(ctx context.Context, vectors *sparse) error {
	panel := make([]float64, panelDepth*c.stride)
	for first := 0; first < vectors.count() && ctx.Err() == nil; first += panelDepth {
		depth := min(panelDepth, vectors.count()-first)
		clear(panel)
		for k := range depth {
			for e := vectors.starts[first+k]; e < vectors.starts[first+k+1]; e++ {
				panel[k*c.stride+int(vectors.indices[e])] = vectors.values[e]
			}
		}
		c.addProducts(0, c.n, 1, kernel.Matrix[float64]{Data: panel, Rows: depth, Cols: c.n, Stride: c.stride})
	}
	return ctx.Err()
}
