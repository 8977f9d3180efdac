package dynamics

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

// Per range of payoffs, the one step never moves and the other is a pure best
// response. Steps are held between them, so that nothing overflows.
const flattestStep, steepestStep = 1e-200, 1e100

func checkStep(eta float64) error {
	if !(eta > 0) || math.IsInf(eta, 0) {
		return fault.Input("the step size is %g; it must be positive and finite", eta)
	}
	return nil
}

// relativeStep is a step times a range. Here and below, 0 stands for a rule's default and stays 0.
func relativeStep(eta, span float64) float64 {
	if eta == 0 {
		return 0
	}
	return min(max(eta*span, flattestStep), steepestStep)
}

// workingStep converts a step to working units.
func workingStep(eta float64, scale game.Scale) float64 {
	if eta == 0 {
		return 0
	}
	return min(max(eta*scale.Unit, flattestStep/scale.WorkingSpan()), steepestStep/scale.WorkingSpan())
}
