package gamefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// describe shows a game's shape and each player's payoffs in C order.
func describe(t testing.TB, g game.Game) string {
	dense, err := game.Expand(t.Context(), g)
	must(t, err)
	s := formatShape(g.Actions())
	for player := range g.Actions() {
		s += fmt.Sprint(" ", dense.Payoffs(player))
	}
	return s
}

func gzipped(file string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, file)
	_ = w.Close()
	return out.String()
}

func tempFile(t testing.TB, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// uneven has unequal sizes and no symmetry, so that any wrong order shows.
const uneven = "2x3 [4 1 0 5 2 3] [0 1 7 2 6 3]"

const jsonStart = `{"format": "hindsight-game", "version": 1, `

type example struct {
	file    string
	options Options
	want    string
}

var (
	zero     = 0.0
	zeroSum  = Options{Layout: "zero-sum"}
	readable = []example{
		{file: `NFG 1 R "" { "r" "c" } { 2 3 } 4 0 5 2 1 1 2 6 0 7 3 3`, want: uneven},
		{file: "NFG 1 D \"a\ttitle\nC:\\games\"{\"r\"\"c\"}{{\"a\"\"b\"}{\"x\"\"y\"\"z\"}}\"note\"\r\n4.\u00a00 +5 2 1 1 4/2 .6e1 0 7 3 3", want: uneven},
		{file: `NFG 1 R "" {"r" "c"} {2 3} {{"" 3 3} {"" 0,7} {"" 2, 6,} {"" 1 ,1} {"" 5 2} {"x" 4 0} {"" 9 9}} 6 5 4 3 2 1`, want: uneven},
		{file: `NFG 1 D "a \"b\" {" {"" ""}{2 1} "c" {{"" +1.5E1,-1/4,}} 0 1`, want: "2x1 [0 15] [0 -0.25]"},
		{file: `NFG 1 R "" {"a"} {2} {} 0 0`, want: "2 [0 0]"},
		{file: "2 2 3 4 5 1 2 0 3 0 2 1 6 7 3", want: uneven},
		{file: "2\n2 3\n\n4 5 1 2 0 3\n0 2 1 6 7 3\n", options: Options{Costs: true}, want: "2x3 [-4 -1 0 -5 -2 -3] [0 -1 -7 -2 -6 -3]"},

		{file: "\ufeff,Hold,Cut\r\nEnter,\"-1.5, 1\",\"(2, 0)\"\r\nStay out,\"0,-2\",\"-1/4,3\"", want: "2x2 [-1.5 2 0 -0.25] [1 0 -2 3]"},
		{file: "\"4,0\",\"1,1\",\"0,7\"\n\"5,2\",\"2,6\",\"3,3\"\n", want: uneven},
		{file: "My game,,,\n,,,\n,1,2,3\n1,4;0,1;1,0;7\n2,5;2,2;6,3;3\n", want: uneven},
		{file: "A \\ B,1,2,3\nU,(4, 0),(1, 1),(0, 7)\nD,(5,2),[2, 6],3 \\ 3\n", want: uneven},
		{file: "L\tC\tR\n4 0\t1 1\t0 7\n5 2\t2 6\t3 3\n", want: uneven},
		{file: "U,\"4;0\",\"1;1\",\"0;7\"\nD,\"5;2\",\"2;6\",\"3;3\"\n", want: uneven},
		{file: "4,0;1,1;0,7\n5,2;2,6;3,3\n", options: Options{Layout: "bimatrix"}, want: uneven},
		{file: ";L;R\nU;(1,5; −2);3,25 4\n", want: "1x2 [1.5 3.25] [-2 4]"},
		{file: "   L      C      R\nU (4, 0) (1, 1) (0, 7)\nD (5, 2) (2, 6) (3, 3)\n", want: uneven},
		{file: "4,0 1,1 0,7\n5,2 2,6 3,3\n", options: Options{Layout: "bimatrix"}, want: uneven},
		{file: "a,b,u,v\n\"1,2\",\"0,3\",1,2\n\"2,1\",\"0,3\",1.234,4\n", want: "2x1 [1 1.234] [2 4]"},
		{file: ",,Bob,,\n,,L,C,R\nAnn,U,4 0,1 1,0 7\n,D,5 2,2 6,3 3\n", want: uneven},
		{file: "Ann,,L,C,R\n,1,(4;0),(1;1),(0;7)\n,2,(5;2),(2;6),(3;3)\n", want: uneven},
		{file: ",,L,R\n,U,1,2\nAnn,D,3,4\n", options: zeroSum, want: "2x2 [1 2 3 4] [-1 -2 -3 -4]"},
		{file: ",,R\nU,1,2\n", options: zeroSum, want: "1x2 [1 2] [-1 -2]"},
		{file: "–1,–2\n3,4\n", options: zeroSum, want: "2x2 [-1 -2 3 4] [1 2 -3 -4]"},
		{file: "0–9,(1, –2)\n10–20,(–3, 4)\n", want: "2x1 [1 -3] [-2 4]"},
		{file: "4,5;1,25\n", options: zeroSum, want: "1x2 [4.5 1.25] [-4.5 -1.25]"},
		{file: "Row \\ Column,L,R\n1,5,6\n2,7,8\n", options: zeroSum, want: "2x2 [5 6 7 8] [-5 -6 -7 -8]"},
		{file: ",C,D\nC,3,0\nD,5,1\n", options: Options{Layout: "symmetric"}, want: "2x2 [3 0 5 1] [3 5 0 1]"},
		{file: "0.5 25%\n0.75 0.5\n", options: Options{Layout: "win-rate"}, want: "2x2 [0.5 0.25 0.75 0.5] [0.5 0.75 0.25 0.5]"},
		{file: "Row\n,x,y,z\na,4,1,0\nb,5,2,3\n\nColumn\n,x,y,z\na,0,1,7\nb,2,6,3\n", options: Options{Layout: "stacked"}, want: uneven},
		{file: "4 1 0\n5 2 3\n0 1 7\n2 6 3\n", options: Options{Layout: "stacked"}, want: uneven},
		{file: ",x,y,z,,,x,y,z\na,4,1,0,,a,0,1,7\nb,5,2,3,,b,2,6,3\n", options: Options{Layout: "beside"}, want: uneven},
		{file: "4,1,0,,0,1,7\n5,2,3,,2,6,3\n", options: Options{Layout: "beside"}, want: uneven},

		{file: "row,col,u_row,u_col\na,x,4,0\na,y,1,1\nb,z,3,3\na,z,0,7\nb,x,5,2\nb,y,2,6\n", want: uneven},
		{file: ",s1,s2,p1,p2\n0,9,3,4,0\n1,8,3,5,2\n2,9,2,1,1\n3,8,2,2,6\n4,9,1,0,7\n5,8,1,3,3\n", want: uneven},
		{file: "Payoff B;match;A;B;Payoff A\n1;7;é;x;0,5\n3;8;e\u0301;y;2\n", want: "1x2 [0.5 2] [1 3]"},
		{file: "a,b,u,v\nx,x,1,2\nx,y,5,5\nx,x,2,6\n", options: Options{Average: true}, want: "1x2 [1.5 5] [4 5]"},
		{file: "a,b,u,v\nx,x,1,2\ny,y,3,4\n", options: Options{Fill: &zero}, want: "2x2 [1 0 0 3] [2 0 0 4]"},
		{file: "a,b,Loss of a,Loss of b\nx,x,1,2\n", options: Options{Costs: true}, want: "1x1 [-1] [-2]"},
		{file: "cost,loss,u_cost,u_loss\nx,x,1,2\n", want: "1x1 [1] [2]"},
		{file: "choice,payoff\ntea,1\ncoffee,2\n", want: "2 [1 2]"},

		{file: jsonStart + `"kind": "dense", "actions": [2, 3], "payoffs": [[[4, 1, 0], [5, 2, 3]], [0, 1, 7, 2, 6, 3]]}`, want: uneven},
		{file: `{"payoffs": [[1,2],[3,4]], "actions": [1,2.0], "kind": "dense", "version": 1, "format": "hindsight-game"}`, want: "1x2 [1 2] [3 4]"},
		{file: jsonStart + `"kind": "polymatrix", "actions": [2, 3], "edges": [{"player": 0, "other": 1, "payoffs": [[4, 1, 0], [5, 2, 3]]},
			{"player": 1, "other": 0, "payoffs": [0, 2, 1, 6, 7, 3]}]}`, want: uneven},
		{file: jsonStart + `"kind": "congestion", "actions": [2, 1], "resources": [{"coefficients": [1, 2]}, {"name": "b", "costs": [4, 9]}],
			"routes": [[[0], [1]], [[0]]]}`, want: "2x1 [-5 -4] [-5 -3]"},
		{file: "u_a,u_b,a,b\n1,2,\"(1,2,0)\",\"(3,0,0)\"\n2,1,\"(1,2,0)\",\"(1,1,1)\"\n", want: "1x2 [1 2] [2 1]"},
		{file: "a,u_a,u_b,b\n|x|,1,2,|y|\n|x|,2,1,|z|\n", want: "1x2 [1 2] [2 1]"},
	}
)

func TestRead(t *testing.T) {
	for _, e := range readable {
		utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.TrimPrefix(e.file, "\ufeff"))
		for form, r := range map[string]io.Reader{
			"plain":   strings.NewReader(e.file),
			"dribble": iotest.OneByteReader(strings.NewReader(e.file)),
			"gzip":    strings.NewReader(gzipped(e.file)),
			"UTF-16":  strings.NewReader(utf16),
		} {
			if source, err := Read(t.Context(), r, e.options); err != nil {
				t.Errorf("%s %q: %v", form, e.file, err)
			} else if got := describe(t, source.Game); got != e.want {
				t.Errorf("%s %q: got %s, want %s", form, e.file, got, e.want)
			}
		}
	}
}

func TestPlayersNamedInTheMargins(t *testing.T) {
	source, err := Read(t.Context(), strings.NewReader(",,Bob,\n,,L,R\nAnn,U,3 3,0 5\n,D,5 0,1 1\n"), Options{})
	must(t, err)
	if names := source.Game.Names(); fmt.Sprint(names.Players, names.Actions) != "[Ann Bob] [[U D] [L R]]" {
		t.Errorf("got %+v", names)
	}
}

var refused = []example{
	{file: "", want: "empty"},
	{file: "| | L | R |\n|---|---|---|\n| U | 1, 2 | 0, 0 |\n| D | 0, 0 | 2, 1 |\n", want: "Markdown"},
	{file: "|a|L|R|\n|-|-|-|\n|U|1|0|\n|D|0|2|\n", options: Options{Layout: "zero-sum"}, want: "Markdown"},
	{file: ",L,R\nU,\"1,2,3\",\"0,0,0\"\nD,\"0,0,1\",\"2,1,1\"\n", want: "for three players"},
	{file: `NFG 1 R "" { "a" "b" } { 2 2 } 1 2 3 4 5 6 7`, want: "line 1, column 45: expected 8 payoffs for a 2x2 game, but the file ends after 7"},
	{file: "NFG 1 R \"\" { \"a\" \"b\" } { 2 2 }\n1 2 3 4 5 6 7 8 9", want: "line 2, column 17: expected the end of the file after 8 payoffs"},
	{file: `NFG 1 R "" { "a" "b" "c" } { 100000 100000 100000 } 1 2 3`, want: "too small"},
	{file: `NFG 1 R "" { "a" } { 2 } 1 NaN`, want: `column 28: "NaN" is not a finite number`},
	{file: `NFG 1 R "" { "a" } { 2 } 1 1/0`, want: "divides by zero"},
	{file: `NFG 1 R "" { "a" } { 2 } 1, 2`, want: `number 2 of the 2 payoffs`},
	{file: `NFG 1 R "" { "a" } { 0 }`, want: "no strategies"},
	{file: `NFG 1 R "" { "a" } { 2 2 } 1 2`, want: "strategies of 1 players"},
	{file: `NFG 1 R "" { "a" } { 2 } {{"" 1}} 1 2`, want: "no outcome 2"},
	{file: `NFG 1 R "" { "a" "b" } { 1 1 } {{"" 1}} 1`, want: "2 payoffs in each outcome"},
	{file: `NFG 1 R "" { "a" } { 1 } {{"" 1, 2}} 1`, want: "after the outcome's 1 payoffs"},
	{file: `NFG 1 R "open`, want: "never closed"},
	{file: `NFG 1 R "" { "` + strings.Repeat("x", 5000) + `" } { 1 } 1`, want: "limit of 4096"},
	{file: `EFG 2 R "" { "a" }`, want: "extensive-form"},
	{file: "#AGG\n2", want: "action-graph"},
	{file: `<?xml version="1.0"?>`, want: ".gbt"},
	{file: "65 1 1", want: "1 to 64 players"},
	{file: gzipped("2 2 3 4 5 1 2 0 3 0 2 1 6 7 3")[:30], options: Options{Format: "gam"}, want: "cut short"},

	{file: "1 2\n3 4\n", want: "--layout zero-sum"},
	{file: ",L,R\n0,1,2\n1,3,4\n", want: "--layout zero-sum"},
	{file: ",a,b,c,d\nx,1,2,3,4\ny,5,6,7,8\n", want: "--layout zero-sum"},
	{file: ",,L,R\nAnn,U,1,2\n,D,3,4\n", want: "--layout zero-sum"},
	{file: ",L,R\nU,\"$3, $3\",\"$0, $5\"\n", want: `"$3, $3", in the row of "U", is neither`},
	{file: "x,1,2\n1,3,0\n2,5,1\n", options: zeroSum, want: "leave its first cell empty"},
	{file: "3,2;0,0\n0,0;2,3\n", want: "--layout bimatrix for the first, or --layout zero-sum"},
	{file: ",L,R\nU,3,2,0,0\nD,0,0,2,3\n", want: "quotes"},
	{file: "\"1,2x\",\"3,4\"\n\"5,6\",\"7,8\"\n", want: `line 1, column 1: "2x" is not a number`},
	{file: "1,2,3\n4,5,6\n", options: Options{Layout: "symmetric"}, want: "square"},
	{file: "50,20\n80,50\n", options: Options{Layout: "win-rate"}, want: "between 0 and 1"},
	{file: ",L,R\nU,1,2\nD,3,4\nTotal,4,6\n", options: zeroSum, want: "totals"},
	{file: "a,1\nb,2\nb,3\na,4\n", options: Options{Layout: "stacked"}, want: "different names"},
	{file: ",L,R,Total\nU,1,2,3\nD,3,4,7\n", options: zeroSum, want: "column of totals"},
	{file: ",A,B\nB,1,2\nA,3,4\n", options: Options{Layout: "symmetric"}, want: "same order"},
	{file: ",L,R\nU,1,2\nD,3,4\n,R,L\nU,5,6\nD,7,8\n", options: Options{Layout: "stacked"}, want: "line 4: the lower matrix has its columns in another order"},
	{file: "L,R\n1,2\n3,4\n5,6\nL,R\n7,8\n", options: Options{Layout: "stacked"}, want: "3 rows, and the lower 1"},
	{file: ",L,R,,,L,R\nU,1,2,,D,5,6\nD,3,4,,U,7,8\n", options: Options{Layout: "beside"}, want: `named "D" here, and "U"`},
	{file: "U,1,2,3,4,5\nD,6,7,8,9,0\n", options: Options{Layout: "beside"}, want: `named "3" here`},
	{file: "a,b,cost_a,cost_b\nx,x,1,2\nx,y,3,4\n", want: "--costs"},
	{file: "a,b,u,v\nx,x,1,2\ny,y,3,4\n", want: `lacks 2 of the 4 profiles of a 2x2 game, such as ("x", "y")`},
	{file: "a,b,u,v\nx,x,1,2\nx,x,3,4\n", want: "--average"},
	{file: "a,b,u,v\nup,x,1,2\nUp,y,3,4\n", want: `"up" and "Up"`},
	{file: "col,u_row,u_col\nx,1,2\ny,3,4\n", want: "for each player"},

	{file: `{"format": "hindsight-game", "version": 2, "new": 1}`, want: "version 2"},
	{file: `{"format": "hindsight-distribution"}`, want: `"hindsight-game" is needed`},
	{file: jsonStart + `"kind": "dense", "actions": [1]}`, want: `"payoffs" is missing`},
	{file: jsonStart + `"payofs": []}`, want: `unknown key "payofs"`},
	{file: jsonStart + `"kind": "dense", "actions": [2, 3], "payoffs": [[[4, 1], [0, 5], [2, 3]], []]}`, want: "shape 3x2"},
	{file: jsonStart + `"payoffs": [[[1, 2], [3]]]}`, want: "has 1 elements"},
	{file: jsonStart + `"payoffs": [[1, null]]}`, want: `"null" is not a number`},
	{file: jsonStart + `"payoffs": ` + strings.Repeat("[", 100), want: "nested deeper"},
	{file: "1", options: Options{Layout: "middle"}, want: "--layout is one of"},
}

func expectRefusal(t *testing.T, file string, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("%.100q: got %v; want one line with %q", file, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, e := range refused {
		_, err := Read(t.Context(), strings.NewReader(e.file), e.options)
		expectRefusal(t, e.file, err, e.want)
	}
}

func TestStreamOfUnknownLengthIsRefusedOnMemory(t *testing.T) {
	const file = "3 100000 100000 100000 1 2 3"
	_, err := Read(t.Context(), iotest.HalfReader(strings.NewReader(file)), Options{})
	expectRefusal(t, file, err, "needs 24 PB of memory")
}

func TestOpen(t *testing.T) {
	t.Chdir(filepath.Dir(tempFile(t, "chicken", "1 2 7 8")))
	for arg, want := range map[string]string{"chicken": "2", "matching-pennies": "2x2", "random:actions=3x4": "3x4"} {
		source, err := Open(t.Context(), arg, Options{})
		must(t, err)
		if got := formatShape(source.Game.Actions()); got != want {
			t.Errorf("%s: got %s", arg, got)
		}
	}
	for arg, want := range map[string]string{"junction": "no file, named game or generator", "missing.nfg": "missing.nfg: ", ".": ".: "} {
		_, err := Open(t.Context(), arg, Options{})
		expectRefusal(t, arg, err, want)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, "chicken", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}
