package render

import (
	"image"
	"image/draw"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/shade"
)

// An Effect changes a picture's linear light in place, before it is tone-mapped.
type Effect func(*Picture)

// A Picture is what an [Effect] works on. It is valid during the call only. Its bounds start at
// (0, 0), and only the values in Pix may be changed.
type Picture struct {
	LinearImage

	renderer *Renderer
	frame    *pipeline.Frame
	buffers  *Buffers // nil until they are drawn
}

// Buffers returns the picture's depths, normals and IDs, which are indexed as Pix is. The first
// call draws them, so call it before [Picture.EachRow], not within.
func (p *Picture) Buffers() *Buffers {
	if r := p.renderer; p.buffers == nil {
		p.buffers = &r.spareBuffers
		r.drawBuffers(p.frame, p.buffers)
	}
	return p.buffers
}

// EachRow calls do for every row of the picture, on all of the renderer's threads at once.
func (p *Picture) EachRow(do func(y int)) { p.renderer.runner.EachRow(p.Rect.Dy(), rowFunc(do)) }

type rowFunc func(y int)

func (f rowFunc) Row(y int) { f(y) }

// Bloom returns an effect that puts a glow around light that exceeds threshold. Strength is how
// much of the excess the glow adds. Try 1 and 0.5.
func Bloom(threshold, strength float32) Effect {
	return func(p *Picture) {
		r, c := p.renderer, &p.frame.Camera
		if r.runner.Fail(p.check(image.Pt(c.Width, c.Height))) {
			return
		}
		r.bloom.Draw(&r.runner, shade.Bloom{
			Picture: p.Pix, Width: int32(c.Width), Height: int32(c.Height),
			Threshold: lanes.Max(threshold, 0), Strength: lanes.Clamp(strength, 0, 1e6),
		})
	}
}

// drawPicture fills dst, by way of linear light if it or an effect asks for that. It returns the
// number of triangles that survived culling.
func (r *Renderer) drawPicture(frame *pipeline.Frame, lighting pipeline.Lighting, dst draw.Image) (drawn int) {
	run, size := &r.runner, dst.Bounds().Size()
	var light pipeline.LinearPicture
	linear, isLinear := dst.(*LinearImage)
	switch {
	case isLinear && run.Fail(linear.check(size)):
		return 0
	case isLinear:
		light.Pixels = linear.Pix[:size.X*size.Y]
	case len(r.Effects) == 0:
		return r.color.Draw(run, frame, lighting, dst)
	}
	light, drawn = r.light.Draw(run, frame, lighting, light.Pixels)
	r.picture = Picture{LinearImage{light.Pixels, image.Rectangle{Max: size}}, r, frame, r.Buffers}
	defer func() { r.picture = Picture{} }()
	for _, effect := range r.Effects {
		if effect != nil && run.Err() == nil {
			effect(&r.picture)
		}
	}
	if !isLinear {
		r.color.Develop(run, frame, light, dst)
	}
	return drawn
}
