package gltf

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/fail"
)

// maxExtensions bounds the list of the names found in a file. A load keeps fewer warnings than this.
const maxExtensions = 200

// handled reports whether an extension needs no warning.
func handled(name string) bool {
	return isRead(name) || slices.Contains(descriptive, name)
}

// isRead reports whether the loader looks into an extension.
func isRead(name string) bool {
	return slices.Contains(extensions, name) || slices.ContainsFunc(schema.Layers, func(l schema.Layer) bool { return l.Extension == name })
}

// extensions lists those that are not layers.
var extensions = []string{
	instancing,
	"EXT_meshopt_compression",
	"EXT_texture_astc",
	"EXT_texture_avif",
	"EXT_texture_webp",
	animationPointer,
	dracoCompression,
	splatting,
	punctual,
	schema.EmissiveStrength,
	"KHR_materials_pbrSpecularGlossiness",
	"KHR_materials_unlit",
	variants,
	primitiveRestart,
	"KHR_mesh_quantization",
	"KHR_meshopt_compression",
	"KHR_node_visibility",
	"KHR_texture_basisu",
	"KHR_texture_transform",
	"MSFT_texture_dds",
}

// descriptive lists those that have nothing to draw, or only what the file holds in plain glTF too.
var descriptive = []string{
	"AGI_articulations", "AGI_stk_metadata",
	"EXT_feature_metadata", "EXT_instance_features", "EXT_mesh_features", "EXT_structural_metadata",
	"EXT_mesh_manifold", "EXT_mesh_primitive_restart",
	"FB_geometry_metadata", "FB_ngon_encoding", "GODOT_single_root", "GRIFFEL_bim_data",
	"KHR_node_hoverability", "KHR_node_selectability", "KHR_xmp", "KHR_xmp_json_ld",
	"MSFT_lod", "MSFT_packing_normalRoughnessMetallic", "MSFT_packing_occlusionRoughnessMetallic",
}

// checkExtensions refuses the required extensions that are not handled, and warns of the others,
// whether the file declares them or they were only found in it.
func (l *loader) checkExtensions(found []string) {
	for _, name := range l.doc.ExtensionsRequired {
		if !handled(name) {
			fail.With("the file requires the extension %s, which is not supported", name)
		}
	}
	for _, name := range slices.Concat(l.doc.ExtensionsUsed, found) {
		if !handled(name) {
			l.src.Warn("the extension %s is not supported, and is ignored", name)
		}
	}
	l.restarts = slices.Contains(slices.Concat(l.doc.ExtensionsUsed, l.doc.ExtensionsRequired), primitiveRestart)
}

func noteExtension(names []string, name string) []string {
	if len(names) < maxExtensions && !slices.Contains(names, name) {
		return append(names, name)
	}
	return names
}

// extension decodes the named extension over the defaults in dst, and reports whether it is there.
func extension(all gltf.Extensions, name string, dst any) bool {
	if len(all) == 0 {
		return false
	}
	raw, ok := all[strings.ToLower(name)].(json.RawMessage)
	if !ok || string(raw) == "null" {
		return false
	}
	defer fail.In(name)
	fail.On(inFileTerms(json.Unmarshal(raw, dst)))
	return true
}

func hasExtension(all gltf.Extensions, name string) bool { return all[strings.ToLower(name)] != nil }
