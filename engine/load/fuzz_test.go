package load_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"strings"
	"testing"
	"unicode"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/engine/save"
	"github.com/facet/facet/render"
)

// tight keeps each run of a fuzzer short.
var tight = load.Options{Limits: load.Limits{MemoryBytes: 8 << 20, Triangles: 2000, Nodes: 200, TexturePixels: 1 << 14}}

func seeds(t testing.TB) [][]byte {
	const moves = `"node":0,"path":`
	return [][]byte{
		triangle().glb(textured(dataURI("image/webp", webp(t)))), triangle().glb(lit), dracoTorus(t), pointing("", "/materials/0/normalTexture/extensions/KHR_texture_transform/scale", 2, 3), triangle().glb(chain(3, 2)),
		withMaterial(everyLayer), withMaterial(glossy), instanced(), skinned("[0]"), compressed("KHR_meshopt_compression", 3),
		withMaterial(`"normalTexture":{"index":0,"extensions":{"KHR_texture_transform":{"offset":[1,2],"rotation":3,"scale":[4,5],"texCoord":2}}}`),
		animated("", moves+`"weights"`, `"output":6`), animated("", moves+`"rotation"`, `"output":5`),
		animated("", moves+`"translation"`, `"output":7,"interpolation":"CUBICSPLINE"`),
		triangle().add("SCALAR", []uint8{0, 1, 2, 1}).glb(`"cameras":[{"perspective":{"yfov":1,"znear":0.1}}],"nodes":[{"mesh":0},{"camera":0,"translation":[0,0,2]}],
			"meshes":[{"primitives":` + list(7, func(mode int) string {
			return `{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0},"indices":1,"mode":` + string(rune('0'+mode)) + `}`
		}) + `}]`),
		new(fixture).view([]uint8{1, 2}).view([]float32{1, 0, 0, 0, 1, 0}).accessor(
			`"type":"VEC3","count":3,"componentType":5126,"sparse":{"count":2,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":1}}`).glb(plain),
	}
}

// addChunks seeds a fuzzer with GLB files' JSON and binary chunks, apart, so that it can change
// their lengths.
func addChunks(f *testing.F) {
	for _, seed := range append(seeds(f), randomScan(3, 1).glb(`,"indices":0`)) {
		end := 20 + binary.LittleEndian.Uint32(seed[12:])
		f.Add(seed[20:end], seed[end+8:])
	}
}

// tryOpen returns nil if data does not load. If it does, its meshes must be valid.
func tryOpen(t *testing.T, data []byte) *engine.Scene {
	scene, err := tight.Bytes(t.Context(), "", data)
	if err != nil {
		if strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Fatalf("the error is not safe to print: %q", err)
		}
		return nil
	}
	for n := range scene.Root().All() {
		if n.Mesh() != nil {
			if err := n.Mesh().Validate(); err != nil {
				t.Fatal(err)
			}
		}
	}
	return scene
}

// look draws a scene, which must work whatever it holds, and picks in it.
func look(t testing.TB, scene *engine.Scene) {
	img := image.NewNRGBA(image.Rect(0, 0, 16, 12))
	cam := engine.Frame(scene)
	r := engine.Renderer{Options: render.Options{Samples: 1}}
	if err := r.Render(t.Context(), img, scene, cam); err != nil && cam.Position.IsFinite() {
		t.Fatal(err)
	}
	for _, c := range scene.Cameras() {
		_ = r.Render(t.Context(), img, scene, c) // a file's camera may make no sense
	}
	for x := range 8 {
		hit, ok := scene.Pick(cam.Ray(2*x, 6, img.Bounds()))
		if ok && hit.Triangle >= hit.Node.Mesh().Primitives[hit.Primitive].Len() {
			t.Fatalf("the pick names a triangle that does not exist: %+v", hit)
		}
	}
}

// FuzzBytes covers the choice of format, the GLB container and data URIs.
func FuzzBytes(f *testing.F) {
	for _, seed := range [][]byte{
		triangle().glb(plain), triangle().gltf(textured(dataURI("image/png", pngOf(red)))),
		[]byte(objText), []byte(stlText), []byte(plyText),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := bytes.Clone(data)
		if scene := tryOpen(t, data); scene != nil {
			look(t, scene)
		}
		if !bytes.Equal(data, before) {
			t.Fatal("the load changed its input")
		}
	})
}

func FuzzGLTF(f *testing.F) {
	addChunks(f)
	f.Fuzz(func(t *testing.T, text, bin []byte) { tryOpen(t, glb(chunk("JSON", text), chunk("BIN\x00", bin))) })
}

func FuzzLoadRenderPick(f *testing.F) {
	addChunks(f)
	f.Fuzz(func(t *testing.T, text, bin []byte) {
		scene := tryOpen(t, glb(chunk("JSON", text), chunk("BIN\x00", bin)))
		if scene == nil {
			return
		}
		look(t, scene)
		for _, clip := range scene.Animations[:min(len(scene.Animations), 2)] {
			clip.Apply(clip.Duration() / 3)
			look(t, scene)
		}
	})
}

// resaved returns what a scene is once it has been saved as GLB and loaded again.
func resaved(t testing.TB, scene *engine.Scene) *engine.Scene {
	t.Helper()
	var file bytes.Buffer
	if _, err := (save.Options{}).Write(t.Context(), &file, ".glb", scene); err != nil {
		t.Fatal(err)
	}
	again, err := open(t, file.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	return again
}

// FuzzSave holds that whatever loads can be saved, and then loads again.
func FuzzSave(f *testing.F) {
	addChunks(f)
	f.Fuzz(func(t *testing.T, text, bin []byte) {
		if scene := tryOpen(t, glb(chunk("JSON", text), chunk("BIN\x00", bin))); scene != nil {
			resaved(t, scene)
		}
	})
}

func TestSeedsLoad(t *testing.T) {
	for i, seed := range seeds(t) {
		if scene := tryOpen(t, seed); scene == nil || scene.Counts().Triangles == 0 {
			t.Errorf("seed %d gives the fuzzers no triangle to start from", i)
		}
	}
}

// Fuzzing found that the near distance of so small a model rounded to zero.
func TestModelsOfAnySizeAreDrawn(t *testing.T) {
	for _, size := range []float32{1e-45, 2.7e-43, 1e-38, 1e-30, 1e-20, 1e20, 1e37, 3e38} {
		look(t, mustOpen(t, new(fixture).add("VEC3", []float32{0, 0, 0, size, 0, 0, 0, size, 0}).glb(plain)))
	}
}
