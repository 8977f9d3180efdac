package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Each player is paid the number of their own action, so the only CCE is the last profile.
func TestLargeFileOnOneLine(t *testing.T) {
	if testing.Short() {
		t.Skip("writes 36 MB")
	}
	const m = 2000
	var file strings.Builder
	fmt.Fprintf(&file, `NFG 1 R "" { "a" "b" } { %d %d }`, m, m)
	var column string
	for row := range m {
		column += fmt.Sprintf(" %d _", row+1)
	}
	for c := range m {
		file.WriteString(strings.ReplaceAll(column, "_", fmt.Sprint(c+1)))
	}
	path := filepath.Join(t.TempDir(), "large.nfg")
	if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
		t.Fatal(err)
	}

	var before, after runtime.MemStats
	var out strings.Builder
	runtime.ReadMemStats(&before)
	if code := run(t.Context(), []string{"solve", path, "--json"}, &out, &out); code != 0 {
		t.Fatalf("exit code %d: %s", code, out.String())
	}
	runtime.ReadMemStats(&after)

	var report solveReport
	if err := json.Unmarshal([]byte(out.String()), &report); err != nil {
		t.Fatal(err)
	}
	if report.Marginals[0][m-1] < 0.99 || report.Marginals[1][m-1] < 0.99 {
		t.Errorf("the payoffs are %v, want %d each", report.Payoffs, m)
	}
	if allocated, tensor := after.TotalAlloc-before.TotalAlloc, uint64(2*8*m*m); allocated > tensor*3/2 {
		t.Errorf("allocated %d bytes for a tensor of %d", allocated, tensor)
	}
}
