package gamefile

import (
	"io"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

// mapFrom is the size from which mapping a file is worth tying the game to it.
const mapFrom = 16 << 20

func readNPY(in *input, options Options) (*draft, error) {
	a, err := openArray(in, in.most)
	if err != nil {
		return nil, err
	}
	layout, err := arrayLayout(a.shape, options.Layout)
	if err != nil {
		return nil, err
	}
	asStored := layout == "first" && a.dtype == "f8" && !a.swapped && !a.fortran && !options.Costs
	if asStored && in.file != nil && in.size >= mapFrom && a.offset%8 == 0 && float64(in.size-int64(a.offset)) == a.bytes() {
		if m, err := mapFile(in.file); err == nil && int64(len(m.data)) == in.size { // not every file system can
			d := &draft{actions: a.shape[1:], layout: playerFirst, mapping: m}
			d.split(view[float64](m.data[a.offset:], int(game.CountProfiles(a.shape))))
			return d, nil
		}
	}
	return readArrayGame(a, layout)
}

const (
	playerFirst = "player first (player, action 1, ..., action n)"
	playerLast  = "player last (action 1, ..., action n, player)"
	ownFirst    = "an array for each player, own action first"
)

// arrayLayout returns the layout of a game that is one array. It is "either" if
// the numbers must show that the choice between first and last does not matter.
func arrayLayout(shape []int, asked string) (string, error) {
	players := len(shape) - 1
	first, last := players > 0 && shape[0] == players, players > 0 && shape[players] == players
	switch {
	case asked == "first" && first, asked == "last" && last, isOneMatrix(asked) && len(shape) == 2,
		asked == "own" && first && slices.Min(shape[1:]) == slices.Max(shape[1:]):
		return asked, nil
	case asked != "":
		return "", fault.Input("--layout %s does not fit an array of shape %s", asked, formatShape(shape))
	case len(shape) == 2 && (first || last):
		return "", fault.Input("%w; for a game of one player, say --layout first or --layout last", errOneMatrix)
	case len(shape) == 2:
		return "", errOneMatrix
	case first && last && slices.Min(shape) == slices.Max(shape):
		return "either", nil
	case first && last:
		return "", firstOrLast(shape)
	case first:
		return "first", nil
	case last:
		return "last", nil
	}
	return "", fault.Input("an array of shape %s is not a game, which has an axis for each of its n players and, first or last, one of length n", formatShape(shape))
}

func firstOrLast(shape []int) error {
	return fault.Input("an array of shape %s could have the players on its first axis or its last; add --layout first if Hindsight or OpenSpiel wrote it, or --layout last if QuantEcon did", formatShape(shape))
}

func readArrayGame(a *array, layout string) (*draft, error) {
	players := len(a.shape) - 1
	axes, lastToFirst := ascending(0, players+1), append(ascending(1, players+1), 0)
	d := &draft{actions: a.shape[1:], layout: playerFirst}
	if layout == "last" {
		axes, d.actions, d.layout = lastToFirst, a.shape[:players], playerLast
	}
	all, err := a.read(axes)
	if err != nil {
		return nil, err
	}
	if isOneMatrix(layout) {
		d.actions = a.shape
		return d, d.fromOneMatrix(all, layout)
	}
	d.split(all)
	switch layout {
	case "own":
		return d, d.fromOwnFirst()
	case "either":
		walk, other := lastToFirst.over(a.shape), make([]float64, chunkLength)
		for chunk := range slices.Chunk(all, chunkLength) {
			if walk.gather(other[:len(chunk)], all); !slices.Equal(chunk, other[:len(chunk)]) {
				return nil, firstOrLast(a.shape)
			}
		}
	}
	return d, nil
}

// ownFirstOrder is QuantEcon's order of one player's axes.
func ownFirstOrder(player, players int) order {
	return append(ascending(player, players), ascending(0, player)...)
}

// fromOwnFirst puts in C order payoffs that have each player's own action first.
func (d *draft) fromOwnFirst() error {
	d.layout = ownFirst
	scratch, err := extend[float64](nil, len(d.payoffs[0]), 0)
	if err != nil {
		return err
	}
	for player, payoffs := range d.payoffs {
		copy(scratch, payoffs)
		ownFirstOrder(player, len(d.actions)).over(d.actions).scatter(payoffs, scratch)
	}
	return nil
}

func writeNPY(w io.Writer, g *game.Dense) error {
	payoffs := make([][]float64, len(g.Actions()))
	for player := range payoffs {
		payoffs[player] = g.Payoffs(player)
	}
	return writeArray(w, append([]int{len(payoffs)}, g.Actions()...), payoffs...)
}
