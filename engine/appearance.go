package engine

import (
	"fmt"
	"strings"

	"github.com/facet/facet/render"
)

// Material returns what [Node.SetMaterial] set.
func (n *Node) Material() *render.Material { return n.material }

// SetMaterial draws all of this node's mesh with m. Nil brings back the mesh's own materials. On a
// node without a mesh, such as the top of a loaded model, it is [Node.SetMaterialAll].
func (n *Node) SetMaterial(m *render.Material) {
	if n.mesh == nil {
		n.SetMaterialAll(m)
	}
	n.material = m
	n.touch()
}

// SetMaterialAll sets the material of the node and of all that are now below it.
func (n *Node) SetMaterialAll(m *render.Material) {
	for at := range n.All() {
		at.material = m
	}
	n.touch()
}

// Tint returns what [Node.SetTint] set.
func (n *Node) Tint() render.Color { return n.tint }

// SetTint multiplies the base colors of the node and all below it, and zero ends that. An alpha
// below 1 makes them see-through, though queries still find them.
func (n *Node) SetTint(c render.Color) {
	n.tint = c
	n.touch()
}

// Override returns what [Node.SetOverride] set for a primitive.
func (n *Node) Override(primitive int) render.Override {
	if uint(primitive) < uint(len(n.appearance.Overrides)) {
		return n.appearance.Overrides[primitive]
	}
	return render.Override{}
}

// SetOverride hides one primitive of the node's mesh, from bounds and queries too, or gives it
// another material or a tint. Other nodes that share the mesh stay as they are. The override keeps
// its index if the mesh is replaced, as by a variant. It fails if the mesh has no such primitive.
func (n *Node) SetOverride(primitive int, o render.Override) error {
	if n.mesh == nil || uint(primitive) >= uint(len(n.mesh.Primitives)) {
		return fmt.Errorf("engine: node %q has no primitive %d", n.Name, primitive)
	}
	a := &n.appearance
	a.Overrides = append(a.Overrides, make([]render.Override, max(primitive+1-len(a.Overrides), 0))...)
	if o.Hidden != a.Overrides[primitive].Hidden {
		mask := make([]byte, len(a.Overrides))
		copy(mask, n.hiddenPrimitives)
		mask[primitive] ^= 1
		n.hiddenPrimitives = strings.TrimRight(string(mask), "\x00")
	}
	a.Overrides[primitive] = o
	n.touch()
	return nil
}
