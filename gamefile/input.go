package gamefile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// An input is the decompressed bytes of a file or stream.
type input struct {
	*bufio.Reader
	ctx       context.Context
	extension string   // in lower case, without the dot or a final .gz
	file      *os.File // if it is a regular file and not compressed
	size      int64    // 0 if it is not known
	most      float64  // the size cannot be more than this
}

// peekable is how much of an input can be looked at to tell its format.
const peekable = 16 << 10

// withFile hands the file at path to read, and names the file in any error.
func withFile[T any](ctx context.Context, path string, read func(*input) (T, error)) (result T, err error) {
	file, name := os.Stdin, "standard input"
	defer func() {
		if e, ok := errors.AsType[*fs.PathError](err); ok {
			err = fault.Input("%w", e.Err)
		}
		if err != nil {
			// What was cut short by the context may look faulty.
			err = fmt.Errorf("%s: %w", name, firstError(ctx.Err(), err))
		}
	}()
	if path != "-" {
		name = text.Printable(path)
		if file, err = os.Open(path); err != nil {
			return result, err
		}
		defer file.Close()
	}
	in, err := newInput(ctx, file, path)
	if err != nil {
		return result, err
	}
	return read(in)
}

func newInput(ctx context.Context, r io.Reader, path string) (*input, error) {
	in := &input{ctx: ctx, most: math.Inf(1)}
	in.extension, _ = extension(path)
	switch source := r.(type) {
	case *os.File:
		if info, err := source.Stat(); err != nil || !info.Mode().IsRegular() {
			r = newPipe(ctx, source)
		} else if at, err := source.Seek(0, io.SeekCurrent); err == nil && at == 0 {
			in.file, in.size = source, info.Size()
		}
	case interface{ Len() int }:
		in.size = int64(source.Len())
	}
	if in.size > 0 {
		in.most = float64(in.size)
	}
	raw := &counting{Reader: cancellable{ctx, r}}
	in.Reader = bufio.NewReaderSize(raw, peekable)
	if _, err := in.Peek(1); errors.Is(err, io.EOF) {
		return nil, fault.Input("the file is empty")
	} else if err != nil {
		return nil, err
	}
	if in.startsWith("\x1f\x8b") {
		return in, in.gunzip(raw)
	}
	return in, nil
}

// extension returns the format that a file's name stands for, if any.
func extension(path string) (format string, compressed bool) {
	name, compressed := strings.CutSuffix(strings.ToLower(path), ".gz")
	return strings.TrimPrefix(filepath.Ext(name), "."), compressed
}

func (in *input) startsWith(magic string) bool {
	start, _ := in.Peek(len(magic))
	return string(start) == magic
}

// format goes by the content where that has a signature, and then by the name.
func (in *input) format(options Options) (string, error) {
	if options.Format != "" {
		return options.Format, nil
	}
	switch {
	case in.startsWith(npyMagic):
		return "npy", nil
	case in.startsWith("PK\x03\x04"), in.startsWith("PK\x05\x06"):
		return "npz", nil
	}
	for magic, name := range map[string]string{
		"\x1f\x8b": "compressed twice", "\xd0\xcf\x11\xe0": "an Excel workbook; save the sheet as CSV",
		"\x80\x04\x95": "a Python pickle; save the payoffs with numpy.save", "\x80\x05\x95": "a Python pickle; save the payoffs with numpy.save",
		"\x28\xb5\x2f\xfd": "compressed with zstd; use gzip", "\xfd7zXZ": "compressed with xz; use gzip", "BZh91": "compressed with bzip2; use gzip",
	} {
		if in.startsWith(magic) {
			return "", fault.Input("the file is %s", name)
		}
	}
	if in.extension == "csv" || in.extension == "tsv" {
		return "csv", nil
	}
	start := text.Start(in.Reader)
	for magic, name := range map[string]string{
		"EFG": "an extensive-form game (.efg)", "#AGG": "an action-graph game (.agg)",
		"#BAGG": "a Bayesian action-graph game (.bagg)", "<?xml": "XML, such as a Gambit workbook (.gbt)", "<gambit": "a Gambit workbook (.gbt)",
	} {
		if bytes.HasPrefix(start, []byte(magic)) {
			return "", fault.Input("this is %s, which Hindsight does not read; export its strategic form from Gambit as .nfg", name)
		}
	}
	firstLine, _, _ := bytes.Cut(start, []byte{'\n'})
	words := bytes.Fields(firstLine)
	switch {
	case len(words) > 1 && string(words[0]) == "NFG":
		return "nfg", nil
	case slices.Contains(Formats(), in.extension):
		return in.extension, nil
	case bytes.HasPrefix(start, []byte("{")):
		return "json", nil
	case options.Layout == "" && len(words) > 0 && isDigits(words[0]) && (len(words) == 1 || len(firstLine) == len(start)):
		return "gam", nil // a table of one row or column would need a layout
	}
	return "csv", nil
}

func isDigits(word []byte) bool { return len(word) > 0 && len(bytes.Trim(word, "0123456789")) == 0 }

// cancellable stops reading when its context ends.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(p)
}
