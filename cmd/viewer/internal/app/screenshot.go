package app

import (
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
)

// screenshot saves the scene, without the overlays, in the working directory.
func (a *app) screenshot() {
	picture := image.NewNRGBA(a.in.Bounds())
	var files output.Files
	defer files.Discard()
	r := engine.Renderer{Options: a.Options}
	err := r.Render(a.ctx, picture, a.Scene, a.Camera)
	name := freeName(a.config.Title()) // only now, since another window may have saved one meanwhile
	if err == nil {
		err = files.Write(name, func(w io.Writer) error { return output.PNG(w, picture) })
	}
	if err == nil {
		err = files.Commit()
	}
	if err != nil {
		a.fail(err)
		return
	}
	a.say("Saved %s", name)
	fmt.Fprintln(a.stderr, "viewer: saved", name)
}

// freeName returns a name for a model's next screenshot, which no shell or system takes for more
// than a name.
func freeName(model string) string {
	stem := strings.TrimSuffix(filepath.Base(model), filepath.Ext(model))
	words := strings.FieldsFunc(stem, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	base := []rune(strings.Join(append([]string{"facet"}, words...), "-"))
	for i := 1; ; i++ {
		name := fmt.Sprintf("%s-%03d.png", string(base[:min(len(base), 48)]), i)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}
