package gltf

import "github.com/facet/facet/render"

// A layer is an extension that adds to a lit material. Clips can drive whatever it reads. One that
// does not show is left out, so that its images are never decoded.
type layer struct {
	extension string
	read      func(object, *render.Material)
}

var layers = []layer{
	{"KHR_materials_ior", func(o object, m *render.Material) {
		o.number("ior", &m.IOR, refractiveIndex, 1.5)
	}},
	{"KHR_materials_specular", func(o object, m *render.Material) {
		s, maps := new(render.Specular), len(o.maps)
		o.factor("specularFactor", "specularTexture", &s.Strength, unit, 1)
		o.read("specularColorFactor", color(&s.Color), 1)
		o.texture("specularTexture", &s.StrengthMap)
		o.texture("specularColorTexture", &s.ColorMap)
		if s.Strength != 1 || s.Color != render.RGB(1, 1, 1) || len(o.maps) > maps || o.animated() {
			m.Specular = s
		}
	}},
	{"KHR_materials_clearcoat", func(o object, m *render.Material) {
		c := new(render.Clearcoat)
		if o.factor("clearcoatFactor", "clearcoatTexture", &c.Strength, unit, 0); o.shows(c.Strength) {
			o.factor("clearcoatRoughnessFactor", "clearcoatRoughnessTexture", &c.Roughness, unit, 0)
			o.texture("clearcoatTexture", &c.StrengthMap)
			o.texture("clearcoatRoughnessTexture", &c.RoughnessMap)
			o.scaledTexture("clearcoatNormalTexture", &c.NormalMap, "scale", &c.NormalScale, finite)
			m.Clearcoat = c
		}
	}},
	{"KHR_materials_sheen", func(o object, m *render.Material) {
		s := new(render.Sheen)
		if o.read("sheenColorFactor", color(&s.Color), 0); o.shows(brightest(s.Color)) {
			o.factor("sheenRoughnessFactor", "sheenRoughnessTexture", &s.Roughness, unit, 0)
			o.texture("sheenColorTexture", &s.ColorMap)
			o.texture("sheenRoughnessTexture", &s.RoughnessMap)
			m.Sheen = s
		}
	}},
	{"KHR_materials_anisotropy", func(o object, m *render.Material) {
		a := new(render.Anisotropy)
		if o.factor("anisotropyStrength", "anisotropyTexture", &a.Strength, unit, 0); o.shows(a.Strength) {
			o.number("anisotropyRotation", &a.Rotation, finite, 0)
			o.texture("anisotropyTexture", &a.Map)
			m.Anisotropy = a
		}
	}},
	{"KHR_materials_iridescence", func(o object, m *render.Material) {
		f := new(render.Iridescence)
		if o.factor("iridescenceFactor", "iridescenceTexture", &f.Strength, unit, 0); o.shows(f.Strength) {
			o.number("iridescenceIor", &f.IOR, func(v float64) float32 { return finite(max(v, 1)) }, 1.3)
			o.number("iridescenceThicknessMinimum", &f.MinThickness, positive, 100)
			o.number("iridescenceThicknessMaximum", &f.Thickness, nonzero(positive), 400)
			o.texture("iridescenceTexture", &f.StrengthMap)
			o.texture("iridescenceThicknessTexture", &f.ThicknessMap)
			m.Iridescence = f
		}
	}},
	{"KHR_materials_transmission", func(o object, m *render.Material) {
		t := &render.Transmission{AttenuationColor: render.RGB(1, 1, 1)}
		if o.factor("transmissionFactor", "transmissionTexture", &t.Strength, unit, 0); o.shows(t.Strength) {
			o.texture("transmissionTexture", &t.StrengthMap)
			m.Transmission = t
		}
	}},
	{"KHR_materials_diffuse_transmission", func(o object, m *render.Material) {
		d := new(render.DiffuseTransmission)
		if o.factor("diffuseTransmissionFactor", "diffuseTransmissionTexture", &d.Strength, unit, 0); o.shows(d.Strength) {
			o.read("diffuseTransmissionColorFactor", color(&d.Color), 1)
			o.texture("diffuseTransmissionTexture", &d.StrengthMap)
			o.texture("diffuseTransmissionColorTexture", &d.ColorMap)
			m.DiffuseTransmission = d
		}
	}},
	{"KHR_materials_volume", func(o object, m *render.Material) {
		if m.DiffuseTransmission != nil && m.Transmission == nil {
			m.Transmission = new(render.Transmission)
		}
		if t := m.Transmission; t != nil {
			o.number("attenuationDistance", &t.AttenuationDistance, positive, 0)
			o.read("attenuationColor", color(&t.AttenuationColor), 1)
			if o.factor("thicknessFactor", "thicknessTexture", &t.Thickness, positive, 0); o.shows(t.Thickness) {
				o.texture("thicknessTexture", &t.ThicknessMap)
			}
		}
	}},
	{"KHR_materials_dispersion", func(o object, m *render.Material) {
		if t := m.Transmission; t != nil {
			o.number("dispersion", &t.Dispersion, positive, 0)
		}
	}},
}
