package main

import (
	"os"
	"strings"
	"testing"
)

func TestOnlineLeavesAStalledPipeWithTheWholeRowsPlayed(t *testing.T) {
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for sent, want := range map[string]string{
		"":                                  "",
		"bus,bike\n1,0\n1,0\n0,1\n1,0.":     `"rounds":3,`,
		"1;0,5\r\n0;1\r\n0,25;1\r\n1;1\r\n": `"rounds":4,`,
	} {
		r, w, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = w.Close(), r.Close() })
		if _, err := w.WriteString(sent); err != nil {
			t.Fatal(err)
		}
		os.Stdin = r
		var stdout, stderr strings.Builder
		code := run(t.Context(), []string{"online", "--timeout", "0.3", "--json"}, &stdout, &stderr)
		if code != exitNotMet || !strings.Contains(stdout.String(), want) {
			t.Errorf("%q: exit code %d, %s%s", sent, code, &stdout, &stderr)
		}
	}
}
