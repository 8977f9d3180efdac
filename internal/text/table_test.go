package text

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/internal/fault"
)

func readMatrix(r io.Reader, dialect Dialect) (names []string, rows [][]float64, err error) {
	m, err := NewMatrix(r, dialect)
	for err == nil {
		row := make([]float64, m.Width())
		if err = m.Read(row); errors.Is(err, io.EOF) {
			return m.Names(), rows, nil
		}
		rows = append(rows, row)
	}
	return nil, nil, err
}

func TestMatrixAsPeopleSaveIt(t *testing.T) {
	const named, bare = "[a b] [[1.5 -2000] [0.25 4]]", "[] [[1.5 -2000] [0.25 4]]"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\tb\r\n1.5\t−2000\r\n0.25\t4\r\n")
	for file, want := range map[string]string{
		"a,b\n1.5,-2000\n0.25,4\n":                              named,
		"\ufeffa,b\r\n1.5,-2000\r\n0.25,4":                      named,
		"a,b\r1.5,-2000\r0.25,4\r":                              named,
		utf16:                                                   named,
		"a;b\n1,5;-2.000\n0,25;4\n":                             named,
		"sep=;\na;b\n1,5;-2\u00a0000\n25%;4\n":                  named,
		"a,b\n\"1,5\",-2e3\n\"0,25\",4\n":                       named,
		"\"a\", \"b\"\n\"1.5\", \"-2,000\"\n 1/4 , 4 \n":        named,
		"My losses,,\n,,\n,a,,b,\n,1.5,,-2000,\n\n,.25,,4,\n,,": named,
		"Exported,2024,by,me\nLosses\na,b\n1.5,-2000\n0.25,4":   named,
		",a,b\n0,1.5,-2000\n1,0.25,4\n":                         named,
		"Round,a,b\n1,1.5,-2000\n2,0.25,4\n":                    named,
		"when,a,b\n2024-01-30,1.5,-2000\n2024-01-31,0.25,4\n":   named,
		"  a b\nx 1.5 -2000\ny 0.25 4\n":                        named,
		"```csv\na,b\n1.5,-2000\n0.25,4\n```\n":                 named,
		"1.5,-2000\n0.25,4\n":                                   bare,
		"Losses of May 2024\n  1.5  -2000\n  0.25     4 \n":     bare,
		"Losses\n1,5\t-2000\n0,25\t4\n":                         bare,
		",0,1\n0,1.5,-2000\n1,0.25,4\n":                         "[0 1] [[1.5 -2000] [0.25 4]]",
		"0,1\n1,0\n":                                            "[] [[0 1] [1 0]]",
		"loss\n1\n2\n":                                          "[loss] [[1] [2]]",
	} {
		names, rows, err := readMatrix(iotest.OneByteReader(strings.NewReader(file)), Dialect{})
		if got := fmt.Sprint(names, rows); err != nil || got != want {
			t.Errorf("%q: got %s, %v", file, got, err)
		}
	}
}

func TestMatrixRefusals(t *testing.T) {
	for file, want := range map[string]string{
		"\n\n":                       "empty",
		"a,b\n":                      "no rows",
		"a,b\n1,2\n3\n4,5\n":         `line 3, column 2 ("b")`,
		"a,b\n1,2\n3,4,5\n6,7\n":     "line 3: 3 cells",
		"1,2\n3,4,5\n6,7,8\n":        "line 1 has 2",
		"1,x\n3,4\n":                 `line 1, column 2: "x" is not a number`,
		"nan,nan\n3,4\n":             "not a finite number",
		"1,2\nx,4\n":                 `"x" is not a number`,
		"x,2\n3,4\n":                 `"x" is not a number`,
		",2.5\n3,4\n5,6\n":           "--header",
		"a,b,c\n1,,2\n":              "an empty cell",
		"a;b\n1,234;2\n":             "--decimal",
		"a;b\n1.234;2\n":             "--decimal",
		"a;b\n1,5;2\n2.5;1\n":        "decimal mark",
		"0,1\n0.5,0.25\n":            "--header",
		"a,b\n1,2\n3,\"4\n5,6\n":     "never closed",
		"caf\xe9,b\n1,2\n":           "UTF-8",
		"a\x00,\x00b\x00\n\x001\x00": "UTF-16",
	} {
		_, rows, err := readMatrix(strings.NewReader(file), Dialect{})
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", file, rows, err, want)
		}
	}
}

func randomTable(rows, columns, digits int) (file string, values [][]float64) {
	random := rand.New(rand.NewPCG(5, 6))
	var out []byte
	for range rows {
		row := make([]float64, columns)
		for i := range row {
			word := strconv.FormatFloat(random.Float64(), 'f', digits, 64)
			row[i], _ = strconv.ParseFloat(word, 64)
			out = append(append(out, word...), ',')
		}
		out[len(out)-1] = '\n'
		values = append(values, row)
	}
	return string(out), values
}

func TestMatrixAcrossWindows(t *testing.T) {
	for _, shape := range [][2]int{{10_000, 3}, {4, 20_000}} {
		file, want := randomTable(shape[0], shape[1], -1)
		_, got, err := readMatrix(strings.NewReader(strings.ReplaceAll(file, "\n", "\r\n")), Dialect{})
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%v: the rows differ, %v", shape, err)
		}
		_, _, err = readMatrix(strings.NewReader(file+"x"), Dialect{})
		if line := fmt.Sprintf("line %d,", shape[0]+1); err == nil || !strings.Contains(err.Error(), line) {
			t.Errorf("%v: got %v, want %s", shape, err, line)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for name, want := range map[string]string{
		"plain": "plain", "-1.5": "-1.5", "=1+1": "'=1+1", "'=x": "''=x", "-a": "'-a", "@x,y": `"'@x,y"`, `a"b`: `"a""b"`, "'tis": "'tis",
	} {
		table, err := NewTable(strings.NewReader(Cell(name)+",x\n1,2\n"), Dialect{Header: "yes"})
		if Cell(name) != want || err != nil || table.Header[0] != name {
			t.Errorf("%q was written as %s and not read back: %v", name, Cell(name), err)
		}
	}
	if got := Printable("é\x1b[2J\n\u202e\u009b\xff"); got != `é\x1b[2J\n\u202e\u009b`+"\ufffd" {
		t.Errorf("got %q", got)
	}
}

func BenchmarkMatrix(b *testing.B) {
	for _, digits := range []int{0, 6, -1} {
		file, _ := randomTable(10_000, 100, digits)
		b.Run(fmt.Sprintf("digits=%d", digits), func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			row := make([]float64, 100)
			for b.Loop() {
				m, err := NewMatrix(strings.NewReader(file), Dialect{})
				for err == nil {
					err = m.Read(row)
				}
				if !errors.Is(err, io.EOF) {
					b.Fatal(err)
				}
			}
		})
	}
}
