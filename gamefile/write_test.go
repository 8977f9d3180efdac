package gamefile

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game"
)

func denseGame(t testing.TB, actions []int, names game.Names, payoff func() float64) *game.Dense {
	payoffs := make([][]float64, len(actions))
	for player := range payoffs {
		payoffs[player] = make([]float64, int(game.CountProfiles(actions)))
		for i := range payoffs[player] {
			payoffs[player][i] = payoff()
		}
	}
	g, err := game.NewDense(actions, payoffs, names)
	must(t, err)
	return g
}

func encode(t testing.TB, g game.Game, format string) []byte {
	var file bytes.Buffer
	must(t, Write(t.Context(), &file, g, format))
	return file.Bytes()
}

// asWritten is what a format needs to be read back as Write meant it.
func asWritten(format string) Options {
	if format == "npy" {
		return Options{Layout: "first"}
	}
	return Options{}
}

func sameBits(a, b game.Game) bool {
	same := slices.Equal(a.Actions(), b.Actions())
	for player := 0; same && player < len(a.Actions()); player++ {
		same = bytes.Equal(bytesOf(a.(*game.Dense).Payoffs(player)), bytesOf(b.(*game.Dense).Payoffs(player)))
	}
	return same
}

func TestConversionsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []float64{1e3, -2.5e-7, 0.30000000000000004, 1e22, 5e-324, .5, 7, math.Copysign(0, -1), 1e300, 1.234}
	for _, actions := range [][]int{{1}, {5}, {2, 2}, {1, 3}, {3, 1, 4}, {2, 3, 2, 1, 5}, {70, 61}} {
		g := denseGame(t, actions, game.Names{}, func() float64 {
			return []float64{awkward[random.IntN(len(awkward))], random.NormFloat64()}[random.IntN(2)]
		})
		for _, format := range Formats() {
			for _, suffix := range []string{"", ".GZ"} {
				path := filepath.Join(t.TempDir(), "game."+format+suffix)
				must(t, WriteFile(t.Context(), path, g))
				source, err := Open(t.Context(), path, asWritten(format))
				if err != nil || !sameBits(source.Game, g) || source.Format != format {
					t.Errorf("%v changed in %s%s: %v", actions, format, suffix, err)
				}
			}
		}
		if bytes.ContainsAny(encode(t, g, "nfg"), "+\t") || bytes.ContainsAny(encode(t, g, "gam"), "eE") {
			t.Errorf("%v has a spelling that other programs reject", actions)
		}
	}
}

func TestWrittenText(t *testing.T) {
	source, err := Read(t.Context(), strings.NewReader(readable[0].file), Options{})
	must(t, err)
	for format, want := range map[string]string{
		"nfg": "NFG 1 R \"\" { \"r\" \"c\" } { 2 3 }\n\n4 0\n5 2\n1 1\n2 6\n0 7\n3 3\n",
		"gam": "2\n2 3\n\n4 5 1 2 0 3\n0 2 1 6 7 3\n",
		"csv": "r,c,u_r,u_c\n1,1,4,0\n1,2,1,1\n1,3,0,7\n2,1,5,2\n2,2,2,6\n2,3,3,3\n",
	} {
		if got := string(encode(t, source.Game, format)); got != want {
			t.Errorf("%s: got %q", format, got)
		}
	}
}

func TestNamesAreKept(t *testing.T) {
	names := game.Names{Players: []string{"1", "=cmd"}, Actions: [][]string{{"=1+1", `a "b", {c}; d`, `C:\x`, "(1, 2)"}, {"-1", "Перу", "'@x", "<script>"}}}
	g := denseGame(t, []int{4, 4}, names, rand.New(rand.NewPCG(1, 2)).Float64)
	for _, format := range []string{"nfg", "csv", "json"} {
		source, err := Read(t.Context(), bytes.NewReader(encode(t, g, format)), Options{})
		must(t, err)
		if got := source.Game.Names(); !reflect.DeepEqual(got, names) {
			t.Errorf("%s: got %q", format, got)
		}
	}
	if file := string(encode(t, g, "csv")); strings.Contains(file, "\n=") || strings.Contains(file, ",=") {
		t.Errorf("a spreadsheet would run a formula in %s", file)
	}
}

func TestRepeatedNamesStayApart(t *testing.T) {
	names := game.Names{Players: []string{"", " "}, Actions: [][]string{{"a", "a ", "a #1"}, {"", "1"}}}
	g := denseGame(t, []int{3, 2}, names, rand.New(rand.NewPCG(1, 2)).Float64)
	source, err := Read(t.Context(), bytes.NewReader(encode(t, g, "csv")), Options{})
	must(t, err)
	if got := fmt.Sprintf("%q", source.Game.Names().Actions); !sameBits(source.Game, g) || got != `[["a #1 #1" "a #2" "a #1"] ["1 #1" "1 #2"]]` {
		t.Errorf("got %s", got)
	}
}

func TestStructuredGamesKeepTheirForm(t *testing.T) {
	for _, spec := range []string{"polymatrix:players=4,actions=3", "congestion:players=3"} {
		g, err := game.Generate(t.Context(), spec)
		must(t, err)
		for _, format := range []string{"json", "nfg"} {
			source, err := Read(t.Context(), bytes.NewReader(encode(t, g, format)), Options{})
			must(t, err)
			if describe(t, source.Game) != describe(t, g) || (format == "json" && reflect.TypeOf(source.Game) != reflect.TypeOf(g)) {
				t.Errorf("%s changed in %s", spec, format)
			}
		}
	}
}

// Each player is paid the number of their own strategy, all on one line.
func TestLongLineLoadsInTheTensorsMemory(t *testing.T) {
	m := 2000
	if testing.Short() {
		m = 500
	}
	var file bytes.Buffer
	fmt.Fprintf(&file, `NFG 1 R "" { "a" "b" } { %d %d }`, m, m)
	var column strings.Builder
	for row := 1; row <= m; row++ {
		fmt.Fprintf(&column, " %d #", row)
	}
	for b := 1; b <= m; b++ {
		file.WriteString(strings.ReplaceAll(column.String(), "#", fmt.Sprint(b)))
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	source, err := Read(t.Context(), &file, Options{})
	must(t, err)
	runtime.ReadMemStats(&after)
	if extra := int(after.TotalAlloc-before.TotalAlloc) - 16*m*m; extra > 2<<20 {
		t.Errorf("took %d bytes beyond the tensor", extra)
	}
	a, b := source.Game.(*game.Dense).Payoffs(0), source.Game.(*game.Dense).Payoffs(1)
	for i := range a {
		if a[i] != float64(i/m+1) || b[i] != float64(i%m+1) {
			t.Fatalf("profile %d pays %v, %v", i, a[i], b[i])
		}
	}
}

func TestFillAgainstIndexArithmetic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	shapes := [][]int{{3, 40, 50, 45}, {2, blockLength + 1}}
	for range 200 {
		shape := make([]int, 1+random.IntN(5))
		for i := range shape {
			shape[i] = 1 + random.IntN(4)
		}
		shapes = append(shapes, shape)
	}
	for _, shape := range shapes {
		o, array, arrived := order(random.Perm(len(shape))), make([]float64, int(game.CountProfiles(shape))), 0
		must(t, o.fill(array, shape, func(chunk []float64) error {
			for i := range chunk {
				chunk[i] = float64(arrived)
				arrived++
			}
			return nil
		}))
		index := make([]int, len(shape))
		for place, got := range array {
			for axis := len(shape) - 1; axis >= 0; axis-- {
				index[axis], place = place%shape[axis], place/shape[axis]
			}
			want := 0
			for _, axis := range o {
				want = want*shape[axis] + index[axis]
			}
			if got != float64(want) {
				t.Fatalf("shape %v in order %v: element %v arrived as number %v, not %d", shape, o, index, got, want)
			}
		}
	}
}
