package world

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// Touches reports whether a triangle of the body shares a point with one of other.
func (b *Body) Touches(other *Body) bool {
	nearOther := func(box math3d.Box) bool { return other.anyTriangle(box.Overlaps, spatial.Box(box).OverlapsTriangle) }
	return b.anyTriangle(nearOther, func(t math3d.Triangle) bool {
		return other.anyTriangle(func(box math3d.Box) bool { return spatial.TriangleOverlapsBox(t, box, 0) }, t.Overlaps)
	})
}

// anyTriangle reports whether some triangle passes a test, in the cells that pass another.
func (b *Body) anyTriangle(cell func(math3d.Box) bool, triangle func(math3d.Triangle) bool) bool {
	for _, t := range b.Within(&b.Geometry.Triangles, cell) {
		if triangle(t) {
			return true
		}
	}
	return false
}
