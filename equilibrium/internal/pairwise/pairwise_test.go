package pairwise

import (
	"math"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
)

func modelOf(t *testing.T, spec string, set *kernel.Set) *Model {
	t.Helper()
	g, err := game.Generate(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	dense, ok := g.(*game.Dense)
	switch {
	case !ok:
		polymatrix := g.(*game.Polymatrix)
		return FromEdges(polymatrix, polymatrix.Edges(), set)
	case Rivals(dense):
		return FromTensor(dense, set)
	}
	return nil
}

func TestOtherGamesAreNotTakenForRivals(t *testing.T) {
	for _, spec := range []string{"random", "identical", "covariant:correlation=-0.999", "zero-sum:players=3", "polymatrix:players=9,degree=2"} {
		if modelOf(t, spec, kernel.Best()) != nil {
			t.Error(spec)
		}
	}
}

func TestModelFollowsTheGame(t *testing.T) {
	for _, set := range kernel.Supported() {
		for _, spec := range []string{
			"zero-sum:actions=70x19", "all-pay:decline=0.2", "zero-sum-polymatrix:actions=3x1x9x4", "polymatrix:actions=3x2x9x4x1x5,degree=2,zero-sum=true",
		} {
			model := modelOf(t, spec, set)
			if model == nil {
				t.Fatalf("%s is not taken for rivals", spec)
			}
			play := NewPlay(model, game.UniformProfile(model.game.Actions()))
			first := play.Gap()
			for range 200 {
				play.Step()
			}
			c, err := joint.VerifyCCE(t.Context(), model.game, joint.Product(play.Profile()), game.Engine{})
			if err != nil {
				t.Fatal(err)
			}
			if gap := c.CCE.Relative; math.Abs(gap-play.Gap()) > 1e-6 || gap > first/20 {
				t.Errorf("%s, %s: from %g to %g, and by the model to %g", set.Name(), spec, first, gap, play.Gap())
			}
			if play.Correct(game.Engine{Kernel: set}); math.Abs(c.CCE.Relative-play.Gap()) > 1e-14 {
				t.Errorf("%s, %s: the gap is %g, and corrected to %g", set.Name(), spec, c.CCE.Relative, play.Gap())
			}
		}
	}
}
