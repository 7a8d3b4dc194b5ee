package scenes

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// showcase is a still life in the built-in studio.
func showcase(s *Stage) {
	s.place("Rim", engine.NewCylinder(3.06, 3.06, 0.12, 128, metal(0xf5cf8a, 0.3)), v3(0, -0.1, 0))
	s.place("Table", engine.NewCylinder(3, 3, 0.1, 128, paint(0x22303c, 0.55)), v3(0, -0.05, 0))
	s.place("Pedestal", engine.NewCylinder(0.85, 0.85, 0.5, 96, marble(0xf2efe9, 0x6b6f78)), v3(0, 0.25, -0.4))
	s.place("Knot", knot(metal(0xffd88a, 0.16)), v3(0, 1.62, -0.4))
	s.place("Lacquer", engine.NewSphere(0.55, 96, lacquer(0xc4161c)), v3(1.75, 0.55, 0.3))
	s.place("Glass", engine.NewSphere(0.42, 96, glass(0xd8f4ff, 0, 0.6)), v3(0.65, 0.42, 1.55))
	s.place("Cushion", engine.NewTorus(0.45, 0.2, 96, velvet(0x14286e, 0x7fa8ff)), v3(-1.75, 0.2, 0.4))
	s.place("Gem", gem(0.55, metal(0x3fd6b0, 0.12)), v3(-1.75, 0.75, 0.4))
	s.place("Chrome", engine.NewSphere(0.24, 64, metal(0xf4f4f6, 0.04)), v3(-0.6, 0.24, 1.7))
	s.look(v3(0.8, 3, 8), v3(0, 0.95, 0), 27*degree)
	s.Options = render.Options{Shadows: true, Ground: true}
}

// knot returns an upright trefoil, made by bending a flat grid into a tube.
func knot(m *render.Material) *render.Mesh {
	spine := func(u float32) math3d.Vec3 {
		x, y := circle(mad(2, u, 0.25))
		swell, depth := circle(3 * u)
		radius := mad(0.33, swell, 0.72)
		return v3(float32(x*radius), float32(y*radius), float32(0.38*depth))
	}
	mesh := engine.NewHeightField(1, 1, 320, 40, func(_, _ float32) float32 { return 0 }, m)
	p := mesh.Primitives[0]
	for i, uv := range p.UVs[0] {
		_, u := cell(uv.X) // the ends meet exactly
		_, v := cell(uv.Y)
		along := spine(u + 0.001).Sub(spine(u - 0.001)).Normalize()
		side := along.Cross(v3(0, 0, 1)).Normalize()
		cos, sin := circle(v)
		p.Normals[i] = side.Scale(cos).Add(along.Cross(side).Scale(sin))
		p.Positions[i] = spine(u).Add(p.Normals[i].Scale(0.21))
	}
	return mesh
}

// gem returns a ball of triangular facets.
func gem(radius float32, m *render.Material) *render.Mesh {
	const segments = 12
	mesh := engine.NewSphere(radius, segments, m)
	p := mesh.Primitives[0]
	for i, uv := range p.UVs[0] {
		// Each ring turns half a segment from the last.
		p.Positions[i] = math3d.AxisAngle(up, uv.Y*-90*degree).Rotate(p.Positions[i])
	}
	p.Normals = nil
	return mesh
}
