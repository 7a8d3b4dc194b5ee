package render

import (
	"math"

	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// Buffers describe the nearest surface at each pixel's center, row by row, never blended. The
// renderer sizes them to the picture.
type Buffers struct {
	Width, Height int
	// Depth is the distance along the view's direction, and +Inf where there is no surface.
	Depth []float32
	// Normals are unit vectors in world space, before normal maps, and zero where there is no surface.
	Normals []math3d.Vec3
	// IDs are -1 throughout where there is no surface.
	IDs []SurfaceID
}

// A SurfaceID names a triangle, line or point of a frame.
type SurfaceID struct {
	// Instance is the instance's ID.
	Instance int32
	// Primitive is an index within the mesh, and Triangle one within the primitive.
	Primitive, Triangle int32
}

// drawBuffers has a pass of its own, because no sample of an anti-aliased picture is at a pixel's
// center.
func (r *Renderer) drawBuffers() {
	b, l := r.Buffers, r.camera
	if b == nil {
		return
	}
	b.Width, b.Height = l.Width, l.Height
	n := l.Width * l.Height
	b.Depth, b.Normals, b.IDs = resized(b.Depth, n), resized(b.Normals, n), resized(b.IDs, n)
	l.Samples = raster.Pattern(1)
	r.run(pass{
		lens: l, parts: r.parts, cutoff: leastAlpha, finish: (*worker).storeBuffers,
		skip: func(p *part) bool { return p.instance.Helper },
	})
}

func (w *worker) storeBuffers() {
	out, t, plane := w.Buffers, &w.tile, &w.solid[0]
	for y := range int(t.Last.Y) + 1 {
		first := (t.Y+y)*out.Width + t.X
		for at := first; at <= first+int(t.Last.X); at++ {
			out.Depth[at], out.Normals[at], out.IDs[at] = float32(math.Inf(1)), math3d.Vec3{}, SurfaceID{-1, -1, -1}
		}
	}
	for _, s := range w.shown {
		for b := range w.batches(s, w.solid, 1) {
			w.mesh.Needs = shade.NeedNormal
			shade.Interpolate(b, &w.mesh, &w.scene, &s.program.alpha.Material)
			for i := range b.Len {
				pixel, _, _ := raster.Unpack(b.Spot[i])
				x, y := raster.Position(pixel)
				at := (t.Y+int(y))*out.Width + t.X + int(x)
				out.Depth[at], out.Normals[at] = t.Distance(&s.Draw, plane.Depth[pixel]), b.Smooth.At(i)
				out.IDs[at] = SurfaceID{s.instance.ID, s.primitive, b.ID[i] - s.FirstID}
			}
		}
	}
}
