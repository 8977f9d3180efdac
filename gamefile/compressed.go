package gamefile

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/hindsight/hindsight/internal/fault"
)

const (
	// maxExpansion is the most by which deflate can shrink its input.
	maxExpansion = 1040
	// Past freeBytes, gzip may give allowedExpansion times what it has taken.
	// Only what is all but blank or constant shrinks more.
	freeBytes, allowedExpansion = 128 << 20, 500
)

// gunzip puts a decompressor before an input that reads from packed.
func (in *input) gunzip(packed *counting) error {
	unzipped, err := gzip.NewReader(in.Reader)
	if err != nil {
		return damaged(in.ctx, err)
	}
	limit := &expansionLimit{packed: packed, unpacked: counting{Reader: inflating{in.ctx, unzipped}}}
	in.Reader = bufio.NewReaderSize(limit, peekable)
	in.file, in.size, in.most = nil, 0, in.most*maxExpansion
	limit.waived = in.startsWith(npyMagic) // its header gives its size, and nothing past that is read
	return nil
}

type counting struct {
	io.Reader
	bytes int64
}

func (c *counting) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// An expansionLimit keeps a small file from standing for a long wait.
type expansionLimit struct {
	packed   *counting
	unpacked counting
	waived   bool
}

func (l *expansionLimit) Read(p []byte) (int, error) {
	if !l.waived && l.unpacked.bytes > max(freeBytes, allowedExpansion*l.packed.bytes) {
		return 0, fault.Input("the file unpacks to over %d MiB and over %d times its size, which is the limit; if that is meant, run gunzip on it first", freeBytes>>20, allowedExpansion)
	}
	return l.unpacked.Read(p)
}

// inflating marks a decompressor's errors as faults of the input.
type inflating cancellable

func (z inflating) Read(p []byte) (int, error) {
	n, err := cancellable(z).Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(z.ctx, err)
	}
	return n, err
}

func damaged(ctx context.Context, err error) error {
	return firstError(ctx.Err(), fault.Input("the compressed file is damaged or cut short (%s)", err.Error()))
}
