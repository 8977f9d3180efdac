package tensor

import (
	"math"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// A store is one player's payoffs in working units, in whatever type holds them.
type store interface {
	// fold takes the products f over some rows of the payoffs, seen as a matrix of that shape. The sums start at 0.
	fold(w *worker, rowCount, cols int, rows []int32, f *kernel.Fold[float64])
	// read returns n payoffs from start on, in buffer unless they can be had in place.
	read(buffer []float64, start, n int) []float64
}

type values[T kernel.Element] []T

func (u values[T]) fold(w *worker, rowCount, cols int, rows []int32, f *kernel.Fold[float64]) {
	kernel.NewMatrix(u, rowCount, cols).Fold(w.set, rows, f)
}

func (u values[T]) read(buffer []float64, start, n int) []float64 {
	if wide, ok := any(u).(values[float64]); ok {
		return wide[start:][:n]
	}
	for k, payoff := range u[start:][:n] {
		buffer[k] = float64(payoff)
	}
	return buffer[:n]
}

// blockSize is how many payoffs are examined at a time: a few fit the nearest cache.
const blockSize = 1024

// everyBlock reports whether test holds for every block of one player's payoffs.
func (t *Tensor) everyBlock(player int, test func(start int, block []float64) bool) bool {
	u, buffer := t.source(player), make([]float64, min(blockSize, t.profiles))
	for start := 0; start < t.profiles; start += blockSize {
		if !test(start, u.read(buffer, start, min(blockSize, t.profiles-start))) {
			return false
		}
	}
	return true
}

// copies makes a store for each player who does not share the first one's.
// Where convert gives nil, the payoffs stay where they are.
func (t *Tensor) copies(convert func(player int) store) []store {
	stores := make([]store, len(t.players))
	if t.shared().kind != separate {
		stores = stores[:1]
	}
	for player := range stores {
		if stores[player] = convert(player); stores[player] == nil {
			stores[player] = t.source(player)
		}
	}
	return stores
}

// narrowed is the payoffs in the narrowest types that hold them exactly and
// fit in memory. Folding them gives the very same bits as folding the originals.
func (t *Tensor) narrowed() []store {
	return t.narrow.get(func() []store {
		return t.copies(func(player int) (narrow store) {
			magnitude, canHalve := t.Scale(player).magnitude(), t.players[player].single == nil
			switch {
			case t.inCache(4) && kernel.Best().Width() < 8 && (!canHalve || holds[float32](t, player)):
				// Before AVX-512, integers take longer to convert than float32 takes to come from cache.
				if canHalve {
					return converted[float32](t, player, 4)
				}
			case magnitude <= math.MaxInt8+1 && holds[int8](t, player):
				return converted[int8](t, player, 1)
			case magnitude <= math.MaxInt16+1 && holds[int16](t, player):
				return converted[int16](t, player, 2)
			case canHalve && holds[float32](t, player):
				return converted[float32](t, player, 4)
			}
			return nil
		})
	})
}

// lastCache is the bytes that the last-level cache can be counted on to hold.
const lastCache = 16 << 20

func (t *Tensor) inCache(bytes int) bool {
	if t.shared().kind != separate {
		return t.profiles*bytes <= lastCache
	}
	return t.size()*bytes <= lastCache
}

func holds[T kernel.Element](t *Tensor, player int) bool {
	return t.everyBlock(player, func(_ int, block []float64) bool {
		for _, payoff := range block {
			if float64(T(payoff)) != payoff {
				return false
			}
		}
		return true
	})
}

// roomFor reports whether a copy of every player's payoffs, at that many bytes
// each, would fit beside the originals, which may be a mapped file.
func (t *Tensor) roomFor(bytes int) bool {
	return memory.Fits(float64(t.size())*float64(bytes)) && int64(t.size())*int64(8+bytes) <= memory.Limit()
}

func converted[T kernel.Element](t *Tensor, player, bytes int) store {
	if !t.roomFor(bytes) {
		return nil
	}
	narrow := kernel.Aligned[T](t.profiles)
	t.everyBlock(player, func(start int, block []float64) bool {
		if single, ok := any(narrow).([]float32); ok {
			kernel.Best().Narrow(single[start:][:len(block)], block)
			return true
		}
		for k, payoff := range block {
			narrow[start+k] = T(payoff)
		}
		return true
	})
	return values[T](narrow)
}
