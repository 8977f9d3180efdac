package game

import (
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// An Edge is what one player gets from meeting another. A game between two
// players is two edges, one for each of them.
type Edge struct {
	Player, Other int
	// Payoffs has a row for each of Player's actions, and a column for each of Other's.
	Payoffs []float64
}

// Polymatrix is a game in which each player plays one action against all their
// neighbours, and is paid the sum. Its size grows with the edges, not with the profiles.
type Polymatrix struct {
	outline
	// Player i's links are links[firstLink[i]:firstLink[i+1]], in the order of their neighbours.
	links     []link
	firstLink []int
	// given holds a block for each link: the edge's transpose, so that a reward
	// vector is a weighted sum of rows. working is nearly always the same memory.
	given, working []float64
}

type link struct{ other, at int }

// NewPolymatrix makes a game from copies of the edges, which may come in any order.
func NewPolymatrix(actions []int, edges []Edge, names Names) (*Polymatrix, error) {
	if err := checkActions(actions, names); err != nil {
		return nil, err
	}
	for i, e := range edges {
		if err := e.check(actions); err != nil {
			return nil, fault.Input("edge %d: %w", i+1, err)
		}
	}
	p, err := connect(actions, edges, names)
	if err != nil {
		return nil, err
	}
	for _, e := range edges {
		transpose(p.block(p.given, e.Player, p.link(e.Player, e.Other)), e.Payoffs, actions[e.Player])
	}
	if err := p.measure(); err != nil {
		return nil, err
	}
	return p, nil
}

func (e Edge) check(actions []int) error {
	for _, player := range []int{e.Player, e.Other} {
		if player < 0 || player >= len(actions) {
			return fault.Input("there are %d players, and no player %d", len(actions), player+1)
		}
	}
	if e.Player == e.Other {
		return fault.Input("player %d cannot be their own neighbour", e.Player+1)
	}
	rows, columns := actions[e.Player], actions[e.Other]
	if float64(len(e.Payoffs)) != float64(rows)*float64(columns) {
		return fault.Input("%d payoffs for %d by %d actions", len(e.Payoffs), rows, columns)
	}
	if at := firstWild(e.Payoffs); at >= 0 {
		return fault.Input("the payoff in row %d, column %d is %g; it must be at most %g in size",
			at/columns+1, at%columns+1, e.Payoffs[at], tensor.MaxPayoff)
	}
	return nil
}

// firstWild is the place of the first value that is no payoff, or -1.
func firstWild(values []float64) int {
	return slices.IndexFunc(values, func(u float64) bool { return !(math.Abs(u) <= tensor.MaxPayoff) })
}

// connect lays out a game with these edges, and leaves its payoffs 0.
func connect(actions []int, edges []Edge, names Names) (*Polymatrix, error) {
	n := len(actions)
	p := &Polymatrix{outline: outline{slices.Clone(actions), names, make([]Scale, n)}, links: make([]link, len(edges)), firstLink: make([]int, n+1)}
	// Eight arrays of strategies and regrets are the least that any use of the game needs.
	values := 0.0
	for _, m := range actions {
		values += 8 * float64(m)
	}
	for _, e := range edges {
		p.firstLink[e.Player+1]++
		values += float64(actions[e.Player]) * float64(actions[e.Other])
	}
	if err := memory.Check("this polymatrix game", 8*values); err != nil {
		return nil, err
	}
	for player := range n {
		p.firstLink[player+1] += p.firstLink[player]
	}
	next := slices.Clone(p.firstLink)
	for _, e := range edges {
		p.links[next[e.Player]].other = e.Other
		next[e.Player]++
	}
	size := 0
	for player, m := range actions {
		links := p.linksOf(player)
		slices.SortFunc(links, func(a, b link) int { return a.other - b.other })
		for i, l := range links {
			if i > 0 && links[i-1].other == l.other {
				return nil, fault.Input("two edges give player %d's payoffs against player %d", player+1, l.other+1)
			}
			links[i].at, size = size, size+m*actions[l.other]
		}
	}
	p.given = kernel.Aligned[float64](size)
	p.working = p.given
	return p, nil
}

func (p *Polymatrix) linksOf(player int) []link {
	return p.links[p.firstLink[player]:p.firstLink[player+1]]
}

func (p *Polymatrix) link(player, other int) link {
	links := p.linksOf(player)
	i, _ := slices.BinarySearchFunc(links, other, func(l link, other int) int { return l.other - other })
	return links[i]
}

func (p *Polymatrix) block(payoffs []float64, player int, l link) []float64 {
	return payoffs[l.at:][:p.actions[player]*p.actions[l.other]]
}

// columnRange sets lo and hi to the extremes of each column of a block.
func columnRange(lo, hi, block []float64) {
	copy(lo, block)
	copy(hi, block)
	for row := range slices.Chunk(block[len(lo):], len(lo)) {
		for a, u := range row {
			lo[a], hi[a] = min(lo[a], u), max(hi[a], u)
		}
	}
}

// measure finds each player's range. It is exact, since the neighbours choose independently.
func (p *Polymatrix) measure() error {
	// Terms this many times the range cost ten bits when they cancel.
	const toleratedTerms = 1 << 10
	scratch := make([]float64, 4*slices.Max(p.actions))
	for player, m := range p.actions {
		clear(scratch[:4*m])
		floor, ceiling, lo, hi := scratch[:m], scratch[m:2*m], scratch[2*m:3*m], scratch[3*m:4*m]
		terms := 0.0
		for _, l := range p.linksOf(player) {
			columnRange(lo, hi, p.block(p.given, player, l))
			for a := range m {
				floor[a] += lo[a]
				ceiling[a] += hi[a]
			}
			terms += max(-slices.Min(lo), slices.Max(hi))
		}
		if err := p.setRange(player, slices.Min(floor), slices.Max(ceiling)); err != nil {
			return err
		}
		if s := p.scales[player]; s.Offset != 0 || s.Unit != 1 || terms > toleratedTerms*s.Span() {
			p.rework(player, floor, lo, hi)
		}
	}
	return nil
}

// rework puts a player's blocks in working units. Each keeps only what varies
// with the neighbour's action, and the first takes the rest: each action's floor.
func (p *Polymatrix) rework(player int, floor, lo, hi []float64) {
	if &p.working[0] == &p.given[0] {
		p.working = kernel.Aligned[float64](len(p.given))
		copy(p.working, p.given)
	}
	scale := p.scales[player]
	for i, l := range p.linksOf(player) {
		block := p.block(p.working, player, l)
		columnRange(lo, hi, block)
		for at, u := range block {
			a := at % len(lo)
			if block[at] = (u - lo[a]) / scale.Unit; i == 0 {
				block[at] += scale.Working(floor[a])
			}
		}
	}
}

// Edges returns copies of the edges, in the order of their players and then of the others.
func (p *Polymatrix) Edges() []Edge {
	edges, payoffs := make([]Edge, 0, len(p.links)), make([]float64, len(p.given))
	for player := range p.actions {
		for _, l := range p.linksOf(player) {
			block := slices.Clip(p.block(payoffs, player, l))
			transpose(block, p.block(p.given, player, l), p.actions[l.other])
			edges = append(edges, Edge{player, l.other, block})
		}
	}
	return edges
}

func (p *Polymatrix) pay(payoffs []float64, profile []int) {
	for player, m := range p.actions {
		payoffs[player] = 0
		for _, l := range p.linksOf(player) {
			payoffs[player] += p.given[l.at+profile[l.other]*m+profile[player]]
		}
	}
}

// expand grows each player's table from the last axis to the first, one own action at a time.
func (p *Polymatrix) expand(ctx context.Context) (*Dense, error) {
	return Tabulate(ctx, p.actions, p.pay, p.names)
}

func (p *Polymatrix) negate() (*Polymatrix, error) {
	if err := memory.Check("the negated game", 8*float64(len(p.given))); err != nil {
		return nil, err
	}
	negated := *p
	negated.scales = make([]Scale, len(p.scales))
	negated.given = negate(kernel.Aligned[float64](len(p.given)), p.given)
	negated.working = negated.given
	return &negated, negated.measure()
}
