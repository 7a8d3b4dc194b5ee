package gltf

import (
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
)

// bindSkin gives node i its skin, once all joints are in the scene.
func (l *loader) bindSkin(i int) {
	defer fail.In("node", i)
	index := l.doc.Nodes[i].Skin
	for _, p := range l.placed[i] {
		if index == nil || p.mesh == nil || p.mesh.joints == 0 {
			return
		}
		if !slices.Equal(p.meshNodes, []*engine.Node{p.node}) {
			l.src.Warn("skins on instanced meshes are not supported, and are ignored")
			return
		}
		skin := l.skins.get(*index, l.readSkin)
		if len(skin.Joints) < p.mesh.joints {
			fail.With("its mesh uses joint %d, and skin %d has only %d", p.mesh.joints-1, *index, len(skin.Joints))
		}
		l.charge(int64(len(skin.Joints)) * jointBytes)
		p.node.SetSkin(skin)
	}
}

func (l *loader) readSkin(i int) *engine.Skin {
	in, skin := at(l.doc.Skins, i, "skin"), new(engine.Skin)
	defer fail.In("skin", i)
	for _, joint := range in.Joints {
		skin.Joints = append(skin.Joints, l.joint(joint, 1))
	}
	if in.InverseBindMatrices == nil || l.accessor(*in.InverseBindMatrices).Count == 0 {
		return skin
	}
	numbers := l.floats(*in.InverseBindMatrices, mat4)
	if len(numbers) < 16*len(in.Joints) {
		fail.With("it has %d inverse bind matrices for %d joints", len(numbers)/16, len(in.Joints))
	}
	for m := range slices.Chunk(numbers[:16*len(in.Joints)], 16) {
		skin.InverseBinds = append(skin.InverseBinds, affine(m))
	}
	return skin
}

// joint returns node i. If the exporter left it out of the scene, it is added bare, as are the
// nodes above it; climbed counts those.
func (l *loader) joint(i int, climbed int64) *engine.Node {
	in := at(l.doc.Nodes, i, "node")
	if len(l.placed[i]) > 0 {
		return l.placed[i][0].node
	}
	if climbed > int64(len(l.doc.Nodes)) {
		fail.With("node %d is below itself: the nodes form a cycle", i)
	}
	fail.On(l.src.Limits.CheckNesting(climbed))
	l.charge(nodeBytes)
	n, parent := newNode(in), l.scene.Root()
	if above := l.parent(i); above >= 0 {
		parent = l.joint(above, climbed+1)
	}
	fail.On(parent.Add(n))
	l.placed[i] = []placement{{node: n}}
	return n
}

// parent returns the node that has node i as a child, or -1.
func (l *loader) parent(i int) int {
	if l.parents == nil {
		l.parents = slices.Repeat([]int{-1}, len(l.doc.Nodes))
		for parent, n := range l.doc.Nodes {
			for _, child := range n.Children {
				if child >= 0 && child < len(l.parents) {
					l.parents[child] = parent
				}
			}
		}
	}
	return l.parents[i]
}
