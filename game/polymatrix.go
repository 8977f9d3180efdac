package game

import (
	"context"
	"math"
	"slices"
	"sync"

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
	// given has a matrix for each player, from start[i] on: their edges side by
	// side. working is the same in working units, and nearly always the same memory.
	given, working []float64
	start          []int
	// exact and rough give the payoffs in as few bytes as they can, without loss and in float32.
	exact, rough func() *packing
}

// A link is a neighbour, and the column at which their edge begins.
type link struct{ other, column int }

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
		block := p.block(p.given, e.Player, p.link(e.Player, e.Other))
		for a := range block.Rows {
			copy(row(block, a), e.Payoffs[a*block.Cols:])
		}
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
	p := &Polymatrix{outline: outline{slices.Clone(actions), names, make([]Scale, n)}, links: make([]link, len(edges)), firstLink: make([]int, n+1), start: make([]int, n+1)}
	// Eight arrays of strategies and regrets are the least that any use of the game needs.
	values := 0.0
	for _, m := range actions {
		values += 8 * float64(m)
	}
	for _, e := range edges {
		p.firstLink[e.Player+1]++
		values += 2 * float64(actions[e.Player]) * float64(actions[e.Other]) // as given, and packed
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
	for player, m := range actions {
		links, columns := p.linksOf(player), 0
		slices.SortFunc(links, func(a, b link) int { return a.other - b.other })
		for i, l := range links {
			if i > 0 && links[i-1].other == l.other {
				return nil, fault.Input("two edges give player %d's payoffs against player %d", player+1, l.other+1)
			}
			links[i].column, columns = columns, columns+actions[l.other]
		}
		p.start[player+1] = p.start[player] + m*columns
	}
	p.given = kernel.Aligned[float64](p.start[n])
	p.working = p.given
	return p, nil
}

func (p *Polymatrix) linksOf(player int) []link {
	return p.links[p.firstLink[player]:p.firstLink[player+1]]
}

// link finds a player's link to another. If there is none, its other is -1.
func (p *Polymatrix) link(player, other int) link {
	links := p.linksOf(player)
	if i, found := slices.BinarySearchFunc(links, other, func(l link, other int) int { return l.other - other }); found {
		return links[i]
	}
	return link{other: -1}
}

func (p *Polymatrix) columns(player int) int {
	return (p.start[player+1] - p.start[player]) / p.actions[player]
}

// block is one edge's part of the player's matrix.
func (p *Polymatrix) block(payoffs []float64, player int, l link) kernel.Matrix[float64] {
	return kernel.Matrix[float64]{
		Data: payoffs[p.start[player]+l.column:], Rows: p.actions[player], Cols: p.actions[l.other], Stride: p.columns(player),
	}
}

func row(m kernel.Matrix[float64], r int) []float64 { return m.Data[r*m.Stride:][:m.Cols] }

// measure finds each player's range. It is exact, since the neighbours choose independently.
func (p *Polymatrix) measure() error {
	set, scratch := kernel.Best(), make([]float64, 2*slices.Max(p.actions))
	for player, m := range p.actions {
		clear(scratch[:2*m])
		floors, ceilings, terms := scratch[:m], scratch[m:2*m], 0.0
		for _, l := range p.linksOf(player) {
			block, largest := p.block(p.given, player, l), 0.0
			for a := range m {
				lo, hi := set.MinMax(row(block, a))
				floors[a], ceilings[a], largest = floors[a]+lo, ceilings[a]+hi, max(largest, -lo, hi)
			}
			terms += largest
		}
		if err := p.setRange(player, slices.Min(floors), slices.Max(ceilings)); err != nil {
			return err
		}
		if p.delicate(player, terms) {
			p.rework(player, floors)
		}
	}
	p.exact = sync.OnceValue(func() *packing { return p.pack(false) })
	p.rough = sync.OnceValue(func() *packing { return p.pack(true) })
	return nil
}

// rework puts a player's edges in working units. Each keeps only what varies
// with the neighbour's action, and the first takes the rest: each action's floor.
func (p *Polymatrix) rework(player int, floors []float64) {
	scale := p.scales[player]
	for i, l := range p.linksOf(player) {
		if &p.working[0] == &p.given[0] {
			p.working = slices.Clone(p.given)
		}
		for a, floor := range floors {
			payoffs, rest := row(p.block(p.working, player, l), a), 0.0
			if i == 0 {
				rest = scale.Working(floor)
			}
			lo := slices.Min(payoffs)
			for b, u := range payoffs {
				payoffs[b] = (u-lo)/scale.Unit + rest
			}
		}
	}
}

// Edges returns copies of the edges, in the order of their players and then of the others.
func (p *Polymatrix) Edges() []Edge {
	edges, payoffs := make([]Edge, 0, len(p.links)), make([]float64, 0, len(p.given))
	for player := range p.actions {
		for _, l := range p.linksOf(player) {
			block, from := p.block(p.given, player, l), len(payoffs)
			for a := range block.Rows {
				payoffs = append(payoffs, row(block, a)...)
			}
			edges = append(edges, Edge{player, l.other, slices.Clip(payoffs[from:])})
		}
	}
	return edges
}

func (p *Polymatrix) pay(payoffs []float64, profile []int) {
	for player, a := range profile {
		payoffs[player] = 0
		for _, l := range p.linksOf(player) {
			payoffs[player] += row(p.block(p.given, player, l), a)[profile[l.other]]
		}
	}
}

func (p *Polymatrix) expand(ctx context.Context) (*Dense, error) {
	tables, err := newTables(p.actions, len(p.actions))
	if err != nil {
		return nil, err
	}
	for player, table := range tables {
		// terms is what each other player's actions add to the payoff of one own action.
		terms := make([][]float64, len(p.actions))
		for a := range p.actions[player] {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, l := range p.linksOf(player) {
				terms[l.other] = row(p.block(p.given, player, l), a)
			}
			spread(table, 0, p.actions, terms, player, a)
		}
	}
	return NewDense(p.actions, tables, p.names)
}

// spread fills the part of a table in which one player has one action, with base plus a term for each other player.
func spread(table []float64, base float64, actions []int, terms [][]float64, player, action int) {
	switch {
	case len(actions) == 0:
		table[0] = base
	case player == 0:
		size := len(table) / actions[0]
		spread(table[action*size:][:size], base, actions[1:], terms[1:], -1, action)
	case len(actions) == 1 && terms[0] != nil:
		for b, term := range terms[0] {
			table[b] = base + term
		}
	default:
		size := len(table) / actions[0]
		for b := range actions[0] {
			sum := base
			if terms[0] != nil {
				sum += terms[0][b]
			}
			spread(table[b*size:][:size], sum, actions[1:], terms[1:], player-1, action)
		}
	}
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
