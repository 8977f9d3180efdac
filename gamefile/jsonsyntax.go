package gamefile

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// jsonReader reads JSON straight into its destination. encoding/json would hold
// the whole text in memory, and is several times slower on numbers.
type jsonReader struct {
	*text.Scanner
	most  float64 // no list can be longer
	chunk []float64
}

func newJSONReader(in *input) *jsonReader {
	return &jsonReader{text.NewScanner(in), in.most, make([]float64, 512)}
}

// members says how to read the value of each key that an object may have.
type members map[string]func() error

// into makes a member that stores what read returns.
func into[T any](dst *T, read func() (T, error)) func() error {
	return func() (err error) {
		*dst, err = read()
		return err
	}
}

// listOf makes a reader of lists from a reader of their elements.
func listOf[T any](r *jsonReader, read func() (T, error)) func() ([]T, error) {
	return func() (list []T, err error) {
		err = r.sequence('[', ']', func() (err error) {
			if list, err = extend(list, 1, 0); err == nil {
				list[len(list)-1], err = read()
			}
			return err
		})
		return list, err
	}
}

func (r *jsonReader) sequence(opening, closing byte, element func() error) error {
	if err := r.Expect(opening); err != nil {
		return err
	}
	for !r.Accept(closing) {
		if err := element(); err != nil {
			return err
		}
		if !r.Accept(',') {
			return r.close(closing)
		}
	}
	return nil
}

func (r *jsonReader) close(closing byte) error {
	if !r.Accept(closing) {
		return r.Unexpected(`"," or ` + strconv.Quote(string(closing)))
	}
	return nil
}

// object reads an object and returns its keys. It refuses an unknown key, which
// is likely a misspelt one.
func (r *jsonReader) object(known members) (keys []string, err error) {
	err = r.sequence('{', '}', func() error {
		key, err := r.text()
		switch {
		case err != nil:
			return err
		case known[key] == nil:
			return r.Errorf("unknown key %s; the keys here are %s", text.Quote(key), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		case slices.Contains(keys, key):
			return r.Errorf("the key %s comes twice", text.Quote(key))
		}
		keys = append(keys, key)
		if err := r.Expect(':'); err != nil {
			return err
		}
		return known[key]()
	})
	return keys, err
}

func (r *jsonReader) end() error {
	if r.Peek() != text.End {
		return r.Unexpected("the end of the file")
	}
	return r.Err()
}

func (r *jsonReader) text() (s string, err error) {
	quoted, err := r.Quoted()
	switch {
	case err != nil:
		return "", err
	case !utf8.Valid(quoted):
		return "", r.Errorf("this text is not UTF-8; save the file with that encoding")
	case !slices.Contains(quoted, '\\'):
		return string(quoted[1 : len(quoted)-1]), nil
	}
	if err := json.Unmarshal(quoted, &s); err != nil {
		return "", r.Errorf("%w", err)
	}
	return s, nil
}

func (r *jsonReader) name() (string, error) {
	raw, err := r.text()
	if err != nil {
		return "", err
	}
	name, err := text.Name(raw)
	if err != nil {
		return "", r.Errorf("%w", err)
	}
	return name, nil
}

func (r *jsonReader) count() (int, error) { return readCount(r.Scanner, "a whole number") }

func (r *jsonReader) numbers() ([]float64, error) {
	if err := r.Expect('['); err != nil {
		return nil, err
	}
	return r.appendNumbers(nil, 0)
}

// appendNumbers reads the rest of a list of numbers, after its opening bracket.
func (r *jsonReader) appendNumbers(list []float64, expected int) ([]float64, error) {
	for {
		n, last, err := r.Numbers(r.chunk, true)
		if err != nil {
			return nil, err
		}
		if list, err = extend(list, n, expected); err != nil {
			return nil, err
		}
		copy(list[len(list)-n:], r.chunk)
		switch {
		case last:
			return list, r.close(']')
		case r.Accept(']'):
			return list, nil
		case n < len(r.chunk):
			return nil, r.Unexpected("a number")
		}
	}
}

// A nested array is numbers in C order, with the shape of the lists that held them.
type nested struct {
	values []float64
	shape  []int
}

// fits reports whether the array has this shape, or is a flat list of as many numbers.
func (a nested) fits(shape []int) bool {
	return slices.Equal(a.shape, shape) || (len(a.shape) == 1 && float64(len(a.values)) == game.CountProfiles(shape))
}

// array reads lists within lists, which are expected to hold that many numbers.
func (r *jsonReader) array(expected float64) (a nested, err error) {
	if expected > min(r.most, math.MaxInt/8) {
		expected = 0
	}
	axes := 0 // known at the first number
	var read func(depth int) error
	read = func(depth int) (err error) {
		if depth == len(a.shape) {
			a.shape = append(a.shape, -1)
		}
		if err := r.Expect('['); err != nil {
			return err
		}
		length := 0
		switch {
		case depth >= MaxPlayers:
			return r.Errorf("lists are nested deeper than the limit of %d", MaxPlayers)
		case depth+1 == axes, axes == 0 && r.Peek() != '[':
			axes, length = depth+1, len(a.values)
			a.values, err = r.appendNumbers(a.values, int(expected))
			length = len(a.values) - length
		default:
			for more := true; more && err == nil; length++ {
				err = read(depth + 1)
				more = r.Accept(',') && r.Peek() != ']'
			}
			if err == nil {
				err = r.close(']')
			}
		}
		if err == nil && a.shape[depth] >= 0 && a.shape[depth] != length {
			return r.Errorf("this list has %d elements, and those before it have %d", length, a.shape[depth])
		}
		a.shape[depth] = length
		return err
	}
	err = read(0)
	return a, err
}

// jsonWriter writes JSON, and keeps the first error until the end.
type jsonWriter struct {
	output
	err error
}

// member starts a line of the outermost object.
func (w *jsonWriter) member(key string) *jsonWriter {
	w.printf(",\n  %q: ", key)
	return w
}

// value writes names and other small things.
func (w *jsonWriter) value(v any) {
	encoded, err := json.Marshal(v)
	w.buf, w.err = append(w.buf, encoded...), firstError(w.err, err)
}

// list writes n elements, with gap before each.
func (w *jsonWriter) list(n int, gap string, element func(i int)) {
	w.buf = append(w.buf, '[')
	for i := 0; i < n && w.err == nil; i++ {
		if i > 0 {
			w.buf = append(w.buf, ',')
		}
		w.buf = append(w.buf, gap...)
		element(i)
		w.err = firstError(w.err, w.spill())
	}
	w.buf = append(append(w.buf, strings.TrimSuffix(gap, "  ")...), ']')
}

// lines is list with one element on each line.
func (w *jsonWriter) lines(n int, element func(i int)) { w.list(n, "\n    ", element) }

func (w *jsonWriter) numbers(values []float64) {
	const atOnce = 1024
	w.list((len(values)+atOnce-1)/atOnce, "", func(i int) {
		for _, x := range values[i*atOnce : min(len(values), (i+1)*atOnce)] {
			w.number(x, ',')
		}
		w.buf = w.buf[:len(w.buf)-1]
	})
}

func (w *jsonWriter) integers(values []int) {
	w.list(len(values), "", func(i int) { w.buf = strconv.AppendInt(w.buf, int64(values[i]), 10) })
}

func (w *jsonWriter) end() error {
	if w.printf("\n}\n"); w.err != nil {
		return w.err
	}
	return w.flush()
}
