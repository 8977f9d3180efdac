package hindsight_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"sync"
	"testing"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/learners"
)

// Each game is used first by many goroutines at once, while its lazy copies are being made. Run with -race.
func TestOneGameServesManyGoroutines(t *testing.T) {
	for _, spec := range []string{"integer:players=3,actions=12", "zero-sum:actions=40", "polymatrix:players=12,actions=3", "congestion:players=8,actions=3"} {
		g, err := game.Generate(t.Context(), spec)
		if err != nil {
			t.Fatal(err)
		}
		use := func() []any {
			result, err1 := hindsight.Solve(t.Context(), g, hindsight.Options{Eps: 1e-3})
			run, err2 := hindsight.Learn(t.Context(), g, hindsight.LearnOptions{Learner: "omwu", Rounds: 200, Keep: true})
			certificate, err3 := hindsight.Verify(t.Context(), g, run.Joint)
			rewards, err4 := hindsight.Rewards(g, result.Marginals)
			if err := errors.Join(err1, err2, err3, err4); err != nil {
				t.Error(err)
			}
			return []any{result, run, certificate, rewards}
		}
		var group sync.WaitGroup
		outcomes := make([][]any, 4)
		for i := range outcomes {
			group.Go(func() { outcomes[i] = use() })
		}
		group.Wait()
		alone := use()
		for i, outcome := range outcomes {
			if !reflect.DeepEqual(outcome, alone) {
				t.Errorf("%s: goroutine %d got another answer", spec, i)
			}
		}
	}
}

func TestBadInputIsErrInput(t *testing.T) {
	g, err := game.Named("traffic")
	if err != nil {
		t.Fatal(err)
	}
	errorOf := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"short payoffs":     errorOf(hindsight.NewGame([]int{2, 2}, []float64{1, 2, 3, 4}, []float64{1})),
		"no game to solve":  errorOf(hindsight.Solve(t.Context(), nil, hindsight.Options{})),
		"no game to learn":  errorOf(hindsight.Learn(t.Context(), nil, hindsight.LearnOptions{Learner: "rm", Rounds: 1})),
		"no game to verify": errorOf(hindsight.Verify(t.Context(), nil, nil)),
		"no game to reward": errorOf(hindsight.Rewards(nil, nil)),
		"no distribution":   errorOf(hindsight.Verify(t.Context(), g, nil)),
		"no learner":        errorOf(hindsight.Learn(t.Context(), g, hindsight.LearnOptions{Rounds: 1})),
		"unknown learner":   errorOf(hindsight.Learn(t.Context(), g, hindsight.LearnOptions{Learner: "oracle", Rounds: 1})),
		"two learners":      errorOf(hindsight.Learn(t.Context(), g, hindsight.LearnOptions{Learner: "rm", Rule: learners.All()[0], Rounds: 1})),
		"no rounds":         errorOf(hindsight.Learn(t.Context(), g, hindsight.LearnOptions{Learner: "rm"})),
		"no probabilities":  errorOf(hindsight.Rewards(g, hindsight.Profile{{1, 1}, {1, 0}})),
	} {
		if !errors.Is(err, hindsight.ErrInput) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}

func TestProgramInTheManual(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	page, err := os.ReadFile(filepath.Join("docs", "go.md"))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```.*?```text\n(.*?)```").FindSubmatch(page)
	if blocks == nil {
		t.Fatal("the page has no program and output")
	}
	program := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(program, blocks[1], 0o600); err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), "go", "run", program).CombinedOutput(); err != nil || string(output) != string(blocks[2]) {
		t.Errorf("got %q, error %v; the page says %q", output, err, blocks[2])
	}
}
