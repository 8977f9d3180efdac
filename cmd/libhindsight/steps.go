package main

// #include "entry.h"
import "C"

import (
	"math"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// An oracle takes flat strategies, and gives flat rewards in the payoffs' own units.
type oracle struct {
	lock    sync.Mutex
	game    *heldGame
	inner   game.Oracle
	actions []int
	scales  []game.Scale
	length  int
	x, v    []float64
	// These view x and v, which are padded.
	strategies, rewards game.Profile
}

//export hindsightOracleNew
func hindsightOracleNew(handle C.uintptr_t, given *C.hindsight_options, out *C.uintptr_t) code {
	return create("oracle", out, func() (any, error) {
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return nil, err
		}
		engine, err := orDefault(given).engine()
		if err != nil {
			return nil, err
		}
		actions := g.Game.Actions()
		layout := engine.Layout(actions, 1)
		o := &oracle{game: g, actions: actions, length: flatLength(actions), x: layout.New(), v: layout.New()}
		for player := range actions {
			o.scales = append(o.scales, g.Game.Scale(player))
			o.strategies, o.rewards = append(o.strategies, layout.Segment(o.x, player)), append(o.rewards, layout.Segment(o.v, player))
		}
		return o, g.use(func() error {
			o.inner = g.Game.NewOracle(layout, engine)
			return nil
		})
	})
}

//export hindsightRewards
func hindsightRewards(handle C.uintptr_t, strategies, rewards *C.double, length C.size_t) code {
	return call(func() error {
		o, err := find[oracle]("oracle", handle)
		if err != nil {
			return err
		}
		src, err := borrowExactly[float64]("strategies", strategies, length, o.length)
		if err != nil {
			return err
		}
		dst, err := borrow[float64]("rewards", rewards, length)
		if err != nil {
			return err
		}
		o.lock.Lock()
		defer o.lock.Unlock()
		return o.game.use(func() error { return o.compute(dst, src) })
	})
}

func (o *oracle) compute(dst, src []float64) error {
	for _, strategy := range o.strategies {
		src = src[copy(strategy, src):]
	}
	if err := o.strategies.Check(o.actions); err != nil {
		return err
	}
	o.inner.Rewards(o.v, o.x)
	for player, rewards := range o.rewards {
		if scale := &o.scales[player]; scale.Offset != 0 || scale.Unit != 1 {
			for a, working := range rewards {
				dst[a] = scale.Payoff(working)
			}
		} else {
			copy(dst, rewards)
		}
		dst = dst[len(rewards):]
	}
	return nil
}

//export hindsightSoftmax
func hindsightSoftmax(logits, probabilities *C.double, length C.size_t) code {
	return call(func() error {
		if length == 0 {
			return fault.Input("there are no logits")
		}
		src, err := borrow[float64]("logits", logits, length)
		if err != nil {
			return err
		}
		dst, err := borrow[float64]("probabilities", probabilities, length)
		if err != nil {
			return err
		}
		// The quick scan also objects to -Inf, which is allowed.
		if _, peak := kernel.Best().MinMax(src); math.IsNaN(peak) {
			if peak = slices.Max(src); math.IsNaN(peak) || math.IsInf(peak, 0) {
				return fault.Input("the greatest logit is %g; it must be finite", peak)
			}
		}
		kernel.Best().Softmax(dst, src)
		return nil
	})
}

type learner struct {
	lock   sync.Mutex
	stream *dynamics.Stream
}

//export hindsightLearnerNew
func hindsightLearnerNew(actions C.size_t, least, greatest C.double, given *C.hindsight_options, out *C.uintptr_t) code {
	return create("learner", out, func() (any, error) {
		shape, _, err := readShape(1, &actions)
		if err != nil {
			return nil, err
		}
		config, run, err := orDefault(given).forLearning(shape)
		if err != nil {
			return nil, err
		}
		c := dynamics.StreamConfig{
			Rule: config.Rule, Actions: shape[0], Rounds: config.Rounds, Engine: config.Engine, Seed: run.Seed,
			Rewards: true, Min: float64(least), Max: float64(greatest), Start: slices.Concat(run.Start...),
		}
		if len(run.Eta) > 1 {
			return nil, fault.Input("%d step sizes for one learner", len(run.Eta))
		} else if len(run.Eta) == 1 {
			c.Eta = run.Eta[0]
		}
		stream, err := dynamics.NewStream(c)
		return &learner{stream: stream}, err
	})
}

func withLearner(handle C.uintptr_t, work func(*dynamics.Stream) error) code {
	return call(func() error {
		l, err := find[learner]("learner", handle)
		if err != nil {
			return err
		}
		l.lock.Lock()
		defer l.lock.Unlock()
		return work(l.stream)
	})
}

//export hindsightLearnerStrategy
func hindsightLearnerStrategy(handle C.uintptr_t, strategy *C.double, actions C.size_t) code {
	return withLearner(handle, func(s *dynamics.Stream) error {
		dst, err := borrowExactly[float64]("strategy", strategy, actions, len(s.Strategy()))
		copy(dst, s.Strategy())
		return err
	})
}

//export hindsightLearnerObserve
func hindsightLearnerObserve(handle C.uintptr_t, rewards *C.double, actions C.size_t) code {
	return withLearner(handle, func(s *dynamics.Stream) error {
		src, err := borrowExactly[float64]("rewards", rewards, actions, len(s.Strategy()))
		if err != nil {
			return err
		}
		return s.Reveal(src)
	})
}

//export hindsightLearnerRegret
func hindsightLearnerRegret(handle C.uintptr_t, regret *C.double) code {
	return withLearner(handle, func(s *dynamics.Stream) error {
		if regret == nil {
			return null("regret")
		}
		*regret = C.double(s.Account().Regret)
		return nil
	})
}
