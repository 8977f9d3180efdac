package safefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writing(content string, outcome error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return errors.Join(err, outcome)
	}
}

func expect(t *testing.T, path, content string, filesInFolder int) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	if string(got) != content || len(entries) != filesInFolder {
		t.Errorf("got %.20q among %v, want %q among %d files", got, entries, content, filesInFolder)
	}
}

func TestFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	must(t, Write(path, writing("old", nil)))
	if err := Write(path, writing(strings.Repeat("new", 1e5), io.ErrShortWrite)); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "old", 1)
	must(t, Write(path, writing("new", nil)))
	expect(t, path, "new", 1)
}

func TestLinksAndPermissionsSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.Symlink("target", link))
	must(t, Write(link, writing("old", nil)))
	must(t, os.Chmod(target, 0o600))
	must(t, Write(link, writing("new", nil)))
	expect(t, target, "new", 2)
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("mode became %v", info.Mode())
	}
}

func TestCheck(t *testing.T) {
	dir := t.TempDir()
	input, alias := filepath.Join(dir, "game"), filepath.Join(dir, "alias")
	must(t, Write(input, writing("game", nil)))
	must(t, os.Link(input, alias))
	for _, output := range []string{input, alias, dir, filepath.Join(dir, "missing", "out")} {
		if err := Check(output, "traffic", input); !errors.Is(err, fault.ErrInput) {
			t.Errorf("%s: got %v", output, err)
		}
	}
	must(t, Check(filepath.Join(dir, "out"), input))
	expect(t, input, "game", 2)
}
