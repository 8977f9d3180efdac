package plots

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	white     = rgb(0xffffff)
	grey      = rgb(0x777777)
	lightGrey = rgb(0xe6e6e6)
	// palette is Okabe and Ito's, which colour-blind readers can tell apart, less its faint yellow.
	palette = [...]color.NRGBA{rgb(0x0072b2), rgb(0xd55e00), rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00), rgb(0x56b4e9), rgb(0x000000)}
	// dashes tell lines apart once the colours have run out.
	dashes = [...][]vg.Length{nil, {6, 2}, {6, 2, 1.5, 2}, {3, 3}, {10, 2, 3, 2}, {1.5, 1.5, 1.5, 4}}
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

func faint(c color.NRGBA) color.NRGBA {
	c.A = 0x38
	return c
}

func blend(a, b color.NRGBA, share float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{R: mix(a.R, b.R), G: mix(a.G, b.G), B: mix(a.B, b.B), A: 0xff}
}

func colorOf(series int) color.NRGBA { return palette[series%len(palette)] }

func lineOf(series int) draw.LineStyle {
	return draw.LineStyle{Color: colorOf(series), Width: 1.3, Dashes: dashes[series/len(palette)%len(dashes)]}
}

// painter lets a function draw inside a plot's axes.
type painter func(c draw.Canvas, at func(x, y float64) vg.Point)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	across, up := p.Transforms(&c)
	paint(c, func(x, y float64) vg.Point { return vg.Point{X: across(x), Y: up(y)} })
}

// newFrame is a plot's title and axes.
func newFrame(title string, x, y scale) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text, p.Title.TextStyle.Font.Size, p.Title.Padding = fit(title, titleSize, panelWidth), titleSize, 6
	x.apply(&p.X, panelWidth*0.8)
	y.apply(&p.Y, panelHeight*0.8)
	return p
}

// grid draws a faint line at every labelled tick.
func grid(x, y scale) painter {
	return func(c draw.Canvas, at func(x, y float64) vg.Point) {
		style := draw.LineStyle{Color: lightGrey, Width: 0.5}
		for _, tick := range x.ticks {
			if !tick.IsMinor() {
				c.StrokeLines(style, []vg.Point{at(tick.Value, y.lo), at(tick.Value, y.hi)})
			}
		}
		for _, tick := range y.ticks {
			if !tick.IsMinor() {
				c.StrokeLines(style, []vg.Point{at(x.lo, tick.Value), at(x.hi, tick.Value)})
			}
		}
	}
}

// A legend sets its entries in columns beneath a panel.
type legend []entry

type entry struct {
	name  string
	fill  color.Color
	line  draw.LineStyle
	glyph draw.GlyphStyle
}

const legendIndent, swatchWidth, swatchGap, legendRow = 30, 20, 4, 12

func (l legend) columns() (count int, width vg.Length) {
	for _, e := range l {
		width = max(width, swatchWidth+4*swatchGap+textStyle(smallSize).Width(e.label()))
	}
	return max(int((panelWidth-legendIndent)/max(width, 1)), 1), width
}

func (e entry) label() string {
	return fit(e.name, smallSize, panelWidth-legendIndent-swatchWidth-swatchGap)
}

func (l legend) height() vg.Length {
	columns, _ := l.columns()
	return legendRow * vg.Length((len(l)+columns-1)/columns)
}

func (l legend) draw(c draw.Canvas, topLeft vg.Point) {
	columns, width := l.columns()
	style := textStyle(smallSize)
	style.YAlign = text.YCenter
	for i, e := range l {
		x := topLeft.X + legendIndent + width*vg.Length(i%columns)
		y := topLeft.Y - legendRow*(vg.Length(i/columns)+0.8)
		if e.fill != nil {
			c.FillPolygon(e.fill, box(vg.Point{X: x, Y: y - 3.5}, vg.Point{X: x + swatchWidth, Y: y + 3.5}))
		}
		if e.line.Width > 0 {
			c.StrokeLine2(e.line, x, y, x+swatchWidth, y)
		}
		if e.glyph.Shape != nil {
			c.DrawGlyphNoClip(e.glyph, vg.Point{X: x + swatchWidth/2, Y: y})
		}
		c.FillText(style, vg.Point{X: x + swatchWidth + swatchGap, Y: y + 1}, e.label())
	}
}

func box(a, b vg.Point) []vg.Point { return []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}} }

func boundLine(c color.Color, unproven bool) draw.LineStyle {
	if unproven {
		return draw.LineStyle{Color: c, Width: 1, Dashes: []vg.Length{1, 2}}
	}
	return draw.LineStyle{Color: c, Width: 0.8, Dashes: []vg.Length{4, 2.5}}
}

func dot(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colorOf(series), Radius: 2, Shape: draw.CircleGlyph{}}
}
