package thaw

import (
	"iter"
	"slices"
)

// A motion is a player's part in the direction of a path.
//
// Unknown 0 is the rate of the bonus, and equation 0 fixes the speed. In the
// cluster, each action of a support but the first has an unknown, the rate at
// which it takes probability from the first, and an equation, that their rewards stay equal.
type motion struct {
	// rates is how fast the rewards change.
	rates      []float64
	isAffected bool
	// unknown is the player's first, or 0 outside the cluster.
	unknown int
}

// aim finds the direction that leads away from the last obstacle, and reports whether it could.
func (h *path) aim(last choice) bool {
	unknowns := h.gather()
	if unknowns > h.limit {
		return false
	}
	h.reset(unknowns)
	var fallingBehind choice
	switch {
	case last.player == nil && h.bonus > 0:
		*h.coefficient(0, 0) = -1
	case last.player == nil:
		*h.coefficient(0, 0) = 1
	case !slices.Contains(last.support, last.action):
		fallingBehind = last
	case last.unknown > 0: // its action is the support's last
		*h.coefficient(0, last.unknown+len(last.support)-2) = 1
	}
	h.writeEquations(fallingBehind)
	work, solved := h.solve()
	if h.work += work; solved {
		h.setRates()
	}
	return solved
}

// gather finds the cluster and those affected by it, and returns the number of unknowns.
func (h *path) gather() (unknowns int) {
	for _, p := range h.affected {
		p.isAffected, p.unknown = false, 0
	}
	h.cluster, h.affected, unknowns = h.cluster[:0], h.affected[:0], 1
	reach := func(p *player) {
		if p.isAffected {
			return
		}
		p.isAffected, h.affected = true, append(h.affected, p)
		if len(p.support) > 1 {
			p.unknown, h.cluster = unknowns, append(h.cluster, p)
			unknowns += len(p.support) - 1
		}
	}
	reach(h.paid.player)
	for i := 0; i < len(h.cluster) && unknowns <= h.limit; i++ {
		for _, e := range h.cluster[i].watchers {
			reach(e.watcher)
		}
	}
	const visit = 400 // a pivot takes about as long for each player as this many multiply-adds
	h.work += visit * len(h.affected)
	return unknowns
}

func (h *path) writeEquations(fallingBehind choice) {
	// write enters what one unknown adds to a player's rewards.
	write := func(p *player, unknown int, effect func(action int) float64) {
		first := effect(p.support[0])
		for k, a := range p.support[1:] {
			*h.coefficient(p.unknown+k, unknown) = effect(a) - first
		}
		if p == fallingBehind.player {
			*h.coefficient(0, unknown) = first - effect(fallingBehind.action)
		}
	}
	write(h.paid.player, 0, func(a int) float64 {
		if a == h.paid.action {
			return 1
		}
		return 0
	})
	for _, p := range h.cluster {
		for k, b := range p.support[1:] {
			for _, e := range p.watchers {
				write(e.watcher, p.unknown+k, func(a int) float64 { return e.gain(a, b) - e.gain(a, p.support[0]) })
			}
		}
	}
}

func (h *path) bonusRate() float64 { return h.solution[0] }

// moves yields each action of a support, and the rate at which its probability changes.
func (h *path) moves(p *player) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		total := 0.0
		for k, a := range p.support[1:] {
			rate := h.solution[p.unknown+k]
			if total += rate; !yield(a, rate) {
				return
			}
		}
		yield(p.support[0], -total)
	}
}

func (h *path) setRates() {
	for _, p := range h.affected {
		clear(p.rates)
	}
	h.paid.rates[h.paid.action] = h.bonusRate()
	for _, p := range h.cluster {
		for b, rate := range h.moves(p) {
			for _, e := range p.watchers {
				for a := range e.watcher.rates {
					e.watcher.rates[a] += rate * e.gain(a, b)
				}
				h.work += len(e.watcher.rates)
			}
		}
	}
}
