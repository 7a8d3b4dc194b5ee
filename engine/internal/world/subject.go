package world

import (
	"slices"

	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// subject returns points that outline what a scan is of, without its floaters and its sky. They stand
// for it in bounds and framing: the opposite corners of a box around the splats in each cell of a grid.
func (s *scan) subject() (outline []math3d.Vec3) {
	fence := s.denseBox()
	if fence.IsEmpty() {
		return nil
	}
	// A small scan gets a small grid, since a scene may have many.
	side := int32(min(lanes.Sqrt(float32(len(s.centers))), 32))
	size := fence.Size().Max(math3d.V3(1e-30, 1e-30, 1e-30))
	boxes, opacities := slices.Repeat([]math3d.Box{math3d.EmptyBox()}, int(side*side*side)), make([]float32, side*side*side)
	step := func(at, size float32) int32 { return int32(lanes.Clamp(at/size*float32(side), 0, float32(side-1))) }
	var most float32
	for i, center := range s.centers {
		opacity := s.splats.Opacities[i]
		if !fence.Contains(center) || !(opacity >= gaussian.Faintest) {
			continue
		}
		at := center.Sub(fence.Min)
		cell := (step(at.X, size.X)*side+step(at.Y, size.Y))*side + step(at.Z, size.Z)
		if extent := s.shownExtent(i); extent.IsFinite() {
			boxes[cell] = boxes[cell].Union(math3d.Box{Min: center.Sub(extent), Max: center.Add(extent)})
			opacities[cell] += opacity
			most = max(most, opacities[cell])
		}
	}
	// A cell with less holds only a floater.
	enough := min(max(gaussian.Solid, float32(len(s.centers))/(1<<16)), most/2)
	for cell, box := range boxes {
		if !box.IsEmpty() && opacities[cell] >= enough {
			outline = append(outline, fence.ClosestPoint(box.Min), fence.ClosestPoint(box.Max))
		}
	}
	return outline
}

// shownExtent returns how far a splat is plain to see: two standard deviations, or less if it is faint.
func (s *scan) shownExtent(i int) math3d.Vec3 {
	return gaussian.Extent(s.splats.Scales[i], s.splats.Rotations[i]).Scale(min(s.splats.Opacities[i], 1) * 2 / gaussian.Cutoff)
}

// denseBox returns a box around the places that hold many of the splats, with a margin. A place is a
// cube, half as wide as the distance from the middle within which a quarter of them lie. A sky has
// many splats too, but spreads them over far more places.
func (s *scan) denseBox() math3d.Box {
	const samples, denseShare, fewest = 1 << 14, 1000, 3
	var sample []math3d.Vec3
	var xs, ys, zs, extents []float32
	for k, n := 0, min(len(s.centers), samples); k < n; k++ {
		i := int(int64(k) * int64(len(s.centers)) / int64(n))
		if p, extent := s.centers[i], s.shownExtent(i).Len(); p.IsFinite() && extent < infinity {
			sample, xs, ys, zs, extents = append(sample, p), append(xs, p.X), append(ys, p.Y), append(zs, p.Z), append(extents, extent)
		}
	}
	if len(sample) == 0 {
		return math3d.EmptyBox()
	}
	quantile := func(values []float32, divisor int) float32 {
		slices.Sort(values)
		return values[len(values)/divisor]
	}
	middle, distances := math3d.V3(quantile(xs, 2), quantile(ys, 2), quantile(zs, 2)), xs
	for i, p := range sample {
		distances[i] = p.Sub(middle).Len()
	}
	width := max(quantile(distances, 4)/2, quantile(extents, 2), 1e-30)
	placeOf := func(p math3d.Vec3) [3]float32 {
		p = p.Sub(middle).Scale(1 / width)
		return [3]float32{lanes.Floor(p.X), lanes.Floor(p.Y), lanes.Floor(p.Z)}
	}
	counts, most := map[[3]float32]int{}, 0
	for _, p := range sample {
		counts[placeOf(p)]++
		most = max(most, counts[placeOf(p)])
	}
	box := math3d.EmptyBox()
	for _, p := range sample {
		if counts[placeOf(p)] >= min(max(len(sample)/denseShare, fewest), (most+1)/2) {
			box = box.Extend(p)
		}
	}
	return box.Grow(width)
}
