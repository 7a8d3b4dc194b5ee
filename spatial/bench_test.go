package spatial

import (
	"context"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// overlapsOn13Axes is the usual scalar test, as a peer: it leaves at the first axis with a gap,
// tries the cheapest first, and projects only two vertices across an edge.
func overlapsOn13Axes(t *math3d.Triangle, center, half math3d.Vec3) bool {
	a, b, c := t.A.Sub(center), t.B.Sub(center), t.C.Sub(center)
	if beyond(a.X, b.X, c.X, half.X) || beyond(a.Y, b.Y, c.Y, half.Y) || beyond(a.Z, b.Z, c.Z, half.Z) {
		return false
	}
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	if n := ab.Cross(bc); lanes.Abs(n.Dot(a)) > n.Abs().Dot(half) {
		return false
	}
	return !beyondEdge(ab, a, c, &half) && !beyondEdge(bc, b, a, &half) && !beyondEdge(ca, c, b, &half)
}

func beyond(a, b, c, reach float32) bool {
	return a > reach && b > reach && c > reach || a < -reach && b < -reach && c < -reach
}

func beyondEdge(e, on, off math3d.Vec3, half *math3d.Vec3) bool {
	size := e.Abs()
	both := func(p, q, reach float32) bool { return p > reach && q > reach || p < -reach && q < -reach }
	return both(e.Y*on.Z-e.Z*on.Y, e.Y*off.Z-e.Z*off.Y, size.Y*half.Z+size.Z*half.Y) ||
		both(e.Z*on.X-e.X*on.Z, e.Z*off.X-e.X*off.Z, size.Z*half.X+size.X*half.Z) ||
		both(e.X*on.Y-e.Y*on.X, e.X*off.Y-e.Y*off.X, size.X*half.Y+size.Y*half.X)
}

// BenchmarkSAT tests triangles against a cell's eight children in three ways, in turn. Every
// triangle straddles the children, so the octree's shortcut for those that do not plays no part.
func BenchmarkSAT(b *testing.B) {
	d, cell := newDice(), math3d.Box{}.Grow(1)
	var mesh []math3d.Triangle
	var normals []math3d.Vec3
	var members []uint32
	for len(mesh) < batch {
		t := soup(d, 1, 10)[0]
		if box := t.Bounds(); trace.Longest(box.Min.Mul(box.Max).Neg()) > 0 {
			mesh, normals, members = append(mesh, t), append(normals, planeNormal(&t)), append(members, uint32(len(mesh)))
		}
	}
	var s split
	var boxes [eight]math3d.Box
	var centers [eight]math3d.Vec3
	for i := range boxes {
		boxes[i] = math3d.Box{}.Extend(cell.Corner(i))
		centers[i] = boxes[i].Center()
	}
	masks := make([]uint8, batch)
	var names []string
	var tests []func()
	add := func(name string, test func()) { names, tests = append(names, name), append(tests, test) }
	add("13-axes", func() {
		for i := range mesh {
			for child, center := range &centers {
				masks[i] |= uint8(lanes.Bits(overlapsOn13Axes(&mesh[i], center, v3(0.5, 0.5, 0.5))) << child)
			}
		}
	})
	add("one-box", func() {
		for i, t := range mesh {
			for child := range boxes {
				masks[i] |= uint8(lanes.Bits(TriangleOverlapsBox(t, boxes[child], 0)) << child)
			}
		}
	})
	add("eight-children", func() {
		s.start(cell, 2)
		classify(&s, mesh, normals, members, masks)
	})
	spent := make([]time.Duration, len(tests))
	for b.Loop() {
		for i, test := range tests {
			clear(masks)
			start := time.Now()
			test()
			spent[i] += time.Since(start)
		}
	}
	for i, name := range names {
		b.ReportMetric(float64(spent[i])/float64(b.N*batch*eight), "ns/"+name)
	}
}

// BenchmarkBuild shows that time and memory for each triangle hardly grow up to ten million.
func BenchmarkBuild(b *testing.B) {
	for _, side := range []int{71, 224, 708, 2237} {
		b.Run(fmt.Sprint(2*side*side), func(b *testing.B) {
			mesh := ring(side)
			var before, after runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&before)
			var tree *Octree
			for b.Loop() {
				tree = build(b, mesh)
			}
			runtime.GC()
			runtime.ReadMemStats(&after)
			runtime.KeepAlive(tree)
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(mesh)), "ns/triangle")
			b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/float64(b.N*len(mesh)), "B-allocated/triangle")
			b.ReportMetric(float64(after.HeapAlloc-before.HeapAlloc)/float64(len(mesh)), "B-kept/triangle")
			runtime.KeepAlive(mesh)
		})
	}
}

// BenchmarkCancel ends a build of ten million triangles ever later, and reports its longest delay.
func BenchmarkCancel(b *testing.B) {
	mesh, worst := ring(2237), time.Duration(0)
	for b.Loop() {
		for after, done := time.Millisecond, false; !done; after += after/4 + 20*time.Millisecond {
			runtime.GC()
			deadline := time.Now().Add(after)
			ctx, cancel := context.WithDeadline(b.Context(), deadline)
			_, err := Build(ctx, mesh)
			worst, done = max(worst, time.Since(deadline)), err == nil
			cancel()
		}
	}
	b.ReportMetric(worst.Seconds()*1000, "ms-to-stop")
}

// BenchmarkNearest casts a ray through each pixel of a small picture of 100,000 triangles.
func BenchmarkNearest(b *testing.B) {
	const side = 512
	tree, eye := build(b, ring(224)), v3(1, -2, 3)
	for b.Loop() {
		for i := range side * side {
			tree.Nearest(rayTo(eye, v3(float32(i%side), float32(i/side), 0).Scale(3.0/side).Sub(v3(1.5, 1.5, 0))), RayOptions{})
		}
	}
	b.ReportMetric(float64(b.N)*side*side/1e6/b.Elapsed().Seconds(), "Mrays/s")
}
