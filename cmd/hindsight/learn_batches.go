package main

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
)

// A batch is consecutive runs that are played side by side.
type batch struct {
	first, runs int
	results     []dynamics.Result
	moments     []moment // of the trace, held back until the batches before this one are written
	took        time.Duration
	err         error
}

// lanes is the number of runs in a batch. A run's last bits depend on it, so it follows from the game's shape alone.
func (l *learning) lanes() int {
	const mostLanes, mostState = 64, 1 << 22
	state := 0
	for _, m := range l.source.Game.Actions() {
		if state += m; l.config.Rule.Swap {
			state += m * m
		}
	}
	return min(max(mostState/state, 1), mostLanes)
}

// waveSize is the number of batches to share out among the threads at a time.
// At 1 the threads work inside the game instead, and the trace is not held back.
func (l *learning) waveSize(threads int) int {
	const mostProfiles, batchesEach = 100_000, 4
	_, dense := l.source.Game.(*game.Dense)
	if threads == 1 || l.runs <= l.lanes() || l.tracer.every > 0 || (dense && game.CountProfiles(l.source.Game.Actions()) > mostProfiles) {
		return 1
	}
	return batchesEach * threads
}

// playAll gives each run's result to add, in order, with its share of its batch's time.
// If ctx ends, so do the runs that have begun, of which there is at least one.
func (l *learning) playAll(ctx context.Context, add func(dynamics.Result, time.Duration) error) error {
	workers, lanes := crew.New(l.engine.Threads), l.lanes()
	size, config := l.waveSize(workers.Workers()), l.config
	if size > 1 {
		config.Engine.Threads = 1
	}
	bar := l.newProgress()
	defer bar.clear()
	var played atomic.Int64
	for next := 0; next < l.runs; {
		var wave []batch
		for ; len(wave) < size && next < l.runs; next += lanes {
			wave = append(wave, batch{first: next, runs: min(lanes, l.runs-next)})
		}
		err := l.source.Use(func() error {
			workers.Do(len(wave), func(worker, i int) {
				counted := 0
				l.play(ctx, config, &wave[i], size > 1, func(rounds int) {
					total := played.Add(int64((rounds - counted) * wave[i].runs))
					if counted = rounds; worker == 0 {
						bar.show(float64(total)/float64(l.runs)/float64(config.Rounds), func() string {
							return fmt.Sprintf("%s: %d rounds", shorten(config.Rule.Name, nameWidth), total)
						})
					}
				})
			})
			return nil
		})
		if l.json {
			bar.clear()
		}
		if err = cmp.Or(err, l.handOver(wave, add)); err != nil {
			return err
		}
		if next < l.runs && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (l *learning) play(ctx context.Context, config dynamics.Config, b *batch, holdTrace bool, progress func(rounds int)) {
	runs := make([]dynamics.Run, b.runs)
	for i := range runs {
		runs[i] = l.newRun(b.first + i)
	}
	options := dynamics.Options{StopAt: l.eps, Progress: progress, TraceAt: l.tracer.spacing()}
	if l.tracer.wanted() {
		options.Trace = func(run int, standing dynamics.Standing, elapsed time.Duration) error {
			m := moment{b.first + run, &runs[run], standing, elapsed}
			if !holdTrace {
				return l.tracer.add(m)
			}
			b.moments = append(b.moments, m)
			return nil
		}
	}
	began := time.Now()
	b.results, b.err = dynamics.Play(ctx, config, options, runs...)
	b.took = time.Since(began)
}

func (l *learning) handOver(wave []batch, add func(dynamics.Result, time.Duration) error) (stop error) {
	for _, b := range wave {
		if b.results == nil {
			return b.err
		}
		stop = cmp.Or(stop, b.err)
		for _, m := range b.moments {
			if err := l.tracer.add(m); err != nil {
				return err
			}
		}
		for _, result := range b.results {
			if err := add(result, b.took/time.Duration(b.runs)); err != nil {
				return err
			}
		}
	}
	return cmp.Or(l.out.Flush(), stop)
}
