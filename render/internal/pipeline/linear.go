package pipeline

import (
	"image"
	"math"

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

func (p *LinearPicture) store(t tile) {
	background, _ := t.paint(&t.pass.background)
	shade.Resolve(p.Pixels, p.toned, &t.colors, background, &t.pass.scene, &t.raster)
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
	job.scene.ToneMap, job.counted, job.output, p.target = shade.Linear, true, &p.target, light
	defer func() { p.target = LinearPicture{} }()
	return light, r.rasterize(job)
}

// A pyramid is a picture whose smaller levels are computed on all cores.
type pyramid struct {
	shade.Pyramid
	level int             // that being computed
	stale image.Rectangle // its texels that need it
}

// reduce computes the levels from the picture.
func (p *pyramid) reduce(r *Runner) {
	p.reduceAround(r, image.Rect(0, 0, math.MaxInt32, math.MaxInt32))
}

// reduceAround brings the levels up to date with some pixels of the picture.
func (p *pyramid) reduceAround(r *Runner, changed image.Rectangle) {
	const reach = 2 // of the filter, with rounding
	for p.level, p.stale = 1, changed; p.level < p.Levels(); p.level++ {
		p.stale = image.Rectangle{p.stale.Min.Div(2), p.stale.Max.Div(2)}.Inset(-reach).Intersect(image.Rect(0, 0, math.MaxInt32, p.Rows(p.level)))
		r.EachRow(p.stale.Dy(), p)
	}
}

func (p *pyramid) Row(y int) {
	shade.ReduceRow(&p.Pyramid, p.level, p.stale.Min.Y+y, p.stale.Min.X, p.stale.Max.X)
}
