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
	pool  *pool                 // if the rounds are to be reweighted
	work  float64               // of a round
	// lastWillDo says that the answer is the last profile.
	lastWillDo bool
}

func (s *search) enterDefaultLearner(pool *pool) *contender {
	if s.over() {
		return nil
	}
	rule, _ := learners.Named([]string{CCE: "prm+", CE: "swap-prm+"}[s.Concept])
	s.Engine.Float32 = false // its noise would be near the default target
	return s.enterLearner(rule, pool)
}

// enterLearner plays a rule's first round. It returns nil if the rule cannot play this game.
func (s *search) enterLearner(rule learners.Rule, pool *pool) *contender {
	l := &learning{rule: rule, pool: pool, work: roundWork(s.game, s.Concept)}
	run := dynamics.Run{Game: s.game, Eta: s.Eta}
	if s.Warm != nil {
		run.Start = s.warmProfile()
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
	if l.pool != nil {
		l.pool.sample(s, l.loop)
	}
	if l.swaps == nil {
		gap = l.loop.RelativeGap(0)
	} else {
		l.swaps.Add()
		_, gap = l.swaps.Gap()
	}
	last := l.loop.LastRelativeGap(0)
	if l.lastWillDo = last <= s.goal; l.lastWillDo {
		gap = last
	}
	return l.work, gap
}

func (l *learning) submit(s *search) {
	if l.lastWillDo {
		s.offer(l.name(), lastProfile(l.loop))
		return
	}
	d := l.loop.Joint(0)
	if l.vouch(s, d) {
		return
	}
	// A mixture too large for memory has been thinned, which spares its marginals. In a zero-sum game they are enough.
	if s.offer(l.name(), d); s.status != Met && !l.loop.JointIsExact(0) && s.Learner.New == nil {
		s.offer(l.name(), joint.Product(d.Marginals()))
	}
}

// vouch lets a search that is out of time end at once. The checker would need a
// good part of the run's time again for a long mixture, whose gaps are the loop's regrets.
func (l *learning) vouch(s *search, d joint.Distribution) bool {
	const long = 256
	mixture, ok := d.(*joint.Mixture)
	if !ok || len(mixture.Weights) < long || s.ctx.Err() == nil || s.Engine.Float32 || !l.loop.JointIsExact(0) {
		return false
	}
	standing := l.loop.Standing(0)
	if l.swaps != nil {
		standing.Gap, standing.RelativeGap = l.swaps.Gap()
	}
	if standing.RelativeGap <= s.goal {
		return false // only the checker may say that the target is met
	}
	gap := joint.Gap{Absolute: standing.Gap, Relative: standing.RelativeGap}
	s.keep(l.name(), d, &joint.Certificate{CCE: gap, CE: gap, Payoffs: standing.Payoffs, Marginals: d.Marginals()})
	return true
}

func lastProfile(loop *dynamics.Loop) joint.Distribution {
	return joint.Product(loop.Layout().Get(loop.Round().Strategies, 0))
}

// settling waits for prm+ to come to rest, as it tends to in a potential game.
// That is a Nash equilibrium, and so a CE, without the cost of swap regret.
type settling struct {
	loop *dynamics.Loop
	work float64
}

func (s *search) enterSettling() *contender {
	rule, _ := learners.Named("prm+")
	config := dynamics.Config{Rule: rule, Engine: game.Engine{Kernel: s.Engine.Kernel, Threads: s.Engine.Threads}}
	loop, err := dynamics.NewLoop(config, dynamics.Run{Game: s.game, Start: s.warmProfile()})
	if s.err = err; err != nil {
		return nil
	}
	return s.enter(settling{loop, callWork(s.game)})
}

func (settling) name() string { return "prm+" }

func (m settling) step(s *search) (work, gap float64) {
	m.loop.Step()
	s.calls++
	return m.work, m.loop.LastRelativeGap(0)
}

func (m settling) submit(s *search) { s.offer(m.name(), lastProfile(m.loop)) }
