package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// A wholeRun is played from the uniform start. A peer is charged its best
// round time for each oracle call, and nothing for set-up or for denormals.
type wholeRun struct {
	learner string
	eta     []float64
	// rounds are played, of a run planned for horizon rounds.
	rounds, horizon int
	// targets holds the ratio wanted for some shapes.
	targets map[string]float64
}

func runCases(o Options) []task {
	long := wholeRun{"omwu", nil, 100_000, 100_000, map[string]float64{even(4, 10): 5}}
	steep := wholeRun{"omwu", []float64{1}, 20_000, 20_000, map[string]float64{even(5, 10): 15}}
	// The horizon puts anchors 16 rounds apart; after a hundred of them the support is still full.
	clairvoyant := wholeRun{"cmwu", nil, 1600, 1 << 16, map[string]float64{even(4, 10): 2, even(5, 10): 2, even(10, 3): 2}}
	return slices.Concat(
		eachShape("omwu, 100000 rounds, ", o.shapes(even(4, 10), ragged), long.measure),
		eachShape("omwu, step 1, 20000 rounds, ", o.shapes(even(5, 10), even(10, 3), lopsided), steep.measure),
		eachShape("cmwu, first 1600 rounds, ", o.shapes(even(4, 10), even(5, 10), even(10, 3)), clairvoyant.measure),
	)
}

func (w wholeRun) measure(ctx context.Context, s *session, shape string) (row Row, err error) {
	rule, err := learners.Named(w.learner)
	if err != nil {
		return row, err
	}
	g, err := s.generate(ctx, "random:"+shape, 0)
	if err != nil {
		return row, err
	}
	var standing dynamics.Standing
	row.Seconds, err = s.secondsOf(ctx, func() error {
		fresh, err := rebuild(g.(*game.Dense), nil)
		if err != nil {
			return err
		}
		config := dynamics.Config{Rule: rule, Rounds: w.horizon, Engine: s.engine}
		loop, err := dynamics.NewLoop(config, dynamics.Run{Game: fresh, Eta: w.eta})
		if err != nil {
			return err
		}
		for round := range w.rounds {
			loop.Step()
			if round%64 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
		}
		standing = loop.Standing(0)
		return nil
	})
	if err != nil {
		return row, err
	}
	peer, err := s.peerRound(ctx, shape)
	row.Rival = peer.times(standing.OracleCalls).against(row.Seconds, w.targets[shape])
	row.Note = fmt.Sprintf("gap %.3g", standing.Gap)
	return row, err
}
