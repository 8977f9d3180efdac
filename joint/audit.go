package joint

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/hindsight/hindsight/game"
)

type audit struct {
	game   game.Game
	engine game.Engine
}

type ledger struct {
	payoff  float64
	regrets []float64
	swaps   []float64
}

func (a *audit) run(ctx context.Context, d Distribution, swaps bool) ([]ledger, error) {
	actions, set := a.game.Actions(), a.engine.Set()
	ledgers := make([]ledger, len(actions))
	for player, m := range actions {
		ledgers[player].regrets = make([]float64, m)
		if swaps {
			ledgers[player].swaps = make([]float64, m*m)
		}
	}
	layout := a.engine.Layout(actions, 1)
	oracle, x, v := a.game.NewOracle(layout, a.engine), layout.New(), layout.New()
	total := sum(probabilitiesOf(d))
	for weight, profile := range d.products() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		layout.Put(x, 0, profile)
		layout.Normalize(x, x)
		oracle.Rewards(v, x)
		for player, m := range actions {
			l, strategy, rewards := &ledgers[player], layout.Segment(x, player), layout.Segment(v, player)
			payoff := set.Dot(strategy, rewards)
			l.payoff += weight / total * payoff
			for b, reward := range rewards {
				l.regrets[b] += weight / total * (reward - payoff)
			}
			for told, p := range strategy {
				if swaps && p > 0 {
					set.AddScaled(l.swaps[told*m:][:m], l.swaps[told*m:][:m], weight/total*p, rewards)
				}
			}
		}
	}
	return ledgers, nil
}

func (l *ledger) bestFixed() Deviation {
	best := floats.MaxIdx(l.regrets)
	return Deviation{Gain: l.regrets[best], Action: best}
}

func (l *ledger) bestSwaps() Deviation {
	m, most := len(l.regrets), 0.0
	d := Deviation{Swaps: make([]int, m)}
	for told := range m {
		row := l.swaps[told*m:][:m]
		best := floats.MaxIdx(row)
		gain := row[best] - row[told]
		if gain == 0 {
			best = told
		}
		if gain > most {
			most, d.Action = gain, told
		}
		d.Swaps[told], d.Gain = best, d.Gain+gain
	}
	return d
}
