package equilibrium

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A Status says why a search ended.
type Status string

// With every status but Met, the result is the best answer so far, and its gap is still true.
const (
	// Met says that the answer is what was asked for.
	Met Status = "met"
	// RoundLimit says that [Options.Rounds] ran out.
	RoundLimit Status = "round limit"
	// TimeLimit says that [Options.Timeout] or the context's deadline passed.
	TimeLimit Status = "time limit"
	// Interrupted says that the context was cancelled.
	Interrupted Status = "interrupted"
	// PrecisionLimit says that the target is below what rounding lets the search reach.
	PrecisionLimit Status = "precision limit"
)

// A Result is a joint distribution and its certificate.
type Result struct {
	Status  Status
	Concept Concept
	// Joint is the answer. Every figure below is computed from it, in float64.
	Joint joint.Distribution
	// Gap is the most that any player gains by deviating, in the payoffs' own
	// units. For a CCE it is negative where every deviation loses.
	Gap float64
	// RelativeGap is the same with each player's gain divided by their own payoff range.
	RelativeGap float64
	// Payoffs is each player's expected payoff, and Welfare their sum.
	Payoffs []float64
	Welfare float64
	// Marginals is how often each player plays each action.
	Marginals game.Profile
	// Value is what [Options.Select] measures, and no equilibrium's is better than Bound. Both are 0
	// for [Any], and NaN if a limit came while a game without a tensor was still being written out.
	Value, Bound float64

	// Method names the way the answer was found.
	Method string
	// Exact says that the answer is an equilibrium up to rounding: its relative gap is at most 1e-9.
	// A selected one must also be proven optimal, which [Entropy] and [Gini] only approach.
	Exact bool
	// Rounds counts the steps of the search, and OracleCalls the times that it asked for all
	// reward vectors. Methods that read the tensor directly make no such calls.
	Rounds, OracleCalls int
}

// Met reports whether the answer is what was asked for.
func (r *Result) Met() bool { return r.Status == Met }
