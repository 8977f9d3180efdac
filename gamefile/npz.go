package gamefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// readNPZ reads an archive of one array, as readNPY does, or of one for each player.
func readNPZ(in *input, options Options) (*draft, error) {
	names, arrays, err := openArchive(in)
	if err != nil {
		return nil, err
	}
	players, actions := len(arrays), arrays[0].shape
	if players == 1 && len(actions) != 1 {
		layout, err := arrayLayout(actions, options.Layout)
		if err != nil {
			return nil, err
		}
		return readArrayGame(arrays[0], layout)
	}
	if !slices.Contains([]string{"", "first", "own"}, options.Layout) {
		return nil, fault.Input("--layout %s does not fit an archive of %d arrays", options.Layout, players)
	}
	if len(actions) != players {
		return nil, fault.Input("%d arrays make a game if each has %[1]d axes, but %s has shape %s", players, text.Quote(names[0]), formatShape(actions))
	}
	for player, a := range arrays {
		own := slices.Concat(actions[player:], actions[:player])
		switch {
		case options.Layout == "own" && slices.Equal(a.shape, own), options.Layout != "own" && slices.Equal(a.shape, actions):
		case slices.Equal(a.shape, own):
			return nil, fault.Input("%s has shape %s, not %s; if each player's own action is first, say --layout own", text.Quote(names[player]), formatShape(own), formatShape(actions))
		default:
			return nil, fault.Input("%s has shape %s, which does not go with the %s of %s", text.Quote(names[player]), formatShape(a.shape), formatShape(actions), text.Quote(names[0]))
		}
	}
	if err := checkActions(actions); err != nil {
		return nil, err
	}
	d := &draft{actions: actions, layout: "an array for each player, axes in the players' order", payoffs: make([][]float64, players)}
	for player, a := range arrays {
		if d.payoffs[player], err = a.readPlain(); err != nil {
			return nil, fmt.Errorf("%s: %w", text.Quote(names[player]), err)
		}
	}
	if !strings.HasPrefix(names[0], "arr_") {
		d.names.Players = names
	}
	if options.Layout == "own" {
		return d, d.fromOwnFirst()
	}
	return d, nil
}

// openArchive returns an archive's arrays in the order they were saved, or by
// number if their names differ only in that.
func openArchive(in *input) (names []string, arrays []*array, err error) {
	members, err := listArchive(in)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(members, func(m *zip.File) bool { return m.Name == "[Content_Types].xml" || m.Name == "mimetype" }) {
		return nil, nil, fault.Input("this is a spreadsheet's own file; save the sheet as CSV")
	}
	if len(members) == 0 || len(members) > MaxPlayers {
		return nil, nil, fault.Input("the archive holds %d files, and a game has 1 to %d arrays", len(members), MaxPlayers)
	}
	name := func(m *zip.File) string { return strings.TrimSuffix(m.Name, ".npy") }
	stem := func(m *zip.File) string { return strings.TrimRight(name(m), "0123456789") }
	if !slices.ContainsFunc(members, func(m *zip.File) bool { return stem(m) != stem(members[0]) }) {
		slices.SortStableFunc(members, func(a, b *zip.File) int {
			return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name))
		})
	}
	for _, m := range members {
		data, err := m.Open() // holds nothing that needs closing
		if err != nil {
			return nil, nil, damaged(in.ctx, err)
		}
		a, err := openArray(inflating{in.ctx, data}, min(float64(m.UncompressedSize64), in.most*maxExpansion))
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", text.Quote(m.Name), err)
		}
		if names, err = appendName(names, name(m)); err != nil {
			return nil, nil, fault.Input("%w", err)
		}
		arrays = append(arrays, a)
	}
	return names, arrays, nil
}

// listArchive takes a stream into memory, as a zip file's index is at its end.
func listArchive(in *input) ([]*zip.File, error) {
	file, size := io.ReaderAt(in.file), in.size
	if in.file == nil {
		var whole []byte
		for err := error(nil); !errors.Is(err, io.EOF); {
			const step = 64 << 10
			if whole, err = extend(whole, step, 0); err != nil {
				return nil, err
			}
			var n int
			n, err = in.Read(whole[len(whole)-step:])
			if whole = whole[:len(whole)-step+n]; err != nil && !errors.Is(err, io.EOF) {
				return nil, err
			}
		}
		file, size = bytes.NewReader(whole), int64(len(whole))
	}
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return nil, damaged(in.ctx, err)
	}
	return archive.File, nil
}

// writeNPZ writes an array for each player, as numpy.savez does.
func writeNPZ(w io.Writer, g *game.Dense) error {
	archive := zip.NewWriter(w)
	for player := range g.Actions() {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: fmt.Sprintf("arr_%d.npy", player), Method: zip.Store})
		if err != nil {
			return err
		}
		if err := writeArray(member, g.Actions(), g.Payoffs(player)); err != nil {
			return err
		}
	}
	return archive.Close()
}
