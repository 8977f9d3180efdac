package interior

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/kernel"
)

func TestSolvingUndoesASumOfSquares(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ n, everyNth int }{{1, 1}, {7, 1}, {101, 1}, {230, 12}} {
		want := make([]float64, c.n)
		for i := range want {
			want[i] = r.NormFloat64()
		}
		product := append([]float64(nil), want...) // the identity's part
		var vectors, transposed sparse
		vectors.reset()
		for range 200 {
			v := make([]float64, c.n)
			for i := range v {
				if r.IntN(c.everyNth) == 0 {
					v[i] = r.NormFloat64()
					vectors.indices, vectors.values = append(vectors.indices, int32(i)), append(vectors.values, v[i])
				}
			}
			vectors.starts = append(vectors.starts, len(vectors.values))
			floats.AddScaled(product, floats.Dot(v, want), v)
		}
		transposed.transpose(&vectors, c.n)

		factor := cholesky{kernels: kernel.Best()}
		factor.reset(c.n)
		for i := range c.n {
			factor.row(i)[i] = 1
		}
		if _, err := factor.addSquares(t.Context(), &vectors, &transposed); err != nil || factor.factor(t.Context()) != nil {
			t.Fatal("stopped")
		}
		if factor.solve(product); !floats.EqualApprox(product, want, 1e-10) {
			t.Errorf("size %d: off by %g", c.n, floats.Distance(product, want, 2))
		}
	}
}
