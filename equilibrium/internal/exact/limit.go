package exact

import "github.com/hindsight/hindsight/equilibrium/internal/lp"

// LimitSupport makes the linear program give [lp.ErrTooLarge] once its answer
// has more profiles than this. Raise the limit and ask again to go on from there.
func (p *Problem) LimitSupport(profiles int) {
	if p.simplex == nil {
		p.simplex = lp.NewMaximizer(p.kernels, &p.incentives)
	}
	p.simplex.MaxSupport = profiles
}
