package raster

import (
	"cmp"
	"slices"

	"github.com/facet/facet/math3d"
)

// SolidWidth returns how wide a cloud's points must be to close the gaps between them, or 0 for a
// handful of points, which sample no surface.
//
// It measures the distance to the eighth neighbor, from the middle of some of the BVH's lowest nodes.
// That is 1.4 steps in a grid, which closes it at any turn, and leaves under a hundredth of a random
// cloud open. The sparsest tenth of the cloud, and all that is far sparser than the most, has no say.
func (g *Geometry) SolidWidth() float32 {
	const neighbor, mostSamples, margin = 8, 128, 1.15
	var distances []float32
	var points []math3d.Vec3
	nodes := len(g.packets) / Fanout
	for i, samples := 0, min(nodes, mostSamples); i < samples; i++ {
		points = points[:0]
		for _, number := range g.order[i*nodes/samples*Fanout*Fanout:][:Fanout*Fanout] {
			points = append(points, g.Vertices[g.Triangles[number].A].Position)
		}
		var from math3d.Vec3 // the median, which no stray point moves
		for _, axis := range [...]math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
			slices.SortFunc(points, func(a, b math3d.Vec3) int { return cmp.Compare(a.Dot(axis), b.Dot(axis)) })
			from = from.Add(points[len(points)/2].Mul(axis))
		}
		nearer := func(a, b math3d.Vec3) int {
			return cmp.Or(cmp.Compare(a.Sub(from).Len(), b.Sub(from).Len()), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
		}
		from = slices.MinFunc(points, nearer)
		slices.SortFunc(points, nearer)
		if points = slices.Compact(points); len(points) > neighbor && from.IsFinite() {
			distances = append(distances, points[neighbor].Sub(from).Len())
		}
	}
	if len(distances) == 0 {
		return 0
	}
	slices.Sort(distances)
	return margin * min(distances[len(distances)*9/10], 2*distances[len(distances)/2])
}
