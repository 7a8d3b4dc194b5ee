package scenes

import (
	"context"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

const (
	amber = 0xffa51f
	coral = 0xf0453a
	azure = 0x2f8cf0
	mint  = 0x1fc8a0
	chalk = 0xf4f4f0
	slate = 0x222c38
)

// geometry shows packages math3d and spatial at work. Only the inputs are written here: every
// crossing, cut, cell and hit is computed.
func geometry(s *Stage) {
	s.place("Board", engine.NewBox(v3(11, 0.15, 4), paint(slate, 0.8)), v3(0, -0.075, 0))
	s.meetPlanes(v3(-3.6, 1.3, 0))
	s.overlapCells(v3(0, 1.45, 0))
	s.castRay(v3(3.6, 1.3, 0))
	s.look(v3(2.4, 4.8, 13), v3(0, 0.95, 0), 27*degree)
	s.Options = render.Options{Shadows: true, Ground: true}
}

// meetPlanes shows two planes cut to a box, the line in which they meet, and a segment through both.
func (s *Stage) meetPlanes(center math3d.Vec3) {
	box := math3d.Box{Min: center, Max: center}.Grow(1.15)
	var inside math3d.Frustum
	for i, axis := range []math3d.Vec3{v3(1, 0, 0), up, v3(0, 0, 1)} {
		inside[2*i], inside[2*i+1] = math3d.PlaneAt(box.Min, axis), math3d.PlaneAt(box.Max, axis.Neg())
	}
	s.place("Clipping box", engine.NewLines(edges(nil, box), ink(chalk)), v3(0, 0, 0))

	segment := math3d.Line3Through(center.Add(v3(-0.9, 1.3, 0.5)), center.Add(v3(1.3, -0.9, 0.9)))
	s.rod("Segment", segment.At(0), segment.At(1), chalk)
	planes := [...]math3d.Plane{math3d.PlaneAt(center, v3(0.3, 1, 0.35)), math3d.PlaneAt(center, v3(1, -0.15, 0.6))}
	for i, plane := range planes {
		var square []math3d.Vec3
		for _, corner := range []math3d.Vec3{v3(9, 0, 0), v3(0, 9, 0), v3(-9, 0, 0), v3(0, -9, 0)} {
			square = append(square, center.Add(math3d.LookRotation(plane.Normal, up).Rotate(corner)))
		}
		s.polygon("Plane", inside.ClipPolygon(nil, square), [...]uint32{azure, mint}[i], 0.55)
		if point, _, meeting := plane.IntersectLine(segment); meeting == math3d.Crossing {
			s.dot("Segment meets plane", point, coral)
		}
	}
	line, _ := planes[0].IntersectPlane(planes[1])
	from, to, _ := inside.ClipSegment(line.At(-9), line.At(9))
	s.rod("Planes meet", from, to, amber)
}

// overlapCells shows the cells of a grid that the triangle-box test finds a triangle in.
func (s *Stage) overlapCells(center math3d.Vec3) {
	const n, side = 8, 0.34
	t := math3d.Triangle{A: v3(-1.3, -1.2, 0.9), B: v3(1.3, -0.7, 0.5), C: v3(-0.1, 1.3, -1.1)}.Transform(math3d.Translation(center))
	s.polygon("Triangle", []math3d.Vec3{t.A, t.B, t.C}, coral, 1)
	cube := engine.NewBox(v3(side, side, side).Scale(0.98), tint(amber, 0.16))
	var lines []math3d.Vec3
	for i := range n * n * n {
		at := center.Add(v3(float32(i%n), float32(i/n%n), float32(i/n/n)).Sub(v3(n-1, n-1, n-1).Scale(0.5)).Scale(side))
		if box := (math3d.Box{Min: at, Max: at}).Grow(side / 2); spatial.TriangleOverlapsBox(t, box, 0) {
			s.place("Overlapping cell", cube, at)
			lines = edges(lines, box)
		}
	}
	s.place("Cell edges", engine.NewLines(lines, ink(amber)), v3(0, 0, 0))
}

// castRay shows a ray, the triangle that it hits, and the cells of the octree that it had to search.
func (s *Stage) castRay(center math3d.Vec3) {
	model := s.place("Torus", engine.NewTorus(0.8, 0.34, 32, paint(azure, 0.35)), center)
	model.SetRotation(math3d.Euler(-0.2, 1, 0))
	p := model.Mesh().Primitives[0]
	p.Normals = nil
	triangles := make([]math3d.Triangle, p.Len())
	for i := range triangles {
		c := p.Corners(i)
		triangles[i] = math3d.Triangle{A: p.Positions[c[0]], B: p.Positions[c[1]], C: p.Positions[c[2]]}.Transform(model.Matrix())
	}
	tree, _ := spatial.Build(context.Background(), triangles) // only a context or a huge mesh could stop it

	ray := math3d.Ray{Origin: center.Add(v3(-1.2, 1.2, 1.6)), Direction: v3(1.8, -1.1, -1.4)}
	hit, _ := tree.Nearest(ray, spatial.RayOptions{})
	var lines []math3d.Vec3
	tree.WalkRay(ray, hit.T, func(c spatial.Cell) { lines = edges(lines, c.Bounds) })
	s.place("Searched cells", engine.NewLines(lines, ink(amber)), v3(0, 0, 0))
	s.rod("Ray", ray.Origin, ray.At(hit.T), chalk)
	s.dot("Ray's origin", ray.Origin, chalk)
	s.dot("Hit", ray.At(hit.T), coral)
}

func ink(rgb uint32) *render.Material { return &render.Material{BaseColor: hex(rgb), Unlit: true} }

func tint(rgb uint32, alpha float32) *render.Material {
	m := paint(rgb, 0.6)
	if m.BaseColor.A = alpha; alpha < 1 {
		m.AlphaMode = render.Blend
	}
	return m
}

func (s *Stage) dot(name string, at math3d.Vec3, rgb uint32) {
	s.place(name, engine.NewSphere(0.07, 24, paint(rgb, 0.3)), at)
}

func (s *Stage) rod(name string, from, to math3d.Vec3, rgb uint32) {
	n := s.place(name, engine.NewCylinder(0.02, 0.02, to.Sub(from).Len(), 12, paint(rgb, 0.3)), from.Lerp(to, 0.5))
	n.SetRotation(math3d.LookRotation(to.Sub(from), up).Mul(math3d.Euler(0, 90*degree, 0)))
}

// polygon adds a convex polygon that shows from both sides.
func (s *Stage) polygon(name string, corners []math3d.Vec3, rgb uint32, alpha float32) {
	p := &render.Primitive{Material: tint(rgb, alpha)}
	p.Material.DoubleSided = true
	for i := 2; i < len(corners); i++ {
		p.Positions = append(p.Positions, corners[0], corners[i-1], corners[i])
	}
	s.place(name, &render.Mesh{Primitives: []*render.Primitive{p}}, v3(0, 0, 0))
}

// edges appends the ends of a box's twelve edges.
func edges(ends []math3d.Vec3, box math3d.Box) []math3d.Vec3 {
	for corner := range 8 {
		for _, axis := range [...]int{1, 2, 4} {
			if corner&axis == 0 {
				ends = append(ends, box.Corner(corner), box.Corner(corner|axis))
			}
		}
	}
	return ends
}
