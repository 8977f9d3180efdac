package gamefile

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// nfgReader reads Gambit's format:
//
//	NFG 1 R "title" { "player" ... } STRATEGIES ["comment"] BODY
//
// Profiles run with player 1 changing fastest.
type nfgReader struct {
	*text.Scanner
	draft
}

func readNFG(in *input, _ Options) (*draft, error) {
	r := &nfgReader{Scanner: text.NewScanner(in)}
	if err := r.header(); err != nil {
		return nil, err
	}
	byProfile := append(ascending(1, len(r.actions)+1).reversed(), 0)
	if r.Peek() == '{' {
		return &r.draft, r.outcomeBody(in, byProfile)
	}
	return &r.draft, r.readPayoffs(in, r.Scanner, byProfile)
}

func (r *nfgReader) header() error {
	for _, choices := range [][]string{{"NFG"}, {"1"}, {"R", "D"}} {
		if word := string(r.Word()); !slices.Contains(choices, word) {
			return r.Errorf("an .nfg file starts with NFG 1 R, but here is %s", text.Quote(word))
		}
	}
	title, err := r.text()
	if err != nil {
		return err
	}
	r.names.Title = strings.ToValidUTF8(title, "\ufffd")
	if r.names.Players, err = r.nameList(); err != nil {
		return err
	}
	players := len(r.names.Players)
	if err := checkPlayers(players); err != nil {
		return r.Errorf("%w", err)
	}
	if err := r.Expect('{'); err != nil {
		return err
	}
	named := r.Peek() == '{'
	r.actions = make([]int, players)
	for i := range r.actions {
		if named {
			var names []string
			names, err = r.nameList()
			r.names.Actions, r.actions[i] = append(r.names.Actions, names), len(names)
		} else {
			r.actions[i], err = readCount(r.Scanner, fmt.Sprintf("player %d's number of strategies", i+1))
		}
		if err != nil {
			return err
		}
	}
	if !r.Accept('}') {
		return r.Unexpected(fmt.Sprintf(`"}" after the strategies of %d players`, players))
	}
	if r.Peek() == '"' {
		_, err = r.Quoted()
	}
	return err
}

// text reads a string, in which a backslash escapes only a quote or itself.
func (r *nfgReader) text() (string, error) {
	quoted, err := r.Quoted()
	if err != nil {
		return "", err
	}
	s := string(quoted[1 : len(quoted)-1])
	if strings.Contains(s, `\`) {
		s = strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(s)
	}
	return s, nil
}

func (r *nfgReader) nameList() (names []string, err error) {
	if err := r.Expect('{'); err != nil {
		return nil, err
	}
	for !r.Accept('}') {
		name, err := r.text()
		if err != nil {
			return nil, err
		}
		if names, err = appendName(names, name); err != nil {
			return nil, r.Errorf("%w", err)
		}
	}
	return names, nil
}

func appendName(names []string, raw string) ([]string, error) {
	name, err := text.Name(raw)
	if err != nil {
		return nil, err
	}
	if names, err = extend(names, 1, 0); err == nil {
		names[len(names)-1] = name
	}
	return names, err
}

// outcomeBody reads a list of outcomes, and then each profile's number in it.
func (r *nfgReader) outcomeBody(in *input, byProfile order) error {
	players := len(r.actions)
	numbers, err := newNumberList(in, r.Scanner, r.actions, 1, "outcome numbers")
	if err != nil {
		return err
	}
	outcomes, err := r.outcomes(players * (numbers.want + 1))
	if err != nil {
		return err
	}
	if err := checkActions(r.actions); err != nil { // again, as the outcomes took memory
		return err
	}
	all := make([]float64, players*numbers.want)
	r.split(all)
	var number [1]float64
	var pending []float64 // of the latest outcome, as a chunk may end inside one
	listed := len(outcomes)/players - 1
	err = byProfile.fill(all, append([]int{players}, r.actions...), func(chunk []float64) error {
		for i := range chunk {
			if len(pending) == 0 {
				if err := numbers.read(number[:]); err != nil {
					return err
				}
				k := number[0]
				if k < 0 || k > float64(listed) || k != math.Trunc(k) {
					return r.Errorf("there is no outcome %v; the file lists %d", k, listed)
				}
				pending = outcomes[int(k)*players:][:players]
			}
			chunk[i], pending = pending[0], pending[1:]
		}
		return nil
	})
	if err != nil {
		return err
	}
	return numbers.end()
}

// outcomes returns the payoffs of outcome 0, which are zero, and of those listed.
func (r *nfgReader) outcomes(expected int) ([]float64, error) {
	players := len(r.actions)
	outcomes := make([]float64, players)
	r.Accept('{')
	for !r.Accept('}') {
		if !r.Accept('{') {
			return nil, r.Unexpected(`an outcome in braces, or "}"`)
		}
		_, err := r.Quoted()
		if err != nil {
			return nil, err
		}
		if outcomes, err = extend(outcomes, players, expected); err != nil {
			return nil, err
		}
		for missing := outcomes[len(outcomes)-players:]; len(missing) > 0; {
			n, _, err := r.Numbers(missing, true) // stops at each number that has no comma
			if err != nil {
				return nil, err
			}
			if n == 0 {
				return nil, r.Unexpected(fmt.Sprintf("%d payoffs in each outcome", players))
			}
			missing = missing[n:]
		}
		if !r.Accept('}') {
			return nil, r.Unexpected(fmt.Sprintf(`"}" after the outcome's %d payoffs`, players))
		}
	}
	return outcomes, nil
}

// writeNFG writes a payoff body. Without names for the strategies it writes
// their counts and no comment, the only form that OpenSpiel reads.
func writeNFG(w io.Writer, g *game.Dense) error {
	actions, names := g.Actions(), g.Names()
	out := output{w: w, buf: fmt.Appendf(nil, "NFG 1 R %s {", gambitString(names.Title))}
	for player := range actions {
		out.printf(" %s", gambitString(names.Player(player)))
	}
	out.printf(" } {")
	named := hasActionNames(g)
	for player, m := range actions {
		if !named {
			out.printf(" %d", m)
			continue
		}
		out.printf(" {")
		for a := range m {
			out.printf(" %s", gambitString(names.Action(player, a)))
		}
		out.printf(" }")
	}
	out.printf(" }\n")
	if named {
		out.printf("\"\"\n")
	}
	out.printf("\n")

	const profilesAtOnce = 512
	walks, buffer := make([]*walk, len(actions)), make([]float64, len(actions)*profilesAtOnce)
	for player := range walks {
		walks[player] = ascending(0, len(actions)).reversed().over(actions)
	}
	for done := 0; done < g.Profiles(); done += profilesAtOnce {
		n := min(profilesAtOnce, g.Profiles()-done)
		for player, walk := range walks {
			walk.gather(buffer[player*profilesAtOnce:][:n], g.Payoffs(player))
		}
		for profile := range n {
			for player := range actions {
				out.number(buffer[player*profilesAtOnce+profile], ' ')
			}
			out.endLine()
		}
		if err := out.spill(); err != nil {
			return err
		}
	}
	return out.flush()
}

func hasActionNames(g game.Game) bool {
	names := g.Names()
	for player, given := range names.Actions {
		for a := range given {
			if names.Action(player, a) != (game.Names{}).Action(player, a) {
				return true
			}
		}
	}
	return false
}

// gambitString quotes s as Gambit wants it: without control characters or spare
// spaces. Gambit misreads a final backslash, which becomes a full-width one.
func gambitString(s string) string {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' || unicode.IsControl(r) }), " ")
	if rest, found := strings.CutSuffix(s, `\`); found {
		s = rest + "＼"
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) + `"`
}
