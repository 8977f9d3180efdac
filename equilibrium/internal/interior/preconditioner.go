package interior

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// ErrTooLarge says that the factor needed does not fit in memory.
var ErrTooLarge = errors.New("the interior-point method needs too much memory")

// preconditioner approximates the short side's system. Early on its diagonal
// is enough. Later the core, the part where the diagonal does not dominate,
// is factored. The size of the core follows counts of work, never the clock,
// so that results repeat.
type preconditioner struct {
	matrix      Matrix
	short, long *side
	byRows      bool // the short side is the rows

	factored bool
	// The core is what couples more than threshold times its own term. If that is
	// rows, it is summed over breadth columns for each, those of greatest ease.
	threshold, breadth float64
	whole              bool // nothing was left out
	factorWork         float64

	coupling, inverse, rest, packed []float64
	core                            []int
	place                           []int32
	columns, rows                   sparse
	factor                          cholesky
}

func (p *preconditioner) init(kernels *kernel.Set, matrix Matrix, short, long *side, byRows bool) {
	*p = preconditioner{
		matrix: matrix, short: short, long: long, byRows: byRows, threshold: 4, breadth: 3,
		coupling: make([]float64, len(short.v)), inverse: make([]float64, len(short.v)),
		rest: make([]float64, len(long.v)), place: make([]int32, len(short.v)),
	}
	p.factor.kernels = kernels
}

// iterationWork is the cost of one round of conjugate gradients.
func (p *preconditioner) iterationWork(core int) float64 {
	const vectorCost, streamCost = 30, 8
	return p.matrix.Work() + vectorCost*float64(len(p.short.v)+len(p.long.v)/2) + streamCost*float64(core)*float64(core)
}

// patience is how many iterations to try before improving the preconditioner.
func (p *preconditioner) patience() int {
	if !p.factored {
		return 10 + int(min(p.factorWork/p.iterationWork(0), 2000))
	}
	return 20 + int(2*p.factorWork/p.iterationWork(len(p.core)))
}

// balance shifts effort between factoring and iterating, given the iterations at the last point.
func (p *preconditioner) balance(iterations int) {
	if !p.factored {
		// The count about doubles from one point to the next.
		p.factored = iterations > p.patience()
		return
	}
	switch work := float64(iterations-4) * p.iterationWork(len(p.core)); {
	case work > 1.5*p.factorWork:
		p.threshold, p.breadth = p.threshold/2, p.breadth*1.3
	case work < 0.5*p.factorWork:
		p.threshold, p.breadth = min(p.threshold*2, 1e3), max(p.breadth/1.3, 1.5)
	}
}

// tighten asks for a better preconditioner, and reports whether there is one.
func (p *preconditioner) tighten() bool {
	switch {
	case !p.factored:
		p.factored = true
	case p.whole:
		return false
	case p.threshold < 0.05:
		p.threshold, p.breadth = p.threshold/1000, p.breadth*3
	default:
		p.threshold, p.breadth = p.threshold/4, p.breadth*3
	}
	return true
}

func (p *preconditioner) make(ctx context.Context) error {
	p.short.squares(p.coupling, p.long.ease)
	p.core = p.core[:0]
	for i, ease := range p.short.ease {
		p.inverse[i], p.place[i] = ease/(1+ease*p.coupling[i]), -1
		if ease*p.coupling[i] >= p.threshold || p.threshold < 1e-4 {
			p.place[i] = int32(len(p.core))
			p.core = append(p.core, i)
		}
	}
	n := float64(len(p.core))
	p.factorWork = n * n * (n/6 + 100)
	if !p.factored {
		return nil
	}
	if !memory.Fits(8*n*n*9/8 - 8*float64(cap(p.factor.cells))) {
		return ErrTooLarge
	}
	p.factor.reset(len(p.core))
	p.whole = len(p.core) == len(p.short.v)
	vectors, transposed, err := p.gather(ctx)
	if err != nil {
		return err
	}
	work, err := p.factor.addSquares(ctx, vectors, transposed)
	if err != nil {
		return err
	}
	const gatherCost = 200
	p.factorWork += work + gatherCost*float64(len(vectors.values))
	for k, i := range p.core {
		diagonal := &p.factor.row(k)[k]
		*diagonal = (*diagonal + p.coupling[i] + 1/p.short.ease[i]) * (1 + 1e-14)
	}
	return p.factor.factor(ctx)
}

// gather returns the vectors whose squares make up the core's coupling, and
// their transpose. It leaves in coupling an estimate of what they leave out.
func (p *preconditioner) gather(ctx context.Context) (vectors, transposed *sparse, err error) {
	p.columns.reset()
	if !p.byRows {
		for i, ease := range p.long.ease {
			p.rest[i] = math.Sqrt(ease)
		}
		for _, j := range p.core {
			p.columns.indices, p.columns.values = p.matrix.AppendColumn(p.columns.indices, p.columns.values, j)
			p.columns.starts = append(p.columns.starts, len(p.columns.values))
		}
		for e, i := range p.columns.indices {
			p.columns.values[e] *= p.rest[i]
		}
		clear(p.coupling)
		p.rows.transpose(&p.columns, len(p.long.v))
		return &p.rows, &p.columns, nil
	}
	least := p.leastEase()
	for j, ease := range p.long.ease {
		if p.rest[j] = ease; ease < least {
			p.whole = false
			continue
		}
		p.rest[j] = 0
		p.appendCoreRows(j, math.Sqrt(ease))
		if p.columns.count()%4096 == 0 && (ctx.Err() != nil || !memory.Fits(2*12*float64(len(p.columns.values)))) {
			return nil, nil, errors.Join(ctx.Err(), ErrTooLarge)
		}
	}
	p.short.squares(p.coupling, p.rest)
	p.rows.transpose(&p.columns, len(p.core))
	return &p.columns, &p.rows, nil
}

func (p *preconditioner) appendCoreRows(j int, factor float64) {
	c, end := &p.columns, len(p.columns.values)
	c.indices, c.values = p.matrix.AppendColumn(c.indices, c.values, j)
	for e := end; e < len(c.values); e++ {
		if place := p.place[c.indices[e]]; place >= 0 {
			c.indices[end], c.values[end] = place, factor*c.values[e]
			end++
		}
	}
	c.indices, c.values, c.starts = c.indices[:end], c.values[:end], append(c.starts, end)
}

// leastEase is about the level that the wanted number of columns reach, judged from a sample.
func (p *preconditioner) leastEase() float64 {
	ease := p.long.ease
	wanted := p.breadth * float64(len(p.core)+16)
	if wanted >= float64(len(ease)) {
		return 0
	}
	const sampled = 200 // of those wanted, on average
	sample := p.rest[:min(len(ease), int(sampled*float64(len(ease))/wanted))]
	for k := range sample {
		_, spot := math.Modf(float64(k) * math.Phi)
		sample[k] = ease[int(spot*float64(len(ease)))]
	}
	slices.Sort(sample)
	return sample[int(float64(len(sample))*(1-wanted/float64(len(ease))))]
}

// apply sets dst to the preconditioner's inverse times v.
func (p *preconditioner) apply(dst, v []float64) {
	p.factor.kernels.Mul(dst, v, p.inverse)
	if !p.factored {
		return
	}
	p.packed = resize(p.packed, len(p.core))
	for k, i := range p.core {
		p.packed[k] = v[i]
	}
	p.factor.solve(p.packed)
	for k, i := range p.core {
		dst[i] = p.packed[k]
	}
}
