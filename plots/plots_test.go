package plots

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/hindsight/hindsight/internal/fault"
)

// svgTexts draws the panels, wants well-formed SVG of harmless elements and finite coordinates, and returns its texts.
func svgTexts(t *testing.T, panels ...Panel) (texts []string) {
	t.Helper()
	var svg bytes.Buffer
	if err := Write(&svg, ".svg", panels...); err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`NaN|Inf`).Find(svg.Bytes()); bad != nil {
		t.Errorf("the SVG holds %s", bad)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !slices.Contains([]string{"svg", "g", "path", "text"}, token.Name.Local) {
				t.Errorf("the SVG has a %s element", token.Name.Local)
			}
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				texts = append(texts, text)
			}
		}
	}
}

func everyKind(name string) []Panel {
	axis, shape := Axis{Label: name}, Shape{name, [][2]float64{{0, 0}, {1, 0}, {0, 1}}}
	return []Panel{
		Lines{Title: name, X: axis, Y: axis, Series: []Series{{Name: name, Curve: Curve{[]float64{1, 2}, []float64{3, 4}}}}},
		HeatMap{Title: name, RowLabel: name, ColumnLabel: name, Rows: []string{name}, Columns: []string{name}, Probabilities: []float64{1}},
		Regions{Title: name, X: axis, Y: axis, Polygons: []Shape{shape}, Marks: []Shape{shape}},
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"<script>": "<script>", `"&amp;]]>`: `"&amp;]]>`, "a^b $x$": "a^b $x$", "é η 棋": "é η 棋",
		"a\x00\n\x1b": `a\x00\n\x1b`, "\xff\uffff": "\ufffd\ufffd",
	} {
		texts := svgTexts(t, everyKind(name)...)
		if count := len(slices.DeleteFunc(texts, func(text string) bool { return text != want })); count != 14 {
			t.Errorf("%q appears %d times, want 14", name, count)
		}
	}
	for _, text := range svgTexts(t, everyKind(strings.Repeat("long ", 1000))...) {
		if textStyle(smallSize).Width(text) > panelWidth {
			t.Errorf("%q is wider than its panel", text)
		}
	}
}

func TestFormats(t *testing.T) {
	folder := t.TempDir()
	for name, start := range map[string]string{"a.svg": "<?xml", "a.PNG": "\x89PNG", "a.pdf": "%PDF"} {
		if err := Save(filepath.Join(folder, name), everyKind("é")[0]); err != nil {
			t.Fatal(err)
		}
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil || !bytes.HasPrefix(content, []byte(start)) {
			t.Errorf("%s starts with %.8q: %v", name, content, err)
		}
		if picture, err := png.DecodeConfig(bytes.NewReader(content)); err == nil && picture.Width < 900 {
			t.Errorf("the picture is only %d dots wide", picture.Width)
		}
	}
	for name, panels := range map[string][]Panel{
		"b.jpg":  everyKind(""),
		"no.svg": nil,
		"c.svg":  {Lines{Series: []Series{{Curve: Curve{X: []float64{1}}}}}},
		"d.svg":  {HeatMap{Rows: []string{""}, Columns: []string{""}}},
	} {
		err := Save(filepath.Join(folder, name), panels...)
		if _, missing := os.Stat(filepath.Join(folder, name)); !errors.Is(err, fault.ErrInput) || missing == nil {
			t.Errorf("%s: got %v, want an input error and no file", name, err)
		}
	}
}

func TestAxesHoldAnyValues(t *testing.T) {
	for _, values := range [][]float64{
		{}, {0}, {5}, {-3, -3}, {0, 0.3}, {-1, 0, 1e-9}, {1, 1 + 1e-15}, {1 << 50, 1<<50 + 3}, {1e-300, 3e-300}, {5e-324, 1e308},
		{-math.MaxFloat64, math.MaxFloat64}, {math.MaxFloat64}, {math.NaN(), math.Inf(1), 2, 7}, {0.02, 0.03}, {-5e-324},
	} {
		for _, log := range []bool{false, true} {
			s := Axis{Log: log}.fitTo(values)
			var labels []string
			for _, tick := range s.ticks {
				if tick.IsMinor() || tick.Value < s.lo || tick.Value > s.hi {
					continue
				}
				labels = append(labels, tick.Label)
				spelt := strings.NewReplacer("−", "-", "×10^", "e", "10^", "1e", "≤ ", "").Replace(tick.Label)
				value, err := strconv.ParseFloat(spelt, 64)
				if errors.Is(err, strconv.ErrSyntax) || finite(value) && value > 1e-320 && !(math.Abs(s.place(value)-tick.Value) < 1e-3) {
					t.Errorf("%v, log %v: the tick %s is at %v, but its value at %v", values, log, tick.Label, tick.Value, s.place(value))
				}
			}
			if len(slices.Compact(labels)) < 2 || len(labels) > 10 {
				t.Errorf("%v, log %v: ticks %q", values, log, labels)
			}
			for _, value := range values {
				if at := s.place(value); finite(value) && !(at >= s.lo && at <= s.hi) {
					t.Errorf("%v, log %v: %v is off the axis", values, log, value)
				}
			}
			svgTexts(t, Lines{X: Axis{Log: log}, Y: Axis{Log: log}, Series: []Series{{Curve: Curve{values, values}}}})
		}
	}
}

func TestGapsOfZeroOrLessGetALineOfTheirOwn(t *testing.T) {
	s := Axis{Log: true}.fitTo([]float64{1, 1e-4, 0, -5})
	if s.place(0) != s.place(-5) || !(s.place(0) < s.cut && s.cut < s.place(1e-4)) || s.ticks[len(s.ticks)-1].Label != "≤ 0" {
		t.Errorf("0 is at %v, -5 at %v, the cut at %v and 1e-4 at %v", s.place(0), s.place(-5), s.cut, s.place(1e-4))
	}
}

func TestTraceBandsItsRuns(t *testing.T) {
	var trace Trace
	for _, s := range []struct {
		run                int
		rounds, gap, bound float64
	}{{0, 1, 1, 7}, {5, 1, 2, 9}, {9, 1, 6, 8}, {0, 3, 3, 7}, {9, 2, 0, 8}, {5, 2, 4, 9}, {5, 4, 8, 9}} {
		trace.Add("a", s.run, Sample{Rounds: s.rounds, Calls: math.NaN(), Gap: s.gap, GapBound: s.bound})
	}
	trace.Add("b", 0, Sample{Rounds: 1, Gap: 1, GapBound: math.Inf(1)})
	lines, err := trace.Lines("", Rounds, Gap)
	if err != nil {
		t.Fatal(err)
	}
	a, b := lines.Series[0], lines.Series[1]
	if got, want := slices.Concat(a.X, a.Low, a.Y, a.High, a.Bound.Y), []float64{1, 2, 4, 1, 0, 8, 2, 2, 8, 6, 4, 8, 9, 9, 9}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if a.Name != "a (3 runs)" || b.Name != "b" || b.Low != nil || b.Bound.X != nil {
		t.Errorf("got %+v and %+v", a, b)
	}
	if _, err := trace.Lines("", Calls, Gap); !errors.Is(err, fault.ErrInput) {
		t.Errorf("against calls that were not recorded: got %v", err)
	}
}

func TestStrategiesAddUpTheLeastPlayed(t *testing.T) {
	lines := Strategies("", []float64{1}, strings.Split("abcdefgh", ""), [][]float64{{1}, {9}, {8}, {2}, {7}, {6}, {5}, {4}})
	var names []string
	for _, s := range lines.Series {
		names = append(names, s.Name)
	}
	if got := strings.Join(names, ","); got != "b,c,e,f,g,h,2 others" || lines.Series[6].Y[0] != 3 {
		t.Errorf("got %s, the last with %v", got, lines.Series[6].Y)
	}
}

func TestThinningKeepsTheExtremes(t *testing.T) {
	points := make([]vg.Point, 100_000)
	for i := range points {
		points[i].X = vg.Length(i) / 1000
	}
	points[777].Y, points[778].Y = 5, -5
	if kept := thin(slices.Clone(points)); len(kept) > 900 || !slices.Contains(kept, points[777]) || !slices.Contains(kept, points[778]) {
		t.Errorf("kept %d points, perhaps not the spikes", len(kept))
	}
}

func TestLargeHeatMapAddsUpBlocks(t *testing.T) {
	h := HeatMap{Rows: make([]string, 250), Columns: make([]string, 3), Probabilities: make([]float64, 750)}
	h.Probabilities[0], h.Probabilities[6] = 0.5, 0.5
	if texts := svgTexts(t, h); !slices.Contains(texts, "probability of a block of 3 × 1") || !slices.Contains(texts, "1") {
		t.Errorf("got %q", texts)
	}
}

func TestHull(t *testing.T) {
	for _, c := range []struct{ points, want [][2]float64 }{
		{[][2]float64{{1, 1}, {2e300, 0}, {0, 0}, {1e300, 0}, {0, 2e300}, {0, 0}}, [][2]float64{{0, 0}, {2e300, 0}, {0, 2e300}}},
		{[][2]float64{{1, 3}, {1, 1}, {1, 2}}, [][2]float64{{1, 1}, {1, 3}}},
		{[][2]float64{{1, 1}, {1, 1}}, [][2]float64{{1, 1}}},
	} {
		if got := Hull(c.points); !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}
