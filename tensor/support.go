package tensor

import (
	"math"

	"github.com/hindsight/hindsight/kernel"
)

// An actionSet says for every action of every player whether it is in the set.
type actionSet [][]bool

func newActionSet(shape []int) actionSet {
	s := make(actionSet, len(shape))
	for player, m := range shape {
		s[player] = make([]bool, m)
	}
	return s
}

func (s actionSet) count(player int) (count int) {
	for _, in := range s[player] {
		if in {
			count++
		}
	}
	return count
}

// merge adds other's actions to s, or replaces s by them.
func (s actionSet) merge(other actionSet, replace bool) {
	for player, actions := range other {
		for a, in := range actions {
			s[player][a] = in || s[player][a] && !replace
		}
	}
}

// appendActions lists, in order, those of one player's actions that are in the set.
func appendActions[I int | int32](list []I, in []bool) []I {
	for a, isIn := range in {
		if isIn {
			list = append(list, I(a))
		}
	}
	return list
}

// lists gives each player's actions in order, and never none.
func (s actionSet) lists() [][]int {
	lists := make([][]int, len(s))
	for player, actions := range s {
		if lists[player] = appendActions(lists[player], actions); lists[player] == nil {
			lists[player] = []int{len(actions) - 1}
		}
	}
	return lists
}

// A support tracks which actions have enough weight to matter.
//
// Leaving out actions of total weight d changes no reward by more than d times
// the largest payoff. That must stay below the rounding of each player's largest
// reward, and is checked every round: a huge payoff behind a tiny probability
// fails the check, and lowers the threshold for good.
type support struct {
	layout *kernel.Layout
	live   actionSet
	// kept is the strategies, with 0 for the actions that are not live. While all are, it is x itself.
	kept []float64
	full bool
	// padding is 1 wherever the layout has no action.
	scratch, padding              []float64
	threshold, dropped, precision float64
	magnitudes                    []float64
}

// dropThreshold is the weight up to which an action is first left out. All such together are a quarter of precision.
func dropThreshold(shape []int, precision float64) float64 {
	actions := 0
	for _, m := range shape {
		actions += m
	}
	return precision / 4 / float64(actions)
}

func newSupport(t *Tensor, layout *kernel.Layout, precision float64) support {
	s := support{
		layout: layout, live: newActionSet(t.shape), scratch: layout.New(), padding: layout.New(),
		threshold: dropThreshold(t.shape, precision), precision: precision,
	}
	for player, m := range t.shape {
		for i := range layout.Padded(s.padding, player)[m:] {
			s.padding[layout.Index(player, m+i, 0)] = 1
		}
		s.magnitudes = append(s.magnitudes, t.Scale(player).magnitude())
	}
	return s
}

// update finds the live actions of x, and reports whether they have changed.
func (s *support) update(x []float64) (changed bool) {
	if set := s.layout.Set(); s.full {
		set.Add(s.scratch, x, s.padding)
		if least, _ := set.MinMax(s.scratch); least > s.threshold {
			s.kept = x
			return false
		}
	}
	threshold, dropped, full := s.threshold, 0.0, true
	s.kept = s.scratch
	copy(s.kept, x)
	for player, live := range s.live {
		kept := s.layout.Segment(s.kept, player)[:len(live)]
		for a, weight := range kept {
			isLive := weight > threshold
			if !isLive {
				dropped, kept[a], full = dropped+weight, 0, false
			}
			if isLive != live[a] {
				live[a], changed = isLive, true
			}
		}
	}
	s.dropped, s.full = dropped, full
	return changed
}

// confirm reports whether the rewards v are unaffected by what was dropped. If not, less will be dropped.
func (s *support) confirm(v []float64) bool {
	if s.dropped == 0 {
		return true
	}
players:
	for player, magnitude := range s.magnitudes {
		needed := s.dropped * magnitude / s.precision
		for _, reward := range s.layout.Segment(v, player) {
			if math.Abs(reward) >= needed {
				continue players
			}
		}
		if s.threshold == 0 {
			break
		}
		if s.threshold = min(s.threshold, s.dropped) * 0x1p-12; s.threshold < kernel.Negligible {
			s.threshold = 0
		}
		return false
	}
	return true
}
