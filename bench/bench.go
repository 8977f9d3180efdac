// Package bench times the engine beside its rivals and beside the limits of
// the machine. The rivals written in Python are in the folder peers.
//
// A suite is one file that lists its cases, and one line in [Suites].
package bench

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// A Suite is the measurements of one kind of work.
type Suite struct {
	Name  string
	Title string

	cases func(Options) []task
	// meanTarget, if set, is the target for the geometric mean of the cases' ratios.
	meanTarget float64
}

// A task is one case of a suite. Its measure may return errSkip.
type task struct {
	name    string
	measure func(context.Context, *session) (Row, error)
}

// errSkip, wrapped with a reason, leaves out a case that cannot run on this machine.
var errSkip = errors.New("skipped")

// Suites lists every suite.
func Suites() []Suite {
	return []Suite{
		{Name: "machine", Title: "One core's limits", cases: machineCases},
		{Name: "round", Title: "One OMWU round at full support, against read bandwidth", cases: roundCases},
		{Name: "narrow", Title: "One OMWU round on payoffs that hold fewer bytes", cases: narrowCases},
		{Name: "run", Title: "Whole runs, set-up included", cases: runCases},
		{Name: "solve", Title: "A certified CCE, set-up included, against prm+ at the best round time", cases: solveCases, meanTarget: 5},
		{Name: "batch", Title: "One OMWU round in a batch, per run, against the multiply-add peak", cases: batchCases},
		{Name: "sweep", Title: "Whole sweeps, from the spec to both tables on disk", cases: sweepCases, meanTarget: 2},
		{Name: "sweep-threads", Title: "Whole sweeps on two threads", cases: sweepThreadCases},
		{Name: "welfare", Title: "Maximum-welfare equilibria", cases: welfareCases, meanTarget: 3},
		{Name: "diversity", Title: "Maximum-entropy and maximum-Gini equilibria", cases: diversityCases, meanTarget: 3},
		{Name: "softmax", Title: "Softmax", cases: softmaxCases},
		{Name: "online", Title: "mwu over a CSV file of losses, parsing included", cases: onlineCases},
		{Name: "structured", Title: "One OMWU round on a polymatrix or congestion game", cases: structuredCases},
		{Name: "threads", Title: "One OMWU round on two threads", cases: threadCases},
		{Name: "float32", Title: "One OMWU round in float32, against read bandwidth", cases: float32Cases},
		{Name: "portable", Title: "One contraction in portable Go", cases: portableCases},
		{Name: "avx2", Title: "One OMWU round with AVX2 on a processor that has AVX-512", cases: avx2Cases},
	}
}

// Named finds suites by their names; "all" is every one.
func Named(names ...string) ([]Suite, error) {
	var suites []Suite
	for _, name := range names {
		found := slices.DeleteFunc(Suites(), func(s Suite) bool { return name != "all" && name != s.Name })
		if len(found) == 0 {
			return nil, fault.Input("unknown suite %q; choose from %s", name, strings.Join(Names(), ", "))
		}
		suites = append(suites, found...)
	}
	return suites, nil
}

// Names lists what [Named] accepts.
func Names() []string {
	names := []string{"all"}
	for _, suite := range Suites() {
		names = append(names, suite.Name)
	}
	return names
}

// Options say what to measure, and how.
type Options struct {
	// Kernel is the kernel set to time; nil means the fastest.
	Kernel *kernel.Set
	// Python is an interpreter with the peers' libraries. Without one the peers are left out.
	Python string
	// Seed chooses the games.
	Seed uint64
	// Budget is how long to sample one side of a case. At least three samples are taken.
	Budget time.Duration
	// Match, if set, picks cases by name.
	Match *regexp.Regexp
	// Shapes, such as "players=4,actions=10" or "actions=3x17x5", replace the suites' own.
	Shapes []string
	// Progress, if set, is told of each case as it starts.
	Progress func(suite, name string, done, total int)
}

// shapes is the user's shapes, or else the given ones.
func (o Options) shapes(own ...string) []string {
	if len(o.Shapes) > 0 {
		return o.Shapes
	}
	return own
}

// A session is what the cases of one [Run] share.
type session struct {
	Options
	// engine has the chosen kernel set and one thread.
	engine game.Engine
	peers  peers
}

// Run measures the suites in turn, and reports each as it ends or is cut short.
func Run(ctx context.Context, suites []Suite, options Options, report func(Table) error) error {
	for _, shape := range options.Shapes {
		if _, err := game.ParseSpec("random:" + shape); err != nil {
			return err
		}
	}
	s := &session{Options: options, engine: game.Engine{Kernel: options.Kernel, Threads: 1}}
	defer s.peers.close()
	matched := false
	for _, suite := range suites {
		table, err := s.measure(ctx, suite)
		if len(table.Rows) > 0 {
			matched = true
			err = errors.Join(err, report(table))
		}
		if err != nil {
			return err
		}
	}
	if !matched {
		return fault.Input("no case of these suites matches")
	}
	return nil
}

func (s *session) measure(ctx context.Context, suite Suite) (Table, error) {
	table := Table{Suite: suite.Name, Title: suite.Title}
	tasks := slices.DeleteFunc(suite.cases(s.Options), func(t task) bool {
		return s.Match != nil && !s.Match.MatchString(t.name)
	})
	for done, t := range tasks {
		if s.Progress != nil {
			s.Progress(suite.Name, t.name, done, len(tasks))
		}
		debug.FreeOSMemory() // so that no case pays for the garbage of the last
		row, err := t.measure(ctx, s)
		switch {
		case ctx.Err() != nil:
			return table, ctx.Err()
		case errors.Is(err, errSkip):
			row = Row{Note: err.Error()}
		case err != nil:
			return table, fmt.Errorf("%s, %s: %w", suite.Name, t.name, err)
		}
		row.Case = t.name
		table.Rows = append(table.Rows, row)
	}
	table.addMean(suite.meanTarget)
	return table, nil
}

// shortestSample is long enough for the clock's own cost not to count.
const shortestSample = 2 * time.Millisecond

// seconds is the median time of one repetition of work, sampled as the peers sample theirs.
func (s *session) seconds(ctx context.Context, work func(repeats int)) float64 {
	sample := func(repeats int) time.Duration {
		began := time.Now()
		work(repeats)
		return time.Since(began)
	}
	repeats := 1
	sample(repeats) // a first call pays for cold caches and pages
	var samples []time.Duration
	for began := time.Now(); ; {
		samples = append(samples, sample(repeats))
		if len(samples) <= 3 && slices.Min(samples) < shortestSample { // one interruption must not settle the count
			repeats, samples, began = 2*repeats, samples[:0], time.Now()
			continue
		}
		if ctx.Err() != nil || len(samples) >= 3 && time.Since(began) >= s.Budget {
			break
		}
	}
	slices.Sort(samples)
	return samples[(len(samples)-1)/2].Seconds() / float64(repeats)
}

// secondsOf is [session.seconds] for work that is long or can fail. It is held
// to one core, or the scan of a new game and the collector would use them all.
func (s *session) secondsOf(ctx context.Context, work func() error) (seconds float64, err error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	seconds = s.seconds(ctx, func(repeats int) {
		for range repeats {
			if failure := work(); failure != nil {
				err = failure
			}
		}
	})
	return seconds, err
}
