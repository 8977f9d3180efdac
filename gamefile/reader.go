package gamefile

import (
	"context"
	"io"
)

// WithReader hands read the content of any file, or of standard input for "-",
// as games are opened: unzipped if need be, until ctx ends, and with the file named in any error.
func WithReader(ctx context.Context, path string, read func(io.Reader) error) error {
	_, err := withFile(ctx, path, func(in *input) (struct{}, error) { return struct{}{}, read(in) })
	return err
}
