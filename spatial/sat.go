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
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// TriangleOverlapsBox reports whether t and box share a point, or come within margin of it.
//
// It is true whenever their distance is at most margin, so touching counts. It is false whenever
// their distance is over √3·margin plus a few millionths of their size. A triangle that is not
// finite overlaps nothing.
func TriangleOverlapsBox(t math3d.Triangle, box math3d.Box, margin float32) bool {
	var verdict int32
	if margin > 0 {
		verdict = judgeWithMargin(&t, &box, margin)
	} else {
		verdict = judge(&t, &box)
	}
	if verdict != unsure {
		return verdict == overlapping
	}
	return overlapsInFloat64(&t, &box, lanes.Max(margin, 0))
}

// The verdicts of judge.
const (
	apart = iota
	overlapping
	unsure
)

//lanes:kernel judge width=8
func judgeLanes(t *math3d.Triangle, box *math3d.Box) int32 { return threeSteps(t, box, 0, false) }

//lanes:kernel judgeWithMargin width=8
func judgeWithMarginLanes(t *math3d.Triangle, box *math3d.Box, margin float32) int32 {
	return threeSteps(t, box, margin, true)
}

// threeSteps is the test in float32, with an edge's three views in one vector. It is unsure where
// rounding could matter: of slivers, of a box that grazes the plane, and of extreme sizes.
func threeSteps(t *math3d.Triangle, box *math3d.Box, margin float32, widened bool) int32 {
	// Only this part of the box can matter. From here on, rounding is relative to the extent.
	part := boundsOf(*t)
	if widened {
		part = part.Grow(margin)
	}
	low := trace.Greater(part.Min, box.Min)
	sides := trace.Lesser(part.Max, box.Max).Sub(low)
	if lanes.Min(lanes.Min(sides.X, sides.Y), sides.Z) < 0 { // step 1
		return apart
	}
	half, extent := sides.Scale(0.5), part.Max.Sub(part.Min)
	toCenter, ab, ac := low.Sub(t.A).Add(half), t.B.Sub(t.A), t.C.Sub(t.A)
	size := extent.X + extent.Y + extent.Z

	// Step 2. The normal is a difference of products, so its error is relative to their size.
	products := turned(ab).Mul(turned(turned(ac)))
	normal := products.Sub(turned(turned(ab)).Mul(turned(ac)))
	scale := products.Abs().Add(normal.Abs())
	gap, doubt := planeGap(normal, toCenter, half), float32(scale.Dot(extent)*trace.Padding)
	if widened {
		gap -= float32(margin * lanes.Sqrt(normal.Dot(normal)+trace.Underflow))
	}
	var separated, doubted uint32
	for axis := range lanes.Each(3) { // step 3
		facing, pad := component(normal, axis), float32(size*(trace.Padding/2))
		// With the test that varies by lane first, the others stay in vectors too.
		doubted |= lanes.Bits(!(lanes.Abs(facing) >= component(scale, axis)*trace.Padding && lanes.Abs(gap) >= doubt &&
			size > 0x1p-30 && size < 0x1p30))

		padded := view(half, axis).Add(math3d.Vec2{X: pad, Y: pad})
		from, toB, toC := view(toCenter, axis), view(ab, axis), view(ac, axis)
		widest := lanes.Max(gap, beyondMargin(toB, from, padded, facing, margin, widened))
		widest = lanes.Max(widest, beyondMargin(toC.Sub(toB), from.Sub(toB), padded, facing, margin, widened))
		widest = lanes.Max(widest, beyondMargin(toC, from, padded, -facing, margin, widened))
		separated |= lanes.Bits(widest > trace.Underflow)
	}
	if doubted != 0 {
		return unsure
	}
	return overlapping - int32(min(separated, 1))
}

// beyondMargin is edgeGap less a margin.
func beyondMargin(edge, toCenter, half math3d.Vec2, facing, margin float32, widened bool) float32 {
	gap := edgeGap(edge, toCenter, half, facing)
	if widened {
		gap -= float32(margin * lanes.Sqrt(edge.Dot(edge)+trace.Underflow))
	}
	return gap
}

// component returns v's along an axis. Idle lanes repeat Z.
func component(v math3d.Vec3, axis int) float32 {
	return lanes.Select(axis == 0, v.X, lanes.Select(axis == 1, v.Y, v.Z))
}

// view returns v as it is seen along an axis.
func view(v math3d.Vec3, axis int) math3d.Vec2 {
	return math3d.Vec2{X: component(turned(v), axis), Y: component(turned(turned(v)), axis)}
}

func turned(v math3d.Vec3) math3d.Vec3 { return math3d.Vec3{X: v.Y, Y: v.Z, Z: v.X} }

// overlapsInFloat64 is the test for any input. It first brings the numbers to about 1.
func overlapsInFloat64(t *math3d.Triangle, box *math3d.Box, margin float32) bool {
	bounds := t.Bounds()
	part := bounds.Grow(margin)
	if !part.Overlaps(*box) || !t.IsFinite() { // step 1
		return false
	}
	// Only this part of the box can matter, and it is finite.
	lo, hi := fmath.Widen(box.Min.Max(part.Min)), fmath.Widen(box.Max.Min(part.Max))
	center := lo.Add(hi).Scale(0.5)
	scale := 1 / (fmath.Widen(bounds.Max).Sub(fmath.Widen(bounds.Min)).Len() + float64(margin) + 0x1p-200)
	toCenter := func(p math3d.Vec3) math3d.Vec3 { return center.Sub(fmath.Widen(p)).Scale(scale).Narrow() }
	half := math3d.Vec3(hi.Sub(center).Scale(scale).Narrow()).Add(math3d.V3(trace.Padding, trace.Padding, trace.Padding))
	margin = float32(float64(margin) * scale)

	from, normal := [3]math3d.Vec3{toCenter(t.A), toCenter(t.B), toCenter(t.C)}, planeNormal(t)
	if planeGap(normal, from[0], half) > margin { // step 2
		return false
	}
	for axis := range 3 { // step 3
		for i := range from {
			edge := view(from[i].Sub(from[(i+1)%3]), axis)
			if beyondMargin(edge, view(from[i], axis), view(half, axis), component(normal, axis), margin, margin > 0) > 0 {
				return false
			}
		}
	}
	return true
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
	return trace.WithSign(toCenter.Cross(edge), facing) - (float32(lanes.Abs(edge.X)*half.Y) + float32(lanes.Abs(edge.Y)*half.X))
}
