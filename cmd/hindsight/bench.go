package main

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"
	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/version"
)

func (s *shell) benchCommand() *cobra.Command {
	var options bench.Options
	var match string
	cmd := &cobra.Command{
		Use:   "bench [SUITE...]",
		Short: "Time the engine beside this machine's limits, and beside tuned JAX and Numba",
		Long: `Bench measures this machine's read bandwidth and multiply-add peak, and the engine's share of them.
With --peers it also times the same work in JAX, Numba, NumPy and others, and prints the ratios.
The tables are Markdown. The suites, of which the first two are the default, or "all":

` + suiteHelp(),
		Example: `  hindsight bench
  hindsight bench round batch --shape actions=7x11x13 --seed 5
  hindsight bench all --peers peers-env/bin/python`,
		ValidArgs: bench.Names(),
		RunE: func(cmd *cobra.Command, names []string) (err error) {
			if len(names) == 0 {
				names = []string{"machine", "round"}
			}
			suites, err := bench.Named(names...)
			if err != nil {
				return err
			}
			if options.Match, err = regexp.Compile(match); err != nil {
				return fault.Input("--match: %w", err)
			}
			if s.engine.Float32 {
				return fault.Input("each suite sets its own precision; try hindsight bench float32")
			}
			options.Kernel = s.engine.Set()
			return s.bench(cmd, suites, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Python, "peers", "", "also time the peers, with this `python` (see bench/peers/environment.yml)")
	options.Seed = 1
	seedFlag(cmd, &options.Seed, "the games")
	flags.DurationVar(&options.Budget, "budget", 150*time.Millisecond, "how long to sample each side of a case")
	flags.StringVar(&match, "match", "", "run only the cases whose name matches this `regexp`")
	flags.StringArrayVar(&options.Shapes, "shape", nil, "time this `shape`, as in players=4,actions=10, instead of the suites' own; may be repeated")
	return cmd
}

func suiteHelp() string {
	var lines []string
	for _, suite := range bench.Suites() {
		lines = append(lines, fmt.Sprintf("  %-14s %s", suite.Name, suite.Title))
	}
	return strings.Join(lines, "\n")
}

func (s *shell) bench(cmd *cobra.Command, suites []bench.Suite, options bench.Options) error {
	progress := s.newProgress()
	defer progress.clear()
	options.Progress = func(suite, name string, done, total int) {
		progress.show(float64(done)/float64(total), func() string { return suite + ", " + name })
	}
	heading := fmt.Sprintf("hindsight %s on %s (%s/%s), kernel %s, seed %d\n",
		version.Number, cpuid.CPU.BrandName, runtime.GOOS, runtime.GOARCH, options.Kernel.Name(), options.Seed)
	return bench.Run(cmd.Context(), suites, options, func(table bench.Table) error {
		progress.clear()
		if !s.json {
			s.printf("%s\n%s", heading, table.Markdown())
			heading = ""
		} else if err := s.printJSON(table); err != nil {
			return err
		}
		return s.out.Flush()
	})
}
