package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

func TestWorkedExample(t *testing.T) {
	dir := t.TempDir()
	write(t, coarse, dir, "coarse.nfg")
	spec := Spec{Base: dir, Games: []string{"coarse.nfg"}, Learners: []string{"mwu", "omwu", "cmwu", "prm+"}, Rounds: []int{16}}
	run(t, plan(t, spec), dir, Options{})
	rows := rowsOf(t, dir)
	for i, want := range []float64{0.2942111400, 0.5116874520, 0.6174158367, 0.0047682709} {
		if end := rows[i].End(); math.Abs(end.Gap-want) > 1e-9 || math.Abs(end.RelativeGap-want/4) > 1e-9 {
			t.Errorf("%s: got %+v, want a gap of %v", rows[i].Learner, end, want)
		}
	}
}

// Each row is played again alone, from nothing but its own cells, and its answer goes to the checker.
func TestRowsAreTheirRuns(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	p := plan(t, parse(t, grid))
	summary := run(t, p, dir, Options{}).Summary
	rows, met := rowsOf(t, dir), 0
	if want := (4*3 + 1) * (2 + 1 + 2) * 5; len(rows) != want {
		t.Fatalf("%d rows, want %d", len(rows), want)
	}
	for i, row := range rows {
		generator, err := game.ParseSpec(row.Game.Name)
		check(t, err)
		g, err := generator.WithSeed(row.GameSeed).Build(ctx)
		check(t, err)
		rule, err := learners.Named(row.Learner)
		check(t, err)
		alone := dynamics.Run{Game: g, Eta: row.Eta, Seed: 7 + row.GameSeed + seedStride*uint64(row.Start)}
		if row.Start > 0 {
			alone.Start = game.RandomProfile(g.Actions(), 7+row.GameSeed, uint64(row.Start))
		}
		results, err := dynamics.Play(ctx, dynamics.Config{Rule: rule, Rounds: 30, Keep: true}, dynamics.Options{StopAt: 0.02}, alone)
		check(t, err)
		answer, err := joint.VerifyCCE(ctx, g, results[0].Joint, game.Engine{})
		check(t, err)
		last, err := joint.VerifyCCE(ctx, g, joint.Product(results[0].Last), game.Engine{})
		check(t, err)
		end := row.End()
		off := max(math.Abs(end.Gap-answer.CCE.Absolute), math.Abs(end.RelativeGap-answer.CCE.Relative),
			math.Abs(end.Welfare-answer.Welfare()), math.Abs(end.LastGap-last.CCE.Relative))
		if row.Run != i || end.Rounds != results[0].Rounds || (row.Status == Met) != (end.RelativeGap <= 0.02) || !(off < 1e-7) {
			t.Fatalf("row %d is %+v, and alone %+v", i, row, results[0].Standing)
		}
		if row.Status == Met {
			met++
		}
	}
	counted := 0
	for _, arm := range summary.Arms {
		counted += arm.Met
	}
	if met == 0 || met == len(rows) || counted != met || len(summary.Arms) != 5*5 {
		t.Errorf("%d rows met the target, and %d in %d arms", met, counted, len(summary.Arms))
	}
}

// spy is omwu, after a look at each batch.
func spy(t *testing.T, look func(learners.Setup)) learners.Rule {
	rule, err := learners.Named("omwu")
	check(t, err)
	omwu := rule.New
	rule.New = func(s learners.Setup) learners.Learner { look(s); return omwu(s) }
	return rule
}

func TestSameRowsHoweverPlayed(t *testing.T) {
	p, reference := plan(t, parse(t, grid)), t.TempDir()
	run(t, p, reference, Options{Threads: 1})
	want, journal := tablesOf(t, reference), read(t, reference, journalsName, "1-of-1.bin")
	way := func(name string, play func(t *testing.T, dir string)) {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if play(t, dir); tablesOf(t, dir) != want {
				t.Error("the rows differ")
			}
		})
	}
	way("threads", func(t *testing.T, dir string) { run(t, p, dir, Options{Threads: 7}) })
	way("little memory", func(t *testing.T, dir string) { run(t, p, dir, Options{Threads: 4, Memory: 3 << 20}) })
	way("shards", func(t *testing.T, dir string) {
		if run(t, p, dir, Options{Shard: Shard{2, 3}}).Summary != nil {
			t.Error("one shard gave a summary")
		}
		_, err := open(t, dir).Merge(t.Context(), MergeOptions{})
		if _, ok := errors.AsType[*IncompleteError](err); !ok || !strings.HasSuffix(err.Error(), "shards: 1/3, 3/3") {
			t.Errorf("got %v", err)
		}
		errs := make(chan error)
		for _, index := range []int{1, 3} {
			go func() { _, err := p.Run(t.Context(), dir, Options{Shard: Shard{index, 3}}); errs <- err }()
		}
		check(t, errors.Join(<-errs, <-errs))
	})
	way("shards of two sizes, one from another folder", func(t *testing.T, dir string) {
		elsewhere := t.TempDir()
		run(t, p, elsewhere, Options{Shard: Shard{1, 2}})
		run(t, p, dir, Options{Shard: Shard{1, 3}})
		write(t, read(t, elsewhere, journalsName, "1-of-2.bin"), dir, journalsName, "1-of-2.bin")
		if report := run(t, p, dir, Options{}); report.Played >= p.Runs()/2 || report.Kept+report.Played != p.Runs() {
			t.Errorf("got %+v", report.Progress)
		}
	})
	way("interrupted", func(t *testing.T, dir string) {
		for attempts := 1; ; attempts++ {
			ctx, cancel := context.WithCancel(t.Context())
			spec, batches := parse(t, grid), 0
			spec.Rules = []learners.Rule{spy(t, func(learners.Setup) {
				if batches++; batches == 10 {
					cancel()
				}
			})}
			_, err := plan(t, spec).Run(ctx, dir, Options{Threads: 1})
			if cancel(); err == nil && attempts > 2 {
				return
			} else if !errors.Is(err, context.Canceled) || attempts > 20 {
				t.Fatalf("attempt %d: %v", attempts, err)
			}
		}
	})
	random := rand.New(rand.NewPCG(1, 2))
	cut, flip := random.IntN(len(journal)), random.IntN(len(journal))
	for name, damaged := range map[string]string{
		"torn":         journal[:cut],
		"a byte short": journal[:len(journal)-1],
		"flipped":      journal[:flip] + string([]byte{journal[flip] ^ 1}) + journal[flip+1:],
		"zeros":        journal[:cut] + strings.Repeat("\x00", 4096),
		"doubled":      journal[:cut] + journal[:len(journal)-9],
	} {
		way(name, func(t *testing.T, dir string) {
			_, err := p.claim(t.Context(), dir, nil)
			check(t, err)
			write(t, damaged, dir, journalsName, "1-of-1.bin")
			report := run(t, p, dir, Options{})
			if report.Played == 0 || len(damaged) >= len(journal)-1 && report.Played > 64 {
				t.Errorf("got %+v", report.Progress)
			}
		})
	}
}

func TestFailingRunIsARow(t *testing.T) {
	spec := parse(t, "games = 'traffic'\nlearners = ['omwu', 'broken']\neta = [1, 2, 3]\nrounds = 9")
	spec.Rules = []learners.Rule{spy(t, func(s learners.Setup) {
		for lane := range s.Layout.Lanes() {
			if s.Eta(0, lane) == 2 {
				panic("two")
			}
		}
	}), {Name: "broken", New: func(learners.Setup) learners.Learner { panic("two") }}}
	dir := t.TempDir()
	summary := run(t, plan(t, spec), dir, Options{}).Summary
	var got []string
	for _, row := range rowsOf(t, dir) {
		got = append(got, fmt.Sprint(row.Status, " ", row.End().Rounds, " ", row.Error))
	}
	want := []string{"done 9 ", "failed 0 " + summary.FirstError, "done 9 ", "failed 0 " + summary.FirstError}
	if !slices.Equal(got, want) || summary.Failed != 2 || !strings.HasSuffix(summary.FirstError, ": two") {
		t.Errorf("got %q and %+v", got, summary)
	}
	spec.Rules = spec.Rules[1:]
	if summary := run(t, plan(t, spec), dir, Options{}).Summary; summary.Runs != 4 || summary.Failed != 1 {
		t.Errorf("with the learner mended: %+v", summary)
	}
}

func TestRefusals(t *testing.T) {
	ctx, base := t.Context(), t.TempDir()
	dir := filepath.Join(base, "out")
	write(t, coarse, base, "g.nfg")
	spec := Spec{Base: base, Games: []string{"g.nfg"}, Learners: []string{"omwu", "rm"}, Rounds: []int{5}}
	refuse := func(spec Spec, dir string, options Options, words string) {
		t.Helper()
		_, err := plan(t, spec).Run(ctx, dir, options)
		wantRefusal(t, err, words)
	}
	run(t, plan(t, spec), dir, Options{Shard: Shard{1, 2}})

	longer := spec
	longer.Rounds = []int{6}
	refuse(longer, dir, Options{}, "rounds was [5] and is now [6]")
	refuse(spec, dir, Options{Memory: 1}, "omwu on g.nfg needs")
	if sets := kernel.Supported(); len(sets) > 1 {
		refuse(spec, dir, Options{Kernel: sets[1]}, "begun with kernel "+sets[0].Name())
	}

	lock, err := open(t, dir).lockShard(ctx, Shard{2, 2})
	check(t, err)
	refuse(spec, dir, Options{Shard: Shard{2, 2}}, "another process is running shard 2/2")
	refuse(spec, dir, Options{}, "another process is running shard 2/2")
	run(t, plan(t, spec), dir, Options{Shard: Shard{1, 2}})
	check(t, lock.Close())

	write(t, "mine", base, "results.csv")
	refuse(spec, base, Options{}, "results.csv that no sweep wrote")

	planned := plan(t, spec)
	write(t, coarse+"0", base, "g.nfg")
	_, err = planned.Run(ctx, dir, Options{})
	wantRefusal(t, err, "changed while the sweep was using it")
	refuse(spec, dir, Options{}, `the file "g.nfg" has changed`)

	write(t, coarse, base, "g.nfg")
	if report := run(t, plan(t, spec), dir, Options{}); report.Kept != 1 || report.Played != 1 {
		t.Errorf("after all that: %+v", report.Progress)
	}
}

func TestPoolKeepsWithinItsMeans(t *testing.T) {
	p := plan(t, Spec{Games: []string{"random:players=6,actions=10"}, GameSeeds: 5, Learners: []string{"rm"}, Rounds: []int{1}})
	game := p.Games[0].heldBytes()
	pool := newPool(p, []int32{0, 1, 2, 3, 4}, 8, 2.5*game)
	first, _ := pool.take(t.Context())
	second, _ := pool.take(t.Context())
	if first.threads != 4 || second.threads != 4 || pool.spare < 0 || pool.spare > game {
		t.Fatalf("two games fit, and have %d and %d of 8 threads", first.threads, second.threads)
	}
	pool.finish(first)
	third, _ := pool.take(t.Context())
	pool.finish(second)
	pool.finish(third)
	fourth, _ := pool.take(t.Context())
	pool.finish(fourth)
	if last, _ := pool.take(t.Context()); last.threads != 8 || last.instance.seed != 4 {
		t.Errorf("the last batch has %d threads", last.threads)
	}
}

func TestSlurmLimitsAreHeeded(t *testing.T) {
	t.Setenv("SLURM_CPUS_PER_TASK", "1")
	t.Setenv("SLURM_MEM_PER_NODE", "")
	t.Setenv("SLURM_MEM_PER_CPU", "100")
	if Cores() != 1 || Memory() != 75<<20 {
		t.Errorf("%d cores and %d bytes", Cores(), Memory())
	}
	t.Setenv("SLURM_CPUS_PER_TASK", "100000")
	if Cores() != runtime.GOMAXPROCS(0) {
		t.Errorf("%d cores", Cores())
	}
}

func TestProfileLabels(t *testing.T) {
	var profile strings.Builder
	spec := Spec{Games: []string{"traffic"}, Learners: []string{"omwu"}, Rounds: []int{1}}
	spec.Rules = []learners.Rule{spy(t, func(learners.Setup) { _ = pprof.Lookup("goroutine").WriteTo(&profile, 1) })}
	run(t, plan(t, spec), t.TempDir(), Options{})
	if want := `{"game":"traffic", "learner":"omwu", "phase":"learn"}`; !strings.Contains(profile.String(), want) {
		t.Errorf("no goroutine has the labels %s", want)
	}
}

func TestKilledMergeLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	run(t, plan(t, Spec{Games: []string{"traffic"}, Learners: []string{"rm"}, Rounds: []int{1}}), dir, Options{})
	draft := filepath.Join(dir, journalsName, ".hindsight-X.tmp")
	write(t, "half a table", draft)
	_, err := open(t, dir).Merge(t.Context(), MergeOptions{})
	check(t, err)
	if _, err := os.Stat(draft); err == nil {
		t.Error("the draft is still there")
	}
}

func TestPartialMergeKeepsAFullerTable(t *testing.T) {
	p, dir := plan(t, Spec{Games: []string{"traffic"}, Learners: []string{"rm", "rm+"}, Rounds: []int{1}}), t.TempDir()
	partial := func() error { _, err := open(t, dir).Merge(t.Context(), MergeOptions{Partial: true}); return err }
	run(t, p, dir, Options{Shard: Shard{1, 2}})
	check(t, errors.Join(partial(), partial()))
	run(t, p, dir, Options{Shard: Shard{2, 2}})
	whole := read(t, dir, "results.csv")
	check(t, os.Remove(filepath.Join(dir, journalsName, "2-of-2.bin")))
	if wantRefusal(t, partial(), "more runs than the 1 in its journals"); read(t, dir, "results.csv") != whole {
		t.Error("the table has changed")
	}
}

func TestPatternsPassOverStrayFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, coarse, dir, "g.nfg")
	write(t, "a file manager's", dir, "._g.nfg")
	spec := Spec{Base: dir, Games: []string{"*"}, Learners: []string{"rm"}, Rounds: []int{1}, Trace: true}
	run(t, plan(t, spec), dir, Options{})
	if report := run(t, plan(t, spec), dir, Options{}); report.Runs != 1 || report.Kept != 1 {
		t.Errorf("got %+v", report.Progress)
	}
}

func TestMappedGameCutShort(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("it takes a file large enough to be mapped, and a system that lets it shrink")
	}
	ctx, dir := t.Context(), t.TempDir()
	g, err := game.Generate(ctx, "random:players=3,actions=90")
	check(t, err)
	path := filepath.Join(dir, "g.npy")
	check(t, gamefile.WriteFile(ctx, path, g))
	spec := Spec{Games: []string{path}, Learners: []string{"omwu"}, Rounds: []int{5}}
	spec.Rules = []learners.Rule{spy(t, func(learners.Setup) { _ = os.Truncate(path, 0) })}
	_, err = plan(t, spec).Run(ctx, dir, Options{Threads: 2})
	if wantRefusal(t, err, "changed while the sweep was using it"); len(rowsOf(t, dir)) > 0 {
		t.Error("a run was recorded")
	}
}
