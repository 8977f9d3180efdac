package equilibrium

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

// DefaultEps is the gap that [Solve] aims for unless told otherwise.
const DefaultEps = 1e-6

// Options say what [Solve] looks for, and for how long. The zero value asks
// for any coarse correlated equilibrium, to [DefaultEps], without limits.
type Options struct {
	Concept Concept
	// Eps is the gap to reach, relative to each player's own payoff range. 0 means [DefaultEps].
	Eps float64
	// Select picks among the equilibria. All but [Any] need a game whose tensor fits in memory.
	Select Selection
	// Weights, one for each player, and Objective, a value for each pure profile
	// in C order, turn [Welfare] into any linear objective. Given both, their terms add up.
	Weights, Objective []float64
	// Minimize makes [Welfare] pick the least value.
	Minimize bool
	// Slack widens the set that [Entropy] and [Gini] pick from to the
	// distributions with this relative gap. The target is then Slack + Eps.
	Slack float64

	// Learner, if set, is used alone: the answer is the weighted mixture of its
	// rounds, or its last profile if that reaches the target first.
	Learner learners.Rule
	// Eta is the Learner's step, or one for each player, in the payoffs' own units.
	Eta []float64
	// Warm is an earlier answer to start from. It may be for a smaller game,
	// whose actions are taken to be the first actions of this one.
	Warm joint.Distribution

	// Rounds, if positive, limits the steps of the search. The pivots of a linear program do not count.
	Rounds int
	// Timeout, if positive, limits the time.
	Timeout time.Duration
	// Progress, if set, is called on the caller's goroutine between the steps
	// of the search. A linear program or a selection is one step, however long.
	Progress func(Progress)

	Engine game.Engine
}

// Progress is how far a search has come.
type Progress struct {
	// Method is what is being tried.
	Method      string
	Rounds      int
	OracleCalls int
	// RelativeGap is the least so far, as the search reckons it.
	RelativeGap float64
}

// A Concept is a kind of equilibrium.
type Concept uint8

const (
	// CCE is coarse correlated equilibrium: nobody gains by ignoring the draw and always playing one action.
	CCE Concept = iota
	// CE is correlated equilibrium: nobody gains even by a rule that replaces each action drawn with another.
	CE
)

// Concepts lists the concepts' names, in order.
func Concepts() []string { return []string{"cce", "ce"} }

func (c Concept) String() string { return nameOf(c, Concepts()) }

// ParseConcept reads one of [Concepts].
func ParseConcept(name string) (Concept, error) { return parse[Concept]("concept", name, Concepts()) }

// A Selection says which of a game's equilibria is wanted.
type Selection uint8

const (
	// Any is whichever equilibrium is found first.
	Any Selection = iota
	// Welfare has the greatest sum of expected payoffs.
	Welfare
	// Entropy has the greatest Shannon entropy.
	Entropy
	// Gini has the greatest Gini impurity: the least sum of squared probabilities.
	Gini
)

// Selections lists the selections' names, in order.
func Selections() []string { return []string{"any", "welfare", "entropy", "gini"} }

func (s Selection) String() string { return nameOf(s, Selections()) }

// ParseSelection reads one of [Selections].
func ParseSelection(name string) (Selection, error) {
	return parse[Selection]("selection", name, Selections())
}

func nameOf[T ~uint8](value T, names []string) string {
	if int(value) >= len(names) {
		return "unknown"
	}
	return names[value]
}

func parse[T ~uint8](what, name string, names []string) (T, error) {
	index := slices.Index(names, strings.ToLower(strings.TrimSpace(name)))
	if index < 0 {
		return 0, fault.Input("unknown %s %q; choose from %s", what, name, strings.Join(names, ", "))
	}
	return T(index), nil
}

// Check refuses options that make no sense for any game.
func (o *Options) Check() error {
	named := o.Learner.New != nil
	switch {
	case o.Concept > CE:
		return fault.Input("unknown concept %d", o.Concept)
	case o.Select > Gini:
		return fault.Input("unknown selection %d", o.Select)
	case !(o.Eps >= 0) || math.IsInf(o.Eps, 0):
		return fault.Input("eps is %g; it must be positive and finite", o.Eps)
	case !(o.Slack >= 0) || math.IsInf(o.Slack, 0):
		return fault.Input("the slack is %g; it must be finite and not negative", o.Slack)
	case o.Slack > 0 && o.Select != Entropy && o.Select != Gini:
		return fault.Input("a slack applies only when selecting by entropy or gini")
	case (o.Weights != nil || o.Objective != nil || o.Minimize) && o.Select != Welfare:
		return fault.Input("weights, an objective and minimizing apply only when selecting by welfare")
	case o.Rounds < 0:
		return fault.Input("the number of rounds is %d; it must be positive", o.Rounds)
	case o.Timeout < 0:
		return fault.Input("the timeout is %v; it must be positive", o.Timeout)
	case named && o.Select != Any:
		return fault.Input("a learner cannot select by %v; leave out one or the other", o.Select)
	case !named && len(o.Eta) > 0:
		return fault.Input("a step size needs a learner to take it")
	}
	return nil
}
