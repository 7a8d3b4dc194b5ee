package app

import (
	"math"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A mover is the tool that drags nodes.
type mover struct {
	*session
	selection *selection

	grip  engine.Hit // where the nodes are held; Node is nil if they are not
	plane math3d.Plane
	move  *move // nil until they move
}

// drag carries a drag on, and reports whether it has the mouse.
func (m *mover) drag() (busy bool) {
	switch in := m.in; {
	case in.Pressed(engine.MouseLeft):
		m.grab()
	case !in.Down(engine.MouseLeft):
		m.release()
	case m.grip.Node != nil && in.Motion != math3d.Vec2{}:
		m.follow()
	}
	return m.grip.Node != nil
}

func (m *mover) release() { m.grip, m.move = engine.Hit{}, nil }

// grab takes hold of what is under the cursor. It will slide along the level plane through that
// point; or with Shift, or if that plane is seen edge-on, along the upright one that faces the camera.
func (m *mover) grab() {
	ray := m.doc.Camera.RayAt(m.in.Cursor, m.in.Bounds())
	surface, _ := m.pick(ray)
	normal, ahead := m.doc.Scene.Up, m.doc.Camera.Forward()
	slope := math.Abs(float64(ray.Direction.Dot(normal)))
	if upright := ahead.Sub(normal.Scale(ahead.Dot(normal))); slope < 0.1 || m.shift() && upright.Len() > 0.1 {
		normal = upright
	}
	m.grip, m.plane, m.move = surface.Hit, math3d.PlaneAt(surface.Point, normal), nil
}

// follow keeps the point that was grabbed under the cursor.
func (m *mover) follow() {
	to, t, meeting := m.plane.IntersectLine(m.doc.Camera.RayAt(m.in.Cursor, m.in.Bounds()).Line())
	if meeting == math3d.Parallel || t <= 0 { // above the horizon
		return
	}
	if m.move == nil {
		m.begin()
	}
	m.move.goTo(m.doc, to.Sub(m.grip.Point))
}

// begin notes where the nodes start: all the selection if the grip is on it, or else the one gripped.
func (m *mover) begin() {
	if !m.selection.ids.holds(partAt(m.grip)) {
		m.selection.choose([]part{setup.Whole(m.grip.Node)}, false)
	}
	m.move = m.doc.newMove(m.selection.parts)
	m.doc.record(m.move)
}

// draw shows how far the selection is from where the file has it.
func (m *mover) draw(c *hud.Canvas) {
	if offset := m.selection.offset(); offset != (math3d.Vec3{}) && !m.selection.bounds().IsEmpty() {
		now := m.selection.bounds().Center()
		m.drawDistance(c, hud.Axes[2], now.Sub(offset), now)
	}
}
