package pipeline

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// An alphaTest is the sink for a masked draw. It tests each sample, so holes are anti-aliased like
// any other edge, and writes the depth of those that pass at once, so they hide what follows.
type alphaTest struct {
	listing
	cutoff float32
	passed bool
}

// drawMasked adds a masked draw to the solid surfaces, and returns the blocks where it may show. A
// blended draw is taken for a mask that is cut off at blendCutoff.
func (t tile) drawMasked(d *draw, blendCutoff float32) raster.Rect {
	p := d.item.Program
	t.alphaTest = alphaTest{listing: listing{tile: t, draw: d}, cutoff: lanes.Select(p.AlphaMode == prepared.Blend || p.Translucent, blendCutoff, p.AlphaCutoff)}
	t.raster.Sink, t.raster.EachSample = &t.alphaTest, true
	blocks := t.raster.Draw(&d.Draw)
	t.raster.Sink = nil
	if !t.alphaTest.passed {
		return raster.NoRect()
	}
	return blocks
}

func (a *alphaTest) Take(f *raster.Listed) bool {
	t, it := a.tile, a.draw.item
	for first, b := range a.batches(f) {
		t.findAlpha(it, it.Program.Translucent)
		a.passed = shade.AlphaTest(b, f.Depth[first:], t.solid, a.cutoff) || a.passed
	}
	return !t.stopped()
}
