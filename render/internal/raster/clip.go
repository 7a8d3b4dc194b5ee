package raster

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// guardBand is how many pixels from the tile's center a vertex may lie without clipping. With
// [MaxRadius] it keeps every difference of snapped coordinates below 2²².
const guardBand = 8000

func (t *Tile) inGuardBand(p math3d.Vec3) bool {
	return p.Z >= t.Near && lanes.Max(lanes.Abs(p.X), lanes.Abs(p.Y)) <= guardBand*t.w(p.Z) && norm1(p) < vast
}

// misses reports whether a triangle lies wholly outside one side of the tile's frustum. It saves
// clipping, and may answer false when in doubt.
func (t *Tile) misses(a, b, c math3d.Vec3) bool {
	reach := Size/2 + 1 + float32(t.placed.Radius*1.5)
	wa, wb, wc := float32(t.w(a.Z)*reach), float32(t.w(b.Z)*reach), float32(t.w(c.Z)*reach)
	return a.Z < t.Near && b.Z < t.Near && c.Z < t.Near ||
		a.X > wa && b.X > wb && c.X > wc || a.X < -wa && b.X < -wb && c.X < -wc ||
		a.Y > wa && b.Y > wb && c.Y > wc || a.Y < -wa && b.Y < -wb && c.Y < -wc
}

// clipPlanes yields the guard band's sides, the near plane and the sections. Every clipped shape
// meets all of them in this order, so an edge that two triangles share is cut alike in both.
func (t *Tile) clipPlanes(yield func(math3d.Plane) bool) {
	slope, flat := guardBand*t.Perspective, guardBand*(1-t.Perspective)
	for _, p := range [...]math3d.Plane{
		{Normal: math3d.V3(1, 0, slope), D: flat}, {Normal: math3d.V3(-1, 0, slope), D: flat},
		{Normal: math3d.V3(0, 1, slope), D: flat}, {Normal: math3d.V3(0, -1, slope), D: flat},
		{Normal: math3d.V3(0, 0, 1), D: -t.Near},
	} {
		if !yield(p) {
			return
		}
	}
	for k, p := range t.sections {
		if t.placed.cutBy(k) && !yield(p) {
			return
		}
	}
}

// fillClipped clips staged triangle i and fills what is left, as a fan.
func (t *Tile) fillClipped(i int) (reached bool) {
	polygon, spare := t.polygons[0][:0], t.polygons[1]
	polygon = append(polygon, t.staged.corner(0, i), t.staged.corner(1, i), t.staged.corner(2, i))
	for plane := range t.clipPlanes {
		polygon, spare = plane.ClipPolygon(spare[:0], polygon), polygon
	}
	t.polygons = [2][]math3d.Vec3{polygon, spare}

	fan := &t.widened
	for first := 2; first < len(polygon); first += Fanout {
		count := min(len(polygon)-first, Fanout)
		for k := range count {
			fan.setCorner(0, k, polygon[0])
			fan.setCorner(1, k, polygon[first+k-1])
			fan.setCorner(2, k, polygon[first+k])
			fan.id[k] = t.staged.id[i]
		}
		reached = t.fill(fan, 1<<count-1) || reached
	}
	return reached
}
