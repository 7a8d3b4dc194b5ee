// Package spatial finds triangles: by ray, by distance, and by overlap with a shape.
//
// [Build] sorts triangles into an [Octree], using the separating-axis test that
// [TriangleOverlapsBox] offers on its own. A query gives the answer that testing every triangle
// would give, with the same bits on every processor, and allocates only to grow a caller's slice.
package spatial

import (
	"cmp"

	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/math3d"
)

// eight is the number of a node's children, of a block's triangles, and so of a kernel's lanes.
const eight = trace.Width

// Octree is an index of triangles. It never changes, so any number of goroutines may query it at
// once. The zero value is empty.
type Octree struct {
	tree trace.Tree // the only field: the engine converts a pointer to one into a pointer to the other
}

// Bounds returns the least box that holds the tree's triangles.
func (o *Octree) Bounds() math3d.Box {
	if o.isEmpty() {
		return math3d.EmptyBox()
	}
	return o.tree.Bounds
}

func (o *Octree) isEmpty() bool {
	return len(o.tree.Blocks) == 0 && (o.tree.Source == nil || o.tree.Bounds.IsEmpty())
}

// Cell is a box of an [Octree], shrunk to fit what it holds.
type Cell struct {
	Bounds    math3d.Box
	Depth     int // 0 for the root
	Triangles int // how many reach into a leaf; 0 for a cell that has children
}

// Walk calls visit for the root, and for the children of each cell for which it returns true.
func (o *Octree) Walk(visit func(Cell) bool) {
	o.walk(func(c Cell, at trace.Link) bool { return visit(c) && at.Count == 0 })
}

// WalkRay calls visit for each cell that ray enters by t = far, where zero is no limit. With the
// T of the nearest hit as far, these are the cells that [Octree.Nearest] has to search.
func (o *Octree) WalkRay(ray math3d.Ray, far float32, visit func(Cell)) {
	slack := o.tree.Slack(ray.Origin)
	o.Walk(func(c Cell) bool {
		enter, _, ok := ray.IntersectBox(c.Bounds.Grow(slack))
		ok = ok && enter <= cmp.Or(far, infinity)
		if ok {
			visit(c)
		}
		return ok
	})
}

// walk is Walk that goes on into a leaf's groups.
func (o *Octree) walk(visit func(Cell, trace.Link) bool) {
	if !o.isEmpty() {
		o.walkFrom(o.tree.Root, o.tree.Bounds, 0, visit)
	}
}

func (o *Octree) walkFrom(at trace.Link, bounds math3d.Box, depth int, visit func(Cell, trace.Link) bool) {
	if !visit(Cell{bounds, depth, int(max(at.Count, -at.Count))}, at) || at.Count > 0 {
		return
	}
	n := &o.tree.Nodes[at.Index]
	for i, child := range &n.Children {
		if child != (trace.Link{}) {
			o.walkFrom(child, n.Box(i), depth+1, visit)
		}
	}
}
