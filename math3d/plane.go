package math3d

import (
	"math"

	"github.com/facet/facet/internal/fmath"
)

// Plane is the points p where Normal·p + D = 0. In the general form ax + by + cz + d = 0,
// Normal is (a, b, c) and D is d. Its inside is the normal's side, and the plane itself.
type Plane struct {
	Normal Vec3
	D      float32
}

// PlaneAt returns the plane through point with the given normal, whose length it keeps.
func PlaneAt(point, normal Vec3) Plane {
	return Plane{normal, float32(-normal.wide().Dot(point.wide()))}
}

// PlaneThrough returns the plane of three points, with a unit normal on the side from which they
// run counter-clockwise. It reports false if they lie on one line.
func PlaneThrough(a, b, c Vec3) (Plane, bool) {
	normal := Triangle{a, b, c}.Normal()
	return PlaneAt(a, normal), normal != Vec3{}
}

// Point returns the point of p nearest to the origin. With Normal, it is p's point-normal form.
func (p Plane) Point() Vec3 { return p.ClosestPoint(Vec3{}) }

// Normalize returns the same plane with a normal of length 1. A zero normal stays as it is.
func (p Plane) Normalize() Plane { return unitPlane(p.Normal.wide(), float64(p.D)) }

func unitPlane(normal fmath.Vec3, d float64) Plane {
	if length := normal.Len(); length > 0 {
		normal, d = normal.Scale(1/length), d/length
	}
	return Plane{normal.Narrow(), float32(d)}
}

// Flip returns the same plane with its sides swapped.
func (p Plane) Flip() Plane { return Plane{p.Normal.Neg(), -p.D} }

// Distance returns how far point is from p, in lengths of the normal. It is positive inside.
func (p Plane) Distance(point Vec3) float32 { return p.Normal.Dot(point) + p.D }

func (p Plane) wideDistance(point Vec3) float64 {
	return p.Normal.wide().Dot(point.wide()) + float64(p.D)
}

// ClosestPoint returns the point of p nearest to point.
func (p Plane) ClosestPoint(point Vec3) Vec3 {
	n := p.Normal.wide()
	return point.wide().Sub(n.Scale(p.wideDistance(point) / n.Dot(n))).Narrow()
}

// Preimage returns the plane, normalized, that the affine transform m takes to p. So a plane in
// the world comes into a model's space by p.Preimage(worldFromModel), with no inverse.
func (p Plane) Preimage(m Mat4) Plane {
	n := p.Normal.wide()
	normal := fmath.Vec3{X: n.Dot(m.column(0)), Y: n.Dot(m.column(1)), Z: n.Dot(m.column(2))}
	return unitPlane(normal, n.Dot(m.column(3))+float64(p.D))
}

// IntersectLine returns where l crosses p, and the point's parameter. These are zero if l is
// [Parallel] to p, or lies in it and so is [Coincident].
func (p Plane) IntersectLine(l Line3) (point Vec3, t float32, meeting Meeting) {
	n, v := p.Normal.wide(), l.Direction.wide()
	if rate := n.Dot(v); math.Abs(rate) > rounding*n.Len()*v.Len() {
		at, s := fmath.MeetPlane(l.Origin.wide(), v, p.wideDistance(l.Origin), rate)
		return at.Narrow(), float32(s), crossingAt(float32(s))
	}
	return Vec3{}, 0, p.parallelThrough(l.Origin)
}

// parallelThrough returns how p meets something parallel to it that passes through point.
func (p Plane) parallelThrough(point Vec3) Meeting {
	size := p.Normal.Abs().wide().Dot(point.Abs().wide()) + float64(abs(p.D))
	if math.Abs(p.wideDistance(point)) <= rounding*size {
		return Coincident
	}
	return Parallel
}

// IntersectPlane returns the line in which p and q meet, with a direction of length 1. It is zero
// if they are [Parallel] or [Coincident].
func (p Plane) IntersectPlane(q Plane) (Line3, Meeting) {
	m, n := p.Normal.wide(), q.Normal.wide()
	if areParallel(m, n) {
		return Line3{}, p.parallelThrough(q.Point())
	}
	v := m.Cross(n)
	origin := m.Scale(float64(q.D)).Sub(n.Scale(float64(p.D))).Cross(v).Scale(1 / v.Dot(v))
	return Line3{origin.Narrow(), v.Normalize().Narrow()}, Crossing
}
