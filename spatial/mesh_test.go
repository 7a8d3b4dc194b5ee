package spatial

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

func cornersOf(triangles []math3d.Triangle) (corners []math3d.Vec3) {
	for _, t := range triangles {
		corners = append(corners, t.A, t.B, t.C)
	}
	return corners
}

// meshOf deals triangles into a plain list, an empty one, and one whose indices run backward.
func meshOf(t testing.TB, triangles []math3d.Triangle) *Mesh {
	m, cut := new(Mesh), len(triangles)/3
	m.Add(append(simdtest.Guarded[math3d.Vec3](t, 3*cut)[:0], cornersOf(triangles[:cut])...), nil, 3)
	m.Add(nil, []uint32{0, 1, 2}, 3)
	rest := cornersOf(triangles[cut:])
	slices.Reverse(rest)
	indices := simdtest.Guarded[uint32](t, len(rest))
	for i := range indices {
		indices[i] = uint32(len(rest) - 1 - i)
	}
	m.Add(rest, indices, 3)
	return m
}

func TestRefittedRunsAnswerAsTheOctreeDoes(t *testing.T) {
	eachMesh(t, func(t *testing.T, triangles []math3d.Triangle, tree *Octree) {
		want := answers(tree, triangles)
		simdtest.EachLevel(t, func(t *testing.T) {
			runs := meshOf(t, triangles).Index()
			if runs.tree.Source == nil {
				t.Fatal("the first query built an octree")
			}
			if got := answers(runs, triangles); got != want {
				t.Errorf("checksum %s, want %s", got, want)
			}
		})
	})
}

func TestRunsOfEveryLengthHoldEachTriangleOnce(t *testing.T) {
	corners := cornersOf(soup(newDice(), 2400, 1))
	var m Mesh
	for n := len(corners) / 3; n >= 0; n -= 1 + n/40 {
		m.Reset()
		m.Add(corners[:3*n], nil, 3)
		held := 0
		m.Index().Walk(func(c Cell) bool { held += c.Triangles; return true })
		if found := m.Index().Overlap(nil, math3d.Identity(), NewConvex()); held != n || len(found) != n {
			t.Fatalf("of %d triangles, leaves hold %d and a query finds %d", n, held, len(found))
		}
	}
}

func TestFewQueriesAllocateNothingAndManyGetAnOctree(t *testing.T) {
	corners, ray := cornersOf(ring(100)), rayTo(v3(3, 0.1, 0.1), math3d.Vec3{})
	var m Mesh
	if n := testing.AllocsPerRun(3, func() {
		m.Reset()
		m.Add(corners, nil, 3)
		for range 10 {
			m.Index().Nearest(ray, RayOptions{})
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
	want, _ := m.Index().Nearest(ray, RayOptions{})
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			for range 2000 {
				if got, ok := m.Index().Nearest(ray, RayOptions{}); !ok || got != want {
					t.Errorf("got %v, want %v", got, want)
					return
				}
			}
		})
	}
	if all.Wait(); m.Index().tree.Source != nil {
		t.Error("there is still no octree")
	}
}

func TestEnclosesKnowsASolidWithAHollow(t *testing.T) {
	// The cube from 0 to 8, less that from 2 to 4, with a vertex at every whole coordinate.
	var solid []math3d.Triangle
	for _, shell := range [][3]int{{0, 8, 1}, {2, 2, -1}} {
		low, side := shell[0], shell[1]
		for face := range 6 {
			solid = append(solid, sheet(side, func(i, j int) math3d.Vec3 {
				if face%2 == 0 == (shell[2] > 0) {
					i, j = j, i
				}
				p := [5]float32{float32(low + face%2*side), float32(low + i), float32(low + j)}
				p[3], p[4] = p[0], p[1]
				return v3(p[face/2], p[face/2+1], p[face/2+2])
			})...)
		}
	}
	tree := build(t, solid)
	want := func(p math3d.Vec3) bool {
		return trace.Longest(p.Sub(v3(4, 4, 4)).Abs()) <= 4 && trace.Longest(p.Sub(v3(3, 3, 3)).Abs()) >= 1
	}
	for i := range 19 * 19 * 19 {
		if p := v3(float32(i%19-1), float32(i/19%19-1), float32(i/361-1)).Scale(0.5); tree.Encloses(p) != want(p) {
			t.Fatalf("%v is enclosed: %v", p, !want(p))
		}
	}
	// From these points, the first ray runs exactly through the common vertex of six triangles.
	first := v3(0.75487767, 0.5698403, 1)
	for _, vertex := range []math3d.Vec3{v3(3, 3, 2), v3(3, 3, 4), v3(2, 2, 2), v3(1, 1, 8)} {
		shifted := build(t, moved(solid, 1, vertex.Neg()))
		for _, back := range []float32{0.25, 0.5, 1} {
			if p := first.Scale(-back); shifted.Encloses(p) != want(p.Add(vertex)) {
				t.Errorf("%v before the vertex %v is judged wrongly", back, vertex)
			}
		}
	}
}

// BenchmarkChangedMesh casts some rays after each change, with Index's choice and with an octree.
func BenchmarkChangedMesh(b *testing.B) {
	triangles := ring(224)
	corners, d := cornersOf(triangles), newDice()
	for _, rays := range []int{1, 100, 1000, 10_000, 100_000} {
		for _, eager := range []bool{false, true} {
			b.Run(fmt.Sprintf("rays=%d/octree=%v", rays, eager), func(b *testing.B) {
				var m Mesh
				for b.Loop() {
					m.Reset()
					if m.Add(corners, nil, 3); eager {
						_, _ = m.Octree(b.Context())
					}
					for range rays {
						m.Index().Nearest(rayTo(v3(1, -2, 3), d.vec()), RayOptions{})
					}
				}
			})
		}
	}
}
