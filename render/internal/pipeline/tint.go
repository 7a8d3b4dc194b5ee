package pipeline

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// An absorber takes the worker's batch, once that holds how much light its fragments stop.
type absorber interface{ absorb(t tile, depths []int32) }

// An absorbing is the sink that feeds an absorber.
type absorbing struct {
	listing
	absorber
}

// absorb hands on every fragment of the tile's blended draws that no solid surface hides.
func (t tile) absorb(to absorber) {
	t.raster.Sink, t.raster.EachSample = &t.absorbing, true
	for _, d := range t.blended {
		t.absorbing = absorbing{listing{tile: t, draw: d}, to}
		t.raster.Draw(&d.Draw)
	}
	t.raster.Sink = nil
}

func (a *absorbing) Take(f *raster.Listed) bool {
	t, it := a.tile, a.draw.item
	for first, b := range a.batches(f) {
		if it.Program.AlphaMode == prepared.Opaque && !it.Program.Translucent {
			b.Light = shade.White
		} else {
			t.findAlpha(it, true)
		}
		a.absorb(t, f.Depth[first:])
	}
	return !t.stopped()
}

// findAlpha fills in the alpha of the worker's batch. For a shadow, that is the light that it stops.
func (t tile) findAlpha(it *Item, shadow bool) {
	b, p := &t.batch, it.Program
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

// A tint is what the translucent casters take from the rays of a shadow map, at half its size.
type tint struct{ pyramid }

// draw reports whether any translucent caster may be in a map's view.
func (p *tint) draw(r *Runner, f *Frame, m *shadowMap, boxes []math3d.Box, soft bool) (found bool) {
	for i := 0; i < len(f.Casters) && !found; i++ {
		found = f.Casters[i].Program.Translucent && !m.camera.pixelsOf(boxes[i], 0).Empty()
	}
	side := m.camera.Width / 2
	if !found || r.Fail(r.memory.Spend(p, int64(22*side*side))) {
		return false
	}
	p.Resize(side, side)
	r.rasterize(rasterJob{frame: f, camera: NewCamera(m.view, side, side), items: f.Casters, blendCutoff: solidCaster, output: p})
	if soft {
		p.reduce(r)
	}
	return true
}

func (p *tint) store(t tile) {
	r := &t.raster
	row := func(y int) []math3d.Vec4 { return p.Texels[(r.Y+y)*r.Width+r.X:][:raster.Size] }
	for y := range raster.Size {
		clear(row(y))
	}
	t.absorb(p)
	for y := 0; y < raster.Size && len(t.blended) > 0; y++ {
		shade.FinishTint(row(y))
	}
}

func (p *tint) absorb(t tile, depths []int32) { shade.AddTint(p.Texels, &t.batch, depths, &t.raster) }
