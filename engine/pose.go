package engine

import (
	"fmt"
	"slices"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A pose is what bends one node's mesh. The scene's index holds only a bound on the result, which
// is made when a picture or a query first needs it.
type pose struct {
	skin    *Skin
	weights []float32
	palette *palette // nil without a skin
}

// Skin returns the node's skin, or nil.
func (n *Node) Skin() *Skin {
	if n.pose == nil {
		return nil
	}
	return n.pose.skin
}

// SetSkin binds the node's mesh to joints. As in glTF, they alone then place it: the node's own
// transform only says whether it is mirrored, and scales a material's thickness. Call it again
// after changing the skin's fields.
func (n *Node) SetSkin(skin *Skin) {
	if s := n.scene; s != nil && s.palettes[skin] != nil {
		s.rebind(s.palettes[skin])
	}
	n.setPose(skin, n.Weights())
}

// Weights returns the weights of the mesh's morph targets. The caller must not change them.
func (n *Node) Weights() []float32 {
	if n.pose == nil {
		return nil
	}
	return n.pose.weights
}

// SetWeights copies in a weight for each of the mesh's morph targets.
func (n *Node) SetWeights(weights []float32) {
	if !slices.Equal(weights, n.Weights()) {
		n.setPose(n.Skin(), weights)
	}
}

func (n *Node) setPose(skin *Skin, weights []float32) {
	s := n.scene
	if s != nil && skin != n.Skin() {
		s.leavePalette(n)
	}
	if skin == nil && len(weights) == 0 {
		n.pose = nil
	} else {
		if n.pose == nil {
			n.pose = new(pose)
		}
		n.pose.skin, n.pose.weights = skin, append(n.pose.weights[:0], weights...)
	}
	if s != nil {
		s.posed.set(n, n.pose != nil)
	}
	n.touch()
}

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

// joints returns the transforms from the mesh to the world, which are none without a skin.
func (p *pose) joints() []math3d.Mat4 {
	if p.palette == nil {
		return nil
	}
	return p.palette.matrices
}

// fault says why the node's mesh cannot be drawn, or is nil.
func (n *Node) fault() error {
	if err := n.scene.snapshot().Err(n.slot); err != nil {
		return fmt.Errorf("engine: node %q: %w", n.Name, err)
	}
	return nil
}
