package bvh

import (
	"math/bits"

	"github.com/facet/facet/math3d"
)

// Search visits the keys whose boxes are no farther than *limit, roughly nearest first. The
// visitor may lower the limit; one below all distances ends the search.
func (t *Tree) Search(limit *float32, distance func(*math3d.Box) float32, visit func(key int32)) {
	if t.count > 0 && distance(&t.nodes[root].box) <= *limit {
		t.search(root, limit, distance, visit)
	}
}

func (t *Tree) search(at int32, limit *float32, distance func(*math3d.Box) float32, visit func(int32)) {
	near := t.nodes[at].child
	if near < 0 {
		visit(^near)
		return
	}
	toNear, toFar := distance(&t.nodes[near].box), distance(&t.nodes[near+1].box)
	if toFar < toNear {
		near, toNear, toFar = near+1, toFar, toNear
	}
	if toNear <= *limit {
		t.search(near, limit, distance, visit)
	}
	if toFar <= *limit {
		t.search(near^1, limit, distance, visit)
	}
}

// Cull sets the bit in marks of each key whose box is not wholly outside a plane of the frustum.
func (t *Tree) Cull(f *math3d.Frustum, marks []uint64) {
	if t.count > 0 {
		t.cull(root, f, 1<<len(f)-1, marks)
	}
}

// cull tests only the planes that cut the parent's box.
func (t *Tree) cull(at int32, f *math3d.Frustum, cutting uint8, marks []uint64) {
	n := &t.nodes[at]
	for rest := cutting; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros8(rest)
		if f[i].ExcludesBox(n.box) {
			return
		}
		if f[i].Flip().ExcludesBox(n.box) {
			cutting &^= 1 << i
		}
	}
	switch {
	case cutting == 0 || n.child < 0:
		t.mark(n.child, marks)
	default:
		t.cull(n.child, f, cutting, marks)
		t.cull(n.child+1, f, cutting, marks)
	}
}

// MarkAll sets the bit in marks of every key.
func (t *Tree) MarkAll(marks []uint64) {
	if t.count > 0 {
		t.mark(t.nodes[root].child, marks)
	}
}

func (t *Tree) mark(child int32, marks []uint64) {
	for ; child >= 0; child = t.nodes[child+1].child {
		t.mark(t.nodes[child].child, marks)
	}
	key := uint32(^child)
	marks[key/64] |= 1 << (key % 64)
}
