// Package plots draws figures as SVG, PNG or PDF: curves with bands and bounds,
// heat maps and polygons. It is given numbers, and knows nothing of games.
//
// It links fonts and three renderers, so the other library packages never import it.
package plots

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
)

// A Panel is one plot of a figure: a [Lines], [HeatMap] or [Regions].
type Panel interface {
	prepare() (drawing, error)
}

// A drawing is a panel ready to be drawn. Its legend goes beneath it, clear of the data.
type drawing struct {
	draw   func(draw.Canvas)
	legend legend
}

const (
	panelWidth, panelHeight = 4.6 * vg.Inch, 3.3 * vg.Inch
	margin                  = 8 // points around each panel
	dotsPerInch             = 200
	panelsPerRow            = 3
)

// MaxPanels is the most panels in a figure.
const MaxPanels = 24

// Extensions lists the endings of the file names that [Save] takes.
func Extensions() []string { return []string{".svg", ".png", ".pdf"} }

// Save writes a figure to a file, whole or not at all. The format follows the extension.
func Save(path string, panels ...Panel) error {
	return safefile.Write(path, func(w io.Writer) error { return Write(w, filepath.Ext(path), panels...) })
}

// Write draws panels side by side, in rows of three, in the format of one of the [Extensions].
func Write(w io.Writer, extension string, panels ...Panel) error {
	if len(panels) == 0 || len(panels) > MaxPanels {
		return fault.Input("a figure has from 1 to %d panels, not %d", MaxPanels, len(panels))
	}
	drawings := make([]drawing, len(panels))
	legendHeight := vg.Length(0)
	for i, panel := range panels {
		var err error
		if drawings[i], err = panel.prepare(); err != nil {
			return err
		}
		legendHeight = max(legendHeight, drawings[i].legend.height())
	}
	columns := min(len(panels), panelsPerRow)
	if len(panels) == 4 {
		columns = 2
	}
	rows := slices.Collect(slices.Chunk(drawings, columns))
	cell := vg.Point{X: panelWidth + 2*margin, Y: panelHeight + legendHeight + 2*margin}
	page, err := newPage(extension, cell.X*vg.Length(columns), cell.Y*vg.Length(len(rows)))
	if err != nil {
		return err
	}
	canvas := draw.New(page)
	canvas.SetColor(white)
	canvas.Fill(canvas.Path())
	for r, row := range rows {
		for c, d := range row {
			corner := vg.Point{X: cell.X*vg.Length(c) + margin, Y: canvas.Max.Y - cell.Y*vg.Length(r) - margin - panelHeight}
			canvas := draw.Canvas{Canvas: page, Rectangle: vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: panelWidth, Y: panelHeight})}}
			d.draw(canvas)
			d.legend.draw(canvas, corner)
		}
	}
	_, err = page.WriteTo(w)
	return err
}

func newPage(extension string, width, height vg.Length) (vg.CanvasWriterTo, error) {
	switch strings.ToLower(extension) {
	case ".svg":
		return svgPage{vgsvg.New(width, height)}, nil
	case ".png":
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))}, nil
	case ".pdf":
		return pdfPage{vgpdf.New(width, height)}, nil
	}
	return nil, fault.Input("a plot's name must end in %s", strings.Join(Extensions(), ", "))
}

// svgPage names fonts of the same widths, for viewers that lack the one that the text was measured in.
type svgPage struct{ vg.CanvasWriterTo }

func (page svgPage) WriteTo(w io.Writer) (int64, error) {
	const font = `style="font-family:Liberation Serif`
	var svg bytes.Buffer
	if _, err := page.CanvasWriterTo.WriteTo(&svg); err != nil {
		return 0, err
	}
	return strings.NewReader(strings.ReplaceAll(svg.String(), font, font+",Times New Roman,Times,serif")).WriteTo(w)
}
