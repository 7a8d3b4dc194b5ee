package pipeline

import (
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// RefractionPass draws the picture that transmissive surfaces refract: all but themselves, as light.
type RefractionPass struct {
	source  pyramid
	picture LinearPicture // its first level
}

func transmits(it *Item) bool { return it.Program.Surface.Has(shade.Transmission) }

// A RefractionSource is the picture that transmissive surfaces refract. The zero value is none.
type RefractionSource struct{ picture *shade.Pyramid }

// Draw returns the frame's refraction source, if any item needs one.
func (p *RefractionPass) Draw(r *Runner, f *Frame, l Lighting) RefractionSource {
	if !f.Transmissive {
		return RefractionSource{}
	}
	job := paintJob(f, l, RefractionSource{})
	job.camera, job.skip = f.Camera.singleSampled(), transmits
	if f.Camera.supersampled() || f.Edges && len(f.Camera.Samples) > 1 { // the best pictures, and lines, are smooth behind glass too
		job.camera.Samples = raster.Pattern(4)
	}
	// The picture keeps the exposure, which brings light of any unit into the color buffer's range,
	// and to the scale of the unlit colors and the background beside it.
	job.scene.ToneMap = shade.Keep
	p.source.Resize(f.Camera.Width, f.Camera.Height)
	p.picture.Pixels, job.output = p.source.Texels, &p.picture
	r.rasterize(job)
	p.source.reduce(r)
	return RefractionSource{&p.source.Pyramid}
}
