package dynamics

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A Standing is how a run has done so far, in the payoffs' own units. The
// run's answer is the weighted mixture of its rounds or, while no round has
// any weight, its last profile.
type Standing struct {
	Rounds      int
	OracleCalls int
	// Weight is the total weight of the rounds.
	Weight float64
	// Regret is each player's cumulative weighted regret.
	Regret []float64
	// Payoffs is each player's expected payoff under the answer.
	Payoffs []float64
	// Gap is the answer's CCE gap: the greatest regret over Weight. It can be negative.
	Gap float64
	// RelativeGap is the same, with each player's regret taken relative to their own payoff range.
	RelativeGap float64
	// Last is the profile played in the last round, and LastRelativeGap its distance from a Nash equilibrium.
	Last            game.Profile
	LastRelativeGap float64
}

// Standing reads a run's accounts. At least one round must have been played.
func (l *Loop) Standing(run int) Standing {
	players := len(l.layout.Sizes())
	figures := make([]float64, 2*players)
	s := Standing{
		Rounds:      l.rounds,
		OracleCalls: l.calls,
		Weight:      l.weight(run),
		Regret:      figures[:players:players],
		Payoffs:     figures[players:],
		Gap:         math.Inf(-1),
		RelativeGap: l.RelativeGap(run),
		Last:        l.layout.Get(l.round.Strategies, run),

		LastRelativeGap: l.LastRelativeGap(run),
	}
	totals, weight := l.answer(run)
	for player := range players {
		scale := l.games[run].Scale(player)
		regret, action := l.layout.Max(totals, player, run)
		reward := totals[l.layout.Len()+l.layout.Index(player, action, run)]
		s.Payoffs[player] = scale.Payoff((reward - regret) / weight)
		s.Gap = max(s.Gap, scale.Gain(regret/weight))
		if s.Weight > 0 {
			s.Regret[player] = scale.Gain(regret)
		}
	}
	return s
}

// RelativeGap is [Standing.RelativeGap] alone, and allocates nothing.
func (l *Loop) RelativeGap(run int) float64 {
	totals, weight := l.answer(run)
	return l.relativeRegret(totals, run) / weight
}

// LastRelativeGap is the relative gap of a run's last profile on its own: its distance from a Nash equilibrium.
func (l *Loop) LastRelativeGap(run int) float64 { return l.relativeRegret(l.round.Regrets, run) }

// Joint is a run's answer. It needs [Config.Keep], and is nil without.
func (l *Loop) Joint(run int) joint.Distribution {
	switch {
	case l.recorders == nil:
		return nil
	case l.weight(run) == 0:
		last := joint.NewRecorder(l.layout, run)
		last.Add(1, l.round.Strategies)
		return last.Distribution()
	}
	return l.recorders[run].Distribution()
}

// JointIsExact reports whether [Loop.Joint] is the whole weighted mixture, whose gap the accounts give. See [joint.Recorder.Exact].
func (l *Loop) JointIsExact(run int) bool { return l.recorders != nil && l.recorders[run].Exact() }

func (l *Loop) weight(run int) float64 { return l.sharedWeight + l.ownWeights[run] }

// answer returns the summed regrets and rewards of a run's answer, and their weight.
func (l *Loop) answer(run int) (totals []float64, weight float64) {
	if weight := l.weight(run); weight > 0 {
		return l.totals, weight
	}
	return l.outcome, 1
}

func (l *Loop) relativeRegret(regrets []float64, run int) float64 {
	worst := math.Inf(-1)
	for player := range l.layout.Sizes() {
		regret, _ := l.layout.Max(regrets, player, run)
		worst = max(worst, regret/l.games[run].Scale(player).WorkingSpan())
	}
	return worst
}
