package learners_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// The first player of matching pennies moves a tenth of the way to a best reply each round, and the second follows rm.
func ExampleCustom() {
	inertia := learners.Custom("inertia", func(learners.Seat) learners.Update {
		return func(x, rewards []float64) {
			x[slices.Index(rewards, slices.Max(rewards))] += 1.0 / 9
		}
	})
	rm, _ := learners.Named("rm")
	both, _ := learners.Mixed(inertia, rm)
	pennies, _ := game.Named("matching-pennies")
	run := dynamics.Run{Game: pennies, Start: game.Profile{{0, 1}, {1, 0}}}
	results, err := dynamics.Play(context.Background(), dynamics.Config{Rule: both, Rounds: 3}, dynamics.Options{}, run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", results[0].Last)
	// Output: [[0.19 0.81] [1.00 0.00]]
}
