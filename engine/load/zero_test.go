package load_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
)

// pictureOf returns a small picture of a scene, from +Z.
func pictureOf(t *testing.T, scene *engine.Scene) []byte {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, 24, 24))
	if err := new(engine.Renderer).Render(t.Context(), img, scene, engine.Camera{Position: math3d.V3(0.4, 0.4, 1.5)}); err != nil {
		t.Fatal(err)
	}
	return img.Pix
}

// levelsApart returns the greatest difference between two pictures.
func levelsApart(a, b []byte) (most byte) {
	for i := range a {
		most = max(most, max(a[i], b[i])-min(a[i], b[i]))
	}
	return most
}

func stripesPNG() []byte {
	img := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	for x, c := range []color.NRGBA{{250, 120, 200, 255}, {90, 250, 160, 255}, {160, 60, 250, 255}} {
		img.SetNRGBA(x, 0, c)
	}
	var out bytes.Buffer
	_ = png.Encode(&out, img) // memory has no write errors
	return out.Bytes()
}

// A file's zero must look like a tiny number, and not like the default that zero is to the renderer.
func TestZeroInAFileIsZero(t *testing.T) {
	const pbr, layer = "/materials/0/pbrMetallicRoughness/", "/materials/0/extensions/KHR_materials_"
	inLayer := func(name, members string) string {
		return `"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0.3,"baseColorFactor":[0.1,0.1,0.1,1]},` +
			`"extensions":{"KHR_materials_` + name + `":{` + members + `}}`
	}
	for _, c := range []struct{ pointer, kind, material, spot string }{ // # is the number, and @ a texture
		{pbr + "baseColorFactor", "VEC4", `"pbrMetallicRoughness":{"baseColorFactor":[#,#,#,#],"baseColorTexture":@}`, ""},
		{pbr + "roughnessFactor", "SCALAR", `"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":#,"metallicRoughnessTexture":@}`, ""},
		{pbr + "baseColorTexture/extensions/KHR_texture_transform/scale", "VEC2",
			`"pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[#,#]}}}}`, ""},
		{"/materials/0/emissiveFactor", "VEC3", `"emissiveFactor":[#,#,#],"emissiveTexture":@`, ""},
		{layer + "specular/specularFactor", "SCALAR", inLayer("specular", `"specularFactor":#,"specularTexture":@`), ""},
		{layer + "specular/specularColorFactor", "VEC3", inLayer("specular", `"specularColorFactor":[#,#,#]`), ""},
		{layer + "clearcoat/clearcoatFactor", "SCALAR", inLayer("clearcoat", `"clearcoatFactor":#,"clearcoatTexture":@`), ""},
		{layer + "clearcoat/clearcoatRoughnessFactor", "SCALAR", inLayer("clearcoat", `"clearcoatFactor":1,"clearcoatRoughnessFactor":#,"clearcoatRoughnessTexture":@`), ""},
		{layer + "sheen/sheenRoughnessFactor", "SCALAR", inLayer("sheen", `"sheenColorFactor":[1,1,1],"sheenRoughnessFactor":#,"sheenRoughnessTexture":@`), ""},
		{layer + "anisotropy/anisotropyStrength", "SCALAR", inLayer("anisotropy", `"anisotropyStrength":#,"anisotropyTexture":@`), ""},
		{layer + "iridescence/iridescenceFactor", "SCALAR", inLayer("iridescence", `"iridescenceFactor":#,"iridescenceTexture":@`), ""},
		{layer + "iridescence/iridescenceThicknessMaximum", "SCALAR", inLayer("iridescence", `"iridescenceFactor":1,"iridescenceThicknessMaximum":#`), ""},
		{layer + "transmission/transmissionFactor", "SCALAR", inLayer("transmission", `"transmissionFactor":#,"transmissionTexture":@`), ""},
		{layer + "pbrSpecularGlossiness/glossinessFactor", "SCALAR", inLayer("pbrSpecularGlossiness", `"glossinessFactor":#,"specularGlossinessTexture":@`), ""},
		{"/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", "SCALAR", "", `"outerConeAngle":#`},
	} {
		picture := func(number string, toZero bool) []byte {
			body := strings.NewReplacer("#", number, "@", `{"index":0}`).Replace(`"materials":[{`+c.material+`}],"textures":[{"source":0}],
				"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot","spot":{`+c.spot+`}}]}},
				"meshes":[{"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0}]}],
				"nodes":[{"mesh":0},{"translation":[0.3,0.3,1],"extensions":{"KHR_lights_punctual":{"light":0}}}]`) +
				fmt.Sprintf(`,"images":[{"uri":%q}]`, dataURI("image/png", stripesPNG()))
			if toZero {
				body += fmt.Sprintf(`,"animations":[{"samplers":[{"input":2,"output":3}],"channels":[{"sampler":0,
					"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}]}]`, c.pointer)
			}
			scene := mustOpen(t, triangle().add("VEC2", []float32{0, 0, 1, 0, 0, 1}).add("SCALAR", []float32{0}).
				add(c.kind, make([]float32, 4), `"count":1`).glb(body))
			for _, clip := range scene.Animations {
				clip.Apply(0)
			}
			return pictureOf(t, scene)
		}
		tiny := picture("1e-7", false)
		if written, driven := levelsApart(picture("0", false), tiny), levelsApart(picture("1", true), tiny); max(written, driven) > 1 {
			t.Errorf("%s: a zero is %d levels off if written, and %d if a clip sets it", c.pointer, written, driven)
		}
	}
}

func TestZeroInAnMTLFileIsZero(t *testing.T) {
	for _, statements := range []string{"map_Kd -s # # a.png", "Kd # # #\nd #"} {
		picture := func(number string) []byte {
			scene, err := load.Options{FS: fstest.MapFS{
				"a.obj": {Data: []byte("mtllib a.mtl\nv 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nvt 0 0\nvt 1 0\nusemtl a\nf 1/1 2/2 3/1\nusemtl b\nl 1 2\n")},
				"a.mtl": {Data: []byte("newmtl b\nd 1\nnewmtl a\n" + strings.ReplaceAll(statements, "#", number))},
				"a.png": {Data: stripesPNG()},
			}}.File(t.Context(), "a.obj")
			if err != nil {
				t.Fatal(err)
			}
			wantEqual(t, "up", scene.Up, math3d.V3(0, 1, 0))
			return pictureOf(t, scene)
		}
		if off := levelsApart(picture("0"), picture("1e-7")); off > 1 {
			t.Errorf("%q: a zero is %d levels off", statements, off)
		}
	}
}
