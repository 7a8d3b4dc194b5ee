// Package app is the viewer in a window. It uses the engine's public API alone, and knows its
// window only as an [engine.Display], so all of it is tested without one.
package app

import (
	"context"
	"io"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A Window is a display with a title.
type Window interface {
	engine.Display
	SetTitle(string)
}

type app struct {
	ctx            context.Context
	window         Window
	stdout, stderr io.Writer
	in             *engine.Input // this frame's
	wait           time.Duration // how soon the next frame is due without input
	quit           bool
	captured       bool // the cursor is, in a flight or a walk

	files   files
	painter painter
	canvas  hud.Canvas
	notice  notice

	*document // nil until the first model has loaded

	// These outlast a document.
	showHelp, showStats, showGrid, showAxes bool
	showOutline, showInspection, showFaults bool
	tool                                    tool
	octree                                  octreeView
}

// A document is an open model, and what the user has done with it.
type document struct {
	*setup.Stage
	config  *setup.Config
	sources []string // the model's file, and then those that it names
	counts  engine.Counts
	edits   int // counts the changes to the scene

	playing bool
	cutAxis int // 1 to 3 while the last section is a key's, across X, Y or Z

	variant string
	masks   map[*engine.Node]*primitiveMask
	outline outline

	inspection *engine.Inspection // nil until it is ready, and again when a shape changes
	inspecting *job[*engine.Inspection]

	navigator
	selector
	ruler
	helpers
}

// Run shows what c names until the user quits. Picks go to stdout, and warnings to stderr. It fails
// if that first model cannot be loaded; later failures are only shown.
func Run(ctx context.Context, w Window, c *setup.Config, stdout, stderr io.Writer) error {
	return (&app{window: w, stdout: stdout, stderr: stderr}).run(ctx, c)
}

func (a *app) run(ctx context.Context, c *setup.Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a.ctx, a.octree.depth = ctx, 3
	defer a.stopReaders()
	a.open(c)
	return engine.Run(ctx, a.window, a.frame)
}

// frame is the whole of one turn of the loop.
func (a *app) frame(l *engine.Loop) error {
	a.in, a.wait = withCommandAsControl(l.Input), engine.Forever
	if err := a.followFiles(); err != nil {
		return err
	}
	a.handleKeys()
	if a.quit {
		l.Quit()
		return nil
	}
	if a.document != nil {
		a.play()
		a.slideSection()
		if err := a.followMouse(); err != nil {
			return err
		}
		a.updateHelpers()
		a.inspect()
		a.paint()
		a.captured = a.captured && a.mode != orbiting
		l.CaptureCursor(a.captured)
	}
	a.draw(l.Canvas())
	if a.wait > 0 {
		l.Idle(a.wait)
	}
	return nil
}

// followMouse gives the mouse to the outline, or else to a gesture, or else to the camera.
func (a *app) followMouse() error {
	a.hover, a.hovered, a.snapped = engine.Hit{}, part{}, snap{}
	if a.useOutline() {
		a.navigate(false)
		return nil
	}
	a.navigate(!a.drag())
	return a.followCursor()
}

// again asks for another frame within some seconds, even if there is no input.
func (a *app) again(seconds float64) {
	a.wait = min(a.wait, time.Duration(max(seconds, 0)*float64(time.Second)))
}

// stopReaders ends the jobs that read the scene beside the event loop.
func (a *app) stopReaders() {
	a.painter.stopRefining()
	if a.document != nil {
		a.inspecting.stop()
		a.inspecting = nil
	}
}

// edit must come before any change to the scene.
func (a *app) edit() {
	a.stopReaders()
	a.edits++
}

// reshape is edit for a change that moves, hides or shows some of the model.
func (a *app) reshape() {
	a.edit()
	a.inspection = nil
}

// paint brings the picture of the scene up to date, or nearer to it.
func (a *app) paint() {
	v := view{a.Scene, a.edits, a.Camera, a.Options, a.in.Size}
	if v.options.Background == render.Solid && v.options.BackgroundColor.A < 1 {
		v.options.Background = render.Backdrop // a window cannot be transparent
	}
	outlined := len(a.selected) > 0 || a.hovered.node != nil
	wait, err := a.painter.update(a.ctx, v, outlined, a.in.Time, a.window.Wake)
	if err != nil && a.ctx.Err() == nil {
		a.fail(err)
	}
	if wait > 0 {
		a.again(wait)
	}
}
