package game

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

// A Spec names a built-in game without building it: a named game such as
// "traffic", or a generator with its parameters, such as
// "random:players=4,actions=10,seed=1". It is immutable.
type Spec struct {
	family  *family
	given   map[string]string
	numbers map[string]float64 // every parameter but actions and seed
	actions []int
	seed    uint64
	reseed  bool // the seed was set by WithSeed
}

// IsSpec reports whether text begins with the name of a named game or generator, whatever its parameters.
func IsSpec(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return findFamily(name) != nil
}

// ParseSpec reads "name" or "name:key=value,key=value". Parameters left out have their defaults.
func ParseSpec(text string) (Spec, error) {
	name, list, _ := strings.Cut(text, ":")
	f := findFamily(name)
	if f == nil {
		return Spec{}, fault.Input("no game or generator is called %.40q; choose from %s", name, familyNames(families))
	}
	given := map[string]string{}
	for item := range strings.SplitSeq(list, ",") {
		key, value, paired := strings.Cut(item, "=")
		if key = plain(key); key == "" && !paired {
			continue
		}
		if !paired {
			return Spec{}, fault.Input("%s: %.40q is not of the form key=value; %s", f.Name, item, f.usage())
		}
		if _, repeated := given[key]; repeated {
			return Spec{}, fault.Input("%s: %.40q is given twice", f.Name, key)
		}
		given[key] = value
	}
	return f.resolve(given)
}

// Generate builds the game that text names; see [ParseSpec].
func Generate(ctx context.Context, text string) (Game, error) {
	s, err := ParseSpec(text)
	if err != nil {
		return nil, err
	}
	return s.Build(ctx)
}

// With overrides parameters, given as key, value, key, value and so on.
func (s Spec) With(pairs ...string) (Spec, error) {
	if len(pairs)%2 != 0 {
		return Spec{}, fault.Input("%s: parameter %.40q has no value", s.Name(), pairs[len(pairs)-1])
	}
	given := maps.Clone(s.given)
	if s.reseed {
		given["seed"] = strconv.FormatUint(s.seed, 10)
	}
	for pair := range slices.Chunk(pairs, 2) {
		given[plain(pair[0])] = pair[1]
	}
	return s.family.resolve(given)
}

// WithSeed picks another instance, at no cost. It does nothing unless [Spec.Seeded].
func (s Spec) WithSeed(seed uint64) Spec {
	if s.Seeded() {
		s.seed, s.reseed = seed, true
	}
	return s
}

// Name is the named game's or the generator's name.
func (s Spec) Name() string { return s.family.Name }

// Seeded reports whether the game is drawn at random.
func (s Spec) Seeded() bool { return s.family.takes("seed") }

// Seed picks the instance of a game that is drawn at random.
func (s Spec) Seed() uint64 { return s.seed }

// Actions is each player's number of actions. It must not be changed.
func (s Spec) Actions() []int { return s.actions }

// Dense reports whether [Spec.Build] gives a [*Dense].
func (s Spec) Dense() bool { return !s.family.structured }

// Bytes is about how much memory the game takes.
func (s Spec) Bytes() float64 {
	return s.family.bytes(s) + playerBytes*float64(len(s.actions))
}

// playerBytes is what a game keeps for each player beside payoffs.
const playerBytes = 128

// Given reports whether a parameter was set, rather than left to its default.
func (s Spec) Given(key string) bool {
	_, given := s.given[plain(key)]
	return given || s.reseed && plain(key) == "seed"
}

// Get is a parameter's value as [Spec.String] spells it, and whether there is such a parameter.
func (s Spec) Get(key string) (string, bool) {
	p := s.family.parameter(plain(key))
	if p == nil {
		return "", false
	}
	return s.spell(p), true
}

func (s Spec) spell(p *Parameter) string {
	switch p.kind {
	case seedKind:
		return strconv.FormatUint(s.seed, 10)
	case shapeKind:
		if s.even() {
			return strconv.Itoa(s.actions[0])
		}
		counts := make([]string, len(s.actions))
		for player, m := range s.actions {
			counts[player] = strconv.Itoa(m)
		}
		return strings.Join(counts, "x")
	case switchKind:
		return strconv.FormatBool(s.numbers[p.Name] != 0)
	case wholeKind:
		return strconv.FormatFloat(s.numbers[p.Name], 'f', 0, 64)
	}
	return strconv.FormatFloat(s.numbers[p.Name], 'g', -1, 64)
}

func (s Spec) even() bool { return slices.Min(s.actions) == slices.Max(s.actions) }

// String is the canonical spelling, with every parameter: specs of the same game give the same string.
func (s Spec) String() string { return s.format(true) }

// Unseeded is [Spec.String] without the seed: what all instances have in common.
func (s Spec) Unseeded() string { return s.format(false) }

func (s Spec) format(seed bool) string {
	if s.family == nil {
		return ""
	}
	text, separator := append(make([]byte, 0, 96), s.Name()...), byte(':')
	for i := range s.family.Parameters {
		p := &s.family.Parameters[i]
		if p.kind == seedKind && !seed || p.Name == "players" && !s.even() {
			continue
		}
		text = append(append(append(append(text, separator), p.Name...), '='), s.spell(p)...)
		separator = ','
	}
	return string(text)
}

// Build makes the game, or refuses at once if it would not fit in memory.
// A spec gives the same payoffs, bit for bit, on every machine.
func (s Spec) Build(ctx context.Context) (Game, error) {
	if bytes := s.Bytes(); !memory.Fits(bytes) {
		return nil, memory.Refuse(fmt.Sprintf("%.80s", s), bytes)
	}
	g, err := s.family.build(ctx, s)
	if err != nil {
		return nil, err
	}
	return g, nil
}

func (s Spec) whole(key string) int { return int(s.numbers[key]) }

// plain forgives the ways in which a name gets typed.
func plain(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

func (f *family) resolve(given map[string]string) (Spec, error) {
	s := Spec{family: f, given: given, numbers: map[string]float64{}}
	if err := s.read(); err != nil {
		return Spec{}, fault.Input("%s: %w", f.Name, err)
	}
	return s, nil
}

func (s *Spec) read() (err error) {
	for _, key := range slices.Sorted(maps.Keys(s.given)) {
		if !s.family.takes(key) {
			return fmt.Errorf("there is no parameter %.40q; %s", key, s.family.usage())
		}
	}
	for _, p := range s.family.Parameters {
		value, given := s.given[p.Name]
		if !given {
			value = p.Default
		}
		switch value = plain(value); p.kind {
		case seedKind:
			if s.seed, err = strconv.ParseUint(value, 10, 64); err != nil {
				err = fmt.Errorf("seed must be a whole number from 0 to %d, not %.40q", uint64(math.MaxUint64), value)
			}
		case shapeKind:
			err = s.readShape(&p, value)
		default:
			s.numbers[p.Name], err = p.parse(value)
		}
		if err != nil {
			return err
		}
	}
	if s.family.complete == nil {
		return nil
	}
	return s.family.complete(s)
}

// readShape reads one count for every player, or one each, as in "3x17x5".
func (s *Spec) readShape(p *Parameter, value string) error {
	for count := range strings.SplitSeq(strings.ReplaceAll(value, "×", "x"), "x") {
		m, err := p.parse(strings.TrimSpace(count))
		if err != nil {
			return err
		}
		s.actions = append(s.actions, int(m))
	}
	players := s.whole("players")
	switch {
	case len(s.actions) == 1:
		s.actions = slices.Repeat(s.actions, players)
	case s.Given("players") && len(s.actions) != players:
		return fmt.Errorf("actions=%.40s is for %d players, but players=%d", value, len(s.actions), players)
	}
	s.numbers["players"] = float64(len(s.actions))
	return nil
}
