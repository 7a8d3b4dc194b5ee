package pipeline

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
)

// resampled returns a camera with one sample for each pixel, whose picture has the same center as
// c's but another size. Its contents are magnified by zoom, and then moved by shift.
func (c Camera) resampled(width, height int, zoom float32, shift math3d.Vec2) Camera {
	m := &c.PictureFromEye
	w := m.Z.Scale(c.Perspective).Add(math3d.Vec4{W: 1 - c.Perspective})
	m.X, m.Y = m.X.Scale(zoom).Add(w.Scale(shift.X)), m.Y.Scale(zoom).Add(w.Scale(shift.Y))
	c.Width, c.Height, c.Scale, c.Principal = width, height, c.Scale*zoom, c.Principal.Scale(zoom).Add(shift)
	return c.singleSampled()
}

// aim readies a depth map for the camera's picture. It reports whether the map's shape has changed.
func (c *Camera) aim(m *shade.DepthMap, border int) (reshaped bool) {
	if reshaped = m.Width != c.Width || m.Height != c.Height || m.Border != border; reshaped {
		m.Width, m.Height, m.Border, m.Stride = c.Width, c.Height, border, pieces(c.Width+2*border, lanes.Widest)*lanes.Widest+lanes.Widest
		m.Depths = zeroed(m.Depths, m.Stride*(c.Height+2*border))
	}
	m.FromWorld, m.Projection = c.PictureFromEye, c.projection()
	return reshaped
}

func (c *Camera) projection() shade.Projection {
	p := shade.Projection{
		Perspective: c.Perspective, Scale: math3d.V2(c.Scale*c.Stretch, c.Scale),
		Principal: math3d.V2(float32(c.Width-1), float32(c.Height-1)).Scale(0.5).Add(c.Principal),
	}
	p.DepthA, p.DepthB = c.DepthMapping(0)
	return p
}

// zeroed returns n zeros, in s's own memory if that is enough.
func zeroed[T any](s []T, n int) []T {
	s = prepared.Resized(s, n)
	clear(s)
	return s
}

// isNoSurface tells helpers, lines and points from the scene's own surfaces.
func isNoSurface(it *Item) bool { return it.Helper || it.Wireframe || it.Geometry.Segments }
