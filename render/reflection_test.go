package render_test

import (
	"cmp"
	"context"
	"image/color"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// oneTexel is a map of one color. Tests give each channel another value, so that reading the wrong
// one shows.
func oneTexel(r, g, b, a uint8) render.Map {
	return render.Map{Texture: texels(1, color.NRGBA{r, g, b, a})}
}

// A layerCase is a material that shows one layer clearly, and the fields that are that layer's inputs.
type layerCase struct {
	name     string
	material render.Material
	inputs   string
	// skyOnly is set if the inputs need not show under a punctual light.
	skyOnly bool
	// skyTolerance, if set, replaces the usual one under an environment.
	skyTolerance float64
}

func layerCases() []layerCase {
	tan, dim, noGloss := render.RGB(0.8, 0.6, 0.4), render.RGB(0.03, 0.02, 0.04), &render.Specular{}
	// Normals are kept as bytes once they are of unit length. These two lose nothing by that.
	tilt, otherTilt := oneTexel(159, 105, 235, 255), oneTexel(96, 150, 235, 255)
	return []layerCase{
		{name: "base", inputs: "BaseColor BaseColorMap Metallic Roughness MetallicRoughnessMap", material: render.Material{
			BaseColor: tan, BaseColorMap: oneTexel(150, 220, 190, 90), Metallic: 0.9, Roughness: 0.8, MetallicRoughnessMap: oneTexel(30, 150, 210, 90),
		}},
		{name: "metal", inputs: "Metallic Roughness", material: render.Material{BaseColor: tan, Metallic: 1, Roughness: 0.4}},
		{name: "dielectric", inputs: "IOR Roughness", material: render.Material{BaseColor: dim, Roughness: 0.4, IOR: 2.2}},
		{name: "normal", inputs: "NormalMap NormalScale", material: render.Material{BaseColor: tan, Metallic: 0.5, Roughness: 0.5, NormalMap: tilt, NormalScale: 0.5}},
		{name: "occlusion", inputs: "OcclusionMap OcclusionStrength", skyOnly: true, material: render.Material{
			BaseColor: tan, Roughness: 0.5, OcclusionMap: oneTexel(80, 200, 150, 240), OcclusionStrength: 0.6, Emissive: dim,
		}},
		{name: "emissive", inputs: "Emissive EmissiveMap", material: render.Material{
			BaseColor: tan, Roughness: 0.5, Emissive: render.RGB(0.5, 3, 1), EmissiveMap: oneTexel(220, 110, 170, 60),
		}},
		{name: "specular", inputs: "Specular.Strength Specular.StrengthMap Specular.Color Specular.ColorMap IOR", material: render.Material{
			BaseColor: dim, Roughness: 0.5, IOR: 1.8, Specular: &render.Specular{
				Strength: 0.7, StrengthMap: oneTexel(30, 70, 250, 160), Color: render.RGB(30, 2, 4), ColorMap: oneTexel(220, 170, 130, 60),
			},
		}},
		{name: "specular-glossiness", inputs: "SpecularGlossiness.Specular SpecularGlossiness.Glossiness SpecularGlossiness.Map", material: render.Material{
			BaseColor: render.RGB(0.1, 0.2, 0.1), Metallic: 1, SpecularGlossiness: &render.SpecularGlossiness{Specular: tan, Glossiness: 0.7, Map: oneTexel(240, 160, 120, 200)},
		}},
		{
			name: "clearcoat", inputs: "Clearcoat.Strength Clearcoat.StrengthMap Clearcoat.Roughness Clearcoat.RoughnessMap Clearcoat.NormalMap Clearcoat.NormalScale",
			material: render.Material{Roughness: 1, Specular: noGloss, Clearcoat: &render.Clearcoat{
				Strength: 0.8, StrengthMap: oneTexel(190, 40, 90, 250), Roughness: 0.6, RoughnessMap: oneTexel(20, 160, 240, 200), NormalMap: otherTilt, NormalScale: 0.5,
			}},
		},
		{name: "under a clearcoat", inputs: "Clearcoat NormalMap Emissive", material: render.Material{
			BaseColor: tan, Roughness: 0.6, NormalMap: tilt, Emissive: render.RGB(0.1, 0.3, 0.2), Clearcoat: &render.Clearcoat{Strength: 1, Roughness: 0.4},
		}},
		// Only two roughnesses of sheen are filtered ahead, and the rest lie between them.
		{name: "sheen", inputs: "Sheen.Color Sheen.ColorMap Sheen.Roughness Sheen.RoughnessMap", skyTolerance: 0.04, material: render.Material{
			BaseColor: dim, Roughness: 1, Specular: noGloss, Sheen: &render.Sheen{
				Color: tan, ColorMap: oneTexel(200, 250, 170, 40), Roughness: 0.9, RoughnessMap: oneTexel(20, 240, 70, 150),
			},
		}},
		{name: "under sheen", inputs: "Sheen", material: render.Material{BaseColor: tan, Roughness: 0.6, Sheen: &render.Sheen{Color: blue, Roughness: 0.7}}},
		{name: "anisotropy", inputs: "Anisotropy.Strength Anisotropy.Rotation Anisotropy.Map", material: render.Material{
			BaseColor: tan, Metallic: 1, Roughness: 0.35, Anisotropy: &render.Anisotropy{Strength: 0.7, Rotation: 0.6, Map: oneTexel(200, 230, 180, 60)},
		}},
		{
			name: "iridescence", inputs: "Iridescence.Strength Iridescence.StrengthMap Iridescence.IOR Iridescence.Thickness Iridescence.MinThickness Iridescence.ThicknessMap",
			material: render.Material{BaseColor: dim, Roughness: 0.5, Iridescence: &render.Iridescence{
				Strength: 0.8, StrengthMap: oneTexel(190, 40, 90, 250), IOR: 1.9, Thickness: 500, MinThickness: 200, ThicknessMap: oneTexel(20, 130, 240, 200),
			}},
		},
		{name: "iridescent metal", inputs: "Iridescence BaseColor", material: render.Material{
			BaseColor: render.RGB(0.7, 0.3, 0.03), Metallic: 1, Roughness: 0.5, Iridescence: &render.Iridescence{Strength: 1, IOR: 1.6, Thickness: 300},
		}},
		{name: "iridescent glass", inputs: "Iridescence Transmission Specular", material: render.Material{
			BaseColor: tan, Roughness: 0.5, Specular: &render.Specular{Strength: 0.8, Color: render.RGB(6, 3, 1)},
			Transmission: &render.Transmission{Strength: 1}, Iridescence: &render.Iridescence{Strength: 1, Thickness: 350},
		}},
		{name: "thin wall", inputs: "Transmission.Strength Transmission.StrengthMap BaseColor Roughness", material: render.Material{
			BaseColor: tan, Roughness: 0.5, Transmission: &render.Transmission{Strength: 0.8, StrengthMap: oneTexel(190, 40, 90, 250)},
		}},
		{
			name: "volume", inputs: "Transmission.Thickness Transmission.ThicknessMap Transmission.AttenuationColor Transmission.AttenuationDistance IOR",
			material: render.Material{BaseColor: white, Roughness: 0.4, IOR: 2.2, Transmission: &render.Transmission{
				Strength: 1, Thickness: 0.6, ThicknessMap: oneTexel(30, 150, 240, 80), AttenuationColor: tan, AttenuationDistance: 0.3,
			}},
		},
		{
			name: "diffuse transmission", inputs: "DiffuseTransmission.Strength DiffuseTransmission.StrengthMap DiffuseTransmission.Color DiffuseTransmission.ColorMap BaseColor Metallic",
			material: render.Material{BaseColor: tan, Metallic: 0.2, Roughness: 0.5, DiffuseTransmission: &render.DiffuseTransmission{
				Strength: 0.8, StrengthMap: oneTexel(30, 70, 250, 160), Color: render.RGB(0.5, 0.9, 0.7), ColorMap: oneTexel(220, 170, 240, 60),
			}},
		},
		{name: "wax", inputs: "Transmission.Thickness Transmission.AttenuationColor Transmission.Strength", material: render.Material{
			BaseColor: tan, Roughness: 0.5, DiffuseTransmission: &render.DiffuseTransmission{Strength: 0.7, Color: white},
			Transmission: &render.Transmission{Thickness: 0.4, AttenuationColor: tan, AttenuationDistance: 0.3},
		}},
		{name: "milky glass", inputs: "DiffuseTransmission Transmission", material: render.Material{
			BaseColor: tan, Roughness: 0.5, DiffuseTransmission: &render.DiffuseTransmission{Strength: 0.7, Color: white}, Transmission: &render.Transmission{Strength: 0.4},
		}},
	}
}

// withoutInput returns a copy of m in which a field, such as "Sheen.Color", is switched off: a
// factor is 1, and anything else is its zero value.
func withoutInput(m render.Material, path string) *render.Material {
	field := reflect.ValueOf(&m).Elem()
	for name := range strings.SplitSeq(path, ".") {
		if field.Kind() == reflect.Pointer {
			layer := reflect.New(field.Type().Elem())
			layer.Elem().Set(field.Elem())
			field.Set(layer)
			field = layer.Elem()
		}
		field = field.FieldByName(name)
	}
	switch field.Interface().(type) {
	case render.Color:
		field.Set(reflect.ValueOf(white))
	case float32:
		off, ok := map[string]float64{"IOR": 1.5, "Metallic": 0, "SpecularGlossiness.Glossiness": 0.01, "Anisotropy.Rotation": 0}[path]
		if !ok {
			off = 1
		}
		field.SetFloat(off)
	default:
		field.SetZero()
	}
	return &m
}

var slopedEnvironment = sync.OnceValues(func() (*render.Environment, error) {
	const width, height = 256, 128
	var rgb []float32
	for i := range width * height {
		sinU, cosU := math.Sincos(2 * math.Pi * ((float64(i%width)+0.5)/width - 0.5))
		sinV, cosV := math.Sincos(math.Pi * (float64(i/width) + 0.5) / height)
		c := slopedSky(triple{sinV * cosU, cosV, sinV * sinU}).vec3()
		rgb = append(rgb, c.X, c.Y, c.Z)
	}
	return render.NewEnvironment(context.Background(), width, height, rgb)
})

// A sitting is where a wall is seen from, and where its light comes from. Without a light, the
// sloped sky shines.
type sitting struct{ view, light triple }

func (s sitting) want(m *render.Material) triple {
	if s.light == (triple{}) {
		return specSurfaceOf(m).underSlopedSky(s.view.unit())
	}
	return specSurfaceOf(m).underLight(s.view.unit(), s.light.unit())
}

func (s sitting) frame(t *testing.T, m *render.Material) *render.Frame {
	t.Helper()
	eye := s.view.unit().scaled(5).vec3()
	view := render.View{Eye: eye, Rotation: math3d.LookRotation(eye.Neg(), v3(0, 1, 0)), OrthoHeight: 0.1, Far: 10}
	f := frame(view, rectangle(m, -1, -1, 1, 1, 0))
	if s.light != (triple{}) {
		f.Environment, f.Lights = evenSky(t, 0), []render.PlacedLight{sun(s.light.vec3().Neg(), 1)}
		return f
	}
	var err error
	if f.Environment, err = slopedEnvironment(); err != nil {
		t.Fatal(err)
	}
	return f
}

// check draws m twice: through a shader, which sees the light in floats, and as it is.
func (s sitting) check(t *testing.T, what string, m *render.Material, want triple, tolerance float64) {
	t.Helper()
	var got triple
	shaded := *m
	shaded.Shader = render.ShaderFunc(func(b *render.Batch) {
		b.Light()
		got = tripleOf(b.Pixels[0].Color)
	})
	o := plain
	o.Background = render.Sky
	draw(t, o, s.frame(t, &shaded), 1, 1)
	if !(relativeError(got, want) <= tolerance) {
		t.Errorf("%s, %v: got %.5f, want %.5f", what, s, got, want)
	}

	o.Exposure = float32(0.8 / max(want.greatest(), 1e-3))
	exposed := got.scaled(float64(o.Exposure))
	if pixel, want := draw(t, o, s.frame(t, m), 1, 1).NRGBAAt(0, 0), encoded(exposed[0], exposed[1], exposed[2], 1); distance(pixel, want) > 1 {
		t.Errorf("%s, %v: the pixel is %v without a shader, want %v", what, s, pixel, want)
	}
}

func relativeError(got, want triple) float64 {
	return got.minus(want).each(math.Abs).greatest() / max(want.greatest(), 1e-3)
}

// checkLayer holds a material to the specification, whole and with each input switched off. So that
// no input can be ignored unnoticed, each must move the right result by more than the tolerance.
func checkLayer(t *testing.T, c layerCase, sittings []sitting, tolerance float64, inputsShow bool) {
	t.Helper()
	var whole []triple
	for i, s := range sittings {
		whole = append(whole, s.want(&c.material))
		s.check(t, "whole", &c.material, whole[i], tolerance)
	}
	for input := range strings.FieldsSeq(c.inputs) {
		m, effect := withoutInput(c.material, input), 0.0
		for i, s := range sittings {
			want := s.want(m)
			s.check(t, "without "+input, m, want, tolerance)
			effect = max(effect, relativeError(want, whole[i]))
		}
		if inputsShow && effect < 2*tolerance {
			t.Errorf("%s changes the right result by %.3f, and the tolerance is %v", input, effect, tolerance)
		}
	}
}

func TestLayersUnderDirectLight(t *testing.T) {
	for _, c := range layerCases() {
		t.Run(c.name, func(t *testing.T) {
			sittings := []sitting{
				{triple{0.2, 0.1, 1}, triple{-0.3, 0.3, 1}}, {triple{1, -0.6, 1}, triple{-0.8, 0.9, 1}},
				{triple{-1, 2.5, 1}, triple{2, -2, 1}}, {triple{2, 1, 1}, triple{1, 2, 1}},
			}
			if c.material.Transmission != nil || c.material.DiffuseTransmission != nil { // from behind, and from straight behind
				sittings = append(sittings, sitting{triple{0.5, 0.2, 1}, triple{-0.3, 0.1, -1}}, sitting{triple{0, 0, 1}, triple{0, 0, -1}})
			}
			checkLayer(t, c, sittings, 0.005, !c.skyOnly)
		})
	}
}

func TestLayersUnderEnvironmentLight(t *testing.T) {
	for _, c := range layerCases() {
		t.Run(c.name, func(t *testing.T) {
			checkLayer(t, c, []sitting{{view: triple{0.2, 0.1, 1}}, {view: triple{1, -0.6, 1}}, {view: triple{-1, 2.5, 1}}}, cmp.Or(c.skyTolerance, 0.015), true)
		})
	}
}

// The split sum is itself an approximation. This holds it to the integral that it stands for, on
// surfaces that lose little light to a second bounce.
func TestEnvironmentLightIsNearTheIntegral(t *testing.T) {
	for _, metallic := range []float32{0, 1} {
		for _, nv := range []float64{0.95, 0.7} {
			m := &render.Material{BaseColor: render.RGB(0.8, 0.6, 0.4), Metallic: metallic, Roughness: 0.35}
			surface, s := specSurfaceOf(m), sitting{view: viewAt(nv)}
			var want triple
			for k := range want {
				want[k] = overHemisphere(func(l triple) float64 {
					return surface.underLight(s.view, l)[k] * slopedSky(triple{l[0], 0, l[2]})[k]
				})
			}
			s.check(t, "integral", m, want, 0.04)
		}
	}
}
