package equilibrium

import (
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

func checkWarm(warm joint.Distribution, actions []int) error {
	if warm == nil {
		return nil
	}
	own := warm.Actions()
	if err := warm.Check(own); err != nil {
		return fault.Input("the warm start: %w", err)
	}
	if len(own) != len(actions) {
		return fault.Input("the warm start is for %d players, and the game has %d", len(own), len(actions))
	}
	for player, m := range actions {
		if own[player] > m {
			return fault.Input("player %d has %d actions in the warm start, and only %d in the game", player+1, own[player], m)
		}
	}
	return nil
}

// offerWarm tries the earlier answer as it stands: new actions often change nothing.
func (s *search) offerWarm() {
	const method = "warm start"
	actions := s.game.Actions()
	if s.Warm != nil && slices.Equal(s.Warm.Actions(), actions) {
		s.offer(method, s.Warm)
		return
	}
	switch warm := s.Warm.(type) {
	case *joint.Mixture:
		wide := &joint.Mixture{Weights: slices.Clone(warm.Weights)}
		for _, x := range warm.Profiles {
			wide.Profiles = append(wide.Profiles, widen(x, actions))
		}
		s.offer(method, wide)
	case *joint.Sparse, *joint.Table:
		// If there is no room to list its profiles, its marginals still serve.
		if sparse, err := joint.ToSparse(s.ctx, warm); err == nil {
			s.offer(method, &joint.Sparse{Shape: actions, Profiles: sparse.Profiles, Probabilities: sparse.Probabilities})
		}
	}
}

// widen gives a profile more actions, which it does not play.
func widen(x game.Profile, actions []int) game.Profile {
	wide := make(game.Profile, len(actions))
	for player, m := range actions {
		wide[player] = make([]float64, m)
		copy(wide[player], x[player])
	}
	return wide
}

// warmProfile is the earlier answer's marginals, or uniform play if there is none.
func (s *search) warmProfile() game.Profile {
	uniform := game.UniformProfile(s.game.Actions())
	if s.Warm == nil {
		return uniform
	}
	x := widen(s.Warm.Marginals(), s.game.Actions())
	if s.Learner.Stepped {
		// Multiplicative weights never take up an action that starts at zero.
		const opening = 1.0 / 16
		for player, strategy := range x {
			for a := range strategy {
				strategy[a] += opening * (uniform[player][a] - strategy[a])
			}
		}
	}
	return x
}

// warmIndex is the place in g of the earlier answer's likeliest actions, or 0 if there is none.
func (s *search) warmIndex(g *game.Dense) (index int) {
	if s.Warm == nil {
		return 0
	}
	for player, strategy := range s.Warm.Marginals() {
		index = index*g.Actions()[player] + slices.Index(strategy, slices.Max(strategy))
	}
	return index
}
