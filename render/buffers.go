package render

import (
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
)

// Buffers describe the nearest surface at each pixel's center, row by row, never blended. The
// renderer sizes them to the picture.
type Buffers struct {
	Width, Height int
	// Depth is the distance along the view's direction, and +Inf where there is no surface.
	Depth []float32
	// Normals are unit vectors in world space, before normal maps, and zero where there is no surface.
	// They are NaN on lines and points that have none.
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

// drawBuffers fills b, unless it is nil.
func (r *Renderer) drawBuffers(frame *pipeline.Frame, b *Buffers) {
	if b == nil {
		return
	}
	b.Width, b.Height = frame.Camera.Width, frame.Camera.Height
	n := b.Width * b.Height
	b.Depth, b.Normals, b.IDs = prepared.Resized(b.Depth, n), prepared.Resized(b.Normals, n), prepared.Resized(b.IDs, n)
	r.buffers.Draw(&r.runner, frame, b.Depth, b.Normals, b.IDs)
}
