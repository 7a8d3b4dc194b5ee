package pipeline

import (
	"math"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
)

// ScreenSpacePass draws a small picture of the view, and finds ambient occlusion and soft shadows there.
type ScreenSpacePass struct {
	screen    shade.ScreenSpace
	occlusion occlusionJob
	shadows   [maxShadows][]float32
}

// screenTexels is the most that the small picture has. A larger picture shrinks by more.
const screenTexels = 800 * 600

func isCloud(it *Item) bool { return it.Geometry.Corners == 1 && !it.Helper }

func hidesNoLight(it *Item) bool { return isNoSurface(it) && !isCloud(it) || transmits(it) }

// Draw returns the small picture, or nil if the frame has no use for one.
func (p *ScreenSpacePass) Draw(r *Runner, f *Frame, lights Lights) *shade.ScreenSpace {
	c, s := f.Camera, &p.screen
	shrink := int(math.Ceil(math.Sqrt(float64(c.Width*c.Height) / screenTexels)))
	soft := lanes.Select(f.Softness > 0 && !f.LightsCorners, lights.shadows, 0)
	if !f.Occlusion && (soft == 0 || shrink == 1) {
		return nil
	}
	c = c.shrunk(shrink)
	p.layOut(&c, f.Occlusion, soft)

	job := rasterJob{frame: f, camera: c, items: f.Items, scene: f.Scene, skip: hidesNoLight, blendCutoff: shade.SolidAlpha, output: p}
	job.scene.Lights, job.scene.Key = lights.punctual, lights.key
	r.rasterize(job)
	if f.Occlusion {
		p.occlusion.run(r, &c)
	}
	r.EachRow(c.Height+1, p)
	return s
}

// layOut makes room for a camera's picture, with a number of shadows.
func (p *ScreenSpacePass) layOut(c *Camera, occlusion bool, shadows int) {
	s, texels := &p.screen, (c.Width+1)*(c.Height+1)
	reshaped := c.aim(&s.DepthMap, occlusionBorder(c))
	if open := lanes.Select(occlusion, len(s.Depths), 0); reshaped || len(s.Open) != open {
		s.Open, p.occlusion.spare = zeroed(s.Open, open), zeroed(p.occlusion.spare, open)
	}
	for i := range shadows {
		p.shadows[i] = prepared.Resized(p.shadows[i], texels)
	}
	s.Normals, s.Texels, s.Shadows = prepared.Resized(s.Normals, len(s.Depths)), prepared.Resized(s.Texels, texels), p.shadows[:shadows]
	s.Slopes = [2][]float32{prepared.Resized(s.Slopes[0], len(s.Depths)), prepared.Resized(s.Slopes[1], len(s.Depths))}
	s.Axes = [2]math3d.Vec3{c.Right.Scale(1 / s.Scale.X), c.Down.Scale(1 / s.Scale.Y)}
	p.occlusion.ScreenSpace = s
}

func (p *ScreenSpacePass) store(t tile) {
	s := &p.screen
	t.copyDepths(s.Depths[s.Index(0, 0):], s.Stride)
	for _, patch := range t.shown {
		for b := range t.batches(patch, t.solid, 1) {
			t.mesh.Needs = shade.NeedNormal | shade.NeedPosition | shade.NeedFace
			shade.Interpolate(b, &t.mesh, &t.pass.scene, &noInputs.Material)
			s.Note(b, &t.raster, &t.pass.scene, &t.mesh)
		}
	}
}

// Row packs a row of the finished picture.
func (p *ScreenSpacePass) Row(y int) { shade.PackTexels(&p.screen, y) }
