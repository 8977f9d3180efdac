package plots

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheCommandLinksPlots(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	const module = "github.com/hindsight/hindsight/"
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-e", "-f", "{{.ImportPath}} {{join .Deps ` `}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var linking []string
	for line := range strings.Lines(string(listed)) {
		if packages := strings.Fields(line); slices.Contains(packages, "gonum.org/v1/plot") {
			linking = append(linking, strings.TrimPrefix(packages[0], module))
		}
	}
	if slices.Sort(linking); !slices.Equal(linking, []string{"cmd/hindsight", "internal/paper", "plots"}) {
		t.Errorf("gonum's plot is linked by %v", linking)
	}
}
