package exact

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/kernel"
)

func TestTheInteriorPointMethodAloneIsOptimal(t *testing.T) {
	for seed := range sampleSize() / 2 {
		g := degenerate(seed, 400)
		weights := filled(len(g.Actions), 1)
		weights[0] = float64(seed / 4 % 2)
		for _, concept := range concepts {
			p := New(g.dense(t), concept, kernel.Best())
			if err := p.setObjective(Objective{Weights: weights}, 1); err != nil {
				t.Fatal(err)
			}
			solution, err := p.race(t.Context(), measured{gap: math.Inf(1)}, lp.ErrInexact)
			if err != nil {
				t.Errorf("seed %d, actions %v, concept %d: gap %g, %g from the bound", seed, g.Actions, concept, p.gap, solution.Bound-solution.Value)
				continue
			}
			checkOptimal(t, g, p, weights, solution)
		}
	}
}

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestStoppingAnywhereLeavesATrueAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("solves a hard game several times")
	}
	g := randomTable([]int{11, 11, 11}, rand.New(rand.NewPCG(1, 1)).Float64).balance(0.01)
	best, err := New(g.dense(t), CE, kernel.Best()).Maximize(t.Context(), Objective{})
	if err != nil {
		t.Fatal(err)
	}
	for _, asks := range []int{1, 30, 250} {
		got, err := New(g.dense(t), CE, kernel.Best()).Maximize(&countdown{t.Context(), asks}, Objective{})
		if !errors.Is(err, context.Canceled) || math.Abs(g.gap(CE, g.spread(got))-got.Gap) > 1e-12 || got.Bound < best.Value {
			t.Errorf("after %d: gap %g, bound %g of %g, %v", asks, got.Gap, got.Bound, best.Value, err)
		}
	}
}

func TestAnEasyGameNeedsLittleMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("draws half a million payoffs")
	}
	g := randomTable([]int{10, 10, 10, 10, 10}, rand.New(rand.NewPCG(3, 1)).Float64).dense(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := New(g, CCE, kernel.Best()).Maximize(t.Context(), Objective{})
	runtime.ReadMemStats(&after)
	if used, tensor := after.TotalAlloc-before.TotalAlloc, uint64(8*5*g.Profiles()); err != nil || used > tensor/8 {
		t.Errorf("%d bytes beside a tensor of %d, %v", used, tensor, err)
	}
}
