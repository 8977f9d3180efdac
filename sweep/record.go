package sweep

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// A Status is how a run ended.
type Status uint8

// The values are stored in journals.
const (
	Done   Status = iota // played every round, with no target
	Met                  // reached [Spec.Eps]
	Unmet                // played every round without reaching it
	Failed               // see [Row.Error]
)

func (s Status) String() string { return [...]string{"done", "met", "unmet", "failed"}[s] }

// A Point is a run's standing after some rounds.
type Point struct {
	Rounds, OracleCalls int
	// Gap is the CCE gap of the run's answer, in the payoffs' units. It can be negative.
	Gap float64
	// RelativeGap takes each player's gain relative to their own range of payoffs.
	RelativeGap float64
	// LastGap is the relative gap of the last profile alone: its distance from a Nash equilibrium.
	LastGap float64
	// Regret is the greatest cumulative regret of any player.
	Regret float64
	// Welfare is the sum of the players' expected payoffs.
	Welfare float64
}

func (p *Point) figures() [5]*float64 {
	return [...]*float64{&p.Gap, &p.RelativeGap, &p.LastGap, &p.Regret, &p.Welfare}
}

// An Outcome is what became of a run.
type Outcome struct {
	Status Status
	// Error is why the run failed.
	Error string
	// Trace ends in the run's last standing, and is empty if it failed. Without [Spec.Trace] that is all it holds.
	Trace []Point
}

// End is the run's last standing, or zero if it failed.
func (o *Outcome) End() Point {
	if len(o.Trace) == 0 {
		return Point{}
	}
	return o.Trace[len(o.Trace)-1]
}

func appendFloat(dst []byte, x float64) []byte {
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(x))
}

// appendOutcome writes the status, and then the error or the points.
func appendOutcome(dst []byte, o *Outcome) []byte {
	dst = append(dst, byte(o.Status))
	if o.Status == Failed {
		return append(binary.AppendUvarint(dst, uint64(len(o.Error))), o.Error...)
	}
	dst = binary.AppendUvarint(dst, uint64(len(o.Trace)))
	for i := range o.Trace {
		point := &o.Trace[i]
		dst = binary.AppendUvarint(dst, uint64(point.Rounds))
		dst = binary.AppendUvarint(dst, uint64(point.OracleCalls))
		for _, figure := range point.figures() {
			dst = appendFloat(dst, *figure)
		}
	}
	return dst
}

var errMalformed = errors.New("malformed record")

// A decoder reads the body of a record. Once err is set, what it returns means nothing.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) integer(limit int) int {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 || n > uint64(max(limit, 0)) {
		d.err = errMalformed
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

func (d *decoder) float() float64 {
	if len(d.rest) < 8 {
		d.err = errMalformed
		return 0
	}
	x := math.Float64frombits(binary.LittleEndian.Uint64(d.rest))
	d.rest = d.rest[8:]
	return x
}

// outcome reuses the memory of o's trace.
func (d *decoder) outcome(o *Outcome) {
	o.Status, o.Error, o.Trace = Status(d.integer(int(Failed))), "", o.Trace[:0]
	n := min(d.integer(len(d.rest)), len(d.rest))
	if o.Status == Failed {
		o.Error, d.rest = string(d.rest[:n]), d.rest[n:]
		return
	}
	o.Trace = slices.Grow(o.Trace, n)[:n]
	for i := range o.Trace {
		point := &o.Trace[i]
		point.Rounds, point.OracleCalls = d.integer(math.MaxInt), d.integer(math.MaxInt)
		for _, figure := range point.figures() {
			*figure = d.float()
		}
	}
}
