package math3d

import "github.com/facet/facet/internal/fmath"

// Triangle is three vertices, counter-clockwise when seen from the front.
type Triangle struct{ A, B, C Vec3 }

// Bounds returns the least box that holds t.
func (t Triangle) Bounds() Box { return Box{t.A.Min(t.B).Min(t.C), t.A.Max(t.B).Max(t.C)} }

// IsFinite reports whether no coordinate is infinite or NaN.
func (t Triangle) IsFinite() bool { return t.A.IsFinite() && t.B.IsFinite() && t.C.IsFinite() }

// Transform returns t with each vertex transformed by m.
func (t Triangle) Transform(m Mat4) Triangle {
	return Triangle{m.Point(t.A), m.Point(t.B), m.Point(t.C)}
}

// cross is normal to t and twice its area long. In float32 a sliver's would be noise.
func (t Triangle) cross() fmath.Vec3 {
	a := t.A.wide()
	return t.B.wide().Sub(a).Cross(t.C.wide().Sub(a))
}

// Normal returns the unit normal of t's front, or zero if t has no area.
func (t Triangle) Normal() Vec3 { return t.cross().Normalize().Narrow() }

// Area returns the area of t.
func (t Triangle) Area() float32 { return float32(t.cross().Len() / 2) }

// At returns the point whose barycentric coordinates, the weights of A, B and C, are given.
func (t Triangle) At(barycentric Vec3) Vec3 { return t.at(barycentric.wide()).Narrow() }

func (t Triangle) at(w fmath.Vec3) fmath.Vec3 {
	a := t.A.wide()
	return a.Add(t.B.wide().Sub(a).Scale(w.Y)).Add(t.C.wide().Sub(a).Scale(w.Z))
}

// ClosestPoint returns the point of t nearest to p, and its barycentric coordinates.
func (t Triangle) ClosestPoint(p Vec3) (point, barycentric Vec3) {
	w := t.closestWeights(p.wide())
	return t.at(w).Narrow(), w.Narrow()
}

func (t Triangle) closestWeights(p fmath.Vec3) fmath.Vec3 {
	n := t.cross()
	a, b, c := t.A.wide().Sub(p), t.B.wide().Sub(p), t.C.wide().Sub(p)
	ab, bc, ca := t.B.wide().Sub(t.A.wide()), t.C.wide().Sub(t.B.wide()), t.A.wide().Sub(t.C.wide())
	w := fmath.Vec3{X: n.Dot(b.Cross(bc)), Y: n.Dot(c.Cross(ca)), Z: n.Dot(a.Cross(ab))}
	if w.X > 0 && w.Y > 0 && w.Z > 0 {
		return w.Scale(1 / (w.X + w.Y + w.Z))
	}
	s, least := nearestOnEdge(a, ab)
	w = fmath.Vec3{X: 1 - s, Y: s}
	if s, distance := nearestOnEdge(b, bc); distance < least {
		w, least = fmath.Vec3{Y: 1 - s, Z: s}, distance
	}
	if s, distance := nearestOnEdge(c, ca); distance < least {
		w = fmath.Vec3{Z: 1 - s, X: s}
	}
	return w
}

// nearestOnEdge returns the s in [0, 1] that makes start + s·edge shortest, and its squared length.
func nearestOnEdge(start, edge fmath.Vec3) (s, squared float64) {
	if along := -start.Dot(edge); along > 0 {
		s = min(along/edge.Dot(edge), 1)
	}
	nearest := start.Add(edge.Scale(s))
	return s, nearest.Dot(nearest)
}
