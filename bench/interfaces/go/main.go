// This program times one job through the Go API, for table.py, which says what its arguments are.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	data, job := must(os.ReadFile(os.Args[1])), os.Args[2]
	budget := must(strconv.ParseFloat(os.Args[3], 64))
	var actions []int
	for _, m := range os.Args[4:] {
		actions = append(actions, must(strconv.Atoi(m)))
	}
	values := unsafe.Slice((*float64)(unsafe.Pointer(&data[0])), len(data)/8)
	games := slices.Collect(slices.Chunk(slices.Collect(slices.Chunk(values, int(game.CountProfiles(actions)))), len(actions)))
	work := newJob(job, actions, games)
	best := time.Duration(1 << 62)
	for began := time.Now(); time.Since(began).Seconds() < budget; {
		start := time.Now()
		work()
		best = min(best, time.Since(start))
	}
	fmt.Println(best.Seconds())
}

func newJob(job string, actions []int, games [][][]float64) func() {
	ctx, engine := context.Background(), hindsight.Engine{Threads: 1}
	options := hindsight.Options{Engine: engine}
	each := func(work func(hindsight.Game)) func() {
		return func() {
			for _, payoffs := range games {
				work(must(hindsight.NewGame(actions, payoffs...)))
			}
		}
	}
	switch job {
	case "rewards":
		layout := engine.Layout(actions, 1)
		oracle, x, v := must(hindsight.NewGame(actions, games[0]...)).NewOracle(layout, engine), layout.New(), layout.New()
		layout.Put(x, 0, game.UniformProfile(actions))
		return func() {
			for range games {
				oracle.Rewards(v, x)
			}
		}
	case "learn":
		return each(func(g hindsight.Game) {
			must(hindsight.Learn(ctx, g, hindsight.LearnOptions{Learner: "omwu", Rounds: 1000, Engine: engine}))
		})
	case "verify":
		uniform := must(joint.ToTable(ctx, joint.Product(game.UniformProfile(actions))))
		return each(func(g hindsight.Game) { must(joint.Verify(ctx, g, uniform, engine)) })
	case "many":
		return func() {
			var all []hindsight.Game
			each(func(g hindsight.Game) { all = append(all, g) })()
			must(hindsight.SolveMany(ctx, all, options))
		}
	}
	concept, selection, _ := strings.Cut(job, "-")
	options.Concept, options.Select = must(equilibrium.ParseConcept(concept)), must(equilibrium.ParseSelection(selection))
	return each(func(g hindsight.Game) { must(hindsight.Solve(ctx, g, options)) })
}
