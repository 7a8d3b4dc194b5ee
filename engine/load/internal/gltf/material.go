package gltf

import (
	"encoding/json"
	"strings"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/render"
)

// A loadedMaterial is a material, and the sets of the file's coordinates that its two UV sets are.
type loadedMaterial struct {
	*render.Material
	uvSets [2]int
}

// material returns a primitive's material, and asks for the images that it shows.
func (l *loader) material(index *int) loadedMaterial {
	i, text := -1, json.RawMessage(nil) // the default material has every default
	if index != nil {
		i, text = *index, at(l.doc.Materials, *index, "material")
	}
	return l.materials.get(i, func(int) loadedMaterial {
		defer fail.In("material", i)
		o, m := l.object(item{"materials", i}, text), &render.Material{Placeholder: index == nil}
		readMaterial(o, m)
		if m.Name == schema.PlaceholderName && (m.BaseColor == model.Gray || m.BaseColor == schema.PlainGray) { // and nobody has painted it since
			m.Name, m.Placeholder = "", true
		}
		return loadedMaterial{m, o.assignUVSets()}
	})
}

func readMaterial(o object, m *render.Material) {
	o.get("name", &m.Name)
	o.get("doubleSided", &m.DoubleSided)
	o.Number("alphaCutoff", &m.AlphaCutoff, nonzero(positive), 0.5)
	var mode string
	switch o.get("alphaMode", &mode); {
	case mode == "BLEND":
		m.AlphaMode = render.Blend
	case mode == "MASK" && o.Shows(m.AlphaCutoff): // a cut-off of 0 passes everything
		m.AlphaMode = render.Mask
	}
	m.Unlit = o.child("extensions").members[strings.ToLower("KHR_materials_unlit")] != nil
	if e := o.extension("KHR_materials_pbrSpecularGlossiness"); e.exists() && !m.Unlit {
		readSpecularGlossiness(e, m)
	} else {
		readMetallicRoughness(o.child("pbrMetallicRoughness"), m)
	}
	if m.Unlit {
		return
	}
	o.ScaledTexture("normalTexture", &m.NormalMap, "scale", &m.NormalScale, finite)
	o.ScaledTexture("occlusionTexture", &m.OcclusionMap, "strength", &m.OcclusionStrength, unit)
	readEmission(o, m)
	for _, layer := range schema.Layers {
		if e := o.extension(layer.Extension); e.exists() {
			layer.Visit(e, m)
		}
	}
}

func readMetallicRoughness(o object, m *render.Material) {
	readBaseColor(o, m, "baseColor")
	o.Number("metallicFactor", &m.Metallic, unit, 1)
	o.Factor("roughnessFactor", &m.Roughness, unit, 1, "metallicRoughnessTexture", &m.MetallicRoughnessMap)
	if !m.Unlit {
		o.Texture("metallicRoughnessTexture", &m.MetallicRoughnessMap)
	}
}

func readSpecularGlossiness(o object, m *render.Material) {
	readBaseColor(o, m, "diffuse")
	layer := new(render.SpecularGlossiness)
	o.Color("specularFactor", &layer.Specular, 1, &layer.Map)
	o.Factor("glossinessFactor", &layer.Glossiness, unit, 1, "specularGlossinessTexture", &layer.Map)
	o.Texture("specularGlossinessTexture", &layer.Map)
	m.SpecularGlossiness = layer
}

func readBaseColor(o object, m *render.Material, name string) {
	c := &m.BaseColor
	factor := numbers(positive, &c.R, &c.G, &c.B, &c.A).then(func() { *c = model.BaseColor(*c) })
	o.read(name+"Factor", factor, 1)
	c.A, factor.limit = min(c.A, 1), unit // a file may be brighter than white, but not a spline that overshoots
	o.Texture(name+"Texture", &m.BaseColorMap)
}

// readEmission keeps the two factors of the emissive color, which can be animated apart.
func readEmission(o object, m *render.Material) {
	var factor render.Color
	var strength float32
	scaled := func(v float32) float32 { return positive(float64(v) * float64(strength)) }
	multiply := func() { m.Emissive = render.RGB(scaled(factor.R), scaled(factor.G), scaled(factor.B)) }
	o.read("emissiveFactor", color(&factor).then(multiply), 0)
	o.extension(schema.EmissiveStrength).read("emissiveStrength", numbers(positive, &strength).then(multiply), 1)
	if o.Shows(schema.Brightest(m.Emissive)) {
		o.Texture("emissiveTexture", &m.EmissiveMap)
	}
}

// The limits of properties.
var unit, positive, finite, nonzero = schema.Unit, schema.Positive, schema.Finite, schema.Nonzero
