package engine

import (
	"image"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

func TestCapsArePickedOnClosedMeshes(t *testing.T) {
	open := NewBox(v3(2, 2, 2), nil)
	open.Primitives[0].Indices = open.Primitives[0].Indices[3:]
	ring, box, core := nodeAt("", NewTorus(1, 0.4, 24, nil), v3(5, 0, 0)), NewNode("", NewBox(v3(2, 2, 2), nil)), NewNode("", NewSphere(0.3, 12, nil))
	box.SetScale(v3(-1, 1, 1))
	s := sceneOf(box, core, ring, nodeAt("", open, v3(-5, 0, 0)))
	s.Sections = []math3d.Plane{{Normal: v3(0, 0, 1), D: 9}, {Normal: v3(0, -2, 0), D: 0.2}}
	for x, want := range map[float32]*Node{0: core, 0.6: box, 1.1: nil, 5: nil, 6: ring, 4.2: ring, -5: nil} {
		ray, f := Ray{Origin: v3(x, 3.1, 0), Direction: v3(0, -1, 0)}, Filter{Caps: true}
		got, ok := s.PickWith(ray, Filter{Caps: true})
		if all := s.RaycastAll(ray, f); got.Node != want || got.Cap != ok || s.RaycastAny(ray, f) != ok || ok && all[0] != got.Hit {
			t.Errorf("at x = %v: got %+v, and %+v in all", x, got, all)
		}
		if ok {
			wantNear(t, "the point", got.Point, v3(x, 0.1, 0), 1e-6)
			wantNear(t, "the normal", got.Normal, v3(0, 1, 0), 0)
		}
		if plain, ok := s.Pick(ray); ok {
			t.Errorf("at x = %v: Pick found %+v", x, plain)
		}
	}
	for name, ray := range map[string]Ray{
		"from the kept side":   {Origin: v3(0.6, -3, 0), Direction: v3(0, 1, 0)},
		"from inside":          {Origin: v3(0.6, 0, 0), Direction: v3(0, -1, 0)},
		"that ends before":     {Origin: v3(0.6, 3, 0), Direction: v3(0, -1, 0), Far: 2},
		"that starts after it": {Origin: v3(0.6, 3, 0), Direction: v3(0, -1, 0), Near: 3.5},
	} {
		if got, _ := s.PickWith(ray, Filter{Caps: true}); got.Cap {
			t.Errorf("a ray %s hits a cap", name)
		}
	}
}

func TestLinesAndPointsArePickedWithinPixels(t *testing.T) {
	bounds, w := image.Rect(0, 0, 200, 100), newWorld(4, 0)
	dots := &render.Primitive{Topology: render.Points}
	for range 2000 {
		dots.Positions = append(dots.Positions, w.point(1))
	}
	cloud := NewNode("", meshOf("", dots))
	w.move(cloud)
	check(t, w.Add(cloud))
	c := Frame(w.Scene)
	for _, height := range []float32{0, 5} {
		c.OrthoHeight = height
		f, found := Filter{LinesAndPoints: c.Tolerance(3, bounds)}, 0
		for range 150 {
			at := v2(w.between(70, 130), w.between(20, 80))
			ray := c.RayAt(at, bounds)
			all := w.RaycastAll(ray, f)
			for i, p := range dots.Positions {
				p = cloud.WorldMatrix().Point(p)
				pixel, _ := c.Project(p, bounds)
				hit := slices.ContainsFunc(all, func(h Hit) bool { return h.Triangle == i && h.Point == p && h.Topology == render.Points })
				if off := pixel.Sub(at).Len(); hit && off > 3.4 || !hit && off < 2.9 {
					t.Fatalf("point %d is %v pixels off, and hit: %v", i, off, hit)
				}
			}
			if nearest, ok := w.Raycast(ray, f); ok != (len(all) > 0) || ok && nearest != all[0] || w.RaycastAny(ray, Filter{}) {
				t.Fatalf("the nearest is %+v, of %+v", nearest, all)
			}
			found += len(all)
		}
		if found < 500 {
			t.Errorf("only %d hits were checked", found)
		}
	}

	mesh := NewPlane(2, 2, nil)
	mesh.Primitives = append(mesh.Primitives, NewLines([]math3d.Vec3{v3(-4, -1, 0), v3(4, -1, 0), v3(0, 1, -4), v3(0, 1, 4)}, nil).Primitives...)
	s, f := sceneOf(NewNode("", mesh)), Filter{LinesAndPoints: Tolerance{Radius: 0.1}}
	s.Sections = []math3d.Plane{{Normal: v3(0, 0, -1), D: 3}}
	for from, want := range map[math3d.Vec3]Hit{
		v3(0.05, 5, 0.5): {Primitive: 1, Triangle: 1, Distance: 4, Point: v3(0, 1, 0.5), Barycentric: v3(0.4375, 0.5625, 0), Topology: render.Lines},
		v3(2, 5, 0.05):   {Primitive: 1, Distance: 6, Point: v3(2, -1, 0), Barycentric: v3(0.25, 0.75, 0), Topology: render.Lines},
		v3(0, 5, 3.5):    {}, // cut away
		v3(4.2, 5, 0):    {}, // past its end
	} {
		got, _ := s.PickWith(Ray{Origin: from, Direction: v3(0, -1, 0)}, f)
		if got.Node = nil; got.Hit != want {
			t.Errorf("from %v: got %+v, want %+v", from, got.Hit, want)
		}
	}
	if got, _ := s.PickWith(Ray{Origin: v3(0.5, 5, 0), Direction: v3(0, -1, 0)}, f); got.Topology != render.Triangles || got.Distance != 5 {
		t.Errorf("the plane does not hide the line under it: %+v", got.Hit)
	}
}

func TestTouchesAgainstBruteForce(t *testing.T) {
	w, touching := newWorld(5, 0), 0
	a, b := NewNode("", nil), NewNode("", nil)
	check(t, w.Add(a, b))
	for range rounds(200) {
		for _, n := range []*Node{a, b} {
			w.move(n)
			n.SetPosition(w.point(1.7))
			n.SetMesh(w.anyMesh())
		}
		others := facetsOf(w.Scene, Filter{Accept: b.Contains})
		want := slices.ContainsFunc(facetsOf(w.Scene, Filter{Accept: a.Contains}), func(f facet) bool {
			return slices.ContainsFunc(others, func(g facet) bool { return f.Overlaps(g.Triangle) })
		})
		if a.Touches(b) != want || b.Touches(a) != want {
			t.Fatalf("touching is not %v", want)
		}
		if want {
			touching++
		}
	}
	if touching < rounds(40) || touching > rounds(160) || a.Touches(nil) || a.Touches(a.Clone()) {
		t.Errorf("%d pairs touch, or a node outside the scene does", touching)
	}
}

func TestEnclosesFollowsTheNode(t *testing.T) {
	w, n := newWorld(6, 0), NewNode("", NewBox(v3(2, 2, 2), nil))
	check(t, w.Add(n))
	for range 300 {
		w.move(n)
		p := w.point(1.4)
		if want := (math3d.Box{}).Grow(1).Contains(p); n.Encloses(n.WorldMatrix().Point(p)) != want {
			t.Fatalf("%v is enclosed: %v", p, !want)
		}
	}
}

func TestTouchesAndEnclosesTakeWhatIsBelowButHelpers(t *testing.T) {
	model, part, other := NewNode("", nil), NewNode("", NewBox(v3(2, 2, 2), nil)), NewNode("", NewSphere(1, 12, nil))
	check(t, model.Add(part))
	sceneOf(model, other)
	other.SetPosition(v3(1.5, 0, 0))
	for _, helper := range []bool{false, true} {
		part.SetHelper(helper)
		if want := !helper; model.Touches(other) != want || other.Touches(model) != want || model.Encloses(v3(1, 1, 1)) != want {
			t.Errorf("a part that is a helper (%v) is not left out, or another is", helper)
		}
	}
}

func TestEnclosesHoldsAtEveryVertexAndOnTheWayToIt(t *testing.T) {
	w, mesh := newWorld(7, 0), NewSphere(1, 12, nil)
	n := NewNode("", mesh)
	check(t, w.Add(n))
	for range 5 {
		for _, vertex := range mesh.Primitives[0].Positions {
			for scale, want := range map[float32]bool{0: true, 0.99: true, 1: true, 1.01: false} {
				if n.Encloses(n.WorldMatrix().Point(vertex.Scale(scale))) != want {
					t.Fatalf("%v times the vertex %v is enclosed: %v", scale, vertex, !want)
				}
			}
		}
		n.SetRotation(math3d.Euler(w.between(0, 6), w.between(0, 6), 0))
		n.SetPosition(w.point(2))
	}
}

func TestListsCutShortWithoutNoticeDoNotPanic(t *testing.T) {
	for name, cut := range map[string]func(*render.Mesh, *render.Primitive){
		"positions":  func(_ *render.Mesh, p *render.Primitive) { p.Positions = p.Positions[:2] },
		"indices":    func(_ *render.Mesh, p *render.Primitive) { p.Indices = p.Indices[:3] },
		"attributes": func(_ *render.Mesh, p *render.Primitive) { p.Normals, p.UVs[0] = p.Normals[:1], p.UVs[0][:1] },
		"primitives": func(m *render.Mesh, _ *render.Primitive) { m.Primitives = nil },
	} {
		mesh := NewSphere(1, 12, &render.Material{BaseColor: white, AlphaMode: render.Mask})
		n := NewNode("", mesh)
		s, ray := sceneOf(n), Ray{Origin: v3(0.1, 0.2, 5), Direction: v3(0, 0, -1)}
		s.Counts()
		cut(mesh, mesh.Primitives[0])
		n.SetRotation(math3d.Euler(1, 2, 3))
		s.Pick(ray)
		_, err := new(Renderer).Fit(t.Context(), new(Frame(s)), s, image.Rect(0, 0, 9, 9), Framing{})
		check(t, err)
		_, err = s.Inspect(t.Context())
		check(t, err)
		s.ClosestPoint(ray.Origin, infinity, Filter{})
		s.Sweep(math3d.Capsule{A: ray.Origin, B: ray.Origin, Radius: 1}, v3(0, 0, -9), Filter{})
		s.RaycastAll(ray, Filter{Visible: true, LinesAndPoints: Tolerance{Radius: 1}})
		s.InSphere(math3d.Sphere{Radius: 1}, Filter{Visible: true})
		s.Sections = []math3d.Plane{{Normal: v3(0, 0, -1)}}
		s.PickWith(ray, Filter{Caps: true})
		n.Touches(n)
		n.Encloses(math3d.Vec3{})
		n.Octree().Any(math3d.Ray{}, spatial.RayOptions{})
		hit, ok := s.Raycast(ray, Filter{})
		if hit.Surface(); !ok {
			t.Errorf("with %s cut short, the mesh as it was last noticed is not hit", name)
		}
	}
}

func TestALineAcrossManyCellsIsHitOnceAndTiesGoToTheFirst(t *testing.T) {
	var ends []math3d.Vec3
	for i := range 2000 {
		y := float32(i % 1000) // so each line is there twice
		ends = append(ends, v3(-500, y, 0), v3(500, y, 0))
	}
	s := sceneOf(NewNode("", NewLines(ends, nil)))
	ray, f := Ray{Origin: v3(0, 500, 9), Direction: v3(0, 0, -1)}, Filter{LinesAndPoints: Tolerance{Radius: 0.1}}
	for range 200 { // which gets the lines an octree on the way
		first, _ := s.Raycast(ray, f)
		if all := s.RaycastAll(ray, f); len(all) != 2 || all[0] != first || first.Triangle != 500 || all[1].Triangle != 1500 {
			t.Fatalf("the nearest is %+v, of %+v", first, all)
		}
	}
}
