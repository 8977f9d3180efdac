package game

import "github.com/hindsight/hindsight/kernel"

// Negate turns a game of costs into one of payoffs, and back. A built-in kind of game stays that kind.
func Negate(g Game) (negated Game, err error) {
	switch g := g.(type) {
	case *Dense:
		negated, err = g.negate()
	case *Polymatrix:
		negated, err = g.negate()
	case *Congestion:
		negated, err = g.negate()
	default:
		negated = &opposite{g}
	}
	if err != nil {
		return nil, err
	}
	return negated, nil
}

// negate sets dst to -a, and never to -0.
func negate(dst, a []float64) []float64 {
	for i, value := range a {
		dst[i] = 0 - value
	}
	return dst
}

func (d *Dense) negate() (*Dense, error) {
	tables, err := newTables(d.Actions(), len(d.Actions()))
	if err != nil {
		return nil, err
	}
	for player, table := range tables {
		negate(table, d.Payoffs(player))
	}
	return NewDense(d.Actions(), tables, d.names)
}

type opposite struct{ Game }

func (o *opposite) Scale(player int) Scale {
	s := o.Game.Scale(player)
	return Scale{Min: 0 - s.Max, Max: 0 - s.Min, Offset: 0 - s.Offset, Unit: s.Unit}
}

func (o *opposite) NewOracle(layout *kernel.Layout, engine Engine) Oracle {
	oracle := o.Game.NewOracle(layout, engine)
	return oracleFunc(func(v, x []float64) {
		oracle.Rewards(v, x)
		negate(v, v)
	})
}
