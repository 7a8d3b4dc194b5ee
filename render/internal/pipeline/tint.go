package pipeline

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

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
	for _, d := range t.blended {
		t.drawSamples(d, p)
	}
	for y := 0; y < raster.Size && len(t.blended) > 0; y++ {
		shade.FinishTint(row(y))
	}
}

func (p *tint) take(t tile, it *Item, depths []int32) {
	t.findAlpha(it, true)
	shade.AddTint(p.Texels, &t.batch, depths, &t.raster)
}
