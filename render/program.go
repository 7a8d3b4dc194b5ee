package render

import (
	"cmp"

	"github.com/facet/facet/internal/fmath"
	"github.com/facet/facet/internal/shade"
	"github.com/facet/facet/internal/texture"
	"github.com/facet/facet/math3d"
)

// A style is a material in a shading mode.
type style struct {
	*Material
	shading Shading
}

// silhouette is the shading mode of shadow casters, of which only the holes matter.
const silhouette = Normals + 1

// A program is a style in the terms of package shade. It is made anew for each frame, which is
// cheap, and lets materials change without notice.
type program struct {
	style
	look   steps // all that colors a pixel
	alpha  steps // only what decides whether there is one
	finish shade.Finish
}

var plainMaterial = Material{BaseColor: RGB(0.8, 0.8, 0.8), Roughness: 0.5}

func (p *program) compile(st style) {
	p.style = st
	m, look := st.Material, &p.look
	p.finish = shade.Finish{Blend: m.AlphaMode == Blend}
	if m.AlphaMode != Opaque {
		p.alpha.alpha(shade.Alpha, m.BaseColorMap, m.BaseColor.A)
	}
	if st.shading == silhouette {
		return
	}

	if st.shading != Normals {
		look.color(shade.BaseColor, m.BaseColorMap, m.BaseColor)
	}
	if st.shading == PBR || st.shading == Normals {
		look.normal(shade.NormalX, m.NormalMap)
		look.NormalScale = cmp.Or(m.NormalScale, 1)
	}
	if st.shading != Unlit {
		look.needs |= shade.NeedNormal
	}
	if st.shading != Unlit && st.shading != Normals {
		p.finish.Lit = true
		look.addReflection(m)
		look.addLayers(m, st.shading == PBR)
	}
	if m.AlphaMode == Blend {
		look.alpha(shade.Alpha, m.BaseColorMap, m.BaseColor.A)
	} else {
		look.factor(shade.Alpha, false, 1, 0)
	}
	if m.Shader != nil {
		look.prepareForShader(m)
	}
}

// addReflection adds the base layer's values.
func (s *steps) addReflection(m *Material) {
	s.IOR = cmp.Or(m.IOR, 1.5)
	root := 1 - 2/(s.IOR+1)
	s.Reflectance = root * root
	if sg := m.SpecularGlossiness; sg != nil {
		s.Reflectance = 1
		s.number(shade.Roughness, sg.Map, texture.Alpha, -sg.Glossiness, 1)
		s.color(shade.SpecularColor, sg.Map, sg.Specular)
		s.factor(shade.Specular, false, 1, 0)
		s.factor(shade.Metallic, false, 0, 0)
	} else {
		s.number(shade.Roughness, m.MetallicRoughnessMap, texture.Green, m.Roughness, 0)
		s.number(shade.Metallic, m.MetallicRoughnessMap, texture.Blue, m.Metallic, 0)
		if sp := m.Specular; sp != nil {
			s.number(shade.Specular, sp.StrengthMap, texture.Alpha, sp.Strength, 0)
			s.color(shade.SpecularColor, sp.ColorMap, sp.Color)
		}
	}
	if m.OcclusionMap.present() {
		strength := cmp.Or(m.OcclusionStrength, 1)
		s.number(shade.Occlusion, m.OcclusionMap, texture.Red, strength, 1-strength)
	}
	if m.Emissive.rgb() != (math3d.Vec3{}) {
		s.color(shade.Emissive, m.EmissiveMap, m.Emissive)
	}
}

// addLayers adds the extensions that have any effect.
func (s *steps) addLayers(m *Material, normalMaps bool) {
	if c := m.Clearcoat; c != nil && c.Strength > 0 {
		s.number(shade.Coat, c.StrengthMap, texture.Red, c.Strength, 0)
		s.number(shade.CoatRoughness, c.RoughnessMap, texture.Green, c.Roughness, 0)
		if s.CoatNormalScale = cmp.Or(c.NormalScale, 1); normalMaps {
			s.normal(shade.CoatNormalX, c.NormalMap)
		}
	}
	if sh := m.Sheen; sh != nil && sh.Color.rgb() != (math3d.Vec3{}) {
		s.color(shade.SheenColor, sh.ColorMap, sh.Color)
		s.number(shade.SheenRoughness, sh.RoughnessMap, texture.Alpha, sh.Roughness, 0)
	}
	if a := m.Anisotropy; a != nil && a.Strength > 0 {
		s.number(shade.Anisotropy, a.Map, texture.Blue, a.Strength, 0)
		s.number(shade.GrainX, a.Map, texture.Red, 2, -1)
		if a.Map.present() {
			s.number(shade.GrainY, a.Map, texture.Green, 2, -1)
		} else {
			s.factor(shade.GrainY, false, 0, 0)
		}
		sin, cos := fmath.Sincos(float64(a.Rotation))
		s.GrainTurn = math3d.V2(float32(cos), float32(sin))
		s.useTangents(a.Map)
	}
	if t := m.Transmission; t != nil && t.Strength > 0 {
		s.number(shade.Transmission, t.StrengthMap, texture.Red, t.Strength, 0)
		s.number(shade.Thickness, t.ThicknessMap, texture.Green, t.Thickness, 0)
		if c := t.AttenuationColor; t.AttenuationDistance > 0 {
			log := func(x float32) float32 { return float32(fmath.Log2(float64(max(x, 1e-9)))) }
			s.Absorption = math3d.V3(log(c.R), log(c.G), log(c.B)).Scale(1 / t.AttenuationDistance)
		}
		s.needs |= shade.NeedPosition
	}
}

// programs holds a frame's programs, and keeps their memory for the next.
type programs struct {
	byStyle map[style]*program
	all     []*program
}

func (ps *programs) get(st style) *program {
	if p := ps.byStyle[st]; p != nil {
		return p
	}
	if ps.byStyle == nil {
		ps.byStyle = map[style]*program{}
	}
	if len(ps.byStyle) == len(ps.all) {
		ps.all = append(ps.all, new(program))
	}
	p := ps.all[len(ps.byStyle)]
	ps.byStyle[st] = p
	p.compile(st)
	return p
}

func (ps *programs) inUse() []*program { return ps.all[:len(ps.byStyle)] }

func (ps *programs) reset() {
	for _, p := range ps.inUse() {
		p.style = style{}
		p.look.reset()
		p.alpha.reset()
	}
	clear(ps.byStyle)
}
