package pairwise

import (
	"math"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/kernel"
)

var (
	Boldness = 1.6
	Forget   = 1.0
	Progress = 0.3
	Patience = 0.5
	Backoff  = 0.8
)

// A Play is regret matching plus in which the players move in turn, with the
// longest step that the game seems to bear. Turns make the play circle an
// equilibrium, so the average comes near it, and the play restarts from there.
type Play struct {
	model
	perSpan []float64
	// sumX and sumRewards are weighted sums over the rounds since the last restart.
	sumX, sumRewards []float64
	weight           float64
	rounds, epoch    int
	gap, restartGap  float64

	// The step is boldness over sensitivity: how far rewards have been seen to move per unit of strategy.
	boldness, sensitivity float64
	lastMoved             float64
	lastRewards, next     []float64
	reads                 int
}

// NewPlay prepares to play g from a profile.
func NewPlay(g *game.Dense, set *kernel.Set, start game.Profile) *Play {
	p := &Play{model: newModel(g, set), boldness: Boldness}
	p.sumX, p.sumRewards, p.lastRewards, p.next = p.layout.New(), p.layout.New(), p.layout.New(), p.layout.New()
	for player, strategy := range start {
		p.perSpan = append(p.perSpan, 1/g.Scale(player).WorkingSpan())
		p.play(player, strategy)
	}
	p.sensitivity = math.Sqrt(float64(p.layout.Len()))
	p.gap = p.gapOf(p.x, p.rewards, 1)
	p.restart()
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
func (p *Play) Correct(newOracle func(*kernel.Layout) game.Oracle) {
	p.restart()
	newOracle(p.layout).Rewards(p.rewards, p.x)
	p.gap = p.gapOf(p.x, p.rewards, 1)
	p.restartGap = p.gap
}

// Step gives every player a turn.
func (p *Play) Step() {
	if p.epoch > 4 && p.gap < Progress*p.restartGap || p.epoch > 10 && float64(p.epoch) > Patience*float64(p.rounds) {
		if p.gap > p.restartGap {
			p.boldness *= Backoff
		}
		p.restart()
	}
	p.rounds++
	p.epoch++
	moved, swing := 0.0, 0.0
	for player := range p.perSpan {
		swing += p.swing(player)
		moved += p.turn(player)
	}
	// The first swings of an epoch include the jump to its start.
	if both := (moved + p.lastMoved) / 2; p.epoch > 2 && both > 0 {
		t := float64(p.rounds)
		p.sensitivity = max(p.sensitivity*t/(t+Forget), math.Sqrt(swing/both))
	}
	p.lastMoved = moved

	weight := float64(p.epoch)
	p.weight += weight
	p.set.AddScaled(p.sumX, p.sumX, weight, p.x)
	p.set.AddScaled(p.sumRewards, p.sumRewards, weight, p.rewards)
	p.gap = p.gapOf(p.sumX, p.sumRewards, p.weight)
}

// turn lets one player add their regrets to their strategy, and returns the squared distance moved.
func (p *Play) turn(player int) float64 {
	x, rewards, next := p.layout.Segment(p.x, player), p.layout.Segment(p.rewards, player), p.layout.Segment(p.next, player)
	earned, step, total := p.set.Dot(x, rewards), p.boldness/p.sensitivity*p.perSpan[player], 0.0
	for a, reward := range rewards {
		next[a] = max(x[a]+step*(reward-earned), 0)
		total += next[a]
	}
	p.set.Scale(next, 1/total, next)
	moved, reads := p.play(player, next)
	p.reads += reads + 64*len(x)
	return moved
}

// swing is the squared change, since the player's last turn, in the centred rewards of the actions in use.
func (p *Play) swing(player int) float64 {
	rewards, last := p.layout.Segment(p.rewards, player), p.layout.Segment(p.lastRewards, player)
	var count, sum, squares float64
	for a, probability := range p.layout.Segment(p.x, player) {
		if probability > 0 {
			change := rewards[a] - last[a]
			count, sum, squares = count+1, sum+change, squares+change*change
		}
	}
	copy(last, rewards)
	return max(squares-sum*sum/count, 0) * p.perSpan[player] * p.perSpan[player]
}

// restart moves the play to its average. Rewards are linear, so theirs is the average too.
func (p *Play) restart() {
	if p.weight > 0 {
		p.set.Scale(p.x, 1/p.weight, p.sumX)
		p.set.Scale(p.rewards, 1/p.weight, p.sumRewards)
	}
	clear(p.sumX)
	clear(p.sumRewards)
	p.weight, p.epoch, p.restartGap = 0, 0, p.gap
}

// gapOf is the relative Nash gap of summed strategies and rewards.
func (p *Play) gapOf(x, rewards []float64, weight float64) (gap float64) {
	for player, perSpan := range p.perSpan {
		own := p.layout.Segment(rewards, player)
		_, best := p.set.MinMax(own)
		gap = max(gap, (best-p.set.Dot(p.layout.Segment(x, player), own)/weight)/weight*perSpan)
	}
	return gap
}
