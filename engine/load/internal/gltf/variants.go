package gltf

import (
	"fmt"
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/render"
)

const variants = schema.Variants

// readVariantNames reads the file's list of variants. The engine knows them by name, so one whose
// name is empty or taken gets its number added. The root has them all, which keeps their order.
func (l *loader) readVariantNames() {
	var e struct{ Variants []struct{ Name string } }
	extension(l.doc.Extensions, variants, &e)
	taken := map[string]bool{"": true}
	for i, v := range e.Variants {
		for taken[v.Name] {
			v.Name += fmt.Sprintf("(%d)", i)
		}
		taken[v.Name], l.variants = true, append(l.variants, engine.Variant{Name: v.Name})
	}
	l.scene.Root().SetVariants(l.variants)
}

// readVariants returns a mesh for each variant that changes m, which is mesh i. They share m's vertices.
func (l *loader) readVariants(m *render.Mesh, i int) (out []engine.Variant) {
	var meshes cache[int, *render.Mesh]
	copyMesh := func(variant int) *render.Mesh {
		l.charge(primitiveBytes * int64(len(m.Primitives)))
		v := at(l.variants, variant, "variant")
		v.Mesh = &render.Mesh{Name: m.Name, TargetNames: m.TargetNames, Primitives: slices.Clone(m.Primitives)}
		out = append(out, v)
		return v.Mesh
	}
	l.eachPrimitive(i, func(k int, p *primitive) {
		var e struct {
			Mappings []struct {
				Material int
				Variants []int
			}
		}
		extension(p.Extensions, variants, &e)
		for _, mapping := range e.Mappings {
			g := l.primitive(p, &mapping.Material)
			for _, variant := range mapping.Variants {
				meshes.get(variant, copyMesh).Primitives[k] = new(g.Primitive)
			}
		}
	})
	return out
}
