package schema

import (
	"cmp"

	"github.com/facet/facet/render"
)

// A Layer is an extension that adds to a lit material. Clips can drive whatever it visits. A reader
// leaves out one that does not show, so that its images are never decoded.
type Layer struct {
	Extension string
	// In reports whether a material has the layer.
	In func(*render.Material) bool
	// Visit goes through the extension's members. It gives the material the layer if that is missing.
	Visit func(Object, *render.Material)
}

// Layers has all of them. Some build on those before.
var Layers = []Layer{
	{"KHR_materials_ior", func(m *render.Material) bool { return m.IOR != 0 }, func(o Object, m *render.Material) {
		o.Number("ior", &m.IOR, refractiveIndex, 1.5)
	}},
	{"KHR_materials_specular", func(m *render.Material) bool { return m.Specular != nil }, func(o Object, m *render.Material) {
		s := cmp.Or(m.Specular, new(render.Specular))
		o.Factor("specularFactor", &s.Strength, Unit, 1, "specularTexture", &s.StrengthMap)
		o.Color("specularColorFactor", &s.Color, 1, &s.ColorMap)
		mapped, tinted := o.Texture("specularTexture", &s.StrengthMap), o.Texture("specularColorTexture", &s.ColorMap)
		if o.Shows(s.Strength-1) || s.Color != render.RGB(1, 1, 1) || mapped || tinted {
			m.Specular = s
		}
	}},
	{"KHR_materials_clearcoat", func(m *render.Material) bool { return m.Clearcoat != nil }, func(o Object, m *render.Material) {
		c := cmp.Or(m.Clearcoat, new(render.Clearcoat))
		if o.Factor("clearcoatFactor", &c.Strength, Unit, 0, "clearcoatTexture", &c.StrengthMap); o.Shows(c.Strength) {
			o.Factor("clearcoatRoughnessFactor", &c.Roughness, Unit, 0, "clearcoatRoughnessTexture", &c.RoughnessMap)
			o.Texture("clearcoatTexture", &c.StrengthMap)
			o.Texture("clearcoatRoughnessTexture", &c.RoughnessMap)
			o.ScaledTexture("clearcoatNormalTexture", &c.NormalMap, "scale", &c.NormalScale, Finite)
			m.Clearcoat = c
		}
	}},
	{"KHR_materials_sheen", func(m *render.Material) bool { return m.Sheen != nil }, func(o Object, m *render.Material) {
		s := cmp.Or(m.Sheen, new(render.Sheen))
		if o.Color("sheenColorFactor", &s.Color, 0, &s.ColorMap); o.Shows(Brightest(s.Color)) {
			o.Factor("sheenRoughnessFactor", &s.Roughness, Unit, 0, "sheenRoughnessTexture", &s.RoughnessMap)
			o.Texture("sheenColorTexture", &s.ColorMap)
			o.Texture("sheenRoughnessTexture", &s.RoughnessMap)
			m.Sheen = s
		}
	}},
	{"KHR_materials_anisotropy", func(m *render.Material) bool { return m.Anisotropy != nil }, func(o Object, m *render.Material) {
		a := cmp.Or(m.Anisotropy, new(render.Anisotropy))
		if o.Factor("anisotropyStrength", &a.Strength, Unit, 0, "anisotropyTexture", &a.Map); o.Shows(a.Strength) {
			o.Number("anisotropyRotation", &a.Rotation, Finite, 0)
			o.Texture("anisotropyTexture", &a.Map)
			m.Anisotropy = a
		}
	}},
	{"KHR_materials_iridescence", func(m *render.Material) bool { return m.Iridescence != nil }, func(o Object, m *render.Material) {
		f := cmp.Or(m.Iridescence, new(render.Iridescence))
		if o.Factor("iridescenceFactor", &f.Strength, Unit, 0, "iridescenceTexture", &f.StrengthMap); o.Shows(f.Strength) {
			o.Number("iridescenceIor", &f.IOR, func(v float64) float32 { return Finite(max(v, 1)) }, 1.3)
			o.Number("iridescenceThicknessMinimum", &f.MinThickness, Positive, 100)
			o.Number("iridescenceThicknessMaximum", &f.Thickness, Nonzero(Positive), 400)
			o.Texture("iridescenceTexture", &f.StrengthMap)
			o.Texture("iridescenceThicknessTexture", &f.ThicknessMap)
			m.Iridescence = f
		}
	}},
	{"KHR_materials_transmission", transmits, func(o Object, m *render.Material) {
		t := cmp.Or(m.Transmission, &render.Transmission{AttenuationColor: render.RGB(1, 1, 1)})
		if o.Factor("transmissionFactor", &t.Strength, Unit, 0, "transmissionTexture", &t.StrengthMap); o.Shows(t.Strength) {
			o.Texture("transmissionTexture", &t.StrengthMap)
			m.Transmission = t
		}
	}},
	{"KHR_materials_diffuse_transmission", func(m *render.Material) bool { return m.DiffuseTransmission != nil }, func(o Object, m *render.Material) {
		d := cmp.Or(m.DiffuseTransmission, new(render.DiffuseTransmission))
		if o.Factor("diffuseTransmissionFactor", &d.Strength, Unit, 0, "diffuseTransmissionTexture", &d.StrengthMap); o.Shows(d.Strength) {
			o.Color("diffuseTransmissionColorFactor", &d.Color, 1, &d.ColorMap)
			o.Texture("diffuseTransmissionTexture", &d.StrengthMap)
			o.Texture("diffuseTransmissionColorTexture", &d.ColorMap)
			m.DiffuseTransmission = d
		}
	}},
	{"KHR_materials_volume", transmits, func(o Object, m *render.Material) {
		if m.DiffuseTransmission != nil && m.Transmission == nil {
			m.Transmission = new(render.Transmission)
		}
		if t := m.Transmission; t != nil {
			o.Number("attenuationDistance", &t.AttenuationDistance, Positive, 0)
			o.Color("attenuationColor", &t.AttenuationColor, 1, new(render.Map))
			if o.Factor("thicknessFactor", &t.Thickness, Positive, 0, "thicknessTexture", &t.ThicknessMap); o.Shows(t.Thickness) {
				o.Texture("thicknessTexture", &t.ThicknessMap)
			}
		}
	}},
	{"KHR_materials_dispersion", transmits, func(o Object, m *render.Material) {
		if t := m.Transmission; t != nil {
			o.Number("dispersion", &t.Dispersion, Positive, 0)
		}
	}},
}

func transmits(m *render.Material) bool { return m.Transmission != nil }
