package app

import (
	"image"
	"math"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A gesture is a left drag that is not the camera's: a rectangle, or a move of nodes.
type gesture struct {
	selecting bool // by a rectangle from corner to the cursor
	corner    image.Point

	grip  engine.Hit // where the nodes are held
	plane math3d.Plane
	move  *move // nil until they move
}

// drag carries a gesture on, and reports whether it has the mouse.
func (a *app) drag() (busy bool) {
	in, g := a.in, &a.gesture
	switch {
	case in.Pressed(engine.MouseLeft) && in.Down(engine.KeyControl):
		*g = gesture{selecting: true, corner: in.Pixel()}
	case in.Pressed(engine.MouseLeft) && a.tool == moveTool:
		a.beginMove()
	case !in.Down(engine.MouseLeft):
		if g.selecting && in.Clicks == 0 {
			a.selectIn(a.selectionRect())
		}
		*g = gesture{}
	case g.grip.Node != nil && in.Motion != math3d.Vec2{}:
		a.continueMove()
	}
	return g.selecting || g.grip.Node != nil
}

func (a *app) selectionRect() image.Rectangle {
	return image.Rectangle{a.gesture.corner, a.in.Pixel()}.Canon()
}

// beginMove takes hold of what is under the cursor. It will slide along the level plane through that
// point; or with Shift, or if that plane is seen edge-on, along the upright one that faces the camera.
func (a *app) beginMove() {
	ray := a.Camera.RayAt(a.in.Cursor, a.in.Bounds())
	surface, _ := a.pick(ray)
	normal, ahead := a.Scene.Up, a.Camera.Forward()
	slope := math.Abs(float64(ray.Direction.Dot(normal)))
	if upright := ahead.Sub(normal.Scale(ahead.Dot(normal))); slope < 0.1 || a.shift() && upright.Len() > 0.1 {
		normal = upright
	}
	a.gesture = gesture{grip: surface.Hit, plane: math3d.PlaneAt(surface.Point, normal)}
}

// continueMove keeps the point that was grabbed under the cursor.
func (a *app) continueMove() {
	g := &a.gesture
	to, t, meeting := g.plane.IntersectLine(a.Camera.RayAt(a.in.Cursor, a.in.Bounds()).Line())
	if meeting == math3d.Parallel || t <= 0 { // above the horizon
		return
	}
	a.reshape()
	if g.move == nil {
		a.recordStarts()
	}
	g.move.by = to.Sub(g.grip.Point)
	g.move.apply()
}

// recordStarts notes where the nodes start: all the selection if the grip is on it, or else the one gripped.
func (a *app) recordStarts() {
	g := &a.gesture
	if !a.selectedIDs.holds(partAt(g.grip)) {
		a.choose([]part{{g.grip.Node, wholeNode}}, false)
	}
	g.move = &move{starts: map[*engine.Node]math3d.Mat4{}}
	for _, p := range a.selected {
		n := p.node                        // a primitive moves with all of its node
		if skin := n.Skin(); skin != nil { // only its joints place it, so their topmost ancestors move
			for _, joint := range skin.Joints {
				for joint != nil && joint.Parent() != nil && joint.Parent().Parent() != nil {
					joint = joint.Parent()
				}
				if joint != nil && joint.Parent() != nil {
					g.move.starts[joint] = joint.Matrix()
				}
			}
		} else if n.Parent() != nil {
			g.move.starts[n] = n.Matrix()
		}
	}
	g.move.dropCarried()
	a.record(g.move)
}
