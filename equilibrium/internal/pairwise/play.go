package pairwise

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/orbit"
	"github.com/hindsight/hindsight/game"
)

// A Play is regret matching plus in which the players move in turn, paced by package orbit.
type Play struct {
	*Model
	pace    orbit.Pace
	perSpan []float64
	// sumX and sumRewards are weighted sums over the rounds since the last restart.
	sumX, sumRewards []float64
	gap              float64
	// before holds the rewards as the round began.
	before, next, regrets []float64
	reads                 int
}

// NewPlay prepares to play from a profile. It takes the model over.
func NewPlay(model *Model, start game.Profile) *Play {
	p := &Play{Model: model}
	for _, vector := range []*[]float64{&p.sumX, &p.sumRewards, &p.before, &p.next, &p.regrets} {
		*vector = p.layout.New()
	}
	for player, strategy := range start {
		p.perSpan = append(p.perSpan, 1/p.game.Scale(player).WorkingSpan())
		p.play(player, strategy)
	}
	p.pace.Step = 1 / math.Sqrt(2*float64(slices.Max(p.layout.Sizes())))
	p.gap = p.gapOf(p.x, p.rewards, 1)
	p.pace.Restart(p.gap)
	return p
}

// Gap is the relative Nash gap of [Play.Profile], by the model.
func (p *Play) Gap() float64 { return p.gap }

// Reads is the work done so far, as a number of float32 payoffs streamed.
func (p *Play) Reads() int { return p.reads }

// Profile is the average play since the last restart.
func (p *Play) Profile() game.Profile {
	copy(p.next, p.x)
	p.layout.Normalize(p.next, p.sumX)
	return p.layout.Get(p.next, 0)
}

// Correct restarts the play from [Play.Profile] with the game's true rewards, which wipes out the model's errors.
func (p *Play) Correct(engine game.Engine) {
	p.restart()
	p.layout.Normalize(p.x, p.x)
	p.consult(engine)
	p.gap = p.gapOf(p.x, p.rewards, 1)
	p.pace.Restart(p.gap)
}

// Step gives every player a turn.
func (p *Play) Step() {
	if p.pace.Due(p.gap) {
		p.restart()
	}
	copy(p.before, p.rewards)
	var gain, echo float64
	for player := range p.perSpan {
		g, e := p.turn(player)
		gain, echo = gain+g, echo+e
	}
	weight := p.pace.Round(gain, echo)
	p.set.AddScaled(p.sumX, p.sumX, weight, p.x)
	p.set.AddScaled(p.sumRewards, p.sumRewards, weight, p.rewards)
	p.gap = p.gapOf(p.sumX, p.sumRewards, p.pace.Total)
}

// turn lets one player add their regrets to their strategy. It returns their terms for [orbit.Pace.Round].
func (p *Play) turn(player int) (gain, echo float64) {
	own := func(vector []float64) []float64 { return p.layout.Segment(vector, player) }
	x, rewards, before, regrets, next := own(p.x), own(p.rewards), own(p.before), own(p.regrets), own(p.next)
	ones, perSpan := p.ones[:len(x)], p.perSpan[player]
	p.set.AddScaled(regrets, rewards, -p.set.Dot(x, rewards), ones)
	p.set.AddScaled(before, rewards, -1, before)
	p.set.Scale(next, p.pace.Step*perSpan, regrets)
	p.set.AddPositive(next, x, next)
	p.set.Scale(next, 1/p.set.Dot(next, ones), next)
	change, reads := p.play(player, next)
	const perAction = 24 // the passes above take as long as streaming this many
	p.reads += reads + perAction*len(x)
	return perSpan * p.set.Dot(change, regrets), perSpan * p.set.Dot(change, before)
}

// restart moves the play to its average. Rewards are linear, so theirs is the average too.
func (p *Play) restart() {
	if total := p.pace.Total; total > 0 {
		p.set.Scale(p.x, 1/total, p.sumX)
		p.set.Scale(p.rewards, 1/total, p.sumRewards)
	}
	clear(p.sumX)
	clear(p.sumRewards)
	p.pace.Restart(p.gap)
}

// gapOf is the relative Nash gap of summed strategies and rewards.
func (p *Play) gapOf(x, rewards []float64, total float64) (gap float64) {
	for player, perSpan := range p.perSpan {
		own := p.layout.Segment(rewards, player)
		_, best := p.set.MinMax(own)
		gap = max(gap, (best-p.set.Dot(p.layout.Segment(x, player), own)/total)/total*perSpan)
	}
	return gap
}
