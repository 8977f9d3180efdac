package gamefile

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

func FuzzGambit(f *testing.F) { fuzzFormats(f, "nfg", "gam") }
func FuzzNumPy(f *testing.F)  { fuzzFormats(f, "npy", "npz") }
func FuzzCSV(f *testing.F)    { fuzzFormats(f, "csv") }
func FuzzJSON(f *testing.F)   { fuzzFormats(f, "json") }

// fuzzFormats reads a file as a game, a distribution and a start. Each must be
// refused in one line, or be valid; and a game must survive every conversion.
func fuzzFormats(f *testing.F, formats ...string) {
	layouts := append(Layouts(), "", "", "", "", "", "")
	formatOf := func(t testing.TB, file []byte) (*input, string) {
		in, err := newInput(t.Context(), bytes.NewReader(file), "")
		if err != nil {
			return nil, ""
		}
		format, _ := in.format(Options{})
		return in, format
	}
	seeds := slices.Concat(readable, refused, readableArrays, refusedArrays)
	for _, file := range slices.Concat(typedDistributions, typedStarts) {
		seeds = append(seeds, example{file: file})
	}
	for _, e := range seeds {
		if _, format := formatOf(f, []byte(e.file)); slices.Contains(formats, format) && len(e.file) < 1000 {
			f.Add([]byte(e.file), uint8(slices.Index(layouts, e.options.Layout)))
		}
	}
	small := namedGame(f)
	f.Fuzz(func(t *testing.T, file []byte, choices uint8) {
		in, format := formatOf(t, file)
		if !slices.Contains(formats, format) || len(file) > 2000 {
			return
		}
		accepted := func(err error) bool {
			if err != nil && (!errors.Is(err, fault.ErrInput) || strings.ContainsAny(err.Error(), "\n\x1b")) {
				t.Fatalf("not a one-line input error: %q", err)
			}
			return err == nil
		}
		options := Options{Layout: layouts[choices%16], Average: choices&16 != 0, Costs: choices&32 != 0}
		if choices&64 != 0 && len(file) < 100 {
			options.Fill = &zero
		}
		if source, err := readGame(in, options); accepted(err) {
			if g, ok := source.Game.(*game.Dense); ok && g.Profiles() < 100 && len(g.Actions()) < MaxPlayers {
				checkConversion(t, g, Formats()[len(file)%len(Formats())])
				if format == "csv" {
					checkSlowPath(t, g, file, options)
				}
			}
		}
		in, _ = formatOf(t, file)
		if d, err := readDistribution(in, small, Dialect{}, false); accepted(err) {
			must(t, d.Marginals().Check(small.Actions()))
		}
		in, _ = formatOf(t, file)
		_, err := readStart(in, small, Dialect{})
		accepted(err)
	})
}

// checkSlowPath reads a table again with old Mac line ends, which the fast paths leave alone.
func checkSlowPath(t *testing.T, g *game.Dense, file []byte, options Options) {
	if !utf8.Valid(file) || bytes.ContainsRune(file, '\r') {
		return
	}
	options.Format = "csv"
	slow, err := Read(t.Context(), bytes.NewReader(bytes.ReplaceAll(file, []byte("\n"), []byte("\r"))), options)
	if err != nil || !sameBits(slow.Game, g) {
		t.Fatalf("the slow path reads another game: %v", err)
	}
}

func checkConversion(t *testing.T, g *game.Dense, format string) {
	file, options := encode(t, g, format), asWritten(format)
	options.Format = format
	if back, err := Read(t.Context(), bytes.NewReader(file), options); err != nil || !sameBits(back.Game, g) {
		t.Fatalf("changed in %q: %v", file, err)
	}
}
