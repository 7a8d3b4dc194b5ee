package spatial

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

var infinity = float32(math.Inf(1))

// split divides a cell's triangles among its eight children. Its arrays are rows of X, Y and Z,
// with a column for each child.
type split struct {
	middle       math3d.Vec3        // infinite along an axis that is not divided
	above, below [3 * eight]float32 // the child's sides of the middle, open to the outside
	center, half [3 * eight]float32 // the child's padded box
	scale        float32            // brings edges to about 1, so that products stay in range

	// What each child has been given so far.
	least, greatest [3 * eight]float32
	count           [eight]int32
}

// start prepares to divide cell, in a tree whose longest side is treeSize.
func (s *split) start(cell math3d.Box, treeSize float32) {
	size, center := cell.Size(), cell.Center()
	// Dividing a short side too would make flat cells, which share most of their triangles.
	short := trace.Longest(size) * shortSide
	s.middle = math3d.Vec3{
		X: lanes.Select(size.X > short, center.X, infinity),
		Y: lanes.Select(size.Y > short, center.Y, infinity),
		Z: lanes.Select(size.Z > short, center.Z, infinity),
	}
	s.scale = 1 / max(treeSize, 0x1p-120)
	// The second term covers the rounding of a child's center.
	pad := float32(trace.Padding*treeSize) + float32(0x1p-22*trace.Longest(center.Abs()))
	empty := math3d.EmptyBox()
	lower, upper := math3d.Box{Min: empty.Max, Max: s.middle}, math3d.Box{Min: s.middle, Max: empty.Min}
	for child := range eight {
		above, below := lower.Corner(child), upper.Corner(child)
		box := math3d.Box{Min: cell.Min.Max(above), Max: cell.Max.Min(below)}
		trace.SetColumn(s.above[:], child, above)
		trace.SetColumn(s.below[:], child, below)
		trace.SetColumn(s.center[:], child, box.Center())
		trace.SetColumn(s.half[:], child, box.Size().Scale(0.5).Add(math3d.V3(pad, pad, pad)))
		trace.SetColumn(s.least[:], child, empty.Min)
		trace.SetColumn(s.greatest[:], child, empty.Max)
	}
	s.count = [eight]int32{}
}

// bounds returns the bounds of a child's triangles, cut down to its part of the cell.
func (s *split) bounds(cell math3d.Box, child int) math3d.Box {
	return math3d.Box{
		Min: trace.Column(s.least[:], child).Max(trace.Column(s.above[:], child)).Max(cell.Min),
		Max: trace.Column(s.greatest[:], child).Min(trace.Column(s.below[:], child)).Min(cell.Max),
	}
}

// classifyLanes is the separating-axis test with a lane for each child. For each of the members,
// it sets the bits of the children that it overlaps in masks, which must start as zeros.
//
//lanes:kernel classify width=8
func classifyLanes(s *split, triangles []math3d.Triangle, normals []math3d.Vec3, members []uint32, masks []uint8) {
	for child := range lanes.Each(eight) {
		above, below := trace.Column(s.above[:], child), trace.Column(s.below[:], child)
		least, greatest := trace.Column(s.least[:], child), trace.Column(s.greatest[:], child)
		count := s.count[child]
		for i := 0; i < len(members); i++ {
			t := &triangles[members[i]]
			lo, hi := trace.Lesser(trace.Lesser(t.A, t.B), t.C), trace.Greater(trace.Greater(t.A, t.B), t.C)
			overlaps := reaches(lo.X, hi.X, above.X, below.X) && // step 1
				reaches(lo.Y, hi.Y, above.Y, below.Y) &&
				reaches(lo.Z, hi.Z, above.Z, below.Z)
			// Most triangles lie in one child, and need no more.
			if lanes.Any(overlaps && (exceeds(above, lo) || exceeds(hi, below))) {
				overlaps = overlaps && !s.separates(child, t, normals[members[i]])
			}
			masks[i] |= uint8(lanes.Bits(overlaps) << lanes.First(child))
			if overlaps {
				least, greatest = trace.Lesser(lo, least), trace.Greater(hi, greatest)
				count++
			}
		}
		trace.SetColumn(s.least[:], child, least)
		trace.SetColumn(s.greatest[:], child, greatest)
		s.count[child] = count
	}
}

// reaches reports whether the range from lo to hi belongs to a child's side of the middle. What
// only touches the middle needs just one side, and what lies flat in it goes to the upper.
func reaches(lo, hi, above, below float32) bool { return lo < below && (hi > above || lo >= above) }

// exceeds reports whether some component of v is greater than w's.
func exceeds(v, w math3d.Vec3) bool { return v.X > w.X || v.Y > w.Y || v.Z > w.Z }

// separates is steps 2 and 3 for a child.
func (s *split) separates(child int, t *math3d.Triangle, normal math3d.Vec3) bool {
	center, half := trace.Column(s.center[:], child), trace.Column(s.half[:], child)
	gap, corners := planeGap(normal, center.Sub(t.A), half), [...]math3d.Vec3{t.A, t.B, t.C}
	for i, from := range corners {
		edge := corners[(i+1)%3].Sub(from).Scale(s.scale)
		for axis := range 3 {
			gap = lanes.Max(gap, edgeGap(view(edge, axis), view(center.Sub(from), axis), view(half, axis), component(normal, axis)))
		}
	}
	return gap > 0
}
