package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/game"
)

func batchCases(o Options) []task {
	shapes := o.shapes(even(2, 3), even(3, 5), ragged, even(4, 10), even(5, 10), even(6, 10), even(2, 1000), even(3, 100), lopsided, even(10, 3))
	batch := func(runs, instances int) func(context.Context, *session, string) (Row, error) {
		return func(ctx context.Context, s *session, shape string) (row Row, err error) {
			games := make([]game.Game, instances)
			for i := range games {
				if games[i], err = s.generate(ctx, "random:"+shape, i); err != nil {
					return row, err
				}
			}
			if row.Seconds, err = s.roundSeconds(ctx, s.engine, slices.Repeat(games, runs/instances)...); err != nil {
				return row, err
			}
			row.Limit = s.arithmeticLimit(ctx, payoffCount(games[0])).against(row.Seconds, from(largeGame, games[0], 0.8))
			peer, err := s.peerBatch(ctx, shape, runs, instances == 1, instances > 1 || payoffCount(games[0]) < tinyGame)
			row.Rival = peer.against(row.Seconds, 1)
			return row, err
		}
	}
	tasks := eachShape("64 runs on ", shapes, batch(64, 1))
	if len(o.Shapes) == 0 {
		tiny := []string{even(2, 3), even(3, 5)}
		tasks = append(tasks, eachShape("64 games of ", tiny, batch(64, 64))...)
		tasks = append(tasks, eachShape("1024 games of ", tiny, batch(1024, 1024))...)
	}
	return tasks
}

// peerBatch is the best peer for runs that share one game, that have a game each, or either:
// a tiny game is fastest with a copy for each run.
func (s *session) peerBatch(ctx context.Context, shape string, runs int, shared, distinct bool) (Yardstick, error) {
	var records []record
	for flag, wanted := range map[string]bool{"--no-distinct": shared, "--distinct": distinct} {
		if !wanted {
			continue
		}
		more, err := s.askPeers(ctx, "rounds", "--shapes", shape, "--runs", fmt.Sprint(runs), flag)
		if err != nil {
			return Yardstick{}, err
		}
		records = append(records, more...)
	}
	return fastest(records), nil
}
