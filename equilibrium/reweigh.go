package equilibrium

import (
	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A pool holds some of a learner's profiles, so that a linear program can find
// better weights for them. A learner that circles an equilibrium without
// closing in has soon played profiles that mix to it exactly.
type pool struct {
	deviations int
	profiles   []game.Profile
	// columns has each profile's relative gain from each deviation.
	columns [][]float64
}

// newPool returns nil if the program would have too many rows.
func newPool(actions []int, concept Concept) *pool {
	const mostDeviations = 1 << 11
	deviations := 0.0
	for _, m := range actions {
		if deviations += float64(m); concept == CE {
			deviations += float64(m) * float64(m-1)
		}
	}
	if deviations > mostDeviations {
		return nil
	}
	return &pool{deviations: int(deviations)}
}

// sample keeps the loop's last profile, ever more rarely: a doubling of the rounds adds a few for each deviation.
func (p *pool) sample(s *search, loop *dynamics.Loop) {
	if loop.Rounds()%(1+loop.Rounds()/(3*p.deviations)) != 0 {
		return
	}
	layout := loop.Layout()
	x, column := layout.Get(loop.Round().Strategies, 0), make([]float64, 0, p.deviations)
	for player, strategy := range x {
		regrets, span := layout.Segment(loop.Round().Regrets, player), s.game.Scale(player).WorkingSpan()
		if s.Concept == CCE {
			for _, regret := range regrets {
				column = append(column, regret/span)
			}
			continue
		}
		for told, probability := range strategy {
			for _, regret := range regrets {
				column = append(column, probability*(regret-regrets[told])/span)
			}
		}
	}
	p.profiles, p.columns = append(p.profiles, x), append(p.columns, column)
}

// reweigh offers the best mixture that so much work finds, and drops the profiles that it has no use for.
func (p *pool) reweigh(s *search, budget float64) {
	if p == nil || len(p.columns) == 0 || s.over() {
		return
	}
	matrix := lp.NewMatrix(s.Engine.Set(), p.deviations)
	for _, column := range p.columns {
		matrix.Append(column)
	}
	solver := lp.NewMinimax(s.Engine.Set(), matrix)
	solver.MaxWork = budget
	solution, _ := solver.Solve(s.ctx) // however it ends, the solution is a mixture, and the checker judges it
	for k, column := range solution.Columns {
		p.profiles[k], p.columns[k] = p.profiles[column], p.columns[column]
	}
	p.profiles, p.columns = p.profiles[:len(solution.Columns)], p.columns[:len(solution.Columns)]
	s.offer("reweighted self-play", &joint.Mixture{Weights: solution.Weights, Profiles: append([]game.Profile(nil), p.profiles...)})
}
