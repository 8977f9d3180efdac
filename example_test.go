package hindsight_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

// In the game of chicken, the best that a trusted adviser can do for the two
// drivers is to rule out the crash and draw evenly from the rest.
func ExampleSolve() {
	chicken, err := hindsight.NewGame([]int{2, 2},
		[]float64{4, 1, 5, 0}, // the first player's payoffs, row by row
		[]float64{4, 5, 1, 0})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	result, err := hindsight.Solve(ctx, chicken, hindsight.Options{Concept: hindsight.CE, Select: hindsight.Welfare})
	if err != nil {
		log.Fatal(err)
	}
	table, err := joint.ToTable(ctx, result.Joint)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.3f pays %.3f\n", result.Status, table.Probabilities, result.Payoffs)
	// Output: met: [0.333 0.333 0.333 0.000] pays [3.333 3.333]
}

// A limit is no error. The answer so far comes with its true gap.
func ExampleSolve_limit() {
	ctx := context.Background()
	g, err := game.Generate(ctx, "zero-sum:actions=100,seed=1")
	if err != nil {
		log.Fatal(err)
	}
	rough, err := hindsight.Solve(ctx, g, hindsight.Options{Rounds: 20})
	if err != nil {
		log.Fatal(err)
	}
	fine, err := hindsight.Solve(ctx, g, hindsight.Options{Warm: rough.Joint})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rough.Status, rough.RelativeGap <= 1e-6)
	fmt.Println(fine.Status, fine.RelativeGap <= 1e-6)
	// Output:
	// round limit false
	// met true
}

// A custom game needs no tensor, only a function for its expected payoffs. Here
// 100 commuters choose between a road, which slows with use, and a train.
func ExampleSolve_customGame() {
	const commuters, road, train = 100, 0, 1
	g, err := game.NewCustom(slices.Repeat([]int{2}, commuters), -commuters, 0, func(rewards, strategies [][]float64) {
		cars := 0.0
		for _, strategy := range strategies {
			cars += strategy[road]
		}
		for i, strategy := range strategies {
			rewards[i][road] = -(cars - strategy[road] + 1)
			rewards[i][train] = -40
		}
	}, game.Names{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := hindsight.Solve(context.Background(), g, hindsight.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: a commute takes %.0f minutes\n", result.Status, -result.Welfare/commuters)
	// Output: met: a commute takes 40 minutes
}

func ExampleLearn() {
	g, err := hindsight.NewGame([]int{3, 2}, []float64{2, -2, 1, -1, -1, 1}, []float64{2, -2, 1, -1, -1, 1})
	if err != nil {
		log.Fatal(err)
	}
	run, err := hindsight.Learn(context.Background(), g, hindsight.LearnOptions{Learner: "omwu", Rounds: 16})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("CCE gap %.4f after %d rounds\n", run.Gap, run.Rounds)
	// Output: CCE gap 0.5117 after 16 rounds
}

// A custom learner turns the strategy just played into the next. This one is fictitious play.
func ExampleLearn_customLearner() {
	fictitious := learners.Custom("fictitious", func(seat learners.Seat) learners.Update {
		totals := make([]float64, seat.Actions)
		return func(x, rewards []float64) {
			for a, reward := range rewards {
				totals[a] += reward
			}
			clear(x)
			x[slices.Index(totals, slices.Max(totals))] = 1
		}
	})
	g, err := hindsight.NewGame([]int{2, 2}, []float64{3, -1, -2, 1}, []float64{-3, 1, 2, -1})
	if err != nil {
		log.Fatal(err)
	}
	run, err := hindsight.Learn(context.Background(), g, hindsight.LearnOptions{Rule: fictitious, Rounds: 100_000, Keep: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", run.Joint.Marginals())
	// Output: [[0.4 0.6] [0.3 0.7]]
}

// Drawing one of the three ties of rock-paper-scissors is a coarse correlated
// equilibrium. It is no correlated one: told rock, a player would choose paper.
func ExampleVerify() {
	g, err := game.Named("rock-paper-scissors")
	if err != nil {
		log.Fatal(err)
	}
	ties := &joint.Sparse{
		Shape:         []int{3, 3},
		Profiles:      [][]int{{0, 0}, {1, 1}, {2, 2}},
		Probabilities: []float64{1. / 3, 1. / 3, 1. / 3},
	}
	c, err := hindsight.Verify(context.Background(), g, ties)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("CCE gap %.2f, CE gap %.2f by swapping to %v\n", c.CCE.Absolute, c.CE.Absolute, c.CE.Players[0].Swaps)
	// Output: CCE gap 0.00, CE gap 1.00 by swapping to [1 2 0]
}

func ExampleRewards() {
	g, err := hindsight.NewGame([]int{2, 3}, []float64{4, 1, 0, 5, 2, 3}, []float64{0, 1, 7, 2, 6, 3})
	if err != nil {
		log.Fatal(err)
	}
	rewards, err := hindsight.Rewards(g, hindsight.Profile{{0.5, 0.5}, {1, 0, 0}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rewards)
	// Output: [[4 5] [1 3.5 5]]
}
