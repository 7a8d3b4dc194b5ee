package gltf

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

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
		return loadedMaterial{m, o.assignUVSets()}
	})
}

func readMaterial(o object, m *render.Material) {
	o.get("name", &m.Name)
	o.get("doubleSided", &m.DoubleSided)
	o.number("alphaCutoff", &m.AlphaCutoff, nonzero(positive), 0.5)
	var mode string
	switch o.get("alphaMode", &mode); {
	case mode == "BLEND":
		m.AlphaMode = render.Blend
	case mode == "MASK" && o.shows(m.AlphaCutoff): // a cut-off of 0 passes everything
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
	o.scaledTexture("normalTexture", &m.NormalMap, "scale", &m.NormalScale, finite)
	o.scaledTexture("occlusionTexture", &m.OcclusionMap, "strength", &m.OcclusionStrength, unit)
	readEmission(o, m)
	for _, layer := range layers {
		if e := o.extension(layer.extension); e.exists() {
			layer.read(e, m)
		}
	}
}

func readMetallicRoughness(o object, m *render.Material) {
	readBaseColor(o, m, "baseColor")
	o.number("metallicFactor", &m.Metallic, unit, 1)
	o.factor("roughnessFactor", "metallicRoughnessTexture", &m.Roughness, unit, 1)
	if !m.Unlit {
		o.texture("metallicRoughnessTexture", &m.MetallicRoughnessMap)
	}
}

func readSpecularGlossiness(o object, m *render.Material) {
	readBaseColor(o, m, "diffuse")
	layer := new(render.SpecularGlossiness)
	o.read("specularFactor", color(&layer.Specular), 1)
	o.factor("glossinessFactor", "specularGlossinessTexture", &layer.Glossiness, unit, 1)
	o.texture("specularGlossinessTexture", &layer.Map)
	m.SpecularGlossiness = layer
}

func readBaseColor(o object, m *render.Material, name string) {
	c := &m.BaseColor
	factor := numbers(positive, &c.R, &c.G, &c.B, &c.A).then(func() { *c = model.BaseColor(*c) })
	o.read(name+"Factor", factor, 1)
	c.A, factor.limit = min(c.A, 1), unit // a file may be brighter than white, but not a spline that overshoots
	o.texture(name+"Texture", &m.BaseColorMap)
}

// readEmission keeps the two factors of the emissive color, which can be animated apart.
func readEmission(o object, m *render.Material) {
	var factor render.Color
	var strength float32
	scaled := func(v float32) float32 { return positive(float64(v) * float64(strength)) }
	multiply := func() { m.Emissive = render.RGB(scaled(factor.R), scaled(factor.G), scaled(factor.B)) }
	o.read("emissiveFactor", color(&factor).then(multiply), 0)
	o.extension("KHR_materials_emissive_strength").read("emissiveStrength", numbers(positive, &strength).then(multiply), 1)
	if o.shows(brightest(m.Emissive)) {
		o.texture("emissiveTexture", &m.EmissiveMap)
	}
}

func brightest(c render.Color) float32 { return max(c.R, c.G, c.B) }

// These bring a number into a property's valid range.

func unit(v float64) float32     { return float32(min(max(v, 0), 1)) }
func positive(v float64) float32 { return finite(max(v, 0)) }
func finite(v float64) float32   { return float32(min(max(v, -math.MaxFloat32), math.MaxFloat32)) }

func refractiveIndex(v float64) float32 {
	const mirror = 1e4 // stands for 0, by which glTF means an infinite index
	return float32(min(max(cmp.Or(v, mirror), 1), mirror))
}

func nonzero(limit func(float64) float32) func(float64) float32 {
	return func(v float64) float32 { return cmp.Or(limit(v), model.AlmostZero) }
}
