package game

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A price is a user's payoff from a resource when L others use it: table[L],
// or the sum over k of weights[k] * binomial(L, k).
type price struct{ weights, table []float64 }

func (r *Resource) lowDegree() bool {
	return len(r.Costs) == 0 && len(r.Coefficients) <= kernel.MaxDegree+1
}

// base is a cost near those that the resource can have.
func (r *Resource) base(load loadRange) float64 {
	if r.lowDegree() {
		return r.cost(1)
	}
	return r.cost(max(load.must, 1))
}

// newPrice describes a resource whose base cost is replaced by the given one.
func newPrice(r *Resource, load loadRange, base float64) price {
	if load.can == 0 {
		return price{}
	}
	if !r.lowDegree() {
		table, old := make([]float64, load.can), r.base(load)
		for others := range table {
			table[others] = old - r.cost(max(others+1, load.must)) - base
		}
		return price{table: table}
	}
	// Horner's rule, with (1+L) binomial(L,k) = (k+1) (binomial(L,k) + binomial(L,k+1)).
	weights := make([]float64, min(len(r.Coefficients), load.can))
	for _, c := range slices.Backward(r.Coefficients) {
		for k := len(weights) - 1; k > 0; k-- {
			weights[k] = float64(k+1)*weights[k] + float64(k)*weights[k-1]
		}
		weights[0] -= c
	}
	weights[0] = -base
	return price{weights: weights}
}

// A pricer is one thread's workspace for turning chances of use into expected payoffs.
type pricer struct {
	set   *kernel.Set
	lanes int
	space []float64
	used  int
	tree  [][]float64
}

// take returns n values of no meaning, which last until used is set back.
func (p *pricer) take(n int) []float64 {
	if p.used+n > len(p.space) {
		p.space = kernel.Aligned[float64](2 * (p.used + n))
	}
	p.used += n
	return p.space[p.used-n : p.used : p.used]
}

// expect replaces each user's chance q of using a resource by what they expect from it if they do.
func (p *pricer) expect(q []float64, price *price) {
	if price.table == nil {
		p.used = 0
		p.expectPolynomial(q, price.weights)
		return
	}
	for lane := range p.lanes {
		p.used = 0
		p.expectTable(q[lane:], price.table)
	}
}

// expectPolynomial uses that the mean of binomial(L, k) is e_k, the sum of the
// products of k others' chances. Newton's identities give e_k over all users
// from the power sums; without one user it is e_k - q e_(k-1) + q^2 e_(k-2) - ...
func (p *pricer) expectPolynomial(q, weights []float64) {
	lanes, degree := p.lanes, len(weights)-1
	sums, coefficients := p.take(degree*lanes), p.take((degree+1)*lanes)
	p.set.PowerSums(sums, q, lanes)
	for lane := range lanes {
		e := [kernel.MaxDegree + 1]float64{1}
		for k := 1; k <= degree; k++ {
			for j := k - 1; j >= 0; j-- {
				e[k] = e[k-1-j]*sums[j*lanes+lane] - e[k]
			}
			e[k] /= float64(k)
		}
		for j, sign := 0, 1.0; j <= degree; j, sign = j+1, -sign {
			c := 0.0
			for k, weight := range weights[j:] {
				c += weight * e[k]
			}
			coefficients[j*lanes+lane] = sign * c
		}
	}
	p.set.Polynomial(q, coefficients, lanes)
}

// expectTable serves any costs, for the one lane that starts q. It halves the
// undecided users again and again; each half sees the table averaged over the other half's load.
func (p *pricer) expectTable(q, table []float64) {
	undecided, certain := p.take(len(table))[:0], 0
	for i := 0; i < len(q); i += p.lanes {
		if q[i] >= 1 {
			certain++
		} else if q[i] > 0 {
			undecided = append(undecided, q[i])
		}
	}
	count := len(undecided)
	p.tree = slices.Grow(p.tree[:0], 4*count+2)[:4*count+2]
	loads := p.distribute(1, undecided)
	var absent, present float64
	if certain+count < len(table) {
		absent = p.set.Dot(loads, table[certain:][:count+1])
	}
	if certain > 0 {
		present = p.set.Dot(loads, table[certain-1:][:count+1])
	}
	p.average(1, undecided, table[certain:][:count])
	for i := 0; i < len(q); i += p.lanes {
		switch {
		case q[i] >= 1:
			q[i] = present
		case q[i] > 0:
			q[i], undecided = undecided[0], undecided[1:]
		default:
			q[i] = absent
		}
	}
}

// distribute returns the distribution of some users' load, and keeps it and its halves' in the tree.
func (p *pricer) distribute(node int, q []float64) []float64 {
	loads := p.take(len(q) + 1)
	switch p.tree[node] = loads; len(q) {
	case 0:
		loads[0] = 1
	case 1:
		loads[0], loads[1] = 1-q[0], q[0]
	default:
		half := len(q) / 2
		left, right := p.distribute(2*node, q[:half]), p.distribute(2*node+1, q[half:])
		used := p.used
		reversed, padded := p.take(len(left)), p.take(len(right)+2*half)
		copy(reversed, left)
		slices.Reverse(reversed)
		clear(padded)
		copy(padded[half:], right)
		p.set.Combine(loads, reversed, padded, 1)
		for load, chance := range loads {
			if chance < kernel.Negligible {
				loads[load] = 0
			}
		}
		p.used = used
	}
	return loads
}

// average sets each user's value in dst to the table's mean over the load of the rest of them.
func (p *pricer) average(node int, dst, table []float64) {
	if len(dst) <= 1 {
		copy(dst, table)
		return
	}
	used, half := p.used, len(dst)/2
	for side, users := range [][]float64{dst[:half], dst[half:]} {
		averaged := p.take(len(users))
		p.set.Combine(averaged, p.tree[2*node+1-side], table, 1)
		p.average(2*node+side, users, averaged)
		p.used = used
	}
}
