package load_test

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// withMaterial returns a triangle with three sets of UVs. Texture i shows a pixel whose red is i.
func withMaterial(material string, more ...string) []byte {
	f := triangle().add("VEC2", []float32{5: 0}).add("VEC2", []float32{0: 1, 5: 0}).add("VEC2", []float32{0: 2, 5: 0})
	var textures, images []string
	for i := range 16 {
		textures = append(textures, fmt.Sprintf(`{"source":%d}`, i))
		images = append(images, fmt.Sprintf(`{"bufferView":%d}`, len(f.views)))
		f.view(pngOf(color.NRGBA{R: uint8(i), A: 255}))
	}
	return f.glb(primitive(`"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":2,"TEXCOORD_2":3},"material":0`) +
		fmt.Sprintf(`,"materials":[{%s}],"textures":[%s],"images":[%s]`, material, strings.Join(textures, ","), strings.Join(images, ",")) +
		strings.Join(more, ""))
}

func materialOf(t *testing.T, data []byte, warnings ...string) *render.Material {
	t.Helper()
	return firstPrimitive(t, mustOpen(t, data, warnings...)).Material
}

func TestDefaultMaterial(t *testing.T) {
	want := &render.Material{BaseColor: render.RGB(1, 1, 1), Emissive: render.RGB(0, 0, 0), Metallic: 1, Roughness: 1, AlphaCutoff: 0.5}
	none := *want
	none.Placeholder = true
	wantEqual(t, "none", materialOf(t, triangle().glb(plain)), &none)
	wantEqual(t, "empty", materialOf(t, withMaterial(``)), want)
	wantEqual(t, "layers that do nothing", materialOf(t, withMaterial(`"emissiveTexture":{"index":1},"extensions":{
		"KHR_materials_specular":{},"KHR_materials_clearcoat":{},"KHR_materials_sheen":{},"KHR_materials_anisotropy":{},
		"KHR_materials_transmission":{},"KHR_materials_volume":{"thicknessFactor":1}}`)), want)
}

const everyLayer = `"name":"all","doubleSided":true,"alphaMode":"MASK","alphaCutoff":0.25,
	"pbrMetallicRoughness":{"baseColorFactor":[0.1,0.2,0.3,0.4],"metallicFactor":0,"roughnessFactor":0.5,
		"baseColorTexture":{"index":0},"metallicRoughnessTexture":{"index":1}},
	"normalTexture":{"index":2,"scale":-2},"occlusionTexture":{"index":3,"strength":0.6},
	"emissiveFactor":[1,0.5,0],"emissiveTexture":{"index":4},"extensions":{
	"KHR_materials_emissive_strength":{"emissiveStrength":8},"KHR_materials_ior":{"ior":1.33},
	"KHR_materials_specular":{"specularFactor":0.7,"specularColorFactor":[2,1,0],"specularTexture":{"index":5},"specularColorTexture":{"index":6}},
	"KHR_materials_clearcoat":{"clearcoatFactor":0.8,"clearcoatRoughnessFactor":0.9,
		"clearcoatTexture":{"index":7},"clearcoatRoughnessTexture":{"index":8},"clearcoatNormalTexture":{"index":9,"scale":3}},
	"KHR_materials_sheen":{"sheenColorFactor":[0,1,0],"sheenRoughnessFactor":0.15,"sheenColorTexture":{"index":10},"sheenRoughnessTexture":{"index":11}},
	"KHR_materials_anisotropy":{"anisotropyStrength":0.35,"anisotropyRotation":2,"anisotropyTexture":{"index":12}},
	"KHR_materials_transmission":{"transmissionFactor":0.45,"transmissionTexture":{"index":13}},
	"KHR_materials_volume":{"thicknessFactor":3,"thicknessTexture":{"index":14},"attenuationDistance":4,"attenuationColor":[0,0,1]}}`

func TestEveryLayer(t *testing.T) {
	m := materialOf(t, withMaterial(everyLayer))
	for i, place := range []*render.Map{
		&m.BaseColorMap, &m.MetallicRoughnessMap, &m.NormalMap, &m.OcclusionMap, &m.EmissiveMap,
		&m.Specular.StrengthMap, &m.Specular.ColorMap, &m.Clearcoat.StrengthMap, &m.Clearcoat.RoughnessMap, &m.Clearcoat.NormalMap,
		&m.Sheen.ColorMap, &m.Sheen.RoughnessMap, &m.Anisotropy.Map, &m.Transmission.StrengthMap, &m.Transmission.ThicknessMap,
	} {
		wantEqual(t, "a map", shown(*place), color.NRGBA{R: uint8(i), A: 255})
		place.Texture = nil
	}
	wantEqual(t, "the factors", m, &render.Material{
		Name: "all", DoubleSided: true, AlphaMode: render.Mask, AlphaCutoff: 0.25,
		BaseColor: render.Color{R: 0.1, G: 0.2, B: 0.3, A: 0.4}, Roughness: 0.5, NormalScale: -2, OcclusionStrength: 0.6,
		Emissive: render.RGB(8, 4, 0), IOR: 1.33,
		Specular:     &render.Specular{Strength: 0.7, Color: render.RGB(2, 1, 0)},
		Clearcoat:    &render.Clearcoat{Strength: 0.8, Roughness: 0.9, NormalScale: 3},
		Sheen:        &render.Sheen{Color: render.RGB(0, 1, 0), Roughness: 0.15},
		Anisotropy:   &render.Anisotropy{Strength: 0.35, Rotation: 2},
		Transmission: &render.Transmission{Strength: 0.45, Thickness: 3, AttenuationDistance: 4, AttenuationColor: render.RGB(0, 0, 1)},
	})
}

func TestSpecularMapsNeedNoFactors(t *testing.T) {
	for _, name := range []string{"specularTexture", "specularColorTexture"} {
		s := materialOf(t, withMaterial(`"extensions":{"KHR_materials_specular":{"`+name+`":{"index":0}}}`)).Specular
		if s == nil || s.StrengthMap.Texture == nil && s.ColorMap.Texture == nil {
			t.Errorf("with only a %s, the layer is %v", name, s)
		}
	}
}

func TestIridescenceAndDispersion(t *testing.T) {
	m := materialOf(t, withMaterial(`"extensions":{"KHR_materials_iridescence":{"iridescenceFactor":0.5,"iridescenceIor":1.8,
		"iridescenceThicknessMinimum":600,"iridescenceThicknessMaximum":200,"iridescenceTexture":{"index":1},"iridescenceThicknessTexture":{"index":2}},
		"KHR_materials_transmission":{"transmissionFactor":1},"KHR_materials_dispersion":{"dispersion":2.5}}`))
	for i, place := range []*render.Map{&m.Iridescence.StrengthMap, &m.Iridescence.ThicknessMap} {
		wantEqual(t, "a map", shown(*place), color.NRGBA{R: uint8(i + 1), A: 255})
		place.Texture = nil
	}
	wantEqual(t, "the film", m.Iridescence, &render.Iridescence{Strength: 0.5, IOR: 1.8, Thickness: 200, MinThickness: 600})
	wantEqual(t, "dispersion", m.Transmission.Dispersion, float32(2.5))

	m = materialOf(t, withMaterial(`"extensions":{"KHR_materials_iridescence":{"iridescenceFactor":1}}`))
	wantEqual(t, "the defaults", m.Iridescence, &render.Iridescence{Strength: 1, IOR: 1.3, Thickness: 400, MinThickness: 100})
}

// A zero field of a render.Material means its default, so the file's zeros need other words.
func TestZerosStayZeros(t *testing.T) {
	m := materialOf(t, withMaterial(`"alphaMode":"MASK","alphaCutoff":0,"normalTexture":{"index":1,"scale":0},
		"occlusionTexture":{"index":1,"strength":0},"extensions":{"KHR_materials_ior":{"ior":0}}`))
	if m.AlphaMode != render.Opaque || m.NormalMap.Texture != nil || m.OcclusionMap.Texture != nil || m.IOR < 1000 {
		t.Errorf("got %+v", m)
	}
}

const glossy = `"alphaMode":"BLEND","pbrMetallicRoughness":{"baseColorTexture":{"index":1}},"extensions":{"KHR_materials_pbrSpecularGlossiness":
	{"diffuseFactor":[1,0,0,0.5],"diffuseTexture":{"index":2},"specularFactor":[0,1,0.5],"glossinessFactor":0.25,"specularGlossinessTexture":{"index":3}}}`

func TestOtherModels(t *testing.T) {
	m := materialOf(t, withMaterial(glossy))
	s := m.SpecularGlossiness
	wantEqual(t, "specular-glossiness",
		[]any{m.AlphaMode, m.BaseColor, shown(m.BaseColorMap).R, s.Specular, s.Glossiness, shown(s.Map).R},
		[]any{render.Blend, render.Color{R: 1, A: 0.5}, uint8(2), render.RGB(0, 1, 0.5), float32(0.25), uint8(3)})

	m = materialOf(t, withMaterial(`"pbrMetallicRoughness":{"baseColorTexture":{"index":1}},"normalTexture":{"index":2},"extensions":{"KHR_materials_unlit":{}}`))
	wantEqual(t, "unlit", []any{m.Unlit, shown(m.BaseColorMap).R, m.NormalMap}, []any{true, uint8(1), render.Map{}})
}

func TestUVSetsAndTransforms(t *testing.T) {
	p := firstPrimitive(t, mustOpen(t, withMaterial(`"normalTexture":{"index":0,"texCoord":1},"occlusionTexture":{"index":0,"texCoord":0,
		"extensions":{"KHR_texture_transform":{"offset":[1,2],"rotation":3,"texCoord":2}}}`)))
	normal, occlusion := p.Material.NormalMap, p.Material.OcclusionMap
	wantEqual(t, "the sets", []float32{p.UVs[normal.UVSet][0].X, p.UVs[occlusion.UVSet][0].X}, []float32{1, 2})
	wantEqual(t, "the transforms", []*render.UVTransform{normal.Transform, occlusion.Transform},
		[]*render.UVTransform{nil, {Offset: math3d.V2(1, 2), Rotation: 3, Scale: math3d.V2(1, 1)}})
	wantEqual(t, "one texture", normal.Texture == occlusion.Texture, true)

	mustOpen(t, withMaterial(`"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},
		"normalTexture":{"index":0,"texCoord":1},"occlusionTexture":{"index":0,"texCoord":2}`), "more than two sets")
}

func TestSamplers(t *testing.T) {
	const linear, nearest, none = render.Linear, render.Nearest, render.NoMipmaps
	for sampler, want := range map[string][]any{
		``:                                  {render.Repeat, render.Repeat, linear, linear, linear},
		`"wrapS":33071,"wrapT":33648`:       {render.Clamp, render.Mirror, linear, linear, linear},
		`"magFilter":9728,"minFilter":9728`: {render.Repeat, render.Repeat, nearest, nearest, none},
		`"magFilter":9729,"minFilter":9729`: {render.Repeat, render.Repeat, linear, linear, none},
		`"minFilter":9984`:                  {render.Repeat, render.Repeat, linear, nearest, nearest},
		`"minFilter":9985`:                  {render.Repeat, render.Repeat, linear, linear, nearest},
		`"minFilter":9986`:                  {render.Repeat, render.Repeat, linear, nearest, linear},
		`"minFilter":9987`:                  {render.Repeat, render.Repeat, linear, linear, linear},
	} {
		x := materialOf(t, withMaterial(`"normalTexture":{"index":0}`, `,"textures":[{"source":0,"sampler":0}],"samplers":[{`+sampler+`}]`)).NormalMap.Texture
		wantEqual(t, sampler, []any{x.WrapU, x.WrapV, x.MagFilter, x.MinFilter, x.MipFilter}, want)
	}
}

func TestTransparentTexelsKeepTheirColor(t *testing.T) {
	want := color.NRGBA{R: 200, G: 100}
	wantEqual(t, "texel", shown(materialOf(t, triangle().gltf(textured(dataURI("image/png", pngOf(want))))).BaseColorMap), want)
}

// Two decoders share the kinds of JPEG file. Each sample has red rising by 6 for each column.
func TestCommonAndRareJPEGs(t *testing.T) {
	for _, name := range []string{"baseline-1x1", "progressive-2x2", "rare-rgb", "rare-chroma"} {
		data, err := os.ReadFile("internal/jpeg/testdata/" + name + ".jpg")
		if err != nil {
			t.Fatal(err)
		}
		img := materialOf(t, triangle().gltf(textured(dataURI("image/jpeg", data)))).BaseColorMap.Texture.Image
		if got := color.NRGBAModel.Convert(img.At(10, 10)).(color.NRGBA).R; img.Bounds().Dx() != 43 || got < 30 || got > 90 {
			t.Errorf("%s is %v, with red %d in column 10", name, img.Bounds(), got)
		}
	}
}

func TestImagesThatCannotBeHad(t *testing.T) {
	for uri, warning := range map[string]string{
		"gone.png":                                `"gone.png"`,
		"https://example.invalid/a.png":           "URL",
		"data:image/png;base64,!":                 "data URI",
		dataURI("image/png", []byte("not a PNG")): "not a PNG",
		dataURI("image/png", pngOf(red)[:45]):     "left out",
	} {
		wantEqual(t, uri, materialOf(t, triangle().gltf(textured(uri)), warning).BaseColorMap, render.Map{})
	}
}

// The file is lossy, and so of limited range. Its stripes are black, white and a flat normal, and
// cwebp -q 100 made it.
func webp(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/stripes.webp")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWebPHasFullRange(t *testing.T) {
	img := materialOf(t, triangle().gltf(textured(dataURI("image/webp", webp(t))))).BaseColorMap.Texture.Image
	for i, want := range []math3d.Vec3{{}, {X: 255, Y: 255, Z: 255}, {X: 128, Y: 128, Z: 255}} {
		c := color.NRGBAModel.Convert(img.At(16*i+8, 8)).(color.NRGBA)
		if got := math3d.V3(float32(c.R), float32(c.G), float32(c.B)); got.Sub(want).Len() > 2 {
			t.Errorf("stripe %d is %v, want %v", i, got, want)
		}
	}
}

func TestImageFallbacks(t *testing.T) {
	file := func(texture string, image []byte) []byte {
		return withMaterial(`"normalTexture":{"index":0}`, fmt.Sprintf(`,"textures":[{%s}],"images":[{"bufferView":5},{"bufferView":null,"uri":%q}]`,
			texture, dataURI("image/webp", image)))
	}
	const newer, basis = `"extensions":{"EXT_texture_webp":{"source":1}}`, `"extensions":{"KHR_texture_basisu":{"source":1}}`
	wantEqual(t, "WebP first", materialOf(t, file(`"source":0,`+newer, webp(t))).NormalMap.Texture.Image.Bounds().Dx(), 48)
	wantEqual(t, "WebP alone", materialOf(t, file(`"source":null,`+newer, webp(t))).NormalMap.Texture.Image.Bounds().Dx(), 48)
	wantEqual(t, "broken WebP", shown(materialOf(t, file(`"source":0,`+newer, nil), "image 1").NormalMap).R, 1)
	wantEqual(t, "broken KTX2", shown(materialOf(t, file(`"source":0,`+basis, nil), "image 1").NormalMap).R, 1)
	ktx2, err := os.ReadFile("internal/ktx2/testdata/uastc.ktx2")
	wantEqual(t, "the fixture", err, nil)
	for _, core := range []string{`"source":0,`, `"source":null,`} {
		width := materialOf(t, file(core+basis, ktx2)).NormalMap.Texture.Image.Bounds().Dx()
		wantEqual(t, "KTX2 with "+core, width, int(ktx2[20])) // the width in its header
	}
}

func TestOneWarningForEachFeature(t *testing.T) {
	mustOpen(t, withMaterial(`"extensions":{"KHR_materials_subsurface":{},"ACME_undeclared":{}},"extras":{"extensions":{"none":[null]}}`,
		`,"extensionsUsed":["KHR_materials_subsurface","KHR_materials_unlit","KHR_xmp_json_ld"]`),
		"KHR_materials_subsurface", "ACME_undeclared")
}
