// Package sweep runs a grid of games, learners, steps and starts, and keeps the
// results in a folder.
//
// [NewPlan] numbers the runs of a [Spec] and cuts them into batches. [Plan.Run]
// plays the batches that a folder's journals lack, and then makes tables of the
// journals. [Open] reads a folder back. The batches depend on the spec alone, so
// the rows are the same bit for bit whatever the threads, shards and interruptions.
package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/learners"
)

// Limits on the size of a sweep.
const (
	maxRuns   = 1_000_000_000
	maxGames  = 100_000 // files, and generators with their parameters set; seeds do not count
	maxShards = 10_000
	maxValues = 10_000    // in any other list
	maxGroups = 1_000_000 // games times learners times horizons
	maxRounds = 1 << 50
)

// A Spec is a grid of runs: one for every combination of its lists. Games,
// Learners and Rounds are required. The JSON names are the keys of a spec file.
type Spec struct {
	// Games are files, patterns of files, named games and generators.
	Games []string `json:"games"`
	// Parameters are given to each generator that takes them and has not set them itself.
	Parameters map[string][]string `json:"parameters,omitempty"`
	// GameSeeds is the number of instances of each random generator; 0 means 1.
	GameSeeds int `json:"game_seeds"`
	// Learners are as [learners.Parse] reads them, or the names of Rules.
	Learners []string `json:"learners"`
	// Eta lists the steps for the learners that take one. Each is one number,
	// one for each player, or empty for the learner's default.
	Eta [][]float64 `json:"eta"`
	// Starts is the number of starts; 0 means 1. Start 0 is uniform, and the others random.
	Starts int `json:"starts"`
	// Rounds lists the horizons.
	Rounds []int `json:"rounds"`
	// Eps, if positive, ends a run once its relative gap is at most this.
	Eps float64 `json:"eps"`
	// Seed seeds the random starts, and the learners that draw at random.
	Seed uint64 `json:"seed"`
	// Trace records the course of each run, and not only its end.
	Trace bool `json:"trace"`
	// Precision is 64 or 32; 0 means 64.
	Precision int `json:"precision"`

	// These are the [gamefile.Options] for every game.
	Costs     bool     `json:"costs"`
	Format    string   `json:"format,omitempty"`
	Layout    string   `json:"layout,omitempty"`
	Average   bool     `json:"average,omitempty"`
	Fill      *float64 `json:"fill,omitempty"`
	Separator string   `json:"separator,omitempty"`
	Decimal   string   `json:"decimal,omitempty"`
	Header    string   `json:"header,omitempty"`

	// Base is the folder in which relative paths start; empty means the working folder.
	Base string `json:"-"`
	// Rules are learners of the caller's own.
	Rules []learners.Rule `json:"-"`

	origin origin
}

// An origin is where a spec was written.
type origin struct {
	path  string
	lines map[string]int // by dotted key
}

// errorf blames one key, with its line if there is one.
func (o origin) errorf(key, format string, args ...any) error {
	place := text.Printable(o.path)
	if line := o.lines[key]; line > 0 {
		place += fmt.Sprintf(": line %d", line)
	}
	if place != "" {
		place += ": "
	}
	return fault.Input("%s%s: %w", place, text.Printable(key), fmt.Errorf(format, args...))
}

// withDefaults spells out what the zero values mean, so that specs which mean the same are equal.
func (s Spec) withDefaults() Spec {
	s.GameSeeds, s.Starts, s.Precision = cmp.Or(s.GameSeeds, 1), cmp.Or(s.Starts, 1), cmp.Or(s.Precision, 64)
	steps := make([][]float64, max(len(s.Eta), 1))
	for i, eta := range s.Eta {
		steps[i] = append(steps[i], eta...)
	}
	s.Eta = steps
	return s
}

func (s Spec) check() error {
	errorf := s.origin.errorf
	switch {
	case len(s.Games) == 0:
		return errorf("games", `name at least one, as in games = ["random:players=4,actions=10"]`)
	case len(s.Learners) == 0:
		return errorf("learners", `name at least one, as in learners = ["omwu"]`)
	case len(s.Rounds) == 0:
		return errorf("rounds", "say how long a run may last, as in rounds = 10000")
	case slices.Min(s.Rounds) < 1 || slices.Max(s.Rounds) > maxRounds:
		return errorf("rounds", "must be from 1 to %d", maxRounds)
	case s.GameSeeds < 1:
		return errorf("game_seeds", "must be at least 1")
	case s.Starts < 1:
		return errorf("starts", "must be at least 1")
	case !(s.Eps >= 0) || math.IsInf(s.Eps, 0):
		return errorf("eps", "must be positive and finite")
	case s.Fill != nil && (math.IsNaN(*s.Fill) || math.IsInf(*s.Fill, 0)):
		return errorf("fill", "must be a finite number")
	case s.Precision != 64 && s.Precision != 32:
		return errorf("precision", "must be 64 or 32")
	}
	steps := make([]string, len(s.Eta))
	for i, eta := range s.Eta {
		steps[i] = cmp.Or(FormatEta(eta), "default")
		if slices.ContainsFunc(eta, func(x float64) bool { return !(x > 0) || math.IsInf(x, 0) }) {
			return errorf("eta", "%s is no step; it must be positive and finite", steps[i])
		}
	}
	return cmp.Or(checkList(s.origin, "eta", steps), checkList(s.origin, "rounds", s.Rounds), s.checkFileOptions())
}

// checkFileOptions takes them one at a time, to know which key to blame.
func (s Spec) checkFileOptions() error {
	keys := []string{"format", "layout", "separator", "decimal", "header"}
	for i, one := range []Spec{{Format: s.Format}, {Layout: s.Layout}, {Separator: s.Separator}, {Decimal: s.Decimal}, {Header: s.Header}} {
		if err := one.fileOptions().Check(); err != nil {
			return s.origin.errorf(keys[i], "%w", err)
		}
	}
	return nil
}

func (s Spec) fileOptions() gamefile.Options {
	return gamefile.Options{
		Costs: s.Costs, Format: s.Format, Layout: s.Layout, Average: s.Average, Fill: s.Fill,
		Dialect: gamefile.Dialect{Separator: s.Separator, Decimal: s.Decimal, Header: s.Header},
	}
}

// checkList refuses a repeated value, which would double rows.
func checkList[T comparable](o origin, key string, values []T) error {
	if len(values) > maxValues {
		return o.errorf(key, "%d values; the limit is %d", len(values), maxValues)
	}
	seen := make(map[T]bool, len(values))
	for _, value := range values {
		if seen[value] {
			return o.errorf(key, "%s is listed twice", text.Quote(fmt.Sprint(value)))
		}
		seen[value] = true
	}
	return nil
}

func (s Spec) rule(name string) (learners.Rule, error) {
	for _, rule := range s.Rules {
		if rule.Name == name {
			return rule, nil
		}
	}
	return learners.Parse(name)
}

// FormatEta writes a step as the tables do, with spaces between the players.
func FormatEta(eta []float64) string {
	steps := make([]string, len(eta))
	for i, step := range eta {
		steps[i] = formatNumber(step)
	}
	return strings.Join(steps, " ")
}

func formatNumber(x float64) string { return string(text.AppendNumber(nil, x)) }
