package bench

import (
	"context"
	"fmt"
	"runtime"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

// compareEngines times a round on ours and on the engine that it is held against.
func (s *session) compareEngines(ctx context.Context, g game.Game, ours, other game.Engine, name string, target float64) (row Row, err error) {
	if row.Seconds, err = s.roundSeconds(ctx, ours, g); err != nil {
		return row, err
	}
	seconds, err := s.roundSeconds(ctx, other, g)
	row.Rival = Yardstick{Name: name, Seconds: seconds}.against(row.Seconds, target)
	return row, err
}

// cachedGame is the most payoffs that are taken to fit the caches: 16 MB of them.
const cachedGame = 2e6

func threadCases(o Options) []task {
	shapes := append([]string{even(3, 5), even(4, 10)}, largeShapes()...)
	return eachShape("", o.shapes(shapes...), func(ctx context.Context, s *session, shape string) (Row, error) {
		if runtime.GOMAXPROCS(0) < 2 {
			return Row{}, fmt.Errorf("%w: needs two cores", errSkip)
		}
		g, err := s.generate(ctx, "random:"+shape, 0)
		if err != nil {
			return Row{}, err
		}
		two, target := s.engine, 1.0
		two.Threads = 2
		if payoffs := payoffCount(g); payoffs >= largeGame && payoffs <= cachedGame {
			target = 1.7
		}
		return s.compareEngines(ctx, g, two, s.engine, "one thread", target)
	})
}

func avx2Cases(o Options) []task {
	shapes := o.shapes(largeShapes()...)
	wide, err := kernel.Named("avx512")
	if err != nil {
		return []task{{"every shape", func(context.Context, *session) (Row, error) {
			return Row{}, fmt.Errorf("%w: needs AVX-512", errSkip)
		}}}
	}
	return eachShape("", shapes, func(ctx context.Context, s *session, shape string) (Row, error) {
		narrow, err := kernel.Named("avx2")
		if err != nil {
			return Row{}, err
		}
		g, err := s.generate(ctx, "random:"+shape, 0)
		if err != nil {
			return Row{}, err
		}
		ours, other := game.Engine{Kernel: narrow, Threads: 1}, game.Engine{Kernel: wide, Threads: 1}
		return s.compareEngines(ctx, g, ours, other, "avx512", from(largeGame, g, 1/1.3))
	})
}
