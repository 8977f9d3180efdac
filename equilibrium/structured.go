package equilibrium

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/equilibrium/internal/ensemble"
	"github.com/hindsight/hindsight/equilibrium/internal/pairwise"
	"github.com/hindsight/hindsight/equilibrium/internal/thaw"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A structured game with at most expandable payoffs is written out if learning is slow.
const expandable = 1 << 22

// routeStructured works without a tensor, for as long as that is cheaper than writing one out.
func (s *search) routeStructured() {
	var learner *contender
	if profiles := game.CountProfiles(s.game.Actions()); profiles > smallGame {
		s.offerWarm()
		limit, pool := math.Inf(1), newPool(s.game.Actions(), s.Concept)
		if profiles*float64(len(s.game.Actions())) <= expandable {
			limit, pool = profiles/8*callWork(s.game), nil // the tensor will have a better program
		}
		specialists := s.startSpecialists()
		learner = s.enterDefaultLearner(pool)
		for budget := 16 * callWork(s.game); !s.over() && learner.work < limit; budget *= 2 {
			s.run(learner, min(budget, limit))
			pool.reweigh(s, budget)
			for _, specialist := range specialists {
				s.run(specialist.contender, budget*specialist.share)
				s.bank(specialist.contender)
			}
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

// A specialist is a method that is made for a kind of game. It gets share times the learner's work.
type specialist struct {
	*contender
	share float64
}

// startSpecialists gives them a head start.
func (s *search) startSpecialists() []specialist {
	if s.over() {
		return nil
	}
	var c *contender
	switch g := s.game.(type) {
	case *game.Polymatrix:
		edges := g.Edges()
		model := pairwise.FromEdges(g, edges, s.Engine.Set())
		if model == nil {
			return s.startGeneralSum(g, edges)
		}
		c = s.enter(newTurns(s, model))
	case *game.Congestion:
		if s.Concept == CE {
			c = s.enterSettling()
		}
	}
	s.headStart(c, headStartSteps)
	return []specialist{{c, 1 / learnerShare}}
}

// startGeneralSum has two methods, which suit opposite games: the descent
// stalls where players have few neighbours and actions, and the thaw where they have many.
func (s *search) startGeneralSum(g *game.Polymatrix, edges []game.Edge) []specialist {
	const tieBreak = 1e-10
	// Until they are done, the pivots have a worse answer than this.
	if s.offerUniform(); s.over() {
		return nil
	}
	edges = makeRelative(g, edges)
	pivots := s.startThaw(thaw.New(g.Actions(), edges, s.Engine.Set(), min(s.goal/4, tieBreak)))
	if s.Concept == CE || s.over() {
		return []specialist{pivots}
	}
	descent := s.enter(descending{ensemble.New(g.Actions(), edges, s.Engine.Set(), s.goal/2)})
	if pivots.share == learnerShare {
		s.headStart(descent, headStartSteps)
	}
	return []specialist{{descent, 1 / learnerShare}, pivots}
}

// startThaw doubles the head start for as long as that frees a good part of the
// frozen players. The thaw keeps a large share only if it has freed nearly all.
func (s *search) startThaw(t *thaw.Thaw) specialist {
	const workPerPlayer = 25_000
	pivots, atFirst := s.enter(thawing{t}), t.Frozen()
	for budget := workPerPlayer * float64(len(s.game.Actions())); !s.over(); budget *= 2 {
		before := t.Frozen()
		if s.run(pivots, budget); 5*t.Frozen() >= 4*before {
			break
		}
	}
	if 4*t.Frozen() <= atFirst {
		return specialist{pivots, 1 / learnerShare}
	}
	return specialist{pivots, learnerShare}
}

// makeRelative rewrites the edges in units of each player's range, with every edge
// shifted to begin with 0. It leaves out the edges of players who have nothing at stake.
func makeRelative(g *game.Polymatrix, edges []game.Edge) []game.Edge {
	edges = slices.DeleteFunc(edges, func(e game.Edge) bool { return g.Scale(e.Player).Span() == 0 })
	for _, e := range edges {
		offset, span := e.Payoffs[0], g.Scale(e.Player).Span()
		for k, payoff := range e.Payoffs {
			e.Payoffs[k] = (payoff - offset) / span
		}
	}
	return edges
}

// thawing finds a Nash equilibrium of a sparse polymatrix game.
type thawing struct{ thaw *thaw.Thaw }

func (thawing) name() string { return "pivots, player by player" }

// step does at least the work of a learner's round, even with nobody left to thaw, so that its turn ends.
func (t thawing) step(s *search) (work, gap float64) {
	enough := callWork(s.game)
	for work < enough && t.thaw.Frozen() > 0 {
		work += float64(t.thaw.Step())
	}
	return max(work, enough), t.thaw.Gap()
}

func (t thawing) submit(s *search) { s.offer(t.name(), joint.Product(t.thaw.Profile())) }

// descending finds a CCE of a general-sum polymatrix game.
type descending struct{ ensemble *ensemble.Ensemble }

func (descending) name() string { return "descent of a few profiles" }

func (d descending) step(*search) (work, gap float64) {
	before := d.ensemble.Work()
	d.ensemble.Step()
	return float64(d.ensemble.Work() - before), d.ensemble.Gap()
}

func (d descending) submit(s *search) { s.offer(d.name(), d.ensemble.Distribution()) }
