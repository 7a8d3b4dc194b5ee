package pipeline

import (
	"math"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// LeastAlpha is the alpha from which a blended surface is there for picks and for the buffers.
const LeastAlpha = 1.0 / 256

// A SurfaceID is a render.SurfaceID.
type SurfaceID = struct{ Instance, Primitive, Triangle int32 }

// BuffersPass draws the distance, the normal and the ID of the surface at each pixel's center. It is
// a pass of its own, because no sample of an anti-aliased picture is there.
type BuffersPass[ID ~SurfaceID] struct {
	distances []float32
	normals   []math3d.Vec3
	ids       []ID
}

// Draw fills lists that have an entry for each pixel.
func (p *BuffersPass[ID]) Draw(r *Runner, f *Frame, distances []float32, normals []math3d.Vec3, ids []ID) {
	*p = BuffersPass[ID]{distances, normals, ids}
	r.rasterize(rasterJob{frame: f, camera: f.Camera.singleSampled(), items: f.Items, skip: isHelper, blendCutoff: LeastAlpha, output: p})
	*p = BuffersPass[ID]{}
}

var noNormal = math3d.V3(float32(math.NaN()), float32(math.NaN()), float32(math.NaN()))

func isHelper(it *Item) bool { return it.Helper }

func (p *BuffersPass[ID]) store(t tile) {
	r := &t.raster
	for y := range int(r.Last.Y) + 1 {
		first := (r.Y+y)*r.Width + r.X
		for at := first; at <= first+int(r.Last.X); at++ {
			p.distances[at], p.normals[at], p.ids[at] = float32(math.Inf(1)), math3d.Vec3{}, ID{-1, -1, -1}
		}
	}
	for _, s := range t.shown {
		for b := range t.batches(s, t.solid, 1) {
			t.mesh.Needs = shade.NeedNormal
			shade.Interpolate(b, &t.mesh, &t.pass.scene, &noInputs.Material)
			for i := range b.Len {
				x, y := b.InPicture(r, i)
				at, pixel := y*r.Width+x, b.Location[i]&(raster.Pixels-1)
				p.distances[at], p.normals[at] = r.Distance(&s.Draw, t.solid[0].Depth[pixel]), b.Smooth.At(i)
				if p.normals[at] == (math3d.Vec3{}) { // which would say that there is no surface
					p.normals[at] = noNormal
				}
				p.ids[at] = ID{s.item.Instance, s.item.Primitive, b.ID[i] - s.FirstID}
			}
		}
	}
	if t.sortSplats() {
		p.storeSplats(t)
	}
}
