// Package orbit paces gradient play in which opponents move in turn.
//
// In a zero-sum game such play neither converges nor diverges: it circles the
// equilibrium, as long as the step is below a limit. The average of an orbit is
// near its centre, so restarting from there shrinks the orbit, and the longer
// the step, the sooner a lap is done.
package orbit

const (
	// Play is stable while the echo is less than the gain. This is how close to that it goes.
	boldness = 0.8
	// An epoch ends when the gap has shrunk by this factor, or when it makes up this share of all rounds.
	progress, patience = 0.2, 0.6
)

// A Pace chooses the step, the weights of the average, and when to restart from it.
type Pace struct {
	// Step is what to multiply the next gradients by.
	Step float64
	// Total is the weight of the rounds since the last restart.
	Total float64

	rounds, epoch float64
	startGap      float64
}

// Round takes in what a round's moves gained to first order, and the echo: the
// part of that which is owed to the earlier moves of the same round. It returns
// the round's weight in the average.
func (p *Pace) Round(gain, echo float64) (weight float64) {
	p.rounds++
	growth := 1 + 1/p.rounds
	if echo > 0 {
		growth = max(0.5, min(growth, boldness*gain/echo))
	}
	p.Step *= growth
	p.epoch++
	p.Total += p.epoch
	return p.epoch
}

// Due reports whether it is time to restart, given the gap of the average.
func (p *Pace) Due(gap float64) bool {
	return p.epoch > 4 && gap < progress*p.startGap || p.epoch > 10 && p.epoch > patience*p.rounds
}

// Restart begins an epoch at a point with this gap.
func (p *Pace) Restart(gap float64) { p.Total, p.epoch, p.startGap = 0, 0, gap }
