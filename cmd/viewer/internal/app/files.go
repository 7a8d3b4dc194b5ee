package app

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/render"
)

// files holds the loads in progress, and the watches that start new ones.
type files struct {
	model, env source
	progress   *atomic.Pointer[progress]
	dropped    []string // these wait for the first model, or for a save to end
	envName    string   // the file of the user's environment, which outlasts a model
}

// sidecars are the kinds of file that may be dropped along with a model.
var sidecars = []string{".bin", ".mtl", ".png", ".jpg", ".jpeg", ".webp"}

// progress is how far a load has come. Share runs from 0 to 1.
type progress struct {
	doing string
	share float64
}

// open starts to load a model, in place of any that is still loading.
func (a *app) open(c *setup.Config) {
	f, latest := &a.files, new(atomic.Pointer[progress])
	latest.Store(&progress{doing: "Loading " + c.Title()})
	f.progress, a.notice = latest, notice{}
	f.model.begin(a.session, func(ctx context.Context) (func(), error) {
		d, err := prepare(ctx, c, latest)
		return func() { a.install(d) }, err
	})
}

// prepare loads a model, and does the work that would otherwise stall its first frame or pick.
func prepare(ctx context.Context, c *setup.Config, latest *atomic.Pointer[progress]) (*document, error) {
	stage, err := c.Open(ctx, func(share float64) { latest.Store(&progress{"Loading " + c.Title(), 0.6 * share}) })
	if err != nil {
		return nil, err
	}
	latest.Store(&progress{"Preparing " + c.Title(), 0.6})
	r := engine.Renderer{Options: stage.Options}
	if err := r.Render(ctx, image.NewNRGBA(image.Rect(0, 0, 128, 72)), stage.Scene, stage.Camera); err != nil {
		return nil, err
	}
	indexing := func(done, total int) {
		latest.Store(&progress{"Building octrees", 0.7 + 0.3*float64(done)/float64(max(total, 1))})
	}
	indexing(0, 1)
	if err := stage.Scene.BuildOctrees(ctx, indexing); err != nil {
		return nil, err
	}
	d := &document{Stage: stage, config: c, counts: stage.Scene.Counts(), extent: stage.Scene.Bounds()}
	for _, name := range c.ModelFiles(ctx) {
		d.sources = append(d.sources, absolute(name))
	}
	d.keepMoves()
	return d, nil
}

// install replaces the open model. A new version of the same file keeps the user's place in it.
func (a *app) install(d *document) {
	a.stopReaders()
	old, f := a.doc, &a.files
	a.doc, a.notice, d.stopReaders = d, notice{}, a.stopReaders
	a.canvas.Forget()
	a.mover.release()
	a.selection.unhover()
	a.navigator.home, a.outline.entries = d.Shot, nil
	a.inspector.result = analysis[*engine.Inspection]{}
	a.clashes.result = analysis[[]engine.Clearance]{}
	a.helpers.node, a.helpers.drawn = nil, helperState{}
	if !d.config.BuiltIn() {
		d.config.Model = absolute(d.config.Model)
	}
	reloaded := old != nil && old.config.Model == d.config.Model
	// A built-in scene's look, shadows and sky are not the user's choice.
	if reloaded || old != nil && !old.config.BuiltIn() {
		if d.Look != old.Look {
			a.relight(func() error { return d.SetLook(a.ctx, old.Look) })
		}
		old.Options.Metering = d.Options.Metering // it was held for the model's own lights
		d.Options = old.Options
	}
	if env := d.config.Env; env != "" {
		a.light(env, d.Environment)
		d.config.Env = "" // it has its own watch from here on
	} else if f.envName != "" {
		a.light(f.envName, old.Environment)
	}
	if reloaded {
		d.Shot, d.Scene.Sections = old.Shot, old.Scene.Sections
		if d.SetVariant(old.Variant) != nil { // the new version lacks it
			_ = d.SetVariant("")
		}
		a.takeOver(old)
		a.say("Reloaded %s", d.config.Title())
	} else {
		a.navigator, a.selection = navigator{session: a.session, home: d.Shot}, selection{session: a.session}
		a.section.axis, a.outline.unfolded = 0, map[*engine.Node]bool{}
		a.ruler.clear()
		a.player.playing = d.Clip != nil && d.config.Time == nil || d.Turntable
		a.painter.pace, a.painter.spare = pace{}, picture{}
		a.window.SetTitle(report.Plain(d.config.Title()) + " - Facet")
	}
	if !reloaded || !slices.Equal(d.sources, old.sources) {
		f.model.watch(a.session, d.sources...)
	}
	a.warnOf(d.Scene.Warnings)
}

// openEnv starts to load an environment.
func (a *app) openEnv(name string) {
	c := *a.doc.config
	c.Env = name
	a.files.env.begin(a.session, func(ctx context.Context) (func(), error) {
		environment, err := c.OpenEnv(ctx)
		return func() {
			a.light(name, environment)
			a.say("Lit by %s", filepath.Base(name))
		}, err
	})
}

func (a *app) light(name string, environment *render.Environment) {
	a.relight(func() error { return a.doc.SetEnvironment(a.ctx, environment) })
	f := &a.files
	f.envName = absolute(name)
	f.env.watch(a.session, f.envName)
}

// absolute returns a path that still leads to a file after the working directory is made anew.
func absolute(name string) string {
	if path, err := filepath.Abs(name); err == nil {
		return path
	}
	return name
}

func (a *app) reload() { a.open(a.doc.config) }

// openFile opens a model, or lights the open one with an HDR.
func (a *app) openFile(name string) {
	if output.Format(name) == ".hdr" {
		a.openEnv(name)
	} else {
		a.afterAsking(func() { a.open(a.doc.config.For(name)) })
	}
}

// chooseModel asks which file to open.
func (a *app) chooseModel() {
	c := &chooser{session: a.session, verb: "Open", extensions: append(load.Extensions(), ".hdr"), chosen: a.openFile}
	c.show(a.doc.folder())
}

// folder returns the model's, or for a built-in scene the working directory.
func (d *document) folder() string { return absolute(filepath.Dir(d.config.Model)) }

// followFiles takes in what has finished loading, and starts to load what was dropped or has changed.
func (a *app) followFiles() error {
	f := &a.files
	err := errors.Join(f.model.follow(a.session, a.reload), f.env.follow(a.session, func() { a.openEnv(f.envName) }))
	if f.model.load != nil {
		a.again(0.1) // for the progress bar
	}
	if a.doc == nil {
		return err
	}
	if err != nil {
		a.fail(err)
	}
	for _, name := range f.dropped {
		if len(f.dropped) == 1 || !slices.Contains(sidecars, output.Format(name)) {
			a.openFile(name)
		}
	}
	f.dropped = nil
	return nil
}
