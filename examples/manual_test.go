package examples

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// setting declares what the manual's fragments take for granted.
const setting = `package fragments

import (
	"context"
	"fmt"
	"image"
	"io"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

var (
	ctx          context.Context
	file         io.Writer
	img          *image.NRGBA
	scene, model *engine.Scene
	player       *engine.Model
	camera       engine.Camera
	r            engine.Renderer
	rays         []engine.Ray
	frame        func(*engine.Loop) error
)
`

func TestTheManualsSnippetsCompile(t *testing.T) {
	sources := []string{setting} // with no fragment, its imports would be unused
	for _, page := range []string{"engine.md", "solids.md"} {
		manual, err := os.ReadFile("../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		for _, at := range regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindAllSubmatchIndex(manual, -1) {
			code := string(manual[at[2]:at[3]])
			line := fmt.Sprintf("//line %s:%d\n", page, 1+strings.Count(string(manual[:at[2]]), "\n"))
			if strings.HasPrefix(code, "package ") {
				sources = append(sources, line+code)
			} else {
				sources[0] += "func _() (err error) {\n" + line + code + "return err\n}\n"
			}
		}
	}
	name := filepath.Join(t.TempDir(), "snippet.go")
	for _, source := range sources {
		if err := os.WriteFile(name, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		if said, err := exec.CommandContext(t.Context(), "go", "build", "-o", os.DevNull, name).CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, said)
		}
	}
}
