package learners

import (
	"math"

	"github.com/hindsight/hindsight/internal/seeded"
)

// A Bandit is a learner that proposes one action, drawn at random, and looks at that action's reward alone.
type Bandit interface {
	Learner
	// Odds holds the strategies that the last proposal was drawn from. It must not be changed.
	Odds() []float64
}

// exp3 is mwu on estimated losses: the drawn action's loss over its
// probability, and 0 for the rest. exp3-ix adds half the step to that
// probability, which bounds the estimates and so the bad luck.
type exp3 struct {
	*mwu
	odds []float64
	arms []arm
}

// An arm is one player's draw in one run.
type arm struct {
	player, lane int
	random       seeded.Stream
	drawn        int // its index in the layout
	best         float64
	// exp3-ix adds constant + shrinking / sqrt(t) to the probability.
	constant, shrinking float64
}

func banditStep(actions float64) float64 { return math.Sqrt(math.Log(actions) / actions) }

func newExp3(s Setup) Learner { return newBandit(s) }

func newExp3IX(s Setup) Learner {
	b := newBandit(s)
	for i := range b.arms {
		a := &b.arms[i]
		if eta := s.Eta(a.player, a.lane); eta != 0 {
			a.constant = eta * s.Span(a.player, a.lane) / 2
		} else {
			a.shrinking = banditStep(float64(s.Layout.Sizes()[a.player])) / 2
		}
	}
	return b
}

func newBandit(s Setup) *exp3 {
	b := &exp3{mwu: newShrinking(s, banditStep), odds: s.Layout.New()}
	b.arms = make([]arm, 0, len(s.Layout.Sizes())*s.Layout.Lanes())
	for player := range s.Layout.Sizes() {
		for lane := range s.Layout.Lanes() {
			b.arms = append(b.arms, arm{player: player, lane: lane, random: s.random(player, lane), best: s.Best(player, lane)})
		}
	}
	return b
}

func (b *exp3) Odds() []float64 { return b.odds }

func (b *exp3) Propose(x []float64) Move {
	b.mwu.Propose(b.odds)
	clear(x)
	for i := range b.arms {
		a := &b.arms[i]
		action := Draw(a.random.Uniform(), b.layout.Segment(b.odds, a.player)[a.lane:], b.layout.Lanes())
		a.drawn = b.layout.Index(a.player, action, a.lane)
		x[a.drawn] = 1
	}
	return Fresh
}

func (b *exp3) Observe(round *Round) []float64 {
	decay := 1 / math.Sqrt(b.round)
	for i := range b.arms {
		a := &b.arms[i]
		loss := a.best - round.Rewards[a.drawn]
		b.regrets[a.drawn] -= loss / (b.odds[a.drawn] + a.constant + a.shrinking*decay)
	}
	return b.advance()
}

// Draw turns a uniform draw from [0, 1) into an action of a strategy whose
// probabilities are stride apart. It never picks one of probability 0.
func Draw(uniform float64, strategy []float64, stride int) int {
	left, action := uniform, 0
	// Passing over eight at a time spares the wait for each subtraction.
	for ; stride == 1 && action+8 < len(strategy); action += 8 {
		p := strategy[action:][:8]
		sum := (p[0] + p[1]) + (p[2] + p[3]) + ((p[4] + p[5]) + (p[6] + p[7]))
		if sum > left {
			break
		}
		left -= sum
	}
	for at := action; at < len(strategy); at += stride {
		if left -= strategy[at]; left < 0 {
			return action
		}
		action++
	}
	// Rounding left the sum short of 1.
	for action--; action > 0 && strategy[action*stride] == 0; {
		action--
	}
	return action
}

const (
	exp3Caveat   = "on average over the draws, against losses fixed in advance"
	exp3IXCaveat = "for the actions drawn, with probability 0.95"
	exp3IXRisk   = 0.05
)

func exp3Bound(t Terms) float64 {
	if t.Players > 1 { // other players react to the draws
		return math.Inf(1)
	}
	last, sum := t.schedule(banditStep(t.actions()))
	return t.surprise()/last + t.actions()*sum/2
}

func exp3IXBound(t Terms) float64 {
	last, sum := t.schedule(banditStep(t.actions()))
	luck := math.Log(2 / exp3IXRisk)
	return (t.surprise()+math.Log(t.actions())+luck)/last + t.actions()*sum + luck
}
