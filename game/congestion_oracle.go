package game

import "github.com/hindsight/hindsight/kernel"

const maxDegree = 8

type congestionPlan struct{}

func newCongestionPlan(*Congestion) *congestionPlan { return nil }

// NewOracle prepares to compute rewards for every lane of layout.
func (c *Congestion) NewOracle(layout *kernel.Layout, engine Engine) Oracle {
	return (&Custom{c.outline, func(rewards, strategies [][]float64) {
		usage := make([][]float64, len(c.routes))
		for player, routes := range c.routes {
			usage[player] = make([]float64, len(c.resources))
			for a, route := range routes {
				for _, r := range route {
					usage[player][r] += strategies[player][a]
				}
			}
		}
		for player, routes := range c.routes {
			for a, route := range routes {
				for _, r := range route {
					odds := []float64{1}
					for other, q := range usage {
						if other != player && q[r] > 0 {
							odds = append(odds, 0)
							for k := len(odds) - 1; k > 0; k-- {
								odds[k] += q[r] * (odds[k-1] - odds[k])
							}
							odds[0] *= 1 - q[r]
						}
					}
					for k, p := range odds {
						rewards[player][a] -= p * c.resources[r].cost(k+1)
					}
				}
			}
		}
	}}).NewOracle(layout, engine)
}
