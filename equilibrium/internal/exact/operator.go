package exact

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/lbfgs"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// operator multiplies by A with dense vectors. Its rows are those of
// appendRows, and then one that sums x. It is an interior.Matrix.
type operator struct {
	incentives
	rows []int
	// For each player: the payoffs with that player's axis last, the map that
	// sums over that axis, and the mean square of a gain.
	turned  [][]float64
	totals  []axisMap
	squares []float64
	// values and others are workspace.
	values, others []float64
}

// vectorBytes is the size of some vectors with a value for each profile, and some with one for each row.
func (m *incentives) vectorBytes(byProfile, byRow int) float64 {
	return 8 * (float64(byProfile)*float64(m.profiles) + float64(byRow)*m.rowCount())
}

func newOperator(m *incentives) (*operator, error) {
	bytes := m.vectorBytes(len(m.players)+2, lbfgs.Vectors+4)
	if err := memory.Check("selecting this equilibrium", bytes); err != nil {
		return nil, err
	}
	return makeOperator(m), nil
}

func makeOperator(m *incentives) *operator {
	o := &operator{incentives: *m, rows: m.appendRows(nil), totals: make([]axisMap, len(m.players))}
	o.objective, o.workspace, o.players = objective{}, workspace{}, slices.Clone(m.players)
	for i := range o.players {
		p := &o.players[i]
		p.weight = 0
		o.turned, o.squares = append(o.turned, p.turn()), append(o.squares, p.meanSquareGain())
		o.totals[i].reset(1, p.actions, p.stride)
		fill(o.totals[i].matrix, 1)
	}
	return o
}

func fill(dst []float64, value float64) []float64 {
	dst[0] = value
	for filled := 1; filled < len(dst); filled *= 2 {
		copy(dst[filled:], dst[:filled])
	}
	return dst
}

func filled(n int, value float64) []float64 { return fill(make([]float64, n), value) }

func (p *player) turn() []float64 {
	if p.stride == 1 {
		return p.payoffs
	}
	turned, m, stride := make([]float64, len(p.payoffs)), p.actions, p.stride
	for first := 0; first < len(turned); first += m * stride {
		slab := p.payoffs[first:][:m*stride]
		for inner := range stride {
			fibre := turned[first+inner*m:][:m]
			for a := range fibre {
				fibre[a] = slab[a*stride+inner]
			}
		}
	}
	return turned
}

// meanSquareGain estimates from a sample, and errs on the large side where gains are rare.
func (p *player) meanSquareGain() float64 {
	samples, sum := min(len(p.payoffs), 512), 0.0
	for k := range samples {
		spot := float64(k) * math.Phi
		profile := int((spot - math.Floor(spot)) * float64(len(p.payoffs)))
		gain := (p.payoffs[profile+(k%p.actions-p.action(profile))*p.stride] - p.payoffs[profile]) * p.perSpan
		sum += gain * gain
	}
	return max(sum/float64(samples), 1e-3)
}

func (o *operator) height() int { return len(o.rows) + 1 }

// groupSize is the number of rows for each thing that a player is told.
func (o *operator) groupSize(p *player) int {
	if o.concept == CCE {
		return p.actions
	}
	return p.actions - 1
}

// Apply sets dst to A x, and gap to that of x once it is normalised.
func (o *operator) Apply(dst, x []float64) {
	o.gap = math.Inf(-1)
	sum := o.sum(x)
	dst[len(o.rows)] = sum
	for i := range o.players {
		p, gap := &o.players[i], 0.0
		m := p.actions
		o.values = resize(o.values, o.groups(p)*m)
		if o.concept == CCE {
			o.others = resize(o.others, o.profiles/m)
			o.totals[i].apply(o.kernels, o.others, x, kernel.Plain)
			o.kernels.Combine(o.values, o.others, o.turned[i], m)
		} else {
			o.swapValues(i, x)
		}
		for told := range o.groups(p) {
			values, gains := o.values[told*m:][:m], dst[:o.groupSize(p)]
			obeying, best := values[told], 0.0
			if o.concept == CCE {
				obeying, best = o.kernels.Dot(x, p.payoffs), math.Inf(-1)
			} else {
				copy(values[told:], values[told+1:])
			}
			for k := range gains {
				if gains[k] = (values[k] - obeying) * p.perSpan; gains[k] > best {
					best = gains[k]
				}
			}
			dst, gap = dst[len(gains):], gap+best
		}
		o.gap = max(o.gap, gap/sum)
	}
}

// swapValues sets values to what a player gets from each action when told each action.
func (o *operator) swapValues(i int, x []float64) {
	m, stride := o.players[i].actions, o.players[i].stride
	values := kernel.NewMatrix(o.values, m, m)
	if stride == 1 {
		o.kernels.MatMul(values, kernel.NewMatrix(x, len(x)/m, m), kernel.NewMatrix(o.turned[i], len(x)/m, m), kernel.Transposed)
		return
	}
	clear(o.values)
	for first := 0; first < len(x); first += m * stride {
		o.kernels.MatMul(values, kernel.NewMatrix(x[first:], m, stride), kernel.NewMatrix(o.turned[i][first:], stride, m), kernel.Accumulate)
	}
}

func (w *workspace) ones(n int) []float64 {
	if len(w.unit) < n {
		w.unit = filled(n, 1)
	}
	return w.unit[:n]
}

func (o *operator) sum(x []float64) (sum float64) {
	for run := range slices.Chunk(x, 1024) {
		sum += o.kernels.Dot(run, o.ones(len(run)))
	}
	return sum
}

// Price sets dst to -y A.
func (o *operator) Price(dst, y []float64) {
	o.objective.base = -y[len(o.rows)]
	o.setPrices(o.rows, y)
	o.scoreAll(dst)
}

// eachRun calls visit for each run of profiles in which a player is told the same thing.
func (o *operator) eachRun(p *player, visit func(told, first, length int)) {
	if o.concept == CCE {
		visit(0, 0, o.profiles)
		return
	}
	for first, told := 0, 0; first < o.profiles; first += p.stride {
		visit(told, first, p.stride)
		if told++; told == p.actions {
			told = 0
		}
	}
}

// RowSquares takes every gain of a player to be of the same size.
func (o *operator) RowSquares(dst, weights []float64) {
	dst[len(o.rows)] = o.sum(weights)
	for i := range o.players {
		p := &o.players[i]
		totals := o.zeros(o.groups(p))
		o.eachRun(p, func(told, first, length int) {
			if length == 1 {
				totals[told] += weights[first]
			} else {
				totals[told] += o.sum(weights[first:][:length])
			}
		})
		for _, total := range totals {
			for k := range o.groupSize(p) {
				dst[k] = total * o.squares[i]
			}
			dst = dst[o.groupSize(p):]
		}
	}
}

// ColumnSquares takes every gain of a player to be of the same size.
func (o *operator) ColumnSquares(dst, weights []float64) {
	fill(dst, weights[len(o.rows)])
	for i := range o.players {
		p := &o.players[i]
		totals := o.zeros(o.groups(p))
		for told := range totals {
			totals[told], weights = o.squares[i]*o.sum(weights[:o.groupSize(p)]), weights[o.groupSize(p):]
		}
		o.eachRun(p, func(told, first, length int) {
			for s := first; s < first+length; s++ {
				dst[s] += totals[told]
			}
		})
	}
}

// AppendColumn appends the entries of a profile's column that can be other than zero.
func (o *operator) AppendColumn(rows []int32, values []float64, profile int) ([]int32, []float64) {
	first := 0
	for i := range o.players {
		p := &o.players[i]
		own, row := p.action(profile), first
		if o.concept == CE {
			row += own * o.groupSize(p)
		}
		fibre := p.payoffs[profile-own*p.stride:]
		for to := range p.actions {
			if to != own || o.concept == CCE {
				rows, values = append(rows, int32(row)), append(values, (fibre[to*p.stride]-p.payoffs[profile])*p.perSpan)
				row++
			}
		}
		first += o.groups(p) * o.groupSize(p)
	}
	return append(rows, int32(first)), append(values, 1)
}

// Work is the cost of an Apply and a Price.
func (o *operator) Work() float64 { return o.passWork() }

// passWork is the cost of multiplying by A and by its transpose, in multiply-adds of a large matrix product.
func (m *incentives) passWork() float64 {
	perProfile := 24 * len(m.players)
	if m.concept == CE {
		perProfile += 2 * m.actions
	}
	return float64(perProfile)*float64(m.profiles) + 100*m.rowCount()
}
