// Package thaw finds a Nash equilibrium of a sparse polymatrix game, a player at a time.
//
// Some players are frozen at one action, and all the others are in equilibrium.
// A player is thawed by paying them a bonus for that action and lowering it to
// 0, while the others stay in equilibrium (the pivots of Lemke, 1965). That
// disturbs only a cluster of players who mix, and their neighbours. Where such
// clusters join up across the graph, as they do with many neighbours or actions, it may never arrive.
package thaw

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

const (
	// mostTurns bounds the opening: along a chain, each turn settles only one more player.
	mostTurns = 50
	// aboveAnyRegret is a bonus that keeps a player where they are.
	aboveAnyRegret = 2
	// Small clusters leave room for the players to come. So the limit starts between
	// few and some, by the player's actions, and rises only for one who keeps failing.
	fewUnknowns, someUnknowns, mostUnknowns = 16, 32, 256
	// A player tries harder after this many setbacks. They push aside at most so many others, from at most so far away.
	patience, mostPushed, farthest = 4, 4, 2
)

// A Thaw is a profile in which everyone but the frozen players plays a best reply.
type Thaw struct {
	players []player
	// queue is the frozen players, in the order of thawing.
	queue  []*player
	random *rand.Rand
	path   path
}

type player struct {
	state
	motion
	// watchers are the edges by which this player's actions pay others.
	watchers []edge
	setbacks int
}

type state struct {
	x, rewards []float64
	// support is the actions that may be played. Their rewards are equal.
	support []int
	frozen  bool
}

type edge struct {
	watcher *player
	payoffs []float64
	columns int
}

// gain is what the watcher's action earns against the watched player's.
func (e edge) gain(action, against int) float64 { return e.payoffs[action*e.columns+against] }

// New takes edges in which no player's range is above 1. It breaks ties by adding up to noise to each action's rewards.
func New(actions []int, edges []game.Edge, set *kernel.Set, noise float64) *Thaw {
	t := &Thaw{players: make([]player, len(actions)), random: rand.New(rand.NewPCG(1, 2))}
	t.path.set = set
	for i, m := range actions {
		p, vectors := &t.players[i], make([]float64, 3*m)
		p.x, p.rewards, p.rates, p.support = vectors[:m], vectors[m:2*m], vectors[2*m:], []int{0}
		p.x[0] = 1
		for a := range p.rewards {
			p.rewards[a] = noise * t.random.Float64()
		}
	}
	for _, given := range edges {
		e, watched := edge{&t.players[given.Player], given.Payoffs, actions[given.Other]}, &t.players[given.Other]
		watched.watchers = append(watched.watchers, e)
		for a := range e.watcher.rewards {
			e.watcher.rewards[a] += e.gain(a, 0)
		}
	}
	t.settle()
	for i := range t.players {
		if p := &t.players[i]; p.regret() > 0 {
			p.frozen, t.queue = true, append(t.queue, p)
		}
	}
	return t
}

// settle has the players take turns at a best reply, for as long as ever fewer move. That leaves fewer to thaw, and fewer who mix.
func (t *Thaw) settle() {
	before := math.MaxInt
	for range mostTurns {
		moved := 0
		for i := range t.players {
			if p := &t.players[i]; p.regret() > 0 {
				p.reply()
				moved++
			}
		}
		if moved == 0 || moved >= before {
			return
		}
		before = moved
	}
}

func (p *player) regret() float64 { return slices.Max(p.rewards) - p.rewards[p.support[0]] }

// reply moves a player who does not mix to their best action.
func (p *player) reply() {
	old, best := p.support[0], slices.Index(p.rewards, slices.Max(p.rewards))
	p.x[old], p.x[best], p.support[0] = 0, 1, best
	for _, e := range p.watchers {
		for a := range e.watcher.rewards {
			e.watcher.rewards[a] += e.gain(a, best) - e.gain(a, old)
		}
	}
}

// Frozen is the number of players still to be thawed.
func (t *Thaw) Frozen() int { return len(t.queue) }

// Gap is the profile's gap, up to the noise.
func (t *Thaw) Gap() (gap float64) {
	for _, p := range t.queue {
		gap = max(gap, p.regret())
	}
	return gap
}

// Profile is a copy of the strategies.
func (t *Thaw) Profile() game.Profile {
	profile := make(game.Profile, len(t.players))
	for i := range t.players {
		profile[i] = slices.Clone(t.players[i].x)
	}
	return profile
}

// Step tries to thaw the next player, if there is one, and returns the work that took, in multiply-adds.
func (t *Thaw) Step() (work int) {
	if len(t.queue) == 0 {
		return 0
	}
	p := t.queue[0]
	effort, unknowns := p.setbacks/patience, min(max(fewUnknowns, 3*len(p.x)), someUnknowns)
	t.queue, t.path.work, t.path.limit = t.queue[1:], 0, min(unknowns+effort, mostUnknowns)
	if t.path.follow(choice{p, p.support[0]}, aboveAnyRegret); p.frozen {
		p.setbacks++
		t.queue = append(t.queue, p)
		t.makeWay(slices.Clone(t.path.turned), effort)
	}
	return t.path.work
}

// makeWay pushes aside some of those who turned a player back, or their neighbours. They wait until the player has tried again.
func (t *Thaw) makeWay(culprits []*player, effort int) {
	for range min(1+effort, mostPushed) {
		p := culprits[t.random.IntN(len(culprits))]
		for steps := t.random.IntN(min(1+effort, farthest) + 1); steps > 0 && len(p.watchers) > 0; steps-- {
			p = p.watchers[t.random.IntN(len(p.watchers))].watcher
		}
		t.push(choice{p, t.random.IntN(len(p.x))})
	}
}

// push tries to freeze a player at an action.
func (t *Thaw) push(to choice) {
	from := to.support[0]
	switch {
	case !to.frozen:
		if t.path.follow(to, 0); to.frozen {
			t.queue = append(t.queue, to.player)
		}
	case from != to.action:
		// A standing bonus makes the old action a best reply, for the path to start from.
		to.rewards[from] += aboveAnyRegret
		t.path.follow(to, 0)
		to.rewards[from] -= aboveAnyRegret
		to.frozen = true
	}
}
