package engine

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/facet/facet/math3d"
)

// serials numbers all nodes ever made, so that a copy can name its original and not keep it alive.
var serials atomic.Uint64

// An origin says, by serial numbers, which node a copy was made from, and which node that call of
// [Node.Clone] returned. It is zero for a node that is no copy.
type origin struct{ original, top uint64 }

// A Model is a copy of a loaded model in a scene: its top node, and clips that drive this copy.
type Model struct {
	*Node
	Animations []*Animation
}

// Place adds a copy of a model to the scene's root, and returns it with its clips. The model stays
// as it is, and can be placed any number of times. Copies share what those of [Node.Clone] do.
// A model whose Up is not the scene's is stood upright, below its top node.
func (s *Scene) Place(model *Scene) *Model {
	m := &Model{Node: model.root.Clone()}
	copies := m.copies()
	for _, a := range model.Animations {
		m.Animations = append(m.Animations, a.retarget(copies))
	}
	if upOr(model.Up) != upOr(s.Up) {
		// The turn has a node of its own, so that the top one is free for SetRotation and LookAt.
		top, upright := NewNode(m.Name, nil), NewNode("", nil)
		top.origin = m.origin
		upright.rotation = math3d.Upright(s.Up).Mul(math3d.Upright(model.Up).Inverse())
		upright.link(m.Node)
		top.link(upright)
		m.Node = top
	}
	s.root.link(m.Node)
	s.adopt(m.Node)
	return m
}

// FindAnimation returns the first of the model's animations that has the name, or nil.
func (m *Model) FindAnimation(name string) *Animation { return findAnimation(m.Animations, name) }

// Clone returns a copy of the node and all below it, outside any scene. It shares meshes,
// materials, lights and cameras with the original. Skins follow the copies of their joints. Clips
// do not come along: see [Scene.Place].
func (n *Node) Clone() *Node {
	copies := map[*Node]*Node{}
	for old := range n.All() {
		c := NewNode(old.Name, nil)
		c.Extras, c.FileIndex, c.Data, c.attributes = old.Extras, old.FileIndex, old.Data, old.attributes
		c.appearance.Overrides, c.weights, c.properties = slices.Clone(c.appearance.Overrides), slices.Clone(c.weights), slices.Clip(c.properties)
		if old.matrix != nil {
			c.matrix = new(*old.matrix)
		}
		if old != n {
			copies[old.parent].link(c)
		}
		copies[old] = c
		c.origin = origin{old.serial, copies[n].serial}
	}
	skins := map[*Skin]*Skin{} // nodes that share a skin share its copy
	for _, c := range copies {
		if skin := c.skin; skin != nil && skins[skin] == nil {
			skins[skin] = &Skin{InverseBinds: skin.InverseBinds}
			for _, joint := range skin.Joints {
				skins[skin].Joints = append(skins[skin].Joints, cmp.Or(copies[joint], joint))
			}
		}
		c.skin = skins[c.skin]
	}
	return copies[n]
}

// Retarget returns the clip for a [Node.Clone] of original, which can then be posed on its own. It
// shares the keys, and leaves out the channels of nodes that were not cloned. Either tree may have
// been edited since. If clone was not cloned from the clip's nodes, as when a file is loaded twice,
// nodes are paired by their parents and names, or failing that by their order.
func (a *Animation) Retarget(original, clone *Node) *Animation {
	if original == nil || clone == nil {
		return &Animation{Name: a.Name}
	}
	if clone.origin.original == original.serial {
		return a.retarget(clone.copies())
	}
	if clip := a.retarget(pairTrees(original, clone)); len(clip.Channels) > 0 {
		return clip
	}
	// A model whose root was moved to another scene has a new, empty root.
	return a.retarget(clone.copies())
}

// retarget returns the clip for other nodes, given by the serial numbers of those they stand for.
func (a *Animation) retarget(counterparts map[uint64]*Node) *Animation {
	clip := &Animation{Name: a.Name}
	for _, c := range a.Channels {
		if c.Node != nil && counterparts[c.Node.serial] != nil {
			c.Node = counterparts[c.Node.serial]
			clip.Channels = append(clip.Channels, c)
		}
	}
	return clip
}

// copies returns the nodes from n down that were cloned with it, by their originals' serial numbers.
func (n *Node) copies() map[uint64]*Node {
	copies := map[uint64]*Node{}
	for c := range n.All() {
		if c.origin.top == n.origin.top {
			copies[c.origin.original] = c
			for _, shared := range c.properties {
				copies[shared.serial] = shared
			}
		}
	}
	return copies
}

// pairTrees returns the nodes of b's tree by the serial numbers of their counterparts in a's.
func pairTrees(a, b *Node) map[uint64]*Node {
	counterparts := map[uint64]*Node{a.serial: b}
	for parent := range a.All() {
		if other := counterparts[parent.serial]; other != nil {
			pairSiblings(counterparts, slices.Collect(parent.Children()), slices.Collect(other.Children()))
			pairSiblings(counterparts, parent.properties, other.properties)
		}
	}
	return counterparts
}

// pairSiblings pairs nodes of the same name, and then the rest if there are as many on each side.
func pairSiblings(counterparts map[uint64]*Node, from, to []*Node) {
	named, taken := map[string][]*Node{}, map[*Node]bool{}
	for _, n := range to {
		named[n.Name] = append(named[n.Name], n)
	}
	var unpaired []*Node
	for _, n := range from {
		if namesakes := named[n.Name]; len(namesakes) > 0 {
			counterparts[n.serial], named[n.Name], taken[namesakes[0]] = namesakes[0], namesakes[1:], true
		} else {
			unpaired = append(unpaired, n)
		}
	}
	if len(from) != len(to) {
		return
	}
	for _, n := range to {
		if !taken[n] {
			counterparts[unpaired[0].serial], unpaired = n, unpaired[1:]
		}
	}
}
