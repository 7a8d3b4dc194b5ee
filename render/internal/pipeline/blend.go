package pipeline

import (
	"slices"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/raster"
)

// Blended surfaces are rasterized once, shaded as they come, and sorted in an A-buffer. To bound its
// memory, a tile with many layers is blended a region at a time, and a single block that has too
// many a slab of depth at a time.
const (
	// usualPieces is what a region should hold, so that they stay in the second-level cache.
	usualPieces = 1 << 11
	// maxPieces is where a region is given up and split.
	maxPieces = 1 << 13
)

// A blending is the sink for a blended draw.
type blending struct{ listing }

func (s *blending) Take(f *raster.Listed) bool {
	t, it := s.tile, s.draw.item
	for first, b := range s.batches(f) {
		t.shade(it)
		t.aBuffer.AddFragments(b, first, &t.pass.scene, &it.Program.Finish)
	}
	if t.stopped() {
		return false // some of the fragments are missing
	}
	// Lines are a group, so that they do not darken at their joints.
	group := lanes.Select(it.Geometry.Corners == 2, it.FirstID, 0)
	t.aBuffer.AddPieces(f.Pieces[:f.PiecesLen], &it.Program.Finish, group, t.raster.Target)
	return t.aBuffer.Len() <= maxPieces
}

// blend paints the blended surfaces. If there are any, it notes in t.transmittances how much of each
// sample's light passes them.
func (t tile) blend() {
	r, pixels := &t.raster, raster.NoRect()
	for _, d := range t.blended {
		pixels = pixels.Union(r.Reach(&d.Draw))
	}
	if pixels.Empty() {
		return
	}
	samples, scissor, together := r.Samples, r.Scissor, t.pass.camera.shadedTogether()
	for first := 0; first < len(samples); first += together {
		end := min(first+together, len(samples))
		r.Samples, r.Target = samples[first:end], t.solid[first:end]
		t.blendRegion(first, pixels.Blocks(), raster.Slab{})
	}
	r.Samples, r.Scissor, r.Target, r.Sink, r.Slab = samples, scissor, t.solid, nil, raster.Slab{}
}

// blendRegion blends what lies in some blocks and a slab, for the samples from first on. How a tile
// is split into regions changes no pixel, so it may follow from the last region's density. One that is
// given up was shaded in vain, so it must also hold the frame's greatest density so far.
func (t tile) blendRegion(first int, blocks raster.Rect, slab raster.Slab) {
	area := blocks.Area()
	if area == 1 || area*t.piecesPerBlock <= usualPieces && area*t.mostPerBlock <= maxPieces {
		complete := t.listBlended(blocks, slab)
		t.piecesPerBlock = t.aBuffer.Len() / area
		t.mostPerBlock = max(t.mostPerBlock, t.piecesPerBlock)
		if complete {
			t.blendListed(first, blocks)
			return
		}
	}
	if area == 1 {
		middle := t.aBuffer.Median()
		t.aBuffer.Clear()
		t.blendRegion(first, blocks, raster.Slab{Front: slab.Front, Back: middle})
		t.blendRegion(first, blocks, raster.Slab{Front: middle, Back: slab.Back})
		return
	}
	t.aBuffer.Clear()
	a, b := blocks.Halves()
	t.blendRegion(first, a, slab)
	t.blendRegion(first, b, slab)
}

// listBlended fills the A-buffer, and reports whether it holds all fragments.
func (t tile) listBlended(blocks raster.Rect, slab raster.Slab) bool {
	r := &t.raster
	r.Scissor = raster.Rect{Left: 4 * blocks.Left, Top: 4 * blocks.Top, Right: min(4*blocks.Right+3, r.Last.X), Bottom: min(4*blocks.Bottom+3, r.Last.Y)}
	r.Sink, r.EachSample, r.Slab = &t.blending, false, slab
	for _, d := range t.blended {
		t.blending.listing = listing{tile: t, draw: d}
		r.Draw(&d.Draw)
		if t.aBuffer.Len() > maxPieces {
			return false
		}
	}
	return true
}

func (t tile) blendListed(first int, blocks raster.Rect) {
	if t.aBuffer.Len() == 0 {
		return
	}
	t.needTransmittances(len(t.solid))
	t.aBuffer.Blend(&t.colors, t.overlays, &t.pass.scene, blocks, t.raster.Target, t.transmittances[first:][:len(t.raster.Samples)], 1/float32(len(t.solid)))
}

// needTransmittances gives some samples a transmittance that passes all light, unless they have one.
func (t tile) needTransmittances(samples int) {
	for len(t.transmittances) < samples {
		t.transmittances = append(t.transmittances, transparent...)
	}
}

var transparent = []raster.Transmittance{raster.Transmittance(slices.Repeat([]float32{1}, raster.Pixels))}
