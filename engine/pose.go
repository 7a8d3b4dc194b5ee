package engine

import (
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Skin makes a mesh's vertices follow nodes, by their [render.Influence] values.
type Skin struct {
	// Joints should be in the same scene as the skinned node, or it does not notice them move.
	Joints []*Node
	// InverseBinds take the mesh's space to each joint's. Missing ones are the identity.
	InverseBinds []math3d.Mat4
}

// Skin returns the node's skin, or nil.
func (n *Node) Skin() *Skin { return n.skin }

// SetSkin binds the node's mesh to joints. As in glTF, they alone then place it: the node's own
// transform only says whether it is mirrored, and scales a material's thickness. Call it again
// after changing the skin's fields.
func (n *Node) SetSkin(skin *Skin) {
	if s := n.scene; s != nil && s.palettes[skin] != nil {
		s.rebind(s.palettes[skin])
	}
	if skin != n.skin {
		n.leavePalette()
	}
	n.skin = skin
	n.touchPose()
}

// Weights returns the weights of the mesh's morph targets. The caller must not change them.
func (n *Node) Weights() []float32 { return n.weights }

// SetWeights copies in a weight for each morph target of the node's own mesh. A model's top node
// has none: see [Node.Find].
func (n *Node) SetWeights(weights []float32) {
	if !slices.Equal(weights, n.weights) {
		n.weights = append(n.weights[:0], weights...)
		n.touchPose()
	}
}

func (n *Node) touchPose() {
	if n.scene != nil {
		n.scene.posed.set(n, n.isPosed())
	}
	n.touch()
}

func (n *Node) isPosed() bool { return n.skin != nil || len(n.weights) > 0 }

// PosedMesh returns the mesh as it is drawn, bent by the node's skin and weights, with its place in
// the world. The caller must not change it, and the next pose overwrites it. Outside a scene,
// nothing is bent.
func (n *Node) PosedMesh() (mesh *render.Mesh, worldFromMesh math3d.Mat4) {
	if n.scene == nil {
		return n.mesh, n.chainedMatrix()
	}
	instance := n.scene.snapshot().Instance(n.slot)
	return instance.Mesh, instance.WorldFromMesh
}
