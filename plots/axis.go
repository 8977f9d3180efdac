package plots

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// An Axis is fitted to the data.
type Axis struct {
	Label string
	// Log asks for a logarithmic scale. Values of zero or less then lie on a
	// line of their own at the bottom, marked "≤ 0"; if all do, the scale is linear.
	Log bool
	// Include lists values to make room for, beside the data's.
	Include []float64
}

// A scale places values between lo and hi, in units that are safe to draw in whatever the data's magnitude.
type scale struct {
	label  string
	place  func(value float64) float64
	lo, hi float64
	ticks  []plot.Tick
	// cut is where a logarithmic scale is broken off above its "≤ 0" line, or NaN.
	cut float64
}

func finite(x float64) bool { return !math.IsNaN(x - x) }

func (a Axis) fitTo(data ...[]float64) scale {
	lo, hi, leastPositive := math.Inf(1), math.Inf(-1), math.Inf(1)
	for _, values := range append(data, a.Include) {
		for _, value := range values {
			if !finite(value) {
				continue
			}
			lo, hi = min(lo, value), max(hi, value)
			if value > 0 {
				leastPositive = min(leastPositive, value)
			}
		}
	}
	var s scale
	switch {
	case lo > hi:
		s = linearScale(0, 1)
	case a.Log && hi > 0:
		s = logScale(leastPositive, hi, lo <= 0)
	default:
		s = linearScale(lo, hi)
	}
	s.label = a.Label
	return s
}

func (s scale) apply(axis *plot.Axis, room vg.Length) {
	axis.Min, axis.Max, axis.Padding = s.lo, s.hi, 0
	axis.Label.Text, axis.Label.TextStyle.Font.Size, axis.Label.Padding = fit(s.label, labelSize, room), labelSize, 3
	axis.Tick.Marker, axis.Tick.Length, axis.Tick.Label.Font.Size = plot.ConstantTicks(s.ticks), 4, smallSize
	axis.Tick.Label.Handler = powers{axis.Tick.Label.Handler}
}

// breathing is the share of an axis left free at each end, so that no line hides under the frame.
const breathing = 0.025

func linearScale(lo, hi float64) scale {
	// Halves cannot overflow. A range within rounding of a point is drawn as that point.
	magnitude := max(-lo, hi)
	if hi/2-lo/2 <= max(1e-15*magnitude, 1e-306) {
		room := magnitude / 4
		if magnitude < 1e-305 {
			room = 1
		}
		lo, hi = max(lo-room, -math.MaxFloat64), min(hi+room, math.MaxFloat64)
	}
	half := hi/2 - lo/2
	s := scale{lo: -breathing, hi: 1 + breathing, cut: math.NaN()}
	s.place = func(value float64) float64 { return (value/2 - lo/2) / half }

	exponent := int(math.Floor(math.Log10(half / 3)))
	most := 6.5
	if max(-lo, hi) > 1e4*half {
		most = 3.5 // the labels are long
	}
	multiple := 1.0
	for _, multiple = range []float64{1, 2, 5, 10, 20} {
		if half/(multiple*math.Pow10(exponent)) <= most/2 {
			break
		}
	}
	step := multiple * math.Pow10(exponent)
	first := math.Ceil(lo/step - breathing*2*(half/step))
	for i := range 8 {
		value := (first + float64(i)) * step
		if s.place(value) <= s.hi {
			s.ticks = append(s.ticks, plot.Tick{Value: s.place(value), Label: tickLabel(value, exponent, max(-lo, hi))})
		}
	}
	return s
}

// tickLabel writes a multiple of 10^exponent, in the style that suits an axis of that magnitude.
func tickLabel(value float64, exponent int, magnitude float64) string {
	if value == 0 {
		return "0"
	}
	digits := max(int(math.Floor(math.Log10(math.Abs(value))+1e-9))-exponent, 0)
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits, 64), 64)
	label := strconv.FormatFloat(value, 'f', -1, 64)
	if magnitude < 1e-3 || magnitude >= 1e6 && exponent > 3 {
		mantissa, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		n, _ := strconv.Atoi(power)
		label = mantissa + "×10^" + strconv.Itoa(n)
	}
	return strings.ReplaceAll(label, "-", "−")
}

func logScale(least, most float64, nonPositive bool) scale {
	log := func(value float64) float64 { return math.Log2(value) * (math.Ln2 / math.Ln10) } // exact for denormals too
	lo, hi := log(least), log(most)
	if hi-lo < 2 { // show two powers at least
		lo, hi = math.Floor(lo+1e-9), math.Ceil(hi-1e-9)
		hi = max(hi, lo+1)
	}
	span := hi - lo
	s := scale{lo: lo - breathing*span, hi: hi + breathing*span, cut: math.NaN()}
	stride := math.Ceil(span / 8)
	for power := math.Floor(s.lo); power <= s.hi; power++ {
		if power >= s.lo && math.Mod(power, stride) == 0 {
			s.ticks = append(s.ticks, plot.Tick{Value: power, Label: strings.Replace("10^"+strconv.Itoa(int(power)), "-", "−", 1)})
		}
		for multiple := 2.0; multiple < 10 && stride == 1; multiple++ {
			if at := power + math.Log10(multiple); at >= s.lo && at <= s.hi {
				s.ticks = append(s.ticks, plot.Tick{Value: at})
			}
		}
	}
	floor := lo - 0.11*span
	if nonPositive {
		s.lo, s.cut = floor-1.5*breathing*span, (floor+lo)/2
		s.ticks = append(s.ticks, plot.Tick{Value: floor, Label: "≤ 0"})
	}
	s.place = func(value float64) float64 {
		if value <= 0 {
			return floor
		}
		return log(value)
	}
	return s
}
