package thaw

import (
	"math"
	"slices"
)

// A path is the equilibria that follow one another as the bonus for one action changes.
type path struct {
	paid  choice
	bonus float64
	// limit is the most unknowns that may be solved for. It bounds the length too.
	limit int
	// cluster is the players whose strategies move, and affected those whose rewards do.
	cluster, affected []*player
	// turned has a player for each pivot, and earlier the states to go back to if the path is given up.
	turned  []*player
	earlier map[*player]state
	system
	work int
}

// A choice is one action of one player. Without a player it stands for the bonus.
type choice struct {
	*player
	action int
}

// follow moves the bonus from where it starts, at 0 or above any regret, until
// it comes to 0 and leaves the player free, or rises for ever and leaves them frozen.
func (h *path) follow(paid choice, bonus float64) {
	const pivotsPerUnknown = 4
	h.paid, h.bonus, h.turned, h.earlier = paid, bonus, append(h.turned[:0], paid.player), map[*player]state{}
	h.remember(paid.player)
	paid.frozen = false
	paid.rewards[paid.action] += bonus
	for last := (choice{}); len(h.turned) < pivotsPerUnknown*h.limit && h.aim(last); {
		distance, obstacle := h.firstObstacle()
		if math.IsInf(distance, 1) {
			paid.rewards[paid.action] -= h.bonus
			paid.frozen = true
			return
		}
		if h.advance(distance); obstacle.player == nil {
			return
		}
		obstacle.toggle()
		last, h.turned = obstacle, append(h.turned, obstacle.player)
	}
	for p, before := range h.earlier {
		p.state = before
	}
}

func (h *path) remember(p *player) {
	if _, known := h.earlier[p]; !known {
		h.earlier[p] = state{slices.Clone(p.x), slices.Clone(p.rewards), slices.Clone(p.support), p.frozen}
	}
}

// toggle moves an action into the support, or out of it.
func (c choice) toggle() {
	if at := slices.Index(c.support, c.action); at >= 0 {
		c.support, c.x[c.action] = slices.Delete(c.support, at, at+1), 0
	} else {
		c.support = append(c.support, c.action)
	}
}

// firstObstacle is the first to reach 0 of the bonus, the probabilities, and what the actions outside the supports are behind by.
func (h *path) firstObstacle() (distance float64, obstacle choice) {
	distance = math.Inf(1)
	consider := func(c choice, room, rate float64) {
		if rate < 0 && max(room, 0)/-rate < distance {
			distance, obstacle = max(room, 0)/-rate, c
		}
	}
	consider(choice{}, h.bonus, h.bonusRate())
	for _, p := range h.cluster {
		for a, rate := range h.moves(p) {
			consider(choice{p, a}, p.x[a], rate)
		}
	}
	for _, p := range h.affected {
		for a, played := 0, p.support[0]; a < len(p.x) && !p.frozen; a++ {
			if !slices.Contains(p.support, a) {
				consider(choice{p, a}, p.rewards[played]-p.rewards[a], p.rates[played]-p.rates[a])
			}
		}
	}
	return distance, obstacle
}

func (h *path) advance(distance float64) {
	h.bonus += distance * h.bonusRate()
	for _, p := range h.affected {
		h.remember(p)
		h.set.AddScaled(p.rewards, p.rewards, distance, p.rates)
	}
	for _, p := range h.cluster {
		for a, rate := range h.moves(p) {
			p.x[a] = max(p.x[a]+distance*rate, 0)
		}
	}
}
