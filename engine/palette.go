package engine

import (
	"slices"
	"sync/atomic"

	"github.com/facet/facet/math3d"
)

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
	p := s.palettes[n.skin]
	if p == nil {
		p = &palette{scene: s, skin: n.skin}
		s.palettes[p.skin] = p
		s.rebind(p)
	}
	n.palette = p
	p.users.set(n, true)
}

// leavePalette undoes joinPalette, if there is need, and forgets a palette that no node uses.
func (n *Node) leavePalette() {
	p := n.palette
	if p == nil {
		return
	}
	n.palette = nil
	p.users.set(n, false)
	if len(p.users) == 0 {
		p.scene.follow(p, nil)
		delete(p.scene.palettes, p.skin)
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
	s.followers[joint] = palettes
	if len(palettes) == 0 {
		delete(s.followers, joint)
	}
	if joint != nil && joint.scene == s {
		joint.followers = palettes
	}
}

// compute works out the transform of the vertices that follow each joint alone.
func (p *palette) compute() {
	p.matrices = resized(p.matrices, len(p.joints))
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
