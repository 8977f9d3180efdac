package game

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/tensor"
)

// A Resource costs each of its users an amount that depends on its load: the
// number of players who use it. Give either Coefficients or Costs.
type Resource struct {
	Name string
	// Coefficients make the cost a polynomial in the load, the constant term first.
	Coefficients []float64
	// Costs is the cost at load 1, 2, and so on up to the number of players who could use the resource.
	Costs []float64
}

// cost is the same on every machine: no product is fused.
func (r *Resource) cost(load int) float64 {
	if len(r.Costs) > 0 {
		return r.Costs[load-1]
	}
	cost := 0.0
	for _, c := range slices.Backward(r.Coefficients) {
		cost = float64(cost*float64(load)) + c
	}
	return cost
}

// Congestion is a game in which each action is a route: a set of resources.
// A player's payoff is minus the sum of the costs on their route.
type Congestion struct {
	outline
	resources []Resource
	routes    [][][]int
	loads     []loadRange
}

// A loadRange counts the players who use a resource on all their routes, and on any.
type loadRange struct{ must, can int }

// NewCongestion makes a game in which action a of player i uses the resources
// routes[i][a]. Both arguments are borrowed, and must not change while the game is in use.
//
// A player's range of payoffs is exact in a game of up to 4096 profiles. In a
// larger one it is a bound, which takes each resource of a route at its worst or best.
func NewCongestion(resources []Resource, routes [][][]int, names Names) (*Congestion, error) {
	actions := make([]int, len(routes))
	for player := range routes {
		actions[player] = len(routes[player])
	}
	if err := checkActions(actions, names); err != nil {
		return nil, err
	}
	c := &Congestion{outline: outline{actions, names, make([]Scale, len(actions))}, resources: resources, routes: routes}
	if err := c.countUsers(); err != nil {
		return nil, err
	}
	for r := range resources {
		if err := resources[r].check(c.loads[r].can); err != nil {
			return nil, fault.Input("resource %d: %w", r+1, err)
		}
	}
	if err := c.measure(); err != nil {
		return nil, err
	}
	return c, nil
}

// Resources is what the routes are made of. It must not be changed.
func (c *Congestion) Resources() []Resource { return c.resources }

// Routes is the resources that each action of each player uses. It must not be changed.
func (c *Congestion) Routes() [][][]int { return c.routes }

func (r *Resource) check(users int) error {
	switch {
	case len(r.Costs) > 0 && len(r.Coefficients) > 0:
		return fault.Input("it has both costs and coefficients; give one of them")
	case len(r.Costs) == 0 && len(r.Coefficients) == 0:
		return fault.Input("it has neither costs nor coefficients")
	case len(r.Costs) > 0 && len(r.Costs) < users:
		return fault.Input("%d players can use it, but its costs end at load %d", users, len(r.Costs))
	}
	if k := firstWild(r.Coefficients); k >= 0 {
		return fault.Input("coefficient %d is %g; it must be at most %g in size", k+1, r.Coefficients[k], tensor.MaxPayoff)
	}
	for load := 1; load <= max(users, len(r.Costs)); load++ {
		if cost := r.cost(load); !(math.Abs(cost) <= tensor.MaxPayoff) {
			return fault.Input("its cost at load %d is %g; it must be at most %g in size", load, cost, tensor.MaxPayoff)
		}
	}
	return nil
}

func (c *Congestion) countUsers() error {
	c.loads = make([]loadRange, len(c.resources))
	type sighting struct{ player, action, routes int }
	last := slices.Repeat([]sighting{{player: -1}}, len(c.resources))
	for player, routes := range c.routes {
		for a, route := range routes {
			for _, r := range route {
				if r < 0 || r >= len(last) {
					return fault.Input("route %d of player %d uses resource %d, but there are %d", a+1, player+1, r+1, len(last))
				}
				seen := &last[r]
				if seen.player != player {
					*seen = sighting{player: player}
					c.loads[r].can++
				} else if seen.action == a {
					return fault.Input("route %d of player %d uses resource %d twice", a+1, player+1, r+1)
				}
				if seen.action, seen.routes = a, seen.routes+1; seen.routes == len(routes) {
					c.loads[r].must++
				}
			}
		}
	}
	return nil
}

// enumerable is the most profiles that are visited to find exact ranges.
const enumerable = 1 << 12

func (c *Congestion) measure() error {
	lo, hi := slices.Repeat([]float64{math.Inf(1)}, len(c.actions)), slices.Repeat([]float64{math.Inf(-1)}, len(c.actions))
	widen := func(player int, least, most float64) {
		lo[player], hi[player] = min(lo[player], least), max(hi[player], most)
	}
	if profiles := CountProfiles(c.actions); profiles <= enumerable {
		pay, payoffs, profile := c.payer(), make([]float64, len(lo)), make([]int, len(lo))
		for range int(profiles) {
			pay(payoffs, profile)
			for player, payoff := range payoffs {
				widen(player, payoff, payoff)
			}
			advance(profile, c.actions)
		}
	} else {
		c.bound(widen)
	}
	for player := range lo {
		if err := c.setRange(player, lo[player], hi[player]); err != nil {
			return err
		}
	}
	return nil
}

// bound reports bounds on the payoff of every route.
func (c *Congestion) bound(report func(player int, least, most float64)) {
	// A player who can avoid a resource meets only loads above those who cannot.
	type extremes struct{ lo, hi, alone float64 }
	costs := make([]extremes, len(c.resources))
	for r, load := range c.loads {
		e := extremes{lo: math.Inf(1), hi: math.Inf(-1)}
		for users := load.must + 1; users <= load.can; users++ {
			cost := c.resources[r].cost(users)
			e.lo, e.hi = min(e.lo, cost), max(e.hi, cost)
		}
		if load.must > 0 {
			e.alone = c.resources[r].cost(load.must)
		}
		costs[r] = e
	}
	uses := make([]int, len(c.resources))
	for player, routes := range c.routes {
		tally(uses, routes, 1)
		for _, route := range routes {
			least, most := 0.0, 0.0
			for _, r := range route {
				e := costs[r]
				if uses[r] == len(routes) {
					e.lo, e.hi = min(e.lo, e.alone), max(e.hi, e.alone)
				}
				least, most = least-e.hi, most-e.lo
			}
			report(player, least, most)
		}
		tally(uses, routes, -1)
	}
}

func tally(counts []int, routes [][]int, step int) {
	for _, route := range routes {
		for _, r := range route {
			counts[r] += step
		}
	}
}

func (c *Congestion) payer() func(payoffs []float64, profile []int) {
	loads, taken := make([]int, len(c.resources)), make([][]int, len(c.actions))
	return func(payoffs []float64, profile []int) {
		for player, a := range profile {
			taken[player] = c.routes[player][a]
		}
		tally(loads, taken, 1)
		for player, route := range taken {
			payoffs[player] = 0
			for _, r := range route {
				payoffs[player] -= c.resources[r].cost(loads[r])
			}
		}
		tally(loads, taken, -1)
	}
}

func (c *Congestion) negate() (*Congestion, error) {
	resources := make([]Resource, len(c.resources))
	for i, r := range c.resources {
		resources[i] = Resource{r.Name, negate(slices.Clone(r.Coefficients), r.Coefficients), negate(slices.Clone(r.Costs), r.Costs)}
	}
	return NewCongestion(resources, c.routes, c.names)
}
