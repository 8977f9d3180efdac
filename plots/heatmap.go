package plots

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/hindsight/hindsight/internal/fault"
)

// A HeatMap is a panel that shades a table of probabilities, with its first row at the top.
type HeatMap struct {
	Title                 string
	RowLabel, ColumnLabel string
	// Rows and Columns name each row and column.
	Rows, Columns []string
	// Probabilities is row by row.
	Probabilities []float64
}

const (
	// Past this many rows or columns, neighbours are added up, so that a lone cell stays visible.
	mostCells = 100
	// Up to this many columns and rows, cells show their numbers.
	mostNumbered = 8
	barRoom      = 58
)

func (h HeatMap) prepare() (drawing, error) {
	rows, columns := len(h.Rows), len(h.Columns)
	if rows*columns == 0 || len(h.Probabilities) != rows*columns {
		return drawing{}, fault.Input("a heat map of %d rows and %d columns has %d probabilities", rows, columns, len(h.Probabilities))
	}
	tall, wide := (rows+mostCells-1)/mostCells, (columns+mostCells-1)/mostCells
	across := (columns + wide - 1) / wide
	cells := make([]float64, (rows+tall-1)/tall*across)
	for i, probability := range h.Probabilities {
		if probability > 0 && finite(probability) {
			cells[i/columns/tall*across+i%columns/wide] += probability
		}
	}
	peak := max(slices.Max(cells), 1e-300)

	x := namedScale(h.ColumnLabel, h.Columns, panelWidth-barRoom-70, true)
	y := namedScale(h.RowLabel, h.Rows, panelHeight-50, false)
	frame := newFrame(h.Title, x, y)
	frame.X.Tick.Label.Handler, frame.Y.Tick.Label.Handler = plot.DefaultTextHandler, plot.DefaultTextHandler
	frame.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	frame.Add(painter(func(c draw.Canvas, at func(x, y float64) vg.Point) {
		for i, probability := range cells {
			row, column := i/across*tall, i%across*wide
			from, to := at(float64(column), float64(row)), at(float64(min(column+wide, columns)), float64(min(row+tall, rows)))
			if tint := shade(probability / peak); tint != white {
				c.FillPolygon(tint, box(from, to))
			}
			if max(rows, columns) <= mostNumbered {
				c.StrokeLines(draw.LineStyle{Color: lightGrey, Width: 0.5}, append(box(from, to), from))
				drawNumber(c, from.Add(to).Scale(0.5), probability, probability > 0.55*peak)
			}
		}
		drawOutline(c)
	}))

	key := "probability"
	if tall*wide > 1 {
		key = fmt.Sprintf("probability of a block of %d × %d", tall, wide)
	}
	return drawing{draw: func(c draw.Canvas) {
		table := draw.Crop(c, 0, -barRoom, 0, 0)
		frame.Draw(table)
		data := frame.DataCanvas(table)
		drawBar(draw.Crop(c, panelWidth-barRoom+8, 0, data.Min.Y-c.Min.Y, data.Max.Y-c.Max.Y), key, peak)
	}}, nil
}

// namedScale gives each name a unit of the axis, and labels as many as there is room for.
func namedScale(label string, names []string, room vg.Length, horizontal bool) scale {
	width, needed := vg.Length(70), vg.Length(1.4*smallSize)
	if horizontal {
		width = max(room/vg.Length(len(names))-4, 36)
		for _, name := range names[max(len(names)-mostCells, 0):] {
			needed = max(needed, min(textStyle(smallSize).Width(fit(name, smallSize, width)), width)+4)
		}
	}
	s := scale{label: label, hi: float64(len(names))}
	stride := int(math.Ceil(float64(needed)*float64(len(names))/float64(room) - 1e-9))
	for i := 0; i < len(names); i += stride {
		s.ticks = append(s.ticks, plot.Tick{Value: float64(i) + 0.5, Label: fit(names[i], smallSize, width)})
	}
	return s
}

// shade runs from white to dark blue, so that it reads the same in grey.
func shade(share float64) color.NRGBA {
	stops := [...]color.NRGBA{white, rgb(0x56a6d9), rgb(0x083060)}
	from := min(int(2*share), 1)
	return blend(stops[from], stops[from+1], 2*share-float64(from))
}

func drawNumber(c draw.Canvas, at vg.Point, probability float64, onDark bool) {
	style := textStyle(smallSize)
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	label := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(probability, 'f', 3, 64), "0"), ".")
	switch {
	case onDark:
		style.Color = white
	case label == "0":
		if style.Color = grey; probability > 0 {
			label = "≈ 0"
		}
	}
	c.FillText(style, at, label)
}

func drawOutline(c draw.Canvas) {
	c.StrokeLines(draw.LineStyle{Color: rgb(0), Width: 0.5}, append(box(c.Min, c.Max), c.Min))
}

// drawBar draws the key to the shades.
func drawBar(c draw.Canvas, label string, peak float64) {
	const width, steps = 9, 64
	bar := draw.Crop(c, 0, width-c.Size().X, 0, 0)
	for i := range steps {
		// Each step covers those above it, which leaves no seams.
		c.FillPolygon(shade((float64(i)+0.5)/steps), box(vg.Point{X: bar.Min.X, Y: bar.Y(float64(i) / steps)}, bar.Max))
	}
	drawOutline(bar)
	style := textStyle(smallSize)
	style.YAlign, style.Handler = text.YCenter, powers{style.Handler}
	for _, tick := range linearScale(0, peak).ticks {
		if y := bar.Y(tick.Value); tick.Value <= 1+1e-9 {
			c.StrokeLine2(draw.LineStyle{Color: rgb(0), Width: 0.5}, bar.Max.X, y, bar.Max.X+2, y)
			c.FillText(style, vg.Point{X: bar.Max.X + 4, Y: y + 1}, tick.Label)
		}
	}
	style = textStyle(labelSize)
	style.XAlign, style.Rotation = text.XCenter, math.Pi/2
	c.FillText(style, vg.Point{X: c.Max.X, Y: c.Center().Y}, label)
}
