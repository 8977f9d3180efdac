package exact

import "github.com/hindsight/hindsight/kernel"

// The score of a profile is its entry of c - y A. All are computed in one pass
// over the payoffs, a block at a time so that the sums stay in the cache.

// prices is one player's part of y, times perSpan, in the form quickest to apply.
type prices struct {
	rows []int
	y    []float64
	sum  float64
	// mix, if in use, takes the player's payoffs to their part of the scores.
	mix   axisMap
	mixed bool
	// For a CCE, deviation holds what the deviations pay against each profile
	// of the others, and subtract takes that from the score of each own action.
	deviation []float64
	subtract  axisMap
}

// blockSize is the size of the fewest trailing axes that make a long vector. If
// those outgrow the cache, and the duals are too few for matrix products, fewer will do.
func (m *incentives) blockSize(duals int) int {
	const short, long, huge, few = 256, 4096, 1 << 16, 64
	size := 1
	for i := len(m.players) - 1; i >= 0 && size < long; i-- {
		larger := size * m.players[i].actions
		if larger > huge && size >= short && duals <= few {
			break
		}
		size = larger
	}
	return size
}

// setPrices prepares to score with the duals y of the given ascending rows.
func (m *incentives) setPrices(rows []int, y []float64) {
	if m.prices == nil {
		m.prices = make([]prices, len(m.players))
	}
	m.block = m.blockSize(len(rows))
	k := 0
	for i := range m.players {
		p, q := &m.players[i], &m.prices[i]
		q.rows, q.y, q.sum, q.mixed = q.rows[:0], q.y[:0], 0, false
		for end := m.row(i+1, 0, 0); k < len(rows) && rows[k] < end; k++ {
			if y[k] != 0 {
				q.rows, q.y = append(q.rows, rows[k]), append(q.y, y[k]*p.perSpan)
				q.sum += y[k] * p.perSpan
			}
		}
		inBlock := p.stride < m.block
		switch {
		case len(q.rows) == 0:
		case m.concept == CE:
			if inBlock && len(q.rows)*p.rowCost() > p.actions*p.actions {
				m.setMix(p, q)
			}
		case inBlock && p.actions <= 12:
			m.setMix(p, q)
		default:
			m.setDeviation(p, q)
		}
	}
}

// rowCost is the cost for each payoff of scoring one row alone, in multiply-adds of a small matrix product.
func (p *player) rowCost() int {
	if p.stride == 1 {
		return 20
	}
	return 6 + 200/p.stride
}

func (m *incentives) setMix(p *player, q *prices) {
	n := p.actions
	q.mix.reset(n, n, p.stride)
	q.mixed = true
	matrix := q.mix.matrix
	for k, row := range q.rows {
		_, told, to := m.deviation(row)
		for a := told; a < told+n/m.groups(p); a++ {
			matrix[a*n+a] += q.y[k]
			matrix[a*n+to] -= q.y[k]
		}
	}
	for a := range n {
		matrix[a*n+a] += p.weight
	}
}

func (m *incentives) setDeviation(p *player, q *prices) {
	q.deviation = resize(q.deviation, m.profiles/p.actions)
	if 4*len(q.rows) < p.actions {
		clear(q.deviation)
		for k, row := range q.rows {
			_, _, to := m.deviation(row)
			m.addSlices(q.deviation, p.stride, q.y[k], p.payoffs[to*p.stride:], p.actions*p.stride, p.stride)
		}
	} else {
		q.mix.reset(1, p.actions, p.stride)
		for k, row := range q.rows {
			_, _, to := m.deviation(row)
			q.mix.matrix[to] = q.y[k]
		}
		q.mix.apply(m.kernels, q.deviation, p.payoffs, kernel.Plain)
	}
	if q.subtract.matrix == nil {
		q.subtract.reset(p.actions, 1, p.stride)
		fill(q.subtract.matrix, -1)
	}
}

// addSlices adds factor times evenly spaced runs of src to such runs of dst, to the end of dst.
func (m *incentives) addSlices(dst []float64, dstStep int, factor float64, src []float64, srcStep, run int) {
	for to, from := 0, 0; to < len(dst); to, from = to+dstStep, from+srcStep {
		if run == 1 {
			dst[to] += factor * src[from]
		} else {
			m.kernels.AddScaled(dst[to:to+run], dst[to:to+run], factor, src[from:from+run])
		}
	}
}

func (m *incentives) scoreAll(dst []float64) {
	for first := 0; first < len(dst); first += m.block {
		m.score(dst[first:][:m.block], first)
	}
}

// score sets dst to the scores of the block that begins at the profile first.
func (m *incentives) score(dst []float64, first int) {
	k, n := m.kernels, len(dst)
	fill(dst, m.objective.base)
	if m.objective.tensor != nil {
		k.AddScaled(dst, dst, m.objective.factor, m.objective.tensor[first:][:n])
	}
	for i := range m.players {
		p, q := &m.players[i], &m.prices[i]
		switch {
		case q.mixed:
			q.mix.apply(k, dst, p.payoffs[first:][:n], kernel.Accumulate)
		case m.concept == CE || len(q.rows) == 0:
			m.scoreSwaps(dst, first, p, q)
		default:
			k.AddScaled(dst, dst, p.weight+q.sum, p.payoffs[first:][:n])
			others := q.deviation[first/(p.actions*p.stride)*p.stride+first%p.stride:]
			if p.stride < n {
				q.subtract.apply(k, dst, others[:n/p.actions], kernel.Accumulate)
			} else {
				k.AddScaled(dst, dst, -1, others[:n])
			}
		}
	}
}

// scoreSwaps adds a player's part of the scores one row at a time.
func (m *incentives) scoreSwaps(dst []float64, first int, p *player, q *prices) {
	n, slab, own := len(dst), p.actions*p.stride, p.action(first)
	weight := p.weight
	for k, row := range q.rows {
		_, told, to := m.deviation(row)
		switch {
		case p.stride < n:
			m.addSlices(dst[told*p.stride:], slab, q.y[k], p.payoffs[first+told*p.stride:], slab, p.stride)
			m.addSlices(dst[told*p.stride:], slab, -q.y[k], p.payoffs[first+to*p.stride:], slab, p.stride)
		case told == own:
			m.kernels.AddScaled(dst, dst, -q.y[k], p.payoffs[first+(to-told)*p.stride:][:n])
			weight += q.y[k]
		}
	}
	if weight != 0 {
		m.kernels.AddScaled(dst, dst, weight, p.payoffs[first:][:n])
	}
}
