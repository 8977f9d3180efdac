package lp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/kernel"
)

// checkSaddle proves a minimax: the weights hold every row to the value, and the duals every column.
func checkSaddle(t *testing.T, m *Matrix, s Solution) {
	t.Helper()
	mixture, duals := make([]float64, len(m.dense)), make([]float64, len(m.dense))
	for k, j := range s.Columns {
		floats.AddScaled(mixture, s.Weights[k], m.columns[j])
	}
	for k, r := range s.Rows {
		duals[r] = s.Duals[k]
	}
	lower := math.Inf(1)
	for _, column := range m.columns {
		lower = min(lower, floats.Dot(duals, column))
	}
	got := []float64{floats.Sum(s.Weights), floats.Sum(duals), floats.Max(mixture), lower}
	if !floats.EqualApprox(got, []float64{1, 1, s.Value, s.Value}, 1e-9) || floats.Min(s.Weights) < 0 || floats.Min(duals) < 0 {
		t.Fatalf("value %g, but the sums and bounds are %v", s.Value, got)
	}
}

func TestMinimaxAsColumnsArrive(t *testing.T) {
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 0))
		column := make([]float64, 1+r.IntN(150))
		m := NewMatrix(kernel.Best(), len(column))
		solver := NewMinimax(kernel.Best(), m)
		for round := range 5 {
			for range 1 + r.IntN(60) {
				size := math.Pow(10, -float64(round*int(seed%3)))
				for i := range column {
					column[i] = size * float64(r.IntN(3)-1)
				}
				m.Append(column)
			}
			solution, err := solver.Solve(t.Context())
			if err != nil {
				t.Fatalf("seed %d, round %d: %v", seed, round, err)
			}
			checkSaddle(t, m, solution)
		}
	}
}

func TestADamagedTableauIsRepaired(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	column := make([]float64, 30)
	m := NewMatrix(kernel.Best(), len(column))
	for range 40 {
		for i := range column {
			column[i] = 2*r.Float64() - 1
		}
		m.Append(column)
	}
	solver := NewMinimax(kernel.Best(), m)
	for range 3 {
		solution, err := solver.Solve(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		checkSaddle(t, m, solution)
		for i := range solver.cells {
			solver.cells[i] += r.NormFloat64()
		}
	}
}

func TestShortlistKeepsTheHighest(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for size := 1; size < 40; size++ {
		scores := make([]float64, 300)
		var want []int
		for i, rank := range r.Perm(len(scores)) {
			if scores[i] = -float64(rank); rank < min(size, 30) {
				want = append(want, 7+i)
			}
		}
		list := Shortlist{kernels: kernel.Best()}
		list.reset(size, -30)
		list.OfferAll(7, scores)
		if got := list.appendNew(nil, nil); !slices.Equal(got, want) || list.top != 0 {
			t.Fatalf("size %d: %v, want %v", size, got, want)
		}
	}
}
