package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hindsight/hindsight/sweep"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "sweep")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := sweep.NewPlan(ctx, sweep.Spec{
		Games:      []string{"random:actions=3"},
		Parameters: map[string][]string{"players": {"2", "3"}},
		GameSeeds:  10,
		Learners:   []string{"prm+"},
		Rounds:     []int{10_000},
		Eps:        1e-2,
	})
	if err != nil {
		log.Fatal(err)
	}
	report, err := plan.Run(ctx, dir, sweep.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, arm := range report.Summary.Arms {
		fmt.Printf("%s: %d of %d runs met the target\n", arm.Game, arm.Met, arm.Runs)
	}
	_ = os.RemoveAll(dir)
	// Output:
	// random:actions=3,players=2: 10 of 10 runs met the target
	// random:actions=3,players=3: 10 of 10 runs met the target
}
