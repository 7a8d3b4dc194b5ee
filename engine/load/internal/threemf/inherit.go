package threemf

import (
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/render"
)

// Triangles without a material take their assembly's. The specification does not pass materials down,
// but SolidWorks puts a part's color on its assembly, and slicers a filament on its object. The
// renderer prepares each mesh apart, so an object has only a few, however many colors it comes in.

// A shape is an object's triangles, as its instances hold them.
type shape struct {
	painted, bare render.Mesh // the primitives that have materials of their own, and the rest
	whole         render.Mesh // all of them, as the first instance shows them
	material      uint32      // that the bare ones have there
}

// newShape takes over a mesh, for a first instance that inherits a material.
func (l *loader) newShape(mesh *render.Mesh, name string, material uint32) *shape {
	s := &shape{material: material}
	s.painted.Name, s.bare.Name, s.whole.Name = name, name, name
	for _, p := range mesh.Primitives {
		if !p.Material.Placeholder {
			s.painted.Primitives = append(s.painted.Primitives, p)
		} else if s.bare.Primitives = append(s.bare.Primitives, p); material != unpainted {
			p = new(*p)
			p.Material = l.palette.materials[material]
		}
		s.whole.Primitives = append(s.whole.Primitives, p)
	}
	return s
}

// show gives a node a shape, in a material for its bare triangles. A node's material covers all of
// its mesh, so if the shape has painted ones too, those go in a child.
func (l *loader) show(node *engine.Node, s *shape, material uint32) {
	if material == s.material || len(s.bare.Primitives) == 0 {
		node.SetMesh(&s.whole)
		return
	}
	node.SetMesh(&s.bare)
	node.SetMaterial(l.palette.materials[material])
	if len(s.painted.Primitives) > 0 {
		l.src.Reserve(bytesPerNode)
		fail.On(node.Add(engine.NewNode(node.Name, &s.painted)))
	}
}
