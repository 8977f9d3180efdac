package game

import (
	"context"
	"slices"

	"github.com/hindsight/hindsight/internal/seeded"
)

func totalActions(actions []int) (total int) {
	for _, m := range actions {
		total += m
	}
	return total
}

// countPairs is how many pairs of players a polymatrix spec joins, and how many there are.
func countPairs(s Spec) (joined, all int) {
	n := len(s.actions)
	all = n * (n - 1) / 2
	if degree := s.whole("degree"); degree > 0 {
		return min(n*degree/2, all), all
	}
	return all, all
}

func polymatrixBytes(s Spec) float64 {
	const linkBytes, copies = 64, 2 // the payoffs are packed anew for learning
	joined, _ := countPairs(s)
	mean := float64(totalActions(s.actions)) / float64(len(s.actions))
	return 2 * float64(joined) * (copies*8*mean*mean + linkBytes)
}

func buildPolymatrix(ctx context.Context, s Spec) (Game, error) {
	return drawPolymatrix(ctx, s, s.whole("zero-sum") != 0)
}

func buildZeroSumPolymatrix(ctx context.Context, s Spec) (Game, error) {
	p, err := drawPolymatrix(ctx, s, true)
	if err != nil {
		return nil, err
	}
	return p.expand(ctx)
}

// drawGraph picks pairs of players uniformly, and lists each in both directions.
func drawGraph(random *seeded.Stream, s Spec) []Edge {
	joined, all := countPairs(s)
	var chosen []int
	if joined < all {
		chosen = choose(random, joined, all)
	}
	edges := make([]Edge, 0, 2*joined)
	// Pairs are numbered (1,0), (2,0), (2,1), (3,0) and so on; first is the number of (player, 0).
	player, first := 1, 0
	for pair := range joined {
		if chosen != nil {
			pair = chosen[pair]
		}
		for pair >= first+player {
			player, first = player+1, first+player
		}
		edges = append(edges, Edge{Player: player, Other: pair - first}, Edge{Player: pair - first, Other: player})
	}
	return edges
}

func drawPolymatrix(ctx context.Context, s Spec, zeroSum bool) (*Polymatrix, error) {
	random := seeded.New(s.seed, 0)
	p, err := connect(s.actions, drawGraph(&random, s), Names{})
	if err != nil {
		return nil, err
	}
	fill := (*seeded.Stream).Fill
	if zeroSum {
		fill = fillSigned
	}
	for player := range p.actions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, l := range p.linksOf(player) {
			block := p.block(p.given, player, l)
			if zeroSum && l.other < player {
				continue
			}
			for a := range block.Rows {
				fill(&random, row(block, a))
			}
			if zeroSum {
				mirror := p.block(p.given, l.other, p.link(l.other, player))
				for a := range block.Rows {
					for b, u := range row(block, a) {
						mirror.Data[b*mirror.Stride+a] = 0 - u
					}
				}
			}
		}
	}
	return p, p.measure()
}

func congestionBytes(s Spec) float64 {
	const useBytes, routeBytes, resourceBytes = 64, 64, 256
	routes := float64(totalActions(s.actions))
	return routes*(routeBytes+useBytes*s.numbers["length"]) + resourceBytes*s.numbers["resources"]
}

func buildCongestion(ctx context.Context, s Spec) (Game, error) {
	random := seeded.New(s.seed, 0)
	resources, length := make([]Resource, s.whole("resources")), s.whole("length")
	// Each term of a cost is below 1 at the average load.
	average := max(float64(len(s.actions)*length)/float64(len(resources)), 1)
	for r := range resources {
		coefficients, size := make([]float64, s.whole("power")+1), 1.0
		for k := range coefficients {
			coefficients[k], size = random.Uniform()/size, size*average
		}
		resources[r].Coefficients = coefficients
	}
	routes := make([][][]int, len(s.actions))
	for player, m := range s.actions {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if groups := s.whole("groups"); groups > 0 && player >= groups {
			routes[player] = routes[player%groups]
			continue
		}
		routes[player] = slices.Grow(routes[player], m)
		for range m {
			routes[player] = append(routes[player], choose(&random, length, len(resources)))
		}
	}
	return NewCongestion(resources, routes, Names{})
}
