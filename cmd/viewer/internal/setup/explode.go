package setup

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// An explosion moves a scene's parts away from their common center.
type explosion struct {
	factor float32
	parts  []explodedPart
}

// An explodedPart is a node with a mesh. Its vectors are in its parent's space.
type explodedPart struct {
	node *engine.Node
	// way is how far a factor of 1 moves it, beyond what the parts above it move.
	way math3d.Vec3
	// assembled is its position without the explosion, and exploded the one that it was last given.
	assembled, exploded math3d.Vec3
}

// measureExplosion finds the parts' ways, whether they are hidden or not. A skinned mesh has none,
// as its joints place it.
func measureExplosion(scene *engine.Scene) (parts []explodedPart) {
	whole, centers := math3d.EmptyBox(), map[*engine.Node]math3d.Vec3{}
	for n := range scene.Root().All() {
		if n.Mesh() == nil || n.Skin() != nil {
			continue
		}
		if box := n.Mesh().Bounds().Transform(n.WorldMatrix()); !box.IsEmpty() && box.Center().IsFinite() {
			whole, centers[n] = whole.Union(box), box.Center()
		}
	}
	carried := map[*engine.Node]math3d.Vec3{} // how far a factor of 1 moves each node in the world
	for n := range scene.Root().All() {
		carried[n] = carried[n.Parent()]
		center, isPart := centers[n]
		if !isPart || n.Parent() == nil {
			continue
		}
		if parentFromWorld, ok := n.Parent().WorldMatrix().Inverse(); ok {
			carried[n] = center.Sub(whole.Center())
			parts = append(parts, explodedPart{node: n, way: parentFromWorld.Vector(carried[n].Sub(carried[n.Parent()]))})
		}
	}
	return parts
}

// Explode returns what [Stage.SetExplode] set.
func (s *Stage) Explode() float32 { return s.explosion.factor }

// SetExplode moves each part away from the center of the whole, by a factor times its distance as
// the model was opened. Zero puts each back exactly, and one that was moved meanwhile keeps that move.
func (s *Stage) SetExplode(factor float32) {
	e := &s.explosion
	for i := 0; i < len(e.parts) && (factor != 0 || e.factor != 0); i++ {
		p := &e.parts[i]
		if now := p.node.Position(); e.factor == 0 {
			p.assembled = now
		} else {
			p.assembled = p.assembled.Add(now.Sub(p.exploded))
		}
		p.exploded = p.assembled.Add(p.way.Scale(factor))
		MoveTo(p.node, p.exploded)
	}
	e.factor = factor
}

// Assembled calls a function with the parts put back, as all must be that sets their positions anew.
func (s *Stage) Assembled(do func()) {
	defer s.SetExplode(s.Explode())
	s.SetExplode(0)
	do()
}

// MoveTo is [engine.Node.SetPosition] that keeps the rest of the node's matrix exactly, a shear too.
func MoveTo(n *engine.Node, position math3d.Vec3) {
	if m := n.Matrix(); m != math3d.Compose(n.Position(), n.Rotation(), n.Scale()) {
		m[12], m[13], m[14] = position.X, position.Y, position.Z
		n.SetMatrix(m)
	} else {
		n.SetPosition(position)
	}
}
