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

// save writes the model and then calls saved. If it cannot, or may not replace a file, it calls chooseAgain.
func (a *app) save(path string, replace bool, saved, chooseAgain func()) {
	d := a.doc
	files := statAll([]string{path, d.config.Model})
	isModel := !d.config.BuiltIn() && os.SameFile(files[0], files[1])
	warnings, err := d.write(a.ctx, path, replace)
	if errors.Is(err, fs.ErrExist) && !replace {
		text := filepath.Base(path) + " is there already."
		if isModel {
			text = filepath.Base(path) + " is the open model. It would lose the parts that are hidden, and all that Facet does not load."
		}
		a.dialog = &question{session: a.session, title: "Replace the file?", text: text, answers: []answer{
			{"Keep it", chooseAgain}, {"Replace it", func() { a.save(path, true, saved, chooseAgain) }},
		}}
		return
	}
	if err != nil {
		chooseAgain()
		a.fail(err)
		return
	}
	d.saved = d.moves()
	if isModel { // the file has the changes now, so they must not be made again on top of it
		d.history = nil
		a.files.modelWatch.abandon()
		a.files.modelWatch = a.watch(d.sources...)
		a.open(d.config.For(d.config.Model))
	}
	a.saved(path, warnings)
	saved()
}

// write saves the model with its moves and without what is hidden. The ghosts and the explosion are only
// ways to look at it, and so is the pose in a format that keeps the clips.
func (d *document) write(ctx context.Context, path string, replace bool) (warnings []string, err error) {
	d.edit()
	_, all := d.splitBy(nil)
	if unghosting := d.mark(marking{ghosts: true, off: all}); unghosting != nil {
		defer unghosting.undo(d)
	}
	d.Assembled(func() {
		if output.Format(path) == ".glb" {
			d.Scene.ResetPose()
			defer d.Pose(0)
		}
		warnings, err = d.Save(ctx, path, replace)
	})
	return warnings, err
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
