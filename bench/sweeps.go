package bench

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/hindsight/hindsight/sweep"
)

// A study is a sweep of the kind that users run, on games of one shape.
type study struct {
	name, generator, shape string
	// grid is the rest of the spec.
	grid string
	// peerLanes are the batches in which the peers try it. A study with one run on each game gives them distinct games.
	peerLanes []int
}

func studies(o Options) (all []study) {
	const manual = `game_seeds = 8; learners = ["omwu", "cmwu"]; eta = [0.125, 1.0]; starts = 16; rounds = 10000`
	for _, shape := range o.shapes(even(4, 10)) {
		all = append(all, study{"two learners and steps, 16 starts", "random", shape, manual, []int{32, 64}})
	}
	if len(o.Shapes) > 0 {
		return all
	}
	return append(all,
		study{"four steps, 16 starts", "random", even(5, 10),
			`game_seeds = 2; learners = "omwu"; eta = [0.25, 0.5, 1, 2]; starts = 16; rounds = 2000`, []int{64}},
		study{"to a gap of 1e-4, 32 starts", "covariant", even(4, 10),
			`game_seeds = 8; learners = "omwu"; eta = [1, 4]; starts = 32; rounds = 20000; eps = 1e-4`, []int{32, 64}},
		study{"full support, 64 starts", "zero-sum", even(2, 100),
			`game_seeds = 4; learners = "omwu"; starts = 64; rounds = 4000`, []int{64}},
		study{"20,000 games", "random", even(3, 5),
			`game_seeds = 20000; learners = "omwu"; rounds = 1000`, []int{64, 1024}},
		study{"100,000 games", "random", even(2, 3),
			`game_seeds = 100000; learners = "omwu"; rounds = 1000`, []int{64, 1024}},
	)
}

func eachStudy(o Options, measure func(study, context.Context, *session) (Row, error)) (tasks []task) {
	for _, st := range studies(o) {
		name := fmt.Sprintf("%s, %s:%s", st.name, st.generator, st.shape)
		tasks = append(tasks, task{name, func(ctx context.Context, s *session) (Row, error) { return measure(st, ctx, s) }})
	}
	return tasks
}

func sweepCases(o Options) []task       { return eachStudy(o, study.againstPeers) }
func sweepThreadCases(o Options) []task { return eachStudy(o, study.onTwoThreads) }

// againstPeers charges a peer its best batched round for each oracle call that
// a run asks for, and nothing for games, finished lanes or tables.
func (st study) againstPeers(ctx context.Context, s *session) (row Row, err error) {
	seconds, runs, calls, err := st.play(ctx, s, 1)
	if err != nil {
		return row, err
	}
	var records []record
	for _, lanes := range st.peerLanes {
		args := []string{"--shapes", st.shape, "--runs", fmt.Sprint(lanes)}
		if !strings.Contains(st.grid, "starts") {
			args = append(args, "--distinct")
		}
		more, err := s.askPeers(ctx, "rounds", args...)
		if err != nil {
			return row, err
		}
		records = append(records, more...)
	}
	return Row{Seconds: seconds, Rival: fastest(records).times(calls).against(seconds, 2), Note: fmt.Sprintf("%d runs", runs)}, nil
}

func (st study) onTwoThreads(ctx context.Context, s *session) (row Row, err error) {
	if sweep.Cores() < 2 {
		return row, fmt.Errorf("%w: there is one core", errSkip)
	}
	one := Yardstick{Name: "one thread"}
	if one.Seconds, _, _, err = st.play(ctx, s, 1); err != nil {
		return row, err
	}
	row.Seconds, _, _, err = st.play(ctx, s, 2)
	row.Rival = one.against(row.Seconds, 1.9)
	return row, err
}

// play times the study once, since it lasts seconds. The collector gets no thread of its own.
func (st study) play(ctx context.Context, s *session, threads int) (seconds float64, runs, calls int, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	dir, err := os.MkdirTemp("", "hindsight-bench-")
	if err != nil {
		return 0, 0, 0, err
	}
	defer os.RemoveAll(dir)
	games := fmt.Sprintf("games = %q\n", fmt.Sprintf("%s:%s,seed=%d", st.generator, st.shape, s.Seed))
	began := time.Now()
	if err := runSpec(ctx, games+strings.ReplaceAll(st.grid, ";", "\n"), dir, sweep.Options{Threads: threads, Kernel: s.Kernel}); err != nil {
		return 0, 0, 0, err
	}
	seconds = time.Since(began).Seconds()
	calls, runs, err = countCalls(ctx, dir)
	return seconds, runs, calls, err
}

func runSpec(ctx context.Context, document, dir string, options sweep.Options) error {
	spec, err := sweep.ParseSpec("the study", strings.NewReader(document))
	if err != nil {
		return err
	}
	plan, err := sweep.NewPlan(ctx, spec)
	if err != nil {
		return err
	}
	report, err := plan.Run(ctx, dir, options)
	if err == nil && report.Summary.Failed > 0 {
		return fmt.Errorf("a run failed: %s", report.Summary.FirstError)
	}
	return err
}

func countCalls(ctx context.Context, dir string) (calls, runs int, err error) {
	folder, err := sweep.Open(dir)
	if err != nil {
		return 0, 0, err
	}
	for row, err := range folder.Rows(ctx) {
		if err != nil {
			return 0, 0, err
		}
		calls += row.End().OracleCalls
	}
	return calls, folder.Runs(), nil
}
