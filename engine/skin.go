package engine

import (
	"slices"
	"sync/atomic"

	"github.com/facet/facet/math3d"
)

// A Skin makes a mesh's vertices follow nodes, by their [render.Influence] values.
type Skin struct {
	// Joints should be in the same scene as the skinned node, or it does not notice them move.
	Joints []*Node
	// InverseBinds take the mesh's space to each joint's. Missing ones are the identity.
	InverseBinds []math3d.Mat4
}

// A palette holds a skin's joint matrices, for all the nodes of a scene that share the skin.
type palette struct {
	scene    *Scene
	skin     *Skin
	joints   []*Node // those under which it is in scene.followers
	matrices []math3d.Mat4
	users    nodeSet
	stale    atomic.Bool // in scene.stalePalettes
}

// joinPalette makes a skinned node a user of its skin's palette.
func (s *Scene) joinPalette(n *Node) {
	p := s.palettes[n.pose.skin]
	if p == nil {
		p = &palette{scene: s, skin: n.pose.skin}
		s.palettes[p.skin] = p
		s.rebind(p)
	}
	n.pose.palette = p
	p.users.set(n, true)
}

// leavePalette undoes joinPalette, if there is need, and forgets a palette that no node uses.
func (s *Scene) leavePalette(n *Node) {
	if n.pose == nil || n.pose.palette == nil {
		return
	}
	p := n.pose.palette
	n.pose.palette = nil
	if p.users.set(n, false); len(p.users) == 0 {
		s.follow(p, nil)
		delete(s.palettes, p.skin)
	}
}

// rebind notices a change to the fields of a palette's skin.
func (s *Scene) rebind(p *palette) {
	if !slices.Equal(p.joints, p.skin.Joints) {
		s.follow(p, p.skin.Joints)
	}
	if !p.stale.Swap(true) {
		s.stalePalettes = append(s.stalePalettes, p)
	}
}

// follow sets the joints whose moves make a palette stale.
func (s *Scene) follow(p *palette, joints []*Node) {
	for _, joint := range p.joints {
		s.setFollowers(joint, slices.DeleteFunc(s.followers[joint], func(q *palette) bool { return q == p }))
	}
	p.joints = slices.Clone(joints)
	for _, joint := range joints {
		s.setFollowers(joint, append(s.followers[joint], p))
	}
}

func (s *Scene) setFollowers(joint *Node, palettes []*palette) {
	if s.followers[joint] = palettes; len(palettes) == 0 {
		delete(s.followers, joint)
	}
	if joint != nil && joint.scene == s {
		joint.binding.followers = palettes
	}
}

// compute works out the transform of the vertices that follow each joint alone.
func (p *palette) compute() {
	p.matrices = slices.Grow(p.matrices[:0], len(p.joints))[:len(p.joints)]
	for i, joint := range p.joints {
		m := &p.matrices[i]
		switch {
		case joint == nil:
			*m = math3d.Identity()
		case joint.scene == p.scene:
			*m = joint.world
		default:
			*m = joint.chainedMatrix()
		}
		if i < len(p.skin.InverseBinds) {
			*m = m.Mul(p.skin.InverseBinds[i])
		}
	}
}

// skinSpace returns what a skinned mesh keeps of its node's world matrix: the mirroring, which
// turns its triangles' fronts around, and the mean scale.
func skinSpace(world *math3d.Mat4) math3d.Mat4 {
	length := func(column int) float32 {
		return math3d.V3(world[4*column], world[4*column+1], world[4*column+2]).Len()
	}
	scale := (length(0) + length(1) + length(2)) / 3
	if !(scale > 0x1p-30 && scale < 0x1p30) || scale > 0.999 && scale < 1.001 {
		scale = 1
	}
	if world.Mirrors() {
		return math3d.Scaling(math3d.V3(-scale, scale, scale))
	}
	return math3d.Scaling(math3d.V3(scale, scale, scale))
}
