// Package polygon splits polygons into triangles by clipping ears (Meisters, "Polygons Have Ears"),
// the shortest cut first, with a k-d tree to find the vertices that are in an ear's way.
package polygon

import (
	"container/heap"
	"context"
	"math"

	"github.com/facet/facet/math3d"
)

// stepsPerVertex bounds the search for ears, so that time is linear in a polygon's size even if it
// is a tangle that has none. The outlines in BenchmarkTriangulate take a small part of it.
const stepsPerVertex = 2048

// A Triangulator keeps its memory from one polygon to the next. The zero value is ready to use.
type Triangulator struct {
	vertices  []vertex
	queue     queue
	tree      tree
	triangles [][3]int32
}

type point struct{ x, y float64 }

// A vertex is a corner of what is left of the polygon, in a plane where it runs counter-clockwise.
type vertex struct {
	point
	previous, next int32
	leaf           int32 // in the tree
}

// turn is twice the area of the triangle abc, positive if it runs counter-clockwise.
func turn(a, b, c point) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

// Triangulate returns len(corners)-2 triangles, as places in corners, which is three or more
// indices of positions. The result lasts until the next call, and is cut short only if ctx ends.
//
// The triangles wind as the polygon does. They cover it exactly if its outline does not cross
// itself; it may be concave, repeat points, and reach holes over bridges. Where the fan around the
// first corner will do, as for any convex polygon, the result is that fan.
func (t *Triangulator) Triangulate(ctx context.Context, positions []math3d.Vec3, corners []uint32) [][3]int32 {
	t.triangles = t.triangles[:0]
	if t.project(positions, corners) && !t.fanFits() {
		t.clipEars(ctx)
		return t.triangles
	}
	for i := range int32(len(corners) - 2) {
		t.triangles = append(t.triangles, [3]int32{0, i + 1, i + 2})
	}
	return t.triangles
}

// project drops the axis along which the polygon's area is greatest, which rounds nothing. It
// reports whether there is a finite area.
func (t *Triangulator) project(positions []math3d.Vec3, corners []uint32) bool {
	flat := func(corner uint32) [3]point {
		p := positions[corner]
		x, y, z := float64(p.X), float64(p.Y), float64(p.Z)
		return [3]point{{y, z}, {z, x}, {x, y}}
	}
	var areas [3]float64
	first, last := flat(corners[0]), flat(corners[1])
	for _, corner := range corners[2:] {
		next := flat(corner)
		for axis := range areas {
			areas[axis] += turn(first[axis], last[axis], next[axis])
		}
		last = next
	}
	best := 0
	for axis, area := range areas {
		if math.IsNaN(area) || math.IsInf(area, 0) {
			return false
		}
		if math.Abs(area) > math.Abs(areas[best]) {
			best = axis
		}
	}
	n := int32(len(corners))
	if cap(t.vertices) < len(corners) {
		t.vertices = make([]vertex, n)
	}
	t.vertices = t.vertices[:n]
	for i := range n {
		p := flat(corners[i])[best]
		if areas[best] < 0 {
			p.x = -p.x
		}
		t.vertices[i] = vertex{point: p, previous: i - 1, next: i + 1}
	}
	t.vertices[0].previous, t.vertices[n-1].next = n-1, 0
	return areas[best] != 0
}

func (t *Triangulator) fanFits() bool {
	v := t.vertices
	for i := 2; i < len(v); i++ {
		if turn(v[0].point, v[i-1].point, v[i].point) <= 0 {
			return false
		}
	}
	return true
}

func (t *Triangulator) clipEars(ctx context.Context) {
	t.tree.build(ctx, t.vertices)
	t.queue.reset(len(t.vertices))
	budget := stepsPerVertex * int64(len(t.vertices))
	stale := true // whether a clip may have freed an ear that was found blocked
	for round := 0; t.queue.Len() > 2; round++ {
		if round%64 == 0 && ctx.Err() != nil {
			return
		}
		first := t.queue.entries[0]
		searching := t.tree.steps < budget
		switch {
		case first.rank >= blocked && stale && searching:
			t.rankAll(ctx, first.vertex)
			stale = false
		case first.rank == convex && searching && t.tree.obstructs(first.vertex):
			t.queue.update(first.vertex, blocked, first.cut)
		default:
			stale = stale || first.rank < blocked
			t.clip(first.vertex)
		}
	}
}

// clip cuts off the triangle at the vertex that is first in the queue.
func (t *Triangulator) clip(i int32) {
	heap.Pop(&t.queue)
	v := t.vertices[i]
	t.triangles = append(t.triangles, [3]int32{v.previous, i, v.next})
	t.vertices[v.previous].next, t.vertices[v.next].previous = v.next, v.previous
	t.tree.setObstacle(i, false)
	t.rank(v.previous)
	t.rank(v.next)
}

func (t *Triangulator) rankAll(ctx context.Context, i int32) {
	for n := range t.queue.Len() {
		if n%4096 == 0 && ctx.Err() != nil {
			return
		}
		t.rank(i)
		i = t.vertices[i].next
		t.tree.steps++
	}
}

// rank gives a vertex its place in the queue by the shape of its corner.
func (t *Triangulator) rank(i int32) {
	b := t.vertices[i]
	a, c := t.vertices[b.previous], t.vertices[b.next]
	r := reflex
	switch area := turn(a.point, b.point, c.point); {
	case area > 0:
		r = convex
	case area == 0 && float64((a.x-b.x)*(c.x-b.x))+float64((a.y-b.y)*(c.y-b.y)) >= 0:
		r = empty
	case area == 0:
		r = straight
	}
	t.tree.setObstacle(i, r != convex) // only such a vertex can be the first in an ear's way
	t.queue.update(i, r, float64((c.x-a.x)*(c.x-a.x))+float64((c.y-a.y)*(c.y-a.y)))
}
