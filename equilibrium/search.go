package equilibrium

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
)

// A search is one call of Solve. It keeps the limits, and the best answer that has been checked.
type search struct {
	Options
	ctx    context.Context
	game   game.Game
	target float64

	best          Result
	status        Status // set once the search is over
	err           error
	rounds, calls int
	// contenders are the methods that may hold a better answer than best.
	contenders []*contender
	reported   time.Time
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

var errNotFinite = fault.Input("the game gave a reward that is not finite")

// certify measures a candidate. It is not cut short, because every answer needs its gap.
func (s *search) certify(method string, d joint.Distribution) (Result, error) {
	verify, ctx := joint.VerifyCCE, s.ctx
	if s.Concept == CE {
		verify = joint.VerifyCE
	}
	if ctx.Done() != nil {
		ctx = context.WithoutCancel(ctx)
	}
	c, err := verify(ctx, s.game, d, s.Engine)
	if err != nil {
		return Result{}, err
	}
	gap := c.CCE
	if s.Concept == CE {
		gap = c.CE
	}
	if math.IsNaN(gap.Relative) || math.IsInf(gap.Relative, 0) {
		return Result{}, errNotFinite
	}
	return Result{
		Joint: d, Gap: gap.Absolute, RelativeGap: gap.Relative,
		Payoffs: c.Payoffs, Welfare: c.Welfare(), Marginals: c.Marginals, Method: method,
	}, nil
}

// offer checks a candidate, keeps it if it is the best so far, and ends the search if it will do.
func (s *search) offer(method string, d joint.Distribution) {
	candidate, err := s.certify(method, d)
	if err != nil {
		s.err = err
		return
	}
	s.keep(candidate)
}

func (s *search) keep(candidate Result) {
	rounding := s.rounding(candidate.Joint)
	candidate.Exact = candidate.RelativeGap <= noise*rounding
	switch {
	case candidate.RelativeGap+rounding <= s.target:
		s.best, s.status = candidate, Met
	case s.best.Joint == nil || candidate.RelativeGap < s.best.RelativeGap:
		s.best = candidate
		if math.Abs(candidate.RelativeGap) <= noise*rounding && s.target < noise*rounding {
			s.status = PrecisionLimit
		}
	}
}

// noise is how many times the rounding of one sum the errors of a whole search may come to.
const noise = 16

// rounding is about how far the computed relative gap of d may be from the true
// one. A gap counts as met only with this much to spare.
func (s *search) rounding(d joint.Distribution) float64 {
	if sparse, ok := d.(*joint.Sparse); ok && len(sparse.Profiles) == 1 {
		return 0 // one subtraction never gets the sign wrong
	}
	size := 1.0
	for player := range s.game.Actions() {
		scale := s.game.Scale(player)
		size = max(size, max(-scale.Working(scale.Min), scale.Working(scale.Max))/scale.WorkingSpan())
	}
	return 0x1p-51 * size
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
		if s.status != Met && s.err == nil && (s.best.Joint == nil || c.gap < s.best.RelativeGap) {
			c.submit(s)
		}
	}
	if s.best.Joint == nil && s.err == nil {
		s.offer("uniform play", joint.Product(game.UniformProfile(s.game.Actions())))
	}
	if s.err != nil {
		return Result{}, s.err
	}
	s.best.Status, s.best.Concept, s.best.Rounds, s.best.OracleCalls = s.status, s.Concept, s.rounds, s.calls
	return s.best, nil
}
