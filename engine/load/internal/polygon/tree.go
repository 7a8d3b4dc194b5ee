package polygon

import "context"

const leafSize = 12

// A tree is a k-d tree of a polygon's vertices that counts the obstacles under each node, so that a
// search skips what is convex or already cut off.
type tree struct {
	vertices []vertex
	order    []int32 // the vertices, leaf by leaf
	nodes    []node
	steps    int64 // the work done so far
}

type node struct {
	box
	start, end int32 // in order
	parent     int32
	children   int32 // the first of two, or 0 in a leaf
	obstacles  int32
}

type box struct{ low, high point }

func (b box) with(p point) box {
	return box{point{min(b.low.x, p.x), min(b.low.y, p.y)}, point{max(b.high.x, p.x), max(b.high.y, p.y)}}
}

// build splits each node across the middle of its longer side. It gives up if ctx ends.
func (t *tree) build(ctx context.Context, vertices []vertex) {
	t.vertices, t.order, t.steps = vertices, t.order[:0], 0
	for i := range int32(len(vertices)) {
		t.order = append(t.order, i)
	}
	t.nodes = append(t.nodes[:0], node{end: int32(len(vertices)), parent: -1})
	for i := int32(0); int(i) < len(t.nodes) && ctx.Err() == nil; i++ {
		n := &t.nodes[i]
		members := t.order[n.start:n.end]
		n.box = box{vertices[members[0]].point, vertices[members[0]].point}
		for _, v := range members {
			n.box = n.with(vertices[v].point)
			vertices[v].leaf = i
		}
		if len(members) <= leafSize || n.low == n.high {
			continue
		}
		wide := n.high.x-n.low.x > n.high.y-n.low.y
		middle := n.start
		for j, v := range members {
			if p := vertices[v]; wide && p.x-n.low.x < n.high.x-p.x || !wide && p.y-n.low.y < n.high.y-p.y {
				members[j], t.order[middle] = t.order[middle], v
				middle++
			}
		}
		n.children = int32(len(t.nodes))
		t.nodes = append(t.nodes, node{start: n.start, end: middle, parent: i}, node{start: middle, end: n.end, parent: i})
	}
}

func (t *tree) setObstacle(i int32, obstacle bool) {
	v := &t.vertices[i]
	if v.obstacle == obstacle {
		return
	}
	v.obstacle = obstacle
	change := int32(-1)
	if obstacle {
		change = 1
	}
	for n := v.leaf; n >= 0; n = t.nodes[n].parent {
		t.nodes[n].obstacles += change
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
	e.box = box{e.a, e.a}.with(e.b).with(e.c)
	return t.search(&t.nodes[0], &e)
}

func (t *tree) search(n *node, e *ear) bool {
	t.steps++
	if n.obstacles == 0 || n.low.x > e.high.x || n.high.x < e.low.x || n.low.y > e.high.y || n.high.y < e.low.y ||
		n.rightOf(e.a, e.b) || n.rightOf(e.b, e.c) || n.rightOf(e.c, e.a) {
		return false
	}
	if n.children != 0 {
		return t.search(&t.nodes[n.children], e) || t.search(&t.nodes[n.children+1], e)
	}
	t.steps += int64(n.end-n.start) / 4
	for _, i := range t.order[n.start:n.end] {
		if v := &t.vertices[i]; v.obstacle && t.enters(v, e) {
			return true
		}
	}
	return false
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
