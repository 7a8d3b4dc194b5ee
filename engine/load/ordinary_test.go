package load_test

import (
	"encoding/binary"
	"fmt"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/facet/facet/math3d"
)

func TestUnreadValuesMayHoldAnything(t *testing.T) {
	for _, bounds := range []string{`"min":[null,null,null],"max":[null,null,null]`, `"min":[Infinity,NaN,0],"max":[-Infinity,1e999,0]`, `"min":null`} {
		f := new(fixture).add("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, bounds)
		wantEqual(t, bounds, mustOpen(t, f.glb(plain)).Bounds().Max, math3d.V3(1, 1, 0))
	}
	mustOpen(t, triangle().glb(plain+`,"extensionsRequired":["EXT_mesh_features"],"extensions":{"EXT_structural_metadata":{"noData":[null]}}`))
}

func TestEmptyAccessors(t *testing.T) {
	f := triangle().accessor(`"count":0,"bufferView":9,"componentType":5126,"type":"VEC2"`)
	for members, triangles := range map[string]int{
		`"attributes":{"POSITION":0,"TEXCOORD_0":1,"NORMAL":1,"JOINTS_0":1,"WEIGHTS_0":1},"targets":[{"POSITION":1}]`: 2,
		`"attributes":{"POSITION":0},"indices":1`:            1,
		`"attributes":{"POSITION":0},"indices":1,"mode":5`:   1,
		`"attributes":{"POSITION":1,"NORMAL":0},"indices":0`: 1,
	} {
		scene := mustOpen(t, f.glb(primitive(members+`},{"attributes":{"POSITION":0}`)+
			`,"animations":[{"samplers":[{"input":1,"output":0}],"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}]}]`))
		wantEqual(t, members, scene.Counts().Triangles, triangles)
		look(t, scene)
	}
}

func TestPrimitiveRestart(t *testing.T) {
	for mode, want := range map[int][]uint32{
		2: {0, 1, 1, 2, 2, 0, 3, 4, 4, 5, 5, 6, 6, 3},
		3: {0, 1, 1, 2, 3, 4, 4, 5, 5, 6},
		5: {0, 1, 2, 3, 4, 5, 4, 6, 5},
		6: {1, 2, 0, 4, 5, 3, 5, 6, 3},
	} {
		for _, indices := range []any{
			[]uint8{255, 0, 1, 2, 255, 255, 1, 255, 3, 4, 5, 6},
			[]uint16{0, 1, 2, math.MaxUint16, 3, 4, 5, 6, math.MaxUint16},
			[]uint32{0, 1, 2, math.MaxUint32, 3, 4, 5, 6},
		} {
			f := new(fixture).add("VEC3", make([]float32, 21)).add("SCALAR", indices)
			body := primitive(fmt.Sprintf(`"attributes":{"POSITION":0},"indices":1,"mode":%d`, mode))
			wantEqual(t, fmt.Sprint("mode ", mode), firstPrimitive(t, mustOpen(t, f.glb(body))).Indices, want)
		}
	}
	// With enough vertices, only the extension says that the greatest index is none.
	f := new(fixture).add("VEC3", make([]float32, 3*256)).add("SCALAR", []uint8{0, 1, 255, 2, 3})
	body := primitive(`"attributes":{"POSITION":0},"indices":1,"mode":3`)
	wantEqual(t, "without the extension", mustOpen(t, f.glb(body)).Counts().Lines, 4)
	wantEqual(t, "with it", mustOpen(t, f.glb(body+`,"extensionsRequired":["KHR_mesh_primitive_restart"]`)).Counts().Lines, 2)
}

func TestJSONThatIsNoModel(t *testing.T) {
	for _, text := range []string{
		`{}`, `{"asset":{}}`, `{"asset":{"generator":"a"},"nodes":[{"id":1}]}`,
		`{"version":2,"asset":{"generator":"a"},"count":3}`, `{"asset":{"version":"1.1"},"root":{}}`, `{"asset":{"version":"2.0"},"layers":[]}`,
	} {
		_, err := open(t, []byte(text))
		wantError(t, err, "not glTF")
	}
	mustOpen(t, []byte(`{"asset":{"version":"2.0"}}`))
	mustOpen(t, []byte(strings.Replace(string(triangle().gltf(plain)), `"version":"2.0"`, "", 1)))
}

func TestAVIFCostsAtMostItsTexture(t *testing.T) {
	file := func(own string) []byte {
		return triangle().glb(primitive(`"attributes":{"POSITION":0},"material":0`) + fmt.Sprintf(`,"extensionsRequired":["EXT_texture_avif"],
			"materials":[{"emissiveFactor":[1,1,1],"emissiveTexture":{"index":0}}],"textures":[{%s"extensions":{"EXT_texture_avif":{"source":0}}}],
			"images":[{"uri":%q},{"uri":%q}]`, own, dataURI("image/avif", []byte("\x00\x00\x00\x1cftypavif\x00\x00\x00\x00avifmif1miaf")), dataURI("image/png", pngOf(red))))
	}
	wantEqual(t, "triangles", mustOpen(t, file(""), "AVIF").Counts().Triangles, 1)
	wantEqual(t, "the fallback", shown(firstPrimitive(t, mustOpen(t, file(`"source":1,`))).Material.EmissiveMap), red)
}

// plainKTX2 returns an uncompressed file of one texel.
func plainKTX2(vulkanFormat uint32, texel ...byte) []byte {
	const descriptorAt, descriptorSize = 104, 28
	head, _ := binary.Append([]byte("\xabKTX 20\xbb\r\n\x1a\n"), binary.LittleEndian, []uint32{
		vulkanFormat, 1, 1, 1, 0, 0, 1, 1, 0, descriptorAt, descriptorSize, 0, 0, 0, 0, 0, 0,
		descriptorAt + descriptorSize, 0, uint32(len(texel)), 0, uint32(len(texel)), 0,
	})
	return slices.Concat(head, make([]byte, descriptorSize), texel)
}

// normalMapped returns a file of a bent sheet with a normal map. Accessor 3 holds two times, and 4 two angles.
func normalMapped(image []byte, transform, more string) []byte {
	return new(fixture).add("VEC3", []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, -0.3}).
		add("VEC3", []float32{0, 0, 1, 0, 0, 1, 0, 0, 1, 0.36, 0.48, 0.8}).add("VEC2", []float32{0, 1, 2, 1, 0, 0, 2, 0.2}).
		add("SCALAR", []float32{0, 1}).add("SCALAR", []float32{0, 2}).add("VEC2", []float32{1, 1, -1, 3}).
		glb(primitive(`"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"mode":5,"material":0`) + fmt.Sprintf(`,"textures":[{"source":0}],
			"materials":[{"normalTexture":{"index":0,"extensions":{"KHR_texture_transform":{%s}}}}],"images":[{"uri":%q}]%s`, transform, dataURI("", image), more))
}

func TestNormalMapsOfTwoChannels(t *testing.T) {
	want := pictureOf(t, mustOpen(t, normalMapped(pngOf(color.NRGBA{204, 77, 216, 255}), "", "")))
	for name, image := range map[string][]byte{
		"RG8": plainKTX2(16, 204, 77), "RG16": plainKTX2(77, 204, 204, 77, 77), "RGB8": plainKTX2(23, 204, 77, 216),
		"PNG": pngOf(color.NRGBA{204, 77, 0, 255}),
	} {
		if off := levelsApart(pictureOf(t, mustOpen(t, normalMapped(image, "", ""))), want); off > 2 {
			t.Errorf("%s is %d levels off", name, off)
		}
	}
}

func TestTangentsFollowAClip(t *testing.T) {
	image := pngOf(color.NRGBA{204, 77, 216, 255})
	for name, c := range map[string]struct {
		output     int
		start, end string
	}{"rotation": {4, "", `"rotation":2`}, "scale": {5, `"scale":[0,0]`, `"scale":[-1,3]`}} {
		scene := mustOpen(t, normalMapped(image, c.start, fmt.Sprintf(`,"animations":[{"samplers":[{"input":3,"output":%d}],"channels":[{"sampler":0,"target":{"path":"pointer",
			"extensions":{"KHR_animation_pointer":{"pointer":"/materials/0/normalTexture/extensions/KHR_texture_transform/%s"}}}}]}]`, c.output, name)))
		atRest := pictureOf(t, scene)
		scene.Animations[0].Apply(1)
		want := pictureOf(t, mustOpen(t, normalMapped(image, c.end, "")))
		if off := levelsApart(pictureOf(t, scene), want); off > 0 || levelsApart(atRest, want) < 20 {
			t.Errorf("%s: the clip's end is %d levels off, and its start %d", name, off, levelsApart(atRest, want))
		}
		scene.ResetPose()
		wantEqual(t, name+" at rest again", levelsApart(pictureOf(t, scene), atRest), 0)
	}
}

func TestDracoCloudsAndMissingCopies(t *testing.T) {
	for name, want := range map[string][2]int{"cloud-level6.drc": {150, 0}, "cloud-sequential.drc": {150, 0}, "sequential.drc": {0, 300}} {
		data, err := os.ReadFile("internal/draco/testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		counts := mustOpen(t, fmt.Appendf(nil, `{"asset":{"version":"2.0"},"buffers":[{"uri":%q,"byteLength":%d},{"uri":"gone.bin","byteLength":36}],
			"bufferViews":[{"buffer":0,"byteLength":%[2]d},{"buffer":1,"byteLength":36}],"accessors":[{"bufferView":1,"componentType":5126,"type":"VEC3","count":3}],%s}`,
			dataURI("", data), len(data), primitive(`"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0}}}`))).Counts()
		wantEqual(t, name, [2]int{counts.Points, counts.Triangles}, want)
	}
}

func TestInstancesHaveColors(t *testing.T) {
	f := triangle().add("VEC3", []float32{0, 0, 0, 2, 0, 0}).add("VEC3", []float32{1, 0, 1, 0, 1, 0})
	body := func(more string) string {
		return `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}` + more + `]}],"textures":[{"source":0}],
			"materials":[{"pbrMetallicRoughness":{"baseColorFactor":[1,1,0,1],"baseColorTexture":{"index":0}}}],
			"nodes":[{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1,"_COLOR_0":2}}}}],` +
			fmt.Sprintf(`"images":[{"uri":%q}]`, dataURI("", pngOf(color.NRGBA{0x80, 0x40, 0xff, 0xff})))
	}
	wantColors(t, "instances", mustOpen(t, f.glb(body(""))), map[[2]float32]string{{0.2, 0.2}: "800000", {2.2, 0.2}: "004000"})
	mixed := mustOpen(t, f.glb(body(`,{"attributes":{"POSITION":0},"mode":0}`)))
	wantColors(t, "several materials", mixed, map[[2]float32]string{{0.2, 0.2}: "800000", {2.2, 0.2}: "004000"})
}
