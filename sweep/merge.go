package sweep

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
)

var tableNames = []string{"results.csv", "results.parquet", "traces.csv", "traces.parquet"}

// MergeOptions adjust [Folder.Merge].
type MergeOptions struct {
	// Partial writes the finished runs of an unfinished sweep, unless the table there has more.
	Partial bool
	// Threads is the most threads to use; 0 means [Cores].
	Threads int
}

// Merge writes results.csv and results.parquet and, for a sweep with traces,
// traces.csv and traces.parquet. If runs are missing it returns an [*IncompleteError].
func (f *Folder) Merge(ctx context.Context, options MergeOptions) (summary *Summary, err error) {
	if err := os.MkdirAll(f.path(journalsName), 0o777); err != nil {
		return nil, err
	}
	lock, err := f.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	inPhase(ctx, "merge", func(ctx context.Context) { summary, err = f.merge(ctx, options) })
	return summary, err
}

func (f *Folder) merge(ctx context.Context, options MergeOptions) (*Summary, error) {
	x, err := f.readIndex(ctx, Shard{1, 1})
	if err != nil {
		return nil, err
	}
	defer x.close()
	if incomplete := f.missing(x); incomplete != nil {
		if !options.Partial {
			return nil, incomplete
		}
		if finished := f.runs - incomplete.Missing; f.hasMoreRows(finished) {
			return nil, fault.Input("%s has more runs than the %d in its journals; bring those back, or move the tables away", f.dir, finished)
		}
	}
	f.removeDrafts()
	tables := []table{{columns: f.resultColumns()}}
	if f.Spec.Trace {
		tables = append(tables, table{columns: traceColumns(), everyPoint: true})
	}
	writers, ctx := errgroup.WithContext(ctx)
	writers.SetLimit(cmp.Or(options.Threads, Cores()))
	summary := &Summary{Arms: []Arm{}}
	for i, name := range tableNames[:2*len(tables)] {
		t, format := tables[i/2], [...]func(io.Writer, []column) encoder{newCSV, newParquet}[i%2]
		walk := func(visit func(*Row) bool) error {
			return f.walk(ctx, x, func(row *Row) bool {
				if name == "results.parquet" { // the quickest table
					summary.add(row)
				}
				return visit(row)
			})
		}
		writers.Go(func() error {
			return f.publish(name, func(w io.Writer) error { return t.write(format(w, t.columns), walk) })
		})
	}
	if err := writers.Wait(); err != nil {
		return nil, err
	}
	return summary, nil
}

// hasMoreRows says whether results.csv has more than that many runs, as when journals have been deleted.
func (f *Folder) hasMoreRows(runs int) bool {
	file, err := os.Open(f.path(tableNames[0]))
	if err != nil {
		return false
	}
	defer file.Close()
	lines := csv.NewReader(file)
	lines.FieldsPerRecord, lines.LazyQuotes, lines.ReuseRecord = -1, true, true
	for range runs + 2 { // the header, and one too many
		if _, err := lines.Read(); err != nil {
			return false
		}
	}
	return true
}

// publish drafts a table among the journals, where what a killed merge leaves is safe to remove.
func (f *Folder) publish(name string, fill func(io.Writer) error) error {
	draft := f.path(journalsName, name)
	if err := safefile.Write(draft, fill); err != nil {
		return err
	}
	return os.Rename(draft, f.path(name))
}

func (f *Folder) removeDrafts() {
	drafts, _ := fs.Glob(os.DirFS(f.path(journalsName)), ".hindsight-*.tmp")
	for _, draft := range drafts {
		_ = os.Remove(f.path(journalsName, draft))
	}
}
