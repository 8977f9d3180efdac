package dynamics_test

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

func TestSwapAccountAgreesWithTheChecker(t *testing.T) {
	g, err := game.Generate(t.Context(), "integer:actions=3x5x2,seed=2")
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range learners.All() {
		runs := []dynamics.Run{{Game: g}, {Game: g, Start: game.RandomProfile(g.Actions(), 1, 1)}}
		loop, err := dynamics.NewLoop(dynamics.Config{Rule: rule, Rounds: 30, Keep: true}, runs...)
		if err != nil {
			t.Fatal(err)
		}
		account, err := loop.NewSwapAccount(1)
		if err != nil {
			t.Fatal(err)
		}
		for round := range 30 {
			loop.Step()
			account.Add()
			c, err := joint.VerifyCE(t.Context(), g, loop.Joint(1), game.Engine{})
			if err != nil {
				t.Fatal(err)
			}
			if gap, relative := account.Gap(); math.Abs(gap-c.CE.Absolute) > 1e-11 || math.Abs(relative-c.CE.Relative) > 1e-13 {
				t.Fatalf("%s, round %d: the account says %g, and the checker %g", rule.Name, round+1, gap, c.CE.Absolute)
			}
		}
	}
}
