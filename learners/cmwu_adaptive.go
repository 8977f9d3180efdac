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
	floor                 float64
	unitStep, trial, exps []float64
	runs                  []adaptiveRun
	// steps is each run's step as a multiple of 1/V.
	steps, weights []float64
}

type adaptiveRun struct {
	accepted float64
	// limit is the exponential of the most that a potential may be.
	limit    float64
	rejected bool
}

func newAdaptiveCMWU(s Setup) Learner {
	lanes := s.Layout.Lanes()
	perLane := make([]float64, 2*lanes)
	a := &adaptiveCMWU{
		exponential: newExponential(s, s.perSpan),
		floor:       1 / (2 * float64(s.Players)),
		unitStep:    s.spread(s.perSpan),
		trial:       s.Layout.New(),
		exps:        s.Layout.New(),
		runs:        make([]adaptiveRun, lanes),
		steps:       perLane[:lanes],
		weights:     perLane[lanes:],
	}
	for lane := range a.runs {
		a.steps[lane], a.runs[lane].limit = 1, math.SqrtE
	}
	return a
}

func (a *adaptiveCMWU) Observe(round *Round) []float64 {
	a.set.MulAdd(a.trial, a.settled, a.step, round.Regrets)
	a.set.Exp(a.exps, a.trial)
	lanes := len(a.runs)
	for lane, step := range a.steps {
		run := &a.runs[lane]
		if !a.potentialsWithin(run.limit, lane) {
			a.weights[lane], a.steps[lane], run.rejected = 0, max(adaptiveShrink*step, a.floor), true
			continue
		}
		a.weights[lane] = step
		if lanes == 1 {
			a.settled, a.trial = a.trial, a.settled
		} else {
			for i := lane; i < len(a.trial); i += lanes {
				a.settled[i] = a.trial[i]
			}
		}
		if !run.rejected {
			a.steps[lane] = min(adaptiveGrowth*step, adaptiveCeiling)
		}
		run.accepted++
		run.limit, run.rejected = math.Exp((run.accepted+1)/(run.accepted+2)), false
	}
	if lanes == 1 {
		a.set.Scale(a.step, a.steps[0], a.unitStep)
	} else {
		for at := 0; at < len(a.step); at += lanes {
			a.set.Mul(a.step[at:][:lanes], a.steps, a.unitStep[at:][:lanes])
		}
	}
	a.predict(round.Regrets)
	return a.weights
}

func (a *adaptiveCMWU) potentialsWithin(limit float64, lane int) bool {
	for player := range a.layout.Sizes() {
		exps, sum := a.layout.Segment(a.exps, player), 0.0
		for i := lane; i < len(exps); i += len(a.runs) {
			sum += exps[i]
		}
		if sum > limit {
			return false
		}
	}
	return true
}

func adaptiveBound(t Terms) float64 { return t.surprise() + 1 }
