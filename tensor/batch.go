package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A batch contracts one tensor for many runs. Those with wide supports share a
// matrix product; a run whose support has shrunk does better on its own.
type batch struct {
	tensor  *Tensor
	layout  *kernel.Layout
	options Options
	team    *team

	// playing is the lanes that are not retired. The first together of them are in the product.
	playing  []int
	together int
	product  *abreast
	apart    *eachLane

	untilReview   int
	counts, costs []int // by player, and by lane
}

const (
	// The supports are looked at this often.
	reviewRounds = 32
	// A payoff read for one run costs this many in a product, and a run on its own has this overhead.
	apartCost, apartOverhead = 4, 5000
	// A product costs as if it had this many more lanes.
	productOverhead = 2
)

func newBatch(t *Tensor, layout *kernel.Layout, options Options) *batch {
	lanes := layout.Lanes()
	b := &batch{
		tensor: t, layout: layout, options: options, team: newTeam(layout.Set(), options.Threads),
		playing: upTo(lanes), counts: make([]int, len(t.shape)), costs: make([]int, lanes),
	}
	b.apart = newEachLane(layout, options.Threads, func(single *kernel.Layout, _ int) Contractor {
		return newSingle(t, single, Options{Threads: 1, Float32: options.Float32}, lanes)
	})
	return b
}

// Retire takes effect at the next review.
func (b *batch) Retire(lane int) {
	b.costs[lane], b.untilReview = -1, min(b.untilReview, reviewRounds/8)
}

func (b *batch) Rewards(v, x []float64) {
	if b.untilReview == 0 {
		b.review(x)
	}
	b.untilReview--
	switch lanes := b.layout.Lanes(); b.together {
	case lanes:
		b.product.Rewards(v, x)
		return
	case 0:
	default:
		p, width := b.product, b.product.layout.Lanes()
		for action := range len(x) / lanes {
			for i, lane := range b.playing[:b.together] {
				p.x[action*width+i] = x[action*lanes+lane]
			}
		}
		p.run()
		for action := range len(x) / lanes {
			for i, lane := range b.playing[:b.together] {
				v[action*lanes+lane] = p.v[action*width+i]
			}
		}
	}
	b.apart.Rewards(v, x)
}

// review puts as many of the costliest runs in the product as makes the round cheapest.
func (b *batch) review(x []float64) {
	b.untilReview = reviewRounds
	b.playing = slices.DeleteFunc(b.playing, func(lane int) bool { return b.costs[lane] < 0 })
	for _, lane := range b.playing {
		b.costs[lane] = b.costApart(x, lane)
	}
	slices.SortStableFunc(b.playing, func(i, j int) int { return b.costs[j] - b.costs[i] })
	set, saved, best := b.layout.Set(), 0, 0
	b.together = 0
	for i, lane := range b.playing {
		saved += b.costs[lane]
		if gain := saved - (set.Pad(i+1)+productOverhead)*b.tensor.size(); gain > best && i > 0 && b.tensor.widensCheaply() {
			b.together, best = i+1, gain
		}
	}
	if b.together > 0 && (b.product == nil || b.product.layout.Lanes() != set.Pad(b.together)) {
		b.product = newAbreast(b.tensor, set.NewLayout(b.tensor.shape, b.together), b.team)
	}
	b.apart.serve(b.playing[b.together:])
}

// widensCheaply reports whether a product can have the payoffs in float64 without a large copy.
func (t *Tensor) widensCheaply() bool {
	const mostWidened = 1 << 22
	return t.players[0].single == nil || t.size() <= mostWidened
}

func (b *batch) costApart(x []float64, lane int) int {
	t := b.tensor
	threshold := dropThreshold(t.shape, b.options.precision())
	for player := range t.shape {
		b.counts[player] = 0
		for strategy, at := b.layout.Segment(x, player), lane; at < len(strategy); at += b.layout.Lanes() {
			if strategy[at] > threshold {
				b.counts[player]++
			}
		}
	}
	return apartCost*coreSize(t.shape, b.counts) + apartOverhead
}
