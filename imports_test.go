package hindsight_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers is the table in docs/architecture.md. The root package is "".
var layers = []string{
	"kernel", "tensor", "game", "joint", "learners", "dynamics", "equilibrium", "gamefile", "", "sweep", "plots", "bench", "cmd",
}

func layerOf(folder string) int {
	top, _, _ := strings.Cut(folder, "/")
	return slices.Index(layers, strings.TrimSuffix(top, "."))
}

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/hindsight/hindsight"
	checked := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		own := layerOf(filepath.ToSlash(filepath.Dir(path)))
		if err != nil || own < 0 || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if folder, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ours {
				if checked++; layerOf(strings.TrimPrefix(folder, "/")) > own {
					t.Errorf("%s imports %s, which is below it", path, spec.Path.Value)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
