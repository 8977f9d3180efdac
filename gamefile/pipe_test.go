package gamefile_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/hindsight/hindsight/gamefile"
)

func TestGameOnAStalledPipeIsNeitherTakenNorBlamed(t *testing.T) {
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for _, layout := range []string{"", "zero-sum"} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = w.Close(), r.Close() })
		if _, err := w.WriteString("a,b\n1,0\n0,1\n"); err != nil {
			t.Fatal(err)
		}
		os.Stdin = r
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := gamefile.Open(ctx, "-", gamefile.Options{Layout: layout}); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("layout %q: got %v", layout, err)
		}
		cancel()
	}
}
