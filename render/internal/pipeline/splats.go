package pipeline

import (
	"github.com/facet/facet/internal/gaussian"
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/splat"
)

// ProjectSplats completes a frame that has a camera, sections and fog with a view of its splats.
func (f *Frame) ProjectSplats(r *Runner, v *splat.View) {
	if len(v.Sources) == 0 {
		return
	}
	c := splat.Camera{View: f.Camera.View, Eye: f.Camera.Eye, Back: f.Camera.Back, PictureFromEye: f.Camera.PictureFromEye, Fog: f.Scene.Fog}
	r.bins.sections = f.Camera.appendSections(r.bins.sections[:0], f.Sections)
	if chunks, err := v.Start(c, r.bins.sections); !r.Fail(err) {
		r.Each(chunks, v)
		f.Splats = v
	}
}

// sortSplats readies t.splats for the tile, and reports whether any may show in it.
func (t tile) sortSplats() bool {
	if t.pass.frame.Splats == nil {
		return false
	}
	if t.splats == nil {
		t.splats = new(splat.Tile)
	}
	return t.splats.Start(t.pass.frame.Splats, &t.raster)
}

// drawnSolid returns t.solid, or nothing if no draw has filled it in.
func (t tile) drawnSolid() []raster.VisibilityBuffer {
	return lanes.Select(len(t.shown)+len(t.blended) > 0, t.solid, nil)
}

// blendSplats finds the splats in front of the solid surfaces, and dims t.transmittances by them.
func (t tile) blendSplats() {
	solid := t.drawnSolid()
	t.needTransmittances(len(solid))
	t.splats.Blend(solid, t.transmittances)
}

// storeSplats overwrites the pixels where splats have become half opaque in front of the surfaces.
func (p *BuffersPass[ID]) storeSplats(t tile) {
	r, view, rays := &t.raster, t.pass.frame.Splats, t.pass.camera.Rays()
	t.splats.FindSurface(t.drawnSolid())
	var last int32
	var id ID
	var normal math3d.Vec3
	for y := range int(r.Last.Y) + 1 {
		for x := range int(r.Last.X) + 1 {
			number, depth := t.splats.Numbers[raster.Index(x, y)], t.splats.Depths[raster.Index(x, y)]
			if number == 0 {
				continue
			}
			if number != last {
				s, i := view.Locate(number)
				last, id, normal = number, ID{s.Instance, s.Primitive, int32(i)}, s.WorldFromMesh.Normal(gaussian.Normal(s.Scales[i], s.Rotations[i]))
			}
			ray := lanes.Select(r.Perspective != 0, rays.Vector(math3d.V3(float32(r.X+x), float32(r.Y+y), 1)), t.pass.camera.Back.Neg())
			at := (r.Y+y)*r.Width + r.X + x
			p.distances[at], p.normals[at], p.ids[at] = view.Distance(number, depth), lanes.Select(normal.Dot(ray) > 0, normal.Neg(), normal), id
		}
	}
}
