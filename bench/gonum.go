package bench

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

func portableCases(o Options) []task {
	shapes := o.shapes(ragged, even(4, 10), even(5, 10), even(6, 10), even(2, 1000), even(3, 100), lopsided, even(16, 2))
	return eachShape("", shapes, func(ctx context.Context, s *session, shape string) (row Row, err error) {
		engine := s.engine
		if engine.Kernel, err = kernel.Named("go"); err != nil {
			return row, err
		}
		g, err := s.generate(ctx, "random:"+shape, 0)
		if err != nil {
			return row, err
		}
		layout, profile := engine.Layout(g.Actions(), 1), game.UniformProfile(g.Actions())
		oracle, v, x := g.NewOracle(layout, engine), layout.New(), layout.New()
		layout.Put(x, 0, profile)
		ours := func(calls int) {
			for range calls {
				oracle.Rewards(v, x)
			}
		}
		ours(warmUpRounds)
		row.Seconds = s.seconds(ctx, ours)

		rival := newBLASOracle(g.(*game.Dense), profile)
		row.Rival = Yardstick{Name: "gonum/gemv", Seconds: s.seconds(ctx, rival.run)}.against(row.Seconds, 1)
		for player, rewards := range layout.Get(v, 0) {
			if !floats.EqualApprox(rewards, rival.rewards[player], 1e-10) {
				return row, errors.New("the engine and gonum disagree")
			}
		}
		return row, nil
	})
}

// A blasOracle follows the Python peers' plan with gonum's BLAS: a matrix-vector product
// with the Kronecker product of half the players' strategies leaves a smaller game.
type blasOracle struct {
	x        game.Profile
	products map[[2]int][]float64
	steps    []func()
	rewards  [][]float64
}

func newBLASOracle(g *game.Dense, x game.Profile) *blasOracle {
	o := &blasOracle{x: x, products: map[[2]int][]float64{}}
	for player := range x {
		o.rewards = append(o.rewards, o.contract(g.Working(player), player, 0, len(x)))
	}
	return o
}

func (o *blasOracle) run(calls int) {
	for range calls {
		for _, step := range o.steps {
			step()
		}
	}
}

func (o *blasOracle) size(first, end int) int {
	size := 1
	for _, strategy := range o.x[first:end] {
		size *= len(strategy)
	}
	return size
}

// halve finds the cut that leaves two groups of players with the fewest profiles.
func (o *blasOracle) halve(first, end int) int {
	cost := func(cut int) int { return o.size(first, cut) + o.size(cut, end) }
	best := first + 1
	for cut := best + 1; cut < end; cut++ {
		if cost(cut) < cost(best) {
			best = cut
		}
	}
	return best
}

// kronecker plans the product of a group's strategies, once.
func (o *blasOracle) kronecker(first, end int) []float64 {
	if end-first == 1 {
		return o.x[first]
	}
	group := [2]int{first, end}
	if o.products[group] == nil {
		cut := o.halve(first, end)
		left, right := o.kronecker(first, cut), o.kronecker(cut, end)
		product := make([]float64, len(left)*len(right))
		o.products[group] = product
		o.steps = append(o.steps, func() {
			for i, weight := range left {
				floats.ScaleTo(product[i*len(right):][:len(right)], weight, right)
			}
		})
	}
	return o.products[group]
}

// contract plans one player's rewards from their payoffs over a group of players.
func (o *blasOracle) contract(payoffs []float64, player, first, end int) []float64 {
	if end-first == 1 {
		return payoffs
	}
	cut := o.halve(first, end)
	matrix := blas64.General{Rows: o.size(first, cut), Cols: o.size(cut, end), Stride: o.size(cut, end), Data: payoffs}
	var weights []float64
	transpose := blas.NoTrans
	if player < cut {
		weights, end = o.kronecker(cut, end), cut
	} else {
		weights, first, transpose = o.kronecker(first, cut), cut, blas.Trans
	}
	smaller := make([]float64, o.size(first, end))
	o.steps = append(o.steps, func() { blas64.Gemv(transpose, 1, matrix, vector(weights), 0, vector(smaller)) })
	return o.contract(smaller, player, first, end)
}

func vector(a []float64) blas64.Vector { return blas64.Vector{N: len(a), Inc: 1, Data: a} }
