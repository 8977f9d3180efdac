package plots

import (
	"image/color"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	plain "github.com/hindsight/hindsight/internal/text"
)

const titleSize, labelSize, smallSize = 11, 10, 8.5

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.From(plot.DefaultFont, size), Handler: plot.DefaultTextHandler}
}

// fit makes any text safe to draw, on one line of at most that width.
func fit(s string, size, width vg.Length) string {
	const most = 200
	runes := []rune(strings.NewReplacer("\ufffe", "\ufffd", "\uffff", "\ufffd").Replace(plain.Printable(s))) // XML has no such characters
	s = string(runes[:min(len(runes), most)])
	style := textStyle(size)
	for keep := min(len(runes), most) - 1; keep > 0 && style.Width(s) > width; keep-- {
		s = string(runes[:keep]) + "…"
	}
	return s
}

// powers draws what follows a ^ as an exponent. It is for our own tick labels only.
type powers struct{ text.Handler }

const exponentSize, exponentRise = 0.75, 0.4

func (p powers) Box(s string, f font.Font) (width, height, depth vg.Length) {
	base, exponent, _ := strings.Cut(s, "^")
	width, height, depth = p.Handler.Box(base, f)
	extra, _, _ := p.Handler.Box(exponent, font.From(f, exponentSize*f.Size))
	return width + extra, height, depth
}

func (p powers) Draw(c vg.Canvas, s string, style text.Style, at vg.Point) {
	base, exponent, raised := strings.Cut(s, "^")
	if !raised {
		p.Handler.Draw(c, s, style, at)
		return
	}
	at.X += vg.Length(style.XAlign) * style.Width(s)
	at.Y += vg.Length(style.YAlign) * style.Height(s)
	style.XAlign, style.YAlign = text.XLeft, text.YBottom
	p.Handler.Draw(c, base, style, at)
	at = at.Add(vg.Point{X: style.Width(base), Y: exponentRise * style.Font.Size})
	style.Font.Size *= exponentSize
	p.Handler.Draw(c, exponent, style, at)
}

// outlined draws text as shapes, because the PDF renderer garbles all but ASCII.
type outlined struct{ vg.CanvasWriterTo }

func (o outlined) FillString(face font.Face, at vg.Point, s string) {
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
		o.Fill(path)
	}
}
