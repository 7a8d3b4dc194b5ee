package engine

import (
	"cmp"
	"slices"
	"testing"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// meet is Möller and Trumbore's test in float64. It returns the distance, and how far inside the
// triangle's edges and the ray's limits the hit is, less for a grazing one.
func meet(ray Ray, t math3d.Triangle) (distance float32, margin float64) {
	a, direction := fmath.Widen(t.A), fmath.Widen(ray.Direction).Normalize()
	ab, ac, from := fmath.Widen(t.B).Sub(a), fmath.Widen(t.C).Sub(a), fmath.Widen(ray.Origin).Sub(a)
	p, q := direction.Cross(ac), from.Cross(ab)
	det := ab.Dot(p)
	u, v, along := from.Dot(p)/det, direction.Dot(q)/det, ac.Dot(q)/det
	margin = min(u, v, 1-u-v, along-float64(ray.Near), float64(cmp.Or(ray.Far, infinity))-along)
	return float32(along), margin * max(det, -det)
}

// checkRay holds the three ray queries to a test of every triangle, and returns the number of hits.
func checkRay(t *testing.T, s *Scene, ray Ray, f Filter, facets []facet) int {
	t.Helper()
	const doubt = 1e-4
	all, explained := s.RaycastAll(ray, f), 0
	for _, facet := range facets {
		distance, margin := meet(ray, facet.Triangle)
		i := slices.IndexFunc(all, facet.is)
		if i < 0 && margin > doubt || i >= 0 && margin < -doubt {
			t.Errorf("%+v: the hit on %+v is number %d, with a margin of %g", ray, facet, i, margin)
		}
		if i < 0 {
			continue
		}
		if explained++; margin > 0.01 {
			wantNear(t, "the point", all[i].Point, ray.Line().At(distance), 1e-3)
			wantNear(t, "the point by distance", all[i].Point, ray.Line().At(all[i].Distance), 1e-4)
			wantNear(t, "the point by weights", all[i].Point, facet.At(all[i].Barycentric), 1e-3)
		}
	}
	if explained != len(all) || !slices.IsSortedFunc(all, func(a, b Hit) int { return cmp.Compare(a.Distance, b.Distance) }) {
		t.Errorf("%+v: hits are repeated, filtered wrongly or out of order: %+v", ray, all)
	}
	if nearest, ok := s.Raycast(ray, f); ok != (len(all) > 0) || ok && nearest != all[0] {
		t.Errorf("%+v: the nearest hit is %+v, of %+v", ray, nearest, all)
	}
	if s.RaycastAny(ray, f) != (len(all) > 0) {
		t.Errorf("%+v: RaycastAny disagrees with %d hits", ray, len(all))
	}
	return len(all)
}

func TestRaysAgainstBruteForce(t *testing.T) {
	hits := 0
	eachState(t, func(w *testWorld, f Filter, facets []facet) {
		for i := range 30 {
			ray := w.ray()
			switch i % 5 {
			case 0:
				ray.Near, ray.Far = w.between(0, 10), w.between(8, 16)
			case 1:
				ray.Direction = ray.Direction.Scale(w.between(0.001, 50))
			case 2:
				ray.Origin, ray.Direction = w.point(4).Add(v3(0, 9, 0)), v3(0, 1, 0).Neg()
			}
			hits += checkRay(t, w.Scene, ray, f, facets)
		}
	})
	if hits < rounds(1500) {
		t.Errorf("only %d hits were checked", hits)
	}
}

func TestRaysAtOneNode(t *testing.T) {
	for name, scale := range map[string]math3d.Vec3{
		"in place": one, "stretched": v3(2, -3, 1), "flattened": v3(3, 0, 2), "nearly flat": v3(3, 1e-6, 2),
	} {
		t.Run(name, func(t *testing.T) {
			w, hits := newWorld(2, 0), 0
			n := NewNode("", w.meshes[3])
			check(t, w.Add(n))
			if scale != one {
				w.move(n)
				n.SetScale(scale)
			}
			facets := facetsOf(w.Scene, Filter{})
			for range rounds(1000) {
				ray := w.ray()
				ray.Direction = n.Position().Add(w.point(1)).Sub(ray.Origin).Normalize()
				hits += checkRay(t, w.Scene, ray, Filter{}, facets)
			}
			if hits < rounds(500) {
				t.Errorf("only %d hits were checked", hits)
			}
		})
	}
}

func TestNoRayLeaksFromAClosedMesh(t *testing.T) {
	w := newWorld(3, 0)
	ball := NewNode("ball", NewSphere(1, 16, nil))
	check(t, w.Add(ball, nodeAt("far away", w.meshes[0], v3(50, 0, 0))))
	for range rounds(20) {
		w.move(ball)
		inside := ball.WorldMatrix().Point(w.point(0.4))
		for _, facet := range facetsOf(w.Scene, Filter{Accept: ball.Contains}) {
			for _, target := range []math3d.Vec3{facet.A, facet.A.Lerp(facet.B, 0.5)} {
				if hit, _ := w.Raycast(Ray{Origin: inside, Direction: target.Sub(inside)}, Filter{}); hit.Node != ball {
					t.Fatalf("the ray from %v to %v got out", inside, target)
				}
			}
		}
	}
}

func TestKnownRays(t *testing.T) {
	down, unit := v3(0, 0, -1), trianglesMesh(nil, v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0))
	tiny := NewNode("tiny", unit)
	tiny.SetScale(one.Scale(1e-4))
	two := trianglesMesh(nil, v3(.6, 0, 0), v3(.6, 0, 1), v3(2, .7, .5), v3(1.3, .3, .3), v3(1.3, .8, .3), v3(1.3, .5, .8))
	for name, c := range map[string]struct {
		node *Node
		ray  Ray
		want []float32
	}{
		"zero components":     {NewNode("", unit), Ray{Origin: v3(0, .25, 5), Direction: down}, []float32{5}},
		"negative zeros":      {NewNode("", unit), Ray{Origin: v3(0, .25, 5), Direction: v3(0, 0, 1).Neg()}, []float32{5}},
		"no fixed epsilon":    {tiny, Ray{Origin: v3(2.5e-5, 2.5e-5, 1), Direction: down}, []float32{1}},
		"once each, in order": {NewNode("", two), Ray{Origin: v3(0, .5, .5), Direction: v3(1, 0, 0)}, []float32{1.3, 1.6}},
		"no direction":        {NewNode("", unit), Ray{Origin: v3(.25, .25, 0)}, nil},
		"NaN origin":          {NewNode("", unit), Ray{Origin: v3(nan, .25, 5), Direction: down}, nil},
		"NaN limit":           {NewNode("", unit), Ray{Origin: v3(.25, .25, 5), Direction: down, Far: nan}, nil},
		"infinite direction":  {NewNode("", unit), Ray{Origin: v3(.25, .25, 5), Direction: v3(0, 0, -infinity)}, nil},
		"behind the origin":   {NewNode("", unit), Ray{Origin: v3(.25, .25, -5), Direction: down, Near: -9}, nil},
	} {
		s := sceneOf(c.node)
		all := s.RaycastAll(c.ray, Filter{})
		if !slices.EqualFunc(all, c.want, func(h Hit, want float32) bool { return abs(h.Distance-want) < 1e-6 }) {
			t.Errorf("%s: got %+v, want distances %v", name, all, c.want)
		}
		if hit, ok := s.Raycast(c.ray, Filter{}); ok != (len(all) > 0) || ok && hit != all[0] {
			t.Errorf("%s: the nearest hit is %+v", name, hit)
		}
	}
}

func TestEqualHitsGoToTheFirstNode(t *testing.T) {
	mesh := NewPlane(2, 2, nil)
	s := NewScene()
	for range 9 {
		check(t, s.Add(NewNode("", mesh)))
	}
	for id := range int32(9) {
		if hit, _ := s.Raycast(Ray{Origin: v3(.1, 1, .2), Direction: v3(0, -1, 0)}, Filter{}); hit.Node != s.Node(id+1) {
			t.Fatalf("hit node %d, want %d", hit.Node.ID(), id+1)
		}
		s.Node(id + 1).SetHidden(true)
	}
}

func TestPickDescribesTheSurface(t *testing.T) {
	paint := &render.Material{DoubleSided: true}
	mesh := NewLines([]math3d.Vec3{{}, one}, nil)
	mesh.Primitives = append(mesh.Primitives, &render.Primitive{
		Positions: []math3d.Vec3{{}, {X: 1}, {Y: 1}},
		Normals:   []math3d.Vec3{v3(1, 0, 1), v3(1, 0, 1), v3(1, 0, 1)},
		UVs:       [2][]math3d.Vec2{{{}, {X: 1}, {Y: 2}}},
		Material:  paint,
	})
	n := nodeAt("", mesh, v3(10, 0, 0))
	n.SetScale(v3(2, 4, 1))
	s := sceneOf(n)
	for _, side := range []float32{1, -1} {
		got, ok := s.Pick(Ray{Origin: v3(10.5, 2, 3*side), Direction: v3(0, 0, -side)})
		if !ok || got.Node != n || got.Primitive != 1 || got.Triangle != 0 || got.Distance != 3 || got.Material != paint {
			t.Fatalf("got %+v", got)
		}
		wantNear(t, "Point", got.Point, v3(10.5, 2, 0), 0)
		wantNear(t, "Barycentric", got.Barycentric, v3(.25, .25, .5), 1e-6)
		wantNear(t, "UV", v3(got.UV.X, got.UV.Y, 0), v3(.25, 1, 0), 1e-6)
		wantNear(t, "FaceNormal", got.FaceNormal, v3(0, 0, side), 1e-6)
		wantNear(t, "Normal", got.Normal, v3(side, 0, 2*side).Normalize(), 1e-6)
		wantNear(t, "the third corner", got.Corners.C, v3(10, 4, 0), 0)
	}
	hit, _ := s.Raycast(Ray{Origin: v3(10.5, 2, 3), Direction: v3(0, 0, -1)}, Filter{})
	n.SetMesh(NewLines(nil, nil))
	if got := hit.Surface(); got != (Surface{Hit: hit}) {
		t.Errorf("a triangle that has gone gives %+v", got)
	}
}

func TestBuildOctrees(t *testing.T) {
	big, small := NewSphere(1, 200, nil), NewBox(one, nil)
	a, b := NewNode("", big), nodeAt("", big, one)
	s := sceneOf(a, b, NewNode("", small))
	if err := s.BuildOctrees(canceled(), nil); err == nil {
		t.Error("a context that had ended did not stop it")
	}
	var done, total int
	check(t, s.BuildOctrees(t.Context(), func(d, all int) { done, total = d, all }))
	if want := big.Primitives[0].Len() + 12; done != want || total != want {
		t.Errorf("progress ended at %d of %d, want %d", done, total, want)
	}
	if a.Octree() != b.Octree() || a.Octree().Bounds() != big.Bounds() {
		t.Error("instances do not share their mesh's octree")
	}
}

func editAndQuery(s *Scene, mesh *render.Mesh) {
	mesh.Primitives[0].Positions[7].Y += 1e-6
	mesh.Changed()
	ray := Ray{Origin: v3(0.1, 0.2, 5), Direction: v3(0, 0, -1)}
	s.Pick(ray)
	s.RaycastAny(ray, Filter{})
	s.ClosestPoint(ray.Origin, 4.01, Filter{})
	s.Sweep(math3d.Capsule{A: ray.Origin, B: ray.Origin, Radius: 0.01}, v3(0, 0, -9), Filter{})
}

func TestFewQueriesOfAnEditedMeshAllocateNothing(t *testing.T) {
	mesh := NewSphere(1, 64, nil)
	s := sceneOf(NewNode("", mesh))
	if n := testing.AllocsPerRun(3, func() { editAndQuery(s, mesh) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
