package world

import (
	"cmp"
	"math"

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
type Segment struct {
	math3d.Ray
	Near, Far float32
}

// Clip returns the part of the ray that the sections leave, and whether one of them made its start.
func (r Ray) Clip(sections []math3d.Plane) (s Segment, cut bool) {
	s.Origin, s.Direction = r.Origin, r.Direction
	if !isUnit(r.Direction) {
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
	return r.Origin.IsFinite() && isUnit(r.Direction) && r.Near == 0 && r.Far == 0
}

func isUnit(v math3d.Vec3) bool {
	const slack = 1.0 / (1 << 21)
	square := v.Dot(v)
	return square > 1-slack && square < 1+slack
}
