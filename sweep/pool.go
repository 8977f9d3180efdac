package sweep

import (
	"context"
	"runtime/debug"
	"sync"
	"time"
	"weak"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/tensor"
)

// A pool hands out batches in order, each with the cores and memory that it may use.
type pool struct {
	plan   *Plan
	cores  int
	budget float64

	mu        sync.Mutex
	freed     sync.Cond
	pending   []int32
	idleCores int
	spare     float64 // of the budget
	// current is kept for the next batch, which often plays the same game.
	current *instance
}

// A task is a batch in play. Its instance is nil if the batch is stacked.
type task struct {
	batch
	threads  int
	bytes    float64
	instance *instance
}

// An instance is a game in memory, shared by the batches that play it.
type instance struct {
	of    *Game
	seed  uint64
	users int

	once    sync.Once
	game    game.Game
	release func() error
	err     error
}

func newPool(plan *Plan, pending []int32, cores int, budget float64) *pool {
	p := &pool{plan: plan, pending: pending, cores: cores, idleCores: cores, budget: budget, spare: budget}
	p.freed.L = &p.mu
	return p
}

// take waits until there is room for the next batch. It returns false if there is none.
func (p *pool) take(ctx context.Context) (task, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for ; len(p.pending) > 0 && ctx.Err() == nil; p.freed.Wait() {
		b := p.plan.batch(int(p.pending[0]))
		t, seed := task{batch: b, bytes: b.workBytes()}, b.cell(b.first).gameSeed
		if p.current != nil && (p.current.of != b.game || p.current.seed != seed || b.stacked()) {
			p.drop(p.current)
			p.current = nil
		}
		needed, fresh := t.bytes, p.current == nil && !b.stacked()
		if fresh {
			needed += b.game.heldBytes()
		}
		// Cores that other batches cannot use, for want of memory or of batches, go to this one.
		t.threads = max(p.cores/b.atOnce(p.cores, p.budget), p.idleCores/len(p.pending))
		if p.idleCores < p.cores && (t.threads > p.idleCores || needed > p.spare) {
			continue
		}
		p.pending, p.idleCores, p.spare = p.pending[1:], p.idleCores-t.threads, p.spare-needed
		if fresh {
			p.current = &instance{of: b.game, seed: seed, users: 1}
		}
		if t.instance = p.current; t.instance != nil {
			t.instance.users++
		}
		return t, true
	}
	return task{}, false
}

func (p *pool) finish(t task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idleCores, p.spare = p.idleCores+t.threads, p.spare+t.bytes
	if t.instance != nil {
		p.drop(t.instance)
	}
	p.freed.Broadcast()
}

func (p *pool) close() {
	if p.current != nil {
		p.drop(p.current)
	}
}

// A game of this share of the budget is collected at once, so that the next can have its memory.
const weighty = 1.0 / 64

func (p *pool) drop(i *instance) {
	if i.users--; i.users > 0 {
		return
	}
	if i.release != nil {
		_ = i.release() // it was only read
	}
	var payoffs weak.Pointer[tensor.Tensor]
	if dense, ok := i.game.(*game.Dense); ok {
		payoffs = weak.Make(dense.Tensor())
	}
	i.game, i.release = nil, nil
	p.spare += i.of.heldBytes()
	if i.of.heldBytes() <= weighty*p.budget {
		return
	}
	// A batch's helper threads hold on to its game for a moment after it ends.
	const tries, pause = 20, time.Millisecond
	debug.FreeOSMemory()
	for try := 1; try < tries && payoffs.Value() != nil; try++ {
		time.Sleep(pause)
		debug.FreeOSMemory()
	}
}
