package game

import (
	"iter"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

const (
	// A task reads about this many payoffs.
	taskPayoffs = 1 << 14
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

// A polymatrixOracle serves one lane. It weighs each column of a player's matrix by a neighbour's probability.
//
// In a mirrored game the same pass weighs the rows by the player's own strategy,
// which gives the neighbours their rewards from those edges; a second pass delivers them.
type polymatrixOracle struct {
	set     *kernel.Set
	workers *crew.Crew
	packed  *packing
	tasks   []polymatrixTask

	v, x     []float64
	multiply func(worker, task int)

	// parts is the players' rewards from their own matrices, in the layout, and then what they owe their neighbours.
	parts []float64
	// mirrors has the mirror for every action, and reflected is that times x.
	mirrors, reflected []float64
	deliveries         []kernel.Gather
	deliver            func(worker, task int)
}

// A polymatrixTask is some consecutive bands. Their values begin at start, and their columns in parts at owed.
type polymatrixTask struct {
	pile        *kernel.Pile
	start, owed int
}

func (p *Polymatrix) newSingleOracle(layout *kernel.Layout, workers *crew.Crew, packed *packing) Oracle {
	set := layout.Set()
	o := &polymatrixOracle{set: set, workers: workers, packed: packed}
	o.multiply = o.fold
	t, owedTo := polymatrixTask{pile: set.NewPile(), owed: layout.Len()}, make([][]int, len(p.actions))
	var places []int32
	for _, b := range packed.bands {
		if t.pile.Len() >= taskPayoffs {
			o.tasks = append(o.tasks, t)
			t = polymatrixTask{set.NewPile(), t.start + t.pile.Len(), t.owed + t.pile.Cols()}
		}
		places = places[:0]
		for _, l := range packed.kept(p, b.player) {
			if packed.mirror != 0 {
				owedTo[l.other] = append(owedTo[l.other], t.owed+t.pile.Cols()+len(places))
			}
			for a := packed.dropped; a < p.actions[l.other]; a++ {
				places = append(places, int32(layout.Index(l.other, a, 0)))
			}
		}
		t.pile.Add(layout.Index(b.player, b.firstRow, 0), b.rows, places)
	}
	o.tasks = append(o.tasks, t)
	if packed.mirror != 0 {
		o.parts = kernel.Aligned[float64](t.owed + t.pile.Cols())
		o.planDeliveries(layout, owedTo)
	}
	return o
}

func (o *polymatrixOracle) planDeliveries(layout *kernel.Layout, owedTo [][]int) {
	o.mirrors, o.reflected = layout.New(), layout.New()
	layout.Spread(o.mirrors, func(_, _ int) float64 { return o.packed.mirror })
	o.deliveries = make([]kernel.Gather, (len(owedTo)+sortedRun-1)/sortedRun)
	for player, m := range layout.Sizes() {
		place := layout.Index(player, 0, 0)
		o.deliveries[player/sortedRun].Add(place, m, append(owedTo[player], place)...)
	}
	o.deliver = func(_, task int) { o.set.Gather(o.v, o.parts, &o.deliveries[task]) }
}

func (o *polymatrixOracle) Rewards(v, x []float64) {
	o.v, o.x = v, x
	if o.packed.mirror != 0 {
		o.set.Mul(o.reflected, o.mirrors, x)
	}
	o.workers.Do(len(o.tasks), o.multiply)
	o.workers.Do(len(o.deliveries), o.deliver)
}

func (o *polymatrixOracle) fold(_, task int) {
	t, f := &o.tasks[task], kernel.Fold[float64]{Sums: o.v, ColWeights: o.x}
	if o.packed.mirror != 0 {
		f.Sums, f.Dots, f.RowWeights = o.parts, o.parts[t.owed:], o.reflected
	}
	if o.packed.wide != nil {
		kernel.FoldPile(t.pile, o.packed.wide[t.start:], &f)
	} else {
		kernel.FoldPile(t.pile, o.packed.narrow[t.start:], &f)
	}
}
