package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A Contractor turns strategies into reward vectors. It is for one goroutine at a time.
type Contractor interface {
	// Rewards sets v to every player's expected payoff for each action, in
	// working units, when the others play x. Both are in the contractor's layout.
	Rewards(v, x []float64)
}

// A Retirer is a [Contractor] that gains by being told of a lane whose rewards
// are no longer wanted. It may then leave that lane of v as it is.
type Retirer interface {
	Retire(lane int)
}

// Options say how a contraction may use the machine.
type Options struct {
	// Threads is the most threads to use; 0 means every core. Results do not depend on it.
	Threads int
	// Float32 allows the bulk of the arithmetic in float32.
	Float32 bool
}

// precision is the relative rounding error of one operation.
func (o Options) precision() float64 {
	if o.Float32 {
		return 0x1p-24
	}
	return 0x1p-53
}

// tinySize is the most payoffs for which a round's overhead outweighs reading them.
const tinySize = 1200

// stackedSize is the most payoffs for which a copy in every lane beats a matrix product.
const stackedSize = 64

// NewContractor prepares to contract t for every lane of layout, whose segments are t's shape.
func (t *Tensor) NewContractor(layout *kernel.Layout, options Options) Contractor {
	switch {
	case len(t.shape) == 1:
		return EachLane(layout, layout.Lanes(), func(*kernel.Layout, int) Contractor { return solitary{t} })
	case layout.Lanes() > 1 && t.size() <= stackedSize:
		return newStack(layout, slices.Repeat([]*Tensor{t}, layout.Lanes()))
	case layout.Lanes() > 1 && t.size() <= tinySize:
		return newAbreast(t, layout, newTeam(layout.Set(), 1))
	case layout.Lanes() > 1:
		return newBatch(t, layout, options)
	case t.size() <= tinySize:
		return newTiny(t, layout)
	}
	return newSingle(t, layout, options, 1)
}

// NewStack prepares to contract tensors of one shape, each for its own lane of
// layout. Spare lanes get any finite rewards.
func NewStack(layout *kernel.Layout, tensors []*Tensor, options Options) Contractor {
	if t := tensors[0]; layout.Lanes() > 1 && len(t.shape) > 1 && t.size() <= tinySize {
		return newStack(layout, tensors)
	}
	threads := options.Threads
	if len(tensors) > 1 {
		options.Threads = 1
	}
	return eachLaneOn(threads, layout, len(tensors), func(single *kernel.Layout, lane int) Contractor {
		return tensors[lane].NewContractor(single, options)
	})
}

// solitary is a game of one player, whose rewards are their payoffs.
type solitary struct{ *Tensor }

func (s solitary) Rewards(v, _ []float64) { copy(v, s.Working(0)) }
