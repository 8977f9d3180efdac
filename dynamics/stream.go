package dynamics

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/seeded"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
	"github.com/hindsight/hindsight/tensor"
)

// A Stream is one learner facing losses that arrive a round at a time: read its
// [Stream.Strategy] or [Stream.Action], then [Stream.Reveal] the losses. It
// commits to each round before it is told anything of it, and its memory does
// not grow. It is for one goroutine at a time.
type Stream struct {
	config  StreamConfig
	layout  *kernel.Layout
	learner learners.Learner
	round   learners.Round
	// odds is the round's strategy; for a bandit, round.Strategies is only the action drawn.
	odds   []float64
	bandit bool
	action int
	random seeded.Stream

	// scale is of the losses allowed. If the range is open, widest is the widest that a round has had.
	scale  game.Scale
	open   bool
	widest float64

	rounds            int
	partial           bool
	loss, sampledLoss float64
	// In working units: each action's regret, and what the draws have lost beyond the strategies.
	regrets []float64
	badLuck float64
}

// NewStream prepares a learner for its first round.
func NewStream(config StreamConfig) (*Stream, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	config.Start = slices.Clone(config.Start)
	layout := config.Engine.Layout([]int{config.Actions}, 1)
	s := &Stream{
		config: config, layout: layout, regrets: layout.New(),
		round:  learners.Round{Strategies: layout.New(), Rewards: layout.New(), Regrets: layout.New()},
		random: seeded.New(config.Seed, drawStream),
		scale:  tensor.NewScale(0, 1),
	}
	if config.Min != config.Max {
		s.scale = tensor.NewScale(config.Min, config.Max)
	}
	s.learner, s.odds = config.Rule.New(config.setup(layout, s.scale, s.round.Strategies)), s.round.Strategies
	if bandit, ok := s.learner.(learners.Bandit); ok {
		s.bandit, s.odds = true, bandit.Odds()
	}
	// A rule without a proof is a custom one, which may rely on the range that it was told.
	ownStep := config.Eta > 0 && !s.bandit && config.Rule.Proof != nil
	if config.Min == config.Max && (config.Rule.ScaleFree || ownStep) {
		s.open, s.scale = true, game.Scale{Min: -openLimit, Max: openLimit, Unit: 1}
	}
	s.propose()
	return s, nil
}

const (
	// openLimit bounds the losses of an open range, so that no step times their sum overflows.
	openLimit = 1e100
	// One seed serves the draws and the adversary, in streams of their own.
	drawStream, adversaryStream = 1, 2
)

func (s *Stream) propose() {
	s.learner.Propose(s.round.Strategies)
	if s.bandit {
		s.action = slices.Index(s.round.Strategies, 1)
	} else {
		s.action = learners.Draw(s.random.Uniform(), s.Strategy(), 1)
	}
}

// Strategy is the coming round's probability of each action. It must not be changed, and lasts until the round is revealed.
func (s *Stream) Strategy() []float64 { return s.odds[:s.config.Actions:s.config.Actions] }

// Action is the coming round's draw from [Stream.Strategy].
func (s *Stream) Action() int { return s.action }

// Rounds is the number of rounds played.
func (s *Stream) Rounds() int { return s.rounds }

// Reveal ends the round with every action's loss; a bandit rule is shown only
// the drawn action's. Losses that are refused leave the stream as it was.
func (s *Stream) Reveal(losses []float64) error {
	if len(losses) != s.config.Actions {
		return fault.Input("%d numbers for %d actions", len(losses), s.config.Actions)
	}
	set := s.layout.Set()
	lo, hi := set.MinMax(losses)
	if !s.allows(lo) || !s.allows(hi) {
		action := slices.IndexFunc(losses, func(loss float64) bool { return !s.allows(loss) })
		return s.refuse(action, losses[action])
	}
	scale := s.scale
	if s.open {
		// Regrets ignore a shift, so each round can have its own.
		s.widest, scale.Offset = max(s.widest, hi-lo), tensor.NewScale(lo, hi).Offset
	}
	rewards := s.round.Rewards[:len(losses)]
	if scale.Offset == 0 && scale.Unit == 1 {
		set.Scale(rewards, s.config.sign(), losses)
	} else {
		for a, loss := range losses {
			rewards[a] = s.config.sign() * scale.Working(loss)
		}
	}
	s.layout.Center(s.round.Regrets, s.round.Rewards, s.odds)
	set.Add(s.regrets, s.regrets, s.round.Regrets)
	s.badLuck -= s.round.Regrets[s.action]
	s.endRound(set.Dot(s.Strategy(), losses), losses[s.action])
	return nil
}

// RevealDrawn ends a bandit rule's round when only the loss of [Stream.Action]
// is known. From then on the regret is unknown too.
func (s *Stream) RevealDrawn(loss float64) error {
	switch {
	case !s.bandit:
		return fault.Input("%s needs the loss of every action", s.config.Rule.Name)
	case !s.allows(loss):
		return s.refuse(s.action, loss)
	}
	s.partial = true
	s.round.Rewards[s.action] = s.config.sign() * s.scale.Working(loss)
	s.endRound(loss, loss)
	return nil
}

func (s *Stream) endRound(loss, sampledLoss float64) {
	s.rounds++
	s.loss, s.sampledLoss = s.loss+loss, s.sampledLoss+sampledLoss
	s.learner.Observe(&s.round)
	s.propose()
}

func (s *Stream) allows(loss float64) bool { return loss >= s.scale.Min && loss <= s.scale.Max }

func (s *Stream) refuse(action int, loss float64) error {
	return fault.Input("%w", &RangeError{Action: action, Value: loss, Min: s.scale.Min, Max: s.scale.Max})
}

// An Account is how a [Stream] has done so far, summed over its rounds, which all count alike.
type Account struct {
	Rounds int
	// Loss is the expected loss of the strategies, and SampledLoss that of the
	// actions drawn. With [StreamConfig.Rewards] they are the rewards.
	Loss, SampledLoss float64
	// Best is the best action in hindsight. Regret and SampledRegret are how much better it would have done.
	Best                  int
	Regret, SampledRegret float64
	// Bound is the most regret that the rule is proven to have, or +Inf. See also the rule's Caveat.
	Bound float64
	// Partial says that some round revealed one loss only. Best and the regrets
	// are then 0, and that round's part of Loss is the sampled one.
	Partial bool
}

// Account reads the stream's accounts.
func (s *Stream) Account() Account {
	saturate := func(x float64) float64 { return max(-math.MaxFloat64, min(x, math.MaxFloat64)) }
	a := Account{Rounds: s.rounds, Loss: saturate(s.loss), SampledLoss: saturate(s.sampledLoss), Bound: s.bound(), Partial: s.partial}
	if !s.partial {
		regret, best := s.layout.Max(s.regrets, 0, 0)
		a.Best, a.Regret, a.SampledRegret = best, s.scale.Gain(regret), s.scale.Gain(regret+s.badLuck)
	}
	return a
}

func (s *Stream) bound() float64 {
	span := s.scale.Span()
	if s.open {
		span = s.widest
	}
	if span == 0 {
		return 0
	}
	c := &s.config
	return span * c.Rule.Bound(learners.Terms{
		Players: 1, Actions: c.Actions, AllActions: c.Actions, Step: relativeStep(c.Eta, span), Start: c.Start,
		Rounds: s.rounds, Horizon: c.Rounds, Weight: float64(s.rounds), Unweighted: true,
	})
}
