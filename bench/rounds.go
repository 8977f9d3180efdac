package bench

import (
	"context"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// fullSupportStep is too small for any action to die, so no payoff can be skipped.
const fullSupportStep = 1e-9

// warmUpRounds lets the engine repack the payoffs. The peers' layout is not timed either.
const warmUpRounds = 64

// roundSeconds times one OMWU round at full support, with a run on each of the games, per run.
func (s *session) roundSeconds(ctx context.Context, engine game.Engine, games ...game.Game) (float64, error) {
	rule, err := learners.Named("omwu")
	if err != nil {
		return 0, err
	}
	runs := make([]dynamics.Run, len(games))
	for i, g := range games {
		runs[i] = dynamics.Run{Game: g, Eta: []float64{fullSupportStep * (1 + float64(i)/float64(len(games)))}}
	}
	loop, err := dynamics.NewLoop(dynamics.Config{Rule: rule, Engine: engine}, runs...)
	if err != nil {
		return 0, err
	}
	for loop.Rounds() < warmUpRounds && ctx.Err() == nil {
		loop.Step()
	}
	return s.seconds(ctx, func(rounds int) {
		for range rounds {
			loop.Step()
		}
	}) / float64(len(games)), nil
}

// peerRound is the best peer's time for one float64 OMWU round, which depends on the shape alone.
func (s *session) peerRound(ctx context.Context, shape string) (Yardstick, error) {
	return s.bestPeer(ctx, "rounds", "--shapes", shape)
}

func largeShapes() []string {
	return []string{even(5, 10), even(6, 10), even(7, 10), even(2, 1000), even(3, 100), lopsided, even(10, 3), even(16, 2), even(20, 2)}
}

func roundCases(o Options) []task {
	shapes := append([]string{even(2, 3), even(3, 5), ragged, even(4, 10)}, largeShapes()...)
	return eachShape("", o.shapes(shapes...), func(ctx context.Context, s *session, shape string) (Row, error) {
		return s.fullRound(ctx, shape, false)
	})
}

func float32Cases(o Options) []task {
	shapes := append([]string{ragged, even(4, 10)}, largeShapes()...)
	return eachShape("", o.shapes(shapes...), func(ctx context.Context, s *session, shape string) (Row, error) {
		return s.fullRound(ctx, shape, true)
	})
}

func (s *session) fullRound(ctx context.Context, shape string, single bool) (row Row, err error) {
	g, err := s.generate(ctx, "random:"+shape, 0)
	if err != nil {
		return row, err
	}
	engine, payoffs := s.engine, payoffCount(g)
	engine.Float32 = single
	if row.Seconds, err = s.roundSeconds(ctx, engine, g); err != nil {
		return row, err
	}
	bytes, peerArgs := 8*payoffs, []string{"--shapes", shape}
	if single {
		bytes, peerArgs = 4*payoffs, append(peerArgs, "--dtypes", "float32")
	}
	row.Limit = s.readLimit(ctx, bytes).against(row.Seconds, from(mediumGame, g, 0.85))
	target := 1.0
	switch {
	case payoffs < tinyGame: // the peers compile straight-line code for each tiny shape
		target = 0.5
	case shape == even(4, 10):
		target = 1.25
	}
	peer, err := s.bestPeer(ctx, "rounds", peerArgs...)
	row.Rival = peer.against(row.Seconds, target)
	return row, err
}
