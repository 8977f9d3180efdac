package text

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/internal/fault"
)

// A Scanner reads words, numbers, quoted strings and punctuation, with any
// white space between them. The slices it returns last until the next call.
type Scanner struct {
	window
	token        int // where in buf the latest token starts
	line, column int // how many lines, and bytes of the last, came before buf
}

// NewScanner returns a Scanner of r's decoded text.
func NewScanner(r io.Reader) *Scanner { return &Scanner{window: newWindow(r)} }

// End is what Peek returns at the end of the input.
const End = -1

// more is fill for a Scanner, whose current token starts at pos.
func (s *Scanner) more() bool {
	if s.err != nil {
		return false
	}
	s.line, s.column = s.place(s.pos)
	s.token = 0
	return s.fill()
}

func (s *Scanner) place(offset int) (line, column int) {
	before := s.buf[:offset]
	if lines := bytes.Count(before, []byte{'\n'}); lines > 0 {
		return s.line + lines, offset - 1 - bytes.LastIndexByte(before, '\n')
	}
	return s.line, s.column + offset
}

// Errorf returns an input error at the place of the latest token, unless a
// failure to read is the real cause.
func (s *Scanner) Errorf(format string, args ...any) error {
	if err := s.Err(); err != nil {
		return err
	}
	line, column := s.place(s.token)
	return fault.Input("line %d, column %d: %w", line+1, column+1, fmt.Errorf(format, args...))
}

// Unexpected returns the error for finding the next token in place of want.
func (s *Scanner) Unexpected(want string) error {
	if s.Peek() == End {
		return s.Errorf("expected %s, but the file ends", want)
	}
	if s.Peek() == '"' {
		return s.Errorf("expected %s, found text in quotes", want)
	}
	found := s.Word()
	if len(found) == 0 {
		found = s.unread()[:1]
	}
	return s.Errorf("expected %s, found %s", want, Quote(string(found)))
}

// Peek skips white space and returns the next byte, or End.
func (s *Scanner) Peek() int {
	for {
		if s.end-s.pos < utf8.UTFMax {
			s.more()
		}
		s.token = s.pos
		c := s.buf[s.pos]
		switch {
		case s.pos == s.end:
			return End
		case c > ' ' && c < utf8.RuneSelf:
			return int(c)
		case isSpace[c]:
			s.skip(&isSpace)
		default:
			r, size := utf8.DecodeRune(s.unread())
			if !unicode.IsSpace(r) {
				return int(c)
			}
			s.pos += size
		}
	}
}

// Accept reads the byte c if it comes next.
func (s *Scanner) Accept(c byte) bool {
	if s.Peek() != int(c) {
		return false
	}
	s.pos++
	return true
}

// Expect reads the byte c, which must come next.
func (s *Scanner) Expect(c byte) error {
	if s.Accept(c) {
		return nil
	}
	return s.Unexpected(Quote(string(rune(c))))
}

var (
	isSpace  = byteSet(" \t\r\n\v\f")
	endsWord = byteSet(" \t\r\n\v\f{}[],:\"\xc2") // the last starts a no-break space
)

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

// Word reads up to the next space or punctuation, or until it is plain that the
// word is longer than any number.
func (s *Scanner) Word() []byte {
	s.Peek()
	n := 0
	for n <= maxNumber && (s.pos+n < s.end || s.more()) && !endsWord[s.buf[s.pos+n]] {
		n++
	}
	s.pos += n
	return s.buf[s.pos-n : s.pos]
}

// Quoted reads a string in double quotes, and returns it with its quotes and
// escapes. A quote after a backslash does not end it.
func (s *Scanner) Quoted() ([]byte, error) {
	if s.Peek() != '"' {
		return nil, s.Unexpected("text in straight double quotes")
	}
	for n, escaped := 1, false; s.pos+n < s.end || s.more(); n++ {
		c := s.buf[s.pos+n]
		if c == '"' && !escaped {
			s.pos += n + 1
			return s.buf[s.token:s.pos], nil
		}
		escaped = c == '\\' && !escaped
	}
	return nil, s.Errorf("this quote is never closed")
}

// Numbers fills dst and returns how many it read, which is fewer if punctuation
// or the end of the input comes first. With commas, one comma is read after
// each number, and a number without one is the last.
func (s *Scanner) Numbers(dst []float64, commas bool) (n int, last bool, err error) {
	ends := &spaced
	if commas {
		ends = &listed
	}
	for n < len(dst) {
		s.Peek()
		if count, next := scanRun(dst[n:], s.buf, s.pos, ends, '.'); count > 0 {
			n, s.pos, s.token = n+count, next, next-2
			continue
		}
		word := s.Word()
		if len(word) == 0 {
			return n, false, s.Err()
		}
		if dst[n], err = Number(word); err != nil {
			return n, false, s.Errorf("%w", err)
		}
		if n++; commas && !s.Accept(',') {
			return n, true, nil
		}
	}
	return n, false, nil
}

var spaced, listed = newEndings(" \t\r\n", ""), newEndings(",", "")
