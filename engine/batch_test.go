package engine

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// fenceMaterial has stripes that alpha cuts away.
func fenceMaterial() *render.Material {
	stripes := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	stripes.Set(0, 0, color.White)
	m := render.NewTexturedMaterial(stripes)
	m.AlphaMode = render.Mask
	return m
}

// patch returns the rays of 4×4 pixels, which start at one point or run in one direction.
func (w *testWorld) patch() (rays []Ray) {
	first, step, parallel := w.ray(), w.between(0, 0.3)*w.between(0, 1), w.random.IntN(2) == 0
	if w.random.IntN(4) == 0 {
		first = Ray{Origin: w.point(3).Add(v3(0, 9, 0)), Direction: v3(0, -1, 0)}
	}
	right, down := w.point(step), w.point(step)
	for i := range 16 {
		ray, offset := first, right.Scale(float32(i%4)).Add(down.Scale(float32(i/4)))
		if parallel {
			ray.Origin = ray.Origin.Add(offset)
		} else {
			ray.Direction = ray.Direction.Add(offset.Scale(0.1))
		}
		switch w.random.IntN(60) {
		case 0:
			ray.Near, ray.Far = w.between(0, 10), w.between(8, 16)
		case 1:
			ray.Direction = [...]math3d.Vec3{{}, {X: nan}, {Y: infinity}, {Z: 1e-40}}[w.random.IntN(4)]
		case 2:
			ray.Origin.Y = [...]float32{nan, infinity, 3e38, 1e20}[w.random.IntN(4)]
		}
		rays = append(rays, ray)
	}
	return rays
}

// checkBatches holds the batches to the single queries, and returns the number of hits.
func checkBatches(t *testing.T, s *Scene, rays []Ray, f Filter) (count int) {
	t.Helper()
	hits, blocked := slices.Repeat([]Hit{{Node: s.Root(), Cap: true}}, len(rays)), slices.Repeat([]bool{true}, len(rays))
	check(t, s.RaycastBatch(t.Context(), hits, rays, f))
	check(t, s.RaycastAnyBatch(t.Context(), blocked, rays, f))
	for i, ray := range rays {
		want, ok := s.Raycast(ray, f)
		if hits[i] != want || blocked[i] != ok {
			t.Fatalf("ray %d, %+v, with %+v: got %+v and %v, want %+v", i, ray, f, hits[i], blocked[i], want)
		}
		if ok {
			count++
		}
	}
	return count
}

func TestBatchesGiveTheAnswersOfSingleQueries(t *testing.T) {
	filters := []Filter{
		{}, {Visible: true}, {Holes: true}, {Hidden: true}, {Accept: func(n *Node) bool { return n.ID()%3 != 0 }},
		{Visible: true, Caps: true}, {LinesAndPoints: Tolerance{Radius: 0.1}},
	}
	simdtest.EachLevel(t, func(t *testing.T) {
		w, hits := newWorld(8, 0), 0
		w.meshes = append(w.meshes, NewSphere(1.5, 40, fenceMaterial()), NewLines([]math3d.Vec3{{X: -3}, {X: 3}, {Y: -3}, {Y: 3}}, nil))
		for range 20 {
			w.add()
		}
		for round := range rounds(70) {
			w.change()
			w.anyNode().SetScale([...]math3d.Vec3{one, one, v3(1, 0, 1)}[round%3])
			w.Root().SetScale(one)
			w.Sections = []math3d.Plane{math3d.PlaneAt(w.point(2), w.point(1))}[:round%2]
			if round%4 != 3 {
				check(t, w.BuildOctrees(t.Context(), nil))
			}
			var rays []Ray
			for range 40 {
				rays = append(rays, w.patch()...)
			}
			w.random.Shuffle(100, func(i, j int) { rays[i], rays[j] = rays[j], rays[i] })
			f := filters[round%len(filters)]
			hits += checkBatches(t, w.Scene, rays[:len(rays)-round%16], f)

			points, nearest := []math3d.Vec3{w.point(8), w.point(2), {X: nan}, w.point(30)}, make([]Hit, 4)
			check(t, w.ClosestPointBatch(t.Context(), nearest, points, 5, f))
			for i, p := range points {
				if want, _ := w.ClosestPoint(p, 5, f); nearest[i] != want {
					t.Fatalf("from %v: got %+v, want %+v", p, nearest[i], want)
				}
			}
		}
		if hits < rounds(10000) {
			t.Errorf("only %d hits were checked", hits)
		}
	})
}

func TestBatchesRefuseWrongLengthsAndStop(t *testing.T) {
	w := newWorld(9, 5)
	if w.RaycastBatch(t.Context(), make([]Hit, 2), make([]Ray, 3), Filter{}) == nil {
		t.Error("three rays were cast into two hits")
	}
	check(t, w.RaycastAnyBatch(t.Context(), nil, nil, Filter{}))
	if err := w.ClosestPointBatch(canceled(), make([]Hit, 9), make([]math3d.Vec3, 9), 1, Filter{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled batch returned %v", err)
	}
}

func TestHolesLetLightThroughAFenceButNotARoof(t *testing.T) {
	roof, fence := nodeAt("roof", NewPlane(2, 2, nil), v3(0, 2, 0)), nodeAt("fence", NewPlane(2, 2, fenceMaterial()), v3(0, 1, 0))
	s := sceneOf(roof, fence)
	s.Sections = []math3d.Plane{{Normal: v3(0, -1, 0), D: 1.5}}
	for x, want := range map[float32]*Node{-0.5: fence, 0.5: roof} {
		up := Ray{Origin: v3(x, 0, 0.1), Direction: v3(0, 1, 0)}
		if hit, _ := s.Raycast(up, Filter{Holes: true}); hit.Node != want || !s.RaycastAny(up, Filter{Holes: true}) {
			t.Errorf("at x = %v: got %+v, want the %s", x, hit, want.Name)
		}
		if hit, _ := s.Raycast(up, Filter{}); hit.Node != fence || s.RaycastAny(up, Filter{Visible: true}) {
			t.Errorf("at x = %v: the other filters do not differ from Holes", x)
		}
	}
}

func TestABatchAllocatesNothingForEachRay(t *testing.T) {
	w := newWorld(10, 20)
	flat := NewNode("", NewSphere(9, 8, nil))
	flat.SetScale(v3(1, 0, 1))
	check(t, w.Add(flat))
	check(t, w.BuildOctrees(t.Context(), nil))
	var rays []Ray
	for range 100 {
		rays = append(rays, w.patch()...)
	}
	hits, blocked, points := make([]Hit, len(rays)), make([]bool, len(rays)), make([]math3d.Vec3, len(rays))
	allocations := func(n int) float64 {
		return testing.AllocsPerRun(1, func() {
			check(t, w.RaycastBatch(t.Context(), hits[:n], rays[:n], Filter{Visible: true}))
			check(t, w.RaycastAnyBatch(t.Context(), blocked[:n], rays[:n], Filter{}))
			check(t, w.ClosestPointBatch(t.Context(), hits[:n], points[:n], 0.5, Filter{}))
		})
	}
	if few, many := allocations(16), allocations(len(rays)); many > few {
		t.Errorf("%d queries allocate %v times, and 16 only %v", len(rays), many, few)
	}
}

func TestPickingThroughAMaskAllocatesNothing(t *testing.T) {
	bounds := image.Rect(3, 5, 5, 6)
	for _, stripes := range []draw.Image{
		image.NewNRGBA(bounds), image.NewRGBA(bounds), image.NewNRGBA64(bounds), image.NewAlpha(bounds),
		image.NewPaletted(bounds, color.Palette{color.Transparent, color.White}),
	} {
		stripes.Set(3, 5, color.White)
		m := render.NewTexturedMaterial(stripes)
		m.AlphaMode = render.Mask
		s := sceneOf(NewNode("", NewPlane(2, 2, m)))
		check(t, s.BuildOctrees(t.Context(), nil))
		var slat, gap bool
		allocations := testing.AllocsPerRun(3, func() {
			_, slat = s.Pick(Ray{Origin: v3(-0.5, 1, 0.1), Direction: v3(0, -1, 0)})
			_, gap = s.Pick(Ray{Origin: v3(0.5, 1, 0.1), Direction: v3(0, -1, 0)})
		})
		if !slat || gap || allocations != 0 {
			t.Errorf("%T: the slat is hit: %v; the gap: %v; %v allocations", stripes, slat, gap, allocations)
		}
	}
}

// RaycastAll turns no ray away at the scene's box, and the others do.
func TestRaysThatGrazeTheScenesBoxStillHit(t *testing.T) {
	w, hits := newWorld(11, 0), 0
	for round := range rounds(200) {
		size := float32(math.Pow(10, float64(round%9-4)))
		cube := nodeAt("", NewBox(v3(size, size, size), nil), w.point(size*float32(round%4*300)))
		s := sceneOf(cube)
		check(t, s.BuildOctrees(t.Context(), nil))
		rays := make([]Ray, 64)
		for i := range rays {
			corner := s.Bounds().Corner(i % 8)
			eye := corner.Add(w.point(size * float32(1+round%5*500)))
			rays[i] = Ray{Origin: eye, Direction: corner.Sub(eye).Normalize()}
			if _, hit := s.Raycast(rays[i], Filter{}); hit != (len(s.RaycastAll(rays[i], Filter{})) > 0) {
				t.Fatalf("%+v at %v: Raycast says %v, and RaycastAll does not", rays[i], s.Bounds(), hit)
			}
		}
		hits += checkBatches(t, s, rays, Filter{})
	}
	if hits < rounds(3000) {
		t.Errorf("only %d hits were checked", hits)
	}
}

func TestADistanceOfZeroIsNoLimit(t *testing.T) {
	near, far := NewNode("", NewPlane(2, 2, nil)), nodeAt("", NewPlane(2, 2, nil), v3(0, -1, 0))
	s := sceneOf(far, near)
	for _, height := range []float32{0, 1000} {
		if hit, _ := s.ClosestPoint(v3(0, height, 0), 0, Filter{}); hit.Node != near || hit.Distance != height {
			t.Errorf("from a height of %v: got %+v", height, hit)
		}
	}
	if _, found := near.Octree().ClosestPoint(math3d.Identity(), v3(0, 9, 0), 0); !found {
		t.Error("an octree finds nothing")
	}
	if hit, found := s.ClosestPoint(v3(0, 0, 0), -1, Filter{}); found {
		t.Errorf("within a negative distance: got %+v", hit)
	}
}
