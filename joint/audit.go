package joint

import (
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
)

// An audit posts a distribution to every player's ledger, by the route that
// costs least. The route depends on the game and the distribution alone.
type audit struct {
	game    game.Game
	engine  game.Engine
	ledgers []ledger
}

const (
	// A block of situations has at most this many, and this many values over all players.
	longestBlock, blockValues = 128, 1 << 20
	// A ledger holds this many swaps at a time, or an eighth of the player's payoffs if that is more.
	swapValues = 1 << 20
	// A table of this many cells is cheap, and so is any beside a tensor for this many players.
	cheapTable, cheapPlayers = 1 << 22, 6
	// Products whose rewards are computed together, in one pass over the game.
	batch = 16
)

// run fills the ledgers. They follow recommendations only if swaps is set.
func (a *audit) run(ctx context.Context, d Distribution, marginals game.Profile, swaps bool) error {
	pass, total, err := a.route(ctx, d)
	if err != nil {
		return err
	}
	actions := a.game.Actions()
	block := max(min(longestBlock, len(probabilitiesOf(d)), blockValues/sum(actions)), 1)
	a.ledgers = make([]ledger, len(actions))
	for player := range actions {
		a.ledgers[player] = newLedger(a.engine.Set(), a.game.Scale(player), marginals[player], block)
	}
	room := swapValues
	if dense, ok := a.game.(*game.Dense); ok {
		room = max(room, dense.Profiles()/8)
	}
	for more := true; more; {
		for player, m := range actions {
			if swaps {
				a.ledgers[player].open(max(room/m, 1))
			}
		}
		if pass(); ctx.Err() != nil {
			return ctx.Err()
		}
		more = false
		for player := range a.ledgers {
			l := &a.ledgers[player]
			more = l.close(total) && swaps || more
			if check := sum(l.fixed); math.IsNaN(check) || math.IsInf(check, 0) {
				return fault.Input("the game gives player %d a reward that is not finite", player+1)
			}
		}
	}
	return nil
}

// route returns a function that posts d until ctx ends, and the sum of the probabilities that it posts.
func (a *audit) route(ctx context.Context, d Distribution) (pass func(), total float64, err error) {
	dense, ok := a.game.(*game.Dense)
	probabilities := probabilitiesOf(d)
	total = sum(probabilities)
	if !ok {
		lanes := 1
		if len(probabilities) >= batch && batch*sum(d.Actions()) <= cacheful {
			lanes = batch
		}
		return a.products(ctx, d, lanes), total, nil
	}
	switch d := d.(type) {
	case *Sparse:
		return func() { a.cells(ctx, dense, d.cells()) }, total, nil
	case *Table:
		if 4*countAbove(probabilities, 0)*sum(d.Shape) < len(probabilities)*len(d.Shape) {
			return func() { a.cells(ctx, dense, d.cells()) }, total, nil
		}
		return func() { a.table(ctx, dense, probabilities) }, total, nil
	}
	// Costs count payoffs read from cache, at which a matrix product takes four steps and a ledger a tenth of one.
	cells, players := float64(dense.Profiles()), float64(len(d.Actions()))
	contracting, folding := 0.0, 10*players*cells
	for _, x := range d.products() {
		reached := reach(x, faint)
		folding += min(cellCost*reached, cells) / 4
		for _, strategy := range x {
			contracting += reached * float64(len(strategy)) / float64(countAbove(strategy, faint))
		}
	}
	switch {
	case folding < contracting && (cells <= cheapTable || players >= cheapPlayers):
		t, err := tabulate(ctx, a.engine.Set(), d)
		if err != nil {
			return nil, 0, err
		}
		return a.route(ctx, t)
	case len(probabilities) >= batch && 3*contracting > players*cells*float64(len(probabilities)):
		return a.products(ctx, d, batch), total, nil
	}
	return a.products(ctx, d, 1), total, nil
}

// products asks the game for the rewards in each product, that many at a time.
func (a *audit) products(ctx context.Context, d Distribution, lanes int) (pass func()) {
	layout := a.engine.Layout(d.Actions(), lanes)
	oracle, x, v := a.game.NewOracle(layout, a.engine), layout.New(), layout.New()
	weights := make([]float64, 0, layout.Lanes())
	post := func() {
		layout.Normalize(x, x)
		oracle.Rewards(v, x)
		for player := range a.ledgers {
			told, rewards := layout.Segment(x, player), layout.Segment(v, player)
			for lane, weight := range weights {
				a.ledgers[player].post(weight, told[lane:], rewards[lane:], layout.Lanes())
			}
		}
		weights = weights[:0]
	}
	return func() {
		// Spare lanes must hold strategies too.
		layout.Spread(x, func(int, int) float64 { return 1 })
		for weight, profile := range d.products() {
			if ctx.Err() != nil {
				return
			}
			layout.Put(x, len(weights), profile)
			if weights = append(weights, weight); len(weights) == layout.Lanes() {
				post()
			}
		}
		if len(weights) > 0 {
			post()
		}
	}
}

// cells reads, for each pure profile, the payoffs that one player's change of action leads to.
func (a *audit) cells(ctx context.Context, g *game.Dense, cells func(yield func(float64, []int) bool)) {
	actions := g.Actions()
	for p, profile := range cells {
		if ctx.Err() != nil {
			return
		}
		index, stride := g.Index(profile), 1
		for player, told := range slices.Backward(profile) {
			a.ledgers[player].postPure(p, told, g.Tensor().View(player), index-told*stride, stride)
			stride *= actions[player]
		}
	}
}

// table posts a situation for each pure profile of the other players.
func (a *audit) table(ctx context.Context, g *game.Dense, table []float64) {
	actions, threads := g.Actions(), a.engine.Threads
	if len(table) <= cacheful {
		threads = 1
	}
	crew.New(threads).Do(len(actions), func(_, player int) {
		l := a.ledgers[player] // a copy, so that threads write to no common cache line
		payoffs, stride := g.Working(player), product(actions[player+1:])
		for slab, posted := 0, 0; slab < len(table); slab += stride * actions[player] {
			for at := slab; at < slab+stride; at++ {
				if posted++; posted%longestBlock == 0 && ctx.Err() != nil {
					return
				}
				l.post(1, table[at:], payoffs[at:], stride)
			}
		}
		l.flush()
		a.ledgers[player] = l
	})
}
