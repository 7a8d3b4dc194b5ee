package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
)

// Bounds returns the least box that holds the posed vertices of all nodes but the hidden ones and
// the helpers. It is empty if there are none. Of Gaussian splats it holds the subject, and leaves out
// floaters and a far sky.
func (s *Scene) Bounds() math3d.Box {
	snapshot := s.snapshot()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.boundsKnown {
		s.bounds, s.boundsKnown, s.knownRadius = snapshot.Bounds(), true, 0
	}
	return s.bounds
}

// Bounds is [Scene.Bounds] for the node and all below it. It is empty outside a scene.
func (n *Node) Bounds() math3d.Box {
	box := math3d.EmptyBox()
	for at := range n.withMeshes(world.Shown) {
		box = n.scene.snapshot().Extend(box, at.slot)
	}
	return box
}

// radius returns how far the vertices are from the middle of the bounds.
func (s *Scene) radius() float32 {
	snapshot, center := s.snapshot(), s.Bounds().Center()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.knownRadius == 0 {
		s.knownRadius = snapshot.Radius(center, func(slot world.Slot) bool { return len(s.nodes[slot].geometry.users) > 1 })
	}
	return s.knownRadius
}
