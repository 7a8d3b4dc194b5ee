package app

import (
	"cmp"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

var axes = [3]math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}}

// A section is the tool that cuts the model open.
type section struct {
	*session
	navigator *navigator
	axis      int // 1 to 3 while the scene's last section is this tool's own, across X, Y or Z
}

// plane returns the section that the user moves, or nil. It is the last, whether --clip made it or this tool did.
func (s *section) plane() *math3d.Plane {
	if all := s.doc.Scene.Sections; len(all) > 0 {
		return &all[len(all)-1]
	}
	return nil
}

// cutAcross puts the tool's own section through the middle of the model, or with axis 0 takes it away.
func (s *section) cutAcross(axis int) {
	d := s.doc
	d.edit()
	if s.axis > 0 {
		d.Scene.Sections = d.Scene.Sections[:len(d.Scene.Sections)-1]
	}
	s.axis = axis
	if axis == 0 {
		return
	}
	plane := math3d.PlaneAt(d.Scene.Bounds().Center(), axes[axis-1])
	if plane.Distance(d.Camera.Position) > 0 { // the near half goes
		plane = plane.Flip()
	}
	d.Scene.Sections = append(slices.Clip(d.Scene.Sections), plane)
}

func (s *section) next() { s.cutAcross((s.axis + 1) % 4) }

// toggle takes the last section away or, if there is none, makes the one that best faces the camera.
func (s *section) toggle() {
	if s.plane() != nil {
		s.axis = 1 // whoever made it
		s.cutAcross(0)
		return
	}
	ahead := s.doc.Camera.Forward().Abs()
	facing := []float32{ahead.X, ahead.Y, ahead.Z}
	s.cutAcross(1 + slices.Index(facing, slices.Max(facing)))
}

func (s *section) flip() {
	if plane := s.plane(); plane != nil {
		s.doc.edit()
		*plane = plane.Flip()
	} else {
		s.next()
	}
}

// span returns the D of the section that cuts all of the model away, and how much more leaves it whole.
func (s *section) span() (first, length float32) {
	box, normal := s.doc.Scene.Bounds(), s.plane().Normal
	length = normal.Abs().Dot(box.Size())
	return -normal.Dot(box.Center()) - length/2, length
}

// update moves the section along its normal by the keys and the wheel, no farther than the model goes.
func (s *section) update() {
	in, plane := s.in, s.plane()
	if plane == nil {
		return
	}
	var share float32
	if in.Down(engine.KeyControl) {
		share = in.Wheel / 100
	}
	if way := in.Axis(engine.KeyDown, engine.KeyUp); way != 0 && !s.navigator.steers(engine.KeyUp) {
		share += way * in.Elapsed / 6
		s.again(0)
	}
	if share != 0 {
		s.doc.edit()
		first, length := s.span()
		plane.D = min(max(plane.D-share*s.doc.size(), first), first+length)
	}
}

func (s *section) card() card {
	plane := s.plane()
	if plane == nil {
		return nil
	}
	var buttons card
	for i, name := range []string{"X", "Y", "Z"} {
		buttons = append(buttons, button(name, s.axis == i+1, func() { s.cutAcross(i + 1) }))
	}
	first, length := s.span()
	place := -plane.D * plane.Normal.Dot(plane.Normal.Abs()) // along the axis, whichever side is kept
	return card{
		heading("Section", s.toggle),
		{Parts: append(buttons, button("Flip", false, s.flip))},
		slider((plane.D-first)/cmp.Or(length, 1), number(place), func(share float32) {
			s.doc.edit()
			plane.D = first + share*length
		}),
	}
}

// cutBySections returns the polygon that the sections leave of a triangle.
func (d *document) cutBySections(t math3d.Triangle) []math3d.Vec3 {
	polygon := []math3d.Vec3{t.A, t.B, t.C}
	for _, section := range d.Scene.Sections {
		polygon = section.ClipPolygon(nil, polygon)
	}
	return polygon
}

// crossSection returns the polygon in which a plane meets a box.
func crossSection(plane math3d.Plane, box math3d.Box) []math3d.Vec3 {
	center, turn := plane.ClosestPoint(box.Center()), math3d.LookRotation(plane.Normal, math3d.Vec3{})
	var polygon []math3d.Vec3
	for _, corner := range []math3d.Vec3{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
		polygon = append(polygon, center.Add(turn.Rotate(corner).Scale(box.Size().Len())))
	}
	for _, axis := range axes {
		polygon = math3d.PlaneAt(box.Min, axis).ClipPolygon(nil, polygon)
		polygon = math3d.PlaneAt(box.Max, axis.Neg()).ClipPolygon(nil, polygon)
	}
	return polygon
}
