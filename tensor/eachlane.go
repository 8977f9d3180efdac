package tensor

import "github.com/hindsight/hindsight/kernel"

// EachLane serves a layout of any number of lanes with contractors for one
// lane. It asks newContractor for one for each of the first lanes; the rest get no rewards.
func EachLane(layout *kernel.Layout, lanes int, newContractor func(single *kernel.Layout, lane int) Contractor) Contractor {
	if layout.Lanes() == 1 {
		return newContractor(layout, 0)
	}
	single := layout.Set().NewLayout(layout.Sizes(), 1)
	e := &eachLane{stride: layout.Lanes(), v: single.New(), x: single.New()}
	for lane := range lanes {
		e.lanes = append(e.lanes, newContractor(single, lane))
	}
	for player, m := range layout.Sizes() {
		for a := range m {
			e.places = append(e.places, single.Index(player, a, 0))
		}
	}
	return e
}

type eachLane struct {
	lanes  []Contractor
	stride int
	places []int // of every action in v and x
	v, x   []float64
}

func (e *eachLane) Rewards(v, x []float64) {
	for lane, contractor := range e.lanes {
		for i, place := range e.places {
			e.x[place] = x[i*e.stride+lane]
		}
		contractor.Rewards(e.v, e.x)
		for i, place := range e.places {
			v[i*e.stride+lane] = e.v[place]
		}
	}
}
