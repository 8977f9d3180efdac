package equilibrium

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hindsight/hindsight/equilibrium/internal/exact"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

// A search is one call of Solve. It keeps the limits, and the best answer that has been checked.
type search struct {
	Options
	ctx  context.Context
	game game.Game
	// target is the relative gap asked for, and goal that or as near to it as a method can be expected to get.
	target, goal float64
	// rounding is about how far a computed relative gap may be from the true one.
	rounding float64

	best          Result
	status        Status // set once the search is over
	err           error
	rounds, calls int
	value, bound  float64 // of a selection
	// contenders are the methods that may hold a better answer than best.
	contenders []*contender
	reported   time.Time
}

// noise is how many times the rounding of one sum the errors of a whole search may come to.
const noise = 16

func (s *search) setTarget() {
	size := 1.0
	for player := range s.game.Actions() {
		scale := s.game.Scale(player)
		size = max(size, max(-scale.Working(scale.Min), scale.Working(scale.Max))/scale.WorkingSpan())
	}
	s.rounding = 0x1p-51 * size
	s.target = s.Slack + cmp.Or(s.Eps, DefaultEps)
	s.goal = max(s.target, noise/4*s.rounding)
}

// over reports whether the search has ended, or has just reached a limit.
func (s *search) over() bool {
	if s.status == "" && s.err == nil {
		switch err := s.ctx.Err(); {
		case errors.Is(err, context.DeadlineExceeded):
			s.status = TimeLimit
		case err != nil:
			s.status = Interrupted
		case s.Rounds > 0 && s.rounds >= s.Rounds:
			s.status = RoundLimit
		}
	}
	return s.status != "" || s.err != nil
}

// fail ends the search with an error, unless the error only says that the context has ended.
func (s *search) fail(err error) {
	if s.ctx.Err() == nil || !s.over() {
		s.err = err
	}
}

// offer checks a candidate, keeps it if it is the best so far, and ends the
// search if it will do. The check is not cut short, because every answer needs its gap.
func (s *search) offer(method string, d joint.Distribution) {
	verify, ctx := joint.VerifyCCE, s.ctx
	if s.Concept == CE {
		verify = joint.VerifyCE
	}
	if ctx.Done() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	certificate, err := verify(ctx, s.game, d, s.Engine)
	if err != nil {
		s.err = err
		return
	}
	s.keep(method, d, certificate)
}

func (s *search) offerUniform() {
	s.offer("uniform play", joint.Product(game.UniformProfile(s.game.Actions())))
}

func (s *search) keep(method string, d joint.Distribution, c *joint.Certificate) {
	gap, rounding := c.CCE, s.rounding
	if s.Concept == CE {
		gap = c.CE
	}
	if sparse, ok := d.(*joint.Sparse); ok && len(sparse.Profiles) == 1 && gap.Relative == 0 {
		rounding = 0 // one subtraction never gets the sign wrong
	}
	switch {
	case gap.Relative+rounding <= s.target:
		s.status = Met
	case s.best.Joint != nil && gap.Relative >= s.best.RelativeGap:
		return
	case gap.Relative <= noise*rounding:
		s.status = PrecisionLimit
	}
	s.best = Result{
		Joint: d, Gap: gap.Absolute, RelativeGap: gap.Relative, Exact: gap.Relative <= exact.MaxGap,
		Payoffs: c.Payoffs, Welfare: c.Welfare(), Marginals: c.Marginals, Method: method,
	}
}

// progressInterval spaces the calls of Options.Progress. The clock decides nothing else.
const progressInterval = 20 * time.Millisecond

func (s *search) report(method string, force bool) {
	if s.Progress == nil || !force && time.Since(s.reported) < progressInterval {
		return
	}
	gap := 1.0
	if s.best.Joint != nil {
		gap = s.best.RelativeGap
	}
	for _, c := range s.contenders {
		gap = min(gap, c.gap)
	}
	s.reported = time.Now()
	s.Progress(Progress{Method: method, Rounds: s.rounds, OracleCalls: s.calls, RelativeGap: gap})
}

// result gathers what the methods have, if none of them finished.
func (s *search) result() (Result, error) {
	for _, c := range s.contenders {
		s.bank(c)
	}
	if s.best.Joint == nil && s.err == nil {
		s.offerUniform()
	}
	if s.err != nil {
		return Result{}, s.err
	}
	s.best.Status, s.best.Concept, s.best.Rounds, s.best.OracleCalls = s.status, s.Concept, s.rounds, s.calls
	s.best.Value, s.best.Bound = s.value, s.bound
	return s.best, nil
}
