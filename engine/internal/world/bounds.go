package world

import (
	"math"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// Bounds returns the least box that holds the shown bodies' vertices.
func (s Snapshot) Bounds() math3d.Box {
	// The bodies that touch the index's faces come first: few others can then add anything.
	box, outer := math3d.EmptyBox(), s.Extent(Shown)
	for _, first := range [...]bool{true, false} {
		for slot := range Slot(len(s.w.bodies)) {
			if s.shows(slot) && sharesFace(s.Box(slot), outer) == first {
				box = s.Extend(box, slot)
			}
		}
	}
	return box
}

// Extend returns box grown to hold the vertices of a slot that shows. One that no index names
// is left out.
func (s Snapshot) Extend(box math3d.Box, slot Slot) math3d.Box {
	if box.Union(s.Box(slot)) == box {
		return box
	}
	b := s.Body(slot)
	g := b.Geometry
	if keepsAxes(&b.WorldFromMesh) && len(g.scans) == 0 {
		return box.Union(g.Bounds.Transform(b.WorldFromMesh))
	}
	// Few cells stick out of the box, so each of a mesh's many instances costs only a few of them.
	grow := func(box math3d.Box, list *spatial.Mesh) math3d.Box {
		for _, t := range b.Within(list, func(cell math3d.Box) bool { return box.Union(cell) != box }) {
			box = box.Union(t.Bounds())
		}
		return box
	}
	// The vertices are the quicker to rule an instance out, but only the elements know which are in use.
	if grow(box, &g.Vertices) == box {
		return box
	}
	return grow(grow(box, &g.Triangles), &g.LinesAndPoints)
}

// Radius returns how far the shown bodies' vertices are from a center. Shared says whether a
// slot's mesh has other instances: for a single one, an index would cost more than it saves.
func (s Snapshot) Radius(center math3d.Vec3, shared func(Slot) bool) float32 {
	most := 0.0 // squared
	square := func(v math3d.Vec3) float64 { return fmath.Widen(v).Dot(fmath.Widen(v)) }
	consider := func(point math3d.Vec3) {
		if d := square(point.Sub(center)); d > most && point.IsFinite() {
			most = d
		}
	}
	beyond := func(b math3d.Box) bool { return square(b.Max.Sub(center).Max(center.Sub(b.Min))) > most }
	for slot := range Slot(len(s.w.bodies)) {
		if !s.shows(slot) || !beyond(s.Box(slot)) {
			continue
		}
		b := s.Body(slot)
		if vertices := &b.Geometry.Vertices; b.pose == nil && shared(slot) {
			for _, point := range b.Within(vertices, beyond) {
				consider(point.A)
			}
		} else {
			for i := range vertices.Len() {
				consider(b.WorldFromMesh.Point(vertices.Triangle(i).A))
			}
		}
	}
	return float32(math.Sqrt(most))
}

// rounding returns more than a few dozen roundings can move a point of b.
func rounding(b math3d.Box) float32 {
	farthest := b.Max.Max(b.Min.Neg())
	return float32((farthest.X + farthest.Y + farthest.Z) / (1 << 19))
}

// keepsAxes reports whether m takes boxes to boxes.
func keepsAxes(m *math3d.Mat4) bool {
	for row := range 3 {
		x, y, z := m[row] != 0, m[4+row] != 0, m[8+row] != 0
		if x && y || y && z || z && x {
			return false
		}
	}
	return true
}

func sharesFace(a, b math3d.Box) bool {
	return a.Min.X == b.Min.X || a.Min.Y == b.Min.Y || a.Min.Z == b.Min.Z ||
		a.Max.X == b.Max.X || a.Max.Y == b.Max.Y || a.Max.Z == b.Max.Z
}
