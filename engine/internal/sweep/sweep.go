// Package sweep finds when a moving capsule first touches a triangle, by conservative advancement
// (Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems", 1996).
package sweep

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
)

type vec = fmath.Vec3

// A Touch is the first contact of a sweep.
type Touch struct {
	// Fraction is how much of the motion comes before it.
	Fraction float32
	// Point is on the triangle, and Normal points from it to the capsule's axis.
	Point, Normal math3d.Vec3
	// Depth is how far the capsule was into the triangle before it moved.
	Depth float32
}

// Capsule moves c by motion until it touches t. A capsule that starts in contact is stopped only if
// it would go deeper.
//
// The gap between two convex shapes is a convex function of the time, so Newton's method approaches
// its first zero from before, and never passes it.
func Capsule(c math3d.Capsule, motion math3d.Vec3, t math3d.Triangle) (Touch, bool) {
	origin := fmath.Widen(c.A)
	axis, move, radius := fmath.Widen(c.B).Sub(origin), fmath.Widen(motion), float64(c.Radius)
	corners := [3]vec{fmath.Widen(t.A).Sub(origin), fmath.Widen(t.B).Sub(origin), fmath.Widen(t.C).Sub(origin)}
	face := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0])).Normalize()
	tolerance := float64(1e-9 * (radius + move.Len()))

	// Where the axis itself meets the triangle, the way out is to the side that its middle is on.
	normal := face
	if side := axis.Scale(0.5).Sub(corners[0]).Dot(face); side < 0 || side == 0 && move.Dot(face) > 0 {
		normal = face.Scale(-1)
	}
	const maxSteps = 64 // a grazing path halves its error with each step, and others do better
	for step, fraction := 0, 0.0; fraction <= 1; step++ {
		onAxis, onTriangle := closest(move.Scale(fraction), axis, &corners, face)
		apart := onAxis.Sub(onTriangle)
		distance := apart.Len()
		if distance > tolerance {
			normal = apart.Scale(1 / distance)
		}
		closing, gap := -normal.Dot(move), distance-radius
		if !(closing > tolerance) {
			break
		}
		if gap <= tolerance || step == maxSteps {
			return Touch{float32(fraction), onTriangle.Add(origin).Narrow(), normal.Narrow(), float32(max(-gap, 0))}, true
		}
		fraction += gap / closing
	}
	return Touch{}, false
}

// closest returns the nearest points of a segment and of a triangle with the unit normal face.
func closest(start, axis vec, corners *[3]vec, face vec) (onAxis, onTriangle vec) {
	least := math.Inf(1)
	consider := func(a, b vec) {
		if d := a.Sub(b); d.Dot(d) < least {
			least, onAxis, onTriangle = d.Dot(d), a, b
		}
	}
	height := start.Sub(corners[0]).Dot(face)
	for _, s := range [...]float64{0, 1, share(-height, axis.Dot(face))} {
		p := start.Add(axis.Scale(s))
		if below := p.Sub(face.Scale(p.Sub(corners[0]).Dot(face))); holds(corners, face, below) {
			consider(p, below)
		}
	}
	for i, corner := range corners {
		consider(closestOnSegments(start, axis, corner, corners[(i+1)%3].Sub(corner)))
	}
	return onAxis, onTriangle
}

// holds reports whether a point of the triangle's plane is strictly inside it.
func holds(corners *[3]vec, face, p vec) bool {
	for i, corner := range corners {
		if !(corners[(i+1)%3].Sub(corner).Cross(p.Sub(corner)).Dot(face) > 0) {
			return false
		}
	}
	return true
}

// closestOnSegments returns the nearest points of the segments from p along u and from q along v.
func closestOnSegments(p, u, q, v vec) (onFirst, onSecond vec) {
	across := u.Cross(v)
	onFirst = p.Add(u.Scale(share(q.Sub(p).Cross(v).Dot(across), across.Dot(across))))
	onSecond = q.Add(v.Scale(share(onFirst.Sub(q).Dot(v), v.Dot(v))))
	return p.Add(u.Scale(share(onSecond.Sub(p).Dot(u), u.Dot(u)))), onSecond
}

// share returns part/whole within [0, 1], and 0 if the whole is nothing.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return min(max(part/whole, 0), 1)
}
