package render_test

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// Each row sets some fields to 0 or to 1 times what zero stands for, and the pictures must be equal.
// At a half they must differ, or the fields would not show at all.
func TestZeroValuesMeanTheirDefaults(t *testing.T) {
	type material = render.Material
	stripes := render.Map{Texture: texels(2, color.NRGBA{250, 90, 200, 220}, color.NRGBA{90, 200, 120, 130})}
	white := func(k float32) render.Color { return render.Color{R: k, G: k, B: k, A: k} }
	for name, set := range map[string]func(*material, *render.Primitive, *render.PlacedLight, float32){
		"base color": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.BaseColor, m.BaseColorMap, m.AlphaMode = white(k), stripes, render.Blend
		},
		"vertex colors": func(m *material, p *render.Primitive, _ *render.PlacedLight, k float32) {
			m.BaseColor, p.Colors = white(k), slices.Repeat([]render.Color{render.RGB(1, 0.5, 0)}, len(p.Positions))
		},
		"emission": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Emissive, m.EmissiveMap = white(k), stripes
		},
		"metalness and roughness": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Metallic, m.Roughness, m.MetallicRoughnessMap = k, k, stripes
		},
		"scale of coordinates": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.BaseColorMap = render.Map{Texture: stripes.Texture, Transform: &render.UVTransform{Rotation: 1, Scale: math3d.V2(k, k)}}
		},
		"specular": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Specular = &render.Specular{Strength: k, StrengthMap: stripes, Color: white(k)}
		},
		"clear coat": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Clearcoat = &render.Clearcoat{Strength: k, StrengthMap: stripes, Roughness: k, RoughnessMap: stripes}
		},
		"sheen": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Sheen = &render.Sheen{Color: white(k), ColorMap: stripes, Roughness: k, RoughnessMap: stripes}
		},
		"anisotropy": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Anisotropy = &render.Anisotropy{Strength: k, Map: stripes}
		},
		"iridescence": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Iridescence = &render.Iridescence{Strength: k, StrengthMap: stripes, Thickness: 400 * k}
		},
		"transmission": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.Transmission = &render.Transmission{Strength: k, StrengthMap: stripes, Thickness: k, ThicknessMap: stripes}
		},
		"diffuse transmission": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.DiffuseTransmission = &render.DiffuseTransmission{Strength: k, StrengthMap: stripes, Color: white(k)}
		},
		"specular and glossiness": func(m *material, _ *render.Primitive, _ *render.PlacedLight, k float32) {
			m.SpecularGlossiness = &render.SpecularGlossiness{Specular: white(k), Glossiness: k, Map: stripes}
		},
		"spot light": func(_ *material, _ *render.Primitive, l *render.PlacedLight, k float32) {
			l.Kind, l.OuterCone, l.Direction = render.SpotLight, k*math.Pi/4, v3(0, 0, -k)
		},
	} {
		picture := func(k float32) []byte {
			m := &material{BaseColor: render.RGB(0.5, 0.5, 0.5), Roughness: 0.4}
			p := quad(m, v3(-1, -1, 0), v3(1, -1, 0), v3(1, 1, 0), v3(-1, 1, 0))
			f := frame(lookAt(v3(1, 0, 3), v3(0, 0, 0)), p)
			f.Lights = []render.PlacedLight{{Light: render.Light{Kind: render.PointLight, Intensity: 3}, Position: v3(0, 0, 2)}}
			set(m, p, &f.Lights[0], k)
			return draw(t, render.Options{Samples: 1}, f, 16, 16).Pix
		}
		if want := picture(1); !bytes.Equal(picture(0), want) {
			t.Errorf("%s: zero is not the default", name)
		} else if bytes.Equal(picture(0.5), want) {
			t.Errorf("%s: it does not show", name)
		}
	}
}
