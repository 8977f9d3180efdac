package learners

import "math"

// How the step, as a multiple of 1/V, responds to an accepted and a rejected round.
const (
	adaptiveGrowth  = 1.1
	adaptiveShrink  = 0.7
	adaptiveCeiling = 1e9
)

// adaptiveCMWU takes a clairvoyant step as soon as the potential ln E[exp S]
// of every player shows that it was clairvoyant enough. A round's weight is its
// step times V, and the CCE gap is at most V (ln m + 1) over the total weight.
type adaptiveCMWU struct {
	exponential
	floor     float64
	unitStep  []float64
	trial     []float64
	trialPlay []float64
	runs      []adaptiveRun
	weights   []float64
}

type adaptiveRun struct {
	step     float64
	accepted float64
	rejected bool
}

func newAdaptiveCMWU(s Setup) Learner {
	a := &adaptiveCMWU{
		exponential: newExponential(s, s.perSpan),
		floor:       1 / (2 * float64(s.Players)),
		unitStep:    s.spread(s.perSpan),
		trial:       s.Layout.New(),
		trialPlay:   s.Layout.New(),
		runs:        make([]adaptiveRun, s.Layout.Lanes()),
		weights:     make([]float64, s.Layout.Lanes()),
	}
	for lane := range a.runs {
		a.runs[lane].step = 1
	}
	return a
}

func (a *adaptiveCMWU) Observe(round *Round) []float64 {
	a.set.MulAdd(a.trial, a.settled, a.step, round.Regrets)
	a.layout.Softmax(a.trialPlay, a.trial)
	for lane := range a.runs {
		a.weights[lane] = 0
		run := &a.runs[lane]
		if !a.potentialsWithin((run.accepted+1)/(run.accepted+2), lane) {
			run.step, run.rejected = max(adaptiveShrink*run.step, a.floor), true
			continue
		}
		a.weights[lane] = run.step
		for i := lane; i < len(a.trial); i += len(a.runs) {
			a.settled[i] = a.trial[i]
		}
		if !run.rejected {
			run.step = min(adaptiveGrowth*run.step, adaptiveCeiling)
		}
		run.accepted, run.rejected = run.accepted+1, false
	}
	a.layout.Spread(a.step, func(_, lane int) float64 { return a.runs[lane].step })
	a.set.Mul(a.step, a.step, a.unitStep)
	a.predict(round.Regrets)
	return a.weights
}

func (a *adaptiveCMWU) potentialsWithin(limit float64, lane int) bool {
	for player := range a.layout.Sizes() {
		// Any logit less the log of its probability is the log-sum-exp.
		peak, action := a.layout.Max(a.trial, player, lane)
		if peak-math.Log(a.trialPlay[a.layout.Index(player, action, lane)]) > limit {
			return false
		}
	}
	return true
}

func adaptiveBound(t Terms) float64 { return t.surprise() + 1 }
