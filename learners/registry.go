package learners

import (
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

// A Rule is a kind of learner.
type Rule struct {
	Name    string
	Summary string
	New     func(Setup) Learner
	// Proof is the formula behind [Rule.Bound], or nil. Caveat says when it holds, if not always.
	Proof  func(Terms) float64
	Caveat string
	// ScaleFree rules need not know the range of the rewards.
	ScaleFree bool
	// Stepped rules take a step size.
	Stepped bool
	// Coupled rules need every player of a run to follow them.
	Coupled bool
	// Swap rules have no swap regret, and so find correlated equilibria.
	Swap bool
	// Players is the number of players that the rule was chosen for; 0 means any.
	Players int
	// Bytes, where it is more than a few vectors, is the memory for one run of a player with that many actions.
	Bytes func(player, actions int) float64
}

// CheckMemory refuses that many runs if the rule's state would not fit in memory.
func (r Rule) CheckMemory(actions []int, runs int) error {
	if r.Bytes == nil {
		return nil
	}
	bytes := 0.0
	for player, m := range actions {
		bytes += r.Bytes(player, m)
	}
	return memory.Check(r.Name, bytes*float64(runs))
}

// All lists the built-in rules.
func All() []Rule {
	return []Rule{
		{Name: "mwu", Summary: "multiplicative weights", New: newMWU, Proof: mwuBound, Stepped: true},
		{Name: "mwu-textbook", Summary: "weights (1-e)^cost, with e = sqrt(ln m / T)", New: newTextbook, Proof: textbookBound},
		{Name: "mwu-doubling", Summary: "mwu-textbook, restarted for horizons 1, 2, 4, ...", New: newDoubling, Proof: doublingBound},
		{Name: "omwu", Summary: "optimistic multiplicative weights", New: newOMWU, Proof: omwuBound, Stepped: true},
		{Name: "cmwu", Summary: "clairvoyant multiplicative weights", New: newCMWU, Proof: cmwuBound, Stepped: true, Coupled: true},
		{Name: "cmwu-anytime", Summary: "cmwu with no fixed horizon", New: newAnytimeCMWU, Proof: anytimeBound, Stepped: true, Coupled: true},
		{Name: "cmwu-adaptive", Summary: "cmwu that finds its own step", New: newAdaptiveCMWU, Proof: adaptiveBound, Coupled: true},
		{Name: "rm", Summary: "regret matching", New: newRM, Proof: rmBound, ScaleFree: true},
		{Name: "rm+", Summary: "regret matching that forgets negative regret", New: newRMPlus, Proof: rmPlusBound, ScaleFree: true},
		{Name: "prm+", Summary: "predictive rm+", New: newPRMPlus, Proof: prmPlusBound, ScaleFree: true},
		{Name: "greedy", Summary: "regret matching with greedy weights", New: newGreedy, Proof: greedyBound, Coupled: true},
		{Name: "swap-omwu", Summary: "omwu against swap regret", New: newSwapOMWU, Proof: swapOMWUBound, Stepped: true, Swap: true, Bytes: swapBytes},
		{Name: "swap-rm", Summary: "regret matching against swap regret", New: newSwapRM, Proof: swapRMBound, ScaleFree: true, Swap: true, Bytes: swapBytes},
		{Name: "swap-prm+", Summary: "prm+ against swap regret", New: newSwapPRMPlus, Proof: swapPRMPlusBound, ScaleFree: true, Swap: true, Bytes: swapBytes},
		{Name: "exp3", Summary: "mwu that sees only the reward of the action drawn", New: newExp3, Proof: exp3Bound, Stepped: true, Caveat: exp3Caveat},
		{Name: "exp3-ix", Summary: "exp3 with implicit exploration", New: newExp3IX, Proof: exp3IXBound, Stepped: true, Caveat: exp3IXCaveat},
		{Name: "ftl", Summary: "follow the leader, which never randomises", New: newFTL, ScaleFree: true},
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
