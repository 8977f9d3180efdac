package exact

import (
	"context"
	"math"
	"slices"
)

// A pair is two players' payoffs, each as a part of their range above their least.
type pair [2]float64

func (a pair) minus(b pair) pair    { return pair{a[0] - b[0], a[1] - b[1]} }
func (a pair) dot(b pair) float64   { return a[0]*b[0] + a[1]*b[1] }
func (a pair) cross(b pair) float64 { return a[0]*b[1] - a[1]*b[0] }
func (a pair) length() float64      { return math.Hypot(a[0], a[1]) }

// A probe is the equilibrium payoff that lies farthest in a direction.
type probe struct {
	direction, at pair
	payoffs       [2]float64
}

// Points nearer than this to a line are on it.
const flat = 2e-8

// Polygon outlines the payoffs of a two-player game's equilibria, with at most
// so many linear programs. The corners go anticlockwise, and each is an
// equilibrium's. No equilibrium lies further outside than the margin, relative
// to the payoff ranges. With an error, the outline is what was found so far.
func (p *Problem) Polygon(ctx context.Context, programs int) (corners [][2]float64, margin float64, err error) {
	var ring []probe
	for _, direction := range []pair{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		found, err := p.probe(ctx, direction)
		if err != nil {
			return cornersOf(ring), 1, err
		}
		ring = append(ring, found)
	}
	for {
		edge, normal, margin := leastKnownEdge(ring)
		if margin == 0 || len(ring) >= programs {
			return cornersOf(ring), margin, nil
		}
		found, err := p.probe(ctx, normal)
		if err != nil {
			return cornersOf(ring), margin, err
		}
		if found.at.minus(ring[edge].at).dot(normal) <= flat {
			found.at, found.payoffs = ring[edge].at, ring[edge].payoffs
		}
		ring = slices.Insert(ring, edge+1, found)
	}
}

func (p *Problem) probe(ctx context.Context, direction pair) (probe, error) {
	found := probe{direction: direction}
	if err := ctx.Err(); err != nil {
		return found, err
	}
	p.setDirection(func(player int) float64 { return direction[player] })
	answer, err := p.answer(p.maximize(ctx))
	for i := range found.at {
		player, scale := &p.players[i], p.game.Scale(i)
		mean := answer.mean(player.payoffs)
		found.at[i], found.payoffs[i] = (mean-scale.Working(scale.Min))*player.perSpan, scale.Payoff(mean)
	}
	return found, err
}

// leastKnownEdge finds the edge beyond which the lines through its two probes leave the most room.
func leastKnownEdge(ring []probe) (edge int, normal pair, room float64) {
	for k, from := range ring {
		to := ring[(k+1)%len(ring)]
		chord := to.at.minus(from.at)
		length := chord.length()
		if length <= flat {
			continue
		}
		outward := pair{chord[1] / length, -chord[0] / length}
		before, after := from.direction.cross(outward), outward.cross(to.direction)
		if before <= 0 || after <= 0 {
			continue
		}
		if height := length / (from.direction.dot(outward)/before + to.direction.dot(outward)/after); height > max(room, flat) {
			edge, normal, room = k, outward, height
		}
	}
	return edge, normal, room
}

// cornersOf leaves out the probes that repeat another, or lie between their neighbours.
func cornersOf(ring []probe) (corners [][2]float64) {
	for k := 0; k < len(ring) && len(ring) > 1; {
		from, to := ring[(k+len(ring)-1)%len(ring)].at, ring[(k+1)%len(ring)].at
		in, out := ring[k].at.minus(from), to.minus(ring[k].at)
		if out.length() <= flat || in.length() > flat && in.dot(out) > 0 && in.cross(out) <= flat*to.minus(from).length() {
			ring, k = slices.Delete(ring, k, k+1), 0
		} else {
			k++
		}
	}
	for _, found := range ring {
		corners = append(corners, found.payoffs)
	}
	return corners
}
