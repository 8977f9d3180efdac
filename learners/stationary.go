package learners

import "github.com/hindsight/hindsight/kernel"

const (
	// leak, as a share of all rates, is added to each, so that the stationary distribution is unique.
	leak = 1e-30
	// trace is the share below which a probability or a rate is only the leak's doing.
	trace = 0x1p-64
)

// stationary finds stationary distributions by the elimination of Grassmann,
// Taksar and Heyman, which never subtracts and so loses no digits.
type stationary struct {
	set *kernel.Set
	// states are the ones being solved for; work is the rates among them.
	states       []int
	inflow, mass []float64
	work         []float64
}

func newStationary(set *kernel.Set, widest int) *stationary {
	stride := set.Pad(widest)
	slab := kernel.Aligned[float64]((widest + 2) * stride)
	return &stationary{set: set, states: make([]int, 0, widest), inflow: slab[:stride], mass: slab[stride : 2*stride], work: slab[2*stride:]}
}

// update replaces x, which was stationary before the rows of its support
// changed, by the stationary distribution of rates. With no rates x stays.
//
// Only states that the old support leads to can hold mass, and they are often
// few. The others matter only in sharing it out when the chain falls apart.
func (s *stationary) update(x, rates []float64, stride int) {
	total := s.reach(x, rates, stride)
	if total == 0 {
		return
	}
	if whole := s.solve(rates, stride, total); !whole && len(s.states) < len(x) {
		s.states = s.states[:len(x)]
		for a := range x {
			s.states[a] = a
		}
		s.solve(rates, stride, total)
	}
	mass, sum := s.mass[:len(s.states)], 0.0
	for _, value := range mass {
		sum += value
	}
	clear(x)
	for i, a := range s.states {
		if mass[i] > trace*sum {
			x[a] = mass[i] / sum
		}
	}
}

// reach lists the states that x's support leads to, its likeliest first, and adds up their rates.
func (s *stationary) reach(x, rates []float64, stride int) (total float64) {
	states, inflow := s.states[:0], s.inflow[:stride]
	clear(inflow)
	// A listed state is marked in mass, which is free until the solve.
	listed := s.mass[:len(x)]
	copy(listed, x)
	for a, probability := range x {
		if probability > 0 {
			states = append(states, a)
			if probability > x[states[0]] {
				states[0], states[len(states)-1] = a, states[0]
			}
		}
	}
	for done := 0; done < len(states); {
		for ; done < len(states); done++ {
			s.set.Add(inflow, inflow, rates[states[done]*stride:][:stride])
		}
		total = 0
		for a, rate := range inflow[:len(x)] {
			total += rate
			if listed[a] == 0 && rate > 0 {
				listed[a], states = 1, append(states, a)
			}
		}
	}
	s.states = states
	return total
}

// solve leaves in mass a multiple of the stationary distribution over states.
// It reports whether every state leads to the first without the leak's help.
func (s *stationary) solve(rates []float64, stride int, total float64) (whole bool) {
	n := len(s.states)
	work := s.work[:n*n]
	for i, a := range s.states {
		from, to := rates[a*stride:][:stride], work[i*n:][:n]
		for j, b := range s.states {
			to[j] = from[b]/total + leak
		}
	}
	whole = true
	for k := n - 1; k > 0; k-- {
		pivot, outflow := work[k*n:][:k], 0.0
		for _, rate := range pivot {
			outflow += rate
		}
		whole = whole && outflow > trace
		for i := range k {
			row := work[i*n:][:k+1]
			row[k] /= outflow
			s.set.AddScaled(row[:k], row[:k], row[k], pivot)
		}
	}
	mass := s.mass[:n]
	mass[0] = 1
	for k := 1; k < n; k++ {
		mass[k] = 0
		for i := range k {
			mass[k] += mass[i] * work[i*n+k]
		}
	}
	return whole
}
