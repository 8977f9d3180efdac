package tensor

import "github.com/hindsight/hindsight/kernel"

// An abreast contracts one tensor for every lane. Its first step is a matrix
// product, which reads each payoff once for all of them.
type abreast struct {
	lanePlan
	tensor *Tensor
	team   *team

	products         []matMul
	multiply, finish func(worker, task int)
}

type matMul struct {
	dst, a, b kernel.Matrix[float64]
	how       kernel.Product
}

// productRows is how many rows of a product a thread takes at a time. The bits do not depend on it.
const productRows = 48

func newAbreast(t *Tensor, layout *kernel.Layout, team *team) *abreast {
	b := &abreast{lanePlan: newLanePlan(newTree(layout, t.shape)), tensor: t, team: team}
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

func (b *abreast) addProduct(result, payoffs []float64, kept, other *group) {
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

func (b *abreast) Rewards(v, x []float64) {
	copy(b.x, x)
	b.run()
	copy(v, b.v)
}

// run turns b.x into b.v.
func (b *abreast) run() {
	b.update()
	lanes := b.layout.Lanes()
	b.team.do(len(b.products), b.tensor.size()*lanes/apartCost, b.multiply)
	b.team.do(len(b.steps), (b.root.left.size+b.root.right.size)*lanes, b.finish)
}
