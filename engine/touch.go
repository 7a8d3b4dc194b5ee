package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
)

// Touches reports whether a posed triangle of the node, or of one below it, shares a point with one
// of other or below that. A mesh that is wholly inside another does not touch it: see
// [Node.Encloses]. Hidden nodes count, but not helpers or nodes outside a scene.
func (n *Node) Touches(other *Node) bool {
	return n.anyBody(func(a *Node, aBox math3d.Box) bool {
		return other.anyBody(func(b *Node, bBox math3d.Box) bool { return aBox.Overlaps(bBox) && a.body().Touches(b.body()) })
	})
}

// anyBody reports whether some node from n down, which has a mesh and is no helper, passes a test.
// That gets the node's box, which may spare it the posing.
func (n *Node) anyBody(passes func(*Node, math3d.Box) bool) bool {
	if n == nil || n.scene == nil {
		return false
	}
	snapshot := n.scene.snapshot()
	for at := range n.All() {
		if box := snapshot.Box(at.slot); !box.IsEmpty() && at.layer&world.Helper == 0 && passes(at, box) {
			return true
		}
	}
	return false
}
