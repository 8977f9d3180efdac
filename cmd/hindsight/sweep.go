package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/sweep"
)

type sweepFlags struct {
	dir, shard, memory string
	slurm              int
	dryRun             bool
}

func (s *shell) sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweep [SPEC.toml] -o DIR [-- SBATCH-OPTIONS]",
		Short: "Run a grid of games, learners, steps and starts",
		Long: `Sweep plays every combination in a spec, and writes DIR/results.csv and DIR/results.parquet with one row a run.
Running it again resumes; without SPEC.toml it goes on with the spec that DIR remembers. A spec looks like this:

  games = ["random:players=4,actions=10", "auction.nfg"]
  game_seeds = 8        # instances of each generator
  learners = ["omwu", "cmwu"]
  eta = [0.125, 1.0]    # optional
  starts = 16           # start 0 is uniform, the others random
  rounds = 10000
  eps = 1e-4            # optional: stop a run at this relative gap
  trace = true          # optional: also write traces.csv and traces.parquet`,
		Example: `  hindsight sweep spec.toml --dry-run
  hindsight sweep spec.toml -o out
  hindsight sweep spec.toml -o out --shard 2/8
  hindsight sweep spec.toml -o out --slurm 8 -- --cpus-per-task=32 --time=8:00:00`,
		Args: func(cmd *cobra.Command, args []string) error {
			own, sbatch := splitAtDash(cmd, args)
			switch {
			case len(sbatch) > 0 && f.slurm == 0:
				return errors.New("what follows -- is for sbatch, and needs --slurm")
			case len(own) != 1 && (len(own) > 1 || f.dir == ""):
				return arguments("SPEC.toml")(cmd, own)
			case f.shard == "" && cmd.Flags().Changed("shard"): // an unset variable must not play the whole sweep
				return errors.New("--shard is empty; write I/N, as in 2/8")
			case f.dir == "" && !f.dryRun:
				return errors.New("say where the results go, with -o DIR")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return s.sweep(cmd, &f, args) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.dir, "output", "o", "", "the sweep's folder, `DIR`")
	flags.StringVar(&f.shard, "shard", "", "play only part `I/N`; I counts from 1, and 0 stands for N")
	countFlag(cmd, &f.slurm, "slurm", "submit `N` shards as a Slurm job array, and a merge after them")
	flags.StringVar(&f.memory, "memory", "", "the memory budget, a `SIZE` such as 64GB (default: 3/4 of what is allowed)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the runs and the memory needed, and write nothing")
	s.gameFlags(cmd)
	cmd.ValidArgsFunction = nil
	cmd.MarkFlagsMutuallyExclusive("shard", "slurm")
	return cmd
}

func splitAtDash(cmd *cobra.Command, args []string) (before, after []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

func (s *shell) sweep(cmd *cobra.Command, f *sweepFlags, args []string) error {
	own, sbatch := splitAtDash(cmd, args)
	options, err := s.sweepOptions(f)
	if err != nil {
		return err
	}
	spec, err := f.readSpec(cmd, own)
	if err != nil {
		return err
	}
	s.overrideSpec(cmd, &spec)
	plan, err := sweep.NewPlan(cmd.Context(), spec)
	if err == nil {
		err = s.profiles.spare(plan.Files(f.dir))
	}
	switch {
	case err != nil:
		return err
	case f.dryRun:
		return s.printNeeds(plan, options)
	case f.slurm > 0:
		return s.submitSweep(cmd, plan, f.dir, sweep.Slurm{Shards: f.slurm, Options: sbatch, Kernel: options.Kernel})
	}
	return s.runSweep(cmd.Context(), plan, f.dir, options)
}

func (s *shell) sweepOptions(f *sweepFlags) (options sweep.Options, err error) {
	options = sweep.Options{Threads: cmp.Or(s.engine.Threads, sweep.Cores()), Memory: sweep.Memory()}
	if s.kernel != "auto" {
		options.Kernel = s.engine.Kernel
	}
	if f.memory != "" {
		bytes, err := humanize.ParseBytes(f.memory)
		if err != nil || bytes < 1e6 || bytes > 1<<62 || strings.Contains(f.memory, ",") {
			return options, fault.Input("--memory is a size of 1MB or more, such as 64GB or 1.5TB, not %q", f.memory)
		}
		options.Memory = int64(bytes)
	}
	if f.shard != "" {
		options.Shard, err = sweep.ParseShard(f.shard)
	}
	return options, err
}

func (f *sweepFlags) readSpec(cmd *cobra.Command, args []string) (sweep.Spec, error) {
	switch {
	case len(args) == 0:
		folder, err := sweep.Open(f.dir)
		if err != nil {
			return sweep.Spec{}, fmt.Errorf("SPEC.toml is missing, and %w", err)
		}
		return folder.Spec, nil
	case args[0] == "-":
		return sweep.ParseSpec("standard input", cmd.InOrStdin())
	}
	return sweep.ReadSpec(args[0])
}

// overrideSpec lets the flags that other commands take stand for the spec's keys of the same names.
func (s *shell) overrideSpec(cmd *cobra.Command, spec *sweep.Spec) {
	if cmd.Flags().Changed("precision") {
		spec.Precision = s.precision
	}
	files, dialect := s.files, s.files.Dialect
	spec.Costs, spec.Average, spec.Fill = spec.Costs || files.Costs, spec.Average || files.Average, cmp.Or(files.Fill, spec.Fill)
	spec.Format, spec.Layout = cmp.Or(files.Format, spec.Format), cmp.Or(files.Layout, spec.Layout)
	spec.Separator, spec.Decimal = cmp.Or(dialect.Separator, spec.Separator), cmp.Or(dialect.Decimal, spec.Decimal)
	spec.Header = cmp.Or(dialect.Header, spec.Header)
}

// heapBeyondBudget is for the program itself and its tables.
const heapBeyondBudget = 128 << 20

func (s *shell) runSweep(ctx context.Context, plan *sweep.Plan, dir string, options sweep.Options) error {
	runtime.GOMAXPROCS(options.Threads)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), options.Memory+heapBeyondBudget))

	bar := s.newProgress()
	options.Progress = func(p sweep.Progress) {
		bar.show(p.Share, func() string { return fmt.Sprintf("%d of %d runs", p.Kept+p.Played, p.Runs) })
	}
	report, err := plan.Run(ctx, dir, options)
	bar.clear()
	if err != nil && report.Runs > 0 && !errors.Is(err, fault.ErrInput) {
		kept := fmt.Sprintf("%d of %d runs are kept, and the same command goes on from there", report.Kept+report.Played, report.Runs)
		if stopped(err) {
			s.warn("interrupted; %s", kept)
			return errNotMet
		}
		return fmt.Errorf("%w; %s", err, kept)
	}
	if err != nil {
		return err
	}
	return s.printReport(report, dir, options.Shard)
}

func (s *shell) submitSweep(cmd *cobra.Command, plan *sweep.Plan, dir string, slurm sweep.Slurm) (err error) {
	if slurm.Program, err = os.Executable(); err != nil {
		return err
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name == "threads" || flag.Name == "memory" || flag.Name == "pprof" {
			slurm.Flags = append(slurm.Flags, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	jobs, err := plan.Submit(cmd.Context(), dir, slurm)
	if err != nil {
		return err
	}
	if s.json {
		return s.printJSON(jobs)
	}
	s.printf("Submitted %d runs as job array %s, of %d shards. Job %s will merge them.\n", plan.Runs(), jobs.Array, slurm.Shards, jobs.Merge)
	return nil
}

func (s *shell) mergeCommand() *cobra.Command {
	var options sweep.MergeOptions
	cmd := &cobra.Command{
		Use:   "merge DIR",
		Short: "Write a sweep's tables, or name the shards that are missing",
		Args:  arguments("DIR"),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := sweep.Open(args[0])
			if err != nil {
				return err
			}
			options.Threads = s.engine.Threads
			summary, err := folder.Merge(cmd.Context(), options)
			if _, incomplete := errors.AsType[*sweep.IncompleteError](err); incomplete {
				return fmt.Errorf("%w; run the sweep again, or take what there is with --partial", err)
			}
			if err != nil {
				return err
			}
			progress := sweep.Progress{Runs: folder.Runs(), Kept: summary.Runs}
			return s.printReport(sweep.Report{Progress: progress, Summary: summary}, args[0], sweep.Shard{})
		},
	}
	cmd.Flags().BoolVar(&options.Partial, "partial", false, "write the finished runs even if others are missing")
	return cmd
}
