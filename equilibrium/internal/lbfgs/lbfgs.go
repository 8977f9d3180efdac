// Package lbfgs minimises a smooth convex function above lower bounds, by
// limited-memory BFGS on the variables that are free to move.
package lbfgs

import (
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// A Function returns its value at y, and sets its gradient there.
type Function func(gradient, y []float64) float64

// A Guess multiplies v by an estimate of the inverse Hessian, taken among the
// variables whose entry of free is 1. For the others that entry and v are 0.
type Guess func(v, free []float64)

const remembered = 8

// Vectors is how many vectors of the problem's length a minimizer keeps.
const Vectors = 3*remembered + 8

// A Minimizer holds the current point. Its function was last called there, unless a step has failed.
type Minimizer struct {
	// Point, Gradient and Value must not be changed.
	Point, Gradient []float64
	Value           float64
	Evaluations     int

	kernels           *kernel.Set
	function          Function
	guess             Guess
	lower             []float64
	trial, slope      []float64
	free, direction   []float64
	history           []pair // oldest first
	spare             pair
	freeChange, scale []float64
}

// pair is a step and the change of gradient over it.
type pair struct {
	step, change      []float64
	curvature, weight float64
}

// New starts at zero, which no lower bound may exceed.
func New(kernels *kernel.Set, function Function, guess Guess, lower []float64) *Minimizer {
	m := &Minimizer{kernels: kernels, function: function, lower: lower, guess: guess, Evaluations: 1}
	for _, vector := range []*[]float64{&m.Point, &m.Gradient, &m.trial, &m.slope, &m.free, &m.direction, &m.freeChange, &m.scale} {
		*vector = make([]float64, len(lower))
	}
	m.Value = function(m.Gradient, m.Point)
	return m
}

// Residual is how far a unit step down the gradient would move any variable. It is zero at the minimum.
func (m *Minimizer) Residual() float64 {
	residual := 0.0
	for i, y := range m.Point {
		if move := math.Abs(min(m.Gradient[i], y-m.lower[i])); move > residual {
			residual = move
		}
	}
	return residual
}

// Step moves downhill, and reports whether it could.
func (m *Minimizer) Step() bool {
	m.chooseDirection()
	if m.search() {
		return true
	}
	if len(m.history) == 0 {
		return false
	}
	m.history = m.history[:0]
	return m.Step()
}

// chooseDirection is the two-loop recursion, among the variables that are not pressed against their bounds.
func (m *Minimizer) chooseDirection() {
	k, d := m.kernels, m.direction
	for i, y := range m.Point {
		if m.free[i] = 1; y-m.lower[i] <= 1e-2*m.Gradient[i] {
			m.free[i] = 0
		}
	}
	k.Mul(d, m.Gradient, m.free)
	stretch := 0.0
	for h := len(m.history) - 1; h >= 0; h-- {
		p := &m.history[h]
		k.Mul(m.freeChange, p.change, m.free)
		if p.curvature = k.Dot(p.step, m.freeChange); !(p.curvature > 0) {
			continue
		}
		p.weight = k.Dot(p.step, d) / p.curvature
		k.AddScaled(d, d, -p.weight, m.freeChange)
		if stretch == 0 {
			copy(m.scale, m.freeChange)
			m.guess(m.scale, m.free)
			stretch = p.curvature / k.Dot(m.scale, m.freeChange)
		}
	}
	if m.guess(d, m.free); stretch > 0 {
		k.Scale(d, stretch, d)
	}
	for _, p := range m.history {
		if p.curvature > 0 {
			k.AddScaled(d, d, p.weight-k.Dot(p.change, d)/p.curvature, p.step)
			k.Mul(d, d, m.free)
		}
	}
	for i, free := range m.free {
		if free == 0 {
			d[i] = m.Point[i] - m.lower[i]
		}
	}
}

// search backtracks along the direction, bent by the bounds.
func (m *Minimizer) search() bool {
	k, next := m.kernels, &m.spare
	if next.step == nil {
		next.step, next.change = make([]float64, len(m.Point)), make([]float64, len(m.Point))
	}
	for length := 1.0; length > 1e-12; {
		for i, y := range m.Point {
			m.trial[i] = max(y-length*m.direction[i], m.lower[i])
		}
		k.AddScaled(next.step, m.trial, -1, m.Point)
		before := k.Dot(m.Gradient, next.step)
		if !(before < 0) {
			length /= 4
			continue
		}
		value := m.function(m.slope, m.trial)
		m.Evaluations++
		// Near the minimum the values are lost in rounding, but the slopes still tell.
		rise, after := value-m.Value, k.Dot(m.slope, next.step)
		if rise <= 1e-4*before || rise <= 1e-13*math.Abs(value) && after <= -0.8*before {
			m.accept(value)
			return true
		}
		if shorter := before / (before - after); shorter > 0.1 {
			length *= min(shorter, 0.5)
		} else {
			length *= 0.1
		}
	}
	return false
}

func (m *Minimizer) accept(value float64) {
	m.kernels.AddScaled(m.spare.change, m.slope, -1, m.Gradient)
	m.Point, m.trial, m.Gradient, m.slope, m.Value = m.trial, m.Point, m.slope, m.Gradient, value
	m.history, m.spare = append(m.history, m.spare), pair{}
	if len(m.history) > remembered {
		m.spare = m.history[0]
		m.history = m.history[:copy(m.history, m.history[1:])]
	}
}
