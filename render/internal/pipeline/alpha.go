package pipeline

import (
	"iter"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A listing is a draw whose fragments the rasterizer hands to a sink.
type listing struct {
	tile  tile
	draw  *draw
	ready bool // the worker's mesh is this draw's
}

// batches yields listed fragments ready to interpolate, with the number of each batch's first.
func (l *listing) batches(f *raster.Listed) iter.Seq2[int, *shade.Batch] {
	return func(yield func(int, *shade.Batch) bool) {
		if !l.ready {
			l.tile.useMesh(l.draw)
			l.ready = true
		}
		b := &l.tile.batch
		for first := 0; first < f.Len && !l.tile.stopped(); first += lanes.Batch {
			l.tile.weights = shade.Ones
			b.Location, b.ID, b.Weight, b.Len = f.Location[first:], f.ID[first:], l.tile.weights[:], min(f.Len-first, lanes.Batch)
			if !yield(first, b) {
				return
			}
		}
	}
}

// A sampleTaker is given a draw's samples, a batch at a time: the worker's, ready to interpolate.
type sampleTaker interface {
	take(t tile, it *Item, depths []int32)
}

// A sampling is the sink that feeds a sampleTaker.
type sampling struct {
	listing
	to sampleTaker
}

func (s *sampling) Take(f *raster.Listed) bool {
	for first := range s.batches(f) {
		s.to.take(s.tile, s.draw.item, f.Depth[first:])
	}
	return !s.tile.stopped()
}

// drawSamples hands on each sample of a draw that no solid surface hides, and returns the blocks where they lie.
func (t tile) drawSamples(d *draw, to sampleTaker) raster.Rect {
	t.sampling = sampling{listing{tile: t, draw: d}, to}
	t.raster.Sink, t.raster.EachSample = &t.sampling, true
	blocks := t.raster.Draw(&d.Draw)
	t.raster.Sink = nil
	return blocks
}

// An alphaTest takes the samples of a masked draw. It tests each, so holes are anti-aliased like any
// other edge, and writes the depth of those that pass at once, so they hide what follows.
type alphaTest struct {
	cutoff float32
	passed bool
}

// drawMasked adds a masked draw to the solid surfaces, and returns the blocks where it may show. A
// blended draw is taken for a mask that is cut off at blendCutoff.
func (t tile) drawMasked(d *draw, blendCutoff float32) raster.Rect {
	p := d.item.Program
	t.alphaTest = alphaTest{cutoff: lanes.Select(p.AlphaMode == prepared.Blend || p.Translucent, blendCutoff, p.AlphaCutoff)}
	blocks := t.drawSamples(d, &t.alphaTest)
	return lanes.Select(t.alphaTest.passed, blocks, raster.NoRect())
}

func (a *alphaTest) take(t tile, it *Item, depths []int32) {
	t.findAlpha(it, it.Program.Translucent)
	a.passed = shade.AlphaTest(&t.batch, depths, t.solid, a.cutoff) || a.passed
}

// findAlpha fills in the alpha of the worker's batch. For a shadow, its light is that which it stops.
func (t tile) findAlpha(it *Item, shadow bool) {
	b, p := &t.batch, it.Program
	if p.AlphaMode == prepared.Opaque && !p.Translucent { // only the ground's slabs ask this of solid casters
		b.Light = shade.White
		return
	}
	inputs := t.linked(it, &p.Alpha)
	t.mesh.Needs = inputs.Needs
	shade.Interpolate(b, &t.mesh, &t.pass.scene, &inputs.Material)
	b.Surface(&inputs.Material, &t.mesh)
	if it.Cutout != nil {
		t.runShader(it, it.Cutout, &inputs.Material, false)
	}
	if shadow {
		shade.Absorb(b, &inputs.Material, &t.mesh, p.AlphaMode == prepared.Blend, lanes.Select(p.AlphaMode == prepared.Mask, p.AlphaCutoff, 0))
	}
}
