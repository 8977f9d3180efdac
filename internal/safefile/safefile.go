// Package safefile writes files that appear whole or not at all. The bytes go
// to a temporary file beside the destination, which a rename then replaces.
package safefile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
)

// A File is a buffered output that stays out of sight until Commit.
type File struct {
	*bufio.Writer
	file   *os.File
	path   string // as the caller named it
	target string // what Commit replaces; empty for a device or pipe
}

// Write replaces the file at path by what fill writes. If anything fails, the
// old file is left as it was.
func Write(path string, fill func(io.Writer) error) error {
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if err := fill(f); err != nil {
		return f.explain(err)
	}
	return f.Commit()
}

// Create starts the file at path; defer Discard, and call Commit when it is
// whole. A file that is replaced keeps its permissions, and a symbolic link its
// place. A device or pipe cannot be replaced, and is written directly.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, fault.Input("cannot write %s: %w", path, cause(err))
	}
	f.Writer = bufio.NewWriterSize(f.file, 64<<10)
	return f, nil
}

func (f *File) open() error {
	old, err := os.Stat(f.path)
	exists := err == nil
	if !exists && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	mode := fs.FileMode(0o666)
	if exists {
		// Opening the old file refuses a folder, and a file made read-only.
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil || !old.Mode().IsRegular() || isDescriptor(f.path) {
			return err
		}
		_ = f.file.Close()
		mode = old.Mode().Perm()
	}
	f.target = followLinks(f.path)
	folder, _ := filepath.Split(f.target)
	f.file, err = os.OpenFile(folder+".hindsight-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && exists {
		_ = f.file.Chmod(mode) // undoes the umask; some file systems have no permissions
	}
	return err
}

// isDescriptor reports whether path names something that the shell has opened,
// perhaps a log to append to.
func isDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}

// followLinks resolves the last element of path, even to a file not yet made.
func followLinks(path string) string {
	for {
		next, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(next) {
			folder, _ := filepath.Split(path)
			next = folder + next
		}
		path = next
	}
}

// Commit makes the file durable and puts it in place.
func (f *File) Commit() error {
	defer f.Discard()
	steps := []func() error{f.Flush, f.file.Close}
	if f.target != "" {
		rename := func() error { return os.Rename(f.file.Name(), f.target) }
		steps = []func() error{f.Flush, f.file.Sync, f.file.Close, rename}
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return fmt.Errorf("cannot write %s: %w", f.path, cause(err))
		}
	}
	return nil
}

// Discard drops what was written. After Commit it does nothing.
func (f *File) Discard() {
	_ = f.file.Close()
	if f.target != "" {
		_ = os.Remove(f.file.Name())
	}
}

// explain names the destination in an error that names the temporary file.
func (f *File) explain(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == f.file.Name() {
		return fmt.Errorf("cannot write %s: %w", f.path, e.Err)
	}
	return err
}

// cause strips the operation and paths from an error of package os.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}

// Check refuses an output that is one of the inputs under any name, or that
// cannot be created. Call it before the work whose result goes there. The input
// "-" is standard input, and inputs that name no file are ignored.
func Check(output string, inputs ...string) error {
	if out, err := os.Stat(output); err == nil {
		if !out.Mode().IsRegular() && !out.IsDir() {
			return nil // opening a pipe to try it would end its reader's input
		}
		for _, input := range inputs {
			in, err := os.Stat(input)
			if input == "-" {
				in, err = os.Stdin.Stat()
			}
			if err == nil && os.SameFile(in, out) {
				return fault.Input("%s is also an input; choose another name for the output", output)
			}
		}
	}
	f, err := Create(output)
	if err == nil {
		f.Discard()
	}
	return err
}
