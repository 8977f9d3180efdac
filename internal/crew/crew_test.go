package crew_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight/hindsight/internal/crew"
)

func TestEveryTaskRunsOnceAndWorkersNeverOverlap(t *testing.T) {
	for _, threads := range []int{1, 2, 3, 64} {
		c := crew.New(threads)
		busy := make([]atomic.Bool, c.Workers())
		for round := range 60 {
			runs := make([]int, round*7%101)
			c.Turn()
			c.Do(len(runs), func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs two tasks at once", worker)
				}
				runs[task]++
				busy[worker].Store(false)
			})
			if slices.ContainsFunc(runs, func(n int) bool { return n != 1 }) {
				t.Fatalf("%d threads ran the tasks %v times", threads, runs)
			}
			if round%20 == 0 {
				time.Sleep(time.Millisecond) // for the helpers to leave
			}
		}
	}
}

func TestCallerWaitsForALongTask(t *testing.T) {
	started, done := make(chan struct{}), false
	crew.New(2).Do(2, func(_, task int) {
		if task == 0 {
			<-started
			return
		}
		close(started)
		time.Sleep(60 * time.Millisecond)
		done = true
	})
	if !done {
		t.Error("Do returned before its last task")
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "task 7" {
			t.Errorf("recovered %v", got)
		}
	}()
	crew.New(4).Do(8, func(_, task int) {
		if task == 7 {
			panic("task 7")
		}
	})
}
