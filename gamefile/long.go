package gamefile

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A longTable has one profile a row. The game's shape is not known until the
// end, so the rows are kept in order, with their profiles packed, and then moved.
type longTable struct {
	*sheet
	columns    longColumns
	strategies []strategyList
	profiles   []byte // each row's strategies, as varints

	// For averaging: the row that first had each profile, and how many have.
	rowOf   map[string]int
	repeats []float64
}

func (s *sheet) readLongTable() error {
	if err := takeHeaderIf(s.Table, s.options.Dialect, isText); err != nil {
		return err
	}
	columns, err := findLongColumns(s.Table, s.options.Layout == "long")
	if err != nil {
		return err
	}
	players := len(columns.strategies)
	if err := checkPlayers(players); err != nil {
		return s.orOneMatrix(err)
	}
	if !s.options.Costs && columns.namedAsCosts(s.Header) {
		return fault.Input("columns such as %s seem to hold costs; say --costs if less is better, or rename them if more is", text.Quote(s.Header[columns.payoffs[0]]))
	}
	t := &longTable{sheet: s, columns: columns, strategies: make([]strategyList, players)}
	if s.options.Average {
		t.rowOf, s.rows = map[string]int{}, 0
	}
	s.payoffs, s.layout = make([][]float64, players), "long table (one profile a row)"+columns.note
	rows := newProfileRows(s.Table, t.strategies, columns.strategies, columns.payoffs)
	for err = rows.next(true); err == nil; err = rows.next(true) {
		if err := t.addRow(rows.profile, rows.values); err != nil {
			return err
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	for player, list := range t.strategies {
		s.actions = append(s.actions, len(list.names))
		s.names.Players = append(s.names.Players, s.Header[columns.strategies[player]])
		s.names.Actions = append(s.names.Actions, list.names)
		for row, n := range t.repeats {
			s.payoffs[player][row] /= n
		}
	}
	return t.placeRows()
}

// orOneMatrix adds to an error about a long table that it may be a matrix.
func (s *sheet) orOneMatrix(err error) error {
	if s.options.Layout == "long" {
		return err
	}
	return fault.Input("%w (if this is one matrix rather than one profile a row, say --layout zero-sum, symmetric or win-rate)", err)
}

func (t *longTable) addRow(profile []int, payoffs []float64) error {
	start, row := len(t.profiles), len(t.payoffs[0])
	if row == cap(t.payoffs[0]) {
		if err := t.makeRoom(); err != nil {
			return err
		}
	}
	for _, a := range profile {
		t.profiles = binary.AppendUvarint(t.profiles, uint64(a))
	}
	if t.rowOf != nil {
		if first, repeated := t.rowOf[string(t.profiles[start:])]; repeated {
			for player, x := range payoffs {
				t.payoffs[player][first] += x
			}
			t.repeats[first]++
			t.profiles = t.profiles[:start]
			return nil
		}
		t.rowOf[string(t.profiles[start:])], t.repeats = row, append(t.repeats, 1)
	}
	for player, x := range payoffs {
		t.payoffs[player] = append(t.payoffs[player], x)
	}
	return nil
}

func (t *longTable) makeRoom() error {
	for player, payoffs := range t.payoffs {
		grown, err := extend(payoffs, 1, t.rows)
		if err != nil {
			return err
		}
		t.payoffs[player] = grown[:len(payoffs)]
	}
	t.profiles = slices.Grow(t.profiles, (cap(t.payoffs[0])-len(t.payoffs[0]))*(len(t.payoffs)+2))
	return nil
}

// places yields each stored row's number and the position of its profile in C order.
func (t *longTable) places(yield func(row, place int) bool) {
	packed := t.profiles
	for row := 0; len(packed) > 0; row++ {
		place := 0
		for _, m := range t.actions {
			a, n := binary.Uvarint(packed)
			place, packed = place*m+int(a), packed[n:]
		}
		if !yield(row, place) {
			return
		}
	}
}

// placeRows checks that each profile has one row, and moves the rows into C order.
func (t *longTable) placeRows() error {
	rows, profiles := len(t.payoffs[0]), game.CountProfiles(t.actions)
	if profiles > float64(rows) && t.options.Fill == nil {
		return t.missingError(rows, profiles)
	}
	if profiles > float64(rows) {
		if err := checkActions(t.actions); err != nil {
			return err
		}
	}
	seen, inOrder := make([]uint64, int(profiles)/64+1), profiles == float64(rows)
	for row, place := range t.places {
		if seen[place/64]&(1<<(place%64)) != 0 {
			return fault.Input("the profile %s comes again in row %d of the table; say --average to take the mean of repeated rows%s", t.describe(place), row+1, t.columns.note)
		}
		seen[place/64] |= 1 << (place % 64)
		inOrder = inOrder && row == place
	}
	if inOrder {
		return nil
	}
	var spare []float64
	for player, byRow := range t.payoffs {
		placed, err := extend(spare[:0], int(profiles), 0)
		if err != nil {
			return err
		}
		for i := 0; rows < len(placed) && i < len(placed); i++ {
			placed[i] = *t.options.Fill
		}
		for row, place := range t.places {
			placed[place] = byRow[row]
		}
		t.payoffs[player], spare = placed, byRow
	}
	return nil
}

func (t *longTable) missingError(rows int, profiles float64) error {
	example := ""
	if profiles < math.MaxInt/2 {
		seen := make([]bool, rows+1) // one of these must be missing
		for _, place := range t.places {
			if place <= rows {
				seen[place] = true
			}
		}
		example = ", such as " + t.describe(slices.Index(seen, false))
	}
	for _, list := range t.strategies {
		if a, b, found := list.lookAlikes(); found {
			return fault.Input("profiles are missing%s; are %s and %s meant to be one strategy?", example, text.Quote(a), text.Quote(b))
		}
	}
	distinct := rows
	if profiles < math.MaxInt/2 {
		places := make([]int, 0, rows)
		for _, place := range t.places {
			places = append(places, place)
		}
		slices.Sort(places)
		distinct = len(slices.Compact(places))
	}
	return t.orOneMatrix(fault.Input("the table lacks %.16g of the %.16g profiles of a %s game%s; add them, or give their payoff with --fill",
		profiles-float64(distinct), profiles, formatShape(t.actions), example))
}

func (t *longTable) describe(place int) string {
	names := make([]string, len(t.actions))
	for player, m := range slices.Backward(t.actions) {
		names[player], place = text.Quote(t.strategies[player].names[place%m]), place/m
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func writeLongTable(w io.Writer, g *game.Dense) error {
	actions := g.Actions()
	names := g.Names().Distinct(actions)
	header, payoffs := make([]string, len(actions)), make([][]float64, len(actions))
	for player, name := range names.Players {
		header[player], payoffs[player] = payoffPrefix+name, g.Payoffs(player)
	}
	out, profile := newProfileWriter(w, names, header), make([]int, len(actions))
	for place := range g.Profiles() {
		out.startRow(profile)
		for _, u := range payoffs {
			out.number(u[place], ',')
		}
		out.endLine()
		if err := out.spill(); err != nil {
			return err
		}
		for player, m := range slices.Backward(actions) {
			if profile[player]++; profile[player] < m {
				break
			}
			profile[player] = 0
		}
	}
	return out.flush()
}
