package world

import (
	"cmp"
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

var infinity = float32(math.Inf(1))

// A Ray is a half line, or a stretch of one, as a program gives it.
type Ray struct {
	// Direction may have any length but zero.
	Origin, Direction math3d.Vec3
	// Near and Far limit the distance of hits from the origin. A Far of zero is no limit.
	Near, Far float32
}

// A Segment is a finite ray with a direction of length 1, from Near to Far. If Far is less, it is
// empty.
type Segment = trace.Segment

// Clip returns the part of the ray that the sections leave, and whether one of them made its start.
func (r Ray) Clip(sections []math3d.Plane) (s Segment, cut bool) {
	s.Origin, s.Direction = r.Origin, r.Direction
	if !trace.IsUnit(r.Direction) {
		s.Direction = r.Direction.Normalize()
	}
	usable := r.Origin.IsFinite() && s.Direction != math3d.Vec3{}
	s.Near, s.Far = max(r.Near, 0), min(cmp.Or(r.Far, infinity), math.MaxFloat32)
	for i := 0; usable && i < len(sections); i++ {
		before := s.Near
		s.Near, s.Far, usable = sections[i].ClipLine(math3d.Line3(s.Ray), s.Near, s.Far)
		cut = cut || s.Near > before
	}
	if !usable || !(s.Near <= s.Far) {
		s.Near, s.Far, cut = 0, -1, false
	}
	return s, cut
}

// isPlain reports whether Clip, with no sections, would only give the ray the greatest Far.
func (r Ray) isPlain() bool {
	return r.Origin.IsFinite() && trace.IsUnit(r.Direction) && r.Near == 0 && r.Far == 0
}

// A hull is a box that turns rays away before they are set up, with no division to wait for.
type hull struct {
	center, half math3d.Vec3
	pad          float32 // for the rounding of what is in it
}

func hullOf(b math3d.Box) hull {
	if b.IsEmpty() {
		return hull{}
	}
	return hull{b.Center(), b.Size().Scale(0.5), float32(4*rounding(b)) + trace.Underflow}
}

// missedBy reports whether a line with a unit direction passes the box by more than rounding can
// move a hit. The two are then apart as seen along some axis.
func (h *hull) missedBy(origin, direction math3d.Vec3) bool {
	to, d, half := h.center.Sub(origin), direction.Abs(), &h.half
	pad := float32((lanes.Abs(to.X)+lanes.Abs(to.Y)+lanes.Abs(to.Z))*(4*trace.Padding)) + h.pad
	moment := to.Cross(direction)
	return (lanes.Abs(moment.Y) > float32(half.Z*d.X)+float32(half.X*d.Z)+pad ||
		lanes.Abs(moment.X) > float32(half.Y*d.Z)+float32(half.Z*d.Y)+pad ||
		lanes.Abs(moment.Z) > float32(half.X*d.Y)+float32(half.Y*d.X)+pad) && trace.IsUnit(direction)
}
