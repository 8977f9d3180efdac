package game

import (
	"slices"

	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// An Oracle computes reward vectors. It holds its own workspace, so it is for
// one goroutine at a time, and it gets faster the longer it is kept.
type Oracle interface {
	// Rewards sets v to every player's expected payoff for each action, in that
	// player's working units (see [Scale]), when the others play x. Both are in
	// the oracle's layout, and each strategy adds up to 1. It leaves x as it is,
	// and v's padding finite.
	Rewards(v, x []float64)
}

// A Retirer is an [Oracle] that can save the work for a lane whose run is over.
type Retirer = tensor.Retirer

// An Engine says how to use the machine. The zero value is the right default.
type Engine struct {
	// Kernel is the kernel set; nil means the fastest.
	Kernel *kernel.Set
	// Threads is the most threads to use; 0 means every core. Results do not depend on it.
	Threads int
	// Float32 allows the bulk of the arithmetic in float32.
	Float32 bool
}

// Set is the kernel set to use.
func (e Engine) Set() *kernel.Set {
	if e.Kernel == nil {
		return kernel.Best()
	}
	return e.Kernel
}

// More than a crowd of players is too many for a tensor that would repay wide vectors, and their padding is most of a round.
const crowd = 32

// Layout arranges strategies and rewards for that many runs.
func (e Engine) Layout(actions []int, runs int) *kernel.Layout {
	set := e.Set()
	if runs == 1 && len(actions) > crowd {
		set = set.Fitting(slices.Max(actions))
	}
	return set.NewLayout(actions, runs)
}

// Rewards returns every player's expected payoff for each action, in the
// payoffs' own units, when the others play x. For repeated calls keep an [Oracle].
func Rewards(g Game, x Profile, engine Engine) ([][]float64, error) {
	if err := x.Check(g.Actions()); err != nil {
		return nil, err
	}
	layout := engine.Layout(g.Actions(), 1)
	v, strategies := layout.New(), layout.New()
	layout.Put(strategies, 0, x)
	g.NewOracle(layout, engine).Rewards(v, strategies)
	rewards := layout.Get(v, 0)
	for player, vector := range rewards {
		scale := g.Scale(player)
		for a, working := range vector {
			vector[a] = scale.Payoff(working)
		}
	}
	return rewards, nil
}

// EachLane serves a layout of any number of lanes with oracles for one lane.
// It asks newOracle for one for each of the first lanes; the rest get no rewards.
func EachLane(layout *kernel.Layout, lanes int, newOracle func(single *kernel.Layout, lane int) Oracle) Oracle {
	return tensor.EachLane(layout, lanes, func(single *kernel.Layout, lane int) tensor.Contractor {
		return newOracle(single, lane)
	})
}

// NewBatchOracle serves each lane of layout from its own game. The games have
// the same action counts, and may all be one game. Spare lanes get any finite rewards.
func NewBatchOracle(layout *kernel.Layout, games []Game, engine Engine) Oracle {
	if !slices.ContainsFunc(games[1:], func(g Game) bool { return g != games[0] }) {
		return games[0].NewOracle(layout, engine)
	}
	tensors := make([]*tensor.Tensor, len(games))
	for lane, g := range games {
		dense, ok := g.(*Dense)
		if !ok {
			return EachLane(layout, len(games), func(single *kernel.Layout, lane int) Oracle {
				return games[lane].NewOracle(single, engine)
			})
		}
		tensors[lane] = dense.tensor
	}
	return tensor.NewStack(layout, tensors, engine.options())
}

func (e Engine) options() tensor.Options {
	return tensor.Options{Threads: e.Threads, Float32: e.Float32}
}
