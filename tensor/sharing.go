package tensor

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// sharing says whether the first player's payoffs, in working units, tell everyone's.
type sharing struct {
	kind  sharingKind
	total float64 // of the two payoffs, if they are opposite
}

type sharingKind uint8

const (
	separate sharingKind = iota
	identical
	opposite
)

// shared costs a pass over the payoffs if they are shared, and next to nothing if they are not.
func (t *Tensor) shared() sharing {
	return t.sharing.get(func() sharing {
		if t.identical() {
			return sharing{kind: identical}
		}
		if total, ok := t.constantSum(); ok {
			return sharing{opposite, total}
		}
		return sharing{}
	})
}

func (t *Tensor) identical() bool {
	buffer := make([]float64, min(blockSize, t.profiles))
	others := make([]store, len(t.players)-1)
	for i := range others {
		others[i] = t.source(i + 1)
	}
	return t.everyBlock(0, func(start int, block []float64) bool {
		return !slices.ContainsFunc(others, func(u store) bool {
			return !addUpTo(0, buffer, block, -1, u.read(buffer, start, len(block)))
		})
	})
}

func (t *Tensor) constantSum() (total float64, ok bool) {
	if len(t.players) != 2 {
		return 0, false
	}
	buffer, second := make([]float64, min(blockSize, t.profiles)), t.source(1)
	total = t.source(0).read(buffer, 0, 1)[0]
	total += second.read(buffer, 0, 1)[0]
	// The second player's rewards will be the total less the first's, which must not round their stakes away.
	if stakes := t.Scale(1).magnitude(); max(math.Abs(total), t.Scale(0).magnitude()) > 4*stakes {
		return 0, false
	}
	return total, t.everyBlock(0, func(start int, block []float64) bool {
		return addUpTo(total, buffer, block, 1, second.read(buffer, start, len(block)))
	})
}

// addUpTo reports whether a + sign*b is total throughout.
func addUpTo(total float64, buffer, a []float64, sign float64, b []float64) bool {
	sums := buffer[:len(a)]
	kernel.Best().AddScaled(sums, a, sign, b)
	lo, hi := kernel.Best().MinMax(sums)
	return lo == total && hi == total
}
