package exact

import (
	"context"

	"github.com/hindsight/hindsight/equilibrium/internal/lp"
	"github.com/hindsight/hindsight/equilibrium/internal/pairwise"
	"github.com/hindsight/hindsight/joint"
)

// Every CE is a CCE, so a bound on the CCE, whose program has far fewer rows,
// bounds the CE too. Between rivals the marginals of a CCE are a Nash
// equilibrium, so their product is a CE. It has no less entropy and, in a
// zero-sum game, the same payoffs. Where it meets the bound, it is the answer.

// coarser returns the same game's CCE, or nil if those are unlikely to help.
func (p *Problem) coarser() *Problem {
	if !p.coarsened && p.concept == CE && !p.small() && pairwise.Rivals(p.game) {
		p.coarse = New(p.game, CCE, p.kernels)
	}
	p.coarsened = true
	return p.coarse
}

// decorrelate returns the product of a distribution's marginals, and sets the gap to that of the product.
func (o *operator) decorrelate(ctx context.Context, d joint.Distribution) ([]float64, error) {
	table, err := joint.ToTable(context.WithoutCancel(ctx), joint.Product(d.Marginals()))
	if err != nil {
		return nil, err
	}
	o.Apply(make([]float64, o.height()), table.Probabilities)
	return table.Probabilities, nil
}

// maximizeCoarsely reports whether the best CCE leads to a CE that is as good. It leaves out the duals, which are the CCE's.
func (p *Problem) maximizeCoarsely(ctx context.Context) (m measured, ok bool) {
	coarse := p.coarser()
	if coarse == nil {
		return m, false
	}
	coarse.adopt(p)
	best, err := coarse.maximize(ctx)
	if err != nil {
		return m, false
	}
	o := makeOperator(&p.incentives)
	x, err := o.decorrelate(ctx, joint.FromIndices(p.game.Actions(), best.Columns, best.Weights))
	m = measured{lp.Solution{Bound: best.Bound}, o.gap}
	for profile, weight := range x {
		if weight > 0 {
			m.Columns, m.Weights = append(m.Columns, profile), append(m.Weights, weight)
			m.Value += weight * p.Column(nil, profile, nil)
		}
	}
	return m, err == nil && m.gap <= MaxGap && m.MeetsBound()
}

// spreadCoarsely returns what the CCE of greatest entropy leads to, and whether that is the CE of greatest entropy.
func (p *Problem) spreadCoarsely(ctx context.Context, tolerance float64) (Answer, bool) {
	coarse := p.coarser()
	if coarse == nil || !p.barrierFits() {
		return Answer{}, false
	}
	// The product's gap may be all the players' gaps together.
	best, _ := coarse.MaxEntropy(ctx, 0, tolerance/float64(2*len(p.players)))
	if best.Probabilities == nil {
		return Answer{}, false
	}
	s := selection{operator: makeOperator(&p.incentives), tolerance: tolerance}
	x, err := s.decorrelate(ctx, &joint.Table{Shape: p.game.Actions(), Probabilities: best.Probabilities})
	answer := Answer{Probabilities: x, Gap: s.gap, Value: entropy{}.of(s.operator, x), Bound: best.Bound}
	return answer, err == nil && answer.Gap <= tolerance && s.agree(answer.Value, answer.Bound)
}
