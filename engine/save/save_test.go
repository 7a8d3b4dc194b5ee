package save_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/qmuntal/gltf"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/engine/save"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, o save.Options, extension string, scene *engine.Scene) (data []byte, warnings string) {
	t.Helper()
	var file bytes.Buffer
	all, err := o.Write(t.Context(), &file, extension, scene)
	must(t, err)
	return file.Bytes(), strings.Join(all, "\n")
}

func open(t *testing.T, extension string, data []byte) *engine.Scene {
	t.Helper()
	scene, err := load.Options{}.Bytes(t.Context(), "saved"+extension, data)
	must(t, err)
	if len(scene.Warnings) > 0 {
		t.Errorf("loading it warns: %q", scene.Warnings)
	}
	return scene
}

// roundTrip saves a scene that must lose nothing, twice over, and returns it as Facet and as another
// reader find it.
func roundTrip(t *testing.T, o save.Options, scene *engine.Scene) (*engine.Scene, *gltf.Document) {
	t.Helper()
	data, warnings := write(t, o, ".glb", scene)
	if again, _ := write(t, o, ".GLB", scene); warnings != "" || !bytes.Equal(data, again) {
		t.Errorf("it warns %q, or a second file differs", warnings)
	}
	doc := new(gltf.Document)
	must(t, gltf.NewDecoder(bytes.NewReader(data)).Decode(doc))
	return open(t, ".glb", data), doc
}

func samePicture(t *testing.T, what string, look engine.Look, a, b *engine.Scene) {
	t.Helper()
	var pictures [2]*image.NRGBA
	for i, scene := range []*engine.Scene{a, b} {
		pictures[i] = image.NewNRGBA(image.Rect(0, 0, 40, 40))
		r := engine.Renderer{Options: render.Options{Paint: look.Options().Paint}}
		must(t, r.Render(t.Context(), pictures[i], scene, engine.Frame(scene)))
	}
	total := 0.0
	for i, v := range pictures[0].Pix {
		total += math.Abs(float64(v) - float64(pictures[1].Pix[i]))
	}
	if mean := total / float64(len(pictures[0].Pix)); mean > 0.1 {
		t.Errorf("%s: the pictures differ by %.2f levels", what, mean)
	}
}

// ball has no normals, so that the loader makes no tangents for it.
func ball(m *render.Material) *render.Mesh {
	mesh := engine.NewSphere(1, 12, m)
	mesh.Primitives[0].Normals, mesh.Primitives[0].Tangents = nil, nil
	return mesh
}

func sceneOf(t *testing.T, nodes ...*engine.Node) *engine.Scene {
	scene := engine.NewScene()
	must(t, scene.Add(nodes...))
	return scene
}

func noise() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	return img
}

// fill gives each number, color and map below v a value of its own, or just the maps.
func fill(v reflect.Value, r *rand.Rand, onlyMaps bool) {
	number := func() float32 { return 0.2 + r.Float32()/2 }
	for field, value := range v.Fields() {
		switch target := value.Addr().Interface().(type) {
		case *render.Map:
			*target = render.Map{Texture: &render.Texture{Image: noise(), WrapU: render.Wrap(r.IntN(3)), MagFilter: render.TextureFilter(r.IntN(2)), MipFilter: render.TextureFilter(r.IntN(3))}}
			if !onlyMaps {
				target.UVSet, target.Transform = r.IntN(2), &render.UVTransform{Offset: math3d.V2(number(), 0), Rotation: number(), Scale: math3d.V2(2, number())}
			}
		case *render.Color:
			if !onlyMaps {
				*target = render.RGB(number(), number(), number())
			}
		case *float32:
			if *target = number(); onlyMaps || field.Name == "Width" || field.Name == "DepthOffset" {
				*target = 0
			} else if field.Name == "IOR" {
				*target++
			}
		default:
			if value.Kind() == reflect.Pointer && field.Name != "SpecularGlossiness" {
				value.Set(reflect.New(field.Type.Elem()))
				fill(value.Elem(), r, onlyMaps)
			}
		}
	}
}

// The fields are found by reflection, so a new one fails here until it is saved.
func TestEveryFieldOfAMaterialIsKept(t *testing.T) {
	m := &render.Material{Name: "all", AlphaMode: render.Mask, DoubleSided: true}
	fill(reflect.ValueOf(m).Elem(), rand.New(rand.NewPCG(1, 2)), false)
	saved, _ := roundTrip(t, save.Options{}, sceneOf(t, engine.NewNode("ball", ball(m))))
	var compare func(path string, want, got reflect.Value)
	compare = func(path string, want, got reflect.Value) {
		switch {
		case want.Kind() == reflect.Pointer && !want.IsNil() && !got.IsNil():
			compare(path, want.Elem(), got.Elem())
		case want.Kind() == reflect.Struct:
			for field, value := range want.Fields() {
				if field.IsExported() && field.Name != "Encoded" {
					compare(path+"."+field.Name, value, got.FieldByName(field.Name))
				}
			}
		case !reflect.DeepEqual(want.Interface(), got.Interface()):
			t.Errorf("%s is %v, want %v", path, got, want)
		}
	}
	compare("Material", reflect.ValueOf(m), reflect.ValueOf(saved.Find("ball").Mesh().Primitives[0].Material))
}

func TestZeroValuesLookTheSame(t *testing.T) {
	var mapped render.Material
	fill(reflect.ValueOf(&mapped).Elem(), rand.New(rand.NewPCG(1, 2)), true)
	gray, texture := render.RGB(0.5, 0.5, 0.5), mapped.BaseColorMap
	for name, m := range map[string]*render.Material{
		"nil": nil, "zero": {}, "every map": &mapped, "unlit": {Unlit: true, BaseColorMap: texture},
		"base maps":   {BaseColorMap: texture, MetallicRoughnessMap: texture, NormalMap: texture, OcclusionMap: texture},
		"bright":      {Emissive: render.RGB(3, 0.5, 0), EmissiveMap: texture},
		"matte":       {BaseColor: gray, Specular: new(render.Specular), Sheen: &render.Sheen{ColorMap: texture}},
		"glossy":      {BaseColor: gray, SpecularGlossiness: new(render.SpecularGlossiness)},
		"glossy maps": {BaseColorMap: texture, SpecularGlossiness: &render.SpecularGlossiness{Map: texture}},
		"film":        {BaseColor: gray, Metallic: 1, Iridescence: &render.Iridescence{Strength: 1}},
		"dark glass":  {BaseColor: gray, Transmission: &render.Transmission{Strength: 1, Thickness: 1, AttenuationDistance: 1}},
		"mask":        {BaseColorMap: texture, AlphaMode: render.Mask},
	} {
		for _, tint := range []render.Color{{}, {R: 1, G: 0.3, B: 0.3, A: 0.5}} {
			plain, colored := engine.NewNode("", ball(m)), engine.NewNode("", ball(m))
			p := colored.Mesh().Primitives[0]
			p.Colors = slices.Repeat([]render.Color{render.RGB(0, 1, 0.5)}, len(p.Positions))
			colored.SetPosition(math3d.V3(2, 0, 0))
			scene := sceneOf(t, plain, colored)
			scene.Root().SetTint(tint)
			saved, _ := roundTrip(t, save.Options{}, scene)
			samePicture(t, name, engine.Plain, scene, saved)
		}
	}
	scene := sceneOf(t, engine.NewNode("", ball(nil)))
	saved, _ := roundTrip(t, save.Options{}, scene)
	samePicture(t, "no material, painted by a look", engine.Studio, scene, saved)
}

func TestTheTreeIsKept(t *testing.T) {
	mesh, red := ball(nil), &render.Material{Name: "red"}
	mesh.Name, mesh.TargetNames = "ball", []string{"swell"}
	mesh.Primitives[0].Targets = []render.MorphTarget{{Positions: mesh.Primitives[0].Positions}}
	a, b, c, lamp, grid := engine.NewNode("a \"1\"", mesh), engine.NewNode("b", mesh), engine.NewNode("c", mesh), engine.NewNode("lamp", nil), engine.NewNode("grid", mesh)
	a.Extras = json.RawMessage(`{"health":3}`)
	b.SetWeights([]float32{0.5})
	b.SetScale(math3d.Vec3{})
	must(t, c.SetOverride(0, render.Override{Material: red}))
	c.SetHidden(true)
	grid.SetHelper(true)
	lamp.SetLight(&render.Light{Kind: render.SpotLight, Color: render.RGB(2, 1, 0), Intensity: 3, Range: 9})
	lamp.SetCamera(&engine.Camera{Name: "eye", Position: math3d.V3(1, 2, 3), OrthoHeight: 4})
	must(t, a.Add(b, c))
	scene := sceneOf(t, a, lamp, grid)
	scene.Root().Extras = json.RawMessage(`[1]`)

	saved, doc := roundTrip(t, save.Options{}, scene)
	a2, b2, c2, eye := saved.Find(a.Name), saved.Find("b"), saved.Find("c"), saved.Cameras()[0]
	for what, ok := range map[string]bool{
		"the tree":    a2.Parent() == saved.Root() && b2.Parent() == a2 && saved.Find("grid") == nil,
		"extras":      string(a2.Extras) == `{"health":3}` && string(saved.Root().Extras) == "[1]",
		"sharing":     a2.Mesh() == b2.Mesh() && len(doc.Meshes) == 2 && reflect.DeepEqual(doc.Meshes[0].Primitives[0].Attributes, doc.Meshes[1].Primitives[0].Attributes),
		"morphing":    slices.Equal(b2.Weights(), []float32{0.5}) && slices.Equal(b2.Mesh().TargetNames, mesh.TargetNames) && b2.Mesh().Name == "ball",
		"a zero size": b2.Scale() == math3d.Vec3{},
		"hiding":      c2.Hidden() && !b2.Hidden(),
		"an override": c2.Mesh().Primitives[0].Material.Name == "red",
		"the light":   *saved.Find("lamp").Light() == render.Light{Kind: render.SpotLight, Color: render.RGB(1, 0.5, 0), Intensity: 6, Range: 9, OuterCone: math.Pi / 4},
		"the camera":  eye.Name == "eye" && eye.Position == math3d.V3(1, 2, 3) && eye.OrthoHeight == 4,
		"extensions":  slices.Equal(doc.ExtensionsUsed, []string{"KHR_lights_punctual", "KHR_node_visibility"}),
	} {
		if !ok {
			t.Errorf("%s was not kept", what)
		}
	}
}

func TestOnlyVisibleKeepsWhatIsNeeded(t *testing.T) {
	skinned := ball(nil)
	p := skinned.Primitives[0]
	p.Influences = [][]render.Influence{slices.Repeat([]render.Influence{{Weights: [4]float32{1}}}, len(p.Positions))}
	body, rig, bone, blinker := engine.NewNode("body", skinned), engine.NewNode("rig", ball(nil)), engine.NewNode("bone", nil), engine.NewNode("blinker", ball(nil))
	must(t, rig.Add(bone, engine.NewNode("prop", ball(nil))))
	body.SetSkin(&engine.Skin{Joints: []*engine.Node{bone}, InverseBinds: []math3d.Mat4{math3d.Scaling(math3d.V3(1, 2, 1))}})
	rig.SetHidden(true)
	blinker.SetHidden(true)
	scene := sceneOf(t, body, rig, blinker)
	scene.Animations = []*engine.Animation{{Name: "go", Channels: []engine.Channel{
		{Node: blinker, Path: engine.VisiblePath, Interpolation: engine.Step, Times: []float32{0, 1}, Values: []float32{0, 1}},
		{Node: bone, Path: engine.PositionPath, Interpolation: engine.Cubic, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0}},
	}}}
	saved, _ := roundTrip(t, save.Options{OnlyVisible: true}, scene)
	if saved.Find("prop") != nil || saved.Find("rig").Mesh() != nil {
		t.Error("hidden meshes were saved")
	}
	for _, time := range []float32{0.5, 1.5} {
		scene.Animations[0].Apply(time)
		saved.FindAnimation("go").Apply(time)
		samePicture(t, "posed", engine.Plain, scene, saved)
	}
}

func TestVariantsAreKeptWhicheverShows(t *testing.T) {
	own := ball(&render.Material{Name: "own"})
	red := &render.Mesh{Primitives: []*render.Primitive{new(*own.Primitives[0])}}
	red.Primitives[0].Material = &render.Material{Name: "red"}
	n := engine.NewNode("n", own)
	n.SetVariants([]engine.Variant{{Name: "Plain"}, {Name: "Red", Mesh: red}})
	scene := sceneOf(t, n)
	for shown, first := range map[string]string{"": "own", "Red": "red"} {
		must(t, n.UseVariant(shown))
		before := n.Mesh()
		saved, _ := roundTrip(t, save.Options{}, scene)
		for variant, want := range map[string]string{"": first, "Plain": "own", "Red": "red"} {
			must(t, saved.Root().UseVariant(variant))
			if got := saved.Find("n").Mesh().Primitives[0].Material.Name; got != want || n.Mesh() != before {
				t.Errorf("saved as %q, variant %q shows %s, or the scene has changed", shown, variant, got)
			}
		}
	}
}

func TestAnyTransformIsKeptUpright(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		m, n := math3d.Identity(), engine.NewNode("n", nil)
		for i := range 15 {
			if i%4 != 3 {
				m[i] = 4*r.Float32() - 2
			}
		}
		n.SetMatrix(m)
		scene := sceneOf(t, n)
		scene.Up = math3d.V3(0, 0, 1)
		saved, _ := roundTrip(t, save.Options{}, scene)
		point := math3d.V3(1, 2, 3)
		want := m.Point(point)
		if got := saved.Find("n").WorldMatrix().Point(point); got.Sub(math3d.V3(want.X, want.Z, -want.Y)).Len() > 1e-4 {
			t.Fatalf("%v went to %v", want, got)
		}
	}
}

func TestMapCoordinatesKeepTheirPrecision(t *testing.T) {
	scene, node := engine.NewScene(), engine.NewNode("far", nil)
	node.SetPrecisePosition(4_000_000.1, 5_000_000.2, 3)
	must(t, scene.Add(node))
	loaded, doc := roundTrip(t, save.Options{}, scene)
	x, y, _ := slices.Collect(loaded.Root().Children())[0].PrecisePosition()
	if saved := doc.Nodes[0].Translation; max(math.Abs(saved[0]-4_000_000.1), math.Abs(x-4_000_000.1), math.Abs(y-5_000_000.2)) > 1e-6 {
		t.Errorf("it is saved at %v, and loaded at %v, %v", saved, x, y)
	}
}

func TestFaultyVerticesGiveAValidFile(t *testing.T) {
	nan := float32(math.NaN())
	p := &render.Primitive{
		Positions: []math3d.Vec3{{}, {X: 1}, {Y: 1}, {X: nan}, {}, {Y: 1}, {Z: 1}}, Normals: slices.Repeat([]math3d.Vec3{{Z: 3}}, 7),
		Material: render.NewTexturedMaterial(noise()),
	}
	saved, doc := roundTrip(t, save.Options{}, sceneOf(t, engine.NewNode("n", &render.Mesh{Primitives: []*render.Primitive{{}, p}})))
	got := saved.Find("n").Mesh().Primitives[0]
	if len(doc.Meshes[0].Primitives) != 1 || got.Len() != 1 || got.Normals[0] != math3d.V3(0, 0, 1) || len(got.UVs[0]) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTexturesKeepTheirFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	var asJPEG, asPNG bytes.Buffer
	must(t, errors.Join(jpeg.Encode(&asJPEG, noise(), nil), (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&asPNG, noise())))
	for name, data := range map[string][]byte{
		"a.jpg": asJPEG.Bytes(), "b.png": asPNG.Bytes(), "m.mtl": []byte("newmtl m\nmap_Kd a.jpg\nmap_Ke b.png\nKe 1 1 1\n"),
		"m.obj": []byte("mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"),
	} {
		must(t, os.WriteFile(name, data, 0o600))
	}
	loaded := func(scene *engine.Scene, err error) *engine.Scene {
		must(t, err)
		return scene
	}
	check := func(what string, scene *engine.Scene, keepsJPEG bool, warning string) []byte {
		t.Helper()
		warnings, err := save.File("m.glb", scene)
		must(t, err)
		data, err := os.ReadFile("m.glb")
		must(t, err)
		if text := strings.Join(warnings, ""); bytes.Contains(data, asJPEG.Bytes()) != keepsJPEG || !bytes.Contains(data, asPNG.Bytes()) || (text == "") != (warning == "") || !strings.Contains(text, warning) {
			t.Errorf("%s: the wrong files were kept, with the warnings %q", what, warnings)
		}
		return data
	}
	data := check("beside the model", loaded(load.File("m.obj")), true, "")
	level := loaded(load.File("m.glb"))
	level.Find("m").Name = "a longer name, which moves the images"
	check("inside the file", level, true, "")
	check("inside a file that has been saved over", level, true, "")
	check("in a file system", loaded(load.Options{FS: os.DirFS(".")}.File(t.Context(), "m.obj")), true, "")
	fromMemory := open(t, ".glb", data)
	clear(data)
	check("in memory", fromMemory, true, "")

	edited, replaced, orphan := loaded(load.File("m.obj")), loaded(load.File("m.obj")), loaded(load.File("m.obj"))
	edited.Find("m").Mesh().Primitives[0].Material.BaseColorMap.Texture.Changed()
	check("edited", edited, false, "")
	replaced.Find("m").Mesh().Primitives[0].Material.BaseColorMap.Texture.Image = noise()
	check("replaced", replaced, false, "")
	must(t, os.WriteFile("a.jpg", []byte("another file"), 0o600))
	check("gone", orphan, false, "has changed")
	samePicture(t, "encoded anew", engine.Plain, orphan, loaded(load.File("m.glb")))
}

func TestLossesAreNamed(t *testing.T) {
	mesh := ball(&render.Material{Name: "fire", AlphaMode: render.Additive, Shader: render.ShaderFunc(func(*render.Batch) {})})
	mesh.Primitives = append(mesh.Primitives, &render.Primitive{Topology: render.Points, Positions: []math3d.Vec3{{}}, Splats: &render.Splats{
		Scales: []math3d.Vec3{{X: 1, Y: 1, Z: 1}}, Rotations: []math3d.Quat{{W: 1}}, Opacities: []float32{1}, Harmonics: []math3d.Vec3{{}},
	}})
	scene := sceneOf(t, engine.NewNode("n", mesh))
	scene.Root().SetTint(render.RGB(1, 0, 0))
	scene.Sections = []math3d.Plane{{}}
	standIn := scene.Root().AddProperty("heat", []float32{0}, func([]float32) {})
	scene.Animations = []*engine.Animation{{Name: "burn", Channels: []engine.Channel{{Node: standIn, Path: engine.PropertyPath, Times: []float32{0}, Values: []float32{1}}}}}
	data, warnings := write(t, save.Options{}, ".glb", scene)
	for _, want := range []string{`shader of material "fire"`, "additive", "sections", "tints of splats", `"heat"`, `"burn"`} {
		if !strings.Contains(warnings, want) {
			t.Errorf("no warning has %s: %s", want, warnings)
		}
	}
	open(t, ".glb", data)
}

func TestSTLHoldsWhatShows(t *testing.T) {
	box := engine.NewBox(math3d.V3(1, 2, 3), nil)
	box.Primitives[0].Targets = []render.MorphTarget{{Positions: box.Primitives[0].Positions}}
	mirrored, swollen, hidden := engine.NewNode("", box), engine.NewNode("", box), engine.NewNode("", box)
	mirrored.SetScale(math3d.V3(-1, 1, 1))
	mirrored.SetPosition(math3d.V3(0, 9, 0))
	swollen.SetWeights([]float32{1})
	hidden.SetHidden(true)
	line := &render.Mesh{Primitives: []*render.Primitive{{Topology: render.Lines, Positions: []math3d.Vec3{{}, {X: 1}}}}}
	data, warnings := write(t, save.Options{}, ".stl", sceneOf(t, mirrored, swollen, hidden, engine.NewNode("", line)))
	saved, volume := open(t, ".stl", data), float32(0)
	p := saved.Find("saved").Mesh().Primitives[0]
	for i := range p.Len() {
		c := p.Corners(i)
		volume += p.Positions[c[0]].Dot(p.Positions[c[1]].Cross(p.Positions[c[2]])) / 6
	}
	want := math3d.Box{Min: math3d.V3(-1, -3, -2), Max: math3d.V3(1, 3, 10)}
	if len(data) != 84+24*50 || math.Abs(float64(volume)-54) > 1e-3 || saved.Bounds() != want || !strings.Contains(warnings, "lines") {
		t.Errorf("%d bytes, a signed volume of %v in %v, and the warnings %q", len(data), volume, saved.Bounds(), warnings)
	}
}

func TestAFailureLosesNothing(t *testing.T) {
	dir, good := t.TempDir(), sceneOf(t, engine.NewNode("", ball(nil)))
	stopped, stop := context.WithCancel(t.Context())
	stop()
	broken := sceneOf(t, engine.NewNode("bad", &render.Mesh{Primitives: []*render.Primitive{{Indices: []uint32{0, 1, 2}}}}))
	for _, c := range []struct {
		ctx         context.Context
		scene       *engine.Scene
		name, cause string
		mode        fs.FileMode
	}{
		{stopped, good, "a.glb", "canceled", 0o600}, {t.Context(), broken, "b.glb", `"bad"`, 0o600}, {t.Context(), good, "c.obj", ".glb, .stl", 0o600},
		{t.Context(), engine.NewScene(), "d.stl", "shows none", 0o600}, {t.Context(), good, "e.glb", "write-protected", 0o400},
	} {
		name := filepath.Join(dir, c.name)
		must(t, os.WriteFile(name, []byte("old"), c.mode))
		_, err := save.Options{}.File(c.ctx, name, c.scene)
		if data, _ := os.ReadFile(name); err == nil || !strings.Contains(err.Error(), c.cause) || string(data) != "old" {
			t.Errorf("%s: %v", c.name, err)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) != 5 {
		t.Errorf("the folder holds %v", left)
	}
	reader, closed := io.Pipe()
	must(t, reader.Close())
	for _, extension := range save.Extensions() {
		if _, err := (save.Options{}).Write(t.Context(), closed, extension, good); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s to a closed pipe: %v", extension, err)
		}
	}
}

func TestCorpusKeepsItsPictures(t *testing.T) {
	dir := os.Getenv("FACET_CORPUS")
	if dir == "" || testing.Short() {
		t.Skip("FACET_CORPUS does not name a folder of real models, or the tests are to be short")
	}
	names, _ := filepath.Glob(filepath.Join(dir, "[gm]*/*/*")) // glTF and other meshes
	for _, name := range names {
		if !(load.Options{}).IsModel(t.Context(), name) {
			continue
		}
		scene, err := load.Options{Root: dir}.File(t.Context(), name)
		must(t, err)
		data, _ := write(t, save.Options{}, ".glb", scene)
		saved := open(t, ".glb", data)
		if len(saved.Animations) != len(scene.Animations) {
			t.Fatalf("%s has lost clips", name)
		}
		for i, clip := range scene.Animations {
			clip.Apply(0.7)
			saved.Animations[i].Apply(0.7)
		}
		samePicture(t, name, engine.Studio, scene, saved)
	}
}
