package app

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"runtime"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
)

// The space around panels, and the width of those at the sides, in points.
const margin, sideWidth = 8, 296

// draw puts the picture of the scene on the display, and all else over it.
func (a *app) draw(frame *image.NRGBA) {
	c := &a.canvas
	// Opaque pixels are the same in both types, and image/draw is far quicker with RGBA. In a small
	// window all is a little smaller.
	c.Begin((*image.RGBA)(frame), a.in.Scale*max(a.roominess(), 0.85))
	defer c.End()
	room := frame.Rect.Inset(c.Pixels(margin))
	if a.doc == nil {
		c.Box(color.NRGBA{44, 47, 54, 255}, frame.Rect, 0)
		c.Panel(a.messages(), room, 0.5, 0.5)
		return
	}
	a.painter.shown.stretch(frame)
	if a.saving != nil { // the tools would show the scene as it is being saved
		c.Cover(110, nil)
		c.Panel(a.saving.panel(), room, 0.5, 0.4)
		return
	}
	a.selection.draw(c, &a.painter.shown)
	a.mover.draw(c)
	a.ruler.draw(c)

	groups := a.actions()
	bar, below := a.toolbar(groups, room.Dx()), room
	below.Min.Y += c.Pixels(float32(len(bar.Head))*bar.RowHeight + 2*margin)
	a.drawSides(groups, below)
	if a.menu != "" {
		c.Cover(0, func() { a.menu = "" })
	}
	c.Panel(bar, room, 0.5, 0)
	if a.menu != "" {
		a.drawMenu(groups, below)
	}
	if a.dialog != nil {
		c.Cover(110, nil)
		c.Panel(a.dialog.panel(), room, 0.5, 0.4)
	}
	c.Panel(a.messages(), below, 0.5, 0)
}

// roominess is below 1 in a window that lacks room for both side panels and the model between them.
func (a *app) roominess() float32 { return min(float32(a.in.Size.X)/a.in.Scale/720, 1) }

// drawSides draws the lists at the left, the tools' cards at the right, and the status and the gizmo below them.
func (a *app) drawSides(groups []group, room image.Rectangle) {
	c := &a.canvas
	gap := c.Pixels(margin)
	left, right := room, room
	left.Max.X, right.Min.X = room.Min.X+(room.Dx()-gap)/2, room.Max.X-(room.Dx()-gap)/2
	if !a.hideToolbar {
		gizmo := a.navigator.drawGizmo(c, room.Max)
		room.Max.X, right.Max.Y = gizmo.Min.X, gizmo.Min.Y
		left.Max.Y = c.Panel(hud.Panel{RowHeight: 20, Head: a.status()}, room, 0, 1).Min.Y - gap
	}
	if a.clashes.open {
		top := left
		if a.outline.open {
			top.Max.Y -= left.Dy() / 2
		}
		left.Min.Y = c.Panel(a.clashes.panel(), top, 0, 0).Max.Y + gap
	}
	if a.outline.open {
		c.Panel(a.outline.panel(), left, 0, 0)
	}
	var rows []hud.Widget
	for _, card := range []card{
		a.section.card(), a.exploder.card(), a.player.card(), a.ruler.card(a.tool == measureTool), a.inspector.card(), a.statistics(),
		a.selection.card(a.buttons(groups, "Focus", "Hide", "Isolate"), a.buttons(groups, "Ghost", "Ghost the rest")),
	} {
		if len(card) > 0 && len(rows) > 0 {
			card[0].Ruled = true
		}
		rows = append(rows, card...)
	}
	cards := hud.List("cards", sideWidth, rows...)
	if a.roominess() < 1 {
		cards.MostRows = 5 // more would cover the model
	}
	c.Panel(cards, right, 1, 0)
}

func (a *app) statistics() card {
	if !a.showStats {
		return nil
	}
	d, p, samples := a.doc, &a.painter.shown, 1
	if p.quality == best {
		samples = d.Options.Samples
	}
	return card{
		heading(brief(d.config.Title(), 60), func() { a.showStats = false }),
		row("frame", fmt.Sprintf("%.1f ms", 1e3*p.took.Seconds())),
		row("picture", fmt.Sprintf("%d×%d, %s", p.image.Rect.Dx(), p.image.Rect.Dy(), plural(samples, "sample"))),
		row("triangles", grouped(d.counts.Triangles)),
		row("  drawn", grouped(p.stats.Drawn)),
		row("  culled", grouped(p.stats.Culled)),
		row("instances", grouped(d.counts.Instances)),
		row("SIMD", engine.SIMD()+", "+plural(cmp.Or(d.Options.Threads, runtime.GOMAXPROCS(0)), "thread")),
	}
}

// status says how to use what is switched on, and last what the cursor is over.
func (a *app) status() (rows []hud.Widget) {
	add := func(when bool, label, format string, args ...any) {
		if when {
			rows = append(rows, hud.Widget{Parts: []hud.Widget{hint(label), {Text: fmt.Sprintf(format, args...), Stretch: true}}})
		}
	}
	nav, s := &a.navigator, &a.selection
	add(nav.mode == flying, "Fly", "W A S D, E and Q; drag to look; Tab walks")
	add(nav.mode == walking, "Walk", "W A S D, Space jumps; drag to look; Tab orbits")
	add(nav.mode == walking, "Eyes", "%.3g high; E and Q change that", nav.eyeHeight())
	add(nav.captured, "Esc", "free the cursor")
	add(a.tool == moveTool, "Move", "drag a part, with Shift upright")
	add(a.helpers.octree.mode != noOctree, "Octree", "%v", &a.helpers.octree)
	add(a.helpers.grid, "Grid", "squares of %s", number(a.helpers.gridStep()))
	switch snapped := a.ruler.snapped; {
	case snapped.Node != nil:
		add(true, "Cursor", "%v at %s", snapped.kind, triple(snapped.Point))
	case s.hover.Node != nil && s.hovered.IsPrimitive() && slices.Equal(s.parts, []part{s.hovered}):
		add(true, "Click", "select its whole node")
	case s.hover.Node != nil:
		add(true, "Cursor", "%s, %s", describe(s.hovered), element(s.hover))
	default:
		add(true, "Size", "%s", dimensions(a.doc.extent.Size()))
	}
	return rows
}

// messages returns a panel with the notice, and the progress of a load.
func (a *app) messages() (p hud.Panel) {
	if n := a.notice; n.sticky || a.in.Time < n.until {
		p.Head = wrap(n.text, min(max(int(float32(a.in.Size.X)/a.in.Scale/7.5), 16), 72), n.color)
		for i := range p.Head {
			p.Head[i].Click = func() { a.notice = notice{} }
		}
		if !n.sticky {
			a.again(n.until - a.in.Time)
		}
	}
	if a.files.model.load != nil {
		load := a.files.progress.Load()
		bar := slider(float32(load.share), fmt.Sprintf("%.0f%%", 100*load.share), nil)
		bar.Width = sideWidth
		p.Foot = []hud.Widget{{Text: brief(load.doing, 60)}, bar}
	}
	return p
}
