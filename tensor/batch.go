package tensor

import "github.com/hindsight/hindsight/kernel"

// A batch contracts one tensor for many runs. While supports are wide, the
// first step is a matrix product, which reads each payoff once for all runs.
// Once they have shrunk, each run does better on its own.
type batch struct {
	lanePlan
	tensor  *Tensor
	options Options
	team    *team

	products         []matMul
	multiply, finish func(worker, task int)

	apart    Contractor
	useApart bool
	rounds   int
	counts   []int
}

type matMul struct {
	dst, a, b kernel.Matrix[float64]
	how       kernel.Product
}

const (
	// productRows is how many rows of a product a thread takes at a time. The bits do not depend on it.
	productRows = 48
	// The supports are looked at this often.
	reviewRounds = 32
	// A payoff read for one run costs this many in a product, and a run on its own has this overhead.
	apartCost, apartOverhead = 3, 5000
)

func newBatch(t *Tensor, layout *kernel.Layout, options Options) *batch {
	b := &batch{lanePlan: newLanePlan(layout), tensor: t, options: options}
	if t.size() > tinySize {
		b.counts = make([]int, len(t.shape))
	} else {
		options.Threads = 1
	}
	b.team = newTeam(layout.Set(), options.Threads)
	var result []float64
	for player := range t.shape {
		kept, other := b.root.halves(player)
		if player == kept.first || t.shared().kind != identical {
			result = b.room(kept)
			b.addProduct(result, t.Working(player), kept, other)
		}
		b.addSteps(player, kept, result)
	}
	b.multiply = func(_, task int) {
		p := &b.products[task]
		layout.Set().MatMul(p.dst, p.a, p.b, p.how)
	}
	b.finish = func(_, player int) { b.lanePlan.finish(player) }
	return b
}

func (b *batch) addProduct(result, payoffs []float64, kept, other *group) {
	lanes, rows := b.layout.Lanes(), kept.size
	if workers := len(b.team.workers); workers > 1 {
		rows = (kept.size/(4*workers)/productRows + 1) * productRows
	}
	for first := 0; first < kept.size; first += rows {
		count := min(rows, kept.size-first)
		p := matMul{dst: kernel.NewMatrix(result[first*lanes:], count, lanes), b: kernel.NewMatrix(other.weights, other.size, lanes)}
		if kept.before(other) {
			p.a = kernel.NewMatrix(payoffs[first*other.size:], count, other.size)
		} else {
			p.a = kernel.Matrix[float64]{Data: payoffs[first:], Rows: other.size, Cols: count, Stride: kept.size}
			p.how = kernel.Transposed
		}
		b.products = append(b.products, p)
	}
}

func (b *batch) Rewards(v, x []float64) {
	if b.counts != nil && b.rounds%reviewRounds == 0 {
		b.review(x)
	}
	if b.rounds++; b.useApart {
		b.apart.Rewards(v, x)
		return
	}
	copy(b.x, x)
	b.update()
	lanes := b.layout.Lanes()
	b.team.do(len(b.products), b.tensor.size()*lanes/apartCost, b.multiply)
	b.team.do(len(b.steps), (b.root.left.size+b.root.right.size)*lanes, b.finish)
	copy(v, b.v)
}

// review decides whether the runs are now cheaper apart.
func (b *batch) review(x []float64) {
	t, lanes := b.tensor, b.layout.Lanes()
	threshold, cost := dropThreshold(t.shape, b.options.precision()), 0
	for lane := range lanes {
		for player := range t.shape {
			b.counts[player] = 0
			for strategy, at := b.layout.Segment(x, player), lane; at < len(strategy); at += lanes {
				if strategy[at] > threshold {
					b.counts[player]++
				}
			}
		}
		cost += apartCost*coreSize(t.shape, b.counts) + apartOverhead
	}
	if b.useApart = cost < lanes*t.size(); b.useApart && b.apart == nil {
		b.apart = newEachLane(b.layout, lanes, b.options.Threads, func(single *kernel.Layout, _ int) Contractor {
			return newSingle(t, single, Options{Threads: 1, Float32: b.options.Float32}, lanes)
		})
	}
}
