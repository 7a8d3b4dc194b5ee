package spatial

import (
	"math"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
)

// tally fails a test whose random cases nearly all had the same answer.
type tally map[bool]int

func (c tally) check(t *testing.T) {
	t.Helper()
	if min(c[true], c[false])*20 <= c[true]+c[false] {
		t.Errorf("the cases are lopsided: %v", c)
	}
}

func TestTriangleOverlapsBox(t *testing.T) {
	unit, all := math3d.Box{Max: v3(1, 1, 1)}, math3d.Box{}.Grow(infinity)
	at := func(z float32) math3d.Triangle { return tri(v3(.2, .2, z), v3(.8, .2, z), v3(.2, .8, z)) }
	simdtest.EachLevel(t, func(t *testing.T) {
		for _, c := range []struct {
			triangle math3d.Triangle
			box      math3d.Box
			want     bool
		}{
			{at(0.5), unit, true},
			{at(1), unit, true},
			{at(1.001), unit, false},
			{tri(v3(2.5, 0, .5), v3(0, 2.5, .5), v3(3, 3, .5)), unit, false},
			{tri(v3(-9, -9, .5), v3(9, -9, .5), v3(0, 9, .5)), unit, true},
			{tri(v3(5, 5, 5), v3(5, 5, 5), v3(5, 5, 5)), unit, false},
			{tri(v3(-3e38, -3e38, .5), v3(3e38, -3e38, .5), v3(0, 3e38, .5)), unit, true},
			{at(1), all, true},
			{at(nan), all, false},
			{at(infinity), all, false},
			{at(1), math3d.EmptyBox(), false},
			{at(1), math3d.Box{Max: v3(1, nan, 1)}, false},
		} {
			if got := TriangleOverlapsBox(c.triangle, c.box, 0); got != c.want {
				t.Errorf("%v and %v overlap: %v", c.triangle, c.box, got)
			}
		}
	})
}

// On a small grid many cases just touch, and the others have gaps that rounding cannot close.
func TestOneBoxAgreesWithExactTests(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d, seen := newDice(), tally{}
		for range trials(40000) {
			triangle, box := d.exactTriangle(8), d.exactBox(8)
			want := box.hullOverlaps(triangle[:]...)
			if box.bruteForceOverlaps(triangle) != want {
				t.Fatalf("%v and %v: brute force and the 13 axes disagree", triangle, box)
			}
			s := float32(math.Ldexp(1, [...]int{d.IntN(200) - 100, d.IntN(60) - 34}[d.IntN(2)]))
			m := math3d.Scaling(v3(s, s, s))
			if TriangleOverlapsBox(triangle.triangle().Transform(m), box.box().Transform(m), 0) != want {
				t.Fatalf("%v and %v at scale %v: want %v", triangle, box, s, want)
			}
			seen[want]++
		}
		seen.check(t)
	})
}

// Here products are rounded, and each box is the least or greatest that gives its answer.
func TestRoundingOnlyAddsOverlaps(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d := newDice()
		for range trials(3000) {
			triangle, center := d.exactTriangle(1<<16), d.point(1<<16)
			box := exactBox{center, center}
			for step := int64(1 << 16); step > 0; step /= 2 {
				if wider := box.grow(step); !wider.hullOverlaps(triangle[:]...) {
					box = wider
				}
			}
			if !TriangleOverlapsBox(triangle.triangle(), box.grow(1).box(), 0) ||
				TriangleOverlapsBox(triangle.triangle(), box.grow(-1).box(), 0) {
				t.Fatalf("%v first touches a box just larger than %v", triangle, box)
			}
		}
	})
}

// distance finds the gap between two convex shapes by projecting onto each in turn.
func distance(t math3d.Triangle, box math3d.Box) float32 {
	p := t.A
	for range 300 {
		p, _ = t.ClosestPoint(box.ClosestPoint(p))
	}
	return box.ClosestPoint(p).Sub(p).Len()
}

func TestMarginIsADistance(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d, seen, guarded := newDice(), tally{}, &simdtest.Guarded[math3d.Triangle](t, 1)[0]
		for range trials(2000) {
			exact, box, margin := d.exactTriangle(16), d.exactBox(8), d.Int64N(4)
			triangle := exact.triangle()
			*guarded = triangle
			if judgeWithMargin(guarded, new(box.box()), float32(margin)) != judgeWithMarginLanes(&triangle, new(box.box()), float32(margin)) {
				t.Fatalf("for %v and %v, the kernel differs from its source", triangle, box)
			}
			if gap := distance(triangle, box.box()); !TriangleOverlapsBox(triangle, box.box(), gap) {
				t.Fatalf("%v and %v are not within their distance of %v", triangle, box, gap)
			}
			got := TriangleOverlapsBox(triangle, box.box(), float32(margin))
			if got && !box.grow(margin).hullOverlaps(exact[:]...) {
				t.Fatalf("%v is not within %v of %v", triangle, margin, box)
			}
			seen[got]++
		}
		seen.check(t)

		// The gap to the box's edge is √2, though a box grown by 1 would touch.
		diagonal, box := tri(v3(4, 0, .5), v3(0, 4, .5), v3(9, 9, .5)), math3d.Box{Max: v3(1, 1, 1)}
		if TriangleOverlapsBox(diagonal, box, 1.41) || !TriangleOverlapsBox(diagonal, box, 1.42) || !TriangleOverlapsBox(diagonal, box, infinity) {
			t.Error("the margin is not measured square to an edge")
		}
	})
}

// childMasks runs the eight-lane test on triangles that overlap cell, in guarded memory.
func childMasks(t *testing.T, cell math3d.Box, treeSize float32, mesh []math3d.Triangle) []uint8 {
	n := len(mesh)
	s, triangles, normals := &simdtest.Guarded[split](t, 1)[0], simdtest.Guarded[math3d.Triangle](t, n), simdtest.Guarded[math3d.Vec3](t, n)
	members, masks := simdtest.Guarded[uint32](t, n), simdtest.Guarded[uint8](t, n)
	for i := range mesh {
		triangles[i], normals[i], members[i] = mesh[i], planeNormal(&mesh[i]), uint32(i)
	}
	s.start(cell, treeSize)
	classify(s, triangles, normals, members, masks)
	return masks
}

// The cell's middle lies between the grid's points, since what only touches it gets one side alone.
func TestEightChildrenAgreeWithExactTests(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d, seen, cell := newDice(), tally{}, exactBox{{-4, -6, -8}, {6, 8, 6}}
		middle := point{1, 1, -1}
		var exact []exactTriangle
		var mesh []math3d.Triangle
		for len(mesh) < trials(5000) {
			triangle := d.exactTriangle(8)
			for i, p := range triangle {
				triangle[i] = point{2 * p.x, 2 * p.y, 2 * p.z}
			}
			if cell.hullOverlaps(triangle[:]...) {
				exact, mesh = append(exact, triangle), append(mesh, triangle.triangle())
			}
		}
		for i, mask := range childMasks(t, cell.box(), 64, mesh) {
			for child := range eight {
				box := exactBox{exactBox{cell[0], middle}.corner(child), exactBox{middle, cell[1]}.corner(child)}
				got := mask>>child&1 != 0
				if got != box.hullOverlaps(exact[i][:]...) || got != box.bruteForceOverlaps(exact[i]) {
					t.Fatalf("%v overlaps %v: %v", exact[i], box, got)
				}
				seen[got]++
			}
		}
		seen.check(t)
	})
}

func TestSliversOverlapABoxOnTheirEdge(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		d := newDice()
		for i := range trials(10000) {
			a, b, width := d.vec(), d.vec(), [...]float32{1e-5, 1e-6, 1e-7, 1e-8, 0}[i%5]
			sliver, center := tri(a, b, a.Lerp(b, d.share()).Add(d.vec().Scale(width))), a.Lerp(b, d.share())
			box := math3d.Box{Min: center, Max: center}.Grow(0.01)
			if !TriangleOverlapsBox(sliver, box, 0) {
				t.Fatalf("%v misses %v", sliver, box)
			}
			cell := math3d.Box{Min: box.Min, Max: box.Max.Add(box.Size())}
			if i < 1000 && childMasks(t, cell, 2, []math3d.Triangle{sliver})[0]&1 == 0 {
				t.Fatalf("%v misses the first child of %v", sliver, cell)
			}
		}
	})
}

func TestConvexAgreesWithExactTests(t *testing.T) {
	d, seen, beyondFaces := newDice(), tally{}, 0
	for range trials(2000) {
		corners := []point{d.point(8), d.point(8), d.point(8), d.point(8)}
		var faces []math3d.Plane
		for i, apex := range corners {
			a, b, c := corners[(i+1)%4], corners[(i+2)%4], corners[(i+3)%4]
			face := math3d.PlaneAt(a.vec(), b.sub(a).cross(c.sub(a)).vec())
			if height := face.Distance(apex.vec()); height > 0 {
				faces = append(faces, face)
			} else if height < 0 {
				faces = append(faces, face.Flip())
			}
		}
		if faces == nil {
			continue
		}
		tetrahedron, facesAlone := NewConvex(faces...), math3d.Frustum{faces[0], faces[1], faces[2], faces[3]}
		for range 10 {
			box := d.exactBox(8)
			want := box.hullOverlaps(corners...)
			if tetrahedron.OverlapsBox(box.box()) != want {
				t.Fatalf("%v and %v: want %v", corners, box, want)
			}
			if seen[want]++; !want && !facesAlone.ExcludesBox(box.box()) {
				beyondFaces++
			}
		}
	}
	if seen.check(t); beyondFaces == 0 {
		t.Error("no case needed more than the faces")
	}
}

// A frustum overlaps a box if it clips something from the box's surface, or lies within the box.
func TestFrustaAgreeWithClipping(t *testing.T) {
	d, seen := newDice(), tally{}
	for i := range trials(1500) {
		clipFromView := [...]math3d.Mat4{
			math3d.Perspective(0.5, 2, 0.1, 2), math3d.Perspective(0.5, 2, 0.1, infinity), math3d.Orthographic(1, 0.5, 0, 2),
		}[i%3]
		turn := math3d.AxisAngle(d.vec(), float32(i%4)) // none, at times
		f := math3d.NewFrustum(clipFromView.Mul(math3d.Rotation(turn)))
		convex, inside := NewConvex(f[:]...), turn.Inverse().Rotate(v3(0, 0, -1))
		overlaps := func(box math3d.Box) bool {
			found := box.Contains(inside)
			for j := range 3 * 8 {
				corner, axis := j/3, j%3
				halfFace := []math3d.Vec3{box.Corner(corner), box.Corner(corner ^ 1<<axis), box.Corner(corner ^ 1<<((axis+1)%3))}
				found = found || len(f.ClipPolygon(nil, halfFace)) > 0
			}
			return found
		}
		for range 10 {
			box := math3d.EmptyBox().Extend(d.vec().Scale(2)).Extend(d.vec().Scale(2))
			got := convex.OverlapsBox(box)
			if got != overlaps(box) && got != overlaps(box.Grow(1e-5)) {
				t.Fatalf("%v and %v overlap: %v", f, box, got)
			}
			seen[got]++
		}
	}
	seen.check(t)
}

func TestConvexAgainstTriangles(t *testing.T) {
	d, seen := newDice(), tally{}
	for range trials(5000) {
		triangle, box := d.exactTriangle(1<<12), d.exactBox(1<<12)
		var faces []math3d.Plane
		for _, axis := range []math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			faces = append(faces, math3d.PlaneAt(box[0].vec(), axis), math3d.PlaneAt(box[1].vec(), axis.Neg()))
		}
		want := box.hullOverlaps(triangle[:]...)
		if NewConvex(faces...).OverlapsTriangle(triangle.triangle()) != want {
			t.Fatalf("%v and %v: want %v", triangle, box, want)
		}
		seen[want]++
	}
	seen.check(t)
}
