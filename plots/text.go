package plots

import (
	"image/color"
	"strings"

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
