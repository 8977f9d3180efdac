// Package pure looks for equilibria of dense games among pure profiles.
//
// What every deviation gains at one profile lies on one line of the tensor for
// each player, so a step here reads sums of action counts where an oracle call
// reads their product.
package pure

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/tensor"
)

// A cursor is a pure profile and its place in the tensor.
type cursor struct {
	players []player
	index   int
}

type player struct {
	payoffs         tensor.View
	actions, stride int
	action          int
}

func newCursor(g *game.Dense, players []player) cursor {
	stride := g.Profiles()
	for i, m := range g.Actions() {
		stride /= m
		players = append(players, player{payoffs: g.Tensor().View(i), actions: m, stride: stride})
	}
	return cursor{players: players}
}

func (c *cursor) move(p *player, action int) {
	c.index += (action - p.action) * p.stride
	p.action = action
}

// line is the place of the profile in which p plays their first action instead.
func (c *cursor) line(p *player) int { return c.index - p.action*p.stride }

// reply moves p to a best reply, and reports whether that is better than where they were.
func (c *cursor) reply(p *player) bool {
	best, most := p.action, p.payoffs.At(c.index)
	for a, at := 0, c.line(p); a < p.actions; a, at = a+1, at+p.stride {
		if payoff := p.payoffs.At(at); payoff > most {
			best, most = a, payoff
		}
	}
	better := best != p.action
	c.move(p, best)
	return better
}

// Walk lets the players take turns at a best reply, from the profile at index,
// until nobody moves or each has had that many turns. It returns where they
// are, and whether that is a Nash equilibrium.
func Walk(g *game.Dense, index, turns int) (end int, nash bool) {
	var few [8]player
	c := newCursor(g, few[:0])
	for i := 0; i < len(c.players) && index > 0; i++ {
		p := &c.players[i]
		c.move(p, index/p.stride%p.actions)
	}
	content, landmark := 0, -1
	for turn := 1; turn <= turns; turn++ {
		for i := range c.players {
			if content++; c.reply(&c.players[i]) {
				content = 1
			}
			if content == len(c.players) {
				return c.index, true
			}
		}
		// Brent's test: a cycle comes back to a landmark that is moved ever more rarely.
		if c.index == landmark {
			break
		}
		if turn&(turn-1) == 0 {
			landmark = c.index
		}
	}
	return c.index, false
}
