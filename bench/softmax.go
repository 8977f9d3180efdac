package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"

	"github.com/hindsight/hindsight/kernel"
)

func softmaxCases(Options) []task {
	var tasks []task
	for _, c := range []struct {
		length int
		target float64
	}{{10, 1}, {100, 2}, {1000, 2}, {100_000, 1}} {
		tasks = append(tasks, softmaxCase(c.length, c.target, (*kernel.Set).Softmax))
	}
	for _, length := range []int{10, 100, 1000, 100_000} {
		tasks = append(tasks, softmaxCase(length, 0, (*kernel.Set).Softmax32))
	}
	return tasks
}

func softmaxCase[F kernel.Float](length int, target float64, softmax func(set *kernel.Set, dst, a []F) (F, F)) task {
	dtype := fmt.Sprintf("%T", F(0))
	return task{fmt.Sprintf("%d of %s", length, dtype), func(ctx context.Context, s *session) (row Row, err error) {
		logits, probabilities := kernel.Aligned[F](length), kernel.Aligned[F](length)
		random := rand.New(rand.NewPCG(s.Seed, 0))
		for i := range logits {
			logits[i] = F(random.NormFloat64())
		}
		set := s.engine.Set()
		row.Seconds = s.seconds(ctx, func(repeats int) {
			for range repeats {
				softmax(set, probabilities, logits)
			}
		})
		peer, err := s.bestPeer(ctx, "softmax", "--lengths", strconv.Itoa(length), "--dtypes", dtype)
		row.Rival = peer.against(row.Seconds, target)
		return row, err
	}}
}
