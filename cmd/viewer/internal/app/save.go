package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine/save"
)

// afterAsking does something that would lose the moves, once they are saved or given up.
func (a *app) afterAsking(then func()) {
	if !a.doc.unsaved() {
		then()
		return
	}
	a.dialog = &question{session: a.session, title: "Save the moves?", text: "Parts of " + a.doc.config.Title() + " have been moved, and not saved.", answers: []answer{
		{"Save", func() { a.chooseSave(then) }}, {"Don't save", then}, {"Cancel", func() {}},
	}}
}

// chooseSave asks where to save the model, and calls then once it is saved.
func (a *app) chooseSave(then func()) {
	title := a.doc.config.Title()
	c := &chooser{session: a.session, verb: "Save", extensions: save.Extensions(), saving: true}
	c.name.text = strings.TrimSuffix(strings.TrimSuffix(title, filepath.Ext(title)), "-edited") + "-edited.glb"
	c.chosen = func(path string) {
		if !slices.Contains(c.extensions, output.Format(path)) {
			path += ".glb"
		}
		a.save(path, false, then, func() { c.show(c.folder) })
	}
	c.show(a.doc.folder())
}

// A saving is the writing of the model, beside the event loop. Nothing may change the scene meanwhile.
type saving struct {
	*job[[]string] // it gives the warnings
	name           string
	ended          func(warnings []string, err error)
}

// save starts to write the model, and then calls saved. If it cannot, or may not replace a file, it calls chooseAgain.
func (a *app) save(path string, replace bool, saved, chooseAgain func()) {
	d, name := a.doc, filepath.Base(path)
	files := statAll([]string{path, d.config.Model})
	isModel := !d.config.BuiltIn() && os.SameFile(files[0], files[1])
	restore := d.prepareToSave(output.Format(path))
	work := start(a.ctx, a.window.Wake, func(ctx context.Context) ([]string, error) { return d.Save(ctx, path, replace) })
	a.saving = &saving{work, name, func(warnings []string, err error) {
		restore()
		switch {
		case errors.Is(err, fs.ErrExist) && !replace:
			text := name + " is there already."
			if isModel {
				text = name + " is the open model. It would lose the parts that are hidden, and all that Facet does not load."
			}
			a.dialog = &question{session: a.session, title: "Replace the file?", text: text, answers: []answer{
				{"Keep it", chooseAgain}, {"Replace it", func() { a.save(path, true, saved, chooseAgain) }},
			}}
		case errors.Is(err, context.Canceled):
			a.say("Not saved")
		case err != nil:
			chooseAgain()
			a.fail(err)
		default:
			d.keepMoves()
			if isModel { // the file has the changes now, so they must not be made again on top of it
				d.history = nil
				a.files.model.watch(a.session, d.sources...)
				a.open(d.config.For(d.config.Model))
			}
			a.saved(path, warnings)
			saved()
		}
	}}
}

// prepareToSave leaves the model with its moves and what is hidden. The ghosts and the explosion are only
// ways to look at it, and so is the pose in a format that keeps the clips.
func (d *document) prepareToSave(format string) (restore func()) {
	d.edit()
	_, all := d.splitBy(nil)
	unghosting, explode := d.mark(marking{ghosts: true, off: all}), d.Explode()
	d.SetExplode(0)
	if format == ".glb" {
		d.Rearrange(d.Scene.ResetPose)
	}
	return func() {
		if unghosting != nil {
			unghosting.undo(d)
		}
		d.SetExplode(explode)
		d.Pose(0)
	}
}

// followSaving takes in a save that has ended, and reports whether one goes on.
func (a *app) followSaving() bool {
	s := a.saving
	if s != nil && s.finished() {
		a.saving = nil
		s.ended(s.value, s.err)
	}
	return a.saving != nil
}

func (s *saving) panel() hud.Panel {
	return hud.List("saving", 380, heading("Saving "+brief(s.name, 40)+"…", nil), button("Cancel", false, s.abandon))
}

// saved tells of a file that has been written, and of what it lacks.
func (s *session) saved(path string, warnings []string) {
	fmt.Fprintln(s.stderr, "viewer: saved", report.Plain(path))
	s.say("Saved %s", filepath.Base(path))
	s.warnOf(warnings)
	if len(warnings) > 0 {
		s.notice.text = "Saved " + filepath.Base(path) + ", but " + s.notice.text
	}
}
