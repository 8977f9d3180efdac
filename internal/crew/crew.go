// Package crew shares out numbered tasks among threads, round after round,
// quickly enough for rounds of a few microseconds.
//
// Each worker has its own stretch of the tasks, the same every round, so the
// data of those tasks stays in its core's cache. A worker that runs out takes
// from the others' stretches, so a thread that the system has paused holds
// nobody up. Between rounds helpers spin; after a while without work they
// exit, which is why a Crew needs no closing.
package crew

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// MostThreads is the most that a user may ask for: above any machine's cores,
// and well below the number at which the runtime gives up.
const MostThreads = 4096

const (
	// patience is how long a helper waits for the next round before it exits.
	patience = 300 * time.Microsecond
	// After longWait the caller sleeps rather than spins.
	longWait = 20 * time.Millisecond
)

// A Crew is the calling goroutine and its helpers. One goroutine uses it at a time.
type Crew struct {
	// Idle, if set, is called now and then by a caller that has run out of tasks and waits long for the helpers'.
	Idle func()

	workers []worker
	task    func(worker, task int)
	failure atomic.Pointer[any]
	// backwards has each worker take its own stretch from the end.
	backwards atomic.Bool
}

// A worker fills two cache lines, since processors fetch lines in pairs.
type worker struct {
	stretch atomic.Uint64 // unclaimed tasks: the first in the low half, the end in the high half
	done    atomic.Int64  // tasks finished, over all rounds
	present atomic.Bool
	_       [108]byte
}

// Size resolves a thread count: zero or less means every core that the process may use.
func Size(threads int) int {
	if threads <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return threads
}

// New returns a crew of [Size](threads) workers.
func New(threads int) *Crew {
	return &Crew{workers: make([]worker, Size(threads))}
}

// Workers is the number of workers, the caller included.
func (c *Crew) Workers() int { return len(c.workers) }

// Do calls task once for each number below tasks, and returns when all are
// done. Calls with the same worker number never overlap. A task's panic is
// raised again in the caller.
func (c *Crew) Do(tasks int, task func(worker, task int)) {
	active := min(len(c.workers), tasks)
	if active <= 1 {
		c.DoAlone(tasks, task)
		return
	}
	c.task = task
	goal := c.finished() + int64(tasks)
	for i := range active {
		w := &c.workers[i]
		w.stretch.Store(uint64(i*tasks/active) | uint64((i+1)*tasks/active)<<32)
		if i > 0 && !w.present.Load() && w.present.CompareAndSwap(false, true) {
			go c.help(i)
		}
	}
	c.work(0)
	c.await(goal)
	if failure := c.failure.Load(); failure != nil {
		c.failure.Store(nil)
		panic(*failure)
	}
}

// DoAlone is [Crew.Do] on the calling goroutine, for work too small to share.
func (c *Crew) DoAlone(tasks int, task func(worker, task int)) {
	backwards := c.backwards.Load()
	for i := range tasks {
		if backwards {
			i = tasks - 1 - i
		}
		task(0, i)
	}
}

// Turn reverses the order in which tasks are taken. Turning between passes over
// the same data starts each with what the last one left in cache.
func (c *Crew) Turn() { c.backwards.Store(!c.backwards.Load()) }

// await spins until the helpers have finished, but leaves the core to others during long tasks.
func (c *Crew) await(goal int64) {
	var clock stopwatch
	for spins := 1; c.finished() < goal; spins++ {
		if !relax(spins) {
			continue
		}
		for waited := clock.elapsed(); waited > longWait && c.finished() < goal; waited = clock.elapsed() {
			if c.Idle != nil {
				c.Idle()
			}
			time.Sleep(min(waited/32, longWait))
		}
	}
}

func (c *Crew) finished() (total int64) {
	for i := range c.workers {
		total += c.workers[i].done.Load()
	}
	return total
}

func (c *Crew) help(self int) {
	debug.SetPanicOnFault(true) // payoffs may be a mapped file that has shrunk
	w := &c.workers[self]
	defer w.present.Store(false)
	for w.await() {
		c.work(self)
	}
}

// await reports whether the worker was given tasks before its patience ran out.
func (w *worker) await() bool {
	var clock stopwatch
	for spins := 1; ; spins++ {
		if stretch := w.stretch.Load(); uint32(stretch) < uint32(stretch>>32) {
			return true
		}
		if relax(spins) && clock.elapsed() > patience {
			return false
		}
	}
}

// A stopwatch starts when it is first read, so a short wait never looks at the clock.
type stopwatch struct{ start time.Time }

func (s *stopwatch) elapsed() time.Duration {
	if s.start.IsZero() {
		s.start = time.Now()
	}
	return time.Since(s.start)
}

// relax now and then lets other goroutines and threads run, and reports whether
// it did. On a busy machine, the one being waited for may need this very core.
func relax(spins int) bool {
	if spins%(1<<14) != 0 {
		return false
	}
	yieldCore()
	runtime.Gosched()
	return true
}

// work empties the worker's own stretch from one end, then the others' from the other.
func (c *Crew) work(self int) {
	finished := int64(0)
	for i := range c.workers {
		owner := &c.workers[(self+i)%len(c.workers)]
		front := (i == 0) != c.backwards.Load()
		for task, ok := owner.claim(front); ok; task, ok = owner.claim(front) {
			c.run(self, task)
			finished++
		}
	}
	c.workers[self].done.Add(finished)
}

func (w *worker) claim(front bool) (task int, ok bool) {
	for {
		stretch := w.stretch.Load()
		first, end := int(uint32(stretch)), int(stretch>>32)
		switch {
		case first >= end:
			return 0, false
		case front && w.stretch.CompareAndSwap(stretch, stretch+1):
			return first, true
		case !front && w.stretch.CompareAndSwap(stretch, stretch-1<<32):
			return end - 1, true
		}
	}
}

func (c *Crew) run(self, task int) {
	defer func() {
		if failure := recover(); failure != nil {
			kept := failure
			c.failure.Store(&kept)
		}
	}()
	c.task(self, task)
}
