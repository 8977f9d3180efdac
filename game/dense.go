package game

import (
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/tensor"
)

// Dense is a game with every payoff stored.
type Dense struct {
	tensor *tensor.Tensor
	names  Names
}

// NewDense makes a game from one slice of payoffs for each player, in C order:
// the last player's action changes fastest. The payoffs are borrowed, not
// copied, and must not change while the game is in use. Each must be finite
// and within [tensor.MaxPayoff].
func NewDense[F kernel.Float](actions []int, payoffs [][]F, names Names) (*Dense, error) {
	t, err := tensor.New(actions, payoffs)
	if err != nil {
		return nil, err
	}
	if err := names.Check(actions); err != nil {
		return nil, err
	}
	return &Dense{tensor: t, names: names}, nil
}

// Actions is each player's number of actions. It must not be changed.
func (d *Dense) Actions() []int { return d.tensor.Shape() }

// Names is what the game, its players and their actions are called.
func (d *Dense) Names() Names { return d.names }

// Scale is one player's range of payoffs and working units.
func (d *Dense) Scale(player int) Scale { return d.tensor.Scale(player) }

// Profiles is the number of pure profiles.
func (d *Dense) Profiles() int { return d.tensor.Profiles() }

// Payoffs is one player's payoffs in C order. They must not be changed.
func (d *Dense) Payoffs(player int) []float64 { return d.tensor.Payoffs(player) }

// Working is [Dense.Payoffs] in the player's working units; nearly always the same memory.
func (d *Dense) Working(player int) []float64 { return d.tensor.Working(player) }

// Tensor is the storage under the game. Memory that holds borrowed payoffs
// may be released once the tensor is unreachable.
func (d *Dense) Tensor() *tensor.Tensor { return d.tensor }

// Index is the position in C order of a pure profile.
func (d *Dense) Index(profile []int) int { return Index(d.Actions(), profile) }

// NewOracle prepares to compute rewards for every lane of layout.
func (d *Dense) NewOracle(layout *kernel.Layout, engine Engine) Oracle {
	return d.tensor.NewContractor(layout, engine.options())
}
