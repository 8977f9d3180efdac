package gamefile

import (
	"context"
	"io"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/joint"
)

// DistributionFormats lists the formats of joint distributions. Each is also the extension of its files.
func DistributionFormats() []string { return []string{"npy", "csv", "json"} }

// ReadDistribution reads a joint distribution for g from a file, or from
// standard input if path is "-". The result has passed its Check.
func ReadDistribution(ctx context.Context, path string, g game.Game, dialect Dialect) (joint.Distribution, error) {
	return withFile(ctx, path, func(in *input) (joint.Distribution, error) { return readDistribution(in, g, dialect, false) })
}

// ReadWarm is [ReadDistribution] for an answer to start from, which may be for
// a game in which the same players had only their first few actions.
func ReadWarm(ctx context.Context, path string, g game.Game, dialect Dialect) (joint.Distribution, error) {
	return withFile(ctx, path, func(in *input) (joint.Distribution, error) { return readDistribution(in, g, dialect, true) })
}

func readDistribution(in *input, g game.Game, dialect Dialect, maybeSmaller bool) (d joint.Distribution, err error) {
	// wanted returns the action counts that a file of some shape must have.
	wanted := func(shape []int) []int {
		if maybeSmaller && slices.EqualFunc(shape, g.Actions(), func(own, m int) bool { return own <= m }) {
			return shape
		}
		return g.Actions()
	}
	format, err := in.format(Options{Layout: "long"})
	if err != nil {
		return nil, err
	}
	switch format {
	case "npy":
		var a *array
		if a, err = openArray(in, in.most); err == nil {
			d, err = tableOf(a, wanted(a.shape))
		}
	case "csv":
		d, err = readTableDistribution(in, g, dialect)
	case "json":
		d, err = readJSONDistribution(in, g, wanted)
	default:
		err = fault.Input("a distribution is an .npy, .csv or .json file, and this is .%s", format)
	}
	if err != nil {
		return nil, err
	}
	return d, d.Check(wanted(d.Actions()))
}

func tableOf(a *array, actions []int) (*joint.Table, error) {
	if flat := len(a.shape) == 1 && float64(a.shape[0]) == game.CountProfiles(actions); !flat && !slices.Equal(a.shape, actions) {
		return nil, fault.Input("the array has shape %s, and the game is %s", formatShape(a.shape), formatShape(actions))
	}
	probabilities, err := a.readPlain()
	return &joint.Table{Shape: actions, Probabilities: probabilities}, err
}

func readJSONDistribution(in *input, g game.Game, wanted func(shape []int) []int) (joint.Distribution, error) {
	var (
		d             document
		mixture       joint.Mixture
		profiles      [][]int
		probabilities nested
	)
	r := newJSONReader(in)
	err := d.read(r, distributionFormat, members{
		"weights":    into(&mixture.Weights, r.numbers),
		"strategies": into(&mixture.Profiles, listOf(r, r.profile)),
		"profiles":   into(&profiles, listOf(r, listOf(r, r.count))),
		"probabilities": into(&probabilities, func() (nested, error) {
			if d.kind == "table" {
				return r.array(game.CountProfiles(d.actions))
			}
			return r.array(float64(len(profiles)))
		}),
	}, map[string][]string{"mixture": {"weights", "strategies"}, "sparse": {"profiles", "probabilities"}, "table": {"probabilities"}})
	if err != nil {
		return nil, err
	}
	if !slices.Equal(d.actions, wanted(d.actions)) {
		return nil, fault.Input("the distribution is for a %s game, and this one is %s", formatShape(d.actions), formatShape(g.Actions()))
	}
	if err := checkSameOrder(d.names, g.Names()); err != nil {
		return nil, err
	}
	switch {
	case d.kind == "mixture":
		return &mixture, nil
	case d.kind == "sparse":
		return &joint.Sparse{Shape: d.actions, Profiles: profiles, Probabilities: probabilities.values}, nil
	case !probabilities.fits(d.actions):
		return nil, fault.Input("the probabilities have shape %s, and the game is %s", formatShape(probabilities.shape), formatShape(d.actions))
	}
	return &joint.Table{Shape: d.actions, Probabilities: probabilities.values}, nil
}

func (r *jsonReader) profile() (game.Profile, error) { return listOf(r, r.numbers)() }

// checkSameOrder refuses a file that goes by position, but lists the game's names in another order.
func checkSameOrder(file, g game.Names) error {
	if reordered(file.Players, g.Players) {
		return fault.Input("the file has the game's players in another order")
	}
	for player := range min(len(file.Actions), len(g.Actions)) {
		if reordered(file.Actions[player], g.Actions[player]) {
			return fault.Input("the file has the strategies of %s in another order than the game", text.Quote(g.Player(player)))
		}
	}
	return nil
}

// reordered reports whether a and b are the same names in different orders.
func reordered(a, b []string) bool {
	return !slices.Equal(a, b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// CheckDistributionOutput refuses a path to which [WriteDistribution] could
// write no distribution for g. Call it before the work of finding one.
func CheckDistributionOutput(path string, g game.Game) error {
	format, _, err := outputFormat(path, DistributionFormats())
	if err != nil || format == "json" {
		return err
	}
	if profiles := game.CountProfiles(g.Actions()); !memory.Fits(8*profiles) || len(g.Actions()) > MaxPlayers {
		return fault.Input("the game has too many profiles to list in %s; write the distribution as .json", text.Printable(path))
	}
	return nil
}

// WriteDistribution writes a joint distribution for g in the format of path's
// extension: .npy has every profile, .csv those that are played, with their
// names, and .json the distribution in the form it has. The file appears whole
// or not at all, and a further .gz compresses it.
func WriteDistribution(ctx context.Context, path string, g game.Game, d joint.Distribution) error {
	if err := d.Check(g.Actions()); err != nil {
		return err
	}
	return save(path, DistributionFormats(), func(w io.Writer, format string) error {
		w = cancellableWriter{ctx, w}
		switch format {
		case "csv":
			return writeTableDistribution(ctx, w, g, d)
		case "json":
			return writeJSONDistribution(w, g, d)
		}
		table, err := joint.ToTable(ctx, d)
		if err != nil {
			return err
		}
		return writeArray(w, table.Shape, table.Probabilities)
	})
}

func writeJSONDistribution(out io.Writer, g game.Game, d joint.Distribution) error {
	var w *jsonWriter
	switch d := d.(type) {
	case *joint.Mixture:
		w = startDocument(out, distributionFormat, "mixture", g)
		w.member("weights").numbers(d.Weights)
		w.member("strategies").lines(len(d.Profiles), func(i int) {
			w.list(len(d.Profiles[i]), "", func(player int) { w.numbers(d.Profiles[i][player]) })
		})
	case *joint.Sparse:
		w = startDocument(out, distributionFormat, "sparse", g)
		w.member("profiles").lines(len(d.Profiles), func(i int) { w.integers(d.Profiles[i]) })
		w.member("probabilities").numbers(d.Probabilities)
	case *joint.Table:
		w = startDocument(out, distributionFormat, "table", g)
		w.member("probabilities").numbers(d.Probabilities)
	}
	return w.end()
}
