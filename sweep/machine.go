package sweep

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"

	"github.com/hindsight/hindsight/internal/memory"
)

// Cores is the number of cores that the process is allowed by its affinity, its
// control group and Slurm, which often enforces neither.
func Cores() int {
	cores := runtime.GOMAXPROCS(0)
	if granted := slurmCores(); granted > 0 {
		return min(cores, granted)
	}
	return cores
}

// Memory is the default budget in bytes: three quarters of what the machine, the
// control group and Slurm allow.
func Memory() int64 {
	limit := memory.Limit()
	megabytes := cmp.Or(slurmFigure("MEM_PER_NODE"), slurmFigure("MEM_PER_CPU")*slurmCores())
	if megabytes > 0 {
		limit = min(limit, int64(megabytes)<<20)
	}
	return limit / 4 * 3
}

func slurmCores() int { return cmp.Or(slurmFigure("CPUS_PER_TASK"), slurmFigure("CPUS_ON_NODE")) }

// slurmFigure is 0 if the variable is unset or makes no sense.
func slurmFigure(name string) int {
	n, err := strconv.ParseUint(os.Getenv("SLURM_"+name), 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}

// inPhase labels work for CPU profiles and execution traces.
func inPhase(ctx context.Context, phase string, work func(context.Context)) {
	defer trace.StartRegion(ctx, phase).End()
	pprof.Do(ctx, pprof.Labels("phase", phase), work)
}
