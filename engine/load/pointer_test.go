package load_test

import (
	"fmt"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// idleLayers is a material in which no layer or map has an effect until it is animated.
const idleLayers = `"alphaMode":"MASK","alphaCutoff":0,"pbrMetallicRoughness":{"baseColorTexture":{"index":0}},
	"normalTexture":{"index":0,"scale":0},"occlusionTexture":{"index":0,"strength":0},"emissiveTexture":{"index":0},"extensions":{
	"KHR_materials_emissive_strength":{"emissiveStrength":4},"KHR_materials_specular":{},"KHR_materials_sheen":{},"KHR_materials_anisotropy":{},
	"KHR_materials_clearcoat":{"clearcoatTexture":{"index":0}},"KHR_materials_iridescence":{},"KHR_materials_ior":{},"KHR_materials_dispersion":{},
	"KHR_materials_diffuse_transmission":{"diffuseTransmissionTexture":{"index":0},"diffuseTransmissionColorTexture":{"index":0}},
	"KHR_materials_transmission":{},"KHR_materials_volume":{"thicknessTexture":{"index":0}}}`

// pointing returns a file whose clip takes a property from zeros to the value in one second.
func pointing(material, pointer string, value ...float32) []byte {
	kind := [...]string{1: "SCALAR", "VEC2", "VEC3", "VEC4"}[len(value)]
	return triangle().add("SCALAR", []float32{0, 1}).add(kind, append(make([]float32, len(value)), value...)).glb(fmt.Sprintf(`
		"extensionsRequired":["KHR_animation_pointer"],"materials":[{%s},{}],"textures":[{"source":0}],"images":[{"uri":%q}],
		"meshes":[{"weights":[0.5,0.25],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{"POSITION":0}],"material":0}]}],
		"cameras":[{"perspective":{"yfov":1,"znear":0.1}},{"orthographic":{"xmag":4,"ymag":2,"znear":1,"zfar":9}}],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"spot"}]}},
		"nodes":[{"name":"n","mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}},{"camera":0},{"camera":0},{"camera":1}],
		"animations":[{"samplers":[{"input":1,"output":2}],"channels":[{"sampler":0,
			"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}}]}]`,
		material, dataURI("image/png", pngOf(red)), pointer))
}

// A pointerResult is the parts of the scene that pointing makes.
type pointerResult struct {
	m       *render.Material
	n       *engine.Node
	cameras []engine.Camera
}

func TestAnimationPointers(t *testing.T) {
	const (
		material, layer = "/materials/0/", "/materials/0/extensions/KHR_materials_"
		transform       = "/extensions/KHR_texture_transform/"
		light           = "/extensions/KHR_lights_punctual/lights/0/"
	)
	type r = pointerResult
	half, triple := []float32{0.5}, []float32{0.25, 0.5, 1}
	const h = float32(0.5)
	tint := render.RGB(0.25, 0.5, 1)
	for _, c := range []struct {
		pointer string
		value   []float32
		got     func(r) any
		want    any
	}{
		{material + "pbrMetallicRoughness/baseColorFactor", []float32{0.25, 0.5, 7, 0.5}, func(r r) any { return r.m.BaseColor }, render.Color{R: 0.25, G: 0.5, B: 1, A: 0.5}},
		{material + "pbrMetallicRoughness/metallicFactor", half, func(r r) any { return r.m.Metallic }, h},
		{material + "pbrMetallicRoughness/roughnessFactor", half, func(r r) any { return r.m.Roughness }, h},
		{material + "alphaCutoff", half, func(r r) any { return r.m.AlphaMode == render.Mask && r.m.AlphaCutoff == h }, true},
		{material + "normalTexture/scale", half, func(r r) any { return shown(r.m.NormalMap) == red && r.m.NormalScale == h }, true},
		{material + "normalTexture/scale", []float32{0}, func(r r) any { return r.m.NormalScale != 0 && max(r.m.NormalScale, -r.m.NormalScale) < 1e-6 }, true},
		{material + "occlusionTexture/strength", half, func(r r) any { return shown(r.m.OcclusionMap) == red && r.m.OcclusionStrength == h }, true},
		{material + "emissiveFactor", triple, func(r r) any { return []any{shown(r.m.EmissiveMap), r.m.Emissive} }, []any{red, render.RGB(1, 2, 4)}},
		{layer + "ior/ior", []float32{2}, func(r r) any { return r.m.IOR }, float32(2)},
		{layer + "specular/specularColorFactor", triple, func(r r) any { return r.m.Specular.Color }, tint},
		{layer + "sheen/sheenColorFactor", triple, func(r r) any { return r.m.Sheen.Color }, tint},
		{layer + "clearcoat/clearcoatFactor", half, func(r r) any { return r.m.Clearcoat.Strength }, h},
		{layer + "anisotropy/anisotropyRotation", []float32{-2}, func(r r) any { return r.m.Anisotropy.Rotation }, float32(-2)},
		{layer + "transmission/transmissionFactor", half, func(r r) any { return r.m.Transmission.Strength }, h},
		{layer + "diffuse_transmission/diffuseTransmissionFactor", half, func(r r) any {
			return []any{shown(r.m.DiffuseTransmission.StrengthMap), r.m.DiffuseTransmission.Strength}
		}, []any{red, h}},
		{layer + "diffuse_transmission/diffuseTransmissionColorFactor", triple, func(r r) any {
			return []any{shown(r.m.DiffuseTransmission.ColorMap), r.m.DiffuseTransmission.Color}
		}, []any{red, tint}},
		{layer + "iridescence/iridescenceFactor", half, func(r r) any { return r.m.Iridescence.Strength }, h},
		{layer + "dispersion/dispersion", half, func(r r) any { return r.m.Transmission.Dispersion }, h},
		{layer + "volume/thicknessFactor", half, func(r r) any { return shown(r.m.Transmission.ThicknessMap) == red && r.m.Transmission.Thickness == h }, true},
		{material + "normalTexture" + transform + "scale", []float32{2, 3}, func(r r) any { return r.m.NormalMap.Transform }, &render.UVTransform{Scale: math3d.V2(2, 3)}},
		{material + "pbrMetallicRoughness/baseColorTexture" + transform + "offset", []float32{2, -3}, func(r r) any { return r.m.BaseColorMap.Transform },
			&render.UVTransform{Offset: math3d.V2(2, -3), Scale: math3d.V2(1, 1)}},
		{layer + "clearcoat/clearcoatTexture" + transform + "rotation", half, func(r r) any { return r.m.Clearcoat.StrengthMap.Transform.Rotation }, h},
		{light + "color", triple, func(r r) any { return r.n.Light().Color }, tint},
		{light + "intensity", half, func(r r) any { return r.n.Light().Intensity }, h},
		{light + "spot/outerConeAngle", half, func(r r) any { return r.n.Light().OuterCone }, h},
		{"/cameras/0/perspective/yfov", half, func(r r) any { return []float32{r.cameras[0].FOV, r.cameras[1].FOV} }, []float32{h, h}},
		{"/cameras/1/orthographic/ymag", half, func(r r) any { return []float32{r.cameras[2].OrthoHeight, r.cameras[2].MinAspect} }, []float32{1, 8}},
		{"/cameras/0/perspective/yfov", []float32{0}, func(r r) any { return r.cameras[0].FOV > 0 && r.cameras[0].FOV < 1e-6 }, true},
		{"/cameras/1/orthographic/ymag", []float32{0}, func(r r) any { return r.cameras[2].OrthoHeight > 0 && r.cameras[2].OrthoHeight < 1e-6 }, true},
		{"/nodes/0/translation", triple, func(r r) any { return r.n.Position() }, math3d.V3(0.25, 0.5, 1)},
		{"/nodes/0/weights/1", []float32{2}, func(r r) any { return r.n.Weights() }, []float32{0.5, 2}},
		{"/meshes/0/weights/0", []float32{2}, func(r r) any { return r.n.Weights() }, []float32{2, 0.25}},
		{"/nodes/0/extensions/KHR_node_visibility/visible", []float32{0}, func(r r) any { return r.n.Hidden() }, true},
	} {
		loaded := mustOpen(t, pointing(idleLayers, c.pointer, c.value...))
		for _, file := range []*engine.Scene{loaded, resaved(t, loaded)} {
			scene := engine.NewScene()
			scene.Place(file).Animations[0].Apply(1)
			wantEqual(t, c.pointer, c.got(r{firstPrimitive(t, scene).Material, scene.Find("n"), scene.Cameras()}), c.want)
			look(t, scene)
		}
	}
}

func TestPointersInterpolateAndReset(t *testing.T) {
	scene := mustOpen(t, pointing(`"emissiveFactor":[1,0.5,0]`, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", 8))
	m := firstPrimitive(t, scene).Material
	scene.Animations[0].Apply(0.5)
	wantEqual(t, "halfway", m.Emissive, render.RGB(4, 2, 0))
	scene.ResetPose()
	wantEqual(t, "at rest", m.Emissive, render.RGB(1, 0.5, 0))
}

func TestPointersThatCannotBePlayed(t *testing.T) {
	for pointer, warnings := range map[string][]string{
		"/materials/1/alphaCutoff":                      nil, // the scene does not use it
		"/materials/-1/alphaCutoff":                     {"material -1 does not exist"},
		"/materials/0/doubleSided":                      {"no property"},
		"/materials/0/emissiveFactor":                   {"VEC3 is needed"},
		"/materials/0/extensions/KHR_materials_ior/ior": {"no property"}, // the object around it must be there
		"/nodes/0/weights/2":                            {"no property"},
		"/nodes/9/scale":                                {"node 9 does not exist"},
	} {
		wantEqual(t, pointer, len(mustOpen(t, pointing("", pointer, 1), warnings...).Animations[0].Channels), 0)
	}
}
