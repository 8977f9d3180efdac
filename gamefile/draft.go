package gamefile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

// MaxPlayers is the most players in a file that lists every payoff. It is also
// the most axes that a NumPy array can have.
const MaxPlayers = 64

// A draft is what a reader makes of a file.
type draft struct {
	actions []int
	payoffs [][]float64 // for each player, in C order
	names   game.Names
	layout  string
	mapping *mapping // that holds the payoffs, if they are the file itself

	structured game.Game // in place of all the above, and with costs already negated
}

func (d *draft) finish(costs bool) (game.Game, error) {
	if d.structured != nil {
		return d.structured, nil
	}
	if costs {
		for _, payoffs := range d.payoffs {
			subtractFrom(0, payoffs, payoffs)
		}
	}
	g, err := game.NewDense(d.actions, d.payoffs, d.names)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// subtractFrom also serves to negate, which it does without making a zero negative.
func subtractFrom(total float64, dst, src []float64) {
	for i, x := range src {
		dst[i] = total - x
	}
}

// split sets the payoffs from one array with the player as its first axis.
func (d *draft) split(all []float64) {
	d.payoffs = slices.Collect(slices.Chunk(all, len(all)/len(d.actions)))
}

// checkActions refuses a dense game that is past a limit or would not fit in memory.
func checkActions(actions []int) error {
	if err := checkPlayers(len(actions)); err != nil {
		return err
	}
	if player := slices.Index(actions, 0); player >= 0 {
		return fault.Input("player %d has no strategies", player+1)
	}
	return memory.Check("a "+formatShape(actions)+" game", 8*float64(len(actions))*game.CountProfiles(actions))
}

func checkPlayers(players int) error {
	if players < 1 || players > MaxPlayers {
		return fault.Input("a table of payoffs is for 1 to %d players, not %d", MaxPlayers, players)
	}
	return nil
}

func formatShape(shape []int) string {
	if len(shape) == 0 {
		return "()"
	}
	if len(shape) > MaxPlayers {
		return fmt.Sprintf("%d-player", len(shape))
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "x")
}

// extend lengthens a list whose final length is not known, within the memory
// available. If it must grow it makes room for the expected length, as pages
// that are never touched cost nothing.
func extend[T any](list []T, by, expected int) ([]T, error) {
	length := len(list) + by
	if length <= cap(list) {
		return list[:length], nil
	}
	room, elementBytes := max(length, 2*len(list)), float64(reflect.TypeFor[T]().Size())
	if expected >= length && memory.Fits(elementBytes*float64(expected)) {
		room = expected
	} else if err := memory.Check("reading further", elementBytes*float64(room)); err != nil {
		return nil, err
	}
	grown := make([]T, length, room)
	copy(grown, list)
	return grown, nil
}
