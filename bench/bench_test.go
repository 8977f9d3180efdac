package bench

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/fault"
)

func run(t *testing.T, options Options, names ...string) (rows []Row, err error) {
	t.Helper()
	suites, err := Named(names...)
	if err != nil {
		return nil, err
	}
	err = Run(t.Context(), suites, options, func(table Table) error {
		rows = append(rows, table.Rows...)
		return nil
	})
	return rows, err
}

// The portable suite also fails unless gonum's contraction agrees with the engine's.
func TestSuitesRunOnAnyShape(t *testing.T) {
	names := []string{"round", "float32", "portable"}
	if !testing.Short() {
		names = append(names, "narrow", "run", "batch", "threads", "avx2")
	}
	for _, name := range names {
		rows, err := run(t, Options{Shapes: []string{"actions=2x3", "actions=3x1x4x2"}}, name)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			if !(row.Seconds > 0) && !strings.HasPrefix(row.Note, "skipped") {
				t.Errorf("%s: no time in %+v", name, row)
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for name, c := range map[string]struct {
		suite   string
		options Options
	}{
		"suite":  {"nonesuch", Options{}},
		"shape":  {"round", Options{Shapes: []string{"actions=0"}}},
		"match":  {"round", Options{Match: regexp.MustCompile("nonesuch")}},
		"python": {"softmax", Options{Python: filepath.Join(t.TempDir(), "python")}},
	} {
		if _, err := run(t, c.options, c.suite); !errors.Is(err, fault.ErrInput) {
			t.Errorf("bad %s: got %v, want an input error", name, err)
		}
	}
}

func TestInterruptionKeepsOnlyWholeCases(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	suite := Suite{cases: func(Options) []task {
		return eachShape("", []string{"first", "second"}, func(_ context.Context, _ *session, name string) (Row, error) {
			if name == "second" {
				interrupt()
			}
			return Row{Seconds: 1}, nil
		})
	}}
	var rows []Row
	err := Run(ctx, []Suite{suite}, Options{}, func(table Table) error {
		rows = table.Rows
		return nil
	})
	if !errors.Is(err, context.Canceled) || len(rows) != 1 || rows[0].Case != "first" {
		t.Errorf("got %+v and %v", rows, err)
	}
}

// fakePython answers every request by running a shell command.
func fakePython(t *testing.T, answer string) Options {
	t.Helper()
	if runtime.GOOS == "windows" || testing.Short() {
		t.Skip("starts a shell")
	}
	path := filepath.Join(t.TempDir(), "python")
	script := "#!/bin/sh\necho\nwhile read -r request; do\n" + answer + "\necho\ndone\n"
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return Options{Python: path, Match: regexp.MustCompile("^100 of float64")}
}

func TestFastestPeerOfBothProcessesIsTheRival(t *testing.T) {
	rows, err := run(t, fakePython(t, `case "$*" in
*--xla-inline*) echo '{"peer": "jax", "variant": "inline", "median_ns": 2000}' ;;
*) echo '{"peer": "numba", "variant": "a", "median_ns": 3000}
{"peer": "scipy", "variant": "timed out"}
{"peer": "jax", "variant": "plain", "median_ns": 5000}' ;;
esac`), "softmax")
	if err != nil {
		t.Fatal(err)
	}
	if rival := rows[0].Rival; rival.Name != "jax/inline" || math.Abs(rival.Ratio*rows[0].Seconds-2e-6) > 1e-15 {
		t.Errorf("got %+v", rows[0])
	}
}

func TestFailingPeerIsQuoted(t *testing.T) {
	_, err := run(t, fakePython(t, `printf 'Traceback\nAssertionError: wrong result\n' >&2; exit 1`), "softmax")
	if err == nil || !strings.HasSuffix(err.Error(), "(exit status 1): AssertionError: wrong result") {
		t.Errorf("got %v", err)
	}
}

func TestMarkdown(t *testing.T) {
	table := Table{Title: "Work", Rows: []Row{
		{Case: "small", Seconds: 2.5e-6, Rival: Yardstick{Name: "a", Seconds: 2e-5}.against(2.5e-6, 2)},
		{Case: "large", Seconds: 1234.5, Rival: Yardstick{Name: "b", Seconds: 617.25}.against(1234.5, 2)},
	}}
	table.addMean(1.5)
	want := `### Work

| Case           | Hindsight | Rival | Its time | Ratio | Target    |
| -------------- | --------- | ----- | -------- | ----- | --------- |
| small          | 2.5 µs    | a     | 20 µs    | 8x    | 2x met    |
| large          | 1230 s    | b     | 617 s    | 0.5x  | 2x missed |
| geometric mean |           |       |          | 2x    | 1.5x met  |
`
	if got := table.Markdown(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
