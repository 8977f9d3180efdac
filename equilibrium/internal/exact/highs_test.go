package exact

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

var python = flag.String("peers", "", "a Python with the libraries of bench/peers")

func TestOptimaMatchHiGHS(t *testing.T) {
	if *python == "" {
		t.Skip("needs -peers")
	}
	type question struct {
		table
		Weights []float64
	}
	var questions []question
	for seed := range sampleSize() {
		// Welfare is constant in a zero-sum game, so half of the games get other weights.
		q, r := question{table: degenerate(seed, 400)}, rand.New(rand.NewPCG(seed, 6))
		for range q.Actions {
			q.Weights = append(q.Weights, float64(1-int(seed/2%2)*r.IntN(3)))
		}
		questions = append(questions, q)
	}
	path := filepath.Join(t.TempDir(), "games.json")
	if data, err := json.Marshal(questions); err != nil || os.WriteFile(path, data, 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	cmd := exec.CommandContext(t.Context(), *python, "-m", "peers", "optima", "--games", path)
	cmd.Dir, cmd.Stderr = "../../../bench", os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers, worst := json.NewDecoder(bytes.NewReader(output)), 0.0
	for seed, q := range questions {
		var want struct{ Values [2]float64 }
		if err := answers.Decode(&want); err != nil {
			t.Fatal(err)
		}
		for _, concept := range concepts {
			g := q.dense(t)
			got, err := New(g, concept, kernel.Best()).Maximize(t.Context(), Objective{Weights: q.Weights})
			miss := math.Abs(got.Value-want.Values[concept]) / game.Span(g)
			if worst = max(worst, miss); err != nil || !(miss <= 1e-7) {
				t.Errorf("seed %d, concept %d: %v, but HiGHS has %v; %v", seed, concept, got.Value, want.Values[concept], err)
			}
		}
	}
	t.Logf("over %d games the largest difference is %.2g of the payoff range", len(questions), worst)
}
