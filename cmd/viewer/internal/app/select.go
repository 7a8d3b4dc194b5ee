package app

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A selection is the parts that the user has chosen, and the tool that chooses them.
type selection struct {
	*session
	parts   []part
	ids     surfaceSet
	choices int // counts the picks and the changes of parts

	hover, picked engine.Hit   // Node is nil for none
	hovered       part         // what a click would select, in the scene or in a list
	clicked       part         // in the scene, until the outline has scrolled there
	ray           engine.Ray   // of the last pick
	rayLength     float32      // how far it went, or zero if it met nothing
	corner        *image.Point // of the rectangle that is being dragged, or nil

	box                 math3d.Box
	boxedAt             [2]int // the edits and the choices that box is right for
	marks, hoveredMarks highlight
}

func (s *selection) unhover() { s.hover, s.hovered = engine.Hit{}, part{} }

// follow follows the cursor, whose ray has met hit, and selects by a click.
func (s *selection) follow(ray engine.Ray, hit engine.Hit) {
	if hit.Node != nil {
		s.hover, s.hovered = hit, partAt(hit)
	}
	if s.in.Clicks != 1 {
		return
	}
	var parts []part
	if p := s.hovered; p.Node != nil {
		if slices.Equal(s.parts, []part{p}) { // a second click widens a primitive to its node
			p = setup.Whole(p.Node)
		}
		parts, s.clicked = []part{p}, p
	}
	s.choose(parts, s.adds())
	s.picked, s.ray, s.rayLength = hit, ray, hit.Distance
}

// adds reports whether a click adds to the selection.
func (s *selection) adds() bool { return s.shift() || s.in.Down(engine.KeyControl) }

// choose selects parts, in place of the selection or as well as it.
func (s *selection) choose(parts []part, add bool) {
	if add {
		parts = append(parts, s.parts...)
	}
	slices.SortFunc(parts, func(p, q part) int { return cmp.Or(int(p.Node.ID()-q.Node.ID()), p.Primitive-q.Primitive) })
	s.parts, s.picked = slices.Compact(parts), engine.Hit{}
	s.ids = surfacesOf(s.parts...)
	s.choices++
}

func (s *selection) clear() { s.choose(nil, false) }

// dragRectangle carries on a drag that selects all that reaches into a rectangle, covered or not. It
// reports whether it has the mouse.
func (s *selection) dragRectangle() (busy bool) {
	in := s.in
	if in.Pressed(engine.MouseLeft) && in.Down(engine.KeyControl) {
		s.corner = new(in.Pixel())
	}
	if s.corner == nil || in.Down(engine.MouseLeft) {
		return s.corner != nil
	}
	if in.Clicks == 0 {
		var parts []part
		for _, n := range s.doc.Scene.InFrustum(s.doc.Camera.Frustum(s.rectangle(), in.Bounds()), engine.Filter{Visible: true}) {
			parts = append(parts, setup.Whole(n))
		}
		s.choose(parts, s.shift())
	}
	s.corner = nil
	return false
}

func (s *selection) rectangle() image.Rectangle {
	r := image.Rectangle{*s.corner, s.in.Pixel()}.Canon()
	r.Max = r.Max.Add(image.Pt(1, 1)) // both corners' pixels count
	return r
}

// bounds returns the box around what shows of the selection.
func (s *selection) bounds() math3d.Box {
	if now := [2]int{s.doc.edits, s.choices}; now != s.boxedAt || len(s.parts) == 0 {
		s.box, s.boxedAt = math3d.EmptyBox(), now
		for _, p := range s.parts {
			s.box = s.box.Union(boundsOf(p))
		}
	}
	return s.box
}

// offset returns how far the user has moved the selection, if all of it has gone the same way.
func (s *selection) offset() (offset math3d.Vec3) {
	for i, p := range s.parts {
		own := s.doc.offset(p)
		if own == (math3d.Vec3{}) || i > 0 && own != offset {
			return math3d.Vec3{}
		}
		offset = own
	}
	return offset
}

// draw marks what is hovered over and selected.
func (s *selection) draw(c *hud.Canvas, shown *picture) {
	switch p := s.hovered; {
	case p.Node == nil || shown.quality != best || !shown.hasIDs:
	case s.hover.Node == nil || s.doc.isGhost(shown.buffers.IDs[s.in.Pixel().Y*s.in.Size.X+s.in.Pixel().X]):
		// It is a row of a list, or lies behind a ghost, so the IDs may not have it.
		s.hoveredMarks.draw(s.session, c, []part{p}, shown, hud.Axes[2])
	case s.hover.Topology == render.Triangles:
		if !s.ids.holds(p) {
			s.doc.drawSilhouette(&shown.buffers, surfacesOf(p), c.Stamp(hud.Faded(hud.Bright, 110), 0.8))
		}
		s.drawTriangle(c, shown, s.hover, color.NRGBA{}, hud.Faded(hud.Bright, 150), 1)
	}
	if len(s.parts) > 0 {
		s.marks.draw(s.session, c, s.parts, shown, hud.Accent)
	}
	if s.picked.Node != nil {
		s.drawTriangle(c, shown, s.picked, hud.Faded(hud.Accent, 90), hud.Accent, 1.5)
		s.drawDot(c, currentPoint(s.picked))
	}
	if s.in.Captured {
		c.Disc(hud.Bright, s.in.Cursor, 2)
	}
	if s.corner != nil {
		r := s.rectangle()
		x0, y0, x1, y1 := float32(r.Min.X)+0.5, float32(r.Min.Y)+0.5, float32(r.Max.X)-0.5, float32(r.Max.Y)-0.5
		c.Box(hud.Faded(hud.Accent, 36), r, 0)
		c.Stroke(hud.Accent, 1, math3d.V2(x0, y0), math3d.V2(x1, y0), math3d.V2(x1, y1), math3d.V2(x0, y1))
	}
}

// card describes the selection, its pick and its material, below some rows of buttons.
func (s *selection) card(buttons ...hud.Widget) card {
	if len(s.parts) == 0 {
		return nil
	}
	title, material := describe(s.parts[0]), materialOf(s.parts[0])
	if len(s.parts) > 1 {
		title, material = plural(len(s.parts), "part")+" selected", nil
	}
	rows := append(card{heading(title, s.clear)}, buttons...)
	if len(s.parts) == 2 { // as of a clash
		rows = append(rows, hud.Widget{Text: describe(s.parts[0])}, hud.Widget{Text: describe(s.parts[1])})
	}
	if box := s.bounds(); !box.IsEmpty() {
		rows = append(rows, row("size", dimensions(box.Size())))
	}
	if offset := s.offset(); offset != (math3d.Vec3{}) {
		rows = append(rows, row("moved by", triple(offset)))
	}
	if at := s.picked.Surface(); at.Node != nil {
		material = at.Material
		rows = append(rows,
			row("picked", fmt.Sprintf("%s of primitive %d", element(at.Hit), at.Primitive)),
			row("distance", number(at.Distance)),
			row("point", triple(currentPoint(at.Hit))),
			row("normal", fixed(at.Normal.X)+", "+fixed(at.Normal.Y)+", "+fixed(at.Normal.Z)),
			row("uv", fixed(at.UV.X)+", "+fixed(at.UV.Y)))
	}
	return append(rows, materialRows(material)...)
}

// element names what a hit is on.
func element(h engine.Hit) string {
	if h.Cap {
		return "cap"
	}
	return fmt.Sprint(map[render.Topology]string{render.Triangles: "triangle ", render.Lines: "line ", render.Points: "point "}[h.Topology], h.Triangle)
}
