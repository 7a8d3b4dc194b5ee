package math3d

import (
	"fmt"
	"testing"
)

func TestLine2Intersect(t *testing.T) {
	for _, c := range []struct {
		name          string
		from, to, hit Vec2 // the other line runs from (0, 0) to (4, 4)
		tl, tm        float32
		meeting       Meeting
	}{
		{"within both", V2(0, 2), V2(2, 0), V2(1, 1), 0.25, 0.5, Crossing},
		{"end to end", V2(4, 4), V2(5, 0), V2(4, 4), 1, 0, Crossing},
		{"past the first", V2(5, 7), V2(7, 5), V2(6, 6), 1.5, 0.5, CrossingOutside},
		{"before the second", V2(3, 1), V2(4, 0), V2(2, 2), 0.5, -1, CrossingOutside},
		{name: "parallel", from: V2(1, 0), to: V2(3, 2), meeting: Parallel},
		{name: "collinear", from: V2(9, 9), to: V2(7, 7), meeting: Coincident},
		{name: "a point on the line", from: V2(9, 9), to: V2(9, 9), meeting: Coincident},
		{name: "a point off the line", from: V2(1, 0), to: V2(1, 0), meeting: Parallel},
	} {
		for _, s := range scales {
			l, m := Line2Through(Vec2{}, V2(4*s, 4*s)), Line2Through(c.from.Scale(s), c.to.Scale(s))
			point, tl, tm, meeting := l.Intersect(m)
			equal(t, fmt.Sprint(c.name, " at scale ", s), [...]any{point, tl, tm, meeting}, [...]any{c.hit.Scale(s), c.tl, c.tm, c.meeting})
			if meeting == Crossing {
				equal(t, "the point on each line", [2]Vec2{l.At(tl), m.At(tm)}, [2]Vec2{point, point})
			}
		}
	}
}

func TestRoundingDoesNotMakeLinesCross(t *testing.T) {
	d := newDice()
	for range 1000 {
		l := Line2{V2(d.number(), d.number()), V2(d.number(), d.number())}
		_, _, _, meeting := l.Intersect(Line2{l.At(d.number()), l.Direction.Scale(0.3)})
		equal(t, "a line and its rounded copy", meeting, Coincident)
	}
}

func TestClosestPointsOfLines(t *testing.T) {
	d := newDice()
	for range 500 {
		l, m, p := Line3{d.vec(), d.vec()}, Line3Through(d.vec(), d.vec()), d.vec()
		about(t, "lean of the way to a point", l.At(l.ClosestToPoint(p)).Sub(p).Dot(l.Direction), 0)
		tl, tm, unique := l.ClosestToLine(m)
		gap := l.At(tl).Sub(m.At(tm))
		near(t, "lean of the way between lines", V3(gap.Dot(l.Direction), gap.Dot(m.Direction), 0), Vec3{})
		equal(t, "unique", unique, true)
	}
	x := Line3{Direction: V3(2, 0, 0)}
	for _, m := range []Line3{{V3(3, 1, 0), V3(-1, 0, 0)}, {Origin: V3(3, 1, 0)}} {
		tl, tm, unique := x.ClosestToLine(m)
		equal(t, "gap", m.At(tm).Sub(x.At(tl)), V3(0, 1, 0))
		equal(t, "unique", unique, false)
	}
	equal(t, "parameter on a point", Line3{}.ClosestToPoint(V3(1, 2, 3)), 0)
}

func TestPlaneForms(t *testing.T) {
	p := PlaneAt(V3(1, 2, 3), V3(0, 0, 2))
	equal(t, "general form", p, Plane{V3(0, 0, 2), -6})
	equal(t, "normalized", p.Normalize(), Plane{V3(0, 0, 1), -3})
	equal(t, "point", p.Point(), V3(0, 0, 3))
	equal(t, "closest point", p.ClosestPoint(V3(5, 6, 7)), V3(5, 6, 3))
	equal(t, "distances", V3(p.Distance(V3(0, 0, 4)), p.Distance(V3(9, 9, 3)), p.Flip().Distance(V3(0, 0, 4))), V3(2, 0, -2))
	for _, s := range scales {
		through, ok := PlaneThrough(V3(0, 0, s), V3(s, 0, s), V3(0, s, s))
		equal(t, "plane of three points", [...]any{through, ok}, [...]any{Plane{V3(0, 0, 1), -s}, true})
		_, ok = PlaneThrough(Vec3{}, V3(s, s, s), V3(3*s, 3*s, 3*s))
		equal(t, "a plane of collinear points", ok, false)
	}
}

func TestPlaneIntersectLine(t *testing.T) {
	for _, c := range []struct {
		from, to, hit Vec3 // the plane is z = 2
		t             float32
		meeting       Meeting
	}{
		{V3(0, 0, 1), V3(4, 0, 5), V3(1, 0, 2), 0.25, Crossing},
		{V3(0, 0, 5), V3(1, 1, 2), V3(1, 1, 2), 1, Crossing},
		{V3(0, 0, 0), V3(1, 0, 1), V3(2, 0, 2), 2, CrossingOutside},
		{V3(0, 0, 3), V3(1, 0, 4), V3(-1, 0, 2), -1, CrossingOutside},
		{from: V3(0, 0, 3), to: V3(1, 1, 3), meeting: Parallel},
		{from: V3(0, 0, 2), to: V3(1, 1, 2), meeting: Coincident},
	} {
		for _, s := range scales {
			p, l := PlaneAt(V3(s, s, 2*s), V3(0, 0, 3)), Line3Through(c.from.Scale(s), c.to.Scale(s))
			point, at, meeting := p.IntersectLine(l)
			equal(t, fmt.Sprint(l), [...]any{point, at, meeting}, [...]any{c.hit.Scale(s), c.t, c.meeting})
			at, ok := Ray(l).IntersectPlane(p)
			equal(t, "as a ray", [...]any{at, ok}, [...]any{max(c.t, 0), c.t > 0})
		}
	}
	_, ok := Ray{V3(0, 0, nan), V3(0, 0, 1)}.IntersectPlane(Plane{Normal: V3(0, 0, 1)})
	equal(t, "a hit from nowhere", ok, false)
}

func TestPlaneIntersectPlane(t *testing.T) {
	d := newDice()
	for range 500 {
		shared := d.vec()
		p, q := PlaneAt(shared, d.vec()), PlaneAt(shared, d.vec())
		line, meeting := p.IntersectPlane(q)
		equal(t, "meeting", meeting, Crossing)
		near(t, "the shared point", line.At(line.ClosestToPoint(shared)), shared)
		near(t, "direction", line.Direction, p.Normal.Cross(q.Normal).Normalize())

		_, meeting = p.IntersectPlane(p.Normalize().Flip())
		equal(t, "a plane and its rounded copy", meeting, Coincident)
		_, meeting = p.IntersectPlane(Plane{p.Normal, p.D + 1e-4})
		equal(t, "a plane and its neighbor", meeting, Parallel)
	}
}

func TestTransformedPlanesAndRaysMeetAtTheSameT(t *testing.T) {
	d := newDice()
	for range 500 {
		m, ray := d.affine(), Ray{d.vec(), d.vec()}
		placed := ray.Transform(m)
		at, _ := ray.IntersectPlane(PlaneAt(placed.At(2), placed.Direction).Preimage(m))
		about(t, "t", at, 2)
	}
}

func TestRayIntersectBox(t *testing.T) {
	box := Box{Max: V3(1, 1, 1)}
	for _, c := range []struct {
		ray         Ray
		enter, exit float32
		ok          bool
	}{
		{Ray{V3(-1, 0.5, 0.5), V3(2, 0, 0)}, 0.5, 1, true},
		{Ray{V3(0.5, 0.5, 0.5), V3(0, 0, -1)}, 0, 0.5, true},
		{Ray{V3(0, 1, 5), V3(0, 0, 1).Neg()}, 4, 5, true}, // along an edge, with negative zeros
		{Ray{V3(-1, 1, 0), V3(1, -1, 0)}, 1, 1, true},     // through a corner
		{ray: Ray{V3(2, 0.5, 0.5), V3(1, 0, 0)}},
		{ray: Ray{V3(-1, 2, 0.5), V3(1, 0, 0)}},
		{ray: Ray{V3(nan, 0.5, 0.5), V3(1, 0, 0)}},
	} {
		enter, exit, ok := c.ray.IntersectBox(box)
		equal(t, fmt.Sprint(c.ray), [...]any{enter, exit, ok}, [...]any{c.enter, c.exit, c.ok})
	}
	_, _, ok := Ray{Direction: V3(1, 1, 1)}.IntersectBox(EmptyBox())
	equal(t, "a hit on the empty box", ok, false)
}
