package spatial

// The separating-axis test of a triangle and a box has 13 axes (Akenine-Möller, "Fast 3D
// Triangle-Box Overlap Testing"). They fold into three steps, each of which may find a gap:
//
//  1. between the triangle's own box and the box;
//  2. between the triangle's plane and the box;
//  3. outside an edge, in the views along X, Y and Z.
//
// This file has the test for one box, and split.go has it for a node's eight children.

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// padding widens a box, relative to the size of the numbers in a test, by more than the test's
// rounding can add up to: sixteen roundings of a float32.
const padding = 0x1p-20

// TriangleOverlapsBox reports whether t and box share a point, or come within margin of it.
//
// It is true whenever their distance is at most margin, so touching counts. It is false whenever
// their distance is over √3·margin plus a few millionths of their size. A triangle that is not
// finite overlaps nothing.
func TriangleOverlapsBox(t math3d.Triangle, box math3d.Box, margin float32) bool {
	margin = lanes.Max(margin, 0)
	bounds := t.Bounds()
	reach := bounds.Grow(margin)
	if !reach.Overlaps(box) || !t.IsFinite() { // step 1
		return false
	}
	// Only this part of the box can matter, and it is finite.
	lo, hi := fmath.Widen(box.Min.Max(reach.Min)), fmath.Widen(box.Max.Min(reach.Max))
	center := lo.Add(hi).Scale(0.5)
	scale := 1 / (fmath.Widen(bounds.Max).Sub(fmath.Widen(bounds.Min)).Len() + float64(margin) + 0x1p-200)
	toCenter := func(p math3d.Vec3) math3d.Vec3 { return center.Sub(fmath.Widen(p)).Scale(scale).Narrow() }
	half := math3d.Vec3(hi.Sub(center).Scale(scale).Narrow()).Add(math3d.V3(padding, padding, padding))
	margin = float32(float64(margin) * scale)

	a, normal := toCenter(t.A), planeNormal(&t)
	if planeGap(normal, a, half) > margin { // step 2
		return false
	}
	test := edgeTest{margin: margin}
	test.toCenter[0].set(a)
	test.toCenter[1].set(toCenter(t.B))
	test.toCenter[2].set(toCenter(t.C))
	test.normal.set(normal)
	test.half.set(half)
	return !edgesSeparate(&test) // step 3
}

// planeNormal returns t's unit normal, worked out in float64. Where even that leaves only noise,
// t is as good as a segment, which needs no step 2: the result is then zeros with their signs.
func planeNormal(t *math3d.Triangle) math3d.Vec3 {
	a := fmath.Widen(t.A)
	ab, ac := fmath.Widen(t.B).Sub(a), fmath.Widen(t.C).Sub(a)
	n, scale := ab.Cross(ac), 0.0
	if squared := n.Dot(n); squared > 0x1p-56*ab.Dot(ab)*ac.Dot(ac) {
		scale = 1 / math.Sqrt(squared)
	}
	return n.Scale(scale).Narrow()
}

// planeGap is step 2: how far a box lies off a plane, on either side. toCenter runs from a point
// of the plane to the box's center.
func planeGap(normal, toCenter, half math3d.Vec3) float32 {
	return lanes.Abs(normal.Dot(toCenter)) - normal.Abs().Dot(half)
}

// edgeGap is step 3 in one view: how far a box lies outside an edge, times the edge's length.
// toCenter runs from the edge's start to the box's center. The sign bit of facing, the normal's
// component along the view, says which side is outside, even where that component is zero.
func edgeGap(edge, toCenter, half math3d.Vec2, facing float32) float32 {
	return withSign(toCenter.Cross(edge), facing) - (float32(lanes.Abs(edge.X)*half.Y) + float32(lanes.Abs(edge.Y)*half.X))
}

// cycle holds a vector as X, Y, Z, X, Y, so that lanes 0, 1 and 2 each find the two axes of their
// view next to their own. The rest is room for the lanes that idle.
type cycle [eight + 2]float32

func (c *cycle) set(v math3d.Vec3) { c[0], c[1], c[2], c[3], c[4] = v.X, v.Y, v.Z, v.X, v.Y }

func (c *cycle) view(axis int) math3d.Vec2 { return math3d.Vec2{X: c[axis+1], Y: c[axis+2]} }

// edgeTest is the input of step 3 for one box.
type edgeTest struct {
	toCenter     [3]cycle // from each vertex
	normal, half cycle
	margin       float32
}

// edgesSeparateLanes is step 3 for one box, with an edge's three views in one vector.
//
//lanes:kernel edgesSeparate width=8
func edgesSeparateLanes(t *edgeTest) bool {
	for axis := range lanes.Each(3) {
		half := t.half.view(axis)
		for i := range 3 {
			from := t.toCenter[i].view(axis)
			edge := from.Sub(t.toCenter[(i+1)%3].view(axis))
			allowed := t.margin * lanes.Sqrt(edge.Dot(edge))
			if lanes.Any(axis < 3 && edgeGap(edge, from, half, t.normal[axis]) > allowed) {
				return true
			}
		}
	}
	return false
}
