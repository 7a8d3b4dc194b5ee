package gltf

import (
	"slices"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/render"
)

// separateBackToBack draws a double-sided primitive from the front only, if each of its triangles
// has one of the same mesh at its back. Exporters give a sheet two looks in that way, and mark all
// materials as double-sided. No primitive is split, so picks still name triangles as the file does.
func (l *loader) separateBackToBack(i int, mesh *loadedMesh) {
	var sheets []*render.Primitive
	triangles, differ := 0, false
	for k, p := range mesh.Primitives {
		index := l.doc.Meshes[i].Primitives[k].Material
		// A copy of a material would not follow the clips that drive it.
		if p.Topology == render.Triangles && p.Material.DoubleSided && l.driven[item{"materials", *index}] == nil {
			sheets, triangles = append(sheets, p), triangles+p.Len()
			differ = differ || p.Material != sheets[0].Material
		}
	}
	if !differ {
		return
	}
	l.charge(8 * int64(triangles))
	outlines := make([]uint64, 0, triangles)
	for _, p := range sheets {
		for t := range p.Len() {
			l.src.Poll(t)
			outlines = append(outlines, model.Outline(p.Positions, p.Corners(t)))
		}
	}
	twins := model.Twins(l.src, outlines)
	alone := func(outline uint64) bool { return outline != 0 && !twins[outline] } // 0 has no area
	for _, p := range sheets {
		if len(twins) > 0 && !slices.ContainsFunc(outlines[:p.Len()], alone) {
			p.Material = new(*p.Material)
			p.Material.DoubleSided, p.Material.DepthOffset = false, schema.LiningOffset
		}
		outlines = outlines[p.Len():]
	}
}
