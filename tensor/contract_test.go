package tensor_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

const rounding = 1e-13

// longRun is enough rounds for every copy to have been made.
const longRun = 36

func seeded() *rand.Rand { return rand.New(rand.NewPCG(5, 6)) }

func randomShape(random *rand.Rand, mostProfiles int) []int {
	var shape []int
	for players, room := 1+random.IntN(7), mostProfiles; len(shape) < players; {
		m := 1 + random.IntN(min(room, []int{3, 12, 90}[random.IntN(3)]))
		shape, room = append(shape, m), room/m
	}
	random.Shuffle(len(shape), func(i, j int) { shape[i], shape[j] = shape[j], shape[i] })
	return shape
}

func trials(n int) int {
	if testing.Short() {
		return max(n/10, 2)
	}
	return n
}

var rules = []payoffRule{
	uniform, integers(2), integers(128), integers(30_000), integers(1 << 20), singles,
	following(uniform, 0, 1), following(uniform, 0, -1), following(integers(9), 3, -1), following(singles, 1, -1),
}

// Each run stays at some supports long enough to pack them, and jumps between others.
func TestAnyShapeAndSupportAgreesWithTheDefinition(t *testing.T) {
	random := seeded()
	for trial := range trials(150) {
		shape := randomShape(random, 3000)
		u := mustNew(t, shape, draw(random, shape, rules[trial%len(rules)]))
		options, tolerance := tensor.Options{}, rounding
		if trial%3 == 1 {
			options, tolerance = tensor.Options{Float32: true}, 1e-5
		}
		for _, set := range kernel.Supported() {
			r := newRig(set, 1, options, u)
			for _, phase := range []struct {
				rounds        int
				chance, faint float64
			}{{1, 1, 0}, {1, 0.5, 0}, {longRun, 1, 0}, {1, 0.5, 1e-30}, {40, 0.3, 0}, {1, 0.3, 1e-10}, {40, 0, 1e-40}, {1, 1, 0}} {
				r.play(phase.rounds, strategies(random, shape, phase.chance, phase.faint))
				r.expect(t, u, 0, tolerance)
			}
		}
	}
}

// These are too large to be packed whole, so narrow and shared stores stay in use.
func TestLargeGamesInEveryStorage(t *testing.T) {
	random := seeded()
	for _, shape := range [][]int{{311, 217}, {7, 13, 11, 37}} {
		for _, rule := range rules[len(rules)-trials(len(rules)):] {
			u := mustNew(t, shape, draw(random, shape, rule))
			for _, set := range kernel.Supported() {
				for options, tolerance := range map[tensor.Options]float64{{}: rounding, {Float32: true}: 1e-5} {
					r := newRig(set, 1, options, u)
					r.play(longRun, strategies(random, shape, 1, 0))
					r.expect(t, u, 0, tolerance)
					r.play(1, strategies(random, shape, 0.7, 0))
					r.expect(t, u, 0, tolerance)
				}
			}
		}
	}
}

func TestSupportsThatFlipEveryRound(t *testing.T) {
	random, shape := seeded(), []int{9, 8, 11}
	u := mustNew(t, shape, draw(random, shape, uniform))
	for _, set := range kernel.Supported() {
		r := newRig(set, 1, tensor.Options{}, u)
		turns := []profile{strategies(random, shape, 0.1, 0), strategies(random, shape, 0.1, 1e-50)}
		for round := range trials(400) {
			if round%50 == 49 {
				turns[0] = strategies(random, shape, 0.2, 0)
			}
			r.play(1, turns[round%2])
			r.expect(t, u, 0, rounding)
		}
	}
}

func TestHugePayoffBehindTinyProbability(t *testing.T) {
	random, shape := seeded(), []int{12, 12, 12}
	for _, c := range []struct{ payoff, probability float64 }{{1e15, 1e-20}, {1e30, 1e-25}, {1e90, 1e-85}} {
		payoffs := draw(random, shape, uniform)
		x := strategies(random, shape, 1, 0)
		x[1][0], x[1][5] = x[1][0]+x[1][5], c.probability
		payoffs[0][(3*12+5)*12+7], payoffs[2][(3*12+5)*12+7] = c.payoff, -c.payoff
		u := mustNew(t, shape, payoffs)
		for _, set := range kernel.Supported() {
			r := newRig(set, 1, tensor.Options{}, u)
			for _, rounds := range []int{1, longRun} {
				r.play(rounds, x)
				r.expect(t, u, 0, rounding)
			}
		}
	}
}

// The sums round to a constant here, but the second player's stakes are real.
func TestTinyStakesAreNotTakenForConstantSum(t *testing.T) {
	random, shape := seeded(), []int{200, 200}
	payoffs := draw(random, shape, func(random *rand.Rand, player int, _ float64) float64 {
		return []float64{1e9 + 1e7*random.Float64(), 0}[player]
	})
	for k, first := range payoffs[0] {
		payoffs[1][k] = 1e9 - first + 1e-8*random.Float64()
	}
	u := mustNew(t, shape, payoffs)
	r := newRig(kernel.Best(), 1, tensor.Options{}, u)
	r.play(longRun, strategies(random, shape, 1, 0))
	r.expect(t, u, 0, 1e-14)
}

func TestFloat32PayoffsInPlace(t *testing.T) {
	random := seeded()
	for trial := range trials(30) {
		shape := randomShape(random, 30_000)
		var payoffs [][]float32
		for _, wide := range draw(random, shape, rules[trial%len(rules)]) {
			payoffs = append(payoffs, make([]float32, len(wide)))
			kernel.Best().Narrow(payoffs[len(payoffs)-1], wide)
		}
		u := mustNew(t, shape, payoffs)
		r := newRig(kernel.Best(), 1, tensor.Options{}, u)
		for _, chance := range []float64{1, 0.2} {
			r.play(longRun, strategies(random, shape, chance, 0))
			r.expect(t, u, 0, rounding)
		}
	}
}

func TestBatchesAndStacks(t *testing.T) {
	random := seeded()
	for trial := range trials(50) {
		shape, lanes := randomShape(random, 4000>>(trial%2*5)), 2+random.IntN(9)
		tensors := make([]*tensor.Tensor, lanes)
		for lane := range tensors {
			tensors[lane] = mustNew(t, shape, draw(random, shape, rules[trial%len(rules)]))
		}
		for _, set := range kernel.Supported() {
			batch, stack := newRig(set, lanes, tensor.Options{}, tensors[0]), newRig(set, lanes, tensor.Options{}, tensors...)
			for _, chances := range [][2]float64{{1, 1}, {0.1, 0.1}, {1, 0.1}} {
				profiles := make([]profile, lanes)
				for lane := range profiles {
					profiles[lane] = strategies(random, shape, chances[lane%3/2], 1e-30)
				}
				batch.play(longRun, profiles...)
				stack.play(1, profiles...)
				for _, lane := range []int{random.IntN(lanes), lanes - 1} {
					batch.expect(t, tensors[0], lane, rounding)
					stack.expect(t, tensors[lane], lane, rounding)
				}
			}
		}
	}
}

func TestSameBitsAtEveryThreadCount(t *testing.T) {
	if testing.Short() {
		t.Skip("needs games large enough for threads")
	}
	for _, c := range []struct {
		shape   []int
		rule    payoffRule
		lanes   int
		float32 bool
	}{
		{[]int{31, 33, 7, 29}, uniform, 1, false},
		{[]int{31, 33, 7, 29}, uniform, 1, true},
		{[]int{601, 403}, following(integers(50), 0, -1), 1, false},
		{[]int{61, 9, 60}, uniform, 5, false},
	} {
		u := mustNew(t, c.shape, draw(seeded(), c.shape, c.rule))
		var want []float64
		for _, threads := range []int{1, 2, 64} {
			var got []float64
			random, r := seeded(), newRig(kernel.Best(), c.lanes, tensor.Options{Threads: threads, Float32: c.float32}, u)
			for _, chance := range []float64{1, 0.6, 0.05} {
				r.play(longRun+10, strategies(random, c.shape, chance, 0), strategies(random, c.shape, chance, 0))
				got = append(got, slices.Concat(r.layout.Get(r.v, c.lanes-1)...)...)
			}
			if r.expect(t, u, 0, map[bool]float64{false: rounding, true: 1e-5}[c.float32]); want == nil {
				want = got
			} else if !slices.Equal(got, want) {
				t.Errorf("shape %v: %d threads give other bits than one", c.shape, threads)
			}
		}
	}
}

func TestSteadyRoundsAllocateNothing(t *testing.T) {
	random := seeded()
	for _, shape := range [][]int{{3, 3}, {10, 10, 10}, {40, 40, 40}} {
		u := mustNew(t, shape, draw(random, shape, integers(5)))
		for _, lanes := range []int{1, 4} {
			for _, chance := range []float64{1, 0.2} {
				r := newRig(kernel.Best(), lanes, tensor.Options{Threads: 1}, u)
				r.play(2*longRun, strategies(random, shape, chance, 0))
				if allocations := testing.AllocsPerRun(10, func() { r.contractor.Rewards(r.v, r.x) }); allocations >= 1 {
					t.Errorf("shape %v, %d lanes: %g allocations a round", shape, lanes, allocations)
				}
			}
		}
	}
}

func TestArraysMayDifferFromCallToCall(t *testing.T) {
	random := seeded()
	for _, shape := range [][]int{{5}, {3, 2, 3}, {11, 9, 10}} {
		a, b := mustNew(t, shape, draw(random, shape, uniform)), mustNew(t, shape, draw(random, shape, uniform))
		for _, r := range []*rig{
			newRig(kernel.Best(), 1, tensor.Options{}, a), newRig(kernel.Best(), 2, tensor.Options{}, a), newRig(kernel.Best(), 2, tensor.Options{}, a, b),
		} {
			for round := range trials(80) {
				r.v, r.x = r.layout.New(), r.layout.New()
				r.play(1, strategies(random, shape, []float64{1, 1, 0.2}[round%3], 0))
				r.expect(t, a, 0, rounding)
			}
		}
	}
}

func TestManyPlayersWithoutAChoice(t *testing.T) {
	random, shape := seeded(), slices.Repeat([]int{1}, 10*trials(30))
	shape[3], shape[len(shape)/2], shape[len(shape)-2] = 3, 2, 4
	u := mustNew(t, shape, draw(random, shape, uniform))
	r := newRig(kernel.Best(), 1, tensor.Options{}, u)
	for _, rounds := range []int{1, longRun} {
		r.play(rounds, strategies(random, shape, 0.7, 0))
		r.expect(t, u, 0, rounding)
	}
}
