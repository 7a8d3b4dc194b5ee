package save

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/facet/facet/engine/internal/schema"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A materialKey is a material, which may be nil, and all else that decides its base color.
type materialKey struct {
	*render.Material
	tint         render.Color
	vertexColors bool
}

// A savedMaterial is a material's place in the document, and how many sets of coordinates it needs.
type savedMaterial struct{ index, uvSets int }

// noMaterial is the index of glTF's default.
const noMaterial = -1

var white = render.RGB(1, 1, 1)

func unit(v float32) float32 { return schema.Unit(float64(finite(v))) }

func unitColor(c render.Color) render.Color {
	return render.Color{R: unit(c.R), G: unit(c.G), B: unit(c.B), A: unit(c.A)}
}

func present(m *render.Map) bool { return m.Texture != nil && m.Texture.Image != nil }

func (w *writer) material(key materialKey) savedMaterial {
	key.vertexColors = key.vertexColors && key.Material != nil && key.BaseColor == render.Color{} // only then do they count
	return w.savedMaterials.get(key, func() savedMaterial {
		m, saved := key.resolve(), savedMaterial{index: noMaterial}
		o := members{w, object{}, &saved.uvSets}
		o.writeMaterial(m, w.targets[key.Material])
		w.warnOfMaterial(m)
		if m.Placeholder && key.tint == (render.Color{}) {
			if len(o.object) == 0 {
				return saved
			}
			o.object["name"] = cmp.Or(m.Name, schema.PlaceholderName)
		}
		for _, t := range w.targets[key.Material] { // a pointer's object must be there, even with nothing in it
			if holder, _ := path.Split(t.Path); o.hasTextureOf(holder) {
				o.at(holder)
			}
		}
		saved.index = add(&w.materials, o.object)
		w.indices[key.Material] = append(w.indices[key.Material], saved.index)
		return saved
	})
}

// resolve returns a copy of the material with its tint, and with the values that the renderer takes
// for the fields that are zero, where a [schema.Object] cannot tell them.
func (key materialKey) resolve() *render.Material {
	m := *cmp.Or(key.Material, &render.Material{BaseColor: schema.PlainGray, Roughness: 0.5, Placeholder: true})
	if key.vertexColors || present(&m.BaseColorMap) {
		m.BaseColor = cmp.Or(m.BaseColor, white)
	}
	if m.AlphaMode == render.Opaque && (m.BaseColor.A == 0 || key.tint.A < 1 && key.tint != render.Color{}) {
		m.BaseColor.A = 1
	}
	if key.tint != (render.Color{}) {
		m.BaseColor = cmp.Or(m.BaseColor, render.Color{R: schema.AlmostZero}).Tinted(key.tint)
		if key.tint.A < 1 {
			m.AlphaMode = max(m.AlphaMode, render.Blend)
		}
	}
	if m.Metallic == 0 && m.Roughness == 0 && present(&m.MetallicRoughnessMap) {
		m.Metallic, m.Roughness = 1, 1
	}
	if present(&m.EmissiveMap) {
		m.Emissive = cmp.Or(m.Emissive, white)
	}
	if t := m.Transmission; t != nil && t.AttenuationDistance > 0 {
		m.Transmission = new(*t)
		m.Transmission.AttenuationColor.A = 1 // zero is black here
	}
	if m.DepthOffset == schema.LiningOffset { // the loader will find the faces at its back again
		m.DoubleSided, m.DepthOffset = true, 0
	}
	return &m
}

func (w *writer) warnOfMaterial(m *render.Material) {
	for _, loss := range []struct {
		what string
		is   bool
	}{
		{"shader", m.Shader != nil}, {"cutout", m.Cutout != nil}, {"additive blending", m.AlphaMode == render.Additive},
		{"width", m.Width != 0}, {"depth offset", m.DepthOffset != 0}, {"base color above 1", schema.Brightest(m.BaseColor) > 1},
	} {
		if loss.is {
			w.warn("the %s of material %q is not saved", loss.what, m.Name)
		}
	}
}

// members is the writer's [schema.Object]. It leaves out what has its default.
type members struct {
	w *writer
	object
	uvSets *int
}

// child writes an object at a path, unless there is nothing in it.
func (o members) child(at string, write func(members)) {
	c := members{o.w, object{}, o.uvSets}
	if write(c); len(c.object) > 0 {
		parent, name := path.Split(at)
		o.at(parent)[name] = c.object
	}
}

// hasTextureOf reports whether a path leads through no texture, or through one that is there.
func (o object) hasTextureOf(at string) bool {
	texture := texturePath.FindString(at)
	for name := range strings.SplitSeq(texture, "/") {
		o, _ = o[name].(object)
	}
	return texture == "" || o != nil
}

var texturePath = regexp.MustCompile(`^.*Texture\b`)

var alphaModes = map[render.AlphaMode]string{render.Mask: "MASK", render.Blend: "BLEND", render.Additive: "BLEND"}

func (o members) writeMaterial(m *render.Material, driven []schema.Target) {
	if m.Name != "" {
		o.object["name"] = m.Name
	}
	if m.DoubleSided {
		o.object["doubleSided"] = true
	}
	if mode, ok := alphaModes[m.AlphaMode]; ok {
		o.object["alphaMode"] = mode
	}
	if m.AlphaMode == render.Mask {
		o.Number("alphaCutoff", &m.AlphaCutoff, schema.Nonzero(schema.Positive), 0.5)
	}
	base := floatsOf([]render.Color{unitColor(m.BaseColor)})
	o.child("pbrMetallicRoughness", func(o members) { // with specular and glossiness, for viewers that lack those
		o.numbers("baseColorFactor", base, 1)
		o.Texture("baseColorTexture", &m.BaseColorMap)
		o.Number("metallicFactor", &m.Metallic, schema.Unit, 1)
		o.Number("roughnessFactor", &m.Roughness, schema.Unit, 1)
		o.Texture("metallicRoughnessTexture", &m.MetallicRoughnessMap)
	})
	if m.Unlit {
		o.at("extensions/KHR_materials_unlit")
		return
	}
	o.ScaledTexture("normalTexture", &m.NormalMap, "scale", &m.NormalScale, schema.Finite)
	o.ScaledTexture("occlusionTexture", &m.OcclusionMap, "strength", &m.OcclusionStrength, schema.Unit)
	o.writeEmission(m, driven)
	if sg := m.SpecularGlossiness; sg != nil {
		e := members{o.w, o.at("extensions/KHR_materials_pbrSpecularGlossiness"), o.uvSets}
		e.numbers("diffuseFactor", base, 1)
		e.Texture("diffuseTexture", &m.BaseColorMap)
		specular := sg.Specular
		if !present(&sg.Map) {
			specular.A = 1 // zero is black here
		}
		e.Color("specularFactor", &specular, 1, &sg.Map)
		e.Factor("glossinessFactor", &sg.Glossiness, schema.Unit, 1, "", &sg.Map)
		e.Texture("specularGlossinessTexture", &sg.Map)
	}
	for _, layer := range schema.Layers {
		if layer.In(m) {
			o.child("extensions/"+layer.Extension, func(o members) { layer.Visit(o, m) })
		}
	}
}

// writeEmission splits the emitted light into a color up to 1 and a strength. Where a clip drives one
// of the two, the split must be the one that the clip was made for.
func (o members) writeEmission(m *render.Material, driven []schema.Target) {
	const extension = "extensions/" + schema.EmissiveStrength
	light := math3d.V3(m.Emissive.R, m.Emissive.G, m.Emissive.B)
	strength := max(schema.Brightest(m.Emissive), 1)
	color := math3d.V3(light.X/strength, light.Y/strength, light.Z/strength)
	if len(driven) > 0 {
		c, s := driven[0].Value("emissiveFactor"), driven[0].Value(extension+"/emissiveStrength")
		if c != nil && s != nil && math3d.V3(c[0], c[1], c[2]).Scale(s[0]) == light {
			color, strength = math3d.V3(c[0], c[1], c[2]), s[0]
		}
	}
	o.numbers("emissiveFactor", []float32{unit(color.X), unit(color.Y), unit(color.Z)}, 0)
	o.child(extension, func(o members) { o.Number("emissiveStrength", &strength, schema.Positive, 1) })
	o.Texture("emissiveTexture", &m.EmissiveMap)
}

// numbers writes a list, or a single number as such.
func (o members) numbers(name string, values []float32, fallback float32) {
	values = mapped(values, func(v float32) float32 {
		if v == schema.AlmostZero {
			return 0
		}
		return finite(v)
	})
	switch {
	case !slices.ContainsFunc(values, func(v float32) bool { return v != fallback }):
	case len(values) == 1:
		o.object[name] = values[0]
	default:
		o.object[name] = values
	}
}

func (o members) Number(name string, field *float32, limit schema.Limit, fallback float64) {
	if *field != 0 || limit(0) == 0 { // in a field that cannot hold a file's zero, zero means the default
		o.numbers(name, []float32{limit(float64(*field))}, float32(fallback))
	}
}

func (o members) Factor(name string, field *float32, limit schema.Limit, fallback float64, _ string, m *render.Map) {
	if *field == 0 && present(m) {
		field = new(float32(1))
	}
	o.Number(name, field, limit, fallback)
}

func (o members) Color(name string, field *render.Color, fallback float64, m *render.Map) {
	c := *field
	if c == (render.Color{}) && (fallback == 1 || present(m)) {
		c = white
	}
	o.numbers(name, []float32{max(c.R, 0), max(c.G, 0), max(c.B, 0)}, float32(fallback))
}

func (o members) Texture(name string, m *render.Map) bool {
	if !present(m) {
		return false
	}
	o.child(name, func(o members) {
		set := min(max(m.UVSet, 0), 1)
		o.object["index"], *o.uvSets = o.w.texture(m.Texture), max(*o.uvSets, set+1)
		o.numbers("texCoord", []float32{float32(set)}, 0)
		if t := m.Transform; t != nil {
			o.child("extensions/KHR_texture_transform", func(o members) {
				o.numbers("offset", []float32{t.Offset.X, t.Offset.Y}, 0)
				o.numbers("rotation", []float32{t.Rotation}, 0)
				o.numbers("scale", floatsOf([]math3d.Vec2{cmp.Or(t.Scale, math3d.V2(1, 1))}), 1)
			})
		}
	})
	return true
}

func (o members) ScaledTexture(name string, m *render.Map, factorName string, factor *float32, limit schema.Limit) {
	if o.Texture(name, m) {
		members{o.w, o.at(name), o.uvSets}.Number(factorName, factor, schema.Nonzero(limit), 1)
	}
}

// Shows is always true, since a factor of zero may mean 1, or be driven by a clip.
func (members) Shows(float32) bool { return true }
