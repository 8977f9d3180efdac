package gamefile

import (
	"context"

	"github.com/hindsight/hindsight/game"
)

// ReadObjective reads an .npy file that has a value for each of g's pure profiles, and returns them in C order.
func ReadObjective(ctx context.Context, path string, g game.Game) ([]float64, error) {
	return withFile(ctx, path, func(in *input) ([]float64, error) {
		a, err := openArray(in, in.most)
		if err != nil {
			return nil, err
		}
		table, err := tableOf(a, g.Actions())
		if err != nil {
			return nil, err
		}
		return table.Probabilities, nil
	})
}
