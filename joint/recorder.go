package joint

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A Recorder builds the distribution of one run from the profiles it plays.
type Recorder struct {
	layout  *kernel.Layout
	lane    int
	mixture Mixture
}

// NewRecorder records one lane of layout.
func NewRecorder(layout *kernel.Layout, lane int) *Recorder {
	return &Recorder{layout: layout, lane: lane}
}

// Add records the profile x, in the recorder's layout, with a positive weight.
func (r *Recorder) Add(weight float64, x []float64) {
	r.mixture.Weights = append(r.mixture.Weights, weight)
	r.mixture.Profiles = append(r.mixture.Profiles, r.layout.Get(x, r.lane))
}

// Reset forgets every profile.
func (r *Recorder) Reset() { r.mixture = Mixture{} }

// Exact reports whether the distribution is the mixture of everything added.
func (r *Recorder) Exact() bool { return true }

// Distribution is the weighted mixture of the profiles added so far.
func (r *Recorder) Distribution() Distribution {
	return &Mixture{Weights: normalize(slices.Clone(r.mixture.Weights)), Profiles: slices.Clip(r.mixture.Profiles)}
}
