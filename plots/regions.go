package plots

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Regions is a panel of polygons, each drawn over those before it, and of marked points.
type Regions struct {
	Title string
	X, Y  Axis
	// Backdrop is a polygon drawn in grey behind the others.
	Backdrop Shape
	Polygons []Shape
	Marks    []Shape
}

// A Shape is a named set of points. As a polygon they go round in order, and may be only one or two.
type Shape struct {
	Name   string
	Points [][2]float64
}

func (r Regions) prepare() (drawing, error) {
	var shapes []Shape
	var looks legend
	add := func(shape Shape, look entry) {
		if look.name = shape.Name; len(shape.Points) > 0 {
			shapes, looks = append(shapes, shape), append(looks, look)
		}
	}
	add(r.Backdrop, entry{fill: faint(rgb(0xaaaaaa)), line: draw.LineStyle{Color: grey, Width: 0.6}})
	for i, shape := range r.Polygons {
		look := entry{fill: faint(colorOf(i)), line: lineOf(i), glyph: dot(i)}
		// Polygons often coincide, so the later outlines let the earlier show through.
		if look.glyph.Radius = 2.8; i > 0 {
			look.line.Dashes, look.glyph.Radius = []vg.Length{3, 3}, 1.6
			look.fill = blend(white, colorOf(i), 0.25)
		}
		add(shape, look)
	}
	for i, shape := range r.Marks {
		add(shape, entry{glyph: draw.GlyphStyle{Color: rgb(0), Radius: 4.5, Shape: markShapes[i%len(markShapes)]}})
	}
	var xs, ys []float64
	for _, shape := range shapes {
		for _, point := range shape.Points {
			xs, ys = append(xs, point[0]), append(ys, point[1])
		}
	}
	x, y := r.X.fitTo(xs), r.Y.fitTo(ys)
	frame := newFrame(r.Title, x, y)
	frame.Add(grid(x, y), painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, shape := range shapes {
			var points []vg.Point
			for _, point := range shape.Points {
				if finite(point[0]) && finite(point[1]) {
					points = append(points, at(x.place(point[0]), y.place(point[1])))
				}
			}
			looks[i].drawShape(c, points)
		}
	}))
	return drawing{draw: frame.Draw, legend: looks}, nil
}

var markShapes = [...]draw.GlyphDrawer{draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.CrossGlyph{}}

func (e entry) drawShape(c draw.Canvas, points []vg.Point) {
	if e.fill != nil && len(points) > 2 {
		c.FillPolygon(e.fill, points)
		c.StrokeLines(e.line, append(points, points[0]))
	} else if e.fill != nil {
		c.StrokeLines(e.line, points)
	}
	if e.glyph.Shape != nil && (e.fill == nil || len(points) <= fewPoints) {
		for _, point := range points {
			c.DrawGlyphNoClip(e.glyph, point)
		}
	}
}

// Hull returns the corners of the smallest convex polygon around some points, which it sorts.
func Hull(points [][2]float64) (corners [][2]float64) {
	slices.SortFunc(points, func(a, b [2]float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	if points = slices.Compact(points); len(points) < 3 {
		return points
	}
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, point := range points {
		lo, hi = min(lo, point[1]), max(hi, point[1])
	}
	width, height := points[len(points)-1][0]-points[0][0], hi-lo
	// Dividing by the extents keeps the products in range.
	turnsLeft := func(a, b, c [2]float64) bool {
		return (b[0]-a[0])/width*((c[1]-a[1])/height) > (b[1]-a[1])/height*((c[0]-a[0])/width)
	}
	for range 2 {
		first := len(corners)
		for _, point := range points {
			for n := len(corners); n >= first+2 && !turnsLeft(corners[n-2], corners[n-1], point); n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, point)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(points)
	}
	return corners
}
