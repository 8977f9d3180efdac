package sweep

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A Game is a file, a named game, or a generator with its parameters set.
type Game struct {
	// Name is as the spec has it, with the values from its parameters appended.
	Name string `json:"name"`
	// Parameters has the game's value for each of the spec's parameters that it takes.
	Parameters map[string]string `json:"parameters,omitempty"`
	// SHA256 is the hash of a file.
	SHA256 string `json:"sha256,omitempty"`
	// Layout says how an array or table was read.
	Layout  string `json:"layout,omitempty"`
	Players int    `json:"players"`
	// Actions is one count for all players, or one for each, as in "3x17x5".
	Actions string `json:"actions"`
	// A Seeded game has Seeds instances, from FirstSeed on. Any other has one.
	Seeded    bool   `json:"seeded"`
	FirstSeed uint64 `json:"first_seed"`
	Seeds     int    `json:"seeds"`
	// Lanes is the most runs in a batch. Instances with fewer runs than StackBelow share batches.
	Lanes      int `json:"lanes"`
	StackBelow int `json:"stack_below"`

	number int // in the plan
	source source
}

// A source makes the instances of a game.
type source struct {
	generator game.Spec
	costs     bool
	file      *gameFile // nil for a generator

	actions []int
	choices float64 // the sum of actions
	bytes   float64 // of one instance
}

// open returns an instance and, if there is one, what releases it.
func (g *Game) open(ctx context.Context, seed uint64) (game.Game, func() error, error) {
	if file := g.source.file; file != nil {
		opened, err := gamefile.ReadFile(ctx, file.path, file.options)
		if err != nil {
			return nil, nil, err
		}
		return opened.Game, opened.Close, nil
	}
	instance, err := g.source.generator.WithSeed(seed).Build(ctx)
	if err == nil && g.source.costs {
		instance, err = game.Negate(instance)
	}
	return instance, nil, err
}

func (g *Game) checkUnchanged() error {
	if file := g.source.file; file != nil {
		return file.checkUnchanged()
	}
	return nil
}

// batching gives a dense game of that many payoffs the narrowest batches that
// are as fast as any, since those share out best and lose least to a kill.
func batching(payoffs float64) (lanes, stackBelow int) {
	switch {
	case payoffs <= 100:
		return 64, 64
	case payoffs <= 400:
		return 32, 16
	case payoffs <= 1200:
		return 16, 8
	case payoffs <= 1_000_000:
		return 16, 0
	}
	return 32, 0
}

// describe fills in what follows from the action counts.
func (g *Game) describe(actions []int, dense bool) {
	counts := actions
	if slices.Min(actions) == slices.Max(actions) {
		counts = actions[:1]
	}
	spelt := make([]string, len(counts))
	for i, m := range counts {
		spelt[i] = strconv.Itoa(m)
	}
	g.Players, g.Actions, g.source.actions = len(actions), strings.Join(spelt, "x"), actions
	payoffs := float64(len(actions))
	for _, m := range actions {
		payoffs *= float64(m)
		g.source.choices += float64(m)
	}
	if g.Lanes = 1; dense { // the other kinds take one run at a time
		g.Lanes, g.StackBelow = batching(payoffs)
	}
}

// A gameFinder turns a spec's entries into games.
type gameFinder struct {
	Spec
	games []Game
	used  map[string]bool // parameters
}

func findGames(ctx context.Context, spec Spec) ([]Game, error) {
	f := gameFinder{Spec: spec, used: map[string]bool{}}
	for name, values := range spec.Parameters {
		if len(values) == 0 || strings.EqualFold(strings.TrimSpace(name), "seed") {
			return nil, spec.origin.errorf("parameters."+name, "give a list of values, and for seeds use game_seeds")
		}
		if err := checkList(spec.origin, "parameters."+name, values); err != nil {
			return nil, err
		}
	}
	for _, entry := range spec.Games {
		add := f.addFiles
		if game.IsSpec(entry) && !isFile(f.resolve(entry)) {
			add = f.addGenerator
		}
		if err := add(ctx, entry); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			return nil, spec.origin.errorf("games", "%w", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Parameters)) {
		if !f.used[name] {
			return nil, spec.origin.errorf("parameters."+name, "no generator in games takes this parameter and leaves it open")
		}
	}
	return f.games, f.checkDistinct()
}

var errTooManyGames = fault.Input("more than the limit of %d games; game_seeds makes instances without one", maxGames)

// addGenerator adds a game for each combination of the parameters that entry leaves open.
func (f *gameFinder) addGenerator(ctx context.Context, entry string) error {
	typed, err := game.ParseSpec(entry)
	if err != nil {
		return err
	}
	var open []string
	combinations := 1
	for _, name := range slices.Sorted(maps.Keys(f.Parameters)) {
		if _, takes := typed.Get(name); takes && !typed.Given(name) {
			open, f.used[name] = append(open, name), true
			combinations = min(combinations*len(f.Parameters[name]), maxGames+1)
		}
	}
	if len(f.games)+combinations > maxGames {
		return errTooManyGames
	}
	for i := 0; i < combinations && ctx.Err() == nil; i++ {
		full, stride := entry, combinations
		for _, name := range open {
			values := f.Parameters[name]
			stride /= len(values)
			full = withParameter(full, name, values[i/stride%len(values)])
		}
		if err := f.addGenerated(full); err != nil {
			return err
		}
	}
	return nil
}

func withParameter(generator, name, value string) string {
	generator, separator := strings.TrimRight(generator, ":, "), ":"
	if strings.Contains(generator, ":") {
		separator = ","
	}
	return generator + separator + name + "=" + value
}

func (f *gameFinder) addGenerated(name string) error {
	generator, err := game.ParseSpec(name)
	if err != nil {
		return err
	}
	g := Game{Name: name, Seeds: 1, Parameters: map[string]string{}}
	g.source = source{generator: generator, costs: f.Costs, bytes: generator.Bytes()}
	if g.Seeded = generator.Seeded(); g.Seeded {
		g.FirstSeed, g.Seeds = generator.Seed(), f.GameSeeds
	}
	if g.FirstSeed > math.MaxInt64-uint64(g.Seeds) {
		return fault.Input("%s: a sweep's seeds must be below 2^63", name)
	}
	for parameter := range f.Parameters {
		if value, takes := generator.Get(parameter); takes {
			g.Parameters[parameter] = value
		}
	}
	g.describe(generator.Actions(), generator.Dense())
	f.games = append(f.games, g)
	return nil
}

// checkDistinct refuses a game that is there twice, however it is spelt.
func (f *gameFinder) checkDistinct() error {
	type span struct {
		identity string
		*Game
	}
	spans := make([]span, len(f.games))
	for i := range f.games {
		g := &f.games[i]
		spans[i] = span{g.source.generator.Unseeded(), g}
		if g.source.file != nil {
			spans[i].identity = g.source.file.path
		}
	}
	slices.SortStableFunc(spans, func(a, b span) int {
		return cmp.Or(strings.Compare(a.identity, b.identity), cmp.Compare(a.FirstSeed, b.FirstSeed))
	})
	for i := 1; i < len(spans); i++ {
		if a, b := spans[i-1], spans[i]; a.identity == b.identity && b.FirstSeed < a.FirstSeed+uint64(a.Seeds) {
			return f.origin.errorf("games", "%s and %s would play the same game twice", text.Printable(a.Name), text.Printable(b.Name))
		}
	}
	return nil
}
