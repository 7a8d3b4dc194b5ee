package render

import (
	"context"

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
		var triangles []math3d.Triangle
		if m.check(true) == nil {
			for _, p := range m.Primitives {
				for i := 0; p.Topology == Triangles && i < p.Len(); i++ {
					c := p.Corners(i)
					triangles = append(triangles, math3d.Triangle{A: p.Positions[c[0]], B: p.Positions[c[1]], C: p.Positions[c[2]]})
				}
			}
		}
		*mended, err = solid.Mend(ctx, triangles)
		return err
	})
	if err != nil {
		return nil, err
	}
	return *mended, nil
}
