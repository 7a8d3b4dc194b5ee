package render

import (
	"context"
	"fmt"
	"unsafe"

	"github.com/facet/facet/internal/parallel"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/pipeline"
	"github.com/facet/facet/render/internal/prepared"
)

// prepare returns a geometry for each of the mesh's primitives.
func (m *Mesh) prepare(ctx context.Context) ([]prepared.Geometry, error) {
	geometries, err := m.geometries.Get(ctx, m.version, func(geometries *[]prepared.Geometry) error {
		if err := m.check(m.rest == nil); err != nil {
			return err
		}
		*geometries = prepared.Resized(*geometries, len(m.Primitives))
		if m.rest != nil {
			return m.deformGeometries(ctx, *geometries)
		}
		return parallel.For(ctx, len(m.Primitives), func(i int) {
			_ = (*geometries)[i].Update(ctx, new(m.Primitives[i].lists())) // it fails only when ctx ends, which For reports
		})
	})
	if err != nil {
		return nil, err
	}
	if len(*geometries) != len(m.Primitives) {
		return nil, fmt.Errorf("mesh %q has changed without a call of Changed", m.Name)
	}
	return *geometries, nil
}

func (m *Mesh) deformGeometries(ctx context.Context, geometries []prepared.Geometry) error {
	rest, err := m.rest.prepare(ctx)
	if err != nil {
		return err
	}
	if len(rest) < len(geometries) {
		return fmt.Errorf("mesh %q has changed since it was deformed", m.Name)
	}
	for i, p := range m.Primitives {
		if err := geometries[i].Deform(new(p.lists()), &rest[i]); err != nil {
			return fmt.Errorf("mesh %q: %w", m.Name, err)
		}
	}
	return nil
}

func (p *Primitive) lists() prepared.Primitive {
	if p.Splats != nil {
		return prepared.Primitive{Corners: 1} // they need no geometry
	}
	return prepared.Primitive{
		Corners: p.Topology.corners(), Indices: p.Indices, Positions: p.Positions, Normals: p.Normals, Tangents: p.Tangents, UVs: p.UVs,
		Colors: unsafe.Slice((*math3d.Vec4)(unsafe.Pointer(unsafe.SliceData(p.Colors))), len(p.Colors)), // both are four floats

		MixColorsInSRGB: p.MixColorsInSRGB,
	}
}

// staleMeshes is the job that prepares the meshes that are new or have changed.
type staleMeshes struct {
	ctx    context.Context
	meshes []*Mesh
}

// prepare does the work on all cores. It leaves errors to whoever asks for a geometry afterwards,
// so that which one is reported does not depend on timing.
func (s *staleMeshes) prepare(run *pipeline.Runner, instances []Instance) {
	defer func() {
		clear(s.meshes)
		s.ctx, s.meshes = nil, s.meshes[:0]
	}()
	var last *Mesh
	for i := range instances {
		if m := instances[i].Mesh; m != nil && m != last && !m.geometries.Holds(m.version) {
			s.meshes, last = append(s.meshes, m), m
		}
	}
	s.ctx = run.Context()
	run.Each(len(s.meshes), s)
}

// Do prepares one mesh.
func (s *staleMeshes) Do(_, i int) { _, _ = s.meshes[i].prepare(s.ctx) }
