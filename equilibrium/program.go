package equilibrium

import (
	"cmp"
	"errors"
	"math"

	"github.com/hindsight/hindsight/equilibrium/internal/exact"
	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/equilibrium/internal/pairwise"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

const programName = "linear program"

// A program finds any exact equilibrium, and can be given its work in instalments.
type program struct {
	game    *game.Dense
	problem *exact.Problem
	// Between rivals the marginals of a CCE are a Nash equilibrium, and so a CE, for a far smaller program.
	rivals    bool
	abandoned bool
}

func (s *search) newProgram(g *game.Dense) program {
	matters := g.Profiles() > smallGame || s.Concept == CE && g.Profiles() > tinyGame
	return program{game: g, rivals: matters && pairwise.Rivals(g)}
}

// run goes on with the program, for as long as that takes about so much work.
func (p *program) run(s *search, budget float64) {
	if p.abandoned || s.over() {
		return
	}
	viaNash := p.rivals && s.Concept == CE
	if p.problem == nil {
		concept := s.Concept
		if viaNash {
			concept = CCE
		}
		p.problem = s.newProblem(p.game, concept)
	}
	p.problem.LimitWork(budget)
	s.report(programName, s.rounds == 0)
	answer, err := p.problem.Any(s.ctx)
	if errors.Is(err, lp.ErrSlow) || errors.Is(err, lp.ErrTooLarge) {
		return
	}
	d := distributionOf(p.game, answer)
	if viaNash {
		d = joint.Product(d.Marginals())
	}
	s.offer(programName, d)
	switch {
	case err != nil:
		p.abandoned = true
	case s.status == Met:
	case s.best.Exact:
		s.status = PrecisionLimit
	case viaNash:
		*p = program{game: p.game}
		p.run(s, budget)
	default:
		p.abandoned = true
	}
}

func (s *search) newProblem(g *game.Dense, concept Concept) *exact.Problem {
	return exact.New(g, exact.Concept(concept), s.Engine.Set())
}

func distributionOf(g *game.Dense, answer exact.Answer) joint.Distribution {
	if answer.Profiles == nil {
		return &joint.Table{Shape: g.Actions(), Probabilities: answer.Probabilities}
	}
	return joint.FromIndices(g.Actions(), answer.Profiles, answer.Probabilities)
}

// selectExactly finds the equilibrium that Options.Select asks for. A small gap alone does not meet that.
func (s *search) selectExactly() {
	s.value, s.bound = math.NaN(), math.NaN()
	g, err := game.Expand(s.ctx, s.game)
	if err != nil {
		s.fail(err)
		return
	}
	problem, method := s.newProblem(g, s.Concept), programName
	objective := exact.Objective{Weights: s.Weights, Tensor: s.Objective}
	if s.Select != Welfare {
		method = "maximum " + s.Select.String()
	} else if value, constant := problem.Constant(objective); constant {
		// Any exact equilibrium will do, and a linear program is seldom the quickest way to one.
		s.value, s.bound, s.Eps = value, value, min(cmp.Or(s.Eps, DefaultEps), exact.MaxGap)
		s.setTarget()
		s.routeDense(g, nil)
		return
	}
	s.report(method, true)
	var answer exact.Answer
	switch {
	case s.Select == Entropy:
		answer, err = problem.MaxEntropy(s.ctx, s.Slack, cmp.Or(s.Eps, DefaultEps))
	case s.Select == Gini:
		answer, err = problem.MaxGini(s.ctx, s.Slack, cmp.Or(s.Eps, DefaultEps))
	case s.Minimize:
		answer, err = problem.Minimize(s.ctx, objective)
	default:
		answer, err = problem.Maximize(s.ctx, objective)
	}
	if errors.Is(err, fault.ErrInput) || errors.Is(err, lp.ErrTooLarge) {
		s.err = err
		return
	}
	s.offer(method, distributionOf(g, answer))
	s.value, s.bound = answer.Value, answer.Bound
	s.best.Exact = s.best.Exact && s.Select == Welfare && err == nil
	if err != nil || s.status != Met {
		if s.status = ""; err == nil || !s.over() {
			s.status = PrecisionLimit
		}
	}
}
