package spatial

import (
	"iter"
	"slices"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// Shape is a solid whose triangles [Octree.Overlap] can find. [Box], [Sphere] and [Convex] are
// shapes. Touching counts as overlap.
type Shape interface {
	// OverlapsBox only guides the search, so it may be true of a box that the shape just misses.
	OverlapsBox(math3d.Box) bool
	OverlapsTriangle(math3d.Triangle) bool
}

// Overlap appends to dst, in ascending order, the index of each triangle that overlaps shape once
// worldFromTree has placed it. The transform may scale unevenly, shear and flatten.
func (o *Octree) Overlap(dst []int, worldFromTree math3d.Mat4, shape Shape) []int {
	first := len(dst)
	for i, t := range o.Triangles(worldFromTree, shape.OverlapsBox) {
		if shape.OverlapsTriangle(t) {
			dst = append(dst, i)
		}
	}
	slices.Sort(dst[first:])
	return dst[:first+len(slices.Compact(dst[first:]))]
}

// Triangles yields the triangles, with their indices, of the cells whose bounds enter accepts. Both
// are as worldFromTree places them. A triangle may come once for each leaf that it reaches into.
// Enter is asked about a cell just before its turn, so it can narrow the search as that goes on.
func (o *Octree) Triangles(worldFromTree math3d.Mat4, enter func(math3d.Box) bool) iter.Seq2[int, math3d.Triangle] {
	return func(yield func(int, math3d.Triangle) bool) {
		more := true
		o.walk(func(c Cell, at trace.Link) bool {
			if !more || !enter(o.place(c.Bounds, &worldFromTree)) {
				return false
			}
			more = o.tree.EachInLeaf(at, func(i int, t math3d.Triangle) bool { return yield(i, t.Transform(worldFromTree)) })
			return more
		})
	}
}

// place returns world bounds for a cell. They allow for the rounding of transformed vertices, which
// may lie far outside the cell.
func (o *Octree) place(cell math3d.Box, worldFromTree *math3d.Mat4) math3d.Box {
	box := cell.Grow(o.tree.Slack(math3d.Vec3{})).Transform(*worldFromTree)
	return box.Grow(float32(0x1p-22 * trace.Longest(box.Center().Abs())))
}

// Box is a box as a [Shape].
type Box math3d.Box

// OverlapsBox reports whether b and box share a point.
func (b Box) OverlapsBox(box math3d.Box) bool { return math3d.Box(b).Overlaps(box) }

// OverlapsTriangle is [TriangleOverlapsBox] with no margin.
func (b Box) OverlapsTriangle(t math3d.Triangle) bool {
	return TriangleOverlapsBox(t, math3d.Box(b), 0)
}

// Sphere is a sphere as a [Shape].
type Sphere math3d.Sphere

// OverlapsBox reports whether s and box share a point.
func (s Sphere) OverlapsBox(box math3d.Box) bool {
	return !box.IsEmpty() && math3d.Sphere(s).Contains(box.ClosestPoint(s.Center))
}

// OverlapsTriangle reports whether s and t share a point.
func (s Sphere) OverlapsTriangle(t math3d.Triangle) bool {
	point, _ := t.ClosestPoint(s.Center)
	return math3d.Sphere(s).Contains(point)
}
