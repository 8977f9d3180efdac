package equilibrium

import (
	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

// learning is self-play. Its answer is the weighted mixture of its rounds, or the last one if that will do alone.
type learning struct {
	rule  learners.Rule
	loop  *dynamics.Loop
	swaps *dynamics.SwapAccount // for a CE
	work  float64               // of a round
	// lastWillDo says that the answer is the last profile.
	lastWillDo bool
}

func (s *search) enterDefaultLearner() *contender {
	if s.over() {
		return nil
	}
	rule, _ := learners.Named([]string{CCE: "prm+", CE: "swap-prm+"}[s.Concept])
	s.Engine.Float32 = false // its noise would be near the default target
	return s.enterLearner(rule)
}

// enterLearner plays a rule's first round. It returns nil if that ends in an error.
func (s *search) enterLearner(rule learners.Rule) *contender {
	l := &learning{rule: rule, work: roundWork(s.game, s.Concept)}
	run := dynamics.Run{Game: s.game, Eta: s.Eta}
	if s.Warm != nil {
		run.Start = s.warmProfile()
	}
	if s.err = rule.CheckMemory(s.game.Actions(), 1); s.err != nil {
		return nil
	}
	config := dynamics.Config{Rule: rule, Rounds: s.Rounds, Engine: s.Engine, Keep: true, OwnRanges: true}
	if l.loop, s.err = dynamics.NewLoop(config, run); s.err != nil {
		return nil
	}
	if s.Concept == CE {
		if l.swaps, s.err = l.loop.NewSwapAccount(0); s.err != nil {
			return nil
		}
	}
	c := s.enter(l)
	s.step(c)
	return c
}

// roundWork is the work of a round of the default learner. For a CE it solves a Markov chain for each player.
func roundWork(g game.Game, concept Concept) float64 {
	work := callWork(g)
	if concept == CE {
		for _, m := range g.Actions() {
			work += float64(m) * float64(m) * (20 + float64(m)/8)
		}
	}
	return work
}

func (l *learning) name() string { return l.rule.Name }

func (l *learning) step(s *search) (work, gap float64) {
	before := l.loop.OracleCalls()
	l.loop.Step()
	s.calls += l.loop.OracleCalls() - before
	if l.swaps == nil {
		gap = l.loop.RelativeGap(0)
	} else {
		l.swaps.Add()
		_, gap = l.swaps.Gap()
	}
	last := l.loop.LastRelativeGap(0)
	if l.lastWillDo = last <= s.target; l.lastWillDo {
		gap = last
	}
	return l.work, gap
}

func (l *learning) submit(s *search) {
	if l.lastWillDo {
		s.offer(l.name(), joint.Product(l.loop.Layout().Get(l.loop.Round().Strategies, 0)))
	} else {
		s.offer(l.name(), l.loop.Joint(0))
	}
}
