package learners

import (
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// fewStates is the most for which kernel calls cost more than they save.
const fewStates = 14

// eliminate is the method of Grassmann, Taksar and Heyman, which never subtracts
// and so loses no digits. It leaves in mass a multiple of the stationary
// distribution over states, and reports whether every one of them leads to the
// first without the leak's help.
func (s *stationary) eliminate(rates []float64, stride int, total float64) (whole bool) {
	n, share := len(s.states), 1/total
	for i, a := range s.states {
		from, to := rates[a*stride:][:stride], s.work[i*s.set.Pad(n):][:n]
		for j, b := range s.states {
			to[j] = from[b]*share + leak
		}
	}
	if n <= fewStates {
		return eliminateSingly(s.mass[:n], s.work, s.set.Pad(n))
	}
	return s.eliminatePanels(n)
}

func eliminateSingly(mass, rates []float64, stride int) (whole bool) {
	whole = true
	for k := len(mass) - 1; k > 0; k-- {
		pivot, outflow := rates[k*stride:][:k], 0.0
		for _, rate := range pivot {
			outflow += rate
		}
		whole = whole && outflow > trace
		stay := 1 / outflow
		for at := 0; at < k*stride; at += stride {
			rates[at+k] *= stay
			row, rate := rates[at:][:k], rates[at+k]
			for j, value := range pivot {
				row[j] += rate * value
			}
		}
	}
	mass[0] = 1
	for k := 1; k < len(mass); k++ {
		sum := 0.0
		for i, weight := range mass[:k] {
			sum += weight * rates[i*stride+k]
		}
		mass[k] = sum
	}
	return whole
}

// panelOf balances the scalar work inside a panel against the passes over the rest.
func panelOf(states int) int { return max(int(math.Sqrt(float64(states)))&^3, 4) }

// eliminatePanels takes out several states at a time, so that nearly all the work is matrix products.
func (s *stationary) eliminatePanels(n int) (whole bool) {
	stride, panel := s.set.Pad(n), panelOf(n)
	block := func(row, rows, col, cols int) kernel.Matrix[float64] {
		return kernel.Matrix[float64]{Data: s.work[row*stride+col:], Rows: rows, Cols: cols, Stride: stride}
	}
	// Panels start at multiples of their width, but state 0 stays to the end.
	whole = true
	for start := (n - 1) / panel * panel; start >= 0; start -= panel {
		rest := max(start, 1)
		size := min(start+panel, n) - rest
		if size == 0 {
			break
		}
		exits := s.inflow[:size]
		for i := range exits {
			exits[i] = s.set.Dot(s.work[(rest+i)*stride:][:rest], s.ones[:rest])
		}
		stays := block(rest, size, rest, size)
		whole = invert(stays, exits) && whole
		if rest > 1 {
			// Whatever entered the panel now goes straight to where it would have come out.
			absorbed := kernel.Matrix[float64]{Data: s.absorbed, Rows: size, Cols: rest, Stride: stride}
			s.set.MatMul(absorbed, stays, block(rest, size, 0, rest), kernel.Plain)
			s.set.MatMul(block(0, rest, 0, rest), block(0, rest, rest, size), absorbed, kernel.Accumulate)
		}
	}
	s.mass[0] = 1
	for rest := 1; rest < n; {
		size := min((rest/panel+1)*panel, n) - rest
		entering := s.inflow[:size]
		s.set.Combine(entering, s.mass[:rest], s.work[rest:], stride)
		s.set.Combine(s.mass[rest:][:size], entering, s.work[rest*stride+rest:], stride)
		rest += size
	}
	return whole
}

// invert turns the rates among some states, which also leave them at the given
// rates, into the time that a walk from each spends in each before it leaves.
// It reports whether all can leave without the leak's help.
func invert(rates kernel.Matrix[float64], exits []float64) (open bool) {
	n := len(exits)
	open = true
	for k := range exits {
		pivot, outflow := rates.Data[k*rates.Stride:][:n], exits[k]
		for _, rate := range pivot[k+1:] {
			outflow += rate
		}
		open = open && outflow > trace
		stay := 1 / outflow
		pivot[k], exits[k] = 1, exits[k]*stay
		for j := range pivot {
			pivot[j] *= stay
		}
		for i := range exits {
			if i == k {
				continue
			}
			row := rates.Data[i*rates.Stride:][:n]
			rate := row[k]
			row[k], exits[i] = 0, exits[i]+rate*exits[k]
			for j, value := range pivot {
				row[j] += rate * value
			}
		}
	}
	return open
}
