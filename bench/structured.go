package bench

import (
	"context"
	"strings"
)

func structuredCases(Options) []task {
	var tasks []task
	for _, spec := range []string{
		"polymatrix:players=10000,actions=10,degree=8",
		"polymatrix:players=10000,actions=10,degree=8,zero-sum=true",
		"polymatrix:players=10000,actions=3,degree=6",
		"polymatrix:players=100,actions=10",
		"polymatrix:players=100,actions=10,zero-sum=true",
		"polymatrix:players=500,actions=2",
		"congestion:players=1000,actions=10,resources=100,length=4,power=2",
		"congestion:players=1000,actions=20,resources=300,length=12,power=4",
	} {
		tasks = append(tasks, task{spec, func(ctx context.Context, s *session) (row Row, err error) {
			g, err := s.generate(ctx, spec, 0)
			if err != nil {
				return row, err
			}
			if row.Seconds, err = s.roundSeconds(ctx, s.engine, g); err != nil {
				return row, err
			}
			// A peer's round does not depend on the payoffs.
			peer, err := s.bestPeer(ctx, "structured", "--games", strings.TrimSuffix(spec, ",zero-sum=true"))
			row.Rival = peer.against(row.Seconds, 2)
			return row, err
		}})
	}
	return tasks
}
