package game_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("got %v, want an input error with %q", err, want)
	}
}

func TestEveryEntryBuildsAsItsSpecSays(t *testing.T) {
	for _, entry := range slices.Concat(game.NamedGames(), game.Generators()) {
		spec := must(game.ParseSpec(entry.Name))
		g := must(spec.Build(t.Context()))
		if _, dense := g.(*game.Dense); dense != spec.Dense() || !slices.Equal(g.Actions(), spec.Actions()) {
			t.Errorf("%s is a %T with actions %v", spec, g, g.Actions())
		}
	}
}

func TestCanonicalSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"random":                             "random:players=2,actions=10,seed=0",
		"Random : seed = 7, Actions=3X3X3 ,": "random:players=3,actions=3,seed=7",
		"random:actions=3x17×5x31,players=4": "random:actions=3x17x5x31,seed=0",
		"polymatrix:players=1e4,zero_sum=1":  "polymatrix:players=10000,actions=10,degree=0,zero-sum=true,seed=0",
		"covariant:correlation=-0":           "covariant:players=2,actions=10,correlation=0,seed=0",
		"prisoners_dilemma":                  "prisoners-dilemma",
	} {
		if got := must(game.ParseSpec(text)).String(); got != want {
			t.Errorf("%q is spelt %q, want %q", text, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	base := must(game.ParseSpec("covariant:actions=4"))
	spec := must(base.WithSeed(9).With("players", "3", "correlation", "-0.5"))
	if got := spec.Unseeded(); got != "covariant:players=3,actions=4,correlation=-0.5" || spec.Seed() != 9 || !spec.Given("seed") {
		t.Errorf("got %s", spec)
	}
	if players, _ := base.Get("players"); players != "2" || base.Given("seed") {
		t.Errorf("the original became %s", base)
	}
	if cournot := must(game.ParseSpec("cournot")); cournot.Seeded() || cournot.WithSeed(3).String() != cournot.String() {
		t.Error("a seed changes a game that is not random")
	}
}

func TestBadSpecs(t *testing.T) {
	for text, want := range map[string]string{
		"randm":                            "choose from",
		"random:player=3":                  `no parameter "player"`,
		"random:4x10":                      "key=value",
		"random:seed=1,seed=2":             "twice",
		"random:seed=-1":                   "seed must be a whole number",
		"random:players=0":                 "players must be a whole number from 1",
		"random:actions=2.5":               "whole number",
		"random:actions=3x":                "whole number",
		"random:actions=4x10,players=4":    "is for 2 players",
		"covariant:correlation=nan":        "must be a number",
		"covariant:correlation=0,5":        "key=value",
		"integer:low=3,high=2":             "above",
		"traffic:seed=1":                   "takes no parameters",
		"polymatrix:zero-sum=maybe":        "true or false",
		"congestion:resources=2":           "more than resources",
		"blotto:soldiers=1e9,fields=1000":  "ways to split",
		"random:players=12":                "96 TB",
		"random:players=1000":              "of memory",
		"polymatrix:players=1e6":           "of memory",
		"congestion:actions=1e9,players=9": "of memory",

		"covariant:players=4,correlation=-0.5": "at least -1/3",
	} {
		_, err := game.Generate(t.Context(), text)
		refused(t, err, want)
	}
}

func TestBuildingStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, entry := range game.Generators() {
		if g, err := game.Generate(ctx, entry.Name); g != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", entry.Name, err)
		}
	}
}

func FuzzParseSpec(f *testing.F) {
	for _, entry := range game.Generators() {
		f.Add(must(game.ParseSpec(entry.Name)).String())
	}
	f.Add("polymatrix:actions=1x2x3,degree=1")
	f.Add("congestion:players=1,actions=1,length=1,groups=3")
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := game.ParseSpec(text)
		if err != nil {
			refused(t, err, "")
			return
		}
		if len(spec.Actions()) > 1000 {
			return
		}
		if again := must(game.ParseSpec(spec.String())); again.String() != spec.String() {
			t.Errorf("%s is read back as %s", spec, again)
		}
		if spec.Bytes() < 1e6 {
			if _, err := game.Rewards(must(spec.Build(t.Context())), game.UniformProfile(spec.Actions()), game.Engine{}); err != nil {
				t.Error(err)
			}
		}
	})
}
