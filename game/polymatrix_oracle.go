package game

import (
	"iter"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

const (
	// A task gathers about this many probabilities, which stay in the nearest cache.
	taskColumns = 1 << 10
	// Less work than this, in payoffs read, does not repay a second thread.
	crewFrom = 1 << 17
)

func newCrew(engine Engine, work int) *crew.Crew {
	if work < crewFrom {
		return crew.New(1)
	}
	return crew.New(engine.Threads)
}

// NewOracle prepares to compute rewards for every lane of layout.
func (p *Polymatrix) NewOracle(layout *kernel.Layout, engine Engine) Oracle {
	workers := newCrew(engine, len(p.working)*layout.Lanes())
	switch {
	case layout.Lanes() > 1:
		return p.newBatchOracle(layout, workers)
	case engine.Float32:
		return p.newSingleOracle(layout, workers, p.rough())
	}
	return p.newSingleOracle(layout, workers, p.exact())
}

// runs joins links to consecutive players. It yields the first and last link of each run.
func runs(links []link) iter.Seq2[link, link] {
	return func(yield func(link, link) bool) {
		for len(links) > 0 {
			count := 1
			for count < len(links) && links[count].other == links[0].other+count {
				count++
			}
			if !yield(links[0], links[count-1]) {
				return
			}
			links = links[count:]
		}
	}
}

// newBatchOracle multiplies each player's matrix by their neighbours' strategies, which have a column for each lane.
func (p *Polymatrix) newBatchOracle(layout *kernel.Layout, workers *crew.Crew) Oracle {
	var v, x []float64
	set, lanes, n := layout.Set(), layout.Lanes(), len(p.actions)
	tasks := min(n, len(p.working)*lanes/crewFrom+1)
	task := func(_, task int) {
		for player := task * n / tasks; player < (task+1)*n/tasks; player++ {
			rewards := kernel.NewMatrix(layout.Segment(v, player), p.actions[player], lanes)
			clear(rewards.Data)
			for first, last := range runs(p.linksOf(player)) {
				block := p.block(p.working, player, first)
				block.Cols = last.column + p.actions[last.other] - first.column
				set.MatMul(rewards, block, kernel.NewMatrix(x[layout.Index(first.other, 0, 0):], block.Cols, lanes), kernel.Accumulate)
			}
		}
	}
	return oracleFunc(func(rewards, strategies []float64) {
		v, x = rewards, strategies
		workers.Do(tasks, task)
	})
}

// A polymatrixOracle serves one lane. It lines up each player's neighbours'
// strategies, and takes their dot product with each row of the player's matrix.
//
// In a mirrored game the same pass weighs the rows by the player's own strategy,
// which gives the neighbours their rewards from those edges; a second pass delivers them.
type polymatrixOracle struct {
	set     *kernel.Set
	workers *crew.Crew
	packed  *packing
	tasks   []polymatrixTask

	squeeze  kernel.Gather // from x to dense, which has no padding
	dense    []float64
	base     []float64   // the rewards from dropped columns
	linedUp  [][]float64 // for each worker
	v, x     []float64
	multiply func(worker, task int)

	// parts is the players' rewards from their own matrices, in the layout, and then what they owe their neighbours.
	parts, reflected []float64
	deliveries       []kernel.Gather
	deliver          func(worker, task int)
}

type polymatrixTask struct {
	lineUp kernel.Gather
	pile   kernel.Pile
	// Where the task's matrices start in each stream, and its columns in parts.
	starts [kernel.Streams]int
	owed   int
}

func (t *polymatrixTask) following() (next polymatrixTask) {
	for stream, start := range t.starts {
		next.starts[stream] = start + t.pile.Len(stream)
	}
	next.owed = t.owed + t.pile.Cols()
	return next
}

func (p *Polymatrix) newSingleOracle(layout *kernel.Layout, workers *crew.Crew, packed *packing) Oracle {
	o := &polymatrixOracle{set: layout.Set(), workers: workers, packed: packed, tasks: []polymatrixTask{{owed: layout.Len()}}}
	o.multiply = o.fold
	o.deliver = func(_, task int) { o.set.Gather(o.v, o.parts, &o.deliveries[task]) }
	firstAction := make([]int, len(p.actions)+1)
	for player, m := range p.actions {
		if m -= packed.dropped; m > 0 {
			o.squeeze.Add(firstAction[player], m, layout.Index(player, packed.dropped, 0))
		}
		firstAction[player+1] = firstAction[player] + m
	}
	o.dense = kernel.Aligned[float64](firstAction[len(p.actions)])

	t, widest, owedTo := &o.tasks[0], 0, make([][]int, len(p.actions))
	for _, matrix := range packed.matrices {
		if t.pile.Cols() >= taskColumns {
			o.tasks = append(o.tasks, t.following())
			t = &o.tasks[len(o.tasks)-1]
		}
		links, column := packed.kept(p, matrix.player), t.pile.Cols()
		for first, last := range runs(links) {
			if width := firstAction[last.other+1] - firstAction[first.other]; width > 0 {
				t.lineUp.Add(column, width, firstAction[first.other])
				column += width
			}
		}
		if packed.mirror != 0 {
			for _, l := range links {
				owedTo[l.other] = append(owedTo[l.other], t.owed+t.pile.Cols()+l.column-links[0].column)
			}
		}
		t.pile.Add(layout.Index(matrix.player, 0, 0), matrix.rows, matrix.columns)
		widest = max(widest, t.pile.Cols())
	}
	for range min(workers.Workers(), len(o.tasks)) {
		o.linedUp = append(o.linedUp, kernel.Aligned[float64](widest))
	}
	if packed.mirror == 0 {
		o.base = p.againstFirst(layout)
		return o
	}
	o.parts, o.reflected = kernel.Aligned[float64](t.owed+t.pile.Cols()), layout.New()
	o.deliveries = make([]kernel.Gather, (len(p.actions)+sortedRun-1)/sortedRun)
	for player, m := range p.actions {
		place := layout.Index(player, 0, 0)
		o.deliveries[player/sortedRun].Add(place, m, append(owedTo[player], place)...)
	}
	return o
}

func (o *polymatrixOracle) Rewards(v, x []float64) {
	o.v, o.x = v, x
	o.set.Gather(o.dense, x, &o.squeeze)
	if o.packed.mirror == 0 {
		o.workers.Do(len(o.tasks), o.multiply)
		o.set.Add(v, v, o.base)
		return
	}
	o.set.Scale(o.reflected, o.packed.mirror, x)
	o.workers.Do(len(o.tasks), o.multiply)
	o.workers.Do(len(o.deliveries), o.deliver)
}

func (o *polymatrixOracle) fold(worker, task int) {
	t := &o.tasks[task]
	f := kernel.Fold[float64]{Dots: o.v, ColWeights: o.linedUp[worker]}
	o.set.Gather(f.ColWeights, o.dense, &t.lineUp)
	if o.packed.mirror != 0 {
		f.Dots, f.RowWeights, f.Sums = o.parts, o.reflected, o.parts[t.owed:][:t.pile.Cols()]
		clear(f.Sums)
	}
	if o.packed.single {
		foldTask(o.set, t, o.packed.narrow, &f)
	} else {
		foldTask(o.set, t, o.packed.wide, &f)
	}
}

func foldTask[F kernel.Float](set *kernel.Set, t *polymatrixTask, streams [kernel.Streams][]F, f *kernel.Fold[float64]) {
	for stream, start := range t.starts {
		streams[stream] = streams[stream][start:]
	}
	kernel.FoldPile(set, &t.pile, &streams, f)
}
