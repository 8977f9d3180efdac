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
// is enough. Later it factors the core, the part whose v will end up positive,
// and takes what eliminating the core leaves of the rest to be diagonal.
// Its choices follow counts of work, never the clock, so that results repeat.
type preconditioner struct {
	kernels     *kernel.Set
	matrix      Matrix
	short, long *side
	byRows      bool // the short side is the rows

	factored bool
	// The core is margin times as large as it seems it must be. If it is of
	// rows, their products are summed over breadth columns for each.
	margin, breadth  float64
	whole            bool    // nothing was left out
	factorWork, work float64 // of the last factor, and of everything

	core                     []int
	place                    []int32 // in the core, or -1
	factor                   cholesky
	columns, rows            sparse
	inverse, coupling, outer []float64 // on the short side
	spread                   []float64 // on the long side
	packed                   []float64
}

func newPreconditioner(kernels *kernel.Set, matrix Matrix, short, long *side, byRows bool) preconditioner {
	n := len(short.v)
	return preconditioner{
		kernels: kernels, matrix: matrix, short: short, long: long, byRows: byRows, margin: 1.1, breadth: 3,
		place: make([]int32, n), factor: cholesky{kernels: kernels}, spread: make([]float64, len(long.v)),
		inverse: make([]float64, n), coupling: make([]float64, n), outer: make([]float64, n),
	}
}

// iterationWork is the cost of one round of conjugate gradients.
func (p *preconditioner) iterationWork() float64 {
	const vectorCost, streamCost = 10, 8
	pass := p.matrix.Work() + vectorCost*float64(5*len(p.short.v)+len(p.long.v))
	if !p.factored {
		return pass
	}
	core := float64(len(p.core))
	return 3*pass + 2*streamCost*core*core
}

// patience is how many iterations to try before improving the preconditioner.
func (p *preconditioner) patience() int {
	if !p.factored {
		return 20 + int(min(1.5*p.factorWork/p.iterationWork(), 3000))
	}
	return 15 + int(2*p.factorWork/p.iterationWork())
}

// balance shifts effort between factoring and iterating, given the iterations at the last point.
func (p *preconditioner) balance(iterations int) {
	switch work := float64(iterations-4) * p.iterationWork(); {
	case !p.factored:
		// The count about doubles from one point to the next.
		p.factored = iterations > p.patience()
	case work > 2*p.factorWork:
		p.margin, p.breadth = p.margin*1.1, p.breadth*1.2
	case work < 0.7*p.factorWork:
		p.margin, p.breadth = max(p.margin/1.1, 1.05), max(p.breadth/1.2, 1.5)
	}
}

// tighten asks for a better preconditioner, and reports whether there is one.
func (p *preconditioner) tighten() bool {
	switch {
	case !p.factored:
		p.factored = true
	case p.whole:
		return false
	default:
		p.margin, p.breadth = p.margin*1.4, p.breadth*2
	}
	return true
}

// chooseCore counts the entries whose v is not far smaller than its w, each
// against its like, and takes somewhat more than that many of the greatest ease.
func (p *preconditioner) chooseCore() {
	k, last := p.kernels, len(p.short.v)-1
	v, w := p.short.v[:last], p.short.w[:last] // the row of the sum is not like the others
	ones := p.outer[:last]
	for i := range ones {
		ones[i] = 1
	}
	level := 0.05 * k.Dot(v, v) / k.Dot(v, ones) / (k.Dot(w, ones) / float64(last))
	count := 8.0
	for i := range v {
		if v[i] >= level*w[i] {
			count++
		}
	}
	least := quantile(p.outer, p.short.ease, p.margin*count, 1000)
	p.core = p.core[:0]
	for i, ease := range p.short.ease {
		if p.place[i] = -1; ease >= least || i == last {
			p.place[i] = int32(len(p.core))
			p.core = append(p.core, i)
		}
	}
}

// quantile is about the level that count of the values reach, judged from a sample that holds so many of those.
func quantile(scratch, values []float64, count, sampled float64) float64 {
	n := float64(len(values))
	if count >= n {
		return 0
	}
	sample := scratch[:int(min(n, sampled*n/count))]
	if len(sample) == len(values) {
		copy(sample, values)
	} else {
		for k := range sample {
			spot := float64(k) * math.Phi
			sample[k] = values[int((spot-math.Floor(spot))*n)]
		}
	}
	slices.Sort(sample)
	return sample[int(float64(len(sample))*(1-count/n))]
}

func (p *preconditioner) make(ctx context.Context) error {
	const gatherCost = 100
	p.chooseCore()
	n := float64(len(p.core))
	p.factorWork = n * n * (n/6 + 100)
	weights := p.long.ease
	if p.factored {
		if !memory.Fits(8*n*n*9/8 - 8*float64(cap(p.factor.cells))) {
			return ErrTooLarge
		}
		work, err := p.factorCore(ctx)
		if err != nil {
			return err
		}
		p.factorWork += work + gatherCost*float64(len(p.columns.values))
		p.work += p.factorWork
		// The core takes up one direction for each member: about those of greatest ease.
		weights = p.spread
		most := quantile(weights, p.long.ease, n, 50)
		for j, ease := range p.long.ease {
			if weights[j] = ease; ease > most {
				weights[j] = most
			}
		}
	}
	p.short.squares(p.coupling, weights)
	for i, ease := range p.short.ease {
		if p.inverse[i] = 0; !p.factored || p.place[i] < 0 {
			p.inverse[i] = ease / (1 + ease*p.coupling[i])
		}
	}
	return nil
}

func (p *preconditioner) factorCore(ctx context.Context) (work float64, err error) {
	p.whole = len(p.core) == len(p.short.v)
	p.columns.reset()
	p.factor.reset(len(p.core))
	if p.byRows {
		if err := p.gatherCoreRows(ctx); err != nil {
			return 0, err
		}
		work, err = p.factor.addSquares(ctx, &p.columns, &p.rows)
	} else {
		p.gatherCoreColumns()
		work, err = p.factor.addSquares(ctx, &p.rows, &p.columns)
	}
	if err != nil {
		return 0, err
	}
	for k, i := range p.core {
		diagonal := &p.factor.row(k)[k]
		*diagonal = (*diagonal + p.coupling[i] + 1/p.short.ease[i]) * (1 + 1e-14)
	}
	return work, p.factor.factor(ctx)
}

// gatherCoreColumns stores the core's part of A, each row times the root of its ease.
func (p *preconditioner) gatherCoreColumns() {
	c, roots := &p.columns, p.spread
	for i, ease := range p.long.ease {
		roots[i] = math.Sqrt(ease)
	}
	for _, j := range p.core {
		c.indices, c.values = p.matrix.AppendColumn(c.indices, c.values, j)
		c.starts = append(c.starts, len(c.values))
	}
	for e, i := range c.indices {
		c.values[e] *= roots[i]
	}
	clear(p.coupling)
	p.rows.transpose(c, len(roots))
}

// gatherCoreRows stores the core's part of the columns of greatest ease, each
// times the root of its ease. It sets coupling to an estimate of what the others add.
func (p *preconditioner) gatherCoreRows(ctx context.Context) error {
	rest := p.spread
	least := quantile(rest, p.long.ease, p.breadth*float64(len(p.core)), 100)
	for j, ease := range p.long.ease {
		if rest[j] = ease; ease < least {
			p.whole = false
			continue
		}
		rest[j] = 0
		p.appendCoreRows(j, math.Sqrt(ease))
		if p.columns.count()%4096 == 0 && (ctx.Err() != nil || !memory.Fits(2*12*float64(len(p.columns.values)))) {
			return errors.Join(ctx.Err(), ErrTooLarge)
		}
	}
	p.short.squares(p.coupling, rest)
	p.rows.transpose(&p.columns, len(p.core))
	return nil
}

func (p *preconditioner) appendCoreRows(j int, factor float64) {
	c, end := &p.columns, len(p.columns.values)
	rows, values := p.matrix.AppendColumn(c.indices, c.values, j)
	for e := end; e < len(values); e++ {
		// Written so that no branch depends on the data.
		place := p.place[rows[e]]
		rows[end], values[end] = place, factor*values[e]
		end += 1 + int(place>>31)
	}
	c.indices, c.values, c.starts = rows[:end], values[:end], append(c.starts, end)
}

// apply sets dst to the preconditioner's inverse times v.
// Settled says that v is negligible on the core, which halves the work.
func (p *preconditioner) apply(dst, v []float64, settled bool) {
	k := p.kernels
	if !p.factored {
		k.Mul(dst, v, p.inverse)
		return
	}
	clear(dst)
	if len(p.core) == len(dst) {
		p.addCore(dst, v)
		return
	}
	if clear(p.coupling); !settled {
		p.addCore(dst, v)
		p.couple(p.coupling, dst)
	}
	k.Add(p.outer, v, p.coupling)
	k.Mul(p.outer, p.outer, p.inverse)
	p.couple(p.coupling, p.outer)
	p.addCore(dst, p.coupling)
	k.Add(dst, dst, p.outer)
}

// couple sets dst to minus the system's product with v, but for the term of the short side's own ease.
func (p *preconditioner) couple(dst, v []float64) {
	p.long.couple(p.spread, v)
	p.kernels.Mul(p.spread, p.spread, p.long.ease)
	p.short.couple(dst, p.spread)
}

// addCore adds to dst the core's inverse times v.
func (p *preconditioner) addCore(dst, v []float64) {
	p.packed = resize(p.packed, len(p.core))
	for k, i := range p.core {
		p.packed[k] = v[i]
	}
	p.factor.solve(p.packed)
	for k, i := range p.core {
		dst[i] += p.packed[k]
	}
}
