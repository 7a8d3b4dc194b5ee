package render

import (
	"cmp"

	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render/internal/prepared"
	"github.com/facet/facet/render/internal/shade"
	"github.com/facet/facet/render/internal/texture"
)

// A style is a material under a shading model.
type style struct {
	material *Material
	model    prepared.Model
}

// A programKey is all that a program is compiled from.
type programKey struct {
	style
	vertexColors bool
}

// A program is a style in the pipeline's terms. It is compiled anew for each frame, which is cheap,
// and lets materials change without notice.
type program struct {
	programKey
	prepared.Program
}

var plainMaterial = Material{BaseColor: RGB(0.8, 0.8, 0.8), Roughness: 0.5}

func (key programKey) compile(p *program) {
	m, model, in := key.material, key.model, &p.Surface
	if model == prepared.Emitting {
		model = prepared.Unlit
		m.addEmission(in)
	}
	p.programKey, p.Name, p.Model, p.Finish = key, m.Name, model, shade.Finish{Additive: m.AlphaMode == Additive}
	p.AlphaMode, p.AlphaCutoff = prepared.AlphaMode(min(m.AlphaMode, Blend)), m.cutoff()
	p.DoubleSided, p.Width, p.DepthOffset = m.DoubleSided, m.Width, m.DepthOffset
	p.Faint = m.AlphaMode == Blend && m.baseColor(key.vertexColors).A < 0.25
	glass := model == prepared.DepthOnly && m.Transmission.strength() > 0
	p.Translucent = glass || model == prepared.DepthOnly && m.AlphaMode == Blend
	if m.AlphaMode != Opaque || glass {
		p.addAlpha(&p.Alpha, lanes.Select(m.Cutout != nil || p.Translucent, texture.Alpha, texture.Mask))
	}
	if m.Cutout != nil || glass {
		p.Alpha.Color(shade.BaseColor, m.BaseColorMap.prepared(), m.baseColor(key.vertexColors).rgb())
	}
	if glass {
		m.addBaseLayer(&p.Alpha)
		m.Transmission.addTo(&p.Alpha)
		p.Alpha.Needs |= shade.NeedNormal
	}
	if m.Cutout != nil {
		m.addShaderInputs(&p.Alpha)
	}
	if model == prepared.DepthOnly {
		return
	}

	if model != prepared.Normals {
		in.Color(shade.BaseColor, m.BaseColorMap.prepared(), m.baseColor(key.vertexColors).rgb())
	}
	if model == prepared.PBR || model == prepared.Normals {
		in.Normal(shade.NormalX, m.NormalMap.prepared())
		in.NormalScale = cmp.Or(m.NormalScale, 1)
	}
	if model != prepared.Unlit {
		in.Needs |= shade.NeedNormal
	}
	if model == prepared.ShadowCatcher {
		in.Needs |= shade.NeedPosition
	}
	if model != prepared.Unlit && model != prepared.Normals {
		p.Finish.Lit = true
		m.addBaseLayer(in)
		m.addLayers(in, model == prepared.PBR)
	}
	if m.AlphaMode >= Blend {
		p.addAlpha(in, texture.Alpha)
	} else {
		in.Constant(shade.Alpha, 1)
	}
	if m.Shader != nil {
		m.addShaderInputs(in)
	}
}

func (p *program) addAlpha(in *prepared.Inputs, part texture.Part) {
	in.Number(shade.Alpha, p.material.BaseColorMap.prepared(), part, p.material.baseColor(p.vertexColors).A, 0)
}

// addBaseLayer adds the values of the base layer, but for its color and normal.
func (m *Material) addBaseLayer(in *prepared.Inputs) {
	in.IOR = cmp.Or(m.IOR, 1.5)
	root := 1 - 2/(in.IOR+1)
	in.F0 = root * root
	if sg := m.SpecularGlossiness; sg != nil {
		sg.addTo(in)
	} else {
		metallic, roughness := m.Metallic, m.Roughness
		if metallic == 0 && roughness == 0 && m.MetallicRoughnessMap.present() {
			metallic, roughness = 1, 1
		}
		in.Number(shade.Roughness, m.MetallicRoughnessMap.prepared(), texture.Green, max(roughness, 0), 0)
		in.Number(shade.Metallic, m.MetallicRoughnessMap.prepared(), texture.Blue, metallic, 0)
		m.Specular.addTo(in)
	}
	if m.OcclusionMap.present() {
		strength := cmp.Or(m.OcclusionStrength, 1)
		in.Number(shade.Occlusion, m.OcclusionMap.prepared(), texture.Red, strength, 1-strength)
	}
	m.addEmission(in)
}

func (m *Material) addEmission(in *prepared.Inputs) {
	if light := m.EmissiveMap.tint(m.Emissive).rgb(); light != (math3d.Vec3{}) && !in.Has(shade.Emissive) {
		in.Color(shade.Emissive, m.EmissiveMap.prepared(), light)
	}
}

// release lets go of the material and its textures.
func (p *program) release() {
	p.programKey = programKey{}
	p.Surface.Reset()
	p.Alpha.Reset()
}
