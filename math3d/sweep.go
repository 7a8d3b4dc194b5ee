package math3d

import (
	"math"

	"github.com/facet/facet/internal/fmath"
)

// Contact is where a moving shape first touches a triangle.
type Contact struct {
	T      float32 // the share of the motion that is free, from 0 to 1
	Point  Vec3    // on the triangle
	Normal Vec3    // of length 1, from the triangle towards the shape
}

// Sweep moves c by motion, and returns its first contact with either face of t. If they overlap
// already, only motion that goes deeper is stopped, at T = 0. So a capsule can always slide along,
// or leave, what it rests on.
func (c Capsule) Sweep(motion Vec3, t Triangle) (Contact, bool) {
	// The gap is a convex function of time, so Newton's method never steps past the contact.
	// It takes a few steps, except at a graze, where each one halves what is left.
	const maxSteps = 64
	if !c.A.IsFinite() || !c.B.IsFinite() || !t.IsFinite() {
		return Contact{}, false
	}
	start, axis, v := c.A.wide(), c.B.wide().Sub(c.A.wide()), motion.wide()
	touching := rounding / 16 * (float64(c.Radius) + v.Len())

	// An axis that starts out through the triangle is pushed to the side that holds its middle.
	normal := t.cross().Normalize()
	if side := normal.Dot(start.Add(axis.Scale(0.5)).Sub(t.A.wide())); side < 0 || side == 0 && normal.Dot(v) < 0 {
		normal = normal.Scale(-1)
	}
	for step, time := 0, 0.0; time <= 1; step++ {
		point, away := t.closestToSegment(start.Add(v.Scale(time)), axis)
		distance := away.Len()
		if distance > touching {
			normal = away.Scale(1 / distance)
		}
		closing, gap := -normal.Dot(v), distance-float64(c.Radius)
		if !(closing > rounding*v.Len()) {
			break
		}
		if gap <= touching || step == maxSteps {
			return Contact{float32(time), point.Narrow(), normal.Narrow()}, true
		}
		time += gap / closing
	}
	return Contact{}, false
}

// ClosestPoints returns a point of t and one of u that are as near each other as any.
func (t Triangle) ClosestPoints(u Triangle) (onT, onU Vec3) {
	// One of the two is on an edge.
	least := math.Inf(1)
	for _, edge := range [...][2]Vec3{{u.A, u.B}, {u.B, u.C}, {u.C, u.A}} {
		if point, away := t.closestToSegment(edge[0].wide(), edge[1].wide().Sub(edge[0].wide())); away.Len() < least {
			onT, onU, least = point.Narrow(), point.Add(away).Narrow(), away.Len()
		}
	}
	for _, edge := range [...][2]Vec3{{t.A, t.B}, {t.B, t.C}, {t.C, t.A}} {
		if point, away := u.closestToSegment(edge[0].wide(), edge[1].wide().Sub(edge[0].wide())); away.Len() < least {
			onU, onT, least = point.Narrow(), point.Add(away).Narrow(), away.Len()
		}
	}
	return onT, onU
}

// closestToSegment returns the point of t nearest to the segment from start along axis, and the
// shortest vector from there to the segment.
func (t Triangle) closestToSegment(start, axis fmath.Vec3) (point, away fmath.Vec3) {
	least := math.Inf(1)
	try := func(s float64) {
		p := start.Add(axis.Scale(s))
		q := t.at(t.closestWeights(p))
		if gap := p.Sub(q); gap.Dot(gap) < least {
			point, away, least = q, gap, gap.Dot(gap)
		}
	}
	// The segment's nearest point is an end, or where it crosses a plane: the triangle's own, or
	// the one through an edge that holds the shortest line between that edge and the segment,
	// or the one through a vertex that is square to the segment.
	try(0)
	if axis == (fmath.Vec3{}) {
		return point, away
	}
	try(1)
	tryCrossing := func(through, normal fmath.Vec3) {
		if _, s := fmath.MeetPlane(start, axis, normal.Dot(start.Sub(through)), normal.Dot(axis)); s > 0 && s < 1 {
			try(s)
		}
	}
	vertices := [3]fmath.Vec3{t.A.wide(), t.B.wide(), t.C.wide()}
	tryCrossing(vertices[0], t.cross())
	for i, vertex := range vertices {
		edge := vertices[(i+1)%3].Sub(vertex)
		tryCrossing(vertex, edge.Cross(axis).Cross(edge))
		tryCrossing(vertex, axis)
	}
	return point, away
}
