package memory_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/memory"
)

func TestCheck(t *testing.T) {
	if err := memory.Check("a small game", 32e6); err != nil {
		t.Error(err)
	}
	err := memory.Check("a vast game", 2.4e19)
	if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), "a vast game needs 24 EB") {
		t.Errorf("got %v", err)
	}
}

func TestFormat(t *testing.T) {
	for bytes, want := range map[float64]string{0: "0 B", 999: "999 B", 999.9e3: "1 MB", 560e6: "560 MB", 1.5e9: "1.5 GB"} {
		if got := memory.Format(bytes); got != want {
			t.Errorf("%g bytes: got %q, want %q", bytes, got, want)
		}
	}
}
