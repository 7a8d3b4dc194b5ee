package setup

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// An arrangement shifts nodes from where the file or a clip has them, by the explosion and the
// moves. Its vectors are in the space of each node's parent.
type arrangement struct {
	explode float32
	ways    map[*engine.Node]math3d.Vec3 // how far a factor of 1 takes each part, beyond the parts above it
	homes   map[*engine.Node][3]float64  // where the nodes were that are shifted now
}

// arrange applies --move and --explode.
func (s *Stage) arrange() error {
	c := s.config
	s.Moves = map[*engine.Node]math3d.Vec3{}
	for _, m := range c.Moves {
		parts, err := findParts(s.Scene, "move", m.parts)
		if err != nil {
			return err
		}
		for n := range Carriers(parts...) {
			s.Moves[n] = s.Moves[n].Add(m.by)
		}
	}
	if c.Explode != 0 || !c.Windowless() {
		_, restore := s.CenterModel()
		s.ways = explosionWays(s.Scene)
		restore()
	}
	if c.Explode != 0 && len(s.ways) < 2 {
		s.Scene.Warnings = append(s.Scene.Warnings, "--explode moves nothing: the model has no two parts without a skin")
	}
	s.SetExplode(c.Explode)
	return nil
}

// Rearrange puts all nodes back exactly, makes a change to the pose or the moves, and shifts them anew.
func (s *Stage) Rearrange(change func()) {
	for n, home := range s.homes {
		moveTo(n, home)
	}
	change()
	shifts := map[*engine.Node]math3d.Vec3{}
	for n, by := range s.Moves {
		if n.Parent() == nil {
			shifts[n] = by
		} else if parentFromWorld, ok := n.Parent().WorldMatrix().Inverse(); ok {
			shifts[n] = parentFromWorld.Vector(by)
		}
	}
	if s.explode != 0 {
		for n, way := range s.ways {
			shifts[n] = shifts[n].Add(way.Scale(s.explode))
		}
	}
	s.homes = map[*engine.Node][3]float64{}
	for n, by := range shifts {
		x, y, z := n.PrecisePosition()
		s.homes[n] = [3]float64{x, y, z}
		moveTo(n, [3]float64{x + float64(by.X), y + float64(by.Y), z + float64(by.Z)})
	}
}

// moveTo is [engine.Node.SetPrecisePosition] that keeps the rest of the node's matrix exactly, a shear too.
func moveTo(n *engine.Node, position [3]float64) {
	if m := n.Matrix(); m != math3d.Compose(n.Position(), n.Rotation(), n.Scale()) {
		m[12], m[13], m[14] = float32(position[0]), float32(position[1]), float32(position[2])
		n.SetMatrix(m)
	} else {
		n.SetPrecisePosition(position[0], position[1], position[2])
	}
}

// Explode returns what [Stage.SetExplode] set.
func (s *Stage) Explode() float32 { return s.explode }

// SetExplode moves each part away from the center of the whole, by a factor times its distance as
// the model was opened.
func (s *Stage) SetExplode(factor float32) { s.Rearrange(func() { s.explode = factor }) }

// explosionWays finds the way of each node with a mesh, whether it is hidden or not. A skinned mesh
// has none, as its joints place it.
func explosionWays(scene *engine.Scene) map[*engine.Node]math3d.Vec3 {
	whole, centers := math3d.EmptyBox(), map[*engine.Node]math3d.Vec3{}
	for n := range scene.Root().All() {
		if n.Mesh() == nil || n.Skin() != nil {
			continue
		}
		if box := n.Mesh().Bounds().Transform(n.WorldMatrix()); !box.IsEmpty() && box.Center().IsFinite() {
			whole, centers[n] = whole.Union(box), box.Center()
		}
	}
	ways := map[*engine.Node]math3d.Vec3{}
	carried := map[*engine.Node]math3d.Vec3{} // how far a factor of 1 moves each node in the world
	for n := range scene.Root().All() {
		carried[n] = carried[n.Parent()]
		center, isPart := centers[n]
		if !isPart || n.Parent() == nil {
			continue
		}
		if parentFromWorld, ok := n.Parent().WorldMatrix().Inverse(); ok {
			carried[n] = center.Sub(whole.Center())
			ways[n] = parentFromWorld.Vector(carried[n].Sub(carried[n.Parent()]))
		}
	}
	return ways
}

// Carriers returns the fewest nodes that must move to move some parts. Only its joints place a
// skinned mesh, so their topmost ancestors stand for it.
func Carriers(parts ...Part) map[*engine.Node]bool {
	carriers := map[*engine.Node]bool{}
	for _, p := range parts {
		n := p.Node // a primitive moves with all of its node
		if n.Skin() == nil {
			carriers[n] = true
			continue
		}
		for _, joint := range n.Skin().Joints {
			for joint != nil && joint.Parent() != nil && joint.Parent().Parent() != nil {
				joint = joint.Parent()
			}
			if joint != nil {
				carriers[joint] = true
			}
		}
	}
	for n := range carriers {
		for above := n.Parent(); above != nil; above = above.Parent() {
			if carriers[above] {
				delete(carriers, n)
			}
		}
	}
	return carriers
}
