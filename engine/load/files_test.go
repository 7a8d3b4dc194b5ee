package load_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	// A program may import this, which changes how the gltf package decodes the extension.
	_ "github.com/qmuntal/gltf/ext/lightspunctual"
	"golang.org/x/text/encoding/unicode"

	"github.com/facet/facet/engine/load"
)

const (
	objText = "# a comment\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	stlText = "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n"
	plyText = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"
)

func TestFormatsByNameOrContent(t *testing.T) {
	binarySTL, _ := binary.Append(append([]byte("{ any header"), make([]byte, 68)...), binary.LittleEndian, struct {
		count   uint32
		numbers [12]float32
		spare   uint16
	}{1, [12]float32{6: 1, 10: 1}, 0})
	wide := func(text string) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
		return data
	}
	for name, data := range map[string][]byte{
		"wide.obj": wide(objText), "wide.stl": wide(stlText), "wide.ply": wide(plyText), "wide.gltf": wide(string(triangle().gltf(plain))),
		"a.GLTF": triangle().gltf(plain), "a.glb": triangle().glb(plain), "misnamed.gltf": triangle().glb(plain),
		"a.Obj": []byte(objText), "a.STL": []byte(stlText), "b.stl": binarySTL, "a.ply": []byte(plyText),
	} {
		for _, as := range []string{name, "", "upload.tmp"} {
			scene, err := load.Options{}.Bytes(t.Context(), as, data)
			if err != nil {
				t.Fatal(name, err)
			}
			wantEqual(t, name, firstPrimitive(t, scene).Positions, corners)
		}
	}
	for text, cause := range map[string]string{
		"": "empty", "plain words": "not a glTF, GLB, OBJ, STL, PLY, 3MF, SOG or SPZ", "version https://git-lfs.github.com/spec/v1\n": "Git LFS",
		"\n<!DOCTYPE html>\n<html lang=\"en\">": "web page",
	} {
		_, err := load.Options{}.Bytes(t.Context(), "a.bin", []byte(text))
		wantError(t, err, "a.bin: ", cause)
	}
}

func TestForeignFormatsAreRefusedByName(t *testing.T) {
	for _, c := range []struct{ name, head, format, way string }{
		{"a.FBX", "Kaydara FBX Binary  \x00\x1a\x00", "an FBX", "assimp"},
		{"a.fbx", "; FBX 7.4.0 project file\n", "an FBX", "assimp"},
		{"a.dae", "<?xml version=\"1.0\"?>\n<COLLADA xmlns=", "a Collada", "assimp"},
		{"a.usda", "#usda 1.0\n", "a USD", "Blender"},
		{"a.usdc", "PXR-USDC\x00\x08", "a USD", "Blender"},
		{"a.usdz", "PK\x03\x04" + strings.Repeat("\x00\xfe", 13) + "scene.usdc", "a USD", "Blender"},
		{"a.stp", "ISO-10303-21;\nHEADER;", "a STEP", "FreeCAD"},
	} {
		for _, file := range [][2]string{{c.name, c.head}, {c.name, "?"}, {"upload", c.head}, {"misnamed.obj", c.head}} {
			_, err := load.Options{}.Bytes(t.Context(), file[0], []byte(file[1]))
			wantError(t, err, c.format, c.way)
		}
	}
	// A name alone refuses nothing that can be read.
	if _, err := (load.Options{}).Bytes(t.Context(), "a.fbx", []byte(objText)); err != nil {
		t.Error(err)
	}
}

func TestExportersHabits(t *testing.T) {
	f := triangle()
	text, noURI := f.gltf(plain), bytes.Replace(f.json("", plain), []byte(`"uri":"",`), nil, 1)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	wrongLength := f.glb(plain)
	wrongLength[8] -= 4
	for name, data := range map[string][]byte{
		"BOM":               slices.Concat([]byte("\ufeff"), text),
		"UTF-16":            utf16,
		"CRLF and tabs":     bytes.ReplaceAll(text, []byte(","+`"`), []byte("\t,\r\n\t"+`"`)),
		"bytes after JSON":  slices.Concat(text, []byte("\x00\x1a")),
		"gltf-buffer":       f.json(dataURI("application/gltf-buffer", f.bin), plain),
		"escaped slashes":   bytes.ReplaceAll(text, []byte("/"), []byte(`\/`)),
		"percent escapes":   f.json("data:,"+strings.NewReplacer("\x00", "%00", "\x80", "%80").Replace(string(f.bin)), plain),
		"long padding":      glb(chunk("JSON", slices.Concat(noURI, bytes.Repeat([]byte(" "), 9000))), chunk("BIN\x00", f.bin)),
		"NUL padding":       glb(chunk("JSON", slices.Concat(noURI, make([]byte, 3))), chunk("BIN\x00", f.bin)),
		"other chunks":      glb(chunk("JSON", noURI), chunk("ACME", []byte("1234")), chunk("BIN\x00", f.bin), chunk("ACME", nil)),
		"bytes after GLB":   append(f.glb(plain), "rubbish at the end"...),
		"wrong GLB length":  wrongLength,
		"a later version":   bytes.Replace(text, []byte(`"2.0"`), []byte(`"2.1"`), 1),
		"null members":      f.gltf(plain + `,"materials":null,"extensions":null,"scene":null`),
		"NaN in the extras": f.gltf(plain + `,"extras":{"a":[NaN,null,{"b":"}"}]}`),
	} {
		t.Run(name, func(t *testing.T) {
			wantEqual(t, "positions", firstPrimitive(t, mustOpen(t, data)).Positions, corners)
		})
	}
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	f, floats := triangle(), make([]float32, 9)
	with := func(members string) []byte { return new(fixture).add("VEC3", floats, members).glb(plain) }
	sparse := func(indices any, component string) []byte {
		return new(fixture).view(indices).add("VEC3", floats,
			`"sparse":{"count":1,"indices":{"bufferView":0,"componentType":`+component+`},"values":{"bufferView":1}}`).glb(plain)
	}
	indexed := func(indices any) []byte {
		return triangle().add("SCALAR", indices).glb(primitive(`"attributes":{"POSITION":0},"indices":1`))
	}
	huge := glb(chunk("JSON", make([]byte, 80)))
	copy(huge[8:], "\xff\xff\xff\xff\xf0\xff\xff\xff")
	whole := f.glb(plain)
	for cause, data := range map[string][]byte{
		"neither a GLB":                          []byte("404: Not Found"),
		"cut short inside its JSON":              f.gltf(plain)[:200],
		"inside its GLB header":                  whole[:15],
		"claims 4294967280 bytes":                huge,
		"claims 36 bytes and has 30":             whole[:len(whole)-6],
		"no binary chunk":                        whole[:len(whole)-44],
		"first GLB chunk":                        glb(chunk("BIN\x00", f.bin)),
		"GLB version 1":                          slices.Concat([]byte("glTF\x01"), whole[5:]),
		"line 3: the JSON is broken":             f.gltf(plain + ",,"),
		`glTF version "1.0"`:                     []byte(`{"asset":{"version":"1.0"},"nodes":{"a":{}}}`),
		"npx gltf-pipeline":                      []byte(`{"meshes":{"a":{"primitives":[]}}}`),
		"from glTF 1.0":                          []byte(`{"asset":{"version":1},"meshes":{"a":{}}}`),
		`needs glTF version "2.1"`:               []byte(`{"asset":{"version":"2.1","minVersion":"2.1"}}`),
		`no "asset"`:                             []byte(`{"name":"package"}`),
		"requires the extension ACME_x":          f.glb(plain + `,"extensionsRequired":["ACME_x"]`),
		`"nodes" holds null`:                     f.glb(`"nodes":[null]`),
		`"children" holds null`:                  f.glb(`"nodes":[{"children":[null]}]`),
		"nodes.mesh cannot be":                   f.glb(`"nodes":[{"mesh":"a"}]`),
		"cycle":                                  f.glb(`"nodes":[{"children":[1]},{"children":[0]}]`),
		"scene 1 does not exist":                 f.glb(plain + `,"scene":1`),
		"node -1 does not exist":                 f.glb(`"scenes":[{"nodes":[-1]}]`),
		"mesh 0 does not exist":                  f.glb(oneNode),
		"camera 0 does not exist":                f.glb(`"nodes":[{"camera":0}]`),
		"light 0 does not exist":                 f.glb(`"nodes":[{"extensions":{"KHR_lights_punctual":{"light":0}}}]`),
		"accessor -1 does not exist":             f.glb(primitive(`"attributes":{"POSITION":-1}`)),
		"material 0 does not exist":              f.glb(primitive(`"attributes":{"POSITION":0},"material":0`)),
		"texture 16 does not exist":              withMaterial(`"normalTexture":{"index":16}`),
		"image -1 does not exist":                withMaterial(`"normalTexture":{"index":0}`, `,"textures":[{"source":-1}]`),
		"sampler 0 does not exist":               withMaterial(`"normalTexture":{"index":0}`, `,"textures":[{"source":0,"sampler":0}]`),
		"buffer view 1 does not exist":           with(`"bufferView":1`),
		"buffer 1 does not exist":                new(fixture).view(floats, `"buffer":1`).accessor(f.accessors[0][1 : len(f.accessors[0])-1]).glb(plain),
		"at offset -4 do not fit in buffer view": with(`"byteOffset":-4`),
		"4 elements at offset 0":                 with(`"count":4`),
		"cannot have -3 elements":                with(`"count":-3`),
		"unknown component type 5124":            with(`"componentType":5124`),
		"a VEC2, where a VEC3":                   with(`"type":"VEC2"`),
		"unknown mode 7":                         f.glb(primitive(`"attributes":{"POSITION":0},"mode":7`)),
		"sparse index 3 is past":                 sparse([]uint8{3}, "5121"),
		"cannot have component type 5120":        sparse([]int8{-1}, "5120"),
		"index 3 is past its 3 vertices":         indexed([]uint16{0, 1, 3}),
		"unsigned integers are needed":           indexed([]float32{0, 1, 2}),
		"NORMAL: accessor 1 has 1":               triangle().add("VEC3", floats[:3]).glb(primitive(`"attributes":{"POSITION":0,"NORMAL":1}`)),
		"uses joint 1, and skin 0 has":           bytes.Replace(skinned("[0,1]"), []byte("[2,3]"), []byte("[2]  "), 1),
		"2 inverse bind matrices for 3":          bytes.Replace(skinned("[0,1]"), []byte(`[2,3],"inverseBindMatrices":5}],"scenes":[{"nodes":[0,1]`), []byte(`[2,3,1],"inverseBindMatrices":5}],"scenes":[{"nodes":[0]`), 1),
		`"gone.bin": file does not exist`:        f.json("gone.bin", plain),
		"nothing is fetched":                     f.json("http://example.invalid/a.bin", plain),
		`the extension \x1b[2J`:                  f.glb(`"extensionsRequired":["\u001b[2J"]`),
	} {
		_, err := open(t, data)
		wantError(t, err, "model.gltf: ", cause)
	}
}

func TestFindingFiles(t *testing.T) {
	for uri, name := range map[string]string{
		"a.png":                  "models/a.png",
		"sub/../a.png":           "models/a.png",
		"../a.png":               "a.png",
		"a%20b.png":              "models/a b.png",
		"a%20c.png":              "models/a%20c.png",
		"100%.png":               "models/100%.png",
		`.\Maps\A.PNG`:           "models/maps/a.png",
		"caf\u00e9.png":          "models/cafe\u0301.png",
		`C:\Users\me\maps\a.png`: "models/maps/a.png",
		"file:///home/me/a.png":  "models/a.png",
		"/home/me/elsewhere.png": "models/Textures/elsewhere.png",
	} {
		files := fstest.MapFS{
			"models/m.gltf": {Data: triangle().json("sub/../m.bin", textured(uri))},
			"models/m.bin":  {Data: triangle().bin},
			name:            {Data: pngOf(red)},
		}
		scene, err := load.Options{FS: files}.File(t.Context(), "models/m.gltf")
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, uri, shown(firstPrimitive(t, scene).Material.BaseColorMap), red)
	}
}

func write(t testing.TB, name string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

// plainFS hides all that a file system can do but open files.
type plainFS struct{ fs.FS }

func TestNothingIsReadOutsideTheRoot(t *testing.T) {
	dir := t.TempDir()
	root, outside := filepath.Join(dir, "root"), filepath.Join(dir, "outside.png")
	write(t, outside, pngOf(red))
	write(t, filepath.Join(root, "sub", "inside.png"), pngOf(blue))
	for link, target := range map[string]string{
		"root/out.png": "../outside.png", "root/absolute.png": outside, "root/up": "..",
		"root/in.png": "sub/inside.png", "root/loop.png": "loop.png", "alias": "root",
	} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("this system makes no symbolic links:", err)
		}
	}
	model := filepath.Join(root, "m.gltf")
	confined := []struct {
		options load.Options
		name    string
	}{
		{load.Options{}, model},
		{load.Options{Root: root}, model},
		{load.Options{Root: filepath.Join(dir, "alias")}, model},
		{load.Options{FS: os.DirFS(root)}, "m.gltf"},
		{load.Options{FS: plainFS{os.DirFS(root)}}, "m.gltf"},
	}
	for _, uri := range []string{"../outside.png", `..\outside.png`, "%2e%2e/outside.png", "sub/../../outside.png",
		outside, "file://" + filepath.ToSlash(outside), "out.png", "OUT.png", "absolute.png", "up/outside.png"} {
		write(t, model, triangle().gltf(textured(uri)))
		scene, err := load.Options{Root: dir}.File(t.Context(), model)
		if err != nil || shown(firstPrimitive(t, scene).Material.BaseColorMap) != red {
			t.Fatalf("a wider root does not let it follow %q: %v", uri, err)
		}
		for _, c := range confined {
			if scene, err = c.options.File(t.Context(), c.name); err != nil {
				t.Fatal(err)
			}
			wantEqual(t, uri, firstPrimitive(t, scene).Material.BaseColorMap.Texture, nil)
			wantWarnings(t, scene, "left out")
		}
		// Bytes have no folder at all.
		mustOpen(t, triangle().gltf(textured(uri)), "left out")
	}
	for _, c := range confined[:4] {
		write(t, model, triangle().gltf(textured("in.png")))
		scene, err := c.options.File(t.Context(), c.name)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "a link that stays inside", shown(firstPrimitive(t, scene).Material.BaseColorMap), blue)
		for uri, cause := range map[string]string{"loop.png": "loop.png", "out.png": "outside the folder", "sub": "not a regular file"} {
			write(t, model, triangle().json(uri, plain))
			_, err = c.options.File(t.Context(), c.name)
			wantError(t, err, cause)
		}
	}
	_, err := load.Options{Root: filepath.Join(root, "sub")}.File(t.Context(), model)
	wantError(t, err, "outside the folder")
	if _, err = load.File(filepath.Join(dir, "gone.glb")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

// countingFS counts how often files are opened.
type countingFS struct {
	fstest.MapFS
	opened chan string
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opened <- name
	return c.MapFS.Open(name)
}

func TestImagesAreDecodedOnceAndOnlyIfShown(t *testing.T) {
	files := countingFS{fstest.MapFS{"a.png": {Data: pngOf(red)}, "unused.png": {Data: pngOf(blue)}}, make(chan string, 99)}
	scene, err := load.Options{FS: files}.Bytes(t.Context(), "m.glb", triangle().glb(primitive(`"attributes":{"POSITION":0},"material":0`)+`,
		"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1},"emissiveTexture":{"index":2}},{"normalTexture":{"index":2}}],
		"textures":[{"source":0},{"source":1},{"source":2}],"images":[{"uri":"a.png"},{"uri":"./A.png"},{"uri":"unused.png"}]`))
	if err != nil {
		t.Fatal(err)
	}
	m := firstPrimitive(t, scene).Material
	wantEqual(t, "one image", m.NormalMap.Texture.Image == m.OcclusionMap.Texture.Image, true)
	close(files.opened)
	for name := range files.opened {
		wantEqual(t, "opened", name, "a.png")
	}
}

func TestEqualImagesShareTheirPixels(t *testing.T) {
	files := fstest.MapFS{"a.png": {Data: pngOf(red)}, "b.png": {Data: pngOf(blue)}}
	wantEqual(t, "sizes, which must not tell them apart", len(pngOf(red)), len(pngOf(blue)))
	scene, err := load.Options{FS: files}.Bytes(t.Context(), "m.glb", triangle().glb(primitive(`"attributes":{"POSITION":0},"material":0`)+`,
		"materials":[{"normalTexture":{"index":0},"occlusionTexture":{"index":1},"emissiveFactor":[1,1,1],"emissiveTexture":{"index":2}}],
		"textures":[{"source":0},{"source":1},{"source":2}],
		"images":[{"uri":"a.png"},{"uri":"b.png"},{"uri":"`+dataURI("image/png", pngOf(red))+`"}]`))
	if err != nil {
		t.Fatal(err)
	}
	m := firstPrimitive(t, scene).Material
	wantEqual(t, "one image", m.NormalMap.Texture.Image == m.EmissiveMap.Texture.Image, true)
	wantEqual(t, "colors", []any{shown(m.NormalMap), shown(m.OcclusionMap)}, []any{red, blue})
}

func TestEnvironment(t *testing.T) {
	files := fstest.MapFS{
		"sky.hdr": {Data: []byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81")},
		"a.png":   {Data: pngOf(red)},
	}
	if sky, err := (load.Options{FS: files}).Environment(t.Context(), "sky.hdr"); sky == nil || err != nil {
		t.Errorf("got %v, %v", sky, err)
	}
	_, err := load.Options{FS: files}.Environment(t.Context(), "a.png")
	wantError(t, err, "a.png: ", "Radiance")
	_, err = load.Options{FS: files, Limits: load.Limits{TexturePixels: 1}}.Environment(t.Context(), "sky.hdr")
	wantError(t, err, "Limits.TexturePixels")
}
