package tensor

import (
	"math/bits"
	"slices"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

// A plan contracts payoffs for one run, from the strategies in its x to the
// rewards in its v: first the passes over large matrices, then each player's steps.
type plan struct {
	tree
	set    *kernel.Set
	v      []float64
	passes []*pass
	steps  [][]step

	team *team
	// chunks is the passes, in pieces for the threads. They hold that many payoffs.
	chunks []chunk
	reads  int
	// stepReads is how many values the steps read.
	stepReads int
	// These are kept so that a round allocates nothing.
	foldChunk, takeSteps func(worker, task int)
}

// A team is the threads that a contractor's plans share.
type team struct {
	crew    *crew.Crew
	workers []worker
}

func newTeam(set *kernel.Set, threads int) *team {
	c := crew.New(threads)
	return &team{c, slices.Repeat([]worker{{set: set}}, c.Workers())}
}

// threadWorthy is the number of values that takes longer to read than handing the work out does.
const threadWorthy = 60_000

func (t *team) do(tasks, reads int, task func(worker, task int)) {
	if reads >= threadWorthy {
		t.crew.Do(tasks, task)
		return
	}
	for i := range tasks {
		task(0, i)
	}
}

// A pass folds some rows of a large matrix.
type pass struct {
	store
	kernel.Fold[float64]
	rowCount, cols int
	rows           []int32
	// partials is the sums of each chunk, if there are several.
	partials []float64
	chunks   int
}

type chunk struct {
	*pass
	rows []int32
	fold kernel.Fold[float64]
}

// A step contracts a small matrix: its rows, or its columns if dots lists the rows.
type step struct {
	to, weights, from []float64
	stride            int
	dots              []int32
}

func newPlan(layout *kernel.Layout, sizes []int, team *team) *plan {
	p := &plan{tree: newTree(layout, sizes), set: layout.Set(), v: layout.New(), steps: make([][]step, len(sizes)), team: team}
	p.foldChunk = func(worker, task int) { p.chunks[task].run(&p.team.workers[worker]) }
	p.takeSteps = func(_, player int) { p.finish(player) }
	return p
}

// room returns space for n values, which whole vectors may be read from at any position.
func (p *plan) room(n int) []float64 {
	return kernel.Aligned[float64](p.set.Pad(n) + p.set.Width())
}

// addStep appends the contraction of other out of from, a matrix with a row for
// each joint action of other or, if across, a column. It returns the kept values.
func (p *plan) addStep(player int, from []float64, stride, kept int, other *group, across, last bool) []float64 {
	s := step{to: p.layout.Padded(p.v, player), weights: other.weights, from: from, stride: stride}
	if !last {
		s.to = p.room(kept)
	}
	result := s.to
	if s.to = s.to[:p.set.Pad(kept)]; across {
		s.to, s.dots = s.to[:kept], kernel.AllRows(kept)
	}
	p.steps[player] = append(p.steps[player], s)
	p.stepReads += kept * other.size
	return result
}

// A pass is cut into chunks of at least about this many payoffs and rows.
const (
	chunkPayoffs = 1 << 15
	chunkRows    = 64
	mostChunks   = 64
)

// divide cuts the passes into chunks. The cuts fix the order of summation, so they take no account of the threads.
func (p *plan) divide() {
	p.chunks, p.reads = p.chunks[:0], 0
	for _, pass := range p.passes {
		rows := len(pass.rows)
		p.reads += rows * pass.cols
		pass.chunks = min(1<<bits.Len(uint(min(rows*pass.cols/chunkPayoffs, rows/chunkRows)*3/4)), mostChunks)
		stride := pass.partialStride()
		if pass.Sums != nil && pass.chunks > 1 && len(pass.partials) < pass.chunks*stride {
			pass.partials = kernel.Aligned[float64](pass.chunks * stride)
		}
		for i := range pass.chunks {
			c := chunk{pass, pass.rows[i*rows/pass.chunks : (i+1)*rows/pass.chunks], pass.Fold}
			if pass.Sums != nil && pass.chunks > 1 {
				c.fold.Sums = pass.partials[i*stride:][:pass.cols]
			}
			if len(c.rows) > 0 || pass.Sums != nil {
				p.chunks = append(p.chunks, c)
			}
		}
	}
}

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
	if p.Sums != nil && p.chunks > 1 {
		set.Combine(p.Sums, ones[:p.chunks], p.partials, p.partialStride())
	}
}

func (p *plan) run() {
	p.update()
	if len(p.passes) == 0 {
		for _, steps := range p.steps {
			p.take(steps)
		}
		return
	}
	p.team.do(len(p.chunks), p.reads, p.foldChunk)
	if len(p.passes) < len(p.steps) {
		p.passes[0].collect(p.set)
	}
	p.team.do(len(p.steps), p.stepReads+p.reads/chunkRows/2, p.takeSteps)
}

func (p *plan) finish(player int) {
	if len(p.passes) == len(p.steps) {
		p.passes[player].collect(p.set)
	}
	p.take(p.steps[player])
}

func (p *plan) take(steps []step) {
	for i := range steps {
		if s := &steps[i]; s.dots == nil {
			p.set.Combine(s.to, s.weights, s.from, s.stride)
		} else {
			p.set.DotRows(s.to, kernel.NewMatrix(s.from, len(s.to), s.stride), s.dots, s.weights)
		}
	}
}
