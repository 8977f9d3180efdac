package text

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// Numerals reads the numbers of one spreadsheet: what [Number] reads, and
// decimal commas, grouped thousands and percentages. The first number that
// shows the decimal mark settles it for the rest. The zero value is ready.
type Numerals struct {
	Mark byte // '.' or ',', or 0 while it is not known

	// Semicolons are the separator where 1.234 is commonly a thousand and more.
	doubtPoints bool
}

var errAmbiguous = errors.New("could have a decimal mark or a thousands mark; say which with --decimal point or --decimal comma")

// noMark never follows a digit in UTF-8, so scanDecimal reads only integers with it.
const noMark = 0xff

func (n *Numerals) quickMark() byte {
	if n.Mark == 0 {
		return noMark
	}
	return n.Mark
}

// Number reads one trimmed cell.
func (n *Numerals) Number(cell []byte) (float64, error) {
	if x, ok := quickNumber(cell, n.quickMark()); ok {
		return x, nil
	}
	if len(cell) == 0 {
		return 0, fmt.Errorf("an empty cell %w", errNotNumber)
	}
	x, err := n.parse(string(cell))
	if err != nil {
		return 0, fmt.Errorf("%s %w", Quote(string(cell)), err)
	}
	return x, nil
}

func (n *Numerals) parse(cell string) (float64, error) {
	cell, percent := strings.CutSuffix(cell, "%")
	mark := n.Mark
	if mark == 0 {
		shown, sure := markOf(cell)
		if !sure && (shown == ',' || (shown == '.' && n.doubtPoints)) {
			return 0, errAmbiguous
		}
		mark = shown
	}
	whole, fraction := strings.TrimSpace(cell), ""
	if i := strings.IndexByte(whole, mark); i >= 0 && mark != 0 {
		whole, fraction = whole[:i], "."+whole[i+1:]
	}
	if strings.ContainsAny(whole, groupMarks) && grouped().MatchString(whole) {
		whole = strings.Map(dropGroupMark, whole)
	}
	if shown, _ := markOf(whole); shown != 0 {
		return 0, fmt.Errorf("%w where the decimal mark is %q", errNotNumber, mark)
	}
	if percent {
		fraction += "e-2"
	}
	x, err := parseNumber(whole + fraction)
	if err == nil {
		n.Mark = mark
	}
	return x, err
}

// A plain space is not among these: it parts the two payoffs of a bimatrix cell.
const groupMarks = ".,'’\u00a0\u202f\u2009"

var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+−–]?[1-9]\d{0,2}([` + groupMarks + `]\d{3})+$`)
})

func dropGroupMark(r rune) rune {
	if strings.ContainsRune(groupMarks, r) {
		return -1
	}
	return r
}

// markOf returns the decimal mark that a number shows, or 0. It is not sure of
// 1,234 and 1.234.
func markOf(number string) (mark byte, sure bool) {
	i := strings.LastIndexAny(number, ".,")
	if i < 0 {
		return 0, false
	}
	mark = number[i]
	if strings.IndexByte(number, mark) < i { // only a thousands mark is repeated
		return '.' + ',' - mark, true
	}
	onlyMark := strings.IndexAny(number, groupMarks) == i
	return mark, !onlyMark || !grouped().MatchString(strings.TrimSuffix(number, "%"))
}

// learn settles the decimal mark if cell is a number that leaves no doubt.
func (n *Numerals) learn(cell []byte) {
	if n.Mark == 0 && bytes.ContainsAny(cell, ".,") && IsValue(cell) {
		if _, sure := markOf(string(cell)); sure {
			_, _ = n.Number(cell)
		}
	}
}

// IsValue reports whether a cell is meant as data rather than as a name: it is
// made of numbers and punctuation, or is a program's word for a missing number.
func IsValue(cell []byte) bool {
	if len(bytes.Trim(cell, "0123456789+-−–.,/eE%()[];|\\ "+groupMarks)) == 0 {
		first := bytes.IndexAny(cell, "0123456789")
		dash := bytes.Index(cell, []byte("–"))
		isRange := dash > 0 && '0' <= cell[dash-1] && cell[dash-1] <= '9' // a name such as 10–20
		return first >= 0 && !bytes.ContainsAny(cell[:first], "eE") && !isRange
	}
	switch strings.ToLower(strings.TrimLeft(string(cell), "+-")) {
	case "nan", "inf", "infinity", "n/a", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?":
		return true
	}
	return false
}

// meantAsNumber is IsValue without dates such as 2024-01-31 and 31.01.2024.
func meantAsNumber(cell []byte) bool {
	return IsValue(cell) && !date().Match(cell)
}

var date = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}-\d\d|\d{1,4}[-./]\d\d?[-./]\d{1,4})$`)
})
