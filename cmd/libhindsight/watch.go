package main

// #include "entry.h"
import "C"

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/internal/fault"
)

// A watch is what long work tells the progress callback.
type watch struct {
	rounds atomic.Int64
	gap    atomic.Pointer[float64]
}

const progressInterval = 20 * time.Millisecond

// supervise runs work under the options' timeout and progress callback.
//
// The callback belongs on the calling thread, where Python runs its signal
// handlers, so the work moves to another. That costs more than brief work takes.
func (o *options) supervise(brief bool, work func(context.Context, *watch) error) error {
	const longestTimeout = 1e9
	ctx, w := context.Background(), new(watch)
	if !(o.timeout >= 0) {
		return fault.Input("the timeout is %g seconds; it must be positive", o.timeout)
	}
	if o.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(min(float64(o.timeout), longestTimeout)*float64(time.Second)))
		defer cancel()
	}
	if brief || o.progress == nil {
		return work(ctx, w)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done, ticker := make(chan error, 1), time.NewTicker(progressInterval)
	defer ticker.Stop()
	go func() { done <- fault.Survive(func() error { return work(ctx, w) }) }()
	for {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
		gap := math.NaN()
		if known := w.gap.Load(); known != nil {
			gap = *known
		}
		if C.hindsight_call_progress((*C.hindsight_options)(o), C.int64_t(w.rounds.Load()), C.double(gap)) != 0 {
			cancel()
			return <-done
		}
	}
}
