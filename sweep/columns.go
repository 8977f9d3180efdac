package sweep

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/text"
)

type kind uint8

const (
	integers kind = iota
	reals
	words
)

// A value is one cell of a table. The zero value is an empty cell.
type value struct {
	present bool
	bits    uint64 // of an integer or a real
	word    string
}

// A column gets a cell from a run and one of its points, which is nil if the run failed.
type column struct {
	name string
	kind kind
	cell func(*Row, *Point) value
}

// mayBeEmpty is false for the columns that every row fills, which Parquet stores faster.
func (c column) mayBeEmpty() bool {
	return !slices.Contains([]string{"game", "learner", "start", "status", "max_rounds", "players", "actions", "run", "seconds"}, c.name)
}

// resultColumns are in the order of results.csv.
func (p *Plan) resultColumns() []column {
	steps := make([]string, len(p.Spec.Eta))
	for i, eta := range p.Spec.Eta {
		steps[i] = FormatEta(eta)
	}
	stepKind, stepCells := inferKind(steps, reals)
	columns := []column{
		{"game", words, func(r *Row, _ *Point) value { return wordValue(r.Game.Name) }},
		{"game_seed", integers, func(r *Row, _ *Point) value { return value{present: r.Game.Seeded, bits: r.GameSeed} }},
		{"learner", words, func(r *Row, _ *Point) value { return wordValue(r.Learner) }},
		{"eta", stepKind, func(r *Row, _ *Point) value {
			if len(r.Eta) == 0 {
				return value{}
			}
			return stepCells[r.step]
		}},
		{"start", integers, func(r *Row, _ *Point) value { return integerValue(r.Start) }},
	}
	columns = append(columns, pointColumns()...)
	columns = append(columns,
		column{"status", words, func(r *Row, _ *Point) value { return wordValue(r.Status.String()) }},
		column{"max_rounds", integers, func(r *Row, _ *Point) value { return integerValue(r.MaxRounds) }},
		p.gameColumn("players", func(g *Game) string { return strconv.Itoa(g.Players) }),
		p.gameColumn("actions", func(g *Game) string { return g.Actions }),
	)
	for _, name := range slices.Sorted(maps.Keys(p.Spec.Parameters)) {
		if !slices.ContainsFunc(columns, func(c column) bool { return strings.EqualFold(c.name, name) }) {
			columns = append(columns, p.gameColumn(name, func(g *Game) string { return g.Parameters[name] }))
		}
	}
	return append(columns,
		runColumn(),
		column{"error", words, func(r *Row, _ *Point) value { return wordValue(r.Error) }},
		column{"seconds", reals, func(r *Row, _ *Point) value { return realValue(r.Seconds) }},
	)
}

func traceColumns() []column { return append([]column{runColumn()}, pointColumns()...) }

func runColumn() column {
	return column{"run", integers, func(r *Row, _ *Point) value { return integerValue(r.Run) }}
}

func pointColumns() []column {
	of := func(name string, k kind, cell func(*Point) value) column {
		return column{name, k, func(_ *Row, p *Point) value {
			if p == nil {
				return value{}
			}
			return cell(p)
		}}
	}
	return []column{
		of("rounds", integers, func(p *Point) value { return integerValue(p.Rounds) }),
		of("cce_gap", reals, func(p *Point) value { return realValue(p.Gap) }),
		of("relative_gap", reals, func(p *Point) value { return realValue(p.RelativeGap) }),
		of("last_gap", reals, func(p *Point) value { return realValue(p.LastGap) }),
		of("regret", reals, func(p *Point) value { return realValue(p.Regret) }),
		of("welfare", reals, func(p *Point) value { return realValue(p.Welfare) }),
		of("oracle_calls", integers, func(p *Point) value { return integerValue(p.OracleCalls) }),
	}
}

// gameColumn holds something that is known of each game.
func (p *Plan) gameColumn(name string, attribute func(*Game) string) column {
	texts := make([]string, len(p.Games))
	for i := range p.Games {
		texts[i] = attribute(&p.Games[i])
	}
	k, cells := inferKind(texts, integers)
	return column{name, k, func(r *Row, _ *Point) value { return cells[r.Game.number] }}
}

// inferKind finds the first kind, from narrowest on, that holds all the texts.
func inferKind(texts []string, narrowest kind) (kind, []value) {
	cells := make([]value, len(texts))
	for i, s := range texts {
		var err error
		switch {
		case s == "" || narrowest == words:
			cells[i] = wordValue(s)
		case narrowest == integers:
			var n int
			n, err = strconv.Atoi(s)
			cells[i] = integerValue(n)
		default:
			var x float64
			x, err = text.Number([]byte(s))
			cells[i] = realValue(x)
		}
		if err != nil {
			return inferKind(texts, narrowest+1)
		}
	}
	return narrowest, cells
}

func integerValue(n int) value  { return value{present: true, bits: uint64(n)} }
func realValue(x float64) value { return value{present: true, bits: math.Float64bits(x)} }
func wordValue(s string) value  { return value{present: s != "", word: s} }
