package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// Slurm says how to submit a plan.
type Slurm struct {
	// Shards is the number of tasks in the job array.
	Shards int
	// Program is the hindsight command as the nodes find it, and Flags are added to each task's command line.
	Program string
	Flags   []string
	// Options are given to sbatch, for the array and for the merge.
	Options []string
	// Kernel is the set that every node must use; nil means the folder's, or this machine's fastest.
	Kernel *kernel.Set
}

// Jobs are Slurm's numbers for a submitted sweep.
type Jobs struct {
	Array string `json:"array_job"`
	Merge string `json:"merge_job"`
}

// Submit makes dir the plan's folder, and submits a job array that plays it and
// a job that then merges it, however the array ends. The jobs read the folder's
// manifest, so editing the spec file does not reach them.
func (p *Plan) Submit(ctx context.Context, dir string, slurm Slurm) (jobs Jobs, err error) {
	if err := slurm.check(); err != nil {
		return jobs, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return jobs, err
	}
	f, err := p.claim(ctx, dir, slurm.Kernel)
	if err != nil {
		return jobs, err
	}
	if _, err := f.kernelToGoOn(slurm.Kernel); err != nil {
		return jobs, err
	}
	if err := os.MkdirAll(f.path("logs"), 0o777); err != nil {
		return jobs, err
	}
	// With this journal there, a merge can name the shards that never started.
	journal, err := openJournal(f.path(journalsName, Shard{1, slurm.Shards}.file(journalExtension)))
	if err != nil {
		return jobs, err
	}
	_ = journal.close() // nothing was written
	count := strconv.Itoa(slurm.Shards)
	task := shellWords(slices.Concat([]string{slurm.Program, "sweep", "--output", dir}, slurm.Flags)...)
	task += ` --shard "$SLURM_ARRAY_TASK_ID"/` + count
	if jobs.Array, err = slurm.submit(ctx, dir, "sweep", "%A-%a", task, "--array=1-"+count); err != nil {
		return jobs, err
	}
	merge := shellWords(slurm.Program, "merge", dir)
	if jobs.Merge, err = slurm.submit(ctx, dir, "merge", "%j", merge, "--dependency=afterany:"+jobs.Array); err != nil {
		return jobs, fmt.Errorf("job %s is submitted, but not its merge: %w", jobs.Array, err)
	}
	return jobs, nil
}

func (s Slurm) check() error {
	if _, err := (Shard{1, s.Shards}).resolve(); err != nil {
		return err
	}
	for _, option := range s.Options {
		if name, _, _ := strings.Cut(option, "="); name == "--array" || name == "--wrap" || strings.HasPrefix(name, "-a") {
			return fault.Input("the sbatch option %s is for the sweep to set", option)
		}
	}
	if _, err := exec.LookPath("sbatch"); err != nil {
		return fault.Input("cannot submit to Slurm: %w", err)
	}
	return nil
}

var jobNumber = regexp.MustCompile(`(?m)^(\d+)(;.*)?$`)

// submit puts its defaults before the user's options and what it insists on after, since the last one wins.
func (s Slurm) submit(ctx context.Context, dir, name, logPattern, command, insist string) (job string, err error) {
	log := strings.ReplaceAll(filepath.Join(dir, "logs", name), "%", "%%") + "-" + logPattern + ".log"
	defaults := []string{"--job-name=hindsight-" + name, "--output=" + log}
	sbatch := exec.CommandContext(ctx, "sbatch", slices.Concat(defaults, s.Options, []string{"--parsable", insist})...)
	sbatch.Stdin = strings.NewReader("#!/bin/sh\nexec " + command + "\n")
	out, err := sbatch.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(string(bytes.TrimSpace(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("sbatch: %w", err)
	}
	match := jobNumber.FindSubmatch(out)
	if match == nil {
		return "", fmt.Errorf("sbatch gave no job number: %.200q", out)
	}
	return string(match[1]), nil
}

// shellWords quotes each word for a POSIX shell.
func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
