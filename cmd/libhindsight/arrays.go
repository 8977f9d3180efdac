package main

// #include "entry.h"
import "C"

import (
	"unsafe"

	"github.com/hindsight/hindsight/internal/fault"
)

func null(name string) error { return fault.Input("%s is NULL", name) }

// longest is more elements than any memory holds, and few enough that no size overflows.
const longest = 1 << 48

// borrow views a C array, whose elements are laid out as T is. An empty one may be NULL.
func borrow[T, E any](name string, array *E, length C.size_t) ([]T, error) {
	switch {
	case length == 0:
		return nil, nil
	case array == nil:
		return nil, null(name)
	case uint64(length) > longest:
		return nil, fault.Input("the length of %s is %d, which is more than memory holds", name, length)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(array)), length), nil
}

// borrowExactly is borrow for an array whose length is known.
func borrowExactly[T, E any](name string, array *E, length C.size_t, want int) ([]T, error) {
	if length != C.size_t(want) {
		return nil, fault.Input("the length of %s is %d, and must be %d", name, length, want)
	}
	return borrow[T](name, array, length)
}

// mostPlayers keeps a wild count from being read as the length of an array.
const mostPlayers = 1 << 16

// readShape copies action counts, and counts the profiles.
func readShape(players C.size_t, actions *C.size_t) (shape []int, profiles int, err error) {
	if players < 1 || players > mostPlayers {
		return nil, 0, fault.Input("a game has from 1 to %d players, not %d", mostPlayers, players)
	}
	counts, err := borrow[C.size_t]("actions", actions, players)
	if err != nil {
		return nil, 0, err
	}
	shape, profiles = make([]int, players), 1
	for player, m := range counts {
		if m == 0 {
			return nil, 0, fault.Input("player %d has no actions", player+1)
		}
		if uint64(m) > longest/uint64(profiles) {
			return nil, 0, fault.Input("the game has more profiles than memory holds")
		}
		shape[player], profiles = int(m), profiles*int(m)
	}
	return shape, profiles, nil
}

// flatLength is the length of all the players' strategies together.
func flatLength(actions []int) (length int) {
	for _, m := range actions {
		length += m
	}
	return length
}

// setText fills a C array with as much of text as fits before a NUL.
func setText(array []C.char, text string) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), len(array))
	clear(bytes[copy(bytes[:len(bytes)-1], text):])
}
