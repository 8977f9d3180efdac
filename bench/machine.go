package bench

import (
	"context"
	"fmt"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

func machineCases(Options) []task {
	tasks := []task{{"multiply-add", func(ctx context.Context, s *session) (Row, error) {
		return Row{Note: s.arithmeticLimit(ctx, 1).Name}, nil
	}}}
	for _, bytes := range []int{16e3, 320e3, 4e6, 16e6, 48e6, 560e6} {
		tasks = append(tasks, task{"read " + memory.Format(float64(bytes)), func(ctx context.Context, s *session) (Row, error) {
			if err := needMemory(float64(bytes)); err != nil {
				return Row{}, err
			}
			return Row{Note: s.readLimit(ctx, bytes).Name}, nil
		}})
	}
	return tasks
}

func needMemory(bytes float64) error {
	if !memory.Fits(bytes) {
		return fmt.Errorf("%w: needs %s", errSkip, memory.Format(bytes))
	}
	return nil
}

// readLimit is the time in which one core reads an array of that size, over and over.
func (s *session) readLimit(ctx context.Context, bytes int) Yardstick {
	set, a := s.engine.Set(), kernel.Aligned[float64](bytes/8)
	for i := range a {
		a[i] = float64(i) // pages never written would all be one page of zeros
	}
	seconds := s.seconds(ctx, func(repeats int) {
		for range repeats {
			set.Read(a)
		}
	})
	return Yardstick{Name: significant(float64(bytes)/seconds/1e9) + " GB/s", Seconds: seconds}
}

// arithmeticLimit is the time in which one core does that many float64 multiply-adds in registers.
func (s *session) arithmeticLimit(ctx context.Context, count int) Yardstick {
	set := s.engine.Set()
	each := s.seconds(ctx, func(repeats int) { set.SpinFMA(repeats) }) / float64(set.SpinFMA(1))
	return Yardstick{Name: significant(1/each/1e9) + " G FMA/s", Seconds: each}.times(count)
}
