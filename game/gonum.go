package game

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/hindsight/hindsight/internal/fault"
)

// FromMatrices makes a two-player game from copies of the players' payoffs.
// In both matrices the first player picks the row and the second the column.
func FromMatrices(a, b mat.Matrix, names Names) (*Dense, error) {
	rows, columns := a.Dims()
	if r, c := b.Dims(); r != rows || c != columns {
		return nil, fault.Input("player 1's payoffs are %d by %d, but player 2's are %d by %d", rows, columns, r, c)
	}
	actions := []int{rows, columns}
	if err := checkActions(actions, names); err != nil {
		return nil, err
	}
	return NewDense(actions, [][]float64{mat.DenseCopyOf(a).RawMatrix().Data, mat.DenseCopyOf(b).RawMatrix().Data}, names)
}

// Matrices returns copies of a two-player game's payoffs, as [FromMatrices] takes them.
func (d *Dense) Matrices() (a, b *mat.Dense, err error) {
	actions := d.Actions()
	if len(actions) != 2 {
		return nil, nil, fault.Input("only a game of 2 players is a pair of matrices, and this has %d", len(actions))
	}
	matrix := func(player int) *mat.Dense {
		return mat.NewDense(actions[0], actions[1], slices.Clone(d.Payoffs(player)))
	}
	return matrix(0), matrix(1), nil
}
