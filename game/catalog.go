package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Entry describes a named game or a generator.
type Entry struct {
	Name, Description string
	Parameters        []Parameter
}

// A Parameter is one of a generator's settings.
type Parameter struct {
	Name, Default, Description string

	kind   parameterKind
	lo, hi float64
}

type parameterKind int

const (
	realKind parameterKind = iota
	wholeKind
	switchKind
	shapeKind
	seedKind
)

func (p *Parameter) parse(text string) (float64, error) {
	if p.kind == switchKind {
		on, err := strconv.ParseBool(text)
		if err != nil {
			return 0, fmt.Errorf("%s must be true or false, not %.40q", p.Name, text)
		}
		if on {
			return 1, nil
		}
		return 0, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	inRange := err == nil && value >= p.lo && value <= p.hi
	switch {
	case p.kind == realKind && !inRange:
		return 0, fmt.Errorf("%s must be a number from %g to %g, not %.40q", p.Name, p.lo, p.hi, text)
	case p.kind != realKind && (!inRange || value != math.Floor(value)):
		return 0, fmt.Errorf("%s must be a whole number from %.0f to %.0f, not %.40q", p.Name, p.lo, p.hi, text)
	case value == 0:
		return 0, nil // not -0
	}
	return value, nil
}

// A family is all the games that one name stands for.
type family struct {
	Entry
	structured bool
	// complete, if set, checks the parameters against each other, and sets action counts that are no parameter.
	complete func(*Spec) error
	bytes    func(Spec) float64
	build    func(context.Context, Spec) (Game, error)
}

func (f *family) parameter(name string) *Parameter {
	for i := range f.Parameters {
		if f.Parameters[i].Name == name {
			return &f.Parameters[i]
		}
	}
	return nil
}

func (f *family) takes(name string) bool { return f.parameter(name) != nil }

func (f *family) usage() string {
	if len(f.Parameters) == 0 {
		return "this game takes no parameters"
	}
	defaults := make([]string, len(f.Parameters))
	for i, p := range f.Parameters {
		defaults[i] = p.Name + "=" + p.Default
	}
	return "the defaults are " + strings.Join(defaults, ",")
}

// NamedGames lists the classic games that [Named] knows.
func NamedGames() []Entry { return entries(classics) }

// Generators lists the generators that [ParseSpec] knows.
func Generators() []Entry { return entries(generators) }

func entries(families []*family) []Entry {
	list := make([]Entry, len(families))
	for i, f := range families {
		list[i] = Entry{f.Name, f.Description, slices.Clone(f.Parameters)}
	}
	return list
}

var families = slices.Concat(classics, generators)

func findFamily(name string) *family {
	name = plain(name)
	for _, f := range families {
		if f.Name == name {
			return f
		}
	}
	return nil
}

func familyNames(families []*family) string {
	names := make([]string, len(families))
	for i, f := range families {
		names[i] = f.Name
	}
	return strings.Join(names, ", ")
}

const (
	maxPlayers = 1e7
	maxCount   = 1e9
	maxExact   = 1e15 // whole numbers up to this, and their differences, are exact
)

func whole(name, value string, lo, hi float64, description string) Parameter {
	return Parameter{name, value, description, wholeKind, lo, hi}
}

func number(name, value string, lo, hi float64, description string) Parameter {
	return Parameter{name, value, description, realKind, lo, hi}
}

var playerCount = whole("players", "2", 1, maxPlayers, "number of players")

// shaped puts players and actions before a generator's own parameters.
func shaped(actions string, own ...Parameter) []Parameter {
	counts := Parameter{"actions", "10", actions + ": one count for all, or one each as in 3x17x5", shapeKind, 1, maxCount}
	return append([]Parameter{playerCount, counts}, own...)
}

// drawn is the parameters of a game that is drawn at random.
func drawn(own ...Parameter) []Parameter {
	return append(shaped("actions", own...), Parameter{Name: "seed", Default: "0", Description: "picks the instance", kind: seedKind})
}

func tensorBytes(s Spec) float64 { return 8 * float64(len(s.actions)) * CountProfiles(s.actions) }

var auctionParameters = shaped("bids, evenly spaced from 0 to 1",
	number("value", "1", 0, maxExact, "what the prize is worth to player 1"),
	number("decline", "0", 0, maxExact, "how much less it is worth to each next player"))

var generators = []*family{{
	Entry: Entry{"random", "independent payoffs, uniform from 0 to 1", drawn()},
	bytes: tensorBytes, build: buildRandom,
}, {
	Entry: Entry{"integer", "independent whole payoffs, uniform from low to high", drawn(
		whole("low", "0", -maxExact, maxExact, "smallest payoff"),
		whole("high", "100", -maxExact, maxExact, "largest payoff"))},
	bytes: tensorBytes, build: buildInteger,
	complete: func(s *Spec) error {
		if s.numbers["low"] > s.numbers["high"] {
			return fmt.Errorf("low=%.0f is above high=%.0f", s.numbers["low"], s.numbers["high"])
		}
		return nil
	},
}, {
	Entry: Entry{"covariant", "standard normal payoffs, correlated between the players", drawn(
		number("correlation", "0", -1, 1, "from -1/(players-1), which is zero-sum, to 1, which is identical interest"))},
	bytes: tensorBytes, build: buildCovariant,
	complete: func(s *Spec) error {
		if others := float64(len(s.actions) - 1); s.numbers["correlation"]*others < -1-1e-9 {
			return fmt.Errorf("with %d players, correlation must be at least -1/%.0f", len(s.actions), others)
		}
		return nil
	},
}, {
	Entry: Entry{"zero-sum", "payoffs uniform from -1 to 1, all paid by the last player", drawn()},
	bytes: tensorBytes, build: buildZeroSum,
}, {
	Entry: Entry{"identical", "one payoff for all players, uniform from 0 to 1", drawn()},
	bytes: func(s Spec) float64 { return 8 * CountProfiles(s.actions) }, build: buildIdentical,
}, {
	Entry: Entry{"zero-sum-polymatrix", "a zero-sum game between every two players, as a dense tensor", drawn()},
	bytes: func(s Spec) float64 { return tensorBytes(s) + polymatrixBytes(s) }, build: buildZeroSumPolymatrix,
}, {
	Entry: Entry{"polymatrix", "a two-player game on each edge of a random graph, with no tensor", drawn(
		whole("degree", "0", 0, maxPlayers, "average number of neighbours; 0 joins every two players"),
		Parameter{Name: "zero-sum", Default: "false", Description: "make each edge's game zero-sum", kind: switchKind})},
	bytes: polymatrixBytes, build: buildPolymatrix, structured: true,
}, {
	Entry: Entry{"congestion", "routes over shared resources that slow down with load, with no tensor", drawn(
		whole("resources", "20", 1, maxCount, "number of resources"),
		whole("length", "3", 1, maxCount, "resources on each route"),
		whole("power", "2", 1, 20, "degree of each resource's cost, a polynomial in its load"),
		whole("groups", "0", 0, maxPlayers, "number of different sets of routes; 0 gives each player their own"))},
	bytes: congestionBytes, build: buildCongestion, structured: true,
	complete: func(s *Spec) error {
		if s.whole("length") > s.whole("resources") {
			return fmt.Errorf("length=%d is more than resources=%d", s.whole("length"), s.whole("resources"))
		}
		if s.whole("groups") > 0 && !s.even() {
			return errors.New("groups needs the same number of actions for every player")
		}
		return nil
	},
}, {
	Entry: Entry{"blotto", "Colonel Blotto: split an army over fields, each won by the most soldiers", []Parameter{
		playerCount,
		whole("soldiers", "10", 0, maxCount, "size of each army"),
		whole("fields", "3", 1, 1000, "number of fields")}},
	bytes: blottoBytes, build: buildBlotto, complete: countDeployments,
}, {
	Entry: Entry{"all-pay", "an auction in which every bidder pays their bid", auctionParameters},
	bytes: marketBytes, build: buildAuction(true),
}, {
	Entry: Entry{"first-price", "an auction in which the winner pays their bid", auctionParameters},
	bytes: marketBytes, build: buildAuction(false),
}, {
	Entry: Entry{"cournot", "firms choose quantities, and the price falls with their sum", shaped("quantities, evenly spaced from 0 to 1",
		number("demand", "1", 0, maxExact, "the price when nothing is made"),
		number("cost", "0", 0, maxExact, "the cost of making one unit"))},
	bytes: marketBytes, build: buildCournot,
}}
