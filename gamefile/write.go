package gamefile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
	"github.com/hindsight/hindsight/internal/text"
)

// WriteFile writes a game in the format of path's extension, compressed if that
// is followed by .gz. The file appears whole or not at all.
func WriteFile(ctx context.Context, path string, g game.Game) error {
	return save(path, Formats(), func(w io.Writer, format string) error { return Write(ctx, w, g, format) })
}

// WriteFile is [WriteFile] for the source's game. If that is a mapped file and
// changes meanwhile, nothing is written.
func (s *Source) WriteFile(ctx context.Context, path string) error {
	return save(path, Formats(), func(w io.Writer, format string) error {
		return s.Use(func() error { return Write(ctx, w, s.Game, format) })
	})
}

// Write writes a game in one of [Formats]. Only JSON keeps the structure of a
// polymatrix or congestion game; the other formats list every payoff.
func Write(ctx context.Context, w io.Writer, g game.Game, format string) error {
	w = cancellableWriter{ctx, w}
	if format == "json" {
		return writeJSON(ctx, w, g)
	}
	write := map[string]func(io.Writer, *game.Dense) error{
		"nfg": writeNFG, "gam": writeGAM, "npy": writeNPY, "npz": writeNPZ, "csv": writeLongTable,
	}[format]
	if write == nil {
		return fault.Input("the format is one of %s, not %s", strings.Join(Formats(), ", "), text.Quote(format))
	}
	dense, err := expand(ctx, g)
	if errors.Is(err, fault.ErrInput) {
		return fault.Input("%w; only .json keeps a game's structure", err)
	} else if err != nil {
		return err
	}
	return write(w, dense)
}

// expand lists every payoff of a game, for a file that can be read back.
func expand(ctx context.Context, g game.Game) (*game.Dense, error) {
	if err := checkPlayers(len(g.Actions())); err != nil {
		return nil, err
	}
	return game.Expand(ctx, g)
}

func outputFormat(path string, formats []string) (format string, compressed bool, err error) {
	if format, compressed = extension(path); !slices.Contains(formats, format) {
		err = fault.Input("cannot tell the format of %s: end its name in one of .%s, with .gz after that to compress it", text.Printable(path), strings.Join(formats, ", ."))
	}
	return format, compressed, err
}

func save(path string, formats []string, write func(w io.Writer, format string) error) error {
	format, compressed, err := outputFormat(path, formats)
	if err != nil {
		return err
	}
	return safefile.Write(path, func(w io.Writer) error {
		if !compressed {
			return write(w, format)
		}
		zipped := gzip.NewWriter(w)
		return firstError(write(zipped, format), zipped.Close())
	})
}

type cancellableWriter struct {
	ctx context.Context
	io.Writer
}

func (c cancellableWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Writer.Write(p)
}

// An output gathers text by appending, so that a number costs no call through an interface.
type output struct {
	w   io.Writer
	buf []byte
}

func (o *output) printf(format string, args ...any) { o.buf = fmt.Appendf(o.buf, format, args...) }

func (o *output) number(x float64, after byte) { o.buf = append(text.AppendNumber(o.buf, x), after) }

// endLine puts a line break in place of the separator after the last number.
func (o *output) endLine() { o.buf[len(o.buf)-1] = '\n' }

// spill writes out what has gathered, if it is much.
func (o *output) spill() error {
	if len(o.buf) < 256<<10 {
		return nil
	}
	return o.flush()
}

func (o *output) flush() error {
	_, err := o.w.Write(o.buf)
	o.buf = o.buf[:0]
	return err
}
