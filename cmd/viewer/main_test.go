package main

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	_ "image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/scenes"
)

// card is a red square of side 2 about the origin that faces +Z. Its clip takes it 2 along X in 1 s.
func card(name string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{
		-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0, // corners
		0, 1, 0, 0, 0, 2, 0, 0, // times and places
	})
	quoted, _ := json.Marshal(name)
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}, {"name": "Bare", "nodes": [1]}],
		"nodes": [{"name": %s, "mesh": 0}, {"name": "Far", "camera": 0, "translation": [0, 0, 9]}],
		"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
		"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}],
		"animations": [{"name": "Slide", "samplers": [{"input": 1, "output": 2}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
		"accessors": [
			{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
			{"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
			{"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 2, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 104}],
		"buffers": [{"byteLength": 104, "uri": "data:application/octet-stream;base64,%s"}]}`, quoted, base64.StdEncoding.EncodeToString(data))
}

// From here the picture is 4 units high at the card, which so fills its middle 20×20 pixels.
const facing = "card.gltf --size 60x40 --eye 0,0,2 --target 0,0,0 --fov 90 "

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("card.gltf", []byte(card("Card")), 0o600))
}

func viewer(ctx context.Context, line string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(ctx, strings.Fields(line), &out, &errs)
	return status, out.String(), errs.String()
}

// succeed runs a command line that must work without a word, and returns its output.
func succeed(t *testing.T, line string) string {
	t.Helper()
	status, stdout, stderr := viewer(t.Context(), line)
	if status != 0 || stderr != "" {
		t.Fatalf("viewer %s: status %d: %s", line, status, stderr)
	}
	return stdout
}

func decode(t *testing.T, data string) image.Image {
	t.Helper()
	picture, _, err := image.Decode(strings.NewReader(data))
	must(t, err)
	return picture
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	must(t, err)
	return string(data)
}

func pixel(picture image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(picture.At(x, y)).(color.NRGBA)
}

// covered returns the bounds of a picture's pixels that are more than half opaque.
func covered(picture image.Image) (r image.Rectangle) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if pixel(picture, x, y).A > 128 {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func TestFlagsPutTheModelWhereGeometrySays(t *testing.T) {
	inFolder(t)
	for line, want := range map[string]image.Rectangle{
		facing:                                        image.Rect(20, 10, 40, 30),
		facing + "--samples 16 --threads 1":           image.Rect(20, 10, 40, 30),
		facing + "--ortho":                            image.Rect(20, 10, 40, 30),
		facing + "--time 0.5":                         image.Rect(30, 10, 50, 30),
		facing + "--animation Slide --time 0.25":      image.Rect(25, 10, 45, 30),
		facing + "--time 0.5 --up x":                  image.Rect(20, 0, 40, 20),
		facing + "--clip 1,0,0,0 --clip 0,2,0,1":      image.Rect(30, 10, 40, 25),
		facing + "--scene Bare":                       {},
		"card.gltf --size 60x40 --camera Far":         image.Rect(26, 16, 34, 24), // 20 / (9 tan 0.5) = 4.07
		"card.gltf --size 60x40 --view back":          {},
		"card.gltf --size 40x60 --view front --ortho": image.Rect(6, 16, 34, 44), // its circle just fits
	} {
		if got := covered(decode(t, succeed(t, line+" --background transparent -q -o -"))); got != want {
			t.Errorf("%s: the card covers %v, want %v", line, got, want)
		}
	}
}

func TestFlagsColorThePicture(t *testing.T) {
	inFolder(t)
	picture := decode(t, succeed(t, facing+"--shading unlit --tonemap none --background #336699 -o -"))
	if card, back := pixel(picture, 30, 20), pixel(picture, 0, 0); card != (color.NRGBA{255, 0, 0, 255}) || back != (color.NRGBA{0x33, 0x66, 0x99, 255}) {
		t.Errorf("the card is %v on %v", card, back)
	}
	// An even light of 0.25, doubled, is 188 in sRGB.
	must(t, os.WriteFile("gray.hdr", []byte("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x7f\x80\x80\x80\x7f"), 0o600))
	succeed(t, facing+"--env gray.hdr --background env --exposure 2 --tonemap none -o sky.JPG")
	if sky := pixel(decode(t, read(t, "sky.JPG")), 2, 2); sky.G < 185 || sky.G > 191 {
		t.Errorf("the sky is %v", sky)
	}
}

func TestJSON(t *testing.T) {
	inFolder(t)
	var got [4]struct {
		Hit                 bool
		Node, SIMD          string
		Triangle, Triangles int
		Distance            float64
		Point, Normal       [3]float64
		Bounds              struct{ Min, Max [3]float64 }
		Animations          []string
		Hits, Threads       int
		Frame               float64 `json:"frame_ms"`
		Build               float64 `json:"build_ms"`
		Rays                float64 `json:"mrays_per_s"`
		Picks               float64 `json:"mpicks_per_s"`
		Batch               float64 `json:"batch_mrays_per_s"`
		BatchHits           int     `json:"batch_hits"`
	}
	lines := strings.Split(succeed(t, facing+"--pick 24,14 --pick 0,0 --info --bench 2 --threads 3"), "\n")
	for i := range got {
		must(t, json.Unmarshal([]byte(lines[i]), &got[i]))
	}
	info, bench, hit := got[0], got[1], got[2]
	if info.Triangles != 2 || info.Bounds.Min != [3]float64{-1, -1, 0} || !slices.Equal(info.Animations, []string{"Slide"}) {
		t.Errorf("--info: %s", lines[0])
	}
	if bench.Hits != 400 || bench.Threads != 3 || bench.SIMD != engine.SIMD() || bench.Frame < 0 || bench.Build < 0 || bench.Rays <= 0 || bench.Picks <= 0 {
		t.Errorf("--bench: %s", lines[1])
	}
	if bench.BatchHits != 400 || bench.Batch <= 0 {
		t.Errorf("--bench's batch: %s", lines[1])
	}
	miss := math.Abs(hit.Point[0]+0.55) + math.Abs(hit.Point[1]-0.55) + math.Abs(hit.Distance-math.Sqrt(4+2*0.55*0.55))
	if !hit.Hit || hit.Node != "Card" || hit.Triangle != 1 || hit.Normal != [3]float64{0, 0, 1} || miss > 1e-5 || lines[3] != `{"hit":false}` {
		t.Errorf("--pick: %q", lines[2:])
	}
}

func TestInspect(t *testing.T) {
	inFolder(t)
	must(t, os.WriteFile("card.gltf", []byte(strings.Replace(card(""), `"primitives"`, `"name": "Square", "primitives"`, 1)), 0o600))
	const want = `{"size":[2,2,0],"area":4,"volume":null,"watertight":false,"shells":1,"open_edges":4,"non_manifold_edges":0,"flipped_faces":0,` +
		`"tree":[{"node_id":1,"name":"Square","mesh":"Square","materials":[""],"area":4,"volume":null,"watertight":false,"children":[]},` +
		`{"node_id":2,"name":"Far","mesh":null,"materials":[],"area":0,"volume":0,"watertight":false,"children":[]}]}` + "\n" +
		`{"hit":true,"node":"","node_id":1,"mesh":"Square",`
	if got := succeed(t, facing+"--inspect --pick 30,20"); !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestClashesAndSections(t *testing.T) {
	inFolder(t)
	var text string
	for i, x := range []float64{0, 1.5, 4} { // cubes of side 2
		text += fmt.Sprintf("o cube%d\n", i)
		for corner := range 8 {
			text += fmt.Sprintln("v", x+float64(corner/4*2), corner&2, corner%2*2)
		}
		text += "f -7 -3 -1 -5\nf -4 -8 -6 -2\nf -3 -4 -2 -1\nf -8 -7 -5 -6\nf -5 -1 -2 -6\nf -8 -4 -3 -7\n"
	}
	must(t, os.WriteFile("cubes.obj", []byte(text), 0o600))
	const sunk, near = `"nodes":["cube0","cube1"],"node_ids":[1,2],"distance":0,"overlap":2,`, `"nodes":["cube1","cube2"],"node_ids":[2,3],"distance":0.5,"overlap":0,`
	for flags, wants := range map[string][]string{
		"--clashes":                 {sunk},
		"--clashes=0.5":             {sunk, near},
		"--inspect --clip 0,0,-1,1": {`"volume":22,`, `"sections":[{"area":11,"length":19,"loops":2}]`, `"area":24,"volume":8,"watertight":true`},
	} {
		got := succeed(t, "cubes.obj "+flags)
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, near) != (flags == "--clashes=0.5") {
				t.Errorf("%s gives %s, want %s", flags, got, want)
			}
		}
	}
}

func TestExtraOutputs(t *testing.T) {
	inFolder(t)
	succeed(t, facing+"--time 0 --clip 0,1,0,0 --depth d.npy --normals n.png --ids i.png --buffers all.npz")
	succeed(t, facing+"--clip 0,1,0,0 --depth d.pfm")
	last := func(name string, n int) (values []float32) {
		data := read(t, name)
		values = make([]float32, n)
		must(t, binary.Read(strings.NewReader(data[len(data)-4*n:]), binary.LittleEndian, values))
		return values
	}
	npy, pfm := last("d.npy", 60*40), last("d.pfm", 60*40)
	if d := npy[15*60+35]; math.Abs(float64(d-2)) > 1e-5 || !math.IsInf(float64(npy[24*60+35]), 1) || pfm[24*60+35] != d {
		t.Errorf("the depths are %v, and in the PFM, whose rows run upward, %v", d, pfm[24*60+35])
	}
	if normal := pixel(decode(t, read(t, "n.png")), 35, 15); normal != (color.NRGBA{128, 128, 255, 255}) {
		t.Errorf("the normal is %v", normal)
	}
	id := decode(t, read(t, "i.png")).(*image.Gray16).Gray16At(35, 15).Y
	if pick := succeed(t, facing+"--pick 35,15"); !strings.Contains(pick, fmt.Sprintf(`"node_id":%d,`, id)) {
		t.Errorf("the ID is %d, and the pick %s", id, pick)
	}
	archive, err := zip.OpenReader("all.npz")
	must(t, err)
	defer archive.Close()
	if len(archive.File) != 6 {
		t.Errorf("the archive has %d arrays", len(archive.File))
	}
}

func TestSequences(t *testing.T) {
	inFolder(t)
	succeed(t, facing+"--background transparent --animation 0 --frames 4 -o f%02d.png")
	for i := range 4 {
		if left := covered(decode(t, read(t, fmt.Sprintf("f%02d.png", i)))).Min.X; left != 20+5*i {
			t.Errorf("in frame %d the card starts at %d", i, left)
		}
	}
	succeed(t, facing+"--background transparent --turntable --frames 2 --fps 10 -q -o spin.gif")
	spin, err := gif.DecodeAll(strings.NewReader(read(t, "spin.gif")))
	must(t, err)
	if !slices.Equal(spin.Delay, []int{10, 10}) || covered(spin.Image[0]).Dx() != 20 || !covered(spin.Image[1]).Empty() {
		t.Errorf("the frames last %v, and should show the card's front and then its unseen back", spin.Delay)
	}
}

func TestBuiltInScenes(t *testing.T) {
	inFolder(t)
	const small = " --size 48x27 --samples 1 -o -"
	first := succeed(t, scenes.Names()[0]+small)
	if succeed(t, small) != first || succeed(t, small+" --shadows=false") == first {
		t.Error("the default should be the first scene, with shadows unless a flag says otherwise")
	}
}

func TestFailuresSayWhyAndLoseNothing(t *testing.T) {
	inFolder(t)
	must(t, os.WriteFile("old.png", []byte("old"), 0o600))
	must(t, os.WriteFile("bad.glb", []byte("glTF"), 0o600))
	must(t, os.Mkdir("taken.npy", 0o700))
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		line   string
		status int
		word   string
	}{
		{"--nonsense", 2, "--nonsense"}, {"a.glb b.glb", 2, "{name}"}, {"--size 0x9", 2, "WxH"},
		{"--size 30000x30000", 2, "OutputPixels"}, {"--eye 1,2", 2, "X,Y,Z"}, {"--eye 1,2,nan", 2, "finite"},
		{"--eye 1,1,1 --target 1,1,1", 2, "same point"}, {"--fov 180", 2, "180"}, {"--samples 3", 2, "16"},
		{"--shading shiny", 2, "pbr"}, {"--simd sse", 2, "none"}, {"--background #12", 2, "#rrggbb"},
		{"--clip 0,0,0,1", 2, "zero"}, {"--pick 1280,0", 2, "outside"}, {"--depth d.txt", 2, ".npy"},
		{"--frames 3", 2, "old%03d.png"}, {"--info -o -", 2, "standard output"}, {"--limit Faces=3", 2, "Triangles"},
		{"--view top,iso", 2, "{view}"}, {"--view top,up", 2, "iso"}, {"--margin 0.5", 2, "0.5"}, {"--look fancy", 2, "studio"},
		{"--margin 0 --eye 1,1,1", 2, "--margin"}, {"--depth-scale 9", 2, "PNG"}, {"--color red", 2, "#rrggbb"},
		{"--root=", 2, "empty"}, {"--depth {nmae}.npy", 2, "{name}"}, {"a.glb b.glb -o {name}.png --ids -", 2, "standard output"},
		{"card.gltf --cpuprofile old.png", 2, "both go to"}, {"card.gltf --cpuprofile taken.npy", 1, "folder"},
		{facing + "--ids new/i.png --depth new/deep/d.png --depth-scale 1e5", 1, "--depth-scale 10000\n"},
		{facing + "--depth d.png --depth-scale 0.1", 1, "--depth-scale 10000\n"},
		{facing + "--depth new/" + strings.Repeat("d", 300) + ".npy", 1, "ddd.npy"},
		{facing + "--depth new.npy --ids new.npy/i.npy", 1, "new.npy"},
		{"--depth ./old.png", 2, "both named"},
		{"missing.glb", 1, "missing.glb"}, {"nowhere", 1, scenes.Names()[0]}, {"bad.glb", 1, "bad.glb"},
		{"card.gltf --env missing.hdr", 1, "missing.hdr"}, {"card.gltf --camera 4", 1, `"Far"`},
		{"card.gltf --animation Run", 1, `"Slide"`}, {"card.gltf --limit triangles=1", 1, "--limit"},
		{"card.gltf --root taken.npy", 1, "card.gltf"}, {"card.gltf --depth bad.glb/d.npy", 1, "bad.glb/d.npy"},
		{facing + "--depth taken.npy", 1, "taken.npy"}, {"card.gltf", 1, "interrupted"},
	} {
		ctx := t.Context()
		if c.word == "interrupted" {
			ctx = ended
		}
		status, stdout, stderr := viewer(ctx, "-o old.png "+c.line)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.word) {
			t.Errorf("%s: status %d, want %d and %q in: %s", c.line, status, c.status, c.word, stderr)
		}
		if files, _ := os.ReadDir("."); len(files) != 4 || read(t, "old.png") != "old" {
			t.Fatalf("%s left %v", c.line, files)
		}
	}
}

func TestNamesFromFilesStayText(t *testing.T) {
	inFolder(t)
	const name = "a\"\n\x1b[2J\u009b\u202e\x7f"
	must(t, os.WriteFile("card.gltf", []byte(card(name)), 0o600))
	line := succeed(t, facing+"--pick 30,20")
	var pick struct{ Node string }
	must(t, json.Unmarshal([]byte(line), &pick))
	if pick.Node != name || strings.ContainsFunc(line[:len(line)-1], func(r rune) bool { return r < ' ' || r > '~' }) {
		t.Errorf("the line is %q", line)
	}
}

func TestHelpAndVersion(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join("..", "..", "docs", "viewer.md"))
	must(t, err)
	help := succeed(t, "--help")
	for line := range strings.Lines(help) {
		for word := range strings.FieldsSeq(line) {
			if flag := strings.TrimRight(word, ",;"); strings.HasPrefix(flag, "--") && !bytes.Contains(manual, []byte("`"+flag)) {
				t.Errorf("the manual lacks %s", flag)
			}
		}
		if len(line) > 81 {
			t.Errorf("too wide for a terminal: %s", line)
		}
	}
	if version := succeed(t, "--version"); !strings.Contains(version, engine.SIMD()) {
		t.Errorf("the version is %q", version)
	}
}
