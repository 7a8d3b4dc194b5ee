package raster

import (
	"math/bits"
	"sync/atomic"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
)

// A Draw is a geometry at a place in a picture.
type Draw struct {
	Geometry *Geometry
	// FromMesh takes the vertices to picture space.
	FromMesh Rows
	// FirstID is the ID of the geometry's first triangle, and a multiple of Fanout above 0.
	FirstID int32
	// Facing is 1 to draw only triangles that are counter-clockwise in the picture, -1 for only the
	// clockwise ones, and 0 for both.
	Facing float32
	// Edges is 0 to fill triangles, 1 to stroke lines or points, and 3 to stroke triangles.
	Edges int
	// Points says that the strokes have no length.
	Points bool
	// Radius is half a stroke's width in pixels, at most [MaxRadius].
	Radius float32
	// Spread, if set, is a point's radius in pixels at a distance of 1. Radius is then the least.
	Spread float32
	// DepthOffset pulls the draw toward the eye by a fraction of its distance.
	DepthOffset float32
	// Uncut has a bit for each of the view's sections that does not cut the draw. The last bit stands
	// for all later ones too.
	Uncut uint64
	// Seen, if set, has a bit for each packet, by ID, that some tile has counted in [Tile].Drawn.
	Seen []atomic.Uint32

	// Footprint is set by [View.Locate].
	Footprint Footprint

	depthA, depthB float32
}

func (d *Draw) cutBy(section int) bool { return d.Uncut>>min(section, 63)&1 == 0 }

// radiusAt returns a stroke's radius in pixels, given one over its distance.
func (d *Draw) radiusAt(overW float32) float32 {
	if d.Spread == 0 {
		return d.Radius
	}
	return lanes.Clamp(d.Spread*overW, d.Radius, MaxRadius)
}

// MaxRadius keeps strokes inside the range of the integer edge functions.
const MaxRadius = 64

// maxLevels is the height of the tree over 2³¹ triangles.
const maxLevels = 7

// Locate completes d, and reports whether any of it may be in view.
func (v *View) Locate(d *Draw) bool {
	if len(d.Geometry.packets) == 0 {
		return false
	}
	d.depthA, d.depthB = v.DepthMapping(d.DepthOffset)
	center := math3d.V2(float32(v.Width), float32(v.Height)).Scale(0.5)
	var visible bool
	d.Footprint, visible = v.footprint(d, d.Geometry.bounds, center, Rect{0, 0, int32(v.Width - 1), int32(v.Height - 1)})
	return visible
}

// FromMesh returns the transform from d's vertices to tile space.
func (t *Tile) FromMesh(d *Draw) Rows {
	w := t.Divisor(&d.FromMesh)
	return Rows{d.FromMesh.X.Sub(w.Scale(t.center.X)), d.FromMesh.Y.Sub(w.Scale(t.center.Y)), d.FromMesh.Z}
}

// Draw rasterizes d, and returns the blocks that it may have changed.
func (t *Tile) Draw(d *Draw) Rect {
	f := Footprint{t.Reach(d), d.Footprint.Nearest, d.Footprint.Farthest}
	t.touched, t.refused = NoRect(), false
	if !f.Empty() && !hidden(t, &f) {
		t.placed = *d
		t.placed.FromMesh = t.FromMesh(d)
		t.drawNode(len(d.Geometry.levels)-1, 0)
		t.flush()
	}
	return t.touched.Intersect(f.Blocks())
}

// Reach returns the tile's pixels that d may cover.
func (t *Tile) Reach(d *Draw) Rect {
	f, x, y := d.Footprint, int32(t.X), int32(t.Y)
	return Rect{f.Left - x, f.Top - y, f.Right - x, f.Bottom - y}.Intersect(t.Scissor)
}

// drawNode draws the children of a node that are in the tile and not hidden, nearest first.
func (t *Tile) drawNode(level, index int) {
	if level > 0 && parallel.Stopped(t.Stop) {
		return
	}
	g, boxes, first := t.placed.Geometry, &t.boxes[level], index*Fanout
	left := locateBoxes(boxes, t, &g.levels[level][index]) & (1<<g.children(level, index) - 1)
	for left != 0 && !t.refused {
		k := nextVisible(t, boxes, &left, level > 0 || t.Sink != nil)
		switch {
		case k < 0:
		case level > 0:
			t.drawNode(level-1, first+k)
		case t.drawPacket(first + k):
			t.touched = t.touched.Union(boxes.at(k).Blocks())
		}
	}
}

// drawPacket reports whether any of the packet's triangles reached the tile.
func (t *Tile) drawPacket(index int) bool {
	d := &t.placed
	count := min(len(d.Geometry.Triangles)-index*Fanout, Fanout)
	t.count(index, count)

	verdict := project(t, &d.Geometry.packets[index])
	present := uint32(1)<<count - 1
	whole, cut := verdict&present, verdict>>Fanout&present
	if d.Edges > 0 {
		return t.stroke(whole, cut)
	}
	reached := whole != 0 && t.fill(&t.staged, whole)
	for ; cut != 0; cut &= cut - 1 {
		reached = t.fillClipped(bits.TrailingZeros32(cut)) || reached
	}
	return reached
}

func (t *Tile) count(packet, triangles int) {
	if t.placed.Seen == nil {
		return
	}
	n := int(t.placed.FirstID)/Fanout + packet
	word, bit := &t.placed.Seen[n/32], uint32(1)<<(n%32)
	if word.Load()&bit == 0 && word.Or(bit)&bit == 0 {
		t.Drawn += triangles
	}
}

// project moves a packet to t.staged. The low half of its result has a bit for each triangle that
// can be drawn as it is, and the high half one for each that must be clipped first.
//
//lanes:kernel project
func projectLanes(t *Tile, p *triangles) uint32 {
	d := &t.placed
	var verdict uint32
	for i := range lanes.Each(Fanout) {
		a, b, c := d.FromMesh.Point(p.corner(0, i)), d.FromMesh.Point(p.corner(1, i)), d.FromMesh.Point(p.corner(2, i))
		t.staged.setCorner(0, i, a)
		t.staged.setCorner(1, i, b)
		t.staged.setCorner(2, i, c)
		t.staged.id[i] = d.FirstID + p.id[i]

		whole := t.inGuardBand(a) && t.inGuardBand(b) && t.inGuardBand(c)
		gone := false
		for s := range len(t.sections) {
			if d.cutBy(s) {
				plane := t.sections[s]
				da, db, dc := side(plane, a), side(plane, b), side(plane, c)
				whole = whole && da >= 0 && db >= 0 && dc >= 0
				gone = gone || da < 0 && db < 0 && dc < 0
			}
		}
		verdict |= lanes.Bits(whole) << lanes.First(i)
		if !lanes.All(whole) {
			cut := !whole && !gone && finite(a, b, c) && !t.misses(a, b, c)
			verdict |= lanes.Bits(cut) << (lanes.First(i) + Fanout)
		}
	}
	return verdict
}

func side(p math3d.Plane, v math3d.Vec3) float32 { return p.Normal.Dot(v) + p.D }
