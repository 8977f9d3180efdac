package tensor

import (
	"slices"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/kernel"
)

// A team is the threads of a contractor.
type team struct {
	crew    *crew.Crew
	workers []worker
}

// A worker is what one thread needs to fold a store.
type worker struct {
	set *kernel.Set
	// The rest is workspace for float32.
	fold          kernel.Fold[float32]
	floor, raised []float64
	chunk         []float32
}

func newTeam(set *kernel.Set, threads int) *team {
	c := crew.New(threads)
	return &team{c, slices.Repeat([]worker{{set: set}}, c.Workers())}
}

// threadWorthy is the number of values that takes longer to read than handing the work out does.
const threadWorthy = 60_000

// do runs tasks that read that many values in all.
func (t *team) do(tasks, reads int, task func(worker, task int)) {
	if reads >= threadWorthy {
		t.crew.Do(tasks, task)
	} else {
		t.crew.DoAlone(tasks, task)
	}
}
