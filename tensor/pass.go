package tensor

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A pass folds some rows of a large matrix, in chunks that threads can share.
type pass struct {
	store
	kernel.Fold[float64]
	rowCount, cols int
	rows           []int32
	chunks         int
	// partials is the sums of each chunk, if there are several.
	partials []float64
}

type chunk struct {
	*pass
	rows []int32
	fold kernel.Fold[float64]
}

// A chunk has at least about this many payoffs and rows.
const (
	chunkPayoffs = 1 << 15
	chunkRows    = 64
	mostChunks   = 64
)

// appendChunks cuts the pass up. The cuts fix the order of summation, so they take no account of the threads.
func (p *pass) appendChunks(chunks []chunk) []chunk {
	rows, stride := len(p.rows), p.partialStride()
	p.chunks = min(1<<bits.Len(uint(min(rows*p.cols/chunkPayoffs, rows/chunkRows)*3/4)), mostChunks)
	if p.hasPartials() && len(p.partials) < p.chunks*stride {
		p.partials = kernel.Aligned[float64](p.chunks * stride)
	}
	for i := range p.chunks {
		c := chunk{p, p.rows[i*rows/p.chunks : (i+1)*rows/p.chunks], p.Fold}
		if p.hasPartials() {
			c.fold.Sums = p.partials[i*stride:][:p.cols]
		}
		chunks = append(chunks, c)
	}
	return chunks
}

func (p *pass) hasPartials() bool { return p.Sums != nil && p.chunks > 1 }

// partialStride gives each chunk's sums cache lines of their own.
func (p *pass) partialStride() int { return (p.cols + 15) &^ 15 }

func (c *chunk) run(w *worker) {
	clear(c.fold.Sums)
	if len(c.rows) > 0 {
		c.store.fold(w, c.rowCount, c.cols, c.rows, &c.fold)
	}
}

var ones = slices.Repeat([]float64{1}, mostChunks)

// collect adds up the chunks' sums.
func (p *pass) collect(set *kernel.Set) {
	if p.hasPartials() {
		set.Combine(p.Sums, ones[:p.chunks], p.partials, p.partialStride())
	}
}
