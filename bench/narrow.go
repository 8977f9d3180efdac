package bench

import (
	"context"
	"slices"

	"github.com/hindsight/hindsight/game"
)

func narrowCases(o Options) []task {
	shapes := o.shapes(even(5, 10), even(6, 10), even(2, 1000), even(3, 100), lopsided, even(16, 2))
	kind := func(label, generator string, target float64, shapes []string, change func([]float64) []float64) []task {
		return eachShape(label+":", shapes, func(ctx context.Context, s *session, shape string) (row Row, err error) {
			g, err := s.generate(ctx, generator+":"+shape, 0)
			if err == nil && change != nil {
				g, err = rebuild(g.(*game.Dense), change)
			}
			if err != nil {
				return row, err
			}
			if row.Seconds, err = s.roundSeconds(ctx, s.engine, g); err != nil {
				return row, err
			}
			peer, err := s.peerRound(ctx, shape)
			row.Rival = peer.against(row.Seconds, from(largeGame, g, target))
			return row, err
		})
	}
	pairs := slices.DeleteFunc(slices.Clone(o.shapes(even(2, 1000), "actions=300x2500")), func(shape string) bool {
		spec, err := game.ParseSpec("random:" + shape)
		return err != nil || len(spec.Actions()) != 2
	})
	return slices.Concat(
		kind("integer", "integer", 2.5, shapes, nil),
		kind("float32-valued", "random", 1.8, shapes, roundToFloat32),
		kind("identical", "identical", 1.8, shapes, nil),
		kind("zero-sum", "zero-sum", 1.8, pairs, nil),
	)
}

// roundToFloat32 keeps the payoffs as float64, so that the engine has to notice for itself.
func roundToFloat32(payoffs []float64) []float64 {
	rounded := make([]float64, len(payoffs))
	for i, payoff := range payoffs {
		rounded[i] = float64(float32(payoff))
	}
	return rounded
}
