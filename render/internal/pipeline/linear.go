package pipeline

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
)

// A LinearPicture is a frame's light, before tone mapping.
type LinearPicture struct {
	// Pixels are premultiplied by alpha, row by row.
	Pixels []math3d.Vec4
	// toned is the share of each pixel that is meant for the tone map: unlit surfaces and plain
	// backgrounds are not.
	toned []float32
}

// LightPass draws the picture as linear light of any range.
type LightPass struct{ own, target LinearPicture }

// Draw fills pixels, or if that is nil, a picture of its own that [ColorPass.Develop] can show. It
// also returns the number of triangles that survived culling.
func (p *LightPass) Draw(r *Runner, f *Frame, l Lighting, pixels []math3d.Vec4) (light LinearPicture, drawn int) {
	light.Pixels = pixels
	if n := f.Camera.Width * f.Camera.Height; pixels == nil {
		p.own = LinearPicture{prepared.Resized(p.own.Pixels, n), prepared.Resized(p.own.toned, n)}
		light = p.own
	}
	job := paintJob(f, l)
	job.scene.ToneMap, job.counted, job.output, p.target = shade.Linear, true, p, light
	defer func() { p.target = LinearPicture{} }()
	return light, r.rasterize(job)
}

func (p *LightPass) store(t tile) {
	background, _ := t.paint(&t.pass.background)
	shade.Resolve(p.target.Pixels, p.target.toned, &t.colors, background, &t.pass.scene, &t.raster)
}
