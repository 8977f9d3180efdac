package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hindsight/hindsight/internal/fault"
)

// Lines is a panel of curves.
type Lines struct {
	Title  string
	X, Y   Axis
	Series []Series
}

// A Curve is points in order of X. Those that are not finite are left out.
type Curve struct{ X, Y []float64 }

// A Series is one entry of the legend: a curve, perhaps with a band and a bound.
type Series struct {
	Name string
	Curve
	// Low and High, if given, are the edges of a band at each X.
	Low, High []float64
	// Bound is drawn dashed, in the curve's colour. One point stands for a horizontal line.
	Bound Curve
	// Unproven says that Bound is a formula used outside the range of its proof. It is then dotted.
	Unproven bool
}

// Band sums up several runs as their median, inside a band from their minimum
// to their maximum. A run that ends early counts only while it lasts.
func Band(name string, runs ...Curve) Series {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run Curve) bool { return len(run.X) == 0 })
	switch len(runs) {
	case 0:
		return Series{Name: name}
	case 1:
		return Series{Name: name, Curve: runs[0]}
	}
	s := Series{Name: name}
	longest := slices.MaxFunc(runs, func(a, b Curve) int { return cmp.Compare(a.X[len(a.X)-1], b.X[len(b.X)-1]) })
	values := make([]float64, 0, len(runs))
	for _, x := range longest.X {
		values = values[:0]
		for _, run := range runs {
			if y := run.at(x); finite(y) {
				values = append(values, y)
			}
		}
		if n := len(values); n > 0 {
			slices.Sort(values)
			s.X, s.Y = append(s.X, x), append(s.Y, values[(n-1)/2]/2+values[n/2]/2)
			s.Low, s.High = append(s.Low, values[0]), append(s.High, values[n-1])
		}
	}
	return s
}

// at interpolates, and is NaN beyond the curve's ends.
func (c Curve) at(x float64) float64 {
	i, found := slices.BinarySearch(c.X, x)
	switch {
	case found:
		return c.Y[i]
	case i == 0 || i == len(c.X):
		return math.NaN()
	}
	share := (x - c.X[i-1]) / (c.X[i] - c.X[i-1])
	return (1-share)*c.Y[i-1] + share*c.Y[i]
}

// mostSeries is as many as have a look of their own.
const mostSeries = len(palette) * len(dashes)

func (l Lines) prepare() (drawing, error) {
	series := l.Series[:min(len(l.Series), mostSeries)]
	var xs, ys [][]float64
	for _, s := range series {
		if len(s.Y) != len(s.X) || len(s.Bound.Y) != len(s.Bound.X) || len(s.Low) != len(s.High) || (s.Low != nil && len(s.Low) != len(s.X)) {
			return drawing{}, fault.Input("the coordinates of the series %q differ in length", s.Name)
		}
		xs, ys = append(xs, s.X), append(ys, s.Y, s.Low, s.High, s.Bound.Y)
	}
	x, y := l.X.fitTo(xs...), l.Y.fitTo(ys...)
	frame := newFrame(l.Title, x, y)
	frame.Add(grid(x, y), painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		path := func(xs, ys []float64) (points []vg.Point) {
			for i := range ys {
				if finite(xs[i]) && finite(ys[i]) {
					points = append(points, at(x.place(xs[i]), y.place(ys[i])))
				}
			}
			return thin(points)
		}
		if finite(y.cut) {
			c.StrokeLines(draw.LineStyle{Color: grey, Width: 0.4, Dashes: []vg.Length{1, 2}}, []vg.Point{at(x.lo, y.cut), at(x.hi, y.cut)})
		}
		for i, s := range series {
			low, high := path(s.X, s.Low), path(s.X, s.High)
			if len(low) == 1 && len(high) == 1 {
				c.StrokeLines(draw.LineStyle{Color: faint(colorOf(i)), Width: 6}, append(low, high...))
			}
			slices.Reverse(high)
			c.FillPolygon(faint(colorOf(i)), append(low, high...))
		}
		for i, s := range series {
			bound := path(s.Bound.X, s.Bound.Y)
			if len(bound) == 1 {
				bound = []vg.Point{{X: c.Min.X, Y: bound[0].Y}, {X: c.Max.X, Y: bound[0].Y}}
			}
			c.StrokeLines(boundLine(colorOf(i), s.Unproven), bound)
			points := path(s.X, s.Y)
			c.StrokeLines(lineOf(i), points)
			for _, point := range points {
				if len(points) <= fewPoints {
					c.DrawGlyphNoClip(dot(i), point)
				}
			}
		}
	}))
	return drawing{draw: frame.Draw, legend: linesLegend(series, len(l.Series)-len(series))}, nil
}

// A curve of this few points has them marked.
const fewPoints = 12

func linesLegend(series []Series, omitted int) (l legend) {
	var proven, unproven bool
	for i, s := range series {
		e := entry{name: s.Name, line: lineOf(i)}
		if s.Low != nil {
			e.fill = faint(colorOf(i))
		}
		if s.Name != "" {
			l = append(l, e)
		}
		if len(s.Bound.X) > 0 {
			proven, unproven = proven || !s.Unproven, unproven || s.Unproven
		}
	}
	if proven {
		l = append(l, entry{name: "proven bound", line: boundLine(grey, false)})
	}
	if unproven {
		l = append(l, entry{name: "bound, step past the proof", line: boundLine(grey, true)})
	}
	if omitted > 0 {
		l = append(l, entry{name: fmt.Sprintf("%d more not drawn", omitted)})
	}
	return l
}

// thin keeps, of the points within a hair's breadth across, the lowest and the highest.
func thin(points []vg.Point) []vg.Point {
	const hair = 0.25
	kept := points[:0]
	for to := 0; to < len(points); {
		from, low, high := to, to, to
		for to++; to < len(points) && math.Abs(float64(points[to].X-points[from].X)) < hair; to++ {
			if points[to].Y < points[low].Y {
				low = to
			}
			if points[to].Y > points[high].Y {
				high = to
			}
		}
		first, second := points[min(low, high)], points[max(low, high)]
		if kept = append(kept, first); low != high {
			kept = append(kept, second)
		}
	}
	return kept
}
