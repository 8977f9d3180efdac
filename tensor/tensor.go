// Package tensor stores payoff tensors flat and contracts them to reward vectors.
//
// A contraction splits the players in two groups, which makes each player's
// payoffs a matrix. Multiplying it by the Kronecker product of the other group's
// strategies leaves a far smaller tensor, which is split again, until only the
// player's own axis is left. So every payoff is read once, in memory order.
//
// That runs at the speed of memory, and the rest of the package reads less: it
// skips what has no weight, packs what remains into cache, stores payoffs in
// the narrowest type that holds them, shares a pass between players with the
// same payoffs, and serves many runs from one pass. Each copy is made only once
// a run has lasted long enough to repay it. The choices depend on shapes and
// strategies alone, so results are the same at any thread count.
package tensor

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// A Tensor is every player's payoff at every pure profile. It is safe for concurrent use.
type Tensor struct {
	shape    []int
	profiles int
	players  []payoffs

	sharing         lazy[sharing]
	narrow, lowered lazy[[]store]
}

// payoffs are one player's.
type payoffs struct {
	scale Scale
	// They were given in one of these types.
	double []float64
	single []float32
	// normalized is the copy in working units, where those differ.
	normalized []float64
	widened    lazy[[]float64]
}

// lazy is a value computed on first use.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// New borrows payoffs: one slice for each player, in C order, so that the last
// player's action changes fastest. They must not change while the tensor is in use.
func New[F kernel.Float](shape []int, given [][]F) (*Tensor, error) {
	if err := checkShape(shape, given); err != nil {
		return nil, err
	}
	t := &Tensor{shape: slices.Clone(shape), profiles: len(given[0]), players: make([]payoffs, len(shape))}
	for i, u := range given {
		switch u := any(u).(type) {
		case []float64:
			t.players[i].double = u
		case []float32:
			t.players[i].single = u
		}
	}
	t.findRanges()
	for i, u := range given {
		p := &t.players[i]
		if !(max(-p.scale.Min, p.scale.Max) <= MaxPayoff) {
			return nil, badPayoff(shape, i, u)
		}
		if p.scale.asGiven() {
			continue
		}
		if err := memory.Check("a rescaled copy of the payoffs", 8*float64(len(u))*float64(len(given)-i)); err != nil {
			return nil, err
		}
		p.normalized = kernel.Aligned[float64](len(u))
		if p.scale.Span() > 0 {
			for k, payoff := range u {
				p.normalized[k] = p.scale.Working(float64(payoff))
			}
		}
	}
	return t, nil
}

func checkShape[F kernel.Float](shape []int, given [][]F) error {
	if len(shape) == 0 {
		return fault.Input("a game needs at least one player")
	}
	if len(given) != len(shape) {
		return fault.Input("payoffs for %d players, but action counts for %d", len(given), len(shape))
	}
	profiles := 1.0
	for i, m := range shape {
		if m < 1 || m > math.MaxInt32 {
			return fault.Input("player %d has %d actions; a player needs from 1 to %d", i+1, m, math.MaxInt32)
		}
		profiles *= float64(m)
	}
	for i, u := range given {
		if float64(len(u)) != profiles {
			return fault.Input("player %d has %d payoffs, but the game has %.15g profiles", i+1, len(u), profiles)
		}
	}
	return nil
}

func badPayoff[F kernel.Float](shape []int, player int, u []F) error {
	index := slices.IndexFunc(u, func(payoff F) bool { return !(math.Abs(float64(payoff)) <= MaxPayoff) })
	payoff, actions := u[index], make([]string, len(shape))
	for i, m := range slices.Backward(shape) {
		actions[i], index = fmt.Sprint(index%m+1), index/m
	}
	return fault.Input("player %d's payoff at profile (%s) is %g; payoffs must be numbers between -%g and %[4]g",
		player+1, strings.Join(actions, ","), payoff, MaxPayoff)
}

// scanChunk is how many payoffs one thread scans at a time.
const scanChunk = 1 << 19

func (t *Tensor) findRanges() {
	if t.profiles <= scanChunk {
		for i := range t.players {
			t.players[i].scale = NewScale(t.players[i].bounds(0, t.profiles))
		}
		return
	}
	chunks := (t.profiles + scanChunk - 1) / scanChunk
	lows, highs := make([]float64, len(t.players)*chunks), make([]float64, len(t.players)*chunks)
	crew.New(0).Do(len(lows), func(_, task int) {
		from := task % chunks * scanChunk
		lows[task], highs[task] = t.players[task/chunks].bounds(from, min(from+scanChunk, t.profiles))
	})
	for i := range t.players {
		t.players[i].scale = NewScale(slices.Min(lows[i*chunks:][:chunks]), slices.Max(highs[i*chunks:][:chunks]))
	}
}

func (p *payoffs) bounds(from, to int) (lo, hi float64) {
	if p.single == nil {
		return kernel.Best().MinMax(p.double[from:to])
	}
	low, high := kernel.Best().MinMax32(p.single[from:to])
	return float64(low), float64(high)
}

// Shape is each player's number of actions. It must not be changed.
func (t *Tensor) Shape() []int { return t.shape }

// Profiles is the number of pure profiles.
func (t *Tensor) Profiles() int { return t.profiles }

// size is the number of payoffs.
func (t *Tensor) size() int { return t.profiles * len(t.players) }

// Scale is one player's range and working units.
func (t *Tensor) Scale(player int) Scale { return t.players[player].scale }

// Payoffs is one player's payoffs as they were given, in C order. They must not
// be changed. Payoffs given as float32 are copied on the first call.
func (t *Tensor) Payoffs(player int) []float64 {
	p := &t.players[player]
	if p.single == nil {
		return p.double
	}
	return p.widened.get(func() []float64 {
		wide := kernel.Aligned[float64](t.profiles)
		kernel.Best().Widen(wide, p.single)
		return wide
	})
}

// Working is [Tensor.Payoffs] in working units; nearly always the same memory.
func (t *Tensor) Working(player int) []float64 {
	if normalized := t.players[player].normalized; normalized != nil {
		return normalized
	}
	return t.Payoffs(player)
}

// source is where a player's payoffs in working units can be read without a further copy.
func (t *Tensor) source(player int) store {
	view := t.View(player)
	if view.single != nil {
		return values[float32](view.single)
	}
	return values[float64](view.double)
}
