package polygon

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
)

// A tree is a k-d tree of a polygon's vertices. Its boxes hold only the obstacles, so that a search
// skips what is convex or already cut off.
type tree struct {
	vertices []vertex
	order    []int32 // the vertex in each leaf
	boxes    []box   // node i has the children 2i and 2i+1, and the second half are the leaves
	steps    int64   // the work done so far
}

type box struct{ low, high point }

var noBox = box{point{math.Inf(1), math.Inf(1)}, point{math.Inf(-1), math.Inf(-1)}}

func (p point) box() box { return box{p, p} }

func (b box) union(c box) box {
	return box{point{min(b.low.x, c.low.x), min(b.low.y, c.low.y)}, point{max(b.high.x, c.high.x), max(b.high.y, c.high.y)}}
}

// build sorts each node's vertices along its longer side. It gives up if ctx ends.
func (t *tree) build(ctx context.Context, vertices []vertex) {
	const few = 16 // that are as quickly searched in any order
	leaves := 1 << bits.Len(uint(len(vertices)-1))
	*t = tree{vertices: vertices, order: make([]int32, len(vertices)), boxes: slices.Repeat([]box{noBox}, 2*leaves)}
	for i := range t.order {
		t.order[i] = int32(i)
	}
	for size := leaves; size > few && ctx.Err() == nil; size /= 2 {
		for members := range slices.Chunk(t.order, size) {
			b := noBox
			for _, v := range members {
				b = b.union(vertices[v].box())
			}
			if b.high.x-b.low.x > b.high.y-b.low.y {
				slices.SortFunc(members, func(v, w int32) int { return cmp.Compare(vertices[v].x, vertices[w].x) })
			} else {
				slices.SortFunc(members, func(v, w int32) int { return cmp.Compare(vertices[v].y, vertices[w].y) })
			}
		}
	}
	for i, v := range t.order {
		vertices[v].leaf = int32(leaves + i)
	}
}

func (t *tree) setObstacle(i int32, obstacle bool) {
	b := noBox
	if obstacle {
		b = t.vertices[i].box()
	}
	for node := t.vertices[i].leaf; node > 0 && t.boxes[node] != b; node /= 2 {
		t.boxes[node], b = b, b.union(t.boxes[node^1])
	}
}

// An ear is the triangle abc at the convex vertex b. The cut runs from c to a.
type ear struct {
	a, b, c point
	box
}

// obstructs reports whether the outline enters the triangle at the convex vertex i.
func (t *tree) obstructs(i int32) bool {
	v := t.vertices[i]
	e := ear{a: t.vertices[v.previous].point, b: v.point, c: t.vertices[v.next].point}
	e.box = e.a.box().union(e.b.box()).union(e.c.box())
	return t.search(1, &e)
}

func (t *tree) search(node int, e *ear) bool {
	t.steps++
	b := &t.boxes[node]
	if b.low.x > e.high.x || b.high.x < e.low.x || b.low.y > e.high.y || b.high.y < e.low.y ||
		b.rightOf(e.a, e.b) || b.rightOf(e.b, e.c) || b.rightOf(e.c, e.a) {
		return false
	}
	if leaf := node - len(t.boxes)/2; leaf >= 0 {
		return t.enters(&t.vertices[t.order[leaf]], e)
	}
	return t.search(2*node, e) || t.search(2*node+1, e)
}

// rightOf reports whether the whole box is to the right of the line from p through q.
func (b *box) rightOf(p, q point) bool {
	leftmost := b.low
	if q.y < p.y {
		leftmost.x = b.high.x
	}
	if q.x > p.x {
		leftmost.y = b.high.y
	}
	return turn(p, q, leftmost) < 0
}

// enters reports whether v is inside the ear or on its cut. A vertex that touches the ear
// elsewhere, as the far side of a bridge does, counts only if one of its edges leads inside.
func (t *tree) enters(v *vertex, e *ear) bool {
	ab, bc, ca := turn(e.a, e.b, v.point), turn(e.b, e.c, v.point), turn(e.c, e.a, v.point)
	if ab < 0 || bc < 0 || ca < 0 {
		return false
	}
	if ab > 0 && bc > 0 {
		return true
	}
	leadsInside := func(q point) bool {
		return (ab > 0 || turn(e.a, e.b, q) > 0) && (bc > 0 || turn(e.b, e.c, q) > 0) && (ca > 0 || turn(e.c, e.a, q) > 0)
	}
	return leadsInside(t.vertices[v.previous].point) || leadsInside(t.vertices[v.next].point)
}
