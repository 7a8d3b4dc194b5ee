package app

import (
	"cmp"
	"image"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A tool changes what the left button does.
type tool int

const (
	noTool tool = iota
	measureTool
	moveTool
)

type selector struct {
	hover, picked engine.Hit // Node is nil for none
	hovered       part       // what a click would select, in the scene or in the outline
	ray           engine.Ray // of the last pick
	rayLength     float32    // how far it went, or zero if it met nothing
	selected      []part
	selectedIDs   surfaceSet
	choices       int // counts the picks and the changes of selection
	gesture       gesture
	history       []change

	selectedBox math3d.Box
	boxedAt     [2]int // the edits and the choices that selectedBox is right for
}

// useTool takes a tool up, or puts it down if it is in use.
func (a *app) useTool(t tool) {
	if t == a.tool {
		t = noTool
	}
	a.tool, a.measured = t, nil
}

// pickRadius is how many points the cursor may be from a line or a point that it picks.
const pickRadius = 4

// pick returns what the picture shows along a ray.
func (a *app) pick(ray engine.Ray) (engine.Surface, bool) {
	return a.Scene.PickWith(ray, engine.Filter{Caps: a.Options.Caps, LinesAndPoints: a.Camera.Tolerance(pickRadius*a.in.Scale, a.in.Bounds())})
}

// followCursor finds what the cursor is over, and acts on clicks.
func (a *app) followCursor() error {
	in := a.in
	// Hovering waits while things move, since it would flicker.
	moving := a.buttonDown() || a.playing || a.mode != orbiting
	if in.Clicks == 0 && (moving || a.showHelp || !in.Pixel().In(in.Bounds())) {
		return nil
	}
	ray := a.Camera.Ray(in.Pixel().X, in.Pixel().Y, in.Bounds())
	surface, found := a.pick(ray)
	if a.tool == measureTool {
		a.measure(ray, surface.Hit)
	} else if found {
		a.hover, a.hovered = surface.Hit, partAt(surface.Hit)
	}
	if in.Clicks == 2 && found {
		a.setMode(orbiting)
		a.Target = surface.Point
		a.say("Orbiting about %s", triple(surface.Point))
	}
	if in.Clicks != 1 {
		return nil
	}
	var parts []part
	if p := a.hovered; p.node != nil {
		if slices.Equal(a.selected, []part{p}) { // a second click widens a primitive to its node
			p.primitive = wholeNode
		}
		parts = append(parts, p)
		a.reveal(p)
	}
	a.choose(parts, a.addsToSelection())
	a.picked, a.ray, a.rayLength = a.hover, ray, surface.Distance
	return report.Pick(a.stdout, surface, found)
}

func (a *app) buttonDown() bool {
	return a.in.Down(engine.MouseLeft) || a.in.Down(engine.MouseRight) || a.in.Down(engine.MouseMiddle)
}

func (a *app) addsToSelection() bool { return a.shift() || a.in.Down(engine.KeyControl) }

// choose selects parts, in place of the selection or as well as it.
func (a *app) choose(parts []part, add bool) {
	if add {
		parts = append(parts, a.selected...)
	}
	slices.SortFunc(parts, func(p, q part) int { return cmp.Or(int(p.node.ID()-q.node.ID()), p.primitive-q.primitive) })
	a.selected, a.picked = slices.Compact(parts), engine.Hit{}
	a.selectedIDs = surfacesOf(a.selected...)
	a.choices++
}

// selectIn selects all that reaches into a rectangle of the picture, covered or not.
func (a *app) selectIn(rect image.Rectangle) {
	rect.Max = rect.Max.Add(image.Pt(1, 1)) // both corners' pixels count
	var parts []part
	for _, n := range a.Scene.InFrustum(a.Camera.Frustum(rect, a.in.Bounds()), engine.Filter{Visible: true}) {
		parts = append(parts, part{n, wholeNode})
	}
	a.choose(parts, a.shift())
}

// selectionBounds returns the box around what shows of the selection.
func (d *document) selectionBounds() math3d.Box {
	if now := [2]int{d.edits, d.choices}; now != d.boxedAt || len(d.selected) == 0 {
		d.selectedBox, d.boxedAt = math3d.EmptyBox(), now
		for _, p := range d.selected {
			d.selectedBox = d.selectedBox.Union(p.bounds())
		}
	}
	return d.selectedBox
}
