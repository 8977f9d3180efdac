package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

// EachLane serves a layout of any number of lanes with contractors for one
// lane, called one after another. It asks newContractor for one for each of the
// first lanes; the rest get no rewards.
func EachLane(layout *kernel.Layout, lanes int, newContractor func(single *kernel.Layout, lane int) Contractor) Contractor {
	return eachLaneOn(1, layout, lanes, newContractor)
}

func eachLaneOn(threads int, layout *kernel.Layout, lanes int, newContractor func(*kernel.Layout, int) Contractor) Contractor {
	if layout.Lanes() == 1 {
		return newContractor(layout, 0)
	}
	e := newEachLane(layout, threads, newContractor)
	e.serve(upTo(lanes))
	return e
}

// upTo returns 0, 1, ..., n-1.
func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

type eachLane struct {
	lanes  []lane
	served []int
	// places is where each action lies in single, the layout of one lane.
	places        []int
	single        *kernel.Layout
	newContractor func(*kernel.Layout, int) Contractor
	crew          *crew.Crew
	contract      func(worker, task int)
}

type lane struct {
	Contractor
	v, x []float64
}

func newEachLane(layout *kernel.Layout, threads int, newContractor func(*kernel.Layout, int) Contractor) *eachLane {
	e := &eachLane{
		lanes: make([]lane, layout.Lanes()), single: layout.Set().NewLayout(layout.Sizes(), 1),
		newContractor: newContractor, crew: crew.New(threads),
	}
	for player, m := range layout.Sizes() {
		for a := range m {
			e.places = append(e.places, e.single.Index(player, a, 0))
		}
	}
	e.contract = func(_, task int) {
		lane := &e.lanes[e.served[task]]
		lane.Rewards(lane.v, lane.x)
	}
	return e
}

// serve chooses the lanes that get rewards from now on.
func (e *eachLane) serve(lanes []int) {
	e.served = append(e.served[:0], lanes...)
	slices.Sort(e.served) // so that a lane tends to stay with its thread
	for _, i := range e.served {
		if e.lanes[i].Contractor == nil {
			e.lanes[i] = lane{e.newContractor(e.single, i), e.single.New(), e.single.New()}
		}
	}
}

func (e *eachLane) Retire(lane int) {
	e.served = slices.DeleteFunc(e.served, func(i int) bool { return i == lane })
}

// Rewards moves the lanes in and out on the calling thread, since they share cache lines.
func (e *eachLane) Rewards(v, x []float64) {
	stride := len(e.lanes)
	for _, i := range e.served {
		own := e.lanes[i].x
		for action, place := range e.places {
			own[place] = x[action*stride+i]
		}
	}
	e.crew.Do(len(e.served), e.contract)
	for _, i := range e.served {
		own := e.lanes[i].v
		for action, place := range e.places {
			v[action*stride+i] = own[place]
		}
	}
}
