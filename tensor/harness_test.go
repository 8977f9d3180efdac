package tensor_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

type profile = [][]float64

// A payoffRule gives a player's payoff, knowing the first player's at the same profile.
type payoffRule func(random *rand.Rand, player int, first float64) float64

func uniform(random *rand.Rand, _ int, _ float64) float64 { return 2*random.Float64() - 1 }

func integers(limit int) payoffRule {
	return func(random *rand.Rand, _ int, _ float64) float64 { return float64(random.IntN(2*limit) - limit) }
}

func singles(random *rand.Rand, _ int, _ float64) float64 { return float64(random.Float32()) }

// following pays everyone after the first player total + sign times what the first gets.
func following(rule payoffRule, total, sign float64) payoffRule {
	return func(random *rand.Rand, player int, first float64) float64 {
		if player == 0 {
			return rule(random, 0, 0)
		}
		return total + sign*first
	}
}

func draw(random *rand.Rand, shape []int, rule payoffRule) [][]float64 {
	profiles := 1
	for _, m := range shape {
		profiles *= m
	}
	payoffs := make([][]float64, len(shape))
	for player := range payoffs {
		payoffs[player] = kernel.Aligned[float64](profiles)
		for k := range profiles {
			payoffs[player][k] = rule(random, player, payoffs[0][k])
		}
	}
	return payoffs
}

func mustNew[F kernel.Float](t testing.TB, shape []int, payoffs [][]F) *tensor.Tensor {
	t.Helper()
	built, err := tensor.New(shape, payoffs)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// strategies gives each action weight with that chance, and faint weight otherwise.
func strategies(random *rand.Rand, shape []int, chance, faint float64) profile {
	x := make(profile, len(shape))
	for player, m := range shape {
		x[player] = make([]float64, m)
		sure, sum := random.IntN(m), 0.0
		for a := range m {
			if x[player][a] = faint; a == sure || random.Float64() < chance {
				x[player][a] = 0.1 + random.Float64()
			}
			sum += x[player][a]
		}
		for a := range m {
			x[player][a] /= sum
		}
	}
	return x
}

// naive is the definition of the rewards, in working units. bulk is the largest sum of magnitudes behind any of a player's.
func naive(u *tensor.Tensor, x profile) (rewards profile, bulk []float64) {
	shape := u.Shape()
	for player, m := range shape {
		v, magnitudes, actions := make([]float64, m), make([]float64, m), make([]int, len(shape))
		for _, payoff := range u.Payoffs(player) {
			term := u.Scale(player).Working(payoff)
			for other, a := range actions {
				if other != player {
					term *= x[other][a]
				}
			}
			v[actions[player]] += term
			magnitudes[actions[player]] += math.Abs(term)
			for axis := len(shape) - 1; axis >= 0; axis-- {
				if actions[axis] = (actions[axis] + 1) % shape[axis]; actions[axis] > 0 {
					break
				}
			}
		}
		rewards, bulk = append(rewards, v), append(bulk, slices.Max(magnitudes))
	}
	return rewards, bulk
}

// A rig is a contractor with its arrays.
type rig struct {
	layout     *kernel.Layout
	contractor tensor.Contractor
	v, x       []float64
	// slack, times the range, allows for the floor under float32 weights.
	slack float64
}

func newRig(set *kernel.Set, lanes int, options tensor.Options, tensors ...*tensor.Tensor) *rig {
	layout := set.NewLayout(tensors[0].Shape(), lanes)
	r := &rig{layout: layout, v: layout.New(), x: layout.New()}
	if options.Float32 {
		r.slack = 1e-18
	}
	if len(tensors) == 1 {
		r.contractor = tensors[0].NewContractor(layout, options)
	} else {
		r.contractor = tensor.NewStack(layout, tensors, options)
	}
	return r
}

// play contracts that many times, with the profiles repeating across the lanes.
func (r *rig) play(rounds int, profiles ...profile) {
	for lane := range r.layout.Lanes() {
		r.layout.Put(r.x, lane, profiles[lane%len(profiles)])
	}
	for range rounds {
		r.contractor.Rewards(r.v, r.x)
	}
}

// expect holds one lane's rewards to the naive ones, relative to the terms that make them up.
func (r *rig) expect(t *testing.T, u *tensor.Tensor, lane int, tolerance float64) {
	t.Helper()
	got := r.layout.Get(r.v, lane)
	want, bulk := naive(u, r.layout.Get(r.x, lane))
	for player := range want {
		for a := range want[player] {
			if !(math.Abs(got[player][a]-want[player][a]) <= tolerance*bulk[player]+r.slack*u.Scale(player).WorkingSpan()) {
				t.Fatalf("%s, shape %v, lane %d: player %d's reward for action %d is %g, want %g",
					r.layout.Set().Name(), u.Shape(), lane, player, a, got[player][a], want[player][a])
			}
		}
	}
}
