package sweep

import (
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/fault"
)

// grid has stacked, shared and structured batches, and runs that end at different rounds.
const grid = `
games = ["random:players=2", "covariant:players=3,actions=8", "polymatrix:players=5,actions=3", "traffic"]
game_seeds = 3
learners = ["omwu", "prm+", "exp3"]
eta = ["default", 0.5]
starts = 5
rounds = 30
eps = 0.02
seed = 7
trace = true

[parameters]
actions = [2, 3]
`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, document string) Spec {
	t.Helper()
	spec, err := ParseSpec("spec.toml", strings.NewReader(document))
	check(t, err)
	return spec
}

func plan(t testing.TB, spec Spec) *Plan {
	t.Helper()
	p, err := NewPlan(t.Context(), spec)
	check(t, err)
	return p
}

func run(t testing.TB, p *Plan, dir string, options Options) Report {
	t.Helper()
	report, err := p.Run(t.Context(), dir, options)
	check(t, err)
	return report
}

func open(t testing.TB, dir string) *Folder {
	t.Helper()
	f, err := Open(dir)
	check(t, err)
	return f
}

func rowsOf(t testing.TB, dir string) (rows []Row) {
	t.Helper()
	for row, err := range open(t, dir).Rows(t.Context()) {
		check(t, err)
		rows = append(rows, *row)
		rows[len(rows)-1].Trace = slices.Clone(row.Trace)
	}
	return rows
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func write(t testing.TB, content string, path ...string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(path...), []byte(content), 0o666))
}

func readCSV(t testing.TB, path ...string) [][]string {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(read(t, path...))).ReadAll()
	check(t, err)
	return lines
}

// tablesOf is a folder's CSV files without the last column of the results, which is the seconds.
func tablesOf(t testing.TB, dir string) string {
	t.Helper()
	var out strings.Builder
	for line := range strings.Lines(read(t, dir, "results.csv")) {
		out.WriteString(line[:strings.LastIndex(line, ",")] + "\n")
	}
	if open(t, dir).Spec.Trace {
		out.WriteString(read(t, dir, "traces.csv"))
	}
	return out.String()
}

func wantRefusal(t testing.TB, err error, words string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want bad input with %q", err, words)
	}
}

// coarse is a game whose gaps after 16 rounds were worked out apart from this engine.
const coarse = `NFG 1 R "" { "r" "c" } { 3 2 } 2 2 1 1 -1 -1 -2 -2 -1 -1 1 1`
