package render

import (
	"context"
	"slices"

	"github.com/facet/facet/internal/solid"
	"github.com/facet/facet/math3d"
)

// IsClosed reports whether the mesh bounds a solid. Cracks, T-junctions, pinholes, flipped faces and
// stray triangles, which exporters often leave, do not keep it from that.
func (m *Mesh) IsClosed() bool {
	mended, _ := m.mend(context.Background()) // it cannot end
	return mended.Closed()
}

func init() {
	solid.OfMesh = func(ctx context.Context, mesh any) (*solid.Mesh, error) { return mesh.(*Mesh).mend(ctx) }
}

// mend returns the solid that the mesh bounds, which is empty if the mesh is not valid.
func (m *Mesh) mend(ctx context.Context) (*solid.Mesh, error) {
	mended, err := m.mended.Get(ctx, m.version, func(mended **solid.Mesh) (err error) {
		vertices, triangles := m.triangles()
		if m.rest == nil {
			*mended, err = solid.Mend(ctx, vertices, triangles, *mended)
			return err
		}
		rest, err := m.rest.mend(ctx)
		if err == nil {
			*mended, err = rest.Posed(ctx, vertices, triangles)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return *mended, nil
}

// triangles returns a copy of those of all the primitives, or none if the mesh is not valid.
func (m *Mesh) triangles() (vertices []math3d.Vec3, triangles []solid.Corners) {
	if m.check(true) != nil {
		return nil, nil
	}
	for _, p := range m.Primitives {
		if p.Topology != Triangles {
			continue
		}
		first, few := uint32(len(vertices)), 3*p.Len() < len(p.Positions) // it may use a few of a list that many share
		if !few {
			vertices = append(vertices, p.Positions...)
		}
		triangles = slices.Grow(triangles, p.Len())
		for i := range p.Len() {
			a, b, c := p.corners(i)
			if few {
				vertices = append(vertices, p.Positions[a], p.Positions[b], p.Positions[c])
				a, b, c = uint32(3*i), uint32(3*i+1), uint32(3*i+2)
			}
			triangles = append(triangles, solid.Corners{int32(first + a), int32(first + b), int32(first + c)})
		}
	}
	return vertices, triangles
}
