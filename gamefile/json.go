package gamefile

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

const (
	gameFormat         = "hindsight-game"
	distributionFormat = "hindsight-distribution"
	jsonVersion        = 1
)

// A document is what the JSON files of games and of distributions have in common.
type document struct {
	kind    string
	actions []int
	names   game.Names
}

// read reads a whole file. Its body has the keys that kinds lists for its kind.
func (d *document) read(r *jsonReader, format string, body members, kinds map[string][]string) error {
	known := members{
		"format": func() error {
			found, err := r.text()
			if err == nil && found != format {
				return r.Errorf("the file's format is %s, and %q is needed here", text.Quote(found), format)
			}
			return err
		},
		"version": func() error {
			version, err := r.count()
			if err == nil && version != jsonVersion {
				return r.Errorf("the file has version %d of the format, and this Hindsight reads version %d", version, jsonVersion)
			}
			return err
		},
		"kind":         into(&d.kind, r.text),
		"title":        into(&d.names.Title, r.text),
		"players":      into(&d.names.Players, listOf(r, r.name)),
		"actions":      into(&d.actions, listOf(r, r.count)),
		"action_names": into(&d.names.Actions, listOf(r, listOf(r, r.name))),
	}
	maps.Copy(known, body)
	keys, err := r.object(known)
	if err != nil {
		return err
	}
	for _, key := range append([]string{"format", "version", "kind", "actions"}, kinds[d.kind]...) {
		if !slices.Contains(keys, key) {
			return fault.Input("the key %q is missing from this %s file", key, format)
		}
	}
	if kinds[d.kind] == nil {
		return fault.Input("the kind is one of %q, not %s", slices.Sorted(maps.Keys(kinds)), text.Quote(d.kind))
	}
	for _, key := range keys {
		if body[key] != nil && !slices.Contains(kinds[d.kind], key) {
			return fault.Input("the key %q does not go with the kind %q", key, d.kind)
		}
	}
	return firstError(r.end(), d.names.Check(d.actions))
}

// startDocument writes all but the body.
func startDocument(out io.Writer, format, kind string, g game.Game) *jsonWriter {
	w, names := &jsonWriter{output: output{w: out}}, g.Names()
	w.printf("{\n  \"format\": %q,\n  \"version\": %d,\n  \"kind\": %q", format, jsonVersion, kind)
	if names.Title != "" {
		w.member("title").value(names.Title)
	}
	if len(names.Players) > 0 {
		w.member("players").value(names.Players)
	}
	w.member("actions").integers(g.Actions())
	if len(names.Actions) > 0 {
		w.member("action_names").lines(len(names.Actions), func(i int) { w.value(append([]string{}, names.Actions[i]...)) })
	}
	return w
}

type jsonEdge struct {
	player, other int
	payoffs       nested
}

func readJSON(in *input, options Options) (*draft, error) {
	var (
		d         document
		payoffs   []nested
		edges     []jsonEdge
		resources []game.Resource
		routes    [][][]int
	)
	r := newJSONReader(in)
	onePlayer := func() (nested, error) { return r.array(game.CountProfiles(d.actions)) }
	err := d.read(r, gameFormat, members{
		"payoffs":   into(&payoffs, listOf(r, onePlayer)),
		"edges":     into(&edges, listOf(r, r.edgeReader())),
		"resources": into(&resources, listOf(r, r.resource)),
		"routes":    into(&routes, listOf(r, listOf(r, listOf(r, r.count)))),
	}, map[string][]string{"dense": {"payoffs"}, "polymatrix": {"edges"}, "congestion": {"resources", "routes"}})
	if err != nil {
		return nil, err
	}
	switch d.kind {
	case "polymatrix":
		return d.polymatrix(edges, options.Costs)
	case "congestion":
		return d.congestion(resources, routes)
	}
	return d.dense(payoffs)
}

func (d *document) dense(payoffs []nested) (*draft, error) {
	if err := checkPlayers(len(d.actions)); err != nil {
		return nil, err
	}
	if len(payoffs) != len(d.actions) {
		return nil, fault.Input(`"payoffs" has %d lists, and needs one for each of the %d players`, len(payoffs), len(d.actions))
	}
	dense := &draft{actions: d.actions, names: d.names}
	for player, a := range payoffs {
		if !a.fits(d.actions) {
			return nil, fault.Input("player %d's payoffs have shape %s, and the game is %s", player+1, formatShape(a.shape), formatShape(d.actions))
		}
		dense.payoffs = append(dense.payoffs, a.values)
	}
	return dense, nil
}

func (r *jsonReader) edgeReader() func() (jsonEdge, error) {
	var e jsonEdge
	known := members{
		"player":  into(&e.player, r.count),
		"other":   into(&e.other, r.count),
		"payoffs": into(&e.payoffs, func() (nested, error) { return r.array(float64(len(e.payoffs.values))) }),
	}
	return func() (jsonEdge, error) {
		keys, err := r.object(known)
		if err == nil && len(keys) < len(known) {
			err = r.Errorf("an edge needs the keys player, other and payoffs")
		}
		return e, err
	}
}

func (d *document) polymatrix(listed []jsonEdge, costs bool) (*draft, error) {
	edges := make([]game.Edge, len(listed))
	for i, e := range listed {
		if last := len(d.actions) - 1; max(e.player, e.other) > last {
			return nil, fault.Input("edge %d names player %d, and players are numbered from 0 to %d", i+1, max(e.player, e.other), last)
		}
		if shape := []int{d.actions[e.player], d.actions[e.other]}; !e.payoffs.fits(shape) {
			return nil, fault.Input("edge %d's payoffs have shape %s, and its players need %s", i+1, formatShape(e.payoffs.shape), formatShape(shape))
		}
		if costs {
			subtractFrom(0, e.payoffs.values, e.payoffs.values)
		}
		edges[i] = game.Edge{Player: e.player, Other: e.other, Payoffs: e.payoffs.values}
	}
	g, err := game.NewPolymatrix(d.actions, edges, d.names)
	return &draft{structured: g}, err
}

func (r *jsonReader) resource() (resource game.Resource, err error) {
	_, err = r.object(members{
		"name":         into(&resource.Name, r.name),
		"coefficients": into(&resource.Coefficients, r.numbers),
		"costs":        into(&resource.Costs, r.numbers),
	})
	return resource, err
}

func (d *document) congestion(resources []game.Resource, routes [][][]int) (*draft, error) {
	if !slices.EqualFunc(routes, d.actions, func(own [][]int, m int) bool { return len(own) == m }) {
		return nil, fault.Input(`"routes" needs a list for each player, with as many routes as "actions" says`)
	}
	g, err := game.NewCongestion(resources, routes, d.names)
	return &draft{structured: g}, err
}

func writeJSON(ctx context.Context, out io.Writer, g game.Game) error {
	switch g := g.(type) {
	case *game.Polymatrix:
		return writePolymatrix(out, g)
	case *game.Congestion:
		return writeCongestion(out, g)
	}
	dense, err := expand(ctx, g)
	if err != nil {
		return err
	}
	w := startDocument(out, gameFormat, "dense", g)
	w.member("payoffs").lines(len(g.Actions()), func(player int) { w.numbers(dense.Payoffs(player)) })
	return w.end()
}

func writePolymatrix(out io.Writer, g *game.Polymatrix) error {
	w, edges := startDocument(out, gameFormat, "polymatrix", g), g.Edges()
	w.member("edges").lines(len(edges), func(i int) {
		w.printf(`{"player": %d, "other": %d, "payoffs": `, edges[i].Player, edges[i].Other)
		w.numbers(edges[i].Payoffs)
		w.printf("}")
	})
	return w.end()
}

func writeCongestion(out io.Writer, g *game.Congestion) error {
	w, resources, routes := startDocument(out, gameFormat, "congestion", g), g.Resources(), g.Routes()
	w.member("resources").lines(len(resources), func(i int) {
		key, values := "coefficients", resources[i].Coefficients
		if len(resources[i].Costs) > 0 {
			key, values = "costs", resources[i].Costs
		}
		w.printf(`{"name": `)
		w.value(resources[i].Name)
		w.printf(", %q: ", key)
		w.numbers(values)
		w.printf("}")
	})
	w.member("routes").lines(len(routes), func(player int) {
		w.list(len(routes[player]), "", func(a int) { w.integers(routes[player][a]) })
	})
	return w.end()
}
