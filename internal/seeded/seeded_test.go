package seeded

import (
	"math"
	"testing"
)

// The first outputs of the reference SplitMix64 from the state 1234567.
func TestStreamIsSplitMix64(t *testing.T) {
	s := Stream{1234567}
	for _, want := range []uint64{6457827717110365317, 3203168211198807973, 9817491932198370423} {
		if got := s.Uint64(); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestLog(t *testing.T) {
	for x := 1e-40; x < 10; x *= 1.01 {
		if got, want := log(x), math.Log(x); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("log(%g) is %.17g, want %.17g", x, got, want)
		}
	}
}
