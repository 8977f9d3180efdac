package game

import "github.com/hindsight/hindsight/kernel"

// NewOracle prepares to compute rewards for every lane of layout.
func (p *Polymatrix) NewOracle(layout *kernel.Layout, _ Engine) Oracle {
	return EachLane(layout, layout.Lanes(), func(layout *kernel.Layout, _ int) Oracle {
		var weights []float64
		return oracleFunc(func(v, x []float64) {
			for player, m := range p.actions {
				links := p.linksOf(player)
				if len(links) == 0 {
					clear(layout.Segment(v, player))
					continue
				}
				weights = weights[:0]
				for _, l := range links {
					weights = append(weights, layout.Segment(x, l.other)...)
				}
				layout.Set().Combine(layout.Segment(v, player), weights, p.working[links[0].at:], m)
			}
		})
	})
}
