package joint_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

func TestFormsAgree(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, actions := range [][]int{{3}, {1, 1}, {2, 3}, {4, 1, 5}, {7, 6, 5, 4}, {600, 2}} {
		for _, sparsity := range sparsities {
			m := randomMixture(random, actions, 4, sparsity[0], sparsity[1])
			want := writeOut(m)
			sorted := slices.Sorted(slices.Values(want))
			for _, d := range forms(t, m) {
				for _, again := range forms(t, d) {
					allNear(t, "table", must(joint.ToTable(t.Context(), again)).Probabilities, want, 1e-15)
				}
				allNear(t, "marginals", slices.Concat(d.Marginals()...), slices.Concat(m.Marginals()...), 1e-14)
				near(t, "entropy", must(joint.Entropy(t.Context(), d)), stat.Entropy(want), 1e-12)
				likeliest := must(joint.Likeliest(t.Context(), d, 3))
				for rank, p := range likeliest.Probabilities {
					near(t, "likely profile", p, sorted[len(sorted)-1-rank], 1e-14)
					near(t, "its probability", probability(m, likeliest.Profiles[rank]), p, 1e-14)
				}
			}
		}
	}
}

func probability(m *joint.Mixture, profile []int) (total float64) {
	for k, p := range m.Weights {
		for player, a := range profile {
			p *= m.Profiles[k][player][a]
		}
		total += p
	}
	return total
}

func TestRepeatedProfilesAddUp(t *testing.T) {
	d := &joint.Sparse{Shape: []int{2, 2}, Profiles: [][]int{{1, 0}, {0, 1}, {1, 0}}, Probabilities: []float64{0.3, 0.4, 0.3}}
	likeliest := must(joint.Likeliest(t.Context(), d, 5))
	allNear(t, "probabilities", likeliest.Probabilities, []float64{0.6, 0.4}, 1e-15)
	near(t, "entropy", must(joint.Entropy(t.Context(), d)), stat.Entropy([]float64{0.6, 0.4}), 1e-15)
}

func TestSearchFindsWhatTheTableShows(t *testing.T) {
	m := randomMixture(rand.New(rand.NewPCG(2, 2)), []int{6, 6, 6, 6, 6, 6}, 7, 0.2, 0)
	got, want := must(joint.Likeliest(t.Context(), m, 20)), must(joint.Likeliest(t.Context(), must(joint.ToTable(t.Context(), m)), 20))
	allNear(t, "probabilities", got.Probabilities, want.Probabilities, 1e-15)
	if !slices.EqualFunc(got.Profiles, want.Profiles, slices.Equal) {
		t.Errorf("got %v, want %v", got.Profiles, want.Profiles)
	}
}

func TestManyPlayers(t *testing.T) {
	uniform := joint.Product(game.UniformProfile(slices.Repeat([]int{2}, 100)))
	near(t, "entropy", must(joint.Entropy(t.Context(), uniform)), 100*math.Ln2, 1e-12)
	allNear(t, "likeliest", must(joint.Likeliest(t.Context(), uniform, 2)).Probabilities, []float64{0x1p-100, 0x1p-100}, 0)
	if _, err := joint.ToTable(t.Context(), uniform); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a table of 2^100 cells: %v", err)
	}
	if _, err := joint.ToSparse(t.Context(), uniform); !errors.Is(err, fault.ErrInput) {
		t.Errorf("a list of 2^100 profiles: %v", err)
	}
	pure := joint.Product(slices.Repeat(game.Profile{{0, 1}}, 100))
	if got := must(joint.ToSparse(t.Context(), pure)).Profiles; len(got) != 1 || slices.Min(got[0]) != 1 {
		t.Errorf("a pure profile became %v", got)
	}
}

func TestSamplesFollowTheDistribution(t *testing.T) {
	const draws = 10000
	m := randomMixture(rand.New(rand.NewPCG(3, 3)), []int{3, 4}, 2, 0.5, 0)
	want := writeOut(m)
	for _, d := range forms(t, m) {
		sampler, twin, counts := joint.NewSampler(d, 9), joint.NewSampler(d, 9), make([]float64, len(want))
		for range draws {
			profile := sampler.Sample(nil)
			if !slices.Equal(profile, twin.Sample(nil)) {
				t.Fatal("one seed gave two samples")
			}
			counts[4*profile[0]+profile[1]]++
		}
		for index, p := range want {
			near(t, "count", counts[index], draws*p, 5*math.Sqrt(draws*p*(1-p)))
		}
	}
}
