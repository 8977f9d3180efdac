package learners

import (
	"cmp"
	"math"
)

// Terms are what the bound on one player's regret depends on. They are in
// units of V, the range of the rewards.
type Terms struct {
	// Player, counted from 0, is one of Players.
	Player, Players int
	// Actions counts the player's actions, and AllActions everyone's.
	Actions, AllActions int
	// Step is the player's step times V, and LargestStep the largest of anyone's. 0 means the rule's default.
	Step, LargestStep float64
	// Start is the player's first strategy. Nil means uniform.
	Start []float64
	// Rounds have been played, of a Horizon that is 0 if it was unknown.
	Rounds, Horizon int
	// Weight is the rounds' total weight. If Unweighted, each counts 1 whatever the rule says.
	Weight     float64
	Unweighted bool
}

// Bound is the most cumulative regret that the rule is proven to have, in
// units of V: swap regret for a swap rule. It is +Inf if nothing is proven.
// Only a coupled rule's bound assumes anything of the other players.
func (r Rule) Bound(t Terms) float64 {
	switch {
	case t.Rounds == 0 || t.Actions == 1:
		return 0
	case r.Proof == nil:
		return math.Inf(1)
	}
	return r.Proof(t)
}

func (t Terms) rounds() float64  { return float64(t.Rounds) }
func (t Terms) actions() float64 { return float64(t.Actions) }

// surprise is ln(1/p) for the start's least likely action, which is ln m for a uniform start.
func (t Terms) surprise() float64 {
	if t.Start == nil {
		return math.Log(t.actions())
	}
	least, sum := math.Inf(1), 0.0
	for _, probability := range t.Start {
		least, sum = min(least, probability), sum+probability
	}
	return math.Log(sum / least)
}

// step and largestStep are for the rules whose default is 1/(2nV).
func (t Terms) step() float64        { return cmp.Or(t.Step, 1/(2*float64(t.Players))) }
func (t Terms) largestStep() float64 { return max(t.LargestStep, t.step()) }

// schedule is the last step and a bound on the sum of all, for a rule whose default step is first/sqrt(t).
func (t Terms) schedule(first float64) (last, sum float64) {
	if t.Step != 0 {
		return t.Step, t.Step * t.rounds()
	}
	return first / math.Sqrt(t.rounds()), 2 * first * math.Sqrt(t.rounds())
}

// lastWeight is the weight of the last round, for a rule that weighs round t by t^power.
func (t Terms) lastWeight(power float64) float64 {
	if t.Unweighted {
		return 1
	}
	return math.Pow(t.rounds(), power)
}
