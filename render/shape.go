package render

import (
	"context"
	"fmt"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/internal/raster"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/math3d"
)

// A shape is the renderer's own copy of a primitive. Kernels read nothing else, so whatever a
// program does to its mesh, they stay in bounds.
type shape struct {
	raster.Geometry
	shade.Attributes
	topology    Topology
	inverseSize float32
	looseness   float32 // when its triangles were last grouped
	borrowed    bool    // its triangles are another shape's
}

// prepare returns a shape for each of the mesh's primitives.
func (m *Mesh) prepare(ctx context.Context) ([]shape, error) {
	c := &m.cache
	if c.shapeStamp.Load() != m.version+1 {
		if err := m.reshape(ctx); err != nil {
			return nil, err
		}
	}
	if len(c.shapes) != len(m.Primitives) {
		return nil, fmt.Errorf("mesh %q has changed without a call of Changed", m.Name)
	}
	return c.shapes, nil
}

func (m *Mesh) reshape(ctx context.Context) error {
	c := &m.cache
	if err := c.preparing.Acquire(ctx); err != nil {
		return err
	}
	defer c.preparing.Release()
	if c.shapeStamp.Load() == m.version+1 {
		return nil
	}
	if err := m.check(c.source == nil); err != nil {
		return err
	}
	c.shapes = resized(c.shapes, len(m.Primitives))
	update := m.regroup
	if c.source != nil {
		update = m.followSource
	}
	if err := update(ctx); err != nil {
		c.shapes = nil
		return err
	}
	c.shapeStamp.Store(m.version + 1)
	return nil
}

// followSource updates the shapes of a deformed copy, which keep the grouping of its source's.
func (m *Mesh) followSource(ctx context.Context) error {
	sources, err := m.cache.source.prepare(ctx)
	if err != nil {
		return err
	}
	for i, p := range m.Primitives {
		s := &m.cache.shapes[i]
		s.copyVertices(p)
		if i >= len(sources) || len(s.Vertices) != len(sources[i].Vertices) {
			return fmt.Errorf("mesh %q has changed since it was deformed", m.Name)
		}
		s.Follow(&sources[i].Geometry)
		s.measure(p)
		s.borrowed = true
	}
	return nil
}

// regroup updates the shapes of a new or changed mesh.
func (m *Mesh) regroup(ctx context.Context) error {
	return parallel.For(ctx, len(m.Primitives), func(i int) {
		s, p := &m.cache.shapes[i], m.Primitives[i]
		s.copyVertices(p)
		same := s.copyTriangles(p)
		if same {
			s.Follow(&s.Geometry)
		}
		if !same || s.Looseness() > 2*s.looseness {
			if s.Build(ctx) != nil {
				return // it fails only when ctx ends, which For reports
			}
			s.looseness = s.Looseness()
		}
		s.measure(p)
	})
}

func (s *shape) measure(p *Primitive) {
	size := s.Bounds().Size()
	s.topology, s.inverseSize = p.Topology, 1/max(size.X, size.Y, size.Z, 1e-30)
}

// sparse reports whether p uses few of its vertices, as one of many that share a list does. Its
// shape then has a vertex for each index.
func (p *Primitive) sparse() bool { return p.Indices != nil && len(p.Indices) < len(p.Positions) }

func (s *shape) copyVertices(p *Primitive) {
	n, sparse := len(p.Positions), p.sparse()
	if sparse {
		n = len(p.Indices)
	}
	s.Vertices = resized(s.Vertices, n)
	s.Tangents = resized(s.Tangents, min(n, len(p.Tangents)))
	s.Colors = resized(s.Colors, min(n, len(p.Colors)))
	s.SecondUVs = resized(s.SecondUVs, min(n, len(p.UVs[1])))
	s.HasNormals, s.Segments = len(p.Normals) > 0, p.Topology != Triangles
	for i := range n {
		from := i
		if sparse {
			from = min(int(p.Indices[i]), len(p.Positions)-1)
		}
		s.Vertices[i] = raster.Vertex{Position: p.Positions[from], UV: orZero(p.UVs[0], from), Normal: orZero(p.Normals, from)}
		if len(s.Tangents) > 0 {
			s.Tangents[i] = p.Tangents[from]
		}
		if len(s.Colors) > 0 {
			s.Colors[i] = p.Colors[from].rgba()
		}
		if len(s.SecondUVs) > 0 {
			s.SecondUVs[i] = p.UVs[1][from]
		}
	}
}

func orZero[T math3d.Vec2 | math3d.Vec3](list []T, i int) (v T) {
	if i < len(list) {
		return list[i]
	}
	return v
}

// copyTriangles reports whether the shape had the same ones already.
func (s *shape) copyTriangles(p *Primitive) (same bool) {
	if same = !s.borrowed && len(s.Triangles) == p.Len(); !same {
		s.Triangles, s.borrowed = make([]raster.Corners, p.Len()), false
	}
	if p.sparse() {
		p = &Primitive{Topology: p.Topology}
	}
	for i := range s.Triangles {
		c := p.Corners(i)
		if t := (raster.Corners{A: int32(c[0]), B: int32(c[1]), C: int32(c[2])}); t != s.Triangles[i] {
			s.Triangles[i], same = t, false
		}
	}
	return same
}
