package world

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// Overlap passes to take the triangles that are in or touch a shape where the filter's sections leave
// them, by their numbers. A triangle may come more than once. If take returns false, the search
// goes on with the next body.
func (s Snapshot) Overlap(shape spatial.Shape, f *Filter, take func(b *Body, number int) (more bool)) {
	var polygon, spare []math3d.Vec3
	overlaps := func(t math3d.Triangle) bool {
		polygon = append(polygon[:0], t.A, t.B, t.C)
		for _, section := range f.Sections {
			polygon, spare = section.ClipPolygon(spare[:0], polygon), polygon
		}
		for i := 2; i < len(polygon); i++ {
			if shape.OverlapsTriangle(math3d.Triangle{A: polygon[0], B: polygon[i-1], C: polygon[i]}) {
				return true
			}
		}
		return false
	}
	distance := func(b math3d.Box) float32 { return lanes.Select(shape.OverlapsBox(b), 0, infinity) }
	s.search(f, new(float32), distance, func(b *Body) {
		for number, t := range b.Within(&b.Geometry.Triangles, shape.OverlapsBox) {
			if overlaps(t) && !take(b, number) {
				return
			}
		}
	})
}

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
