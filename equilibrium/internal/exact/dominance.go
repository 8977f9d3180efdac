package exact

import (
	"context"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/internal/memory"
)

// A subgame is what is left once strictly dominated actions are struck out.
// It has the same CE, with the same gaps. It need not have the same CCE.
type subgame struct {
	*Problem
	origins []int // of its profiles
}

// undominated returns the subgame, or nil if that is of little help.
func (p *Problem) undominated() *subgame {
	if p.concept == CE && !p.reduced {
		p.reduced = true
		p.subgame = p.restrict(p.survivors())
	}
	return p.subgame
}

// survivors strikes out actions until none is dominated, or until that has cost some passes over the payoffs.
func (m *incentives) survivors() [][]int {
	kept := make([][]int, len(m.players))
	for i, p := range m.players {
		kept[i] = make([]int, p.actions)
		for a := range kept[i] {
			kept[i][a] = a
		}
	}
	budget := 10_000 + 64*len(m.players)*m.profiles
	for i, unchanged := 0, 0; unchanged < len(kept) && budget > 0; i = (i + 1) % len(kept) {
		before := len(kept[i])
		d := dominance{player: &m.players[i], others: m.sample(kept, i), budget: &budget}
		if d.others != nil {
			// A few profiles of the others nearly always show that nothing is dominated.
			if len(d.strike(slices.Clone(kept[i]))) == before {
				unchanged++
				continue
			}
		}
		d.others, d.witness = m.profilesOf(kept, i), 0
		budget -= len(d.others)
		if kept[i] = d.strike(kept[i]); len(kept[i]) < before {
			unchanged = 0
		}
		unchanged++
	}
	return kept
}

// sample lists some kept profiles with one player's action as 0, or none if there are few in all.
func (m *incentives) sample(kept [][]int, without int) []int {
	const size = 64
	if m.profiles/m.players[without].actions <= 16*size {
		return nil
	}
	profiles, noise := make([]int, size), uint64(1)
	for k := range profiles {
		for i, actions := range kept {
			if noise = noise*6364136223846793005 + 1442695040888963407; i != without {
				profiles[k] += actions[int(noise>>33)%len(actions)] * m.players[i].stride
			}
		}
	}
	return profiles
}

// profilesOf lists in order the profiles of kept actions, with that of one player, if any, as 0.
func (m *incentives) profilesOf(kept [][]int, without int) []int {
	profiles := []int{0}
	for i, actions := range kept {
		if i == without {
			continue
		}
		longer := make([]int, 0, len(profiles)*len(actions))
		for _, profile := range profiles {
			for _, a := range actions {
				longer = append(longer, profile+a*m.players[i].stride)
			}
		}
		profiles = longer
	}
	return profiles
}

// dominance compares one player's actions against some profiles of the others.
type dominance struct {
	*player
	others  []int
	witness int // where the last comparison failed, as the next is likely to
	budget  *int
}

func (d *dominance) beats(a, b int) bool {
	better, worse := d.payoffs[a*d.stride:], d.payoffs[b*d.stride:]
	for left := len(d.others); *d.budget > 0; left-- {
		if left == 0 {
			return true
		}
		if *d.budget--; better[d.others[d.witness]] <= worse[d.others[d.witness]] {
			break
		}
		if d.witness++; d.witness == len(d.others) {
			d.witness = 0
		}
	}
	return false
}

// strike removes the dominated actions from the list.
func (d *dominance) strike(actions []int) []int {
	kept := actions[:0]
	for _, a := range actions {
		if *d.budget > 0 {
			if slices.ContainsFunc(kept, func(b int) bool { return d.beats(b, a) }) {
				continue
			}
			kept = slices.DeleteFunc(kept, func(b int) bool { return d.beats(a, b) })
		}
		kept = append(kept, a)
	}
	return kept
}

func (p *Problem) restrict(kept [][]int) *subgame {
	actions, profiles := make([]int, len(kept)), 1
	for i := range kept {
		actions[i] = len(kept[i])
		profiles *= actions[i]
	}
	if 4*profiles > 3*p.profiles || !memory.Fits(8*float64(len(kept)+2)*float64(profiles)) {
		return nil
	}
	s := &subgame{Problem: New(p.game, CE, p.kernels), origins: p.profilesOf(kept, -1)}
	s.reduced, s.coarsened = true, true
	s.arrange(actions, profiles)
	for i := range s.players {
		s.players[i].payoffs = s.gather(p.players[i].payoffs)
	}
	return s
}

func (s *subgame) gather(values []float64) []float64 {
	if values == nil {
		return nil
	}
	gathered := make([]float64, len(s.origins))
	for k, profile := range s.origins {
		gathered[k] = values[profile]
	}
	return gathered
}

// maximizeFor solves for the whole problem's objective. The duals are the subgame's, so it leaves them out.
func (s *subgame) maximizeFor(ctx context.Context, whole *Problem) (lp.Solution, error) {
	s.adopt(whole)
	s.objective.tensor = s.gather(whole.objective.tensor)
	solution, err := s.maximize(ctx)
	for k, profile := range solution.Columns {
		solution.Columns[k] = s.origins[profile]
	}
	whole.gap, solution.Rows, solution.Duals = s.gap, nil, nil
	return solution, err
}
