package sweep

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/hindsight/hindsight/internal/fault"
)

const plain = "games = [\"random\"]\nlearners = [\"omwu\"]\neta = [0.125]\nrounds = [10000]\n"

func TestSpellingsOfOneSpec(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	check(t, err)
	want := plan(t, parse(t, plain))
	for _, document := range []string{
		"\ufeff" + plain,
		utf16,
		strings.ReplaceAll(plain, "\n", "\r\n"),
		"rounds = 1e4 # long enough\neta = '1/8'\nlearners = ' OMWU'\ngames = 'random'",
		"rounds = 10_000\neta = [[0.125]]\nlearners = ['omwu',]\ngames = 'random'\nstarts = 1.0\ntrace = false",
	} {
		if change := want.change(plan(t, parse(t, document))); change != "" {
			t.Errorf("%q: %s", document, change)
		}
	}
}

func TestBadSpecs(t *testing.T) {
	const rest = "\nlearners = 'omwu'\nrounds = 5\n"
	for document, want := range map[string]string{
		"":                                            "games: name at least one",
		"games = 'random'\nlearners = 'rm'":           "rounds: say how long",
		plain + "\n# note\nstart = 4":                 "spec.toml: line 7: start: unknown key; choose from",
		plain + "[sweep]\nstarts = 4":                 "line 5: sweep: unknown key",
		plain + "starts = 0":                          "line 5: starts: expected a whole number",
		plain + "starts = 2.5":                        "found 2.5",
		plain + "starts = 1.000":                      "line 5: starts: 1.000 may mean units or thousands",
		plain + "starts = '1.000'":                    "expected a whole number",
		plain + "starts = 1,000":                      `line 5: "starts = 1,000" is not TOML`,
		plain + "game_seeds = [1, 2]":                 "found a list",
		plain + "eps = nan":                           "expected a positive number",
		plain + "fill = 'x'":                          "line 5: fill: must be a finite number",
		plain + "trace = 'no'":                        "expected true or false",
		plain + "rounds = 4":                          "line 5",
		plain + "layout = 'diagonal'":                 "line 5: layout: --layout is one of",
		plain + "starts = 1e15\ngame_seeds = 1e15":    "limit of 1000000000 runs",
		plain + "[parameters]\nstarts = 4":            "line 6: parameters.starts: this key belongs above",
		plain + "[parameters]\nplayer = [2]":          "line 6: parameters.player: no generator",
		plain + "[parameters]\nplayers = [2, 2.0]":    "listed twice",
		plain + "[parameters]\nplayers = '2,seed=1'":  "one word",
		plain + "[parameters]\nplayers = [2, 0]":      "players",
		"games = “random”" + rest:                     `line 1: "games = “random”" is not TOML`,
		"games = []" + rest:                           "the list is empty",
		"games = 'nowhere.nfg'" + rest:                `line 1: games: "nowhere.nfg" is neither a file`,
		"games = '*.gam'" + rest:                      "no file matches",
		"games = 'random'\neta = [0,5]" + rest:        "line 2: eta: expected a positive number",
		"games = 'random'\neta = [0.5, '1/2']" + rest: "listed twice",

		"games = ['random', 'random:seed=2']\ngame_seeds = 3" + rest: "the same game twice",
		"games = 'random'\nlearners = 'rm,rm,rm'\nrounds = 5":        "line 2: learners: an entry names a learner for each of 3",
		"games = 'random'\neta = [[1, 2, 3]]" + rest:                 "line 2: eta: an inner list",
		"games = 'random'\nlearners = ['omvu']\nrounds = 5":          "line 2: learners: unknown learner",
		"games = 'random'\nlearners = 'rm'\nrounds = 5\neta = 1":     "none of the learners takes a step",
	} {
		spec, err := ParseSpec("spec.toml", strings.NewReader(document))
		if err == nil {
			_, err = NewPlan(t.Context(), spec)
		}
		wantRefusal(t, err, want)
	}
}

func TestParametersGoWhereTheyAreOpen(t *testing.T) {
	p := plan(t, parse(t, `games = ["covariant:actions=2", "random:players=3", "traffic"]
		learners = "rm"
		rounds = 1
		parameters = { correlation = [-0.25, 0.5], players = [2, 4] }`))
	var names []string
	for _, g := range p.Games {
		names = append(names, g.Name+" "+g.Parameters["players"])
	}
	want := []string{
		"covariant:actions=2,correlation=-0.25,players=2 2", "covariant:actions=2,correlation=-0.25,players=4 4",
		"covariant:actions=2,correlation=0.5,players=2 2", "covariant:actions=2,correlation=0.5,players=4 4",
		"random:players=3 3", "traffic ",
	}
	if !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestPathsStartAtTheSpec(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "study [1]")
	check(t, os.MkdirAll(filepath.Join(dir, "games"), 0o777))
	write(t, coarse, dir, "games", "b.nfg")
	write(t, coarse, dir, "games", "a.nfg")
	write(t, "games = 'games/*.nfg'\nlearners = 'rm'\nrounds = 1", dir, "spec.toml")
	spec, err := ReadSpec(filepath.Join(dir, "spec.toml"))
	check(t, err)
	if g := plan(t, spec).Games; len(g) != 2 || g[0].Name != "games/a.nfg" || g[1].Actions != "3x2" {
		t.Errorf("got %+v", g)
	}
}

func TestBatchesCoverTheRunsOnce(t *testing.T) {
	for _, starts := range []int{1, 3, 31, 32, 65, 200} {
		p := plan(t, Spec{
			Games: []string{"random:players=2,actions=3", "random:players=4,actions=10", "congestion"}, GameSeeds: 67,
			Learners: []string{"mwu", "rm"}, Eta: [][]float64{{1}, {2}}, Starts: starts, Rounds: []int{1, 2},
		})
		next := 0
		for number := range p.Batches() {
			b := p.batch(number)
			crosses := b.cell(b.first).gameSeed != b.cell(b.first+b.runs-1).gameSeed
			if b.firstRun+b.first != next || b.runs < 1 || b.runs > b.game.Lanes || crosses && !b.stacked() {
				t.Fatalf("%d starts: batch %+v follows run %d", starts, b, next)
			}
			next += b.runs
		}
		if want := 3 * 67 * (2 + 1) * starts * 2; next != want || p.Runs() != want {
			t.Errorf("%d starts: %d runs in batches and %d in the plan, want %d", starts, next, p.Runs(), want)
		}
	}
}

func TestShardNames(t *testing.T) {
	for typed, want := range map[string]Shard{"1/3": {1, 3}, "0/3": {3, 3}, "3/3": {3, 3}, "08/10": {8, 10}} {
		if got, err := ParseShard(typed); got != want || err != nil {
			t.Errorf("%s: got %v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "/3", "3", "0/0", "4/3", "-1/3", "1/-3", "1/99999"} {
		_, err := ParseShard(typed)
		wantRefusal(t, err, "shard")
	}
}

func FuzzSpec(f *testing.F) {
	f.Add([]byte(grid))
	f.Add([]byte(plain + "parameters.players = [2, 3]\n[[a.b]]\nc = {d = 1.000}"))
	f.Fuzz(func(t *testing.T, document []byte) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		spec, err := ParseSpec("spec.toml", bytes.NewReader(document))
		if err == nil && !bytes.ContainsAny(document, `/\`) {
			spec.Base = t.TempDir()
			_, err = NewPlan(ctx, spec)
		}
		if err != nil && ctx.Err() == nil && !errors.Is(err, fault.ErrInput) {
			t.Errorf("not bad input: %v", err)
		}
	})
}
