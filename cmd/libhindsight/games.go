package main

// #include "entry.h"
import "C"

import (
	"sync"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
)

// A heldGame lends out payoffs that are not ours, until it is closed.
type heldGame struct {
	gamefile.Source
	lock   sync.RWMutex
	closed bool
}

func (g *heldGame) use(work func() error) error {
	g.lock.RLock()
	defer g.lock.RUnlock()
	if g.closed {
		return fault.Input("the game was freed")
	}
	return g.Use(work)
}

func (g *heldGame) Close() error {
	g.lock.Lock()
	defer g.lock.Unlock()
	g.closed = true
	return g.Source.Close()
}

// create stores at out a handle for what build makes, or NULL.
func create(name string, out *C.uintptr_t, build func() (any, error)) code {
	return call(func() error {
		if out == nil {
			return null(name)
		}
		*out = 0
		value, err := build()
		if err == nil {
			give(out, value)
		}
		return err
	})
}

//export hindsightGameNew
func hindsightGameNew(players C.size_t, actions *C.size_t, payoffs **C.double, profiles C.size_t, out *C.uintptr_t) code {
	return create("game", out, func() (any, error) { return newGame[float64](players, actions, payoffs, profiles) })
}

//export hindsightGameNew32
func hindsightGameNew32(players C.size_t, actions *C.size_t, payoffs **C.float, profiles C.size_t, out *C.uintptr_t) code {
	return create("game", out, func() (any, error) { return newGame[float32](players, actions, payoffs, profiles) })
}

func newGame[F kernel.Float, E any](players C.size_t, actions *C.size_t, payoffs **E, length C.size_t) (*heldGame, error) {
	shape, profiles, err := readShape(players, actions)
	if err != nil {
		return nil, err
	}
	pointers, err := borrow[*E]("payoffs", payoffs, players)
	if err != nil {
		return nil, err
	}
	tables := make([][]F, players)
	for player, pointer := range pointers {
		if tables[player], err = borrowExactly[F]("a player's payoffs", pointer, length, profiles); err != nil {
			return nil, err
		}
	}
	dense, err := game.NewDense(shape, tables, game.Names{})
	return &heldGame{Source: gamefile.Source{Game: dense}}, err
}

//export hindsightGameOpen
func hindsightGameOpen(name, layout *C.char, costs C.int, given *C.hindsight_options, out *C.uintptr_t) code {
	return create("game", out, func() (any, error) {
		if name == nil {
			return nil, null("name")
		}
		w, err := orDefault(given).watch()
		if err != nil {
			return nil, err
		}
		defer w.cancel()
		source, err := gamefile.Open(w, C.GoString(name), gamefile.Options{Layout: C.GoString(layout), Costs: costs != 0})
		if err != nil {
			return nil, err
		}
		return &heldGame{Source: *source}, nil
	})
}

//export hindsightGamePlayers
func hindsightGamePlayers(handle C.uintptr_t, players *C.size_t) code {
	return call(func() error {
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return err
		}
		if players == nil {
			return null("players")
		}
		*players = C.size_t(len(g.Game.Actions()))
		return nil
	})
}

//export hindsightGameActions
func hindsightGameActions(handle C.uintptr_t, actions *C.size_t, players C.size_t) code {
	return call(func() error {
		g, err := find[heldGame]("game", handle)
		if err != nil {
			return err
		}
		counts, err := borrowExactly[int]("actions", actions, players, len(g.Game.Actions()))
		copy(counts, g.Game.Actions())
		return err
	})
}
