package app

import (
	"image"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/engine"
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
	ray           engine.Ray // of the last pick
	reach         float32    // how far it went, or zero if it met nothing
	selected      []*engine.Node
	choices       int          // counts the picks and the changes of selection
	measured      []engine.Hit // up to two ends
	gesture       gesture
	history       []func() // each undoes a move or a hiding
}

// useTool takes a tool up, or puts it down if it is in use.
func (a *app) useTool(t tool) {
	if t == a.tool {
		t = noTool
	}
	a.tool, a.measured = t, nil
}

// point follows the cursor, and acts on clicks.
func (a *app) point() error {
	in := a.in
	ray := a.Camera.Ray(in.Pixel().X, in.Pixel().Y, in.Bounds())
	// Hovering waits while things move: it would flicker, and each new pose would need new octrees.
	dragging := in.Down(engine.MouseLeft) || in.Down(engine.MouseRight) || in.Down(engine.MouseMiddle)
	if a.hover = (engine.Hit{}); in.Clicks == 0 && (dragging || a.playing || a.mode != orbiting || a.showHelp || !in.Pixel().In(in.Bounds())) {
		return nil
	}
	surface, found := a.Scene.Pick(ray)
	a.hover = surface.Hit
	if in.Clicks == 2 && found {
		a.setMode(orbiting)
		a.Target = surface.Point
		a.say("Orbiting about %s", triple(surface.Point))
	}
	if in.Clicks != 1 {
		return nil
	}
	var nodes []*engine.Node
	if found && a.tool == measureTool {
		a.measured = append(a.measured[:len(a.measured)%2], surface.Hit)
	} else if found {
		nodes = append(nodes, surface.Node)
	}
	a.choose(nodes, a.shift() || in.Down(engine.KeyControl))
	a.picked, a.ray, a.reach = surface.Hit, ray, surface.Distance
	return report.Pick(a.stdout, surface, found)
}

// choose selects nodes, in place of the selection or as well as it.
func (a *app) choose(nodes []*engine.Node, add bool) {
	if add {
		nodes = append(nodes, a.selected...)
	}
	slices.SortFunc(nodes, func(m, n *engine.Node) int { return int(m.ID() - n.ID()) })
	a.selected, a.picked = slices.Compact(nodes), engine.Hit{}
	a.choices++
}

func (a *app) isSelected(id int32) bool {
	_, found := slices.BinarySearchFunc(a.selected, id, func(n *engine.Node, id int32) int { return int(n.ID() - id) })
	return found
}

// selectIn selects all that reaches into a rectangle of the picture, covered or not.
func (a *app) selectIn(rect image.Rectangle) {
	rect.Max = rect.Max.Add(image.Pt(1, 1)) // both corners' pixels count
	a.choose(a.Scene.InFrustum(a.Camera.Frustum(rect, a.in.Bounds()), engine.Filter{Visible: true}), a.shift())
}

func (a *app) hide() {
	if a.needSelection() {
		a.conceal(a.selected, nil)
		a.choose(nil, false)
	}
}

// isolate hides all meshes but those at or below the selected nodes.
func (a *app) isolate() {
	if !a.needSelection() {
		return
	}
	kept, above := map[*engine.Node]bool{}, map[*engine.Node]bool{}
	var others, bare []*engine.Node
	for _, n := range a.selected {
		for n = n.Parent(); n != nil && !above[n]; n = n.Parent() {
			above[n] = true
		}
	}
	for n := range a.Scene.Root().All() {
		switch kept[n] = kept[n.Parent()] || n.Helper() || a.isSelected(n.ID()); {
		case kept[n] || n.Mesh() == nil || n.Hidden():
		case above[n]:
			bare = append(bare, n)
		default:
			others = append(others, n)
		}
	}
	a.conceal(others, bare)
}

// conceal hides nodes with all below them, and takes the meshes off the bare ones, whose children stay.
func (a *app) conceal(hidden, bare []*engine.Node) {
	a.edit()
	var undos []func()
	for _, n := range hidden {
		n.SetHidden(true)
		undos = append(undos, func() { n.SetHidden(false) })
	}
	for _, n := range bare {
		mesh := n.Mesh()
		n.SetMesh(nil)
		undos = append(undos, func() { n.SetMesh(mesh) })
	}
	a.remember(undos)
	a.say("Hid %s; U shows all", plural(len(undos), "node"))
}

func (a *app) needSelection() bool {
	if len(a.selected) == 0 {
		a.say("Click something first")
	}
	return len(a.selected) > 0
}

// remember makes one step of history.
func (a *app) remember(undos []func()) {
	a.history = append(a.history, func() {
		for _, undo := range undos {
			undo()
		}
	})
}

func (a *app) undo() {
	if last := len(a.history) - 1; last >= 0 {
		a.edit()
		a.history[last]()
		a.history, a.gesture, a.notice = a.history[:last], gesture{}, notice{}
	}
}

func (a *app) undoAll() {
	for len(a.history) > 0 {
		a.undo()
	}
}
