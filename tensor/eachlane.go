package tensor

import (
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

// EachLane serves a layout of any number of lanes with contractors for one
// lane, called one after another. It asks newContractor for one for each of the
// first lanes; the rest get no rewards.
func EachLane(layout *kernel.Layout, lanes int, newContractor func(single *kernel.Layout, lane int) Contractor) Contractor {
	return newEachLane(layout, lanes, 1, newContractor)
}

type eachLane struct {
	lanes []lane
	// places is where each action lies in the layout of one lane.
	places   []int
	stride   int
	crew     *crew.Crew
	contract func(worker, task int)
}

type lane struct {
	Contractor
	v, x []float64
}

func newEachLane(layout *kernel.Layout, lanes, threads int, newContractor func(*kernel.Layout, int) Contractor) Contractor {
	if layout.Lanes() == 1 {
		return newContractor(layout, 0)
	}
	single := layout.Set().NewLayout(layout.Sizes(), 1)
	e := &eachLane{stride: layout.Lanes(), crew: crew.New(threads)}
	for i := range lanes {
		e.lanes = append(e.lanes, lane{newContractor(single, i), single.New(), single.New()})
	}
	for player, m := range layout.Sizes() {
		for a := range m {
			e.places = append(e.places, single.Index(player, a, 0))
		}
	}
	e.contract = func(_, i int) { e.lanes[i].Rewards(e.lanes[i].v, e.lanes[i].x) }
	return e
}

// Rewards moves the lanes in and out on the calling thread, since they share cache lines.
func (e *eachLane) Rewards(v, x []float64) {
	for i, lane := range e.lanes {
		for action, place := range e.places {
			lane.x[place] = x[action*e.stride+i]
		}
	}
	e.crew.Do(len(e.lanes), e.contract)
	for i, lane := range e.lanes {
		for action, place := range e.places {
			v[action*e.stride+i] = lane.v[place]
		}
	}
}
