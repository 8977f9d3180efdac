package dynamics

import (
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

// A Loop is a batch of self-play runs, advanced a round at a time by its
// caller. [Play] drives one to its end. It is for one goroutine at a time.
type Loop struct {
	games   []game.Game
	layout  *kernel.Layout
	oracle  game.Oracle
	learner learners.Learner

	round learners.Round
	// outcome is the round's regrets and then its rewards; totals is their weighted sum over the rounds.
	outcome, totals []float64
	// A run's total weight is sharedWeight plus its own.
	sharedWeight  float64
	ownWeights    []float64
	lastWeights   []float64
	rounds, calls int
	recorders     []*joint.Recorder
}

// NewLoop prepares runs to be played side by side, which is much faster than
// one after another. A run's last bits may depend on its companions.
func NewLoop(config Config, runs ...Run) (*Loop, error) {
	if err := config.checkBatch(runs); err != nil {
		return nil, err
	}
	layout := config.Engine.Layout(runs[0].Game.Actions(), len(runs))
	if err := config.Rule.CheckMemory(layout.Sizes(), layout.Lanes()); err != nil {
		return nil, err
	}
	size := layout.Len()
	state := kernel.Aligned[float64](5*size + layout.Lanes())
	l := &Loop{
		games:      make([]game.Game, len(runs)),
		layout:     layout,
		round:      learners.Round{Strategies: state[:size], Regrets: state[size : 2*size], Rewards: state[2*size : 3*size]},
		outcome:    state[size : 3*size],
		totals:     state[3*size : 5*size],
		ownWeights: state[5*size:],
	}
	for lane, run := range runs {
		l.games[lane] = run.Game
		if config.Keep {
			l.recorders = append(l.recorders, joint.NewRecorder(layout, lane).For(run.Game))
		}
	}
	l.oracle = game.NewBatchOracle(layout, l.games, config.Engine)
	for spare := len(runs); spare < layout.Lanes(); spare++ {
		l.retire(spare)
	}
	l.learner = config.Rule.New(config.setup(layout, runs, l.round.Strategies))
	return l, nil
}

// Step plays one round of every run.
func (l *Loop) Step() {
	round := &l.round
	move := l.learner.Propose(round.Strategies)
	if move == learners.Fresh {
		l.oracle.Rewards(round.Rewards, round.Strategies)
		l.layout.Center(round.Regrets, round.Rewards, round.Strategies)
	}
	if move != learners.Repeat {
		l.calls++
	}
	l.rounds++
	l.account(l.learner.Observe(round))
}

func (l *Loop) account(weights []float64) {
	l.lastWeights = weights
	set := l.layout.Set()
	switch {
	case len(weights) > 1:
		set.Add(l.ownWeights, l.ownWeights, weights)
		for at := 0; at < len(l.totals); at += len(weights) {
			totals := l.totals[at:][:len(weights)]
			set.MulAdd(totals, totals, weights, l.outcome[at:][:len(weights)])
		}
	case weights[0] > 0:
		l.sharedWeight += weights[0]
		set.AddScaled(l.totals, l.totals, weights[0], l.outcome)
	}
	for run, recorder := range l.recorders {
		if weight := l.LastWeight(run); weight > 0 && recorder != nil {
			recorder.Add(weight, l.round.Strategies)
		}
	}
}

// Layout arranges the arrays of [Loop.Round], with a lane for each run.
func (l *Loop) Layout() *kernel.Layout { return l.layout }

// Round is the last round played, in working units. It must not be changed, and the next step overwrites it.
func (l *Loop) Round() *learners.Round { return &l.round }

// Rounds is the number of rounds played.
func (l *Loop) Rounds() int { return l.rounds }

// OracleCalls is the number of times that the rule has asked for rewards.
func (l *Loop) OracleCalls() int { return l.calls }

// LastWeight is the last round's weight in a run's answer.
func (l *Loop) LastWeight(run int) float64 { return l.lastWeights[min(run, len(l.lastWeights)-1)] }
