package kernel

import "math"

// A Gather is a fixed list of sums of rows that lie anywhere in an array: a
// sparse matrix of ones. The zero value is an empty list.
type Gather struct {
	// Sums of one width and number of terms are taken together, in a loop without surprises.
	groups       []gatherGroup
	known        map[gatherShape]int
	dstLen, aLen int
}

type gatherShape struct{ terms, width int }

type gatherGroup struct {
	gatherShape
	places []int32 // of each sum, and then of its terms
}

// Add lists the sum dst[to+c] = a[from[0]+c] + a[from[1]+c] + ..., for every c
// below width. There must be a term, and no two sums may overlap in dst.
func (g *Gather) Add(to, width int, from ...int) {
	need(to >= 0 && width > 0 && len(from) > 0)
	shape, last := gatherShape{len(from), width}, len(g.groups)-1
	if last < 0 || g.groups[last].gatherShape != shape {
		last = g.group(shape)
	}
	group := &g.groups[last]
	group.places, g.dstLen = append(group.places, int32(to)), max(g.dstLen, to+width)
	for _, place := range from {
		need(place >= 0)
		group.places, g.aLen = append(group.places, int32(place)), max(g.aLen, place+width)
	}
	need(max(g.dstLen, g.aLen) <= math.MaxInt32)
}

func (g *Gather) group(shape gatherShape) int {
	i, known := g.known[shape]
	if !known {
		if g.known == nil {
			g.known = map[gatherShape]int{}
		}
		i, g.known[shape], g.groups = len(g.groups), len(g.groups), append(g.groups, gatherGroup{gatherShape: shape})
	}
	return i
}

// A row this long is copied faster whole than in strips.
const longRow = 24

// Gather takes every sum that g lists. The rest of dst stays as it is.
func (s *Set) Gather(dst, a []float64, g *Gather) {
	need(g.dstLen <= len(dst) && g.aLen <= len(a))
	for i := range g.groups {
		group := &g.groups[i]
		if group.terms > 1 || group.width < longRow {
			s.gather(dst, a, group.places, group.terms, group.width)
			continue
		}
		for pair := group.places; len(pair) > 0; pair = pair[2:] {
			copy(dst[pair[0]:][:group.width], a[pair[1]:])
		}
	}
}
