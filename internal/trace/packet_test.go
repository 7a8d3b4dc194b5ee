package trace_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/facet/facet/internal/simd/simdtest"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// guardedTree builds an octree in memory that faults on an access past its end.
func guardedTree(t *testing.T, triangles []math3d.Triangle) *trace.Tree {
	octree, err := spatial.Build(t.Context(), triangles)
	if err != nil {
		t.Fatal(err)
	}
	tree := (*trace.Tree)(unsafe.Pointer(octree))
	tree.Nodes = append(simdtest.Guarded[trace.Node](t, len(tree.Nodes))[:0], tree.Nodes...)
	tree.Blocks = append(simdtest.Guarded[trace.Block](t, len(tree.Blocks))[:0], tree.Blocks...)
	return tree
}

// bruteForce tests a segment against every triangle.
func bruteForce(s trace.Segment, triangles []math3d.Triangle) (nearest trace.Hit, found bool) {
	for i, triangle := range triangles {
		hit, ok := trace.Intersect(s.Ray, triangle)
		if ok && hit.T >= s.Near && hit.T <= s.Far && (!found || hit.T < nearest.T) {
			nearest, found = hit, true
			nearest.Triangle = i
		}
	}
	return nearest, found
}

func TestRaysAndPacketsAgreeWithBruteForce(t *testing.T) {
	simdtest.EachLevel(t, func(t *testing.T) {
		random, settled := rand.New(rand.NewPCG(1, 2)), 0
		vector := func(size float32) math3d.Vec3 {
			return math3d.V3(random.Float32()-0.5, random.Float32()-0.5, random.Float32()-0.5).Scale(size)
		}
		for round := range 15 {
			size := [...]float32{1, 1e-6, 1e7, 1e-3, 1e30}[round%5]
			triangles, middle := make([]math3d.Triangle, [...]int{5, 60, 500}[round%3]), vector(size*float32(round%2*100))
			for i := range triangles {
				a := middle.Add(vector(size))
				triangles[i] = math3d.Triangle{A: a, B: a.Add(vector(size / 3)), C: a.Add(vector(size / 3))}
			}
			tree := guardedTree(t, triangles)
			for count := 1; count <= trace.PacketSize; count++ {
				// Some packets aim at a corner, where rounding decides.
				target := triangles[random.IntN(len(triangles))].At([...]math3d.Vec3{{X: 1}, {X: 0.3, Y: 0.3, Z: 0.4}}[count%2])
				eye, spread := target.Add(vector(4*size)), size*[...]float32{0, 1e-6, 0.02, 0.3}[random.IntN(4)]
				rays := simdtest.Guarded[trace.Segment](t, count)
				for i := range rays {
					from := eye.Add(vector(spread * float32(count%3)))
					rays[i] = trace.Segment{Ray: math3d.Ray{Origin: from, Direction: target.Add(vector(spread)).Sub(from).Normalize()}, Far: math.MaxFloat32}
					if random.IntN(8) == 0 {
						rays[i].Near, rays[i].Far = size*random.Float32(), size*(1+random.Float32())
					}
				}
				settled += checkPacket(t, tree, triangles, rays)
			}
		}
		if settled < 600 {
			t.Errorf("packets found only %d hits", settled)
		}
	})
}

// checkPacket returns how many hits the packet was sure of.
func checkPacket(t *testing.T, tree *trace.Tree, triangles []math3d.Triangle, rays []trace.Segment) (settled int) {
	p := &simdtest.Guarded[trace.Packet](t, 1)[0]
	if !p.Load(rays, 0, &tree.Bounds, false) {
		t.Fatalf("%v are not plain", rays)
	}
	p.Cast(tree, new(trace.Space), 0, &tree.Bounds)
	for i, s := range rays {
		want, found := bruteForce(s, triangles)
		r := trace.Ray{World: s.Ray, Near: s.Near, Far: s.Far}
		r.Cast(tree, new(trace.Space), 0, nil)
		if r.Found() != found || r.Hit != want {
			t.Fatalf("%v alone hits %v, want %v", s, r.Hit, want)
		}
		if p.GaveUp() || p.Unsettled>>i&1 != 0 {
			continue
		}
		if p.Found>>i&1 != 0 != found || found && p.Hit(i) != want {
			t.Fatalf("%v in a packet hits %v, want %v", s, p.Hit(i), want)
		}
		settled += int(p.Found >> i & 1)
	}
	return settled
}
