package learners

import "math"

const (
	// steepestGreed is the most that one round may outweigh all before it; the ideal weight can be infinite.
	steepestGreed = 1e6
	// Past this total weight a round counts for no more than the average so far, so that nothing overflows.
	heaviestTotal = 1e100
)

// greedy is regret matching that gives each round the weight which leaves the
// least squared positive regret, over all the players of a run.
type greedy struct {
	matching
	// perSpan puts the players' regrets in one unit.
	perSpan          []float64
	weights, totals  []float64
	average, towards []float64
}

func newGreedy(s Setup) Learner {
	lanes, actions := s.Layout.Lanes(), s.Layout.Len()/s.Layout.Lanes()
	slab := make([]float64, 2*lanes+2*actions)
	return &greedy{
		matching: newMatching(s),
		perSpan:  s.spread(s.perSpan),
		weights:  slab[:lanes],
		totals:   slab[lanes : 2*lanes],
		average:  slab[2*lanes:][:actions],
		towards:  slab[2*lanes+actions:],
	}
}

func (g *greedy) Observe(round *Round) []float64 {
	lanes := len(g.weights)
	for lane := range g.weights {
		weight := g.weigh(round.Regrets, lane)
		g.weights[lane] = weight
		g.totals[lane] += weight
		for i := lane; i < len(g.scores); i += lanes {
			g.scores[i] += weight * round.Regrets[i]
		}
	}
	return g.weights
}

func (g *greedy) weigh(regrets []float64, lane int) float64 {
	total := g.totals[lane]
	if total == 0 {
		return 1
	}
	perWeight := 1 / total
	for i, at := 0, lane; i < len(g.average); i, at = i+1, at+len(g.weights) {
		g.average[i] = g.scores[at] * perWeight * g.perSpan[at]
		g.towards[i] = regrets[at]*g.perSpan[at] - g.average[i]
	}
	least, most := 1/(2*g.round-1), steepestGreed/(1+steepestGreed)
	if total > heaviestTotal {
		most = 1 / g.round
	}
	share := leastPositive(g.average, g.towards, least, most)
	return total * share / (1 - share)
}

// greedyBound holds because no round leaves more squared regret than rm's share of 1/t would.
func greedyBound(t Terms) float64 {
	return t.Weight * math.Sqrt(float64(t.AllActions)/t.rounds())
}

// leastPositive is the least s in [lo, hi] that minimises |[a + s d]+|^2. The
// derivative rises and is piecewise linear, so Newton's method, kept inside a
// bracket, lands on its root.
func leastPositive(a, d []float64, lo, hi float64) float64 {
	const tolerance = 1e-13
	top := hi
	for s := lo; ; {
		var level, slope float64
		for i, step := range d {
			if a[i]+s*step > 0 {
				level += a[i] * step
				slope += step * step
			}
		}
		root := -level / slope
		if root > s {
			lo = s
		} else {
			hi, top = s, 0
		}
		switch {
		case hi-lo <= tolerance*hi || math.Abs(root-s) <= tolerance*s:
			return s
		case root > lo && root < hi:
			s = root
		case top > 0:
			s = top
		default:
			s = (lo + hi) / 2
		}
	}
}
