package math3d

import (
	"math"

	"github.com/facet/facet/internal/fmath"
)

// Perspective returns glTF's perspective projection, a clipFromView that takes what a camera sees
// to x, y and z in [-w, w]. The field of view is vertical, aspect is width over height, and far
// may be infinite.
func Perspective(fov, aspect, near, far float32) Mat4 {
	focal := 1 / fmath.Tan(float64(fov)/2)
	ratio := float64(near) / float64(far)
	return Mat4{
		0: float32(focal / float64(aspect)), 5: float32(focal),
		10: float32((ratio + 1) / (ratio - 1)), 11: -1, 14: float32(2 * float64(near) / (ratio - 1)),
	}
}

// Orthographic returns glTF's orthographic projection of a view of the given size.
func Orthographic(width, height, near, far float32) Mat4 {
	return Mat4{0: 2 / width, 5: 2 / height, 10: 2 / (near - far), 14: (far + near) / (near - far), 15: 1}
}

// Frustum is the space inside six planes: left, right, bottom, top, near and far. A plane with a
// zero normal, and D ≥ 0, bounds nothing.
type Frustum [6]Plane

// NewFrustum returns the space that clipFromWorld takes to x, y and z in [-w, w].
func NewFrustum(clipFromWorld Mat4) (f Frustum) {
	w := clipFromWorld.row(3)
	for i := range f {
		side := w.Add(clipFromWorld.row(i / 2).Scale(float32(1 - i%2*2)))
		f[i] = Plane{side.XYZ(), side.W}.Normalize()
	}
	return f
}

// Contains reports whether point is inside every plane.
func (f Frustum) Contains(point Vec3) bool {
	for _, p := range f {
		if !(p.Distance(point) >= 0) {
			return false
		}
	}
	return true
}

// ExcludesBox reports whether b lies wholly outside one of the planes. This is the quick test for
// culling: a box just off an edge of f may be outside f and yet not excluded.
func (f Frustum) ExcludesBox(b Box) bool {
	for _, p := range f {
		if p.ExcludesBox(b) {
			return true
		}
	}
	return false
}

// ExcludesBox reports whether no point of b is inside p.
func (p Plane) ExcludesBox(b Box) bool {
	sign := func(x float32) int { return int(math.Float32bits(x) >> 31) }
	deepest := b.Corner(^(sign(p.Normal.X) | sign(p.Normal.Y)<<1 | sign(p.Normal.Z)<<2))
	return p.Distance(deepest) < 0 || b.IsEmpty()
}

// ClipSegment returns the part of the segment from a to b that is in f, and whether there is any.
func (f Frustum) ClipSegment(a, b Vec3) (clippedA, clippedB Vec3, ok bool) {
	for _, p := range f {
		if a, b, ok = p.ClipSegment(a, b); !ok {
			break
		}
	}
	return a, b, ok
}

// ClipPolygon appends to dst the part of the convex polygon src that is in f, as
// [Plane.ClipPolygon] does. It needs no memory of its own for up to ten vertices.
func (f Frustum) ClipPolygon(dst, src []Vec3) []Vec3 {
	var scratch [2][16]Vec3
	for i, p := range f {
		src = p.ClipPolygon(scratch[i%2][:0], src)
	}
	return append(dst, src...)
}
