package math3d

import "github.com/facet/facet/internal/fmath"

// ClipLine narrows the range of l's parameter from..to to the part that is inside p, and reports
// whether any is left. The ends may be infinite, and one that is inside comes back unchanged.
func (p Plane) ClipLine(l Line3, from, to float32) (clippedFrom, clippedTo float32, ok bool) {
	height, rate := p.wideDistance(l.Origin), p.Normal.wide().Dot(l.Direction.wide())
	switch _, t := fmath.MeetPlane(l.Origin.wide(), l.Direction.wide(), height, rate); {
	case rate > 0:
		from = max(from, float32(t))
	case rate < 0:
		to = min(to, float32(t))
	case !(height >= 0):
		return 0, 0, false
	}
	if !(from <= to) {
		return 0, 0, false
	}
	return from, to, true
}

// ClipSegment returns the part of the segment from a to b that is inside p, and whether there is
// any. An end that is inside comes back unchanged, and one that is not finite leaves nothing.
func (p Plane) ClipSegment(a, b Vec3) (clippedA, clippedB Vec3, ok bool) {
	switch da, db := p.wideDistance(a), p.wideDistance(b); {
	case !a.IsFinite() || !b.IsFinite():
	case da >= 0 && db >= 0:
		return a, b, true
	case da >= 0 && db < 0:
		return a, crossing(a, b, da, db), true
	case db >= 0 && da < 0:
		return crossing(b, a, db, da), b, true
	}
	return Vec3{}, Vec3{}, false
}

// ClipPolygon appends to dst the part of the convex polygon src that is inside p, by Sutherland
// and Hodgman's method, and returns the result. The slices must not overlap. Clipping adds at most
// one vertex, unless rounding has left src slightly concave where it grazes p.
//
// Vertices that are inside keep their bits and their order. Polygons that share an edge get the
// same new vertex on it, whichever way they run along it, so clipping opens no cracks.
func (p Plane) ClipPolygon(dst, src []Vec3) []Vec3 {
	if len(src) == 0 {
		return dst
	}
	a := src[len(src)-1]
	da := p.wideDistance(a)
	for _, b := range src {
		db := p.wideDistance(b)
		switch {
		case da > 0 && db < 0:
			dst = append(dst, crossing(a, b, da, db))
		case db > 0 && da < 0:
			dst = append(dst, crossing(b, a, db, da))
		}
		if db >= 0 {
			dst = append(dst, b)
		}
		a, da = b, db
	}
	return dst
}

// crossing returns where an edge leaves a plane. It always runs from the inside out, so that the
// edge's direction cannot change its rounding.
func crossing(in, out Vec3, distanceIn, distanceOut float64) Vec3 {
	point, _ := fmath.MeetPlane(in.wide(), out.wide().Sub(in.wide()), distanceIn, distanceOut-distanceIn)
	return point.Narrow()
}
