package main

// #include "entry.h"
import "C"

import (
	"cmp"
	"context"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

// An answer is a distribution and the figures that came with it. One for many games has only parts.
type answer struct {
	joint joint.Distribution
	parts [C.HINDSIGHT_LAST + 1][]float64
}

func (a *answer) part(part C.hindsight_part) ([]float64, error) {
	switch {
	case int(part) >= len(a.parts) || int(part) < 0:
		return nil, fault.Input("unknown part %d", part)
	case a.parts[part] != nil:
		return a.parts[part], nil
	case a.joint != nil && part == C.HINDSIGHT_MARGINALS:
		return slices.Concat(a.joint.Marginals()...), nil
	case a.joint != nil && part == C.HINDSIGHT_JOINT:
		table, err := joint.ToTable(context.Background(), a.joint)
		if err != nil {
			return nil, err
		}
		return table.Probabilities, nil
	}
	return nil, fault.Input("the answer does not have that part")
}

func findDistribution(handle C.uintptr_t) (joint.Distribution, error) {
	a, err := find[answer]("answer", handle)
	if err != nil {
		return nil, err
	}
	if a.joint == nil {
		return nil, fault.Input("the answer is not one game's joint distribution; learning records one only with keep_joint")
	}
	return a.joint, nil
}

//export hindsightRead
func hindsightRead(handle C.uintptr_t, part C.hindsight_part, values *C.double, length C.size_t) code {
	return call(func() error {
		a, err := find[answer]("answer", handle)
		if err != nil {
			return err
		}
		source, err := a.part(part)
		if err != nil {
			return err
		}
		dst, err := borrowExactly[float64]("values", values, length, len(source))
		copy(dst, source)
		return err
	})
}

//export hindsightSample
func hindsightSample(handle C.uintptr_t, seed C.uint64_t, profiles *C.size_t, length C.size_t) code {
	return call(func() error {
		d, err := findDistribution(handle)
		if err != nil {
			return err
		}
		dst, err := borrow[int]("profiles", profiles, length)
		if err != nil {
			return err
		}
		players, sampler := len(d.Actions()), joint.NewSampler(d, uint64(seed))
		if len(dst)%players != 0 {
			return fault.Input("the length of profiles is %d, and must be a multiple of %d", length, players)
		}
		for profile := range slices.Chunk(dst, players) {
			sampler.Sample(profile)
		}
		return nil
	})
}

//export hindsightAnswerNew
func hindsightAnswerNew(players C.size_t, actions *C.size_t, table *C.double, length C.size_t, out *C.uintptr_t) code {
	return create("answer", out, func() (any, error) {
		shape, profiles, err := readShape(players, actions)
		if err != nil {
			return nil, err
		}
		probabilities, err := borrowExactly[float64]("joint", table, length, profiles)
		if err != nil {
			return nil, err
		}
		d := &joint.Table{Shape: shape, Probabilities: slices.Clone(probabilities)}
		return &answer{joint: d}, d.Check(shape)
	})
}

//export hindsightVerify
func hindsightVerify(handle, answer C.uintptr_t, given *C.hindsight_options, gaps *C.hindsight_gaps, out *C.hindsight_deviation, players C.size_t) code {
	return call(func() error {
		o := orDefault(given)
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return err
		}
		var deviations []C.hindsight_deviation
		var failures [4]error
		if out != nil || players != 0 {
			deviations, failures[0] = borrowExactly[C.hindsight_deviation]("deviations", out, players, len(g.Game.Actions()))
		}
		if gaps == nil {
			failures[1] = null("gaps")
		}
		var d joint.Distribution
		var engine game.Engine
		d, failures[2] = findDistribution(answer)
		engine, failures[3] = o.engine()
		if err := cmp.Or(failures[:]...); err != nil {
			return err
		}
		return o.supervise(g, func(w *watch) error {
			c, err := joint.Verify(w, g.Game, d, engine)
			if err == nil {
				certify(gaps, deviations, c)
			}
			return err
		})
	})
}

func certify(gaps *C.hindsight_gaps, deviations []C.hindsight_deviation, c *joint.Certificate) {
	*gaps = C.hindsight_gaps{
		cce: C.double(c.CCE.Absolute), ce: C.double(c.CE.Absolute), nash: C.double(c.Nash.Absolute),
		relative_cce: C.double(c.CCE.Relative), relative_ce: C.double(c.CE.Relative), relative_nash: C.double(c.Nash.Relative),
	}
	for player := range deviations {
		cce, ce, nash := c.CCE.Players[player], c.CE.Players[player], c.Nash.Players[player]
		deviations[player] = C.hindsight_deviation{
			payoff:   C.double(c.Payoffs[player]),
			cce_gain: C.double(cce.Gain), ce_gain: C.double(ce.Gain), nash_gain: C.double(nash.Gain),
			cce_action: C.size_t(cce.Action), nash_action: C.size_t(nash.Action),
			ce_told: C.size_t(ce.Action), ce_action: C.size_t(ce.Swaps[ce.Action]),
		}
	}
}
