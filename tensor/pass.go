package tensor

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/hindsight/hindsight/kernel"
)

// A pass folds some rows of a large matrix, in chunks that threads can share.
type pass struct {
	store
	kernel.Fold[float64]
	rowCount, cols int
	rows           []int32
	// grain multiplies the size of the chunks.
	grain, chunks int
	// partials is the sums of each chunk, if there are several.
	partials []float64
	// folded counts the chunks that are done this round. Whoever does the last goes on to the steps of player.
	folded atomic.Int32
	player int
}

type chunk struct {
	*pass
	rows []int32
	fold kernel.Fold[float64]
}

// A chunk has at least about this many payoffs and rows. Each starts its streams
// anew and costs a row of partial sums, so only the first few, which small
// machines need, may be smaller, by up to that factor.
const (
	chunkPayoffs, chunkRows = 1 << 16, 128
	smaller                 = 8
	fewChunks, mostChunks   = 2, 64
)

// appendChunks cuts the pass up. The cuts fix the order of summation, so they take no account of the threads.
func (p *pass) appendChunks(chunks []chunk) []chunk {
	rows, stride := len(p.rows), p.partialStride()
	worth := min(smaller*rows*p.cols/chunkPayoffs, smaller*rows/chunkRows) / p.grain
	wanted := max(worth/smaller, min(worth, fewChunks))
	p.chunks = min(1<<bits.Len(uint(wanted*3/4)), mostChunks) // a power of two divides evenly among cores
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

// run folds the chunk. If it was the last of its pass, it completes the sums and says so.
func (c *chunk) run(w *worker) (last bool) {
	clear(c.fold.Sums)
	if len(c.rows) > 0 {
		c.store.fold(w, c.rowCount, c.cols, c.rows, &c.fold)
	}
	if c.chunks > 1 && !c.lastToFinish() {
		return false
	}
	if c.hasPartials() {
		w.set.Combine(c.Sums, ones[:c.chunks], c.partials, c.partialStride())
	}
	return true
}

func (p *pass) lastToFinish() bool {
	return int(p.folded.Add(1)) == p.chunks && p.folded.CompareAndSwap(int32(p.chunks), 0)
}

var ones = slices.Repeat([]float64{1}, mostChunks)
