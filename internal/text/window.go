// Package text reads text files as people save them, and makes users' text safe
// to write out. A [Scanner] reads tokens, a [Table] rows of cells and a [Matrix]
// rows of numbers; all three stream, in memory set by the longest token or row.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindsight/hindsight/internal/fault"
)

const (
	// maxRow is the most bytes in one row of a table or one quoted string.
	maxRow = 64 << 20

	firstWindow = 16 << 10  // small files are the most common
	usualWindow = 256 << 10 // stays in the second-level cache
)

// Decode returns r's text as UTF-8: a byte-order mark is removed, and UTF-16
// that has one is converted.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
}

// A window is the part of a stream that is in memory. Its unread bytes are
// buf[pos:end]. A zero follows them, and at least reach bytes may be looked at.
type window struct {
	source   io.Reader
	buf      []byte
	pos, end int
	err      error // io.EOF once the source is drained
}

func newWindow(r io.Reader) window {
	w := window{source: Decode(r), buf: make([]byte, firstWindow+reach)}
	w.fill()
	return w
}

func (w *window) unread() []byte { return w.buf[w.pos:w.end] }

// skip passes over the bytes in a set, as far as the window goes.
func (w *window) skip(set *[256]bool) (skipped int) {
	for buf := w.buf[w.pos:]; set[buf[skipped]]; {
		skipped++
	}
	w.pos += skipped
	return skipped
}

// fill moves the unread bytes to the front and reports whether more arrived.
func (w *window) fill() bool {
	if w.err != nil {
		return false
	}
	kept, size := w.unread(), len(w.buf)-reach
	if len(kept) >= maxRow {
		w.err = fault.Input("a row or quoted text is longer than the limit of %d MB; is a quote left open?", maxRow>>20)
		return false
	}
	if w.end > 0 && size < maxRow && (size < usualWindow || len(kept) > size/8) {
		size *= 4
		w.buf = make([]byte, size+reach)
	}
	w.pos, w.end = 0, copy(w.buf, kept)
	for w.end < size && w.err == nil {
		var n int
		n, w.err = w.source.Read(w.buf[w.end:size])
		w.end += n
	}
	w.buf[w.end] = 0
	return w.end > len(kept)
}

// Err returns the error that cut the input short, if there was one.
func (w *window) Err() error {
	if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

// Start returns the first few kilobytes of r's decoded text without leading
// space, and leaves r unread.
func Start(r *bufio.Reader) []byte {
	raw, _ := r.Peek(r.Size())
	start, _ := io.ReadAll(io.LimitReader(Decode(bytes.NewReader(raw)), 4<<10))
	return bytes.TrimSpace(start)
}
