package equilibrium

import (
	"math"

	"github.com/hindsight/hindsight/equilibrium/internal/pairwise"
	"github.com/hindsight/hindsight/equilibrium/internal/pure"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/joint"
)

const (
	// A game with at most smallGame profiles gets an exact answer.
	smallGame = 1000
	// A structured game with at most expandable payoffs is written out if learning is slow.
	expandable = 1 << 22
	// walkTurns bounds the walk of best replies, which seldom ends if it has not by then.
	walkTurns = 24
)

// route decides what to try, and in which order. It returns when the search is over.
func (s *search) route() {
	dense, isDense := s.game.(*game.Dense)
	switch {
	case s.Select != Any:
		s.selectExactly()
	case s.Learner.New != nil:
		if learner := s.enterLearner(s.Learner); learner != nil {
			s.run(learner, math.Inf(1))
		}
	case isDense:
		s.routeDense(dense, nil)
	default:
		s.routeStructured()
	}
}

// routeStructured learns, for as long as that is cheaper than writing out the tensor.
func (s *search) routeStructured() {
	var learner *contender
	profiles := game.CountProfiles(s.game.Actions())
	if profiles > smallGame {
		s.offerWarm()
		if learner = s.enterDefaultLearner(); learner == nil {
			return
		}
		fits := profiles*float64(len(s.game.Actions())) <= expandable
		for !s.over() && (!fits || float64(s.calls) < profiles/8) {
			s.step(learner)
		}
	}
	if s.over() {
		return
	}
	dense, err := game.Expand(s.ctx, s.game)
	if err != nil {
		s.fail(err)
		return
	}
	s.routeDense(dense, learner)
}

// routeDense tries the methods that read the tensor, cheapest first. The learner, if any, has already begun.
func (s *search) routeDense(g *game.Dense, learner *contender) {
	small := g.Profiles() <= smallGame
	if !small && learner == nil {
		if s.offerWarm(); s.status == Met {
			return
		}
	}
	end, nash := pure.Walk(g, s.warmIndex(g), walkTurns)
	if nash {
		s.offer("best replies", joint.FromIndices(g.Actions(), []int{end}, []float64{1}))
	}
	if s.over() {
		return
	}
	program := s.newProgram(g)
	if small {
		program.run(s, math.Inf(1))
	}
	if s.over() {
		return
	}

	call := callWork(g)
	var specialist *contender
	switch {
	case program.rivals && memory.Fits(pairwise.Bytes(g)):
		specialist = s.enter(newTurns(s, g))
		s.run(specialist, turnsHeadStart*specialist.method.(*turns).roundWork())
	case s.Concept == CCE:
		specialist = s.enter(newMixing(s, g, end))
		s.run(specialist, mixingHeadStart*call)
	}
	// Equal and doubling shares keep the search within a small factor of whichever method suits the game.
	for budget := 16 * call; !s.over(); budget *= 2 {
		if learner == nil {
			if learner = s.enterDefaultLearner(); learner == nil {
				return
			}
		}
		s.run(learner, budget)
		if specialist != nil {
			s.run(specialist, budget)
		}
		program.run(s, budget)
	}
}

// The work that a specialist does before anything else is tried, in its own rounds and in oracle calls.
const (
	turnsHeadStart  = 1000
	mixingHeadStart = 32
)

// fail ends the search with an error, unless the error only says that the context has ended.
func (s *search) fail(err error) {
	if s.ctx.Err() == nil || !s.over() {
		s.err = err
	}
}

// callWork is the work of one round of learning, with full supports.
func callWork(g game.Game) float64 {
	const overhead, perAction = 1000, 50
	work := float64(overhead)
	for _, m := range g.Actions() {
		work += perAction * float64(m)
	}
	if dense, ok := g.(*game.Dense); ok {
		work += float64(len(g.Actions())) * float64(dense.Profiles())
	}
	return work
}
