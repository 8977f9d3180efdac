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

// Streams is how many arrays hold a pile. One core reads several streams faster than one.
const Streams = 4

// A Pile is the shapes of many small matrices. Row r of each is in array
// r%[Streams], right after the row before it there. The columns are numbered
// through all the matrices, while each says where its rows are numbered from.
// The zero value is an empty pile.
type Pile struct {
	shapes     []int32 // first row, rows and columns
	rows, cols int
	lengths    [Streams]int
}

// Add puts a matrix at the end. It may have no columns.
func (p *Pile) Add(firstRow, rows, cols int) {
	need(firstRow >= 0 && rows > 0 && cols >= 0 && max(firstRow+rows, cols) <= math.MaxInt32)
	p.shapes = append(p.shapes, int32(firstRow), int32(rows), int32(cols))
	p.rows, p.cols = max(p.rows, firstRow+rows), p.cols+cols
	for stream := range Streams {
		p.lengths[stream] += (rows - stream + Streams - 1) / Streams * cols
	}
}

// Cols is the number of columns in all the matrices together.
func (p *Pile) Cols() int { return p.cols }

// Len is the number of values in one of the pile's arrays.
func (p *Pile) Len(stream int) int { return p.lengths[stream] }

// FoldPile is [Matrix.Fold] for all rows of all matrices of a pile, whose
// values are data. It always takes f.Dots, and the arrays may be longer than needed.
func FoldPile[T Float](s *Set, p *Pile, data *[Streams][]T, f *Fold[float64]) {
	switch data := any(data).(type) {
	case *[Streams][]float64:
		s.pileFloat64.run(p, data, f)
	case *[Streams][]float32:
		s.pileFloat32.run(p, data, f)
	}
}

// piles are the two ways to pass over a pile stored as T.
type piles[T Float] struct {
	dot, both func(sums, rowWeights, dots, colWeights []float64, data0, data1, data2, data3 []T, shapes []int32)
}

func (k *piles[T]) run(p *Pile, data *[Streams][]T, f *Fold[float64]) {
	if len(p.shapes) == 0 {
		return
	}
	need(p.rows <= len(f.Dots) && p.cols <= len(f.ColWeights))
	for stream, length := range p.lengths {
		need(length <= len(data[stream]))
	}
	routine := k.dot
	if f.Sums != nil {
		need(p.rows <= len(f.RowWeights) && p.cols <= len(f.Sums))
		routine = k.both
	}
	routine(f.Sums, f.RowWeights, f.Dots, f.ColWeights, data[0], data[1], data[2], data[3], p.shapes)
}
