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

// A watch is a context that calls the progress callback whenever it is due and
// the engine looks at Err. The callback belongs on the calling thread, where
// Python runs its signal handlers; moving the work to another thread instead
// would take longer than most solves do.
type watch struct {
	context.Context
	cancel  context.CancelFunc
	options *options
	thread  C.uintptr_t
	began   time.Time
	due     atomic.Int64 // a time since began

	// Only the calling thread touches these.
	rounds int
	gap    float64
}

const progressInterval = 50 * time.Millisecond

// watch starts the options' timeout and progress callback. Call cancel when the work is over.
func (o *options) watch() (*watch, error) {
	const longestTimeout = 1e9 // seconds; more would overflow
	w := &watch{options: o, gap: math.NaN()}
	switch timeout := float64(o.timeout); {
	case timeout == 0:
		w.Context, w.cancel = context.WithCancel(context.Background())
	case timeout > 0:
		w.Context, w.cancel = context.WithTimeout(context.Background(), time.Duration(min(timeout, longestTimeout)*float64(time.Second)))
	default:
		return nil, fault.Input("the timeout is %g seconds; it must be positive", timeout)
	}
	if o.progress != nil {
		w.thread, w.began = C.hindsight_thread(), time.Now()
		w.due.Store(int64(progressInterval))
	}
	return w, nil
}

func (w *watch) Err() error {
	if err := w.Context.Err(); err != nil || w.options.progress == nil {
		return err
	}
	if int64(time.Since(w.began)) >= w.due.Load() && C.hindsight_thread() == w.thread {
		if C.hindsight_call_progress((*C.hindsight_options)(w.options), C.int64_t(w.rounds), C.double(w.gap)) != 0 {
			w.cancel()
		}
		w.due.Store(int64(time.Since(w.began) + progressInterval))
	}
	return w.Context.Err()
}

// supervise does work on a game, under the options' watch.
func (o *options) supervise(g *heldGame, work func(*watch) error) error {
	w, err := o.watch()
	if err != nil {
		return err
	}
	defer w.cancel()
	return g.use(func() error { return work(w) })
}
