package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocs runs the console blocks of some pages, and wants the output shown.
// "$ cat FILE" makes the file. Times may differ, as may whether a kernel set
// rounds a gap to just above 0, and "..." stands for any text.
func TestDocs(t *testing.T) {
	blocks, times := regexp.MustCompile("(?s)```console\n(.*?)```"), regexp.MustCompile(`\b[0-9.]+[nµm]?s\b`)
	steady := func(text string) string {
		return times.ReplaceAllString(strings.ReplaceAll(text, "up to rounding, ", ""), "TIME")
	}
	for _, page := range []string{"tutorial.md", "online.md", "commands.md", "../README.md"} {
		t.Run(page, func(t *testing.T) {
			content, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			ran := 0
			for _, block := range blocks.FindAllStringSubmatch(strings.ReplaceAll(string(content), "\r", ""), -1) {
				for _, step := range regexp.MustCompile(`(?m)^\$ `).Split(block[1], -1)[1:] {
					command, shown, _ := strings.Cut(step, "\n")
					words := strings.Fields(command)
					if words[0] == "cat" {
						must(os.WriteFile(words[1], []byte(shown), 0o600))
						continue
					}
					ran++
					var output strings.Builder
					code := run(t.Context(), words[1:], &output, &output)
					pattern := strings.ReplaceAll(regexp.QuoteMeta(steady(shown)), `\.\.\.`, ".*")
					if code != 0 || !regexp.MustCompile("(?s)^"+pattern+"$").MatchString(steady(output.String())) {
						t.Errorf("$ %s\nexits with %d and prints\n%s\nbut the page shows\n%s", command, code, &output, shown)
					}
				}
			}
			if ran == 0 {
				t.Error("the page has no commands")
			}
		})
	}
}
