package shade

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
)

// A DepthMap is a view's depths as package raster defines them: they grow toward the eye, and are
// linear across a flat surface. A border of zeros lets kernels read neighbors without a check.
type DepthMap struct {
	Depths                        []float32
	Width, Height, Border, Stride int

	// FromWorld takes positions to picture space.
	FromWorld raster.Rows
	Projection
}

// A Projection relates a picture's pixels and depths to lengths.
type Projection struct {
	// Perspective, DepthA and DepthB are as in [raster.View.DepthMapping].
	Perspective, DepthA, DepthB float32
	// Scale is the pixels for each unit across and down, at distance 1 if the view is in perspective.
	Scale math3d.Vec2
	// Principal is the pixel where the view's direction meets the picture.
	Principal math3d.Vec2
}

// Index returns where pixel (x, y) is in Depths, and in other lists of the same shape.
func (m *DepthMap) Index(x, y int) int { return (y+m.Border)*m.Stride + m.Border + x }

// locate returns the pixel, inside the map, and the depth of a position. A pixel's center is whole.
func (m *DepthMap) locate(position vec3) (x, y, depth float32) {
	p := m.FromWorld.Point(position)
	scale, right, bottom := lanes.Select(m.Perspective != 0, 1/p.Z, 1), float32(m.Width-1), float32(m.Height-1)
	return lanes.Clamp(mad(p.X, scale, float32(right/2)), 0, right), lanes.Clamp(mad(p.Y, scale, float32(bottom/2)), 0, bottom),
		float32(mad(p.Z, m.DepthA, m.DepthB) * scale)
}

// pixelsPerDepth takes differences from a depth to pixels of the size that they have there. In those
// units nothing depends on the scene's scale.
func (m *Projection) pixelsPerDepth(depth float32) float32 {
	if m.Perspective == 0 {
		return m.Scale.Y / -m.DepthA
	}
	return m.Scale.Y / lanes.Max(depth, 1e-30)
}

// depthOfPixel is one over pixelsPerDepth, without a division for each lane.
func (m *Projection) depthOfPixel(depth float32) float32 {
	return float32(lanes.Select(m.Perspective == 0, -m.DepthA, depth) * (1 / m.Scale.Y))
}

// ray returns the direction of a pixel's ray: to the right, down, and 1 ahead.
func (m *Projection) ray(x, y int) vec3 {
	return vec3{X: (float32(x) - m.Principal.X) * (m.Perspective / m.Scale.X), Y: (float32(y) - m.Principal.Y) * (m.Perspective / m.Scale.Y), Z: 1}
}

// distance returns how far from the eye a pixel's depth is.
func (m *Projection) distance(x, y int, depth float32) float32 {
	if m.Perspective == 0 {
		return (depth - m.DepthB) / m.DepthA
	}
	ray := m.ray(x, y)
	return float32(m.DepthB / depth * lanes.Sqrt(ray.Dot(ray)))
}
