// Package prepared holds meshes, textures and materials in the forms that the kernels read. Each
// is made when a frame first needs it, within that frame's threads, and kept in a [derived.Cache].
package prepared

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/internal/derived"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/raster"
	"github.com/facet/facet/render/internal/shade"
)

// A Primitive is the lists of a valid render.Primitive.
type Primitive struct {
	// Corners is 3 for triangles, 2 for lines and 1 for points.
	Corners            int
	Indices            []uint32
	Positions, Normals []math3d.Vec3
	Tangents, Colors   []math3d.Vec4
	UVs                [2][]math3d.Vec2
	MixColorsInSRGB    bool
}

// Geometry is the renderer's own copy of a primitive. Kernels read nothing else, so whatever a
// program does to its mesh, they stay in bounds.
type Geometry struct {
	raster.Geometry
	shade.Attributes
	// Corners is the primitive's.
	Corners int
	// InverseSize is one over the longest side of its box.
	InverseSize float32
	// Stamp is a number that no other geometry has, nor this one after a change.
	Stamp uint64

	solidWidth derived.Cache[float32]
	looseness  float32 // when its BVH was last built
	borrowed   bool    // its triangles are another geometry's
}

// Update copies a new or changed primitive. If only vertices have moved, it refits the BVH, unless
// that would leave it too loose.
func (g *Geometry) Update(ctx context.Context, p *Primitive) error {
	g.copyVertices(p)
	same := g.copyTriangles(p)
	if same {
		g.Refit(&g.Geometry)
	}
	if !same || g.Looseness() > 2*g.looseness {
		if err := g.Build(ctx); err != nil {
			*g = Geometry{}
			return err
		}
		g.looseness = g.Looseness()
	}
	g.measure()
	return nil
}

// Deform copies a primitive that is a deformed copy of rest's, and refits rest's BVH to it.
func (g *Geometry) Deform(p *Primitive, rest *Geometry) error {
	if g.copyVertices(p); len(g.Vertices) != len(rest.Vertices) {
		*g = Geometry{}
		return errors.New("it has changed since it was deformed")
	}
	g.Refit(&rest.Geometry)
	g.measure()
	g.borrowed = true
	return nil
}

// PointWidth returns the [raster.Geometry.SolidWidth] of points, and keeps it until they change.
func (g *Geometry) PointWidth() float32 {
	width, _ := g.solidWidth.Get(context.Background(), derived.Version(g.Stamp), func(width *float32) error {
		*width = g.SolidWidth()
		return nil
	})
	return *width
}

var lastStamp atomic.Uint64

func (g *Geometry) measure() {
	g.Stamp = lastStamp.Add(1)
	size := g.Bounds().Size()
	g.InverseSize = 1 / max(size.X, size.Y, size.Z, 1e-30)
}

// sparse reports whether p uses few of its vertices, as one of many that share a list does. Its
// geometry then has a vertex for each index.
func (p *Primitive) sparse() bool { return p.Indices != nil && len(p.Indices) < len(p.Positions) }

func (g *Geometry) copyVertices(p *Primitive) {
	n, sparse := len(p.Positions), p.sparse()
	if sparse {
		n = len(p.Indices)
	}
	g.Vertices = Resized(g.Vertices, n)
	g.Tangents = Resized(g.Tangents, min(n, len(p.Tangents)))
	g.Colors = Resized(g.Colors, min(n, len(p.Colors)))
	g.SecondUVs = Resized(g.SecondUVs, min(n, len(p.UVs[1])))
	g.Corners, g.HasNormals, g.Segments = p.Corners, len(p.Normals) > 0, p.Corners < 3
	g.Points, g.MixColorsInSRGB = p.Corners == 1, p.MixColorsInSRGB && len(p.Colors) > 0
	for i := range n {
		from := i
		if sparse {
			from = min(int(p.Indices[i]), len(p.Positions)-1)
		}
		v := raster.Vertex{Position: p.Positions[from]}
		if len(p.UVs[0]) > 0 {
			v.UV = p.UVs[0][from]
		}
		if g.HasNormals {
			v.Normal = p.Normals[from]
		}
		g.Vertices[i] = v
		if len(g.Tangents) > 0 {
			g.Tangents[i] = p.Tangents[from]
		}
		if len(g.Colors) > 0 {
			g.Colors[i] = p.Colors[from]
		}
		if len(g.SecondUVs) > 0 {
			g.SecondUVs[i] = p.UVs[1][from]
		}
	}
}

// copyTriangles reports whether the geometry had the same ones already.
func (g *Geometry) copyTriangles(p *Primitive) (same bool) {
	indexed, n := p.Indices != nil && !p.sparse(), len(g.Vertices)/p.Corners
	if indexed {
		n = len(p.Indices) / p.Corners
	}
	same = !g.borrowed && len(g.Triangles) == n
	if !same {
		g.Triangles, g.borrowed = make([]raster.Corners, n), false
	}
	for i := range g.Triangles {
		first := int32(i * p.Corners)
		t := raster.Corners{A: first, B: first + int32(min(1, p.Corners-1)), C: first + int32(p.Corners-1)}
		if indexed {
			t = raster.Corners{A: int32(p.Indices[t.A]), B: int32(p.Indices[t.B]), C: int32(p.Indices[t.C])}
		}
		if t != g.Triangles[i] {
			g.Triangles[i], same = t, false
		}
	}
	return same
}

// Resized returns s with n elements, in its own memory if that is enough.
func Resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
