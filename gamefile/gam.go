package gamefile

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// readGAM reads the number of players, their numbers of strategies, and then
// each player's payoffs in turn, with player 1 changing fastest.
func readGAM(in *input, _ Options) (*draft, error) {
	s := text.NewScanner(in)
	players, err := readCount(s, "the number of players")
	if err != nil {
		return nil, err
	}
	if err := checkPlayers(players); err != nil {
		return nil, s.Errorf("%w", err)
	}
	d := &draft{actions: make([]int, players)}
	for i := range d.actions {
		if d.actions[i], err = readCount(s, "a number of strategies"); err != nil {
			return nil, err
		}
	}
	return d, d.readPayoffs(in, s, append(order{0}, ascending(1, players+1).reversed()...))
}

// readCount reads a whole number that is not negative.
func readCount(s *text.Scanner, what string) (int, error) {
	word := s.Word()
	if len(word) == 0 {
		return 0, s.Unexpected(what)
	}
	x, err := text.Number(word)
	if err != nil || x < 0 || x != math.Trunc(x) || x > min(1<<53, math.MaxInt) {
		return 0, s.Errorf("expected %s, found %s", what, text.Quote(string(word)))
	}
	return int(x), nil
}

// readPayoffs reads the rest of a file as the array (player, action 1, ...) in order o.
func (d *draft) readPayoffs(in *input, s *text.Scanner, o order) error {
	shape := append([]int{len(d.actions)}, d.actions...)
	numbers, err := newNumberList(in, s, d.actions, len(d.actions), "payoffs")
	if err != nil {
		return err
	}
	all := make([]float64, numbers.want)
	d.split(all)
	if err := o.fill(all, shape, numbers.read); err != nil {
		return err
	}
	return numbers.end()
}

// A numberList is a known count of numbers with which a file ends.
type numberList struct {
	scanner   *text.Scanner
	what      string
	want, got int
}

// newNumberList refuses a game that is too large for memory or for its own file.
func newNumberList(in *input, s *text.Scanner, actions []int, perProfile int, noun string) (*numberList, error) {
	want := float64(perProfile) * game.CountProfiles(actions)
	what := fmt.Sprintf("%.16g %s for a %s game", want, noun, formatShape(actions))
	if want > chunkLength && 2*want-1 > in.most { // small games are read, to say how many there are
		return nil, s.Errorf("expected %s, but the file is too small to hold them", what)
	}
	if err := checkActions(actions); err != nil {
		return nil, s.Errorf("%w", err)
	}
	return &numberList{scanner: s, what: what, want: int(want)}, nil
}

func (l *numberList) read(chunk []float64) error {
	n, _, err := l.scanner.Numbers(chunk, false)
	l.got += n
	switch {
	case err != nil || n == len(chunk):
		return err
	case l.scanner.Peek() == text.End:
		return l.scanner.Errorf("expected %s, but the file ends after %d", l.what, l.got)
	}
	return l.scanner.Unexpected(fmt.Sprintf("number %d of the %s", l.got+1, l.what))
}

func (l *numberList) end() error {
	if l.scanner.Peek() != text.End {
		return l.scanner.Unexpected("the end of the file after " + l.what)
	}
	return l.scanner.Err()
}

func writeGAM(w io.Writer, g *game.Dense) error {
	actions := g.Actions()
	out := output{w: w, buf: fmt.Appendf(nil, "%d\n", len(actions))}
	for _, m := range actions {
		out.buf = append(strconv.AppendInt(out.buf, int64(m), 10), ' ')
	}
	out.buf = append(out.buf[:len(out.buf)-1], '\n', '\n')
	buffer := make([]float64, chunkLength)
	for player := range actions {
		payoffs, walk := g.Payoffs(player), ascending(0, len(actions)).reversed().over(actions)
		for part := range slices.Chunk(payoffs, chunkLength) {
			if err := out.spill(); err != nil {
				return err
			}
			walk.gather(buffer[:len(part)], payoffs)
			for _, x := range buffer[:len(part)] {
				out.buf = append(text.AppendPlain(out.buf, x), ' ') // some readers take no exponents
			}
		}
		out.endLine()
	}
	return out.flush()
}
