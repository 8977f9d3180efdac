// Package tensor stores payoff tensors flat and contracts them to reward vectors.
package tensor

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// A Tensor is every player's payoff at every pure profile. It is safe for concurrent use.
type Tensor struct {
	shape   []int
	given   [][]float64
	working [][]float64
	scales  []Scale
}

// New borrows payoffs: one slice for each player, in C order, so that the last
// player's action changes fastest. They must not change while the tensor is in use.
func New[F kernel.Float](shape []int, payoffs [][]F) (*Tensor, error) {
	profiles := 1.0
	for _, m := range shape {
		profiles *= float64(max(m, 0))
	}
	if len(shape) == 0 || len(payoffs) != len(shape) || profiles == 0 {
		return nil, fault.Input("bad shape")
	}
	t := &Tensor{shape: slices.Clone(shape)}
	for i, p := range payoffs {
		u, ok := any(p).([]float64)
		if !ok {
			u = make([]float64, len(p))
			kernel.Best().Widen(u, any(p).([]float32))
		}
		if float64(len(u)) != profiles {
			return nil, fault.Input("player %d has %d payoffs, not %g", i+1, len(u), profiles)
		}
		lo, hi := kernel.Best().MinMax(u)
		if math.IsNaN(lo) || max(-lo, hi) > MaxPayoff {
			return nil, fault.Input("player %d has a payoff that is not finite", i+1)
		}
		s, w := NewScale(lo, hi), u
		if !s.asGiven() {
			w = make([]float64, len(u))
			for k := range u {
				w[k] = s.Working(u[k])
			}
		}
		t.given, t.working, t.scales = append(t.given, u), append(t.working, w), append(t.scales, s)
	}
	return t, nil
}

// Shape is each player's number of actions. It must not be changed.
func (t *Tensor) Shape() []int { return t.shape }

// Profiles is the number of pure profiles.
func (t *Tensor) Profiles() int { return len(t.given[0]) }

// Scale is one player's range and working units.
func (t *Tensor) Scale(player int) Scale { return t.scales[player] }

// Payoffs is one player's payoffs as they were given, in C order. They must not be changed.
func (t *Tensor) Payoffs(player int) []float64 { return t.given[player] }

// Working is [Tensor.Payoffs] in working units; nearly always the same memory.
func (t *Tensor) Working(player int) []float64 { return t.working[player] }

// Options say how a contraction may use the machine.
type Options struct {
	// Threads is the most threads to use; 0 means every core. Results do not depend on it.
	Threads int
	// Float32 allows the bulk of the arithmetic in float32.
	Float32 bool
}

// A Contractor turns strategies into reward vectors. It is for one goroutine at a time.
type Contractor interface {
	// Rewards sets v to every player's expected payoff for each action, in
	// working units, when the others play x. Both are in the contractor's layout.
	Rewards(v, x []float64)
}

// NewContractor prepares to contract t for every lane of layout, whose segments are t's shape.
func (t *Tensor) NewContractor(layout *kernel.Layout, _ Options) Contractor {
	return NewStack(layout, slices.Repeat([]*Tensor{t}, layout.Lanes()), Options{})
}

// NewStack prepares to contract tensors of one shape, each for its own lane of layout.
func NewStack(layout *kernel.Layout, tensors []*Tensor, _ Options) Contractor {
	n := tensors[0].Profiles()
	return &plain{layout, tensors, [2][]float64{make([]float64, n), make([]float64, n)}, kernel.AllRows(n)}
}

type plain struct {
	layout  *kernel.Layout
	tensors []*Tensor
	scratch [2][]float64
	rows    []int32
}

func (p *plain) Rewards(v, x []float64) {
	k := p.layout.Set()
	for lane, t := range p.tensors {
		strategies := p.layout.Get(x, lane)
		for i, u := range t.working {
			turn := 0
			for j := range i {
				out := p.scratch[turn][:len(u)/t.shape[j]]
				k.Combine(out, strategies[j], u, len(out))
				u, turn = out, 1-turn
			}
			for j := len(t.shape) - 1; j > i; j-- {
				out := p.scratch[turn][:len(u)/t.shape[j]]
				k.DotRows(out, kernel.NewMatrix(u, len(out), t.shape[j]), p.rows[:len(out)], strategies[j])
				u, turn = out, 1-turn
			}
			for a, value := range u {
				v[p.layout.Index(i, a, lane)] = value
			}
		}
	}
}
