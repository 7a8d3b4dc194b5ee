package app

import (
	"cmp"
	"fmt"
	"math"

	"github.com/facet/facet/render"
)

// materialRows lists a material's values as glTF has them, with colors in linear light.
func materialRows(m *render.Material) card {
	if m == nil || m.Placeholder {
		return nil
	}
	rows := card{heading("Material "+brief(m.Name, 60), nil)}
	add := func(when bool, label string, value any, textures ...render.Map) {
		if c, ok := value.(render.Color); ok {
			value = fmt.Sprintf("%.3g, %.3g, %.3g", c.R, c.G, c.B)
		} else if x, ok := value.(float32); ok {
			value = fmt.Sprintf("%.3g", math.Round(float64(x)*1e6)/1e6+0) // loaders write a tiny number for a file's zero
		}
		for _, t := range textures {
			if t.Texture != nil && t.Texture.Image != nil {
				size := t.Texture.Image.Bounds().Size()
				value = fmt.Sprintf("%v × map %d×%d", value, size.X, size.Y)
			}
		}
		if when {
			rows = append(rows, row(label, fmt.Sprint(value)))
		}
	}
	add(true, "base color", m.BaseColor, m.BaseColorMap)
	add(m.Unlit, "unlit", "yes")
	if s := m.SpecularGlossiness; s != nil {
		add(true, "specular", s.Specular, s.Map)
		add(true, "glossiness", s.Glossiness, s.Map)
	} else {
		add(!m.Unlit, "metallic", m.Metallic, m.MetallicRoughnessMap)
		add(!m.Unlit, "roughness", m.Roughness, m.MetallicRoughnessMap)
	}
	add(m.NormalMap.Texture != nil, "normal", cmp.Or(m.NormalScale, 1), m.NormalMap)
	add(m.OcclusionMap.Texture != nil, "occlusion", cmp.Or(m.OcclusionStrength, 1), m.OcclusionMap)
	add(max(m.Emissive.R, m.Emissive.G, m.Emissive.B) > 0, "emissive", m.Emissive, m.EmissiveMap)
	add(m.AlphaMode == render.Blend, "alpha", m.BaseColor.A)
	add(m.AlphaMode == render.Mask, "alpha cutoff", cmp.Or(m.AlphaCutoff, 0.5))
	add(m.DoubleSided, "double-sided", "yes")
	add(m.IOR != 0 && m.IOR != 1.5, "IOR", m.IOR)
	if l := m.Specular; l != nil {
		add(true, "specular", l.Strength, l.StrengthMap)
	}
	if l := m.Clearcoat; l != nil {
		add(true, "clearcoat", l.Strength, l.StrengthMap)
	}
	if l := m.Sheen; l != nil {
		add(true, "sheen", l.Color, l.ColorMap)
	}
	if l := m.Anisotropy; l != nil {
		add(true, "anisotropy", l.Strength, l.Map)
	}
	if l := m.Iridescence; l != nil {
		add(true, "iridescence", l.Strength, l.StrengthMap)
	}
	if l := m.Transmission; l != nil {
		add(true, "transmission", l.Strength, l.StrengthMap)
	}
	if l := m.DiffuseTransmission; l != nil {
		add(true, "diffuse transmission", l.Strength, l.StrengthMap)
	}
	return rows
}
