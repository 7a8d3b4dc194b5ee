package app

import (
	"fmt"
	"image"
	"image/draw"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/engine"
)

// screenshot saves the scene, with the measurements but without the panels or the section's frame,
// in the working directory.
func (a *app) screenshot() {
	picture := image.NewNRGBA(a.in.Bounds())
	a.helpers.update(nil, a.inspector.faults())
	r := engine.Renderer{Options: a.doc.Options}
	err := r.Render(a.ctx, picture, a.doc.Scene, a.doc.Camera)
	if len(a.ruler.measured) > 0 {
		var c hud.Canvas
		layer := image.NewRGBA(picture.Rect) // the picture may be transparent, and is not premultiplied
		c.Begin(layer, a.in.Scale)
		(&ruler{session: a.session, measured: a.ruler.measured}).draw(&c)
		draw.Draw(picture, picture.Rect, layer, image.Point{}, draw.Over)
	}
	name := freeName(a.doc.config.Title()) // only now, since another window may have saved one meanwhile
	if err == nil {
		err = output.WriteFile(name, func(w io.Writer) error { return output.PNG(w, picture) })
	}
	if err != nil {
		a.fail(err)
		return
	}
	a.saved(name, nil)
}

// copyCommandLine prints and copies the line that draws the present view.
func (a *app) copyCommandLine() {
	line := a.doc.CommandLine(a.in.Size, a.files.envName, freeName("view "+a.doc.config.Title()))
	fmt.Fprintln(a.stdout, line)
	a.window.SetClipboard(line)
	a.say("Copied the command line that draws this view")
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
