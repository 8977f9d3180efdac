package paper

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/plots"
)

// What docs/plots.md says of the figures, in a smaller game.
func TestFiguresShowWhatTheDocsSay(t *testing.T) {
	if testing.Short() {
		t.Skip("the learners part ways only after many rounds")
	}
	g, err := game.Generate(t.Context(), "random:players=4,actions=3")
	if err != nil {
		t.Fatal(err)
	}
	done := 0.0
	figures, err := Experiment{Game: g, Rounds: 30_000, Starts: 3, Progress: func(share float64) { done = share }}.Run(t.Context())
	if err != nil || done != 1 {
		t.Fatal(err, done)
	}
	last := func(values []float64) float64 { return values[len(values)-1] }
	first, second, third := figures.Panels[0].(plots.Lines).Series, figures.Panels[1].(plots.Lines).Series, figures.Panels[2].(plots.Lines).Series

	cmwu, timid := first[0], first[1]
	if last(cmwu.X) != 2000 || last(timid.X) != 2000 || !(last(cmwu.Y) < last(timid.Y)/2) {
		t.Errorf("cmwu has regret %v over %v iterates, omwu %v over %v", last(cmwu.Y), last(cmwu.X), last(timid.Y), last(timid.X))
	}
	for i, s := range second {
		// With 4 players the proof covers steps below 2/3.
		if s.Unproven != (i > 2) || !s.Unproven && !(slices.Max(s.High) <= s.Bound.Y[0]) {
			t.Errorf("%s reaches %v; bound %v, unproven %v", s.Name, slices.Max(s.High), s.Bound.Y, s.Unproven)
		}
	}
	for _, s := range third {
		if !(math.Abs(s.Low[0]-third[0].Low[0]) < 1e-12) {
			t.Errorf("%s began with the gap %v, cmwu with %v", s.Name, s.Low[0], third[0].Low[0])
		}
	}
	for _, s := range third[2:] {
		if !(last(s.Y) < last(third[0].Y)/5) {
			t.Errorf("%s ends with the gap %v, cmwu with %v", s.Name, last(s.Y), last(third[0].Y))
		}
	}
}
