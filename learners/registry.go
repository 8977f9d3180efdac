package learners

import (
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
)

// A Rule is a kind of learner.
type Rule struct {
	Name    string
	Summary string
	New     func(Setup) Learner
	// Stepped rules take a step size.
	Stepped bool
	// Coupled rules need every player of a run to follow them.
	Coupled bool
	// Swap rules have no swap regret, and so find correlated equilibria.
	Swap bool
	// Players is the number of players that a [Mixed] rule is for; 0 means any.
	Players int
}

// All lists the built-in rules.
func All() []Rule {
	return []Rule{
		{Name: "mwu", Summary: "multiplicative weights", New: newMWU, Stepped: true},
		{Name: "omwu", Summary: "optimistic multiplicative weights", New: newOMWU, Stepped: true},
		{Name: "cmwu", Summary: "clairvoyant multiplicative weights", New: newCMWU, Stepped: true, Coupled: true},
		{Name: "cmwu-anytime", Summary: "cmwu with no fixed horizon", New: newAnytimeCMWU, Stepped: true, Coupled: true},
		{Name: "cmwu-adaptive", Summary: "cmwu that finds its own step", New: newAdaptiveCMWU, Coupled: true},
		{Name: "rm", Summary: "regret matching", New: newRM},
		{Name: "rm+", Summary: "regret matching that forgets negative regret", New: newRMPlus},
		{Name: "prm+", Summary: "predictive rm+", New: newPRMPlus},
	}
}

// Named finds a built-in rule, whatever the letter case.
func Named(name string) (Rule, error) {
	rules := All()
	for _, rule := range rules {
		if strings.EqualFold(rule.Name, strings.TrimSpace(name)) {
			return rule, nil
		}
	}
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.Name
	}
	return Rule{}, fault.Input("unknown learner %q; choose from %s", name, strings.Join(names, ", "))
}
