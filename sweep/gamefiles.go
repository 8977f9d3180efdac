package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A gameFile is a file as it was when the plan was made. It is read again when
// its turn comes, so that only the games in play are in memory.
type gameFile struct {
	path    string
	info    os.FileInfo
	options gamefile.Options
}

func (f *gameFile) checkUnchanged() error {
	now, err := os.Stat(f.path)
	if err != nil || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime()) {
		return fault.Input("%s changed while the sweep was using it", f.path)
	}
	return nil
}

// addFiles adds the file that entry names or, failing that, those that it matches as a pattern.
func (f *gameFinder) addFiles(ctx context.Context, entry string) error {
	names := []string{entry}
	if !exists(f.resolve(entry)) && strings.ContainsAny(entry, "*?[") {
		var err error
		names, err = f.match(entry)
		names = slices.DeleteFunc(names, func(name string) bool { return isStray(f.resolve(name), entry) })
		if err != nil || len(names) == 0 {
			return fault.Input("no file matches %s", f.resolve(entry))
		}
	}
	if len(f.games)+len(names) > maxGames {
		return errTooManyGames
	}
	for _, name := range names {
		if err := f.addFile(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (f *gameFinder) resolve(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(f.Base, name)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// isStray says that a pattern matches path by accident: it is a folder, is hidden
// as a shell has it, or is a sweep's own output, which would make a resume another sweep.
func isStray(path, pattern string) bool {
	hidden := strings.HasPrefix(filepath.Base(path), ".") && !strings.HasPrefix(filepath.Base(pattern), ".")
	info, err := os.Stat(path)
	return hidden || IsOutput(path) || err == nil && info.IsDir()
}

// Files lists what no other output may replace: the game files of a plan from [NewPlan], and what it keeps in dir.
func (p *Plan) Files(dir string) (paths []string) {
	journals, _ := fs.Glob(os.DirFS(dir), journalsName+"/*"+journalExtension)
	for _, name := range slices.Concat(journals, tableNames, []string{manifestName}) {
		paths = append(paths, filepath.Join(dir, name))
	}
	for i := range p.Games {
		if file := p.Games[i].source.file; file != nil {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// match gives names that are relative if the pattern is, so that a sweep can be moved.
func (f *gameFinder) match(pattern string) ([]string, error) {
	if filepath.IsAbs(pattern) {
		return filepath.Glob(pattern)
	}
	literalBase := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(f.Base)
	names, err := filepath.Glob(filepath.Join(literalBase, pattern))
	for i := 0; i < len(names) && err == nil; i++ {
		names[i], err = filepath.Rel(f.Base, names[i])
		names[i] = filepath.ToSlash(names[i])
	}
	return names, err
}

func (f *gameFinder) addFile(ctx context.Context, name string) (err error) {
	file := &gameFile{path: f.resolve(name), options: f.fileOptions()}
	if file.info, err = os.Stat(file.path); err != nil {
		return fault.Input("%s is neither a file in %s nor a game that \"hindsight list\" shows", text.Quote(name), f.Base)
	}
	if !file.info.Mode().IsRegular() {
		return fault.Input("%s is no plain file", file.path)
	}
	g := Game{Name: name, Seeds: 1, source: source{file: file}}
	if g.SHA256, err = hashFile(file.path); err != nil {
		return err
	}
	opened, err := gamefile.ReadFile(ctx, file.path, file.options)
	if err != nil {
		return err
	}
	dense, isDense := opened.Game.(*game.Dense)
	g.Layout = opened.Layout
	g.describe(opened.Game.Actions(), isDense)
	g.source.bytes = 8 * float64(file.info.Size()) // a number takes two characters or more, and may be held four times
	if isDense {
		g.source.bytes = 8 * float64(dense.Profiles()) * float64(g.Players)
	}
	f.games = append(f.games, g)
	return opened.Close()
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
