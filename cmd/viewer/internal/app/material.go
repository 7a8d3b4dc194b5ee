package app

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/render"
)

// materialRows lists a material's values as glTF has them, with colors in linear light.
func materialRows(m *render.Material) []hud.Row {
	if m == nil || m.Placeholder {
		return nil
	}
	rows := []hud.Row{hud.Heading("Material " + brief(m.Name, 36))}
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
			rows = append(rows, row(label, "%v", value))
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

// nextLook goes through the looks. The user's own environment outlasts them.
func (a *app) nextLook() {
	a.say("Look: %v", a.NextLook())
	a.relight(func() error { return a.SetLook(a.ctx, a.NextLook()) })
}

// relight makes a change of look or light. Metering it may pose the scene.
func (a *app) relight(change func() error) {
	a.edit()
	if err := change(); err != nil {
		a.fail(err)
	}
}

// nextVariant goes through the material variants, and then back to the model's own materials.
func (a *app) nextVariant() {
	names := a.Scene.Root().Variants()
	if len(names) == 0 {
		a.say("The model has no variants")
		return
	}
	names = append(names, "")
	a.variant = names[(slices.Index(names, a.variant)+1)%len(names)]
	a.say("Variant: %s", cmp.Or(a.variant, "none"))
	a.unmasked(func() error { return a.Scene.Root().UseVariant(a.variant) })
}
