package tensor

import "github.com/hindsight/hindsight/kernel"

// A View reads scattered payoffs of one player, in working units. Unlike
// [Tensor.Working] it makes no copy of payoffs that were given as float32.
type View struct {
	double []float64
	single []float32
}

// View is one player's payoffs in C order.
func (t *Tensor) View(player int) View {
	if p := &t.players[player]; p.single != nil && p.normalized == nil {
		return View{single: p.single}
	}
	return View{double: t.Working(player)}
}

// At is the payoff at one place.
func (v *View) At(index int) float64 {
	if v.single != nil {
		return float64(v.single[index])
	}
	return v.double[index]
}

// Line returns len(scratch) payoffs, each stride after the last. They must not
// be changed: they are the tensor's own memory if possible, and else scratch.
func (v *View) Line(scratch []float64, first, stride int) []float64 {
	switch {
	case v.single != nil:
		gather(scratch, v.single[first:], stride)
	case stride == 1:
		return v.double[first:][:len(scratch)]
	default:
		gather(scratch, v.double[first:], stride)
	}
	return scratch
}

func gather[F kernel.Float](dst []float64, src []F, stride int) {
	for k := range dst {
		dst[k] = float64(src[k*stride])
	}
}
