package kernel

// A Layout arranges many short vectors in one flat array, so that one kernel
// call serves them all. The array is a row of segments of any sizes, and has
// one or more lanes: independent copies of that row, interleaved entry by
// entry. Learners keep a segment for each player and a lane for each run.
//
// Padding keeps every load a whole, aligned vector. With one lane, each
// segment is padded to whole vectors; the padding holds finite values of no
// meaning, except that the per-segment routines write zeros there. With more
// lanes, their number is padded instead, and the spare ones work like any other.
//
// A Layout is immutable.
type Layout struct {
	set    *Set
	sizes  []int
	starts []int
	lanes  int
}

// NewLayout lays out segments of the given positive sizes, in at least that many lanes.
func (s *Set) NewLayout(sizes []int, lanes int) *Layout {
	need(len(sizes) > 0 && lanes > 0)
	if lanes > 1 {
		lanes = s.Pad(lanes)
	}
	n := len(sizes)
	both := make([]int, 2*n+1)
	l := &Layout{set: s, sizes: both[:n:n], starts: both[n:], lanes: lanes}
	for i, size := range sizes {
		need(size > 0)
		l.sizes[i] = size
		if lanes == 1 {
			size = s.Pad(size)
		}
		l.starts[i+1] = l.starts[i] + size*lanes
	}
	return l
}

// Set is the kernel set that the layout is padded for.
func (l *Layout) Set() *Set { return l.set }

// Sizes is the number of entries in each segment. It must not be changed.
func (l *Layout) Sizes() []int { return l.sizes }

// Lanes is the number of lanes, spare ones included.
func (l *Layout) Lanes() int { return l.lanes }

// Len is the length of an array in this layout.
func (l *Layout) Len() int { return l.starts[len(l.sizes)] }

// New returns an aligned array of zeros in this layout.
func (l *Layout) New() []float64 { return Aligned[float64](l.Len()) }

// Index is the position of one value in the array.
func (l *Layout) Index(segment, entry, lane int) int {
	return l.starts[segment] + entry*l.lanes + lane
}

// Segment is the part of a that holds one segment: entry e of lane k is at
// e*Lanes()+k. With one lane it is simply that segment's vector.
func (l *Layout) Segment(a []float64, segment int) []float64 {
	return a[l.starts[segment]:][:l.sizes[segment]*l.lanes]
}

// Padded is [Layout.Segment] with its padding: an array in the layout of that segment alone.
func (l *Layout) Padded(a []float64, segment int) []float64 {
	return a[l.starts[segment]:l.starts[segment+1]]
}

// Get copies one lane of a into new vectors, one for each segment.
func (l *Layout) Get(a []float64, lane int) [][]float64 {
	total := 0
	for _, size := range l.sizes {
		total += size
	}
	vectors, flat := make([][]float64, len(l.sizes)), make([]float64, total)
	for i, size := range l.sizes {
		vectors[i], flat = flat[:size:size], flat[size:]
		for e := range size {
			vectors[i][e] = a[l.Index(i, e, lane)]
		}
	}
	return vectors
}

// Put copies vectors, one for each segment, into one lane of dst.
func (l *Layout) Put(dst []float64, lane int, vectors [][]float64) {
	need(len(vectors) == len(l.sizes))
	for i, vector := range vectors {
		need(len(vector) == l.sizes[i])
		for e, value := range vector {
			dst[l.Index(i, e, lane)] = value
		}
	}
}

// Spread gives every entry of dst the value for its segment and lane.
func (l *Layout) Spread(dst []float64, value func(segment, lane int) float64) {
	for i, size := range l.sizes {
		segment := l.Segment(dst, i)
		for lane := range l.lanes {
			segment[lane] = value(i, lane)
		}
		for e := 1; e < size; e++ {
			copy(segment[e*l.lanes:], segment[:l.lanes])
		}
	}
}

// Max returns the greatest value of one segment in one lane, and its entry.
func (l *Layout) Max(a []float64, segment, lane int) (peak float64, entry int) {
	values := l.Segment(a, segment)
	peak = values[lane]
	for e, at := 1, lane+l.lanes; at < len(values); e, at = e+1, at+l.lanes {
		if values[at] > peak {
			peak, entry = values[at], e
		}
	}
	return peak, entry
}

// Softmax applies [Set.Softmax] to every segment of every lane.
func (l *Layout) Softmax(dst, a []float64) {
	need(len(dst) == l.Len() && len(a) == len(dst))
	if l.lanes == 1 {
		l.set.softmaxSegments(dst, a, l.sizes)
	} else {
		l.set.softmaxLanes(dst, a, l.sizes, l.lanes)
	}
}

// Normalize scales the positive part of every segment of a to add up to 1.
// Where a segment has nothing positive, dst keeps its values.
func (l *Layout) Normalize(dst, a []float64) {
	need(len(dst) == l.Len() && len(a) == len(dst))
	if l.lanes == 1 {
		l.set.normalizeSegments(dst, a, l.sizes)
	} else {
		l.set.normalizeLanes(dst, a, l.sizes, l.lanes)
	}
}

// Center subtracts from every segment of a its dot product with the same
// segment of weights, whose padding must be zero.
func (l *Layout) Center(dst, a, weights []float64) {
	need(len(dst) == l.Len() && len(a) == len(dst) && len(weights) == len(dst))
	if l.lanes == 1 {
		l.set.centerSegments(dst, a, weights, l.sizes)
	} else {
		l.set.centerLanes(dst, a, weights, l.sizes, l.lanes)
	}
}
