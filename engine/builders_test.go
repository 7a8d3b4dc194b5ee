package engine

import (
	"math"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func TestSolidsAreClosedAndHaveTheirVolumes(t *testing.T) {
	for name, c := range map[string]struct {
		mesh   *render.Mesh
		size   math3d.Vec3
		volume float32
	}{
		"box":      {NewBox(v3(1, 2, 3), nil), v3(1, 2, 3), 6},
		"sphere":   {NewSphere(2, 96, nil), v3(4, 4, 4), math.Pi * 32 / 3},
		"cylinder": {NewCylinder(2, 2, 3, 96, nil), v3(4, 3, 4), math.Pi * 12},
		"cone":     {NewCylinder(2, 0, 3, 96, nil), v3(4, 3, 4), math.Pi * 4},
		"torus":    {NewTorus(3, 1, 96, nil), v3(8, 2, 8), math.Pi * math.Pi * 6},
	} {
		check(t, c.mesh.Validate())
		p, volume, edges := c.mesh.Primitives[0], float32(0), map[[2]math3d.Vec3]int{}
		for i := range p.Len() {
			corners := p.Corners(i)
			tri := triangleOf(p.Positions, corners)
			volume += tri.A.Dot(tri.B.Cross(tri.C)) / 6
			for j, v := range corners {
				from, to := p.Positions[v], p.Positions[corners[(j+1)%3]]
				edges[[2]math3d.Vec3{from, to}]++
				edges[[2]math3d.Vec3{to, from}]--
				if facing := p.Normals[v].Dot(tri.Normal()); facing < 0.99 || facing > 1.001 {
					t.Fatalf("%s: normal %v is on a face whose own is %v", name, p.Normals[v], tri.Normal())
				}
			}
			// With v running down, a texture that is not mirrored has clockwise coordinates.
			if uv := p.UVs[0]; uv[corners[1]].Sub(uv[corners[0]]).Cross(uv[corners[2]].Sub(uv[corners[0]])) >= 0 {
				t.Fatalf("%s: the texture is mirrored", name)
			}
		}
		for edge, balance := range edges {
			if balance != 0 {
				t.Fatalf("%s: edge %v is open", name, edge)
			}
		}
		if abs(volume/c.volume-1) > 0.005 {
			t.Errorf("%s: the volume is %v, want %v", name, volume, c.volume)
		}
		wantNear(t, name+": the corner", c.mesh.Bounds().Max, c.size.Scale(0.5), 1e-5)
	}
}

func TestHeightField(t *testing.T) {
	s := sceneOf(NewNode("", NewHeightField(4, 6, 8, 5, func(x, z float32) float32 { return x + 2*z }, nil)))
	got, _ := s.Pick(Ray{Origin: v3(1, 50, -1.5), Direction: v3(0, -1, 0)})
	wantNear(t, "the point", got.Point, v3(1, -2, -1.5), 1e-5)
	wantNear(t, "the normal", got.Normal, v3(-1, 1, -2).Normalize(), 1e-5)
	wantNear(t, "the UV", v3(got.UV.X, got.UV.Y, 0), v3(0.75, 0.25, 0), 1e-6)
}

func TestBuildersTakeAnyCounts(t *testing.T) {
	flat := func(_, _ float32) float32 { return 0 }
	for _, mesh := range []*render.Mesh{
		NewSphere(1, -1, nil), NewCylinder(1, 1, 1, 0, nil), NewTorus(2, 1, 1, nil),
		NewHeightField(1, 1, 0, -3, flat, nil), NewLines(make([]math3d.Vec3, 3), nil),
	} {
		if err := mesh.Validate(); err != nil || mesh.Primitives[0].Len() == 0 {
			t.Errorf("%s: %d elements, %v", mesh.Name, mesh.Primitives[0].Len(), err)
		}
	}
}
