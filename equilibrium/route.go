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
	// For a game of at most tinyGame profiles, even the program for a CE takes no time.
	tinyGame = 64
	// walkTurns bounds the walk of best replies, which seldom ends if it has not by then.
	walkTurns = 12
	// A method that is made for a kind of game goes alone at first: for so many steps, or the work of so many oracle calls.
	headStartSteps, headStartCalls = 2000, 32
	// learnerShare is the work that self-play gets beside another method. It is the last resort.
	learnerShare = 0.125
)

// route decides what to try, and in which order. It returns when the search is over.
func (s *search) route() {
	dense, isDense := s.game.(*game.Dense)
	switch {
	case s.Select != Any:
		s.selectExactly()
	case s.Learner.New != nil:
		s.run(s.enterLearner(s.Learner, nil), math.Inf(1))
	case isDense:
		s.routeDense(dense, nil)
	default:
		s.routeStructured()
	}
}

// routeDense tries the methods that read the tensor, cheapest first. The learner, if any, has already begun.
func (s *search) routeDense(g *game.Dense, learner *contender) {
	small := g.Profiles() <= smallGame
	if !small && learner == nil {
		if s.offerWarm(); s.status == Met || s.err != nil {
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
		if s.Concept == CE && g.Profiles() > tinyGame && s.Rounds == 0 {
			s.headStart(s.enterPivoting(g), headStartSteps)
		}
		program.run(s, math.Inf(1))
	}
	if s.over() {
		return
	}
	var specialist *contender
	switch {
	case program.rivals && memory.Fits(pairwise.Bytes(g)):
		specialist = s.enter(newTurns(s, pairwise.FromTensor(g, s.Engine.Set())))
		s.headStart(specialist, headStartSteps)
	case s.Concept == CCE:
		specialist = s.enter(newMixing(s, g, end))
		s.run(specialist, headStartCalls*callWork(g))
	default:
		specialist = s.enterPivoting(g)
		s.run(specialist, headStartCalls*callWork(g))
	}
	if !s.over() {
		s.race(g, &program, specialist, learner)
	}
}

// race gives every method a doubling share of work, which keeps the search within
// a small factor of whichever suits the game. Each joins when its share pays for a few steps.
func (s *search) race(g *game.Dense, program *program, specialist, learner *contender) {
	const fewSteps, slowProgramShare = 4, 1.0 / 16
	var approach *contender
	problem := s.newProblem(g, s.Concept)
	for budget := 16 * callWork(g); !s.over(); budget *= 2 {
		// The program goes first, for its sparse answer. But one for a CE that is not soon solved is seldom the quickest way.
		share := budget
		if s.Concept == CE && !program.rivals && approach != nil {
			share *= slowProgramShare
		}
		program.run(s, share)
		if approach == nil && budget >= fewSteps*problem.StepWork() {
			approach = s.enterApproach(g, problem)
		}
		s.run(approach, budget)
		s.run(specialist, budget)
		if learner == nil && learnerShare*budget >= fewSteps*roundWork(g, s.Concept) {
			learner = s.enterDefaultLearner(nil)
		}
		s.run(learner, learnerShare*budget)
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
