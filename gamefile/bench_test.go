package gamefile

import (
	"bytes"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/joint"
)

// eachGame runs a benchmark on full-precision payoffs, and on integers from -100 to 100.
func eachGame(b *testing.B, formats []string, run func(b *testing.B, g *game.Dense, format string)) {
	random := rand.New(rand.NewPCG(1, 2))
	payoffs := map[string]func() float64{"real": random.NormFloat64, "integer": func() float64 { return float64(random.IntN(201) - 100) }}
	for _, actions := range [][]int{{1000, 1000}, slices.Repeat([]int{10}, 6), slices.Repeat([]int{2}, 17)} {
		for _, kind := range []string{"real", "integer"} {
			b.Run(formatShape(actions)+"/"+kind, func(b *testing.B) {
				g := denseGame(b, actions, game.Names{}, payoffs[kind])
				for _, format := range formats {
					if len(actions) == 2 || slices.Contains(Formats(), format) {
						b.Run(format, func(b *testing.B) { run(b, g, format) })
					}
				}
			})
		}
	}
}

// spreadsheet writes a two-player game as a bimatrix, or its first matrix alone.
func spreadsheet(g *game.Dense, bimatrix bool) (file []byte) {
	for i, x := range g.Payoffs(0) {
		if bimatrix {
			file = append(text.AppendNumber(append(file, '"'), x), ',')
			file = append(text.AppendNumber(file, g.Payoffs(1)[i]), '"', ',')
		} else {
			file = append(text.AppendNumber(file, x), ',')
		}
		if (i+1)%g.Actions()[1] == 0 {
			file[len(file)-1] = '\n'
		}
	}
	return file
}

func BenchmarkRead(b *testing.B) {
	eachGame(b, append(Formats(), "bimatrix", "zero-sum"), func(b *testing.B, g *game.Dense, format string) {
		var file []byte
		options := asWritten(format)
		if slices.Contains(Formats(), format) {
			file = encode(b, g, format)
		} else {
			file, options.Layout = spreadsheet(g, format == "bimatrix"), format
		}
		b.SetBytes(int64(len(file)))
		b.ReportAllocs()
		for b.Loop() {
			_, err := Read(b.Context(), bytes.NewReader(file), options)
			must(b, err)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	eachGame(b, []string{"nfg", "gam", "csv", "json"}, func(b *testing.B, g *game.Dense, format string) {
		b.SetBytes(int64(len(encode(b, g, format))))
		for b.Loop() {
			must(b, Write(b.Context(), io.Discard, g, format))
		}
	})
}

// The distribution is a mixture of 100 products that reaches all of a million profiles.
func BenchmarkDistribution(b *testing.B) {
	g := denseGame(b, slices.Repeat([]int{10}, 6), game.Names{}, func() float64 { return 0 })
	d := &joint.Mixture{Weights: slices.Repeat([]float64{0.01}, 100)}
	for draw := range uint64(100) {
		d.Profiles = append(d.Profiles, game.RandomProfile(g.Actions(), 1, draw))
	}
	for _, format := range DistributionFormats() {
		path := filepath.Join(b.TempDir(), "answer."+format)
		must(b, WriteDistribution(b.Context(), path, g, d))
		b.Run("write/"+format, func(b *testing.B) {
			for b.Loop() {
				must(b, WriteDistribution(b.Context(), path, g, d))
			}
		})
		b.Run("read/"+format, func(b *testing.B) {
			for b.Loop() {
				_, err := ReadDistribution(b.Context(), path, g, Dialect{})
				must(b, err)
			}
		})
	}
}
