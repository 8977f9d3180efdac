package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxName is the most bytes in the name of a player or strategy.
const maxName = 4096

// Name checks a name from a file and composes its accents, so that names which
// look the same are the same.
func Name(raw string) (string, error) {
	if len(raw) > maxName {
		return "", fmt.Errorf("the name %s is longer than the limit of %d bytes", Quote(raw), maxName)
	}
	if !utf8.ValidString(raw) {
		return "", fmt.Errorf("the name %s is not UTF-8; save the file with that encoding", Quote(raw))
	}
	return norm.NFC.String(raw), nil
}

// Printable spells out as Go escapes whatever in s could drive a terminal,
// break a line or reorder the text around it.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range s { // bytes that are not UTF-8 become U+FFFD
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Quote returns s for an error message: quoted, printable and short.
func Quote(s string) string {
	const most = 40
	if utf8.RuneCountInString(s) > most {
		return fmt.Sprintf("%.*q...", most, s)
	}
	return strconv.Quote(s)
}

// Inert puts an apostrophe before a text that a spreadsheet would run as a
// formula. Use it on every name given to a CSV writer; [CellName] undoes it.
func Inert(s string) string {
	if isFormula(s) {
		return "'" + s
	}
	return s
}

// isFormula looks past apostrophes, so that Inert can always be undone.
func isFormula(s string) bool {
	s = strings.TrimLeft(s, "' \t\r\n")
	if s == "" || !strings.ContainsRune("=+-@", rune(s[0])) {
		return false
	}
	_, err := strconv.ParseFloat(s, 64)
	return err != nil || strings.Trim(s, "+-.0123456789") != ""
}

// Cell returns s as one inert CSV cell, quoted if it holds any separator.
func Cell(s string) string {
	s = Inert(s)
	if strings.ContainsAny(s, ",;\t\"\r\n") || strings.HasPrefix(s, "(") || strings.HasPrefix(s, "[") {
		return `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	return s
}

// CellName is [Name] for a cell of a table.
func CellName(cell string) (string, error) {
	if strings.HasPrefix(cell, "'") && isFormula(cell) {
		cell = cell[1:]
	}
	return Name(cell)
}
