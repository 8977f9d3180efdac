package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

// The files of a shard.
const (
	journalExtension = ".bin"
	lockExtension    = ".lock"
	doneExtension    = ".done" // a hint that saves reading the journal
)

// An index says where each batch's record is. It is all of a sweep's memory that grows with the runs.
type index struct {
	shards   []Shard
	journals []*os.File
	places   []place // by batch
	foreign  string  // a journal that has no record of this sweep
}

// A place is a journal's number from 1, an offset in it, and whether a run failed. Zero is nowhere.
type place uint64

const offsetBits = 43

func newPlace(journal int, offset int64, failed bool) place {
	p := place(journal+1)<<(offsetBits+1) | place(offset)<<1
	if failed {
		p |= 1
	}
	return p
}

func (p place) journal() int  { return int(p>>(offsetBits+1)) - 1 }
func (p place) offset() int64 { return int64(p >> 1 & (1<<offsetBits - 1)) }

// settled batches need no other try.
func (p place) settled() bool { return p != 0 && p&1 == 0 }

// shards lists those that have a file with that extension.
func (f *Folder) shards(extension string) (shards []Shard, err error) {
	entries, err := os.ReadDir(f.path(journalsName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if shard, ok := shardOfFile(entry.Name(), extension); ok {
			shards = append(shards, shard)
		}
	}
	return shards, err
}

// readIndex scans the journals that may hold a shard's batches.
func (f *Folder) readIndex(ctx context.Context, of Shard) (*index, error) {
	if err := memory.Check("the list of batches", 8*float64(f.batches)); err != nil {
		return nil, err
	}
	shards, err := f.shards(journalExtension)
	x := &index{shards: shards, places: make([]place, f.batches)}
	for _, shard := range shards {
		if err == nil && shard.overlaps(of) {
			err = x.add(ctx, f.path(journalsName, shard.file(journalExtension)), f.marker)
		}
	}
	if err != nil {
		x.close()
		return nil, err
	}
	return x, nil
}

func (x *index) add(ctx context.Context, path string, m marker) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	journal, records := len(x.journals), 0
	x.journals = append(x.journals, file)
	err = scanJournal(ctx, file, m, func(batch int, offset int64, failed bool) {
		records++
		if batch < len(x.places) && !x.places[batch].settled() {
			x.places[batch] = newPlace(journal, offset, failed)
		}
	})
	var first marker
	if n, _ := file.ReadAt(first[:], 0); records == 0 && n == markerSize && first != m {
		x.foreign = path
	}
	return err
}

func (x *index) close() {
	for _, file := range x.journals {
		_ = file.Close()
	}
}

// An IncompleteError says that a sweep has runs yet to play.
type IncompleteError struct {
	Missing, Runs int
	// Shards are those with missing runs, in the finest division that the sweep has seen.
	Shards []Shard

	foreign string
}

func (e *IncompleteError) Error() string {
	const most = 50
	message := fmt.Sprintf("%d of %d runs are missing", e.Missing, e.Runs)
	if len(e.Shards) > 0 {
		var names []string
		for _, shard := range e.Shards[:min(len(e.Shards), most)] {
			names = append(names, shard.String())
		}
		message += "; unfinished shards: " + strings.Join(names, ", ")
	}
	if len(e.Shards) > most {
		message += fmt.Sprintf(" and %d more", len(e.Shards)-most)
	}
	if e.foreign != "" {
		message += "; " + e.foreign + " is from another spec, release or kernel"
	}
	return message
}

// missing returns nil if every batch has a record.
func (f *Folder) missing(x *index) *IncompleteError {
	count := 1
	for _, shard := range x.shards {
		count = max(count, shard.Count)
	}
	e, unfinished := &IncompleteError{Runs: f.runs, foreign: x.foreign}, make([]bool, count)
	for number, place := range x.places {
		if place == 0 {
			e.Missing += f.batch(number).runs
			unfinished[number%count] = true
		}
	}
	if e.Missing == 0 {
		return nil
	}
	for i := range unfinished {
		if unfinished[i] && count > 1 {
			e.Shards = append(e.Shards, Shard{i + 1, count})
		}
	}
	return e
}

// lockShard refuses a second writer of any of a shard's batches. The system
// drops the lock when its process ends, however it ends.
func (f *Folder) lockShard(ctx context.Context, shard Shard) (io.Closer, error) {
	turn, err := f.lock(ctx) // so that nobody mistakes a look at a lock for a writer
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	try := func(s Shard) (io.Closer, error) {
		lock := flock.New(f.path(journalsName, s.file(lockExtension)), flock.SetPermissions(0o666))
		if free, err := lock.TryLock(); !free {
			return nil, cmp.Or(err, fault.Input("another process is running shard %s of %s", s, f.dir))
		}
		return lock, nil
	}
	others, err := f.shards(lockExtension)
	if err != nil {
		return nil, err
	}
	for _, other := range others {
		if other.overlaps(shard) {
			lock, err := try(other)
			if err != nil {
				return nil, err
			}
			_ = lock.Close()
		}
	}
	return try(shard)
}

// markDone notes that a shard is finished, and says whether all its fellows are.
func (f *Folder) markDone(shard Shard) (all bool, err error) {
	if err := os.WriteFile(f.path(journalsName, shard.file(doneExtension)), nil, 0o666); err != nil {
		return false, err
	}
	done, err := f.shards(doneExtension)
	left := shard.Count
	for _, other := range done {
		if other.Count == shard.Count {
			left--
		}
	}
	return left == 0, err
}
