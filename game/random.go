package game

import (
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/seeded"
)

// stretch is how many profiles are drawn at a time. It is part of what a seed means.
const stretch = 1 << 10

// draw makes a dense game from that many tables, of which fill gets one stretch after another.
// A single table is shared by all players.
func draw(ctx context.Context, s Spec, count int, fill func(random *seeded.Stream, parts [][]float64)) (Game, error) {
	tables, err := newTables(s.actions, count)
	if err != nil {
		return nil, err
	}
	random, parts := seeded.New(s.seed, 0), make([][]float64, count)
	for from, size := 0, len(tables[0]); from < size; from += stretch {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, table := range tables {
			parts[i] = table[from:min(from+stretch, size)]
		}
		fill(&random, parts)
	}
	if count < len(s.actions) {
		tables = slices.Repeat(tables, len(s.actions))
	}
	return NewDense(s.actions, tables, Names{})
}

func fillUniform(random *seeded.Stream, parts [][]float64) {
	for _, part := range parts {
		random.Fill(part)
	}
}

func buildRandom(ctx context.Context, s Spec) (Game, error) {
	return draw(ctx, s, len(s.actions), fillUniform)
}

func buildIdentical(ctx context.Context, s Spec) (Game, error) { return draw(ctx, s, 1, fillUniform) }

func buildInteger(ctx context.Context, s Spec) (Game, error) {
	low, choices := s.whole("low"), s.whole("high")-s.whole("low")+1
	return draw(ctx, s, len(s.actions), func(random *seeded.Stream, parts [][]float64) {
		for _, part := range parts {
			for i := range part {
				part[i] = float64(low + random.Below(choices))
			}
		}
	})
}

// fillSigned draws from -1 to 1.
func fillSigned(random *seeded.Stream, dst []float64) {
	random.Fill(dst)
	for i, u := range dst {
		dst[i] = u + u - 1
	}
}

func buildZeroSum(ctx context.Context, s Spec) (Game, error) {
	return draw(ctx, s, len(s.actions), func(random *seeded.Stream, parts [][]float64) {
		last := parts[len(parts)-1]
		for _, part := range parts[:len(parts)-1] {
			fillSigned(random, part)
			for i, u := range part {
				last[i] -= u
			}
		}
	})
}

// buildCovariant stretches independent normal draws along and across their
// mean, which are the eigenspaces of the covariance matrix.
func buildCovariant(ctx context.Context, s Spec) (Game, error) {
	n, correlation := float64(len(s.actions)), s.numbers["correlation"]
	across, along := math.Sqrt(1-correlation), math.Sqrt(max(1+float64((n-1)*correlation), 0))
	common := make([]float64, int(min(stretch, CountProfiles(s.actions))))
	return draw(ctx, s, len(s.actions), func(random *seeded.Stream, parts [][]float64) {
		clear(common)
		for _, part := range parts {
			random.FillNormal(part)
			for i, z := range part {
				common[i] += z
			}
		}
		share := (along - across) / n
		for _, part := range parts {
			for i, z := range part {
				part[i] = float64(across*z) + float64(share*common[i])
			}
		}
	})
}

// choose draws count different numbers below n, in ascending order, by Floyd's method.
func choose(random *seeded.Stream, count, n int) []int {
	chosen, taken := make([]int, 0, count), make(map[int]bool, count)
	for top := n - count; top < n; top++ {
		pick := random.Below(top + 1)
		if taken[pick] {
			pick = top
		}
		chosen, taken[pick] = append(chosen, pick), true
	}
	slices.Sort(chosen)
	return chosen
}
