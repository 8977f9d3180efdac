package gamefile

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// payoffPrefix makes the name of a player's payoff column.
const payoffPrefix = "u_"

// longColumns says where each player's strategy and payoff are in a long table.
type longColumns struct {
	strategies, payoffs []int
	note                string // on the columns that are ignored
}

// findLongColumns pairs the columns by their names if it can, as in row and
// u_row, and otherwise takes n strategies followed by n payoffs.
func findLongColumns(t *text.Table, asked bool) (longColumns, error) {
	header := t.Header
	switch {
	case header == nil && asked:
		return longColumns{}, fault.Input("a long table needs a header, such as row,col,u_row,u_col")
	case header == nil:
		return longColumns{}, errOneMatrix
	}
	first := 0
	if header[0] == "" || header[0] == "Unnamed: 0" { // the index of a pandas table
		first = 1
	}
	players := (len(header) - first) / 2
	inOrder := longColumns{strategies: ascending(first, first+players), payoffs: ascending(first+players, len(header))}
	if players > 0 && slices.EqualFunc(inOrder.strategies, inOrder.payoffs, func(s, p int) bool { return header[p] == payoffPrefix+header[s] }) {
		return inOrder, nil
	}
	if byName, ok := pairColumns(header, first); ok {
		return byName, nil
	}
	sample := t.Sample()[0]
	even := players > 0 && len(inOrder.payoffs) == players
	_, namesPayoff := columnOwner(header[len(header)-1])
	namedRows := first == 1 && !isDigits(sample[0])
	switch {
	case even && (asked || (!namedRows && (players > 1 || isText(sample[first])))):
		return inOrder, nil
	case !asked && !namesPayoff && !isText(sample[min(1, len(sample)-1)]):
		return longColumns{}, errOneMatrix
	case !asked && !namesPayoff && namedRows && len(sample) > 1:
		return longColumns{}, fault.Input(`%s, in the row of %s, is neither a number nor two payoffs such as "3,2"`,
			text.Quote(string(sample[1])), text.Quote(string(sample[0])))
	}
	return longColumns{}, fault.Input("a long table has a strategy column and a payoff column for each player, as in row,col,u_row,u_col, but this has %d columns: %s",
		len(header)-first, text.Quote(strings.Join(header[first:], ",")))
}

// namedAsCosts reports whether the header calls every payoff a cost or a loss.
func (c longColumns) namedAsCosts(header []string) bool {
	isCost := func(word string) bool { return slices.Contains(costWords, word) }
	for player, column := range c.payoffs {
		if name := header[column]; name == payoffPrefix+header[c.strategies[player]] || !slices.ContainsFunc(words(name), isCost) {
			return false
		}
	}
	return true
}

var (
	costWords   = []string{"cost", "costs", "loss", "losses"}
	payoffWords = slices.Concat([]string{"u", "payoff", "payoffs", "utility", "reward", "score", "profit"}, costWords)
)

// pairColumns succeeds if each column that is named as a payoff belongs to just one other.
func pairColumns(header []string, first int) (columns longColumns, ok bool) {
	payoffOf, owners := map[string]int{}, make([]string, len(header))
	for column := first; column < len(header); column++ {
		owner, isPayoff := columnOwner(header[column])
		if !isPayoff {
			owners[column] = owner
		} else if _, twice := payoffOf[owner]; twice || owner == "" {
			return columns, false
		} else {
			payoffOf[owner] = column
		}
	}
	var ignored []string
	for column := first; column < len(header); column++ {
		if payoff, found := payoffOf[owners[column]]; found {
			if slices.Contains(columns.payoffs, payoff) || len(columns.payoffs) > MaxPlayers {
				return columns, false
			}
			columns.strategies, columns.payoffs = append(columns.strategies, column), append(columns.payoffs, payoff)
		} else if owners[column] != "" {
			ignored = append(ignored, header[column])
		}
	}
	if len(ignored) > 0 {
		columns.note = "; not read: " + text.Quote(strings.Join(ignored, ", "))
	}
	return columns, len(payoffOf) > 0 && len(columns.payoffs) == len(payoffOf) && (len(payoffOf) > 1 || len(ignored) == 0)
}

// columnOwner returns what is left of a column's name without the words that say its role.
func columnOwner(name string) (owner string, isPayoff bool) {
	all := words(name)
	rest := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(payoffWords, word) })
	isPayoff = len(rest) < len(all)
	rest = slices.DeleteFunc(rest, func(word string) bool {
		return slices.Contains([]string{"strategy", "action", "of", "to", "for"}, word)
	})
	return strings.Join(rest, " "), isPayoff
}

// words splits a name at whatever is not a letter or digit, in plain lower case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
