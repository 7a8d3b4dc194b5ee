package pipeline

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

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

// copyDepths stores the tile's depths in a picture whose rows are stride apart. They are as
// package raster defines them, and 0 where there is no surface.
func (t tile) copyDepths(depths []float32, stride int) {
	r := &t.raster
	for y := range int(r.Last.Y) + 1 {
		row := depths[(r.Y+y)*stride+r.X:][:r.Last.X+1]
		if len(t.shown) == 0 {
			clear(row)
		} else {
			copyRow(bytesOf(row), bytesOf(t.solid[0].Depth[raster.Index(0, y):]), 0, 4*raster.BlockPixels)
		}
	}
}
