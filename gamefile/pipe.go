package gamefile

import (
	"context"
	"io"
)

// A pipe is a source that may stall. Nothing can interrupt a read of standard
// input, so one that outlasts the context is left behind, with a buffer of its own.
type pipe struct {
	ctx    context.Context
	source io.Reader
	buffer []byte
}

func newPipe(ctx context.Context, source io.Reader) pipe {
	return pipe{ctx, source, make([]byte, 64<<10)}
}

// Read must not be called again once the context has ended.
func (p pipe) Read(dst []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = p.source.Read(p.buffer[:min(len(dst), len(p.buffer))])
		done <- err
	}()
	select {
	case err := <-done:
		return copy(dst, p.buffer[:n]), err
	case <-p.ctx.Done():
		return 0, p.ctx.Err()
	}
}
