// Package app is the viewer in a window. It uses the engine's public API alone, and knows its
// window only as an [engine.Display], so all of it is tested without one.
//
// Each tool is a type with its own state, and they share a session. The table in actions.go ties them
// to the keys, the toolbar, the menus and the help.
package app

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A Window is a display with a title and a clipboard.
type Window interface {
	engine.Display
	CaptureCursor(bool)
	SetTitle(string)
	Clipboard() string
	SetClipboard(string)
}

type app struct {
	*session
	files   files
	saving  *saving // nil for none
	painter painter
	canvas  hud.Canvas

	navigator navigator
	selection selection
	outline   outline
	ruler     ruler
	mover     mover
	section   section
	player    player
	inspector inspector
	clashes   clashList
	exploder  exploder
	helpers   helpers

	tool                   tool
	menu                   string // the title of the one that is open, or helpMenu
	hideToolbar, showStats bool
	closing, quit          bool // the user has asked to, and it is settled
}

// A tool changes what the left button does.
type tool int

const (
	selectTool tool = iota
	measureTool
	moveTool
)

// Run shows what c names until the user quits. Picks, measurements and command lines go to stdout, and
// warnings to stderr. It fails if that first model cannot be loaded; later failures are only shown.
func Run(ctx context.Context, w Window, c *setup.Config, stdout, stderr io.Writer) error {
	return newApp(w, stdout, stderr).run(ctx, c)
}

func newApp(w Window, stdout, stderr io.Writer) *app {
	s := &session{window: w, stdout: stdout, stderr: stderr}
	a := &app{session: s}
	a.navigator, a.selection, a.ruler = navigator{session: s}, selection{session: s}, ruler{session: s}
	a.section, a.player = section{session: s, navigator: &a.navigator}, player{session: s, navigator: &a.navigator}
	a.outline = outline{session: s, selection: &a.selection, navigator: &a.navigator}
	a.clashes = clashList{session: s, selection: &a.selection, navigator: &a.navigator}
	a.exploder, a.inspector = exploder{session: s}, inspector{session: s}
	a.mover = mover{session: s, selection: &a.selection}
	a.helpers = helpers{session: s, octree: octreeView{session: s, selection: &a.selection, depth: 3}}
	return a
}

func (a *app) run(ctx context.Context, c *setup.Config) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a.ctx = ctx
	defer func() {
		a.stopReaders()
		if a.saving != nil {
			a.saving.stop() // so that it leaves no unfinished file
		}
	}()
	a.open(c)
	return engine.Run(ctx, closeCatcher{a.window, a}, a.frame)
}

// A closeCatcher keeps a window's closing from ending the loop while there is work to save, and
// notes the wish instead.
type closeCatcher struct {
	Window
	app *app
}

func (w closeCatcher) Poll(dst []engine.Event, wait time.Duration) ([]engine.Event, time.Duration) {
	events, now := w.Window.Poll(dst, wait)
	closes := func(e engine.Event) bool { return e.Kind == engine.CloseEvent }
	if slices.ContainsFunc(events, closes) && (w.app.doc.unsaved() || w.app.saving != nil) {
		events, w.app.closing = slices.DeleteFunc(events, closes), true
	}
	return events, now
}

// frame is the whole of one turn of the loop.
func (a *app) frame(l *engine.Loop) error {
	a.in, a.wait = withCommandAsControl(l.Input), engine.Forever
	a.selection.unhover()
	a.handleKeys()
	onPanels := a.canvas.Follow(a.in)
	a.files.dropped = append(a.files.dropped, a.in.Dropped...)
	if a.followSaving() {
		a.draw(l.Canvas())
		l.Idle(a.wait)
		return nil
	}
	if err := a.followFiles(); err != nil {
		return err
	}
	if a.closing {
		a.closing = false
		a.afterAsking(func() { a.quit = true })
	}
	if a.quit {
		l.Quit()
		return nil
	}
	if a.doc != nil {
		a.player.update()
		a.section.update()
		if err := a.followMouse(onPanels); err != nil {
			return err
		}
		a.inspector.update()
		a.clashes.update()
		a.helpers.update(a.section.plane(), a.inspector.faults())
		a.paint()
		l.CaptureCursor(a.navigator.captured && a.dialog == nil)
	}
	a.draw(l.Canvas())
	if a.wait > 0 {
		l.Idle(a.wait)
	}
	return nil
}

// followMouse gives a drag to a tool or else to the camera, and a hover or a click to a tool.
func (a *app) followMouse(onPanels bool) error {
	in := a.in
	a.ruler.snapped = snap{}
	busy := onPanels || a.selection.dragRectangle() || a.tool == moveTool && a.mover.drag()
	a.navigator.update(!busy)

	// Hovering waits while things move, since it would flicker.
	moving := in.Down(engine.MouseLeft) || in.Down(engine.MouseRight) || in.Down(engine.MouseMiddle) ||
		a.player.playing || a.navigator.mode != orbiting
	if onPanels || !in.Pixel().In(in.Bounds()) || in.Clicks == 0 && moving {
		return nil
	}
	ray := a.doc.Camera.Ray(in.Pixel().X, in.Pixel().Y, in.Bounds())
	surface, found := a.pick(ray)
	if in.Clicks == 2 && found {
		a.navigator.orbitAbout(surface.Point)
	}
	if in.Clicks == 1 {
		if err := report.JSON(a.stdout, report.Hit(surface, found)); err != nil {
			return err
		}
	}
	if a.tool == measureTool {
		return a.ruler.follow(ray, surface.Hit)
	}
	a.selection.follow(ray, surface.Hit)
	return nil
}

// useTool takes a tool up, or puts it down if it is in use.
func (a *app) useTool(t tool) {
	if t == a.tool {
		t = selectTool
	}
	a.tool, a.ruler.start = t, snap{}
	a.mover.release()
}

// stopReaders ends the jobs that read the scene beside the event loop.
func (a *app) stopReaders() {
	a.painter.stopRefining()
	a.inspector.result.stop()
	a.clashes.result.stop()
}

// paint brings the picture of the scene up to date, or nearer to it.
func (a *app) paint() {
	d := a.doc
	v := view{d.Scene, d.edits, d.Camera, d.Options, a.in.Size}
	if v.options.Background == render.Solid && v.options.BackgroundColor.A < 1 {
		v.options.Background = render.Backdrop // a window cannot be transparent
	}
	marked := len(a.selection.parts) > 0 || a.selection.hovered.Node != nil
	wait, err := a.painter.update(a.ctx, v, marked, a.in.Time, a.window.Wake)
	if err != nil && a.ctx.Err() == nil {
		a.fail(err)
	}
	if wait > 0 {
		a.again(wait)
	}
}
