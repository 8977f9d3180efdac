package gamefile

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/joint"
)

func namedGame(t testing.TB) game.Game {
	names := game.Names{Players: []string{"row", "col"}, Actions: [][]string{{"up", "=down"}, {"x", "y", "é"}}}
	return denseGame(t, []int{2, 3}, names, func() float64 { return 0 })
}

func probabilities(t testing.TB, d joint.Distribution) []float64 {
	table, err := joint.ToTable(t.Context(), d)
	must(t, err)
	return table.Probabilities
}

func TestDistributionsReadBack(t *testing.T) {
	g := namedGame(t)
	for _, d := range []joint.Distribution{
		&joint.Mixture{Weights: []float64{0.3, 0.7}, Profiles: []game.Profile{{{1, 0}, {0.1, 0.2, 0.7}}, {{0.5, 0.5}, {0, 1, 0}}}},
		joint.FromIndices(g.Actions(), []int{5, 1}, []float64{1.0 / 3, 2.0 / 3}),
		&joint.Table{Shape: g.Actions(), Probabilities: []float64{0.5, 1e-300, 0, 0.125, 0.125, 0.25}},
	} {
		for _, format := range append(DistributionFormats(), "csv.gz") {
			path := filepath.Join(t.TempDir(), "answer."+format)
			must(t, WriteDistribution(t.Context(), path, g, d))
			back, err := ReadDistribution(t.Context(), path, g, Dialect{})
			must(t, err)
			if got, want := probabilities(t, back), probabilities(t, d); !slices.Equal(got, want) {
				t.Errorf("%T as %s: got %v, want %v", d, format, got, want)
			}
		}
	}
}

const distributionStart = `{"format": "hindsight-distribution", "version": 1, "actions": [2, 3], `

var typedDistributions = []string{
	"row,col,probability\nup,y,1/4\n=down,é,3/4\n",
	"Answer\n\nP;Col;Row\n0,25;y;up\n75%;e\u0301;'=down\n",
	",a,b,p\n0,1,2,0.25\n1,2,3,0.5\n2,2,3,0.25\n",
	"up,y,0.25\n=down,é,0.75\n",
	"0 0.25 0\n0 0 0.75\n",
	",é,x,y\n=down,0.75,0,0\nup,0,0,0.25\n",
	npy(1, "<f4", "True", "2, 3", []float32{0, 0, 0.25, 0, 0, 0.75}),
	distributionStart + `"kind": "table", "probabilities": [[0, 0.25, 0], [0, 0, 0.75]]}`,
	distributionStart + `"kind": "sparse", "profiles": [[0, 1], [1, 2]], "probabilities": [0.25, 0.75]}`,
	distributionStart + `"kind": "mixture", "weights": [0.25, 0.75], "strategies": [[[1, 0], [0, 1, 0]], [[0, 1], [0, 0, 1]]]}`,
}

func TestDistributionsAsTyped(t *testing.T) {
	for _, file := range typedDistributions {
		d, err := ReadDistribution(t.Context(), tempFile(t, "d", file), namedGame(t), Dialect{})
		if err != nil || fmt.Sprint(probabilities(t, d)) != "[0 0.25 0 0 0 0.75]" {
			t.Errorf("%q: got %v, %v", file, d, err)
		}
	}
	for file, want := range map[string]string{
		"row,col,probability\nup,z,1\n":          `line 2, column 2 ("col"): the player has no strategy "z"`,
		"row,col,probability\nup,x,0.9\n":        "add up to 0.9",
		"row,col,probability\nup,x,-1\nup,y,2\n": "negative",
		"row,probability\nup,1\n":                "one for each of the 2 players",
		"0.5,0.5\n0,0\n0,0\n":                    "the game is 2x3",
		int8s("3, 2", 1, 0, 0, 0, 0, 0):          "shape 3x2",
		jsonStart + `"kind": "dense"}`:           `"hindsight-distribution" is needed`,
		distributionStart + `"kind": "table", "probabilities": [1, 0, 0, 0, 0, 0], "players": ["col", "row"]}`: "another order",
	} {
		_, err := ReadDistribution(t.Context(), tempFile(t, "d", file), namedGame(t), Dialect{})
		expectRefusal(t, file, err, want)
	}
}

func TestWarmStartMayBeSmaller(t *testing.T) {
	smaller := `{"format": "hindsight-distribution", "version": 1, "actions": [2, 1], "kind": "table", "probabilities": [0, 1]}`
	for _, file := range []string{int8s("2, 1", 0, 1), smaller} {
		d, err := ReadWarm(t.Context(), tempFile(t, "d", file), namedGame(t), Dialect{})
		if err != nil || fmt.Sprint(d.Marginals()) != "[[0 1] [1]]" {
			t.Errorf("%q: got %v, %v", file, d, err)
		}
		_, err = ReadDistribution(t.Context(), tempFile(t, "d", file), namedGame(t), Dialect{})
		expectRefusal(t, file, err, "2x3")
	}
}

var typedStarts = []string{
	"0.25,0.75\n0,0.25,0.75\n",
	"0,25;0,75;\r\n0;0,25;0,75\r\n",
	"Start\n,up,=down\nrow,1/4,3/4\n,x,y,é\ncol,0,1/4,3/4\n",
	"0.25 0.75\n0 0.25 0.75",
	"[[0.25, 0.75], [0, 0.25, 0.75]]",
	typedDistributions[0], typedDistributions[6], typedDistributions[7],
}

func TestStarts(t *testing.T) {
	for _, file := range typedStarts {
		start, err := ReadStart(t.Context(), tempFile(t, "start", file), namedGame(t), Dialect{})
		if got := fmt.Sprint(start); err != nil || got != "[[0.25 0.75] [0 0.25 0.75]]" {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
	for file, want := range map[string]string{
		"0.5,0.5\n":                   "1 strategies for 2 players",
		"0.5,0.5\n0.5,0.5\n":          "3 actions",
		"=down,up\n1,0\nx,y,é\n1,0,0": "another order",
	} {
		_, err := ReadStart(t.Context(), tempFile(t, "start", file), namedGame(t), Dialect{})
		expectRefusal(t, file, err, want)
	}
	square := denseGame(t, []int{2, 2}, game.Names{}, func() float64 { return 0 })
	for file, want := range map[string]string{int8s("2, 2", 1, 0, 0, 1): "[[1 0] [0 1]]", int8s("2, 2", 0, 0, 1, 0): "[[0 1] [1 0]]"} {
		if start, err := ReadStart(t.Context(), tempFile(t, "start.npy", file), square, Dialect{}); err != nil || fmt.Sprint(start) != want {
			t.Errorf("got %v, %v; want %s", start, err, want)
		}
	}
}
