package raster

import (
	"math"
	"math/bits"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A Footprint bounds the pixels and depths of all that a box holds.
type Footprint struct {
	Rect
	Nearest, Farthest int32
}

type footprints struct {
	left, top, right, bottom, nearest, farthest [Fanout]int32
}

func (f *footprints) at(i int) Footprint {
	return Footprint{Rect{f.left[i], f.top[i], f.right[i], f.bottom[i]}, f.nearest[i], f.farthest[i]}
}

// footprint projects a box onto some pixels, among which the origin of d's space is at center.
// It errs outward by more than any rounding of the triangles inside, so culling changes no pixel.
func (v *View) footprint(d *Draw, b math3d.Box, center math3d.Vec2, pixels Rect) (Footprint, bool) {
	const rounding = 1.0 / (1 << 20)
	middle, extent := b.Min.Add(b.Max).Scale(0.5), b.Max.Sub(b.Min).Scale(0.5)
	extent = extent.Add(middle.Abs().Add(extent).Scale(rounding))
	reach := reachOf(&d.FromMesh, extent, rounding)
	middle = d.FromMesh.Point(middle)
	low, high := middle.Sub(reach), middle.Add(reach)

	near := lanes.Max(low.Z, v.Near)
	overNear, overFar := 1/v.w(near), 1/v.w(high.Z)
	margin := float32(d.radiusAt(overNear)*1.5) + 1.0/32
	if len(v.Samples) > 1 {
		margin += 0.5
	}
	left, right := pixelSpan(low.X, high.X, overNear, overFar, center.X, margin, pixels.Left, pixels.Right)
	top, bottom := pixelSpan(low.Y, high.Y, overNear, overFar, center.Y, margin, pixels.Top, pixels.Bottom)

	slack := (lanes.Abs(d.depthB) + lanes.Abs(float32(d.depthA*high.Z))) * rounding
	nearest := (float32(near*d.depthA) + d.depthB + float32(slack)) * overNear
	farthest := (float32(high.Z*d.depthA) + d.depthB - float32(slack)) * overFar
	f := Footprint{Rect{left, top, right, bottom}, depthBits(nearest), depthBits(farthest)}
	return f, b.Min.X <= b.Max.X && high.Z >= v.Near && low.Z <= v.Far && !f.Empty()
}

// reachOf returns the half size of the box around a transformed box of the given half size.
func reachOf(m *Rows, extent math3d.Vec3, rounding float32) math3d.Vec3 {
	return math3d.Vec3{
		X: m.X.XYZ().Abs().Dot(extent) + float32(lanes.Abs(m.X.W)*rounding),
		Y: m.Y.XYZ().Abs().Dot(extent) + float32(lanes.Abs(m.Y.W)*rounding),
		Z: m.Z.XYZ().Abs().Dot(extent) + float32(lanes.Abs(m.Z.W)*rounding),
	}
}

func depthBits(depth float32) int32 { return int32(math.Float32bits(lanes.Max(depth, 0))) }

// pixelSpan returns the pixels from first to last whose centers are within margin of [low, high] / w.
func pixelSpan(low, high, overNear, overFar, center, margin float32, first, last int32) (from, to int32) {
	low = lanes.Min(low*overNear, low*overFar) + (center - 0.5 - margin)
	high = lanes.Max(high*overNear, high*overFar) + (center - 0.5 + margin)
	low = lanes.Clamp(low, float32(first), float32(last+1))
	high = lanes.Max(lanes.Min(high, float32(last)), -1)
	return -int32(lanes.Floor(-low)), int32(lanes.Floor(high))
}

// locateBoxes finds the footprints of a node's boxes, and returns a bit for each that is in the tile.
//
//lanes:kernel locateBoxes
func locateBoxesLanes(out *footprints, t *Tile, n *node) uint32 {
	var inTile uint32
	for i := range lanes.Each(Fanout) {
		f, ok := t.footprint(&t.placed, n.box(i), math3d.Vec2{X: Size / 2, Y: Size / 2}, t.Scissor)
		out.left[i], out.top[i], out.right[i], out.bottom[i] = f.Left, f.Top, f.Right, f.Bottom
		out.nearest[i], out.farthest[i] = f.Nearest, f.Farthest
		inTile |= lanes.Bits(ok) << lanes.First(i)
	}
	return inTile
}

// nextVisible takes boxes out of left until it finds one that is not hidden, and returns its
// number, or -1.
//
//lanes:kernel nextVisible
func nextVisibleLanes(t *Tile, boxes *footprints, left *uint32, nearestFirst bool) int {
	for *left != 0 {
		k := bits.TrailingZeros32(*left)
		if nearestFirst {
			best := int32(-1)
			for i := range lanes.Each(Fanout) {
				// The low bits of a depth make way for the box's number.
				rank := boxes.nearest[i]&^(Fanout-1) | int32(i)
				best = max(best, lanes.Greatest(lanes.Select(*left>>uint32(i)&1 != 0, rank, -1)))
			}
			k = int(best & (Fanout - 1))
		}
		*left &^= 1 << k
		if !t.hides(boxes.at(k)) {
			return k
		}
	}
	return -1
}

//lanes:kernel hidden
func hiddenLanes(t *Tile, f *Footprint) bool { return t.hides(*f) }

// hides reports whether no sample in f could take anything from it. It reads the depths
// themselves: a box in sight shows within a few blocks, and no coarse copy has to be kept up.
func (t *Tile) hides(f Footprint) bool {
	if t.Slab.Front.ID != 0 && f.Farthest > t.Slab.Front.Depth || f.Nearest < t.Slab.Back.Depth {
		return true
	}
	r := f.Blocks()
	width := int(r.Right-r.Left+1) * BlockPixels
	for row := r.Top; row <= r.Bottom; row++ {
		start := int(row*Blocks+r.Left) * BlockPixels
		for s := range len(t.Target) {
			depth := &t.Target[s].Depth
			open := uint32(0)
			for i := range lanes.Each(width) {
				open |= lanes.Bits(f.Nearest >= depth[start+i])
			}
			if open != 0 {
				return false
			}
		}
	}
	return true
}
