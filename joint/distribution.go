// Package joint holds joint distributions over pure profiles, and checks how
// far they are from equilibrium.
package joint

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// A Distribution is a probability for every pure profile of a game: a
// [*Mixture], a [*Sparse] or a [*Table].
type Distribution interface {
	// Actions is each player's number of actions.
	Actions() []int
	// Marginals is how often each player plays each action.
	Marginals() game.Profile
}

// A Mixture draws one of its profiles by weight, and then every player draws from their strategy in it.
type Mixture struct {
	Weights  []float64
	Profiles []game.Profile
}

// Actions is each player's number of actions.
func (m *Mixture) Actions() []int {
	actions := make([]int, len(m.Profiles[0]))
	for player, strategy := range m.Profiles[0] {
		actions[player] = len(strategy)
	}
	return actions
}

// Marginals is how often each player plays each action.
func (m *Mixture) Marginals() game.Profile {
	marginals := make(game.Profile, len(m.Profiles[0]))
	for player, size := range m.Actions() {
		marginals[player] = make([]float64, size)
		for i, profile := range m.Profiles {
			kernel.Best().AddScaled(marginals[player], marginals[player], m.Weights[i], profile[player])
		}
	}
	return marginals
}

// A Recorder builds the distribution of one run from the profiles it plays.
type Recorder struct {
	layout  *kernel.Layout
	lane    int
	mixture Mixture
	total   float64
}

// NewRecorder records one lane of layout.
func NewRecorder(layout *kernel.Layout, lane int) *Recorder {
	return &Recorder{layout: layout, lane: lane}
}

// Add records the profile x, in the recorder's layout, with a positive weight.
func (r *Recorder) Add(weight float64, x []float64) {
	r.mixture.Weights = append(r.mixture.Weights, weight)
	r.mixture.Profiles = append(r.mixture.Profiles, r.layout.Get(x, r.lane))
	r.total += weight
}

// Distribution is the weighted mixture of the profiles added so far.
func (r *Recorder) Distribution() Distribution {
	weights := make([]float64, len(r.mixture.Weights))
	r.layout.Set().Scale(weights, 1/r.total, r.mixture.Weights)
	return &Mixture{Weights: weights, Profiles: r.mixture.Profiles}
}
