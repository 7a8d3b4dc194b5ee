// Package layout_test holds the project's imports to their one-way order.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/facet/facet/"

// mayImport lists, for each part of the tree, the other parts that it may use. A package belongs
// to the part with the longest matching path. Programs use the public API alone.
var mayImport = map[string][]string{
	"internal/fmath": {},
	"math3d":         {"internal/fmath"},
	"internal":       {"internal/fmath", "math3d"},
	"spatial":        {"internal/fmath", "internal", "math3d"},
	"render":         {"internal/fmath", "internal", "math3d"},
	"engine":         {"internal/fmath", "internal", "math3d", "spatial", "render"},
	"engine/load":    {"internal/fmath", "internal", "math3d", "render", "engine"},
	"engine/save":    {"internal/fmath", "internal", "math3d", "render", "engine"},
	"engine/window":  {"math3d", "engine"},
	"scenes":         {"internal/fmath", "internal", "math3d", "spatial", "render", "engine"},
	"cmd":            public,
	"examples":       public,
}

var public = []string{"math3d", "spatial", "render", "engine", "engine/load", "engine/save", "engine/window", "scenes"}

func partOf(dir string) string {
	for ; dir != "."; dir = path.Dir(dir) {
		if _, ok := mayImport[dir]; ok {
			break
		}
	}
	return dir
}

// objection says what is wrong with an import in a directory, or nothing.
func objection(dir, imported string) string {
	from := partOf(dir)
	inside, ours := strings.CutPrefix(imported, module)
	host, _, _ := strings.Cut(imported, "/")
	switch {
	case from == ".":
		return "its directory has no place in the order"
	case ours && partOf(inside) != from && !slices.Contains(mayImport[from], partOf(inside)):
		return from + " may not use " + partOf(inside)
	case from != "engine/window" && (imported == "C" || strings.HasPrefix(imported, "github.com/go-gl/")):
		return "only engine/window may use cgo"
	case from == "math3d" && !ours && strings.Contains(host, "."):
		return "math3d needs only the standard library"
	}
	return ""
}

func TestImportsRunOneWay(t *testing.T) {
	tree, files := os.DirFS("../.."), 0
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." {
			if _, err := fs.Stat(tree, name+"/go.mod"); err == nil || entry.Name() == "testdata" || name[0] == '.' {
				return fs.SkipDir
			}
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		files++
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if why := objection(path.Dir(name), imported); why != "" {
				t.Errorf("%s imports %s: %s", name, imported, why)
			}
		}
		return nil
	})
	if err != nil || files == 0 {
		t.Fatalf("read %d files: %v", files, err)
	}
}

func TestWrongImportsAreCaught(t *testing.T) {
	for _, c := range [][2]string{
		{"render", module + "spatial"},
		{"spatial", module + "render"},
		{"engine", module + "engine/load"},
		{"internal/kernel", module + "render"},
		{"cmd/viewer/internal/app", module + "internal/simd"},
		{"math3d", "golang.org/x/sys/cpu"},
		{"render", "C"},
		{"elsewhere", "fmt"},
	} {
		if objection(c[0], c[1]) == "" {
			t.Errorf("%s was allowed to import %s", c[0], c[1])
		}
	}
}
