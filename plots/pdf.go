package plots

import (
	"image/color"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfPage mends two faults of the PDF renderer.
type pdfPage struct{ vg.CanvasWriterTo }

// SetColor keeps a translucent colour from being multiplied by its opacity twice.
func (page pdfPage) SetColor(c color.Color) {
	if straight, ok := c.(color.NRGBA); ok {
		c = color.RGBA(straight)
	}
	page.CanvasWriterTo.SetColor(c)
}

// FillString draws letters as shapes, since all but ASCII would be garbled.
func (page pdfPage) FillString(face font.Face, at vg.Point, s string) {
	var buffer sfnt.Buffer
	const em = fixed.Int26_6(1 << 16)
	scale := face.Font.Size / vg.Length(em)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	var path vg.Path
	for _, r := range s {
		// A glyph that the font lacks is number 0, an empty box.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var pen vg.Point
		for _, segment := range segments {
			next := point(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(next)
			case sfnt.SegmentOpQuadTo:
				control := next.Scale(2.0 / 3)
				next = point(segment.Args[1])
				path.CubeTo(pen.Scale(1.0/3).Add(control), next.Scale(1.0/3).Add(control), next)
			default: // TrueType has no cubics
				path.Line(next)
			}
			pen = next
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		page.Fill(path)
	}
}
