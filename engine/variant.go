package engine

import (
	"fmt"
	"slices"

	"github.com/facet/facet/render"
)

// A Variant is a named look of a model, such as one of a sofa's fabrics (KHR_materials_variants).
type Variant struct {
	Name string
	// Mesh is what a node shows in this variant. Nil is the node's own mesh.
	Mesh *render.Mesh
}

// SetVariants gives the node other meshes for [Node.UseVariant] to choose from. The mesh that it has
// now counts as its own. The node keeps the slice, which must not change afterward.
func (n *Node) SetVariants(variants []Variant) { n.variants, n.ownMesh = variants, n.mesh }

// Variants returns the names of the variants of the node and all below it, each once. For a loaded
// model's root, they are in the file's order.
func (n *Node) Variants() []string {
	var names []string
	seen := map[string]bool{}
	for at := range n.All() {
		for _, v := range at.variants {
			if !seen[v.Name] {
				seen[v.Name], names = true, append(names, v.Name)
			}
		}
	}
	return names
}

// UseVariant shows the named variant on the node and all below it, and "" shows their own meshes.
// Each clone of a model has its own choice, and a node that has been given some other mesh keeps
// that. A name that none of them has is an error, and changes nothing.
func (n *Node) UseVariant(name string) error {
	if names := n.Variants(); name != "" && !slices.Contains(names, name) {
		return fmt.Errorf("engine: no variant %q: the model has %q", name, names)
	}
	for at := range n.All() {
		mesh, showsVariant := at.ownMesh, at.mesh == at.ownMesh
		for _, v := range at.variants {
			showsVariant = showsVariant || v.Mesh != nil && v.Mesh == at.mesh
			if v.Name == name && v.Mesh != nil {
				mesh = v.Mesh
			}
		}
		if showsVariant && mesh != at.mesh {
			at.SetMesh(mesh)
		}
	}
	return nil
}
