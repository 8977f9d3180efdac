package game_test

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/game"
)

func TestEveryEntryBuildsAsItsSpecSays(t *testing.T) {
	for _, entry := range slices.Concat(game.NamedGames(), game.Generators()) {
		spec, err := game.ParseSpec(entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		g, err := spec.Build(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if _, dense := g.(*game.Dense); dense != spec.Dense() || !slices.Equal(g.Actions(), spec.Actions()) {
			t.Errorf("%s is a %T with actions %v", spec, g, g.Actions())
		}
	}
}
