package obj

import (
	"cmp"
	"math"

	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/render"
)

var black = render.RGB(0, 0, 0)

// number returns a statement's value within [0, 1], or fallback if there is none.
func (d *description) number(keyword string, fallback float32) float32 {
	if v, ok := d.values[keyword]; ok {
		return model.Unit(v[0])
	}
	return fallback
}

// color returns a statement's linear color, or fallback if there is none. Blender writes linear
// light. Other programs write what their color picker shows, which is sRGB.
func (d *description) color(keyword string, fallback render.Color) render.Color {
	v, ok := d.values[keyword]
	if !ok {
		return fallback
	}
	// What exceeds 1 is strength, as in a lamp's emission.
	c, strength := render.RGB(max(v[0], 0), max(v[1], 0), max(v[2], 0)), max(v[0], v[1], v[2], 1)
	if d.blender {
		return c
	}
	c = model.Linear(c, strength)
	return render.RGB(c.R*strength, c.G*strength, c.B*strength)
}

// tint returns the color that multiplies a map. Exporters write black where the map replaces it.
func (d *description) tint(keyword string, m render.Map, fallback render.Color) render.Color {
	if m.Texture == nil {
		return d.color(keyword, fallback)
	}
	if c := d.color(keyword, black); c != black {
		return c
	}
	return model.White
}

// material translates the description to metallic-roughness.
func (d *description) material(t *textures) *render.Material {
	m := model.Material(model.Gray)
	m.Name = d.name
	d.setColor(m, t)
	d.setReflection(m, t)
	d.setLayers(m, t)
	m.EmissiveMap = t.plain(d.maps["ke"])
	m.Emissive = d.tint("ke", m.EmissiveMap, black)
	if bump := cmp.Or(d.maps["norm"], d.maps["bump"]); bump != nil && bump.bumpScale != 0 {
		m.NormalMap, m.NormalScale = t.normals(bump), bump.bumpScale
	}
	return m
}

// opacity returns the factor of alpha.
func (d *description) opacity() float32 {
	// Tr is 1 - d, but MeshLab and others write Tr 1 for what is opaque.
	byTr := cmp.Or(1-d.number("tr", 0), 1)
	opacity := d.number("d", byTr)
	if opacity == 0 && (d.maps["d"] != nil || d.number("tr", 1) < 1) {
		return byTr // a map or Tr says that it shows, which would be pointless if it did not
	}
	return opacity
}

func (d *description) setColor(m *render.Material, t *textures) {
	color, holes := t.withAlpha(d.maps["kd"], d.maps["d"])
	m.BaseColorMap = color
	c := d.tint("kd", t.plain(d.maps["kd"]), model.Gray)
	if d.maps["kd"] != nil && d.color("kd", black) == black && c == black {
		c = model.Gray // the map that was to replace it is missing
	}
	alpha := d.opacity()
	m.BaseColor = model.BaseColor(render.Color{R: min(c.R, 1), G: min(c.G, 1), B: min(c.B, 1), A: alpha})
	if holes || alpha < 1 {
		m.AlphaMode = render.Blend
	}
}

func (d *description) setReflection(m *render.Material, t *textures) {
	if v, ok := d.values["ns"]; ok {
		exponent := max(float64(v[0]), 0)
		// The lobe as wide as Blinn-Phong's (Walter et al., "Microfacet Models for Refraction").
		m.Roughness = float32(math.Sqrt(math.Sqrt(2 / (exponent + 2))))
		if d.blender {
			m.Roughness = float32(1 - math.Sqrt(min(exponent/1000, 1)))
		}
	}
	m.Roughness, m.Metallic = d.number("pr", m.Roughness), d.number("pm", 0)
	m.MetallicRoughnessMap = t.metallicRoughness(d.maps["pm"], d.maps["pr"])
	if t.image(d.maps["pr"]) != nil {
		m.Roughness = 1
	}
	if t.image(d.maps["pm"]) != nil {
		m.Metallic = 1
	}
	// Ni is 1, which would reflect nothing, in the many files that do not mean anything by it.
	if ior := d.values["ni"][0]; ior > 1.01 && ior <= 4 {
		m.IOR = ior
	}
	// A Ks of 0.5 or more is a non-metal's full reflection.
	ks, given := d.values["ks"]
	if specular := t.plain(d.maps["ks"]); specular.Texture != nil {
		m.Specular = &render.Specular{Strength: 1, Color: model.White, ColorMap: specular}
	} else if strength := model.Unit(2 * max(ks[0], ks[1], ks[2])); given && strength < 1 {
		m.Specular = &render.Specular{Strength: strength, Color: model.White}
	}
}

// setLayers applies the rest of the physically based extension to MTL.
func (d *description) setLayers(m *render.Material, t *textures) {
	if strength := d.number("pc", 0); strength > 0 {
		m.Clearcoat = &render.Clearcoat{Strength: strength, Roughness: d.number("pcr", 0)}
	}
	if strength := d.number("aniso", 0); strength > 0 {
		m.Anisotropy = &render.Anisotropy{Strength: strength, Rotation: 2 * math.Pi * d.number("anisor", 0)}
	}
	sheen := render.Sheen{ColorMap: t.plain(d.maps["ps"]), Color: model.White, Roughness: 0.5}
	if strength := d.number("ps", 0); sheen.ColorMap.Texture == nil {
		sheen.Color = render.RGB(strength, strength, strength)
	}
	if sheen.Color != black {
		m.Sheen = &sheen
	}
}
