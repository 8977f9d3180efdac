package dynamics

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/seeded"
)

// An Adversary fills in a round's losses, and returns io.EOF when it has no
// more. It sees the learner's strategy, which it must not change, but not the action drawn.
type Adversary func(losses, strategy []float64) error

// A NamedAdversary is a built-in kind of [Adversary]. Its losses are 0 or 1, and never end.
type NamedAdversary struct {
	Name, Summary string
	New           func(seed uint64) Adversary
}

// Adversaries lists the built-in adversaries.
func Adversaries() []NamedAdversary {
	return []NamedAdversary{
		{"punish", "loss 1 on the likeliest action", punish},
		{"stochastic", "loss 1 with probability 0.5, but 0.4 on the last action", stochastic},
		{"switching", "loss 1 on all actions but one, which moves on in rounds 2, 4, 8, ...", switching},
	}
}

// NewAdversary makes a built-in adversary by name.
func NewAdversary(name string, seed uint64) (Adversary, error) {
	var names []string
	for _, kind := range Adversaries() {
		if strings.EqualFold(kind.Name, name) {
			return kind.New(seed), nil
		}
		names = append(names, kind.Name)
	}
	return nil, fault.Input("unknown adversary %q; choose from %s", name, strings.Join(names, ", "))
}

func punish(uint64) Adversary {
	return func(losses, strategy []float64) error {
		likeliest, peak := 0, 0.0
		for a, probability := range strategy {
			if probability > peak {
				likeliest, peak = a, probability
			}
		}
		clear(losses)
		losses[likeliest] = 1
		return nil
	}
}

func stochastic(seed uint64) Adversary {
	random := seeded.New(seed, adversaryStream)
	return func(losses, _ []float64) error {
		for coins := range slices.Chunk(losses, 64) {
			tosses := random.Uint64()
			for a := range coins {
				coins[a] = float64(int(tosses >> a & 1))
			}
		}
		if random.Uniform() < 0.2 {
			losses[len(losses)-1] = 0
		}
		return nil
	}
}

// switching makes each phase longer than all before it, so that every leader is overtaken.
func switching(uint64) Adversary {
	round := uint64(0)
	return func(losses, _ []float64) error {
		round++
		for a := range losses {
			losses[a] = 1
		}
		losses[(bits.Len64(round)-1)%len(losses)] = 0
		return nil
	}
}
