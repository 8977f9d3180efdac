package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/internal/version"
	"github.com/hindsight/hindsight/kernel"
)

// Format is the version of the folders that this release writes: the manifest,
// the journals and the numbering of runs and batches.
const Format = 1

const (
	manifestName = "manifest.json"
	journalsName = "journal"
)

// A Manifest says what a folder's runs are, and what played them.
type Manifest struct {
	Format int `json:"format"`
	// ID marks the records of this sweep.
	ID       string `json:"id"`
	Engine   string `json:"engine"`
	Revision string `json:"revision"`
	Kernel   string `json:"kernel"`
	// Base is the spec's Base, as of the last time the sweep was started.
	Base string `json:"base"`
	Plan
}

// A Folder is a sweep on disk, finished or not.
type Folder struct {
	Manifest
	dir    string
	marker marker
}

// Open reads the manifest of a sweep. It needs neither the spec nor the games.
func Open(dir string) (*Folder, error) {
	f := &Folder{dir: dir}
	data, err := os.ReadFile(f.path(manifestName))
	if err != nil {
		return nil, fault.Input("%s holds no sweep: %w", dir, err)
	}
	err = json.Unmarshal(data, &f.Manifest)
	if f.Format > Format {
		return nil, fault.Input("%s is in format %d, and this release reads up to %d; upgrade Hindsight", dir, f.Format, Format)
	}
	if err == nil {
		err = f.restore()
	}
	if err != nil {
		return nil, fault.Input("%s is damaged: %w", f.path(manifestName), err)
	}
	return f, nil
}

// restore rebuilds what a manifest leaves out, trusting nothing in it.
func (f *Folder) restore() error {
	id, err := hex.DecodeString(f.ID)
	if f.Format < 1 || err != nil || len(id) != markerSize {
		return errors.New("it has no format or id")
	}
	unplayable := func(g Game) bool { return g.Seeds < 1 || g.Lanes < 1 || g.Lanes > maxRuns }
	if len(f.Games) == 0 || len(f.Learners) == 0 || len(f.Spec.Eta) == 0 || slices.ContainsFunc(f.Games, unplayable) {
		return errors.New("it has no runs")
	}
	f.marker, f.Spec.Base = marker(id), f.Base
	if err := f.Spec.check(); err != nil {
		return err
	}
	return f.number()
}

func (f *Folder) path(names ...string) string {
	return filepath.Join(append([]string{f.dir}, names...)...)
}

// lock waits for its turn to write the manifest or the tables.
func (f *Folder) lock(ctx context.Context) (io.Closer, error) {
	lock := flock.New(f.path(journalsName, "folder.lock"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", f.dir, err)
	}
	return lock, nil
}

// claim makes dir the plan's folder, or checks that it already is.
func (p *Plan) claim(ctx context.Context, dir string, set *kernel.Set) (*Folder, error) {
	f := &Folder{dir: dir}
	// A manifest is written before any table, so the order of these looks is safe among shards.
	taken := slices.IndexFunc(tableNames, func(name string) bool { return exists(f.path(name)) })
	if taken >= 0 && !exists(f.path(manifestName)) {
		return nil, fault.Input("%s has a %s that no sweep wrote; choose another folder", dir, tableNames[taken])
	}
	if err := os.MkdirAll(f.path(journalsName), 0o777); err != nil {
		return nil, fault.Input("cannot write to %s: %w", dir, err)
	}
	lock, err := f.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if !exists(f.path(manifestName)) {
		if err := f.begin(p, set); err != nil {
			return nil, err
		}
	}
	if f, err = Open(dir); err != nil {
		return nil, err
	}
	if change := f.change(p); change != "" {
		return nil, fault.Input("%s holds another sweep: %s; undo the change, or choose another folder", dir, change)
	}
	// The stored batches stand, however this release would cut them.
	for i := range f.Games {
		f.Games[i].source = p.Games[i].source
	}
	copy(f.Learners, p.Learners)
	if f.Base == p.Spec.Base {
		return f, nil
	}
	f.Base = p.Spec.Base
	return f, f.save()
}

// IsOutput says whether path is a table or the manifest in a sweep's folder.
func IsOutput(path string) bool {
	dir, name := filepath.Split(path)
	return (name == manifestName || slices.Contains(tableNames, name)) && exists(filepath.Join(dir, manifestName)) && exists(filepath.Join(dir, journalsName))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// begin writes the first manifest. Its ID depends only on what decides the
// rows, so journals written to separate folders can be brought together.
func (f *Folder) begin(p *Plan, set *kernel.Set) error {
	if set == nil {
		set = kernel.Best()
	}
	f.Manifest = Manifest{Format: Format, Engine: version.Number, Kernel: set.Name(), Plan: *p}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(f.Manifest); err != nil {
		return err
	}
	f.ID, f.Revision, f.Base = hex.EncodeToString(hash.Sum(nil)[:markerSize]), version.Revision(), p.Spec.Base
	return f.save()
}

func (f *Folder) save() error {
	return safefile.Write(f.path(manifestName), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(f.Manifest)
	})
}

// change describes the first way in which other would give different rows, if there is one.
func (p *Plan) change(other *Plan) string {
	was, is := p.Spec.byKey(), other.Spec.byKey()
	for _, key := range slices.Sorted(maps.Keys(new(Spec).setters())) {
		if !slices.Equal(was[key], is[key]) {
			return fmt.Sprintf("%s was %.80s and is now %.80s", key, orUnset(was[key]), orUnset(is[key]))
		}
	}
	if !slices.EqualFunc(p.Games, other.Games, func(a, b Game) bool { return a.Name == b.Name }) {
		return "other files now match the patterns in games"
	}
	for i, g := range p.Games {
		if g.SHA256 != other.Games[i].SHA256 {
			return "the file " + text.Quote(g.Name) + " has changed"
		}
	}
	return ""
}

func (s Spec) byKey() (values map[string]json.RawMessage) {
	data, _ := json.Marshal(s) // a checked spec holds no NaN
	_ = json.Unmarshal(data, &values)
	return values
}

func orUnset(value json.RawMessage) string {
	if value == nil {
		return "unset"
	}
	return string(value)
}

// kernelToGoOn refuses to add rows that could differ in their last bits from those of an unbroken sweep.
func (f *Folder) kernelToGoOn(asked *kernel.Set) (*kernel.Set, error) {
	if f.Engine != version.Number {
		return nil, fault.Input("%s was begun by Hindsight %s, and this is %s; finish it with that release, or take its finished runs with merge --partial",
			f.dir, f.Engine, version.Number)
	}
	if asked != nil && asked.Name() != f.Kernel {
		return nil, fault.Input("%s was begun with kernel %s, not %s", f.dir, f.Kernel, asked.Name())
	}
	set, err := kernel.Named(f.Kernel)
	if err != nil {
		return nil, fault.Input("%s must go on with the kernel that began it: %w", f.dir, err)
	}
	return set, nil
}
