package joint

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

const (
	// MixtureBytes is the most memory that a [Recorder] gives to a mixture.
	MixtureBytes = 256 << 20
	// TableBytes is the largest table that a [Recorder] makes, unless it knows that the game is dense.
	TableBytes = 1 << 30
	// However large a profile, a mixture may have this many.
	fewestProfiles = 8
)

// A Recorder builds the distribution of one run from the profiles it plays, in
// memory that does not grow with the rounds.
//
// It keeps a mixture until a table is smaller, and a table from then on; both
// are exact. If the table would exceed [TableBytes], it holds the mixture to
// [MixtureBytes] by averaging profiles that follow each other and are most alike.
// That keeps the marginals but changes the gaps a little: see [Recorder.Exact].
type Recorder struct {
	layout *kernel.Layout
	lane   int
	// The mixture has at most room profiles. Each is a row of all players' strategies, and never changes.
	weights []float64
	rows    [][]float64
	room    int
	// Once the mixture is full it goes to the folder, if the table is allowed.
	tabular bool
	folder  *folder
	thinned bool
}

// NewRecorder records one lane of layout.
func NewRecorder(layout *kernel.Layout, lane int) *Recorder {
	actions := layout.Sizes()
	table := 8 * game.CountProfiles(actions)
	room := max(MixtureBytes/profileBytes(actions), fewestProfiles)
	room = max(min(room, table/float64(8*sum(actions))), 1)
	return &Recorder{layout: layout, lane: lane, room: int(room), tabular: table <= TableBytes}
}

// For says which game is played, and returns r. A dense game is larger than
// its table, so its record is then exact at any size.
func (r *Recorder) For(g game.Game) *Recorder {
	_, dense := g.(*game.Dense)
	r.tabular = r.tabular || dense
	return r
}

// Add records the profile x, in the recorder's layout, with a positive weight.
func (r *Recorder) Add(weight float64, x []float64) {
	if f := r.folder; f != nil {
		if last := len(f.weights) - 1; last >= 0 && r.holds(f.row(last), x) {
			f.weights[last] += weight
		} else {
			r.read(f.next(weight), x)
		}
		return
	}
	if last := len(r.rows) - 1; last >= 0 && r.holds(r.rows[last], x) {
		r.weights[last] += weight
		return
	}
	row := make([]float64, sum(r.layout.Sizes()))
	r.read(row, x)
	r.weights, r.rows = append(r.weights, weight), append(r.rows, row)
	switch {
	case len(r.rows) <= r.room:
	case r.tabular:
		r.fold()
	default:
		r.thin()
	}
}

// read copies the recorder's lane of x into a row.
func (r *Recorder) read(row, x []float64) {
	if lanes := r.layout.Lanes(); lanes > 1 || len(x) == len(row) {
		for i := range row {
			row[i] = x[i*lanes+r.lane]
		}
		return
	}
	for player := range r.layout.Sizes() {
		row = row[copy(row, r.layout.Segment(x, player)):]
	}
}

// holds reports whether row is the recorder's lane of x.
func (r *Recorder) holds(row, x []float64) bool {
	lanes := r.layout.Lanes()
	for player, m := range r.layout.Sizes() {
		strategy := x[r.layout.Index(player, 0, r.lane):]
		for a, p := range row[:m] {
			if p != strategy[a*lanes] {
				return false
			}
		}
		row = row[m:]
	}
	return true
}

func (r *Recorder) fold() {
	actions := r.layout.Sizes()
	r.folder = newFolder(r.layout.Set(), actions, kernel.Aligned[float64](product(actions)))
	for k, row := range r.rows {
		copy(r.folder.next(r.weights[k]), row)
	}
	r.weights, r.rows = nil, nil
}

// thin averages up to a quarter as many pairs of neighbours as there are
// profiles. Replacing two products by the product of their average moves a
// payoff by at most a multiple of Ward's cost, so the cheapest pairs go first.
func (r *Recorder) thin() {
	set, count := r.layout.Set(), len(r.rows)
	step, costs, order := make([]float64, len(r.rows[0])), make([]float64, count-1), make([]int, count-1)
	share := func(k int) float64 { return r.weights[k+1] / (r.weights[k] + r.weights[k+1]) }
	for k := range costs {
		set.AddScaled(step, r.rows[k+1], -1, r.rows[k])
		costs[k], order[k] = r.weights[k]*share(k)*set.Dot(step, step), k
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(costs[a], costs[b]), a-b) })
	taken := make([]bool, count)
	for _, k := range order[:count/4] {
		if taken[k] || taken[k+1] {
			continue
		}
		mean := make([]float64, len(step))
		set.Scale(mean, 1-share(k), r.rows[k])
		set.AddScaled(mean, mean, share(k), r.rows[k+1])
		r.rows[k], r.weights[k] = mean, r.weights[k]+r.weights[k+1]
		r.rows[k+1], r.weights[k+1] = nil, -1
		taken[k], taken[k+1] = true, true
	}
	r.rows = slices.DeleteFunc(r.rows, func(row []float64) bool { return row == nil })
	r.weights = slices.DeleteFunc(r.weights, func(weight float64) bool { return weight < 0 })
	r.thinned = true
}

// Reset forgets every profile.
func (r *Recorder) Reset() { r.weights, r.rows, r.folder, r.thinned = nil, nil, nil, false }

// Exact reports whether the distribution is the weighted mixture of all that
// was added. If not, the learner's regrets are no longer its gaps: ask [VerifyCCE].
func (r *Recorder) Exact() bool { return !r.thinned }

// Distribution is the distribution so far. Asking does not affect the
// recorder, and later profiles do not affect the answer.
func (r *Recorder) Distribution() Distribution {
	actions := r.layout.Sizes()
	if r.folder != nil {
		table := slices.Clone(r.folder.table)
		r.folder.foldInto(table)
		return &Table{Shape: actions, Probabilities: normalize(table)}
	}
	m := &Mixture{Weights: normalize(slices.Clone(r.weights)), Profiles: make([]game.Profile, len(r.rows))}
	for k, row := range r.rows {
		m.Profiles[k] = game.SplitProfile(row, actions)
	}
	return m
}
