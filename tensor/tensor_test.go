package tensor_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

func TestBadPayoffsAreNamed(t *testing.T) {
	good := []float64{1, 2, 3, 4, 5, 6}
	for want, c := range map[string]struct {
		shape   []int
		payoffs [][]float64
	}{
		"at least one player":                       {nil, nil},
		"payoffs for 1 players":                     {[]int{2, 3}, [][]float64{good}},
		"player 2 has 0 actions":                    {[]int{2, 0}, [][]float64{nil, nil}},
		"player 2 has 5 payoffs":                    {[]int{2, 3}, [][]float64{good, good[:5]}},
		"player 2's payoff at profile (2,1) is NaN": {[]int{2, 3}, [][]float64{good, {1, 2, 3, math.NaN(), 5, 6}}},
		"profile (1,3) is -Inf":                     {[]int{2, 3}, [][]float64{{1, 2, math.Inf(-1), 4, 5, 6}, good}},
		"profile (1,1) is 1e+308":                   {[]int{2, 3}, [][]float64{{1e308, 2, 3, 4, 5, 6}, good}},
	} {
		if _, err := tensor.New(c.shape, c.payoffs); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestRangeOfALargeTensor(t *testing.T) {
	payoffs := make([]float32, 1_200_001)
	payoffs[600_000], payoffs[len(payoffs)-1] = -3, 7
	if scale := mustNew(t, []int{len(payoffs)}, [][]float32{payoffs}).Scale(0); scale.Min != -3 || scale.Max != 7 {
		t.Errorf("range is %v", scale)
	}
	payoffs[700_000] = float32(math.NaN())
	if _, err := tensor.New([]int{len(payoffs)}, [][]float32{payoffs}); err == nil {
		t.Error("NaN was accepted")
	}
}

// Differences between rewards, relative to the range, are all that learning depends on.
func TestShiftAndScaleCostNoAccuracy(t *testing.T) {
	shape := []int{7, 9, 8}
	x := strategies(seeded(), shape, 1, 0)
	advantages := func(shift, factor float64) (all []float64) {
		u := mustNew(t, shape, draw(seeded(), shape, func(random *rand.Rand, _ int, _ float64) float64 {
			return shift + factor*float64(random.IntN(8))
		}))
		r := newRig(kernel.Best(), 1, tensor.Options{}, u)
		r.play(1, x)
		for player, rewards := range r.layout.Get(r.v, 0) {
			for _, reward := range rewards {
				all = append(all, (reward-rewards[0])/u.Scale(player).WorkingSpan())
			}
		}
		return all
	}
	want := advantages(0, 1)
	for _, c := range [][2]float64{{0x1p50, 1}, {-1e6, 1}, {0, 1e300}, {0, 1e-300}, {0, 5e-324}, {0x1p990, 0x1p950}} {
		for i, got := range advantages(c[0], c[1]) {
			if !(math.Abs(got-want[i]) < 1e-14) {
				t.Fatalf("shift %g, factor %g: advantage %d is %g, want %g", c[0], c[1], i, got, want[i])
			}
		}
	}
}

// All that is ever allocated is counted, which bounds the peak from above.
func TestCopiesStayWithinTheirShareOfMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a large game")
	}
	random, shape := seeded(), []int{13, 13, 13, 13, 13}
	u := mustNew(t, shape, draw(random, shape, singles))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := newRig(kernel.Best(), 1, tensor.Options{Threads: 1}, u)
	for _, phase := range []struct {
		rounds       int
		chance, most float64
	}{{3, 1, 0.2}, {20, 0.4, 0.2}, {20, 0.2, 0.2}, {longRun, 1, 1.2}, {200, 0.65, 1.2}, {200, 0.3, 1.2}} {
		r.play(phase.rounds, strategies(random, shape, phase.chance, 0))
		runtime.ReadMemStats(&after)
		if share := float64(after.TotalAlloc-before.TotalAlloc) / float64(8*len(shape)*u.Profiles()); share > phase.most {
			t.Fatalf("%+v: allocated %.2f times the tensor", phase, share)
		}
	}
}

func TestBatchDoesNotWidenLargeFloat32Payoffs(t *testing.T) {
	if testing.Short() {
		t.Skip("needs a large game")
	}
	shape, payoffs := []int{1500, 1500}, make([]float32, 1500*1500)
	for k := range payoffs {
		payoffs[k] = float32(k%7) / 8
	}
	u := mustNew(t, shape, [][]float32{payoffs, payoffs})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	r := newRig(kernel.Best(), 8, tensor.Options{}, u)
	r.play(1, strategies(seeded(), shape, 1, 0))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > uint64(4*len(payoffs)) {
		t.Errorf("allocated %d bytes", allocated)
	}
	r.expect(t, u, 7, rounding)
}
