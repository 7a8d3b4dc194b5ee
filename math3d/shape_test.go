package math3d

import "testing"

func TestBox(t *testing.T) {
	b, empty := EmptyBox().Extend(V3(1, 4, 3)).Extend(V3(3, 0, 9)), EmptyBox()
	equal(t, "boxes",
		[...]Box{b, b.Union(empty), b.Union(Box{}), b.Grow(1), empty.Transform(Identity()), Sphere{b.Min, 1}.Bounds(), Capsule{b.Max, b.Min, 1}.Bounds()},
		[...]Box{{V3(1, 0, 3), V3(3, 4, 9)}, b, {Max: b.Max}, {V3(0, -1, 2), V3(4, 5, 10)}, empty, {V3(0, -1, 2), V3(2, 1, 4)}, b.Grow(1)})
	equal(t, "points",
		[...]Vec3{b.Center(), b.Size(), b.Corner(5), b.ClosestPoint(V3(0, 2, 10)), empty.Center(), empty.Size()},
		[...]Vec3{{2, 2, 6}, {2, 4, 6}, {3, 0, 9}, {1, 2, 9}, {}, {}})
	equal(t, "truths",
		[...]bool{b.Contains(b.Max), b.Overlaps(Box{b.Max, V3(9, 9, 9)}), empty.IsEmpty(), Box{Max: V3(nan, 0, 0)}.IsEmpty(), Sphere{Radius: 5}.Contains(V3(3, 4, 0))},
		[...]bool{true, true, true, true, true})
	equal(t, "falsehoods",
		[...]bool{b.Contains(Vec3{}), b.Overlaps(Box{}), Box{}.Grow(inf).Overlaps(empty), Box{}.IsEmpty(), Sphere{Radius: 5}.Contains(V3(3, 4, 0.1))},
		[5]bool{})
}

func TestTransformedBoxIsThatOfItsCorners(t *testing.T) {
	d := newDice()
	for range 1000 {
		b, m, want := d.box(), d.affine(), EmptyBox()
		for i := range 8 {
			want = want.Extend(m.Point(b.Corner(i)))
		}
		equal(t, "bounds", b.Transform(m), want)
	}
}

func TestTriangle(t *testing.T) {
	for _, s := range scales {
		face := Triangle{V3(0, 0, s), V3(4*s, 0, s), V3(0, 2*s, s)}
		equal(t, "results",
			[...]any{face.Normal(), face.Area(), face.Bounds(), face.At(V3(0.25, 0.25, 0.5)), face.IsFinite()},
			[...]any{V3(0, 0, 1), 4 * s * s, Box{V3(0, 0, s), V3(4*s, 2*s, s)}, V3(s, s, s), true})
	}
	equal(t, "normal of a segment", Triangle{C: V3(1, 2, 3)}.Normal(), Vec3{})
}

// A point of a convex set is the nearest to p if and only if no vertex lies beyond it, towards p.
func TestTriangleClosestPoint(t *testing.T) {
	d := newDice()
	for i := range 4000 {
		face, p := d.triangle(), d.vec()
		switch i % 8 {
		case 0:
			face.C = face.A.Lerp(face.B, 2*d.number())
		case 1:
			face.B = face.A
		case 2:
			face.B, face.C = face.A, face.A
		}
		point, w := face.ClosestPoint(p)
		near(t, "point of the weights", face.At(w), point)
		about(t, "sum of the weights' sizes", w.Abs().Dot(V3(1, 1, 1)), 1)
		for _, vertex := range []Vec3{face.A, face.B, face.C} {
			about(t, "a vertex's lead", max(vertex.Sub(point).Dot(p.Sub(point)), 0), 0)
		}
	}
}

// gapTo finds how far c is from a triangle by ternary search, since distance is convex along its axis.
func (c Capsule) gapTo(face Triangle) float32 {
	distance := func(s float32) float32 {
		p := c.A.Lerp(c.B, s)
		point, _ := face.ClosestPoint(p)
		return point.Sub(p).Len()
	}
	lo, hi := float32(0), float32(1)
	for range 35 {
		if third := (hi - lo) / 3; distance(lo+third) < distance(hi-third) {
			hi -= third
		} else {
			lo += third
		}
	}
	return distance(lo) - c.Radius
}

func TestSweepStopsAtTheFirstContact(t *testing.T) {
	d, contacts := newDice(), 0
	for i := range 400 {
		face, c := d.triangle(), Capsule{d.vec().Add(V3(0, 3, 0)), d.vec().Add(V3(0, 3, 0)), abs(d.number()) / 2}
		if i%4 == 0 {
			c.B = c.A
		}
		motion := d.vec().Add(V3(0, -4, 0))
		gapAt := func(time float32) float32 {
			return Capsule{c.A.Add(motion.Scale(time)), c.B.Add(motion.Scale(time)), c.Radius}.gapTo(face)
		}
		free := float32(1)
		if contact, ok := c.Sweep(motion, face); ok {
			contacts, free = contacts+1, contact.T
			about(t, "gap at the contact", gapAt(free), 0)
			axis := Line3Through(c.A, c.B)
			onAxis := contact.Point.Add(contact.Normal.Scale(c.Radius)).Sub(motion.Scale(free))
			near(t, "where the normal leads", onAxis, axis.At(axis.ClosestToPoint(onAxis)))
		}
		for step := range 16 {
			about(t, "depth on the way", min(gapAt(free*float32(step)/15), 0), 0)
		}
	}
	equal(t, "enough sweeps made contact", contacts > 50, true)
}

func TestSweepFromRestStopsOnlyMotionThatGoesDeeper(t *testing.T) {
	floor := Triangle{V3(-9, 0, 9), V3(9, 0, 9), V3(0, 0, -9)}
	for _, height := range []float32{0.5, 0.25, -0.25} {
		c := Capsule{V3(0, height, 0), V3(0, 2, 0), 0.5}
		for motion, stopped := range map[Vec3]bool{{X: 1}: false, {Y: 1}: false, {}: false, {X: 1, Y: -0.1}: true, {X: nan}: false} {
			contact, ok := c.Sweep(motion, floor)
			equal(t, "stopped", ok, stopped)
			if ok {
				equal(t, "contact", [...]any{contact.T, contact.Normal}, [...]any{float32(0), V3(0, 1, 0)})
			}
		}
	}
}
