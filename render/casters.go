package render

import (
	"math"
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
)

// addCasters adds the items that cast shadows, and the box around those that show. The ground lies
// under that box.
func (b *frameBuilder) addCasters(run *pipeline.Runner, f *Frame, ground bool) {
	out, casters := &b.frame, f.casters()
	b.stale.prepare(run, casters)
	for i := range casters {
		if c := &casters[i]; !c.Helper && !c.Shadowless {
			out.Casters = b.appendItems(run, out.Casters, c, prepared.DepthOnly)
		}
	}
	out.CasterBounds.Box = math3d.EmptyBox()
	for i := range out.Casters {
		out.CasterBounds.Add(shownBox(&out.Casters[i], f.Sections))
	}
	// A box has a face toward the ground only if that faces along an axis.
	up := f.up()
	if box := &out.CasterBounds.Box; ground && !box.IsEmpty() && up.Abs().Dot(math3d.V3(1, 1, 1)) == 1 {
		rise := up.Scale(max(b.lowestCaster(up, f.Sections)-lowestCorner(*box, up), 0))
		box.Min, box.Max = box.Min.Add(rise.Max(math3d.Vec3{})).Min(box.Max), box.Max.Add(rise.Min(math3d.Vec3{})).Max(box.Min)
	}
}

// shownBox returns the box around an item. It is empty if the item is scaled to a point, as clips do
// to hide things, or wholly cut away.
func shownBox(it *pipeline.Item, sections []math3d.Plane) math3d.Box {
	box := it.Geometry.Bounds().Transform(*it.WorldFromMesh)
	if box.Min == box.Max || slices.ContainsFunc(sections, func(p math3d.Plane) bool { return p.ExcludesBox(box) }) {
		return math3d.EmptyBox()
	}
	return box
}

// lowestCaster returns the height of the casters' lowest point. That of their boxes would leave a
// tilted model floating.
func (b *frameBuilder) lowestCaster(up math3d.Vec3, sections []math3d.Plane) float32 {
	lowest, tiny := float32(math.MaxFloat32), b.frame.CasterBounds.Diagonal()/64
	for i := range b.frame.Casters {
		it := &b.frame.Casters[i]
		box, m := shownBox(it, sections), it.WorldFromMesh
		switch corner := lowestCorner(box, up); {
		case box.IsEmpty() || !(corner < lowest):
		case box.Size().Len() < tiny: // which spares the triangles of a field of instances
			lowest = corner
		default:
			upInMesh := math3d.V3(up.Dot(math3d.V3(m[0], m[1], m[2])), up.Dot(math3d.V3(m[4], m[5], m[6])), up.Dot(math3d.V3(m[8], m[9], m[10])))
			origin := up.Dot(m.Point(math3d.Vec3{}))
			lowest = min(lowest, origin-it.Geometry.Farthest(upInMesh.Neg(), origin-lowest))
		}
	}
	for _, p := range sections {
		if p = p.Normalize(); p.Normal.Dot(up) > 1-1e-6 { // the model stands on a level cut
			lowest = max(lowest, -p.D)
		}
	}
	return lowest
}

func lowestCorner(box math3d.Box, up math3d.Vec3) float32 {
	return min(box.Min.Dot(up), box.Max.Dot(up))
}
