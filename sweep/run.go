package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// Options say where and how a plan is played. Only Kernel has a bearing on the rows.
type Options struct {
	Shard Shard
	// Threads is the most threads to use; 0 means [Cores].
	Threads int
	// Memory is the budget in bytes for the games and runs in play; 0 means [Memory].
	Memory int64
	// Kernel is the kernel set; nil means the folder's, or the fastest for a new folder.
	Kernel *kernel.Set
	// Progress, if set, is called about ten times a second, from one goroutine.
	Progress func(Progress)
}

func (o Options) resolve() (Options, error) {
	if o.Threads < 0 || o.Memory < 0 {
		return o, fault.Input("threads and memory cannot be negative")
	}
	var err error
	o.Shard, err = o.Shard.resolve()
	o.Threads, o.Memory = cmp.Or(o.Threads, Cores()), cmp.Or(o.Memory, Memory())
	return o, err
}

// Progress is how far a shard has come.
type Progress struct {
	// Runs is all of the shard's runs. Kept were in the folder already, and Played have been added.
	Runs   int `json:"runs"`
	Kept   int `json:"kept"`
	Played int `json:"played"`
	// Failed counts those of Played that failed.
	Failed int `json:"failed"`
	// Share estimates how much of this call's work is done, from 0 to 1.
	Share float64 `json:"-"`
}

// A Report is what [Plan.Run] did.
type Report struct {
	Progress
	// Summary is nil while other shards have work left.
	Summary *Summary `json:"summary"`
}

// Run plays the shard's batches that dir lacks, or in which a run failed, and
// merges the sweep if that completes it. A run that fails is a row, not an
// error. Whatever the error, every finished batch is kept.
func (p *Plan) Run(ctx context.Context, dir string, options Options) (report Report, err error) {
	if options, err = options.resolve(); err != nil {
		return report, err
	}
	if err := p.checkMemory(options.Memory); err != nil {
		return report, err
	}
	f, err := p.claim(ctx, dir, options.Kernel)
	if err != nil {
		return report, err
	}
	lock, err := f.lockShard(ctx, options.Shard)
	if err != nil {
		return report, err
	}
	defer lock.Close()
	if report.Progress, err = f.playShard(ctx, options); err != nil {
		return report, err
	}
	if last, err := f.markDone(options.Shard); !last {
		return report, err
	}
	report.Summary, err = f.Merge(ctx, MergeOptions{Threads: options.Threads})
	if _, incomplete := errors.AsType[*IncompleteError](err); incomplete && options.Shard.Count > 1 {
		return report, nil // another shard has lost records since it finished, and is for a merge to name
	}
	return report, err
}

// A session is one process's work on a shard.
type session struct {
	*Folder
	engine  game.Engine
	pool    *pool
	journal *journalWriter

	progress Progress
	effort   float64 // of all the batches to play
	played   atomic.Int64
	failed   atomic.Int64
	spent    atomic.Int64 // in parts of the effort
}

const (
	effortParts      = 1 << 60
	progressInterval = 100 * time.Millisecond
	syncInterval     = 2 * time.Second
)

func (f *Folder) playShard(ctx context.Context, options Options) (Progress, error) {
	s := &session{Folder: f, engine: game.Engine{Float32: f.Spec.Precision == 32}}
	pending, err := s.survey(ctx, options.Shard)
	if err != nil || len(pending) == 0 {
		return s.progress, err
	}
	if s.engine.Kernel, err = f.kernelToGoOn(options.Kernel); err != nil {
		return s.progress, err
	}
	if s.journal, err = openJournal(f.path(journalsName, options.Shard.file(journalExtension))); err != nil {
		return s.progress, err
	}
	s.pool = newPool(&f.Plan, pending, options.Threads, float64(options.Memory))
	defer s.pool.close()
	err = s.work(ctx, min(options.Threads, len(pending)), options.Progress)
	return s.report(), cmp.Or(err, s.journal.close())
}

// survey lists the batches to play.
func (s *session) survey(ctx context.Context, shard Shard) (pending []int32, err error) {
	x, err := s.readIndex(ctx, shard)
	if err != nil {
		return nil, err
	}
	defer x.close()
	for number := shard.Index - 1; number < s.batches; number += shard.Count {
		b := s.batch(number)
		s.progress.Runs += b.runs
		if x.places[number].settled() {
			s.progress.Kept += b.runs
		} else {
			pending = append(pending, int32(number))
			s.effort += b.effort()
		}
	}
	return pending, nil
}

func (s *session) report() Progress {
	p := s.progress
	p.Played, p.Failed, p.Share = int(s.played.Load()), int(s.failed.Load()), float64(s.spent.Load())/effortParts
	return p
}

// Tiny games leave next to nothing live, so without ballast the collector would never rest.
const ballastPerWorker, mostBallast = 8 << 20, 64 << 20

// work runs the workers, and meanwhile reports progress and syncs the journal.
func (s *session) work(ctx context.Context, workers int, progress func(Progress)) error {
	defer runtime.KeepAlive(make([]byte, min(workers*ballastPerWorker, mostBallast)))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error { return (&worker{session: s}).work(ctx) })
	}
	ended := make(chan error)
	go func() { ended <- group.Wait() }()
	var failure error
	for reports, syncs := time.Tick(progressInterval), time.Tick(syncInterval); ; {
		select {
		case err := <-ended:
			return cmp.Or(failure, err)
		case <-reports:
			if progress != nil {
				progress(s.report())
			}
		case <-syncs:
			if err := s.journal.sync(); err != nil {
				failure = fmt.Errorf("cannot record results: %w", err)
				stop()
			}
		}
	}
}
