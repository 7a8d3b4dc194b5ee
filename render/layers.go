package render

import (
	"cmp"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/texture"
)

// addLayers adds the inputs of the layers over the base. One that is nil or has no effect adds none.
func (m *Material) addLayers(in *prepared.Inputs, normalMaps bool) {
	m.Clearcoat.addTo(in, normalMaps)
	m.Sheen.addTo(in)
	m.Anisotropy.addTo(in)
	m.Iridescence.addTo(in)
	m.DiffuseTransmission.addTo(in)
	m.Transmission.addTo(in)
}

// Specular adjusts a non-metal's reflection (KHR_materials_specular). A strength of 1 and a white
// color change nothing, and the zero value is matte.
type Specular struct {
	Strength    float32
	StrengthMap Map   // alpha
	Color       Color // zero means white
	ColorMap    Map
}

func (s *Specular) addTo(in *prepared.Inputs) {
	if s != nil {
		in.Number(shade.Specular, s.StrengthMap.prepared(), texture.Alpha, s.StrengthMap.factor(s.Strength), 0)
		in.Color(shade.SpecularColor, s.ColorMap.prepared(), cmp.Or(s.Color, RGB(1, 1, 1)).rgb())
	}
}

// Clearcoat is a layer of varnish (KHR_materials_clearcoat).
type Clearcoat struct {
	Strength     float32
	StrengthMap  Map // red
	Roughness    float32
	RoughnessMap Map // green
	NormalMap    Map
	NormalScale  float32 // zero means 1
}

func (c *Clearcoat) addTo(in *prepared.Inputs, normalMap bool) {
	if c == nil || !(c.StrengthMap.factor(c.Strength) > 0) {
		return
	}
	in.Number(shade.Clearcoat, c.StrengthMap.prepared(), texture.Red, c.StrengthMap.factor(c.Strength), 0)
	in.Number(shade.ClearcoatRoughness, c.RoughnessMap.prepared(), texture.Green, c.RoughnessMap.factor(c.Roughness), 0)
	in.ClearcoatNormalScale = cmp.Or(c.NormalScale, 1)
	if normalMap {
		in.Normal(shade.ClearcoatNormalX, c.NormalMap.prepared())
	}
}

// Sheen is the glow of cloth at grazing angles (KHR_materials_sheen).
type Sheen struct {
	Color        Color
	ColorMap     Map
	Roughness    float32
	RoughnessMap Map // alpha
}

func (s *Sheen) addTo(in *prepared.Inputs) {
	if s != nil && s.ColorMap.tint(s.Color).rgb() != (math3d.Vec3{}) {
		in.Color(shade.SheenColor, s.ColorMap.prepared(), s.ColorMap.tint(s.Color).rgb())
		in.Number(shade.SheenRoughness, s.RoughnessMap.prepared(), texture.Alpha, s.RoughnessMap.factor(s.Roughness), 0)
	}
}

// Anisotropy stretches reflections, as on brushed metal (KHR_materials_anisotropy). For
// anisotropic filtering of textures, see [Options].
type Anisotropy struct {
	Strength float32
	// Rotation turns the direction from the tangent toward the bitangent.
	Rotation float32
	// Map has the direction in red and green, and the strength in blue.
	Map Map
}

func (a *Anisotropy) addTo(in *prepared.Inputs) {
	if a == nil || !(a.Map.factor(a.Strength) > 0) {
		return
	}
	m := a.Map.prepared()
	in.Number(shade.Anisotropy, m, texture.Blue, a.Map.factor(a.Strength), 0)
	in.Number(shade.AnisotropyX, m, texture.Red, 2, -1)
	if m.Present() {
		in.Number(shade.AnisotropyY, m, texture.Green, 2, -1)
	} else {
		in.Constant(shade.AnisotropyY, 0)
	}
	sin, cos := fmath.Sincos(float64(a.Rotation))
	in.AnisotropyRotation = math3d.V2(float32(cos), float32(sin))
	in.UseTangents(m.UVs)
}

// Iridescence is a thin film whose color shifts with the angle of view, as on a soap bubble
// (KHR_materials_iridescence).
type Iridescence struct {
	Strength    float32
	StrengthMap Map     // red
	IOR         float32 // zero means 1.3
	// Thickness is in nanometers, and zero means 400. A map takes it from MinThickness at black to
	// Thickness at white.
	Thickness, MinThickness float32
	ThicknessMap            Map // green
}

func (f *Iridescence) addTo(in *prepared.Inputs) {
	if f != nil && f.StrengthMap.factor(f.Strength) > 0 {
		in.Number(shade.Iridescence, f.StrengthMap.prepared(), texture.Red, f.StrengthMap.factor(f.Strength), 0)
		in.Number(shade.FilmThickness, f.ThicknessMap.prepared(), texture.Green, max(cmp.Or(f.Thickness, 400), 0)-f.MinThickness, f.MinThickness)
		in.FilmIOR = max(cmp.Or(f.IOR, 1.3), 1)
	}
}

// Transmission lets light through, as glass does (KHR_materials_transmission, _volume and _dispersion).
type Transmission struct {
	Strength    float32
	StrengthMap Map // red
	// Thickness is in the mesh's units. Zero is a thin wall, which does not refract.
	Thickness    float32
	ThicknessMap Map // green
	// White light turns into AttenuationColor over AttenuationDistance. A distance of zero is clear.
	AttenuationColor    Color
	AttenuationDistance float32
	// Dispersion splits refracted light into its colors. It is 20 divided by the Abbe number: 0.33
	// for crown glass. It needs a Thickness.
	Dispersion float32
}

func (t *Transmission) strength() float32 {
	if t == nil {
		return 0
	}
	return t.StrengthMap.factor(t.Strength)
}

func (t *Transmission) addTo(in *prepared.Inputs) {
	if t == nil {
		return
	}
	if strength := t.strength(); strength > 0 {
		in.Number(shade.Transmission, t.StrengthMap.prepared(), texture.Red, strength, 0)
	} else if !in.Has(shade.DiffuseTransmission) {
		return
	}
	in.Number(shade.Thickness, t.ThicknessMap.prepared(), texture.Green, t.ThicknessMap.factor(t.Thickness), 0)
	if c := t.AttenuationColor; t.AttenuationDistance > 0 {
		log := func(x float32) float32 { return float32(fmath.Log2(float64(max(x, 1e-9)))) }
		in.Absorption = math3d.V3(log(c.R), log(c.G), log(c.B)).Scale(1 / t.AttenuationDistance)
	}
	in.Dispersion, in.Volume = t.Dispersion, t.ThicknessMap.factor(t.Thickness) > 0
	in.Needs |= shade.NeedPosition
}

// DiffuseTransmission scatters light to the other side of the surface, as a leaf, a lampshade or wax
// does (KHR_materials_diffuse_transmission). The thickness and attenuation of the material's
// [Transmission] apply to that light too, even at no strength.
type DiffuseTransmission struct {
	// Strength is the share of the diffuse light that passes through, and is not reflected.
	Strength    float32
	StrengthMap Map   // alpha
	Color       Color // zero means white
	ColorMap    Map
}

func (d *DiffuseTransmission) addTo(in *prepared.Inputs) {
	if d != nil && d.StrengthMap.factor(d.Strength) > 0 {
		in.Number(shade.DiffuseTransmission, d.StrengthMap.prepared(), texture.Alpha, d.StrengthMap.factor(d.Strength), 0)
		in.Color(shade.DiffuseTransmissionColor, d.ColorMap.prepared(), cmp.Or(d.Color, RGB(1, 1, 1)).rgb())
	}
}

// SpecularGlossiness is glTF's older model (KHR_materials_pbrSpecularGlossiness).
type SpecularGlossiness struct {
	Specular   Color
	Glossiness float32
	// Map has the specular color in red, green and blue, and the glossiness in alpha.
	Map Map
}

func (sg *SpecularGlossiness) addTo(in *prepared.Inputs) {
	in.F0 = 1
	in.Number(shade.Roughness, sg.Map.prepared(), texture.Alpha, -sg.Map.factor(sg.Glossiness), 1)
	in.Color(shade.SpecularColor, sg.Map.prepared(), sg.Map.tint(sg.Specular).rgb())
	in.Constant(shade.Specular, 1)
	in.Constant(shade.Metallic, 0)
}
