package game

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

// A congestionOracle works on slots: a slot is a resource and a player who can
// use it. A round sets each slot to the chance that its player uses the
// resource, replaces that by the payoff that they expect from it, and adds those up along each route.
type congestionOracle struct {
	game    *Congestion
	layout  *kernel.Layout
	workers *crew.Crew
	// Resource r's slots start at first[r], with a value for each lane. After the last is a slot of zeros.
	slots []float64
	first []int
	// A task is some players in the first and last step, and some resources in between.
	usage, totals []kernel.Gather
	firstResource []int
	prices        []price
	pricers       []*pricer // for each worker
	// bias is set where payoffs are delicate: each route's working payoff from what the prices leave out.
	bias [][]float64

	v, x  []float64
	steps [3]func(worker, task int)
}

const (
	// A task has about this many uses of a resource by a route.
	taskUses = 1 << 14
	// A batch with more values in its slots than this is played lane by lane.
	mostSlots = 1 << 24
)

// NewOracle prepares to compute rewards for every lane of layout.
func (c *Congestion) NewOracle(layout *kernel.Layout, engine Engine) Oracle {
	lanes, first := layout.Lanes(), make([]int, len(c.resources)+1)
	for r, load := range c.loads {
		first[r+1] = first[r] + load.can*lanes
	}
	size := first[len(c.resources)]
	if lanes > 1 && size > mostSlots {
		var single Oracle
		return EachLane(layout, lanes, func(layout *kernel.Layout, lane int) Oracle {
			if lane == 0 {
				single = c.NewOracle(layout, engine)
			}
			return single
		})
	}
	o := &congestionOracle{game: c, layout: layout, workers: newCrew(engine, size), slots: kernel.Aligned[float64](size + lanes), first: first}
	o.connect()
	o.setPrices()
	o.steps = [...]func(int, int){
		func(_, task int) { layout.Set().Gather(o.slots, o.x, &o.usage[task]) },
		o.price,
		func(_, task int) { layout.Set().Gather(o.v, o.slots, &o.totals[task]) },
	}
	return o
}

// connect lists the sums that lead from strategies to slots, and from slots to rewards.
func (o *congestionOracle) connect() {
	lanes, zeros := o.layout.Lanes(), o.first[len(o.first)-1]
	next, takers := slices.Clone(o.first), make([][]int, len(o.first))
	var terms []int
	uses := taskUses
	for player, routes := range o.game.routes {
		if uses >= taskUses {
			o.usage, o.totals, uses = append(o.usage, kernel.Gather{}), append(o.totals, kernel.Gather{}), 0
		}
		task := len(o.usage) - 1
		for a, route := range routes {
			place := o.layout.Index(player, a, 0)
			terms, uses = terms[:0], uses+len(route)*lanes
			for _, r := range route {
				terms, takers[r] = append(terms, next[r]), append(takers[r], place)
			}
			if len(route) == 0 {
				terms = append(terms, zeros)
			}
			o.totals[task].Add(place, lanes, terms...)
		}
		for _, route := range routes {
			for _, r := range route {
				if len(takers[r]) > 0 {
					o.usage[task].Add(next[r], lanes, takers[r]...)
					next[r], takers[r] = next[r]+lanes, takers[r][:0]
				}
			}
		}
	}
}

func (o *congestionOracle) setPrices() {
	c, bases := o.game, make([]float64, len(o.game.resources))
	for r, load := range c.loads {
		if load.can > 0 {
			bases[r] = c.resources[r].base(load)
		}
	}
	o.setBias(bases)
	o.prices, o.firstResource = make([]price, len(bases)), []int{0}
	for r, base := range bases {
		if o.bias != nil {
			base = 0
		}
		o.prices[r] = newPrice(&c.resources[r], c.loads[r], base)
		if r == len(bases)-1 || o.first[r+1]-o.first[o.firstResource[len(o.firstResource)-1]] >= taskUses {
			o.firstResource = append(o.firstResource, r+1)
		}
	}
	for range min(o.workers.Workers(), len(o.firstResource)) {
		o.pricers = append(o.pricers, &pricer{set: o.layout.Set(), lanes: o.layout.Lanes()})
	}
}

// setBias keeps the resources' base costs out of the sums, if they would cost any player accuracy.
func (o *congestionOracle) setBias(bases []float64) {
	bias, needed := make([][]float64, len(o.game.routes)), false
	for player, routes := range o.game.routes {
		bias[player] = make([]float64, len(routes))
		for a, route := range routes {
			payoff, terms := 0.0, 0.0
			for _, r := range route {
				payoff, terms = payoff-bases[r], terms+math.Abs(bases[r])
			}
			bias[player][a] = o.game.scales[player].Working(payoff)
			needed = needed || o.game.delicate(player, terms)
		}
	}
	if needed {
		o.bias = bias
	}
}

func (o *congestionOracle) price(worker, task int) {
	for r := o.firstResource[task]; r < o.firstResource[task+1]; r++ {
		if slots := o.slots[o.first[r]:o.first[r+1]]; len(slots) > 0 {
			o.pricers[worker].expect(slots, &o.prices[r])
		}
	}
}

func (o *congestionOracle) Rewards(v, x []float64) {
	o.v, o.x = v, x
	o.workers.Do(len(o.usage), o.steps[0])
	o.workers.Do(len(o.firstResource)-1, o.steps[1])
	o.workers.Do(len(o.totals), o.steps[2])
	lanes := o.layout.Lanes()
	for player, biases := range o.bias {
		rewards, unit := o.layout.Segment(v, player), o.game.scales[player].Unit
		for a, bias := range biases {
			for i := a * lanes; i < (a+1)*lanes; i++ {
				rewards[i] = rewards[i]/unit + bias
			}
		}
	}
}
