package engine

import (
	"image"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
)

func TestClosestPointAgainstBruteForce(t *testing.T) {
	eachState(t, func(w *testWorld, f Filter, facets []facet) {
		for _, within := range []float32{0.5, 2, infinity} {
			p, want := w.point(8), infinity
			for _, facet := range facets {
				closest, _ := facet.ClosestPoint(p)
				want = min(want, closest.Sub(p).Len())
			}
			got, ok := w.ClosestPoint(p, within, f)
			if ok != (want <= within && len(facets) > 0) || ok && got.Distance != want {
				t.Errorf("from %v within %v: got %+v, want a distance of %v", p, within, got, want)
			} else if ok {
				wantNear(t, "the point", got.Point, got.Surface().Corners.At(got.Barycentric), 1e-4)
			}
		}
	})
}

// survives reports whether any of a triangle is inside all the planes.
func survives(t math3d.Triangle, planes ...math3d.Plane) bool {
	polygon := []math3d.Vec3{t.A, t.B, t.C}
	for _, p := range planes {
		polygon = p.ClipPolygon(nil, polygon)
	}
	return len(polygon) > 0
}

func facesOf(b math3d.Box) (faces []math3d.Plane) {
	for _, axis := range []math3d.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		faces = append(faces, math3d.PlaneAt(b.Min, axis), math3d.PlaneAt(b.Max, axis.Neg()))
	}
	return faces
}

func TestOverlapsAgainstBruteForce(t *testing.T) {
	found := map[string]int{}
	eachState(t, func(w *testWorld, f Filter, facets []facet) {
		compare := func(shape string, got []*Node, touches func(math3d.Triangle) bool) {
			var want []*Node
			for _, facet := range facets {
				if !slices.Contains(want, facet.node) && touches(facet.Triangle) {
					want = append(want, facet.node)
				}
			}
			if slices.SortFunc(want, byID); !slices.Equal(got, want) {
				t.Errorf("%s: got %d nodes, want %d", shape, len(got), len(want))
			}
			found[shape] += len(want)
		}
		compareTriangles := func(shape string, got []WorldTriangle, planes ...math3d.Plane) {
			var want []WorldTriangle
			for _, facet := range facets {
				if survives(facet.Triangle, planes...) {
					want = append(want, WorldTriangle{facet.node, facet.primitive, facet.index, facet.Triangle})
				}
			}
			if slices.SortStableFunc(want, func(a, b WorldTriangle) int { return byID(a.Node, b.Node) }); !slices.Equal(got, want) {
				t.Errorf("%s: got %d triangles, want %d", shape, len(got), len(want))
			}
		}
		box := math3d.EmptyBox().Extend(w.point(6)).Extend(w.point(6))
		faces := facesOf(box)
		compare("box", w.InBox(box, f), func(t math3d.Triangle) bool { return survives(t, faces...) })
		compareTriangles("box", w.TrianglesInBox(box, f), faces...)

		sphere := math3d.Sphere{Center: w.point(5), Radius: w.between(0, 4)}
		compare("sphere", w.InSphere(sphere, f), func(t math3d.Triangle) bool {
			closest, _ := t.ClosestPoint(sphere.Center)
			return closest.Sub(sphere.Center).Len() <= sphere.Radius
		})

		camera := lookingAt(w.point(12), w.point(3))
		camera.OrthoHeight, camera.Far = float32(8*w.random.IntN(2)), float32(12*w.random.IntN(2))
		rect := image.Rect(w.random.IntN(50), w.random.IntN(50), 50+w.random.IntN(50), 50+w.random.IntN(50))
		frustum := camera.Frustum(rect, image.Rect(0, 0, 100, 100))
		compare("frustum", w.InFrustum(frustum, f), func(t math3d.Triangle) bool { return survives(t, frustum[:]...) })
		compareTriangles("frustum", w.TrianglesInFrustum(frustum, f), frustum[:]...)

		w.Sections, f.Visible = []math3d.Plane{math3d.PlaneAt(box.Center(), w.point(1))}, true
		faces = append(faces, w.Sections...)
		compare("cut box", w.InBox(box, f), func(t math3d.Triangle) bool { return survives(t, faces...) })
		compareTriangles("cut box", w.TrianglesInBox(box, f), faces...)
	})
	for shape, count := range found {
		if count < rounds(50) {
			t.Errorf("%s: only %d overlaps were checked", shape, count)
		}
	}
}

func TestBoundsAgainstBruteForce(t *testing.T) {
	eachState(t, func(w *testWorld, _ Filter, _ []facet) {
		part := w.anyNode()
		all, below := math3d.EmptyBox(), math3d.EmptyBox()
		for _, facet := range facetsOf(w.Scene, Filter{}) {
			if all = all.Union(facet.Bounds()); part.Contains(facet.node) {
				below = below.Union(facet.Bounds())
			}
		}
		if w.Bounds() != all || part.Bounds() != below {
			t.Errorf("got %v and %v, want %v and %v", w.Bounds(), part.Bounds(), all, below)
		}
		if got, want := w.Counts().Triangles, len(facetsOf(w.Scene, Filter{Hidden: true})); got != want {
			t.Errorf("counted %d triangles, want %d", got, want)
		}
	})
}
