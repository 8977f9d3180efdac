package lp

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A Path looks for a Nash equilibrium of a two-player game by the pivots of
// Lemke and Howson (1964). There is a path for each action, of very unequal
// lengths, so it tries one after another and follows each a little further than the last.
type Path struct {
	counts [2]int
	payoff func(player, own, other int) float64
	// sides[i] bounds the other player's rewards by 1, over multiples of player i's strategies.
	// Variables are labels: the first player's actions, and then the second's.
	sides [2]tableau

	attempts, patience int
	dropped, entering  variable
	side, left         int
}

// NewPath takes each player's number of actions, and their payoffs scaled into [0, 1].
func NewPath(kernels *kernel.Set, counts [2]int, payoff func(player, own, other int) float64) *Path {
	empty := tableau{kernels: kernels, tolerance: firstTolerance}
	return &Path{counts: counts, payoff: payoff, sides: [2]tableau{empty, empty}, patience: 16}
}

func (p *Path) label(player, action int) variable { return variable(player*p.counts[0] + action) }

// restart goes back to where nobody plays anything, and leaves by another action.
func (p *Path) restart() {
	for player := range p.sides {
		t, own, other := &p.sides[player], p.counts[player], p.counts[1-player]
		t.basic, t.nonbasic = t.basic[:0], t.nonbasic[:0]
		t.reserve(border+other, border+own)
		t.basic, t.nonbasic = append(t.basic, -1, -1), append(t.nonbasic, -1, -1)
		for a := range own {
			t.nonbasic = append(t.nonbasic, p.label(player, a))
		}
		for b := range other {
			t.basic = append(t.basic, p.label(1-player, b))
			row := t.row(border + b)
			row[truth] = 1
			for a := range own {
				row[border+a] = 1 + p.payoff(1-player, b, a)
			}
		}
		t.perturb(t.down(working), t.down(truth), 1e-9)
		t.work += 8 * float64(own*other)
	}
	p.side = p.attempts % 2
	p.dropped = p.label(p.side, p.attempts/2%p.counts[p.side])
	p.entering, p.left = p.dropped, p.patience
	p.attempts, p.patience = p.attempts+1, p.patience+p.patience/4
}

// Step makes one pivot, and reports whether that ends a path. The next step then begins another.
func (p *Path) Step() (arrived bool) {
	if p.left == 0 {
		p.restart()
	}
	t := &p.sides[p.side]
	column := slices.Index(t.nonbasic, p.entering)
	row := t.ratioTest(t.down(working), t.down(column), 1)
	if row == 0 { // the polytopes are bounded, so only rounding gets here
		p.left = 0
		return false
	}
	p.entering, p.side, p.left = t.basic[row], 1-p.side, p.left-1
	t.pivot(row, column)
	t.work += 64 * float64(len(t.basic)) // a short row costs more than its cells
	if arrived = p.entering == p.dropped; arrived {
		p.left = 0
	}
	return arrived
}

// Work is about how many cells have been updated.
func (p *Path) Work() float64 { return p.sides[0].work + p.sides[1].work }

// Weights is a multiple of one player's strategy where the path now is. It may be all zero.
func (p *Path) Weights(player int) []float64 {
	t, weights := &p.sides[player], make([]float64, p.counts[player])
	for i := border; i < len(t.basic); i++ {
		if action := int(t.basic[i] - p.label(player, 0)); action >= 0 && action < len(weights) {
			weights[action] = max(t.at(i, truth), 0)
		}
	}
	return weights
}
