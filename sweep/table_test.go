package sweep

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/hindsight/hindsight/internal/text"
)

// sameTable compares a CSV file with its Parquet twin, cell by cell.
func sameTable(t *testing.T, dir, name string) {
	t.Helper()
	lines := readCSV(t, dir, name+".csv")
	reader := parquet.NewReader(strings.NewReader(read(t, dir, name+".parquet")))
	defer reader.Close()
	for i, field := range reader.Schema().Fields() {
		if field.Name() != lines[0][i] {
			t.Fatalf("column %d is %s and %s", i, field.Name(), lines[0][i])
		}
	}
	rows := make([]parquet.Row, len(lines))
	n, err := reader.ReadRows(rows)
	for err == nil && n < len(rows) {
		var more int
		more, err = reader.ReadRows(rows[n:])
		n += more
	}
	if n != len(lines)-1 || !errors.Is(err, io.EOF) {
		t.Fatalf("%d rows and %d lines: %v", n, len(lines)-1, err)
	}
	for i, row := range rows[:n] {
		for j, cell := range row {
			got := text.Inert(cell.String())
			if cell.IsNull() {
				got = ""
			} else if cell.Kind() == parquet.Double {
				got = formatNumber(cell.Double())
			}
			if got != lines[i+1][j] {
				t.Fatalf("row %d has %s = %q and %q", i, lines[0][j], got, lines[i+1][j])
			}
		}
	}
}

func TestTables(t *testing.T) {
	dir := t.TempDir()
	write(t, coarse, dir, "=1+1.nfg")
	spec := parse(t, `games = ["=1+1.nfg", "covariant:players=3,actions=2"]
		learners = ["omwu", "rm"]
		eta = [0.5, [1, 2]]
		game_seeds = 4
		starts = 25
		rounds = 4
		trace = true
		parameters.correlation = [-0.25, 0]`)
	spec.Base = dir
	run(t, plan(t, spec), dir, Options{})
	sameTable(t, dir, "results")
	sameTable(t, dir, "traces")
	results := read(t, dir, "results.csv")
	for _, want := range []string{
		"game,game_seed,learner,eta,start,rounds,cce_gap,relative_gap,last_gap,regret,welfare,oracle_calls," +
			"status,max_rounds,players,actions,correlation,run,error,seconds\n'=1+1.nfg,,omwu,0.5,0,4,",
		"\n'=1+1.nfg,,rm,,2,4,",
		`"covariant:players=3,actions=2,correlation=-0.25",3,omwu,1 2,0,,,,,,,,failed,4,3,2,-0.25,250,"2 step sizes for 3`,
	} {
		if !strings.Contains(results, want) {
			t.Errorf("results.csv lacks %s", want)
		}
	}
}

// The folder in testdata is as the first release wrote it, and is never to be made again.
func TestFormat1(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	want := read(t, dir, "results.csv") + read(t, dir, "traces.csv")
	check(t, os.Remove(open(t, dir).path("results.csv")))
	_, err := open(t, dir).Merge(t.Context(), MergeOptions{})
	check(t, err)
	if read(t, dir, "results.csv")+read(t, dir, "traces.csv") != want {
		t.Error("the tables differ")
	}

	manifest := read(t, dir, manifestName)
	for _, edit := range [][3]string{
		{`"format": 1`, `"format": 2`, "upgrade Hindsight"},
		{`"lanes": 64`, `"lanes": 0`, "is damaged"},
		{`"starts": 2`, `"starts": -2`, "is damaged"},
		{`"id"`, `"id`, "is damaged"},
	} {
		write(t, strings.Replace(manifest, edit[0], edit[1], 1), dir, manifestName)
		_, err := Open(dir)
		wantRefusal(t, err, edit[2])
	}
}

func TestAnotherReleaseReadsButDoesNotAdd(t *testing.T) {
	dir, p := t.TempDir(), plan(t, Spec{Games: []string{"traffic"}, Learners: []string{"rm", "rm+"}, Rounds: []int{3}})
	run(t, p, dir, Options{Shard: Shard{2, 2}})
	f := open(t, dir)
	f.Engine = "0.0.1"
	check(t, f.save())
	_, err := p.Run(t.Context(), dir, Options{})
	wantRefusal(t, err, "begun by Hindsight 0.0.1")
	summary, err := open(t, dir).Merge(t.Context(), MergeOptions{Partial: true})
	check(t, err)
	if lines := readCSV(t, dir, "results.csv"); summary.Runs != 1 || len(lines) != 2 || lines[1][2] != "rm+" {
		t.Errorf("got %q", lines)
	}
}

// Whatever lies before and between two records, both are found, and any body decodes without a panic.
func FuzzJournal(f *testing.F) {
	m := marker{'m', 'a', 'r', 'k', 'e', 'r', '!', '!'}
	record := func(batch int) []byte {
		return appendRecord(nil, m, batch, 1, []Outcome{{Trace: []Point{{Rounds: 3, Gap: 0.5}}}, {Status: Failed, Error: "no"}})
	}
	for size := range record(9) {
		f.Add(record(9)[:size])
	}
	f.Fuzz(func(t *testing.T, junk []byte) {
		journal, found := bytes.NewReader(bytes.Join([][]byte{nil, record(1), record(2), nil}, junk)), map[int]bool{}
		check(t, scanJournal(t.Context(), journal, m, func(batch int, offset int64, _ bool) {
			got, err := new(journalReader{file: journal}).record(offset)
			found[batch] = err == nil && bytes.Equal(got, record(batch))
		}))
		if !found[1] || !found[2] {
			t.Errorf("found %v", found)
		}
		new(decoder{rest: junk}).outcome(new(Outcome))
	})
}
