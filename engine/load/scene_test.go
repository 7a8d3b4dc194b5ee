package load_test

import (
	"math"
	"slices"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

func names(scene *engine.Scene) (all string) {
	for n := range scene.Root().All() {
		all += n.Name
	}
	return all
}

func TestTransforms(t *testing.T) {
	scene := mustOpen(t, triangle().glb(`"scenes":[{"nodes":[0,2]}],"nodes":[
		{"name":"parts","translation":[1,2,3],"rotation":[0,0,2,2],"scale":[2,1,1],"children":[1]},
		{"name":"matrix","matrix":[1,0,0,0, 1,1,0,0, 0,0,1,0, 5,0,0,1]},
		{"name":"flat","scale":[0,0,0]}]`))
	wantNear(t, "scaled, turned, moved", scene.Find("parts").WorldMatrix().Point(math3d.V3(1, 0, 0)), math3d.V3(1, 4, 3))
	wantNear(t, "sheared, by columns", scene.Find("matrix").WorldMatrix().Point(math3d.V3(0, 1, 0)), math3d.V3(0, 14, 3))
	wantNear(t, "a scale of zero", scene.Find("flat").WorldMatrix().Point(math3d.V3(1, 1, 1)), math3d.Vec3{})
}

func TestTrees(t *testing.T) {
	for body, want := range map[string]string{
		`"nodes":[{"name":"a"},{"name":"b"}],"scenes":[{"nodes":[0]},{"nodes":[1]}]`:                           "a",
		`"nodes":[{"name":"a"},{"name":"b"}],"scenes":[{"nodes":[0]},{"nodes":[1]}],"scene":1`:                 "b",
		`"nodes":[{"name":"a"},{"name":"b","children":[0]},{"name":"c"}]`:                                      "bac",
		`"nodes":[{"name":"a"},{"name":"b","children":[0]}],"scenes":[{"nodes":[0,1,1]}]`:                      "ba",
		`"nodes":[{"name":"a"},{"name":"b","children":[0]},{"name":"c","children":[0]}]`:                       "baca",
		`"nodes":[{"name":"a \"\u200d\n"},{"mesh":7,"children":[1]}],"scenes":[{"nodes":[0]},{"nodes":[1,9]}]`: "a \"\u200d\n",
		`"meshes":[{"name":"m","primitives":[]},{"name":"n","primitives":[]}]`:                                 "mn",
		`"scenes":[{}]`: "",
	} {
		wantEqual(t, body, names(mustOpen(t, triangle().glb(body))), want)
	}
}

func TestChoosingAScene(t *testing.T) {
	data := triangle().glb(`"nodes":[{"name":"a"},{"name":"b"},{"name":"c"}],
		"scenes":[{"name":"day","nodes":[0]},{"name":"2","nodes":[1]},{"nodes":[2]}],"scene":2`)
	for which, want := range map[string]string{"": "c", "day": "a", "0": "a", "1": "b", "2": "b"} {
		scene, err := load.Options{Scene: which}.Bytes(t.Context(), "", data)
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, which, names(scene), want)
	}
	_, err := load.Options{Scene: "night"}.Bytes(t.Context(), "", data)
	wantError(t, err, `"night"`, `0 "day"`)
	_, err = load.Options{Scene: "night"}.Bytes(t.Context(), "", []byte(objText))
	wantError(t, err, `"night"`, "only glTF")
}

func TestNodesShareMeshesAndCanBeHidden(t *testing.T) {
	scene := mustOpen(t, triangle().glb(oneMesh+`,"nodes":[{"name":"a","mesh":0},
		{"name":"b","mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}]`))
	a, b := scene.Find("a"), scene.Find("b")
	wantEqual(t, "shared, a hidden, b hidden", []bool{a.Mesh() == b.Mesh(), a.Hidden(), b.Hidden()}, []bool{true, false, true})
}

func TestCameras(t *testing.T) {
	scene := mustOpen(t, triangle().glb(`"nodes":[{"camera":0,"translation":[0,0,5]},{"name":"plan","camera":1},{"camera":2}],"cameras":[
		{"name":"eye","type":"perspective","perspective":{"yfov":0.5,"znear":0.25,"aspectRatio":1.5}},
		{"type":"orthographic","orthographic":{"xmag":6,"ymag":3,"znear":1,"zfar":8}},
		{"type":"perspective","perspective":{"yfov":45}}]`), "camera 2")
	still := math3d.Quat{W: 1}
	wantEqual(t, "cameras", scene.Cameras(), []engine.Camera{
		{Name: "eye", Position: math3d.V3(0, 0, 5), Rotation: still, FOV: 0.5, MinAspect: 1.5, Near: 0.25},
		{Name: "plan", Rotation: still, OrthoHeight: 6, MinAspect: 2, Near: 1, Far: 8},
		{Rotation: still},
	})
}

const lit = `"extensions":{"KHR_lights_punctual":{"lights":[
	{"type":"directional"},{"type":"point","color":[1,0.5,0],"intensity":0,"range":3},{"type":"spot","spot":{"innerConeAngle":0.5}},{"type":"area"}]}},
	"nodes":[{"mesh":0,"extensions":{"KHR_lights_punctual":{"light":0}}},{"extensions":{"KHR_lights_punctual":{"light":1}}},
	{"extensions":{"KHR_lights_punctual":{"light":2}}},{"extensions":{"KHR_lights_punctual":{"light":3}}}],` + oneMesh

func TestLights(t *testing.T) {
	var got []render.Light
	for n := range mustOpen(t, triangle().glb(lit), `"area"`).Root().All() {
		if n.Light() != nil {
			got = append(got, *n.Light())
		}
	}
	wantEqual(t, "lights", got, []render.Light{
		{Kind: render.DirectionalLight, Color: render.RGB(1, 1, 1), Intensity: 1},
		{Kind: render.PointLight, Color: render.RGB(1, 0.5, 0), Range: 3},
		{Kind: render.SpotLight, Color: render.RGB(1, 1, 1), Intensity: 1, InnerCone: 0.5, OuterCone: math.Pi / 4},
	})
}

func instanced() []byte {
	return triangle().add("VEC3", []float32{0, 0, 0, 0, 0, 7}).add("VEC4", []int8{0, 0, 0, 127, 0, 0, 90, 90}, normalized).
		add("VEC3", []float32{1, 1, 1, 2, 2, 2}).glb(oneMesh + `,"nodes":[{"name":"tree","mesh":0,"translation":[10,0,0],
		"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1,"ROTATION":2,"SCALE":3}}}}]`)
}

func TestInstancing(t *testing.T) {
	scene := mustOpen(t, instanced())
	wantEqual(t, "triangles", scene.Counts().Triangles, 2)
	second := slices.Collect(scene.Find("tree").Children())[1]
	wantEqual(t, "name", second.Name, "tree")
	wantNear(t, "a corner", second.WorldMatrix().Point(corners[1]), math3d.V3(10, 2, 7))
}

func posed(t *testing.T, scene *engine.Scene, corner int) math3d.Vec3 {
	t.Helper()
	mesh, worldFromMesh := scene.Find("body").PosedMesh()
	return worldFromMesh.Point(mesh.Primitives[0].Positions[corner])
}

// skinned has a corner on each of two joints, and one between them through a second set of weights.
// The weights are not normalized, and a joint without weight is rubbish.
func skinned(roots string) []byte {
	return triangle().
		add("VEC4", []uint8{0, 200, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}).add("VEC4", []uint8{255, 0, 0, 0, 250, 0, 0, 0, 51, 0, 0, 0}, normalized).
		add("VEC4", []uint16{8: 1, 11: 0}).add("VEC4", []float32{8: 0.2, 11: 0}).
		add("MAT4", []float32{0: 1, 5: 1, 10: 1, 15: 1, 16: 1, 21: 1, 26: 1, 28: -1, 31: 1}).
		glb(`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":3,"WEIGHTS_1":4}}]}],
		"skins":[{"joints":[2,3],"inverseBindMatrices":5}],"scenes":[{"nodes":` + roots + `}],
		"nodes":[{"name":"body","mesh":0,"skin":0,"translation":[50,0,0]},{"translation":[0,0,2],"children":[2]},{"children":[3]},{"translation":[1,4,0]}]`)
}

func TestSkins(t *testing.T) {
	for _, roots := range []string{"[0,1]", "[0]"} { // with the skeleton left out of the scene, too
		scene := mustOpen(t, skinned(roots))
		for corner, want := range []math3d.Vec3{{Z: 2}, {X: 1, Y: 4, Z: 2}, {Y: 3, Z: 2}} {
			wantNear(t, roots, posed(t, scene, corner), want)
		}
	}
}

// animated has two morph targets, which move the first corner along Z and X.
func animated(node, target, sampler string) []byte {
	return triangle().add("VEC3", []float32{2: 1, 8: 0}).add("VEC3", []float32{0: 1, 8: 0}).
		add("SCALAR", []float32{0, 2}).
		add("VEC3", []float32{0, 0, 0, 4, 0, 0}).
		add("VEC4", []int16{0, 0, 23170, -23170, 0, 0, 0, 32767}, normalized).
		add("SCALAR", []uint8{0, 0, 255, 51}, normalized).
		add("VEC3", []float32{9, 9, 9, 0, 0, 0, 4, 0, 0, 0, 0, 0, 4, 0, 0, 9, 9, 9}).
		add("SCALAR", []float32{2, 0}).
		glb(`"meshes":[{"weights":[0.25,0],"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":1},{"POSITION":2}]}]}],
		"nodes":[{"name":"body","mesh":0` + node + `}],
		"animations":[{"name":"go","channels":[{"sampler":0,"target":{` + target + `}}],"samplers":[{"input":3,` + sampler + `}]}]`)
}

func TestMorphWeights(t *testing.T) {
	for node, want := range map[string]math3d.Vec3{``: {Z: 0.25}, `,"weights":[0,2,7]`: {X: 2}, `,"weights":[0,0]`: {}} {
		wantNear(t, node, posed(t, mustOpen(t, animated(node, `"path":"scale"`, `"output":4`)), 0), want)
	}
}

func TestAnimations(t *testing.T) {
	for _, c := range []struct {
		path, sampler string
		corner        int
		halfway       math3d.Vec3
	}{
		{"translation", `"output":4`, 1, math3d.V3(3, 0, 0)},
		{"translation", `"output":4,"interpolation":"STEP"`, 1, math3d.V3(1, 0, 0)},
		{"translation", `"output":7,"interpolation":"CUBICSPLINE"`, 1, math3d.V3(4, 0, 0)}, // 1 + 4/2 + 2*4/8
		{"scale", `"output":4`, 1, math3d.V3(2, 0, 0)},
		{"rotation", `"output":5`, 1, math3d.V3(math.Sqrt2/2, -math.Sqrt2/2, 0)},
		{"weights", `"output":6`, 0, math3d.V3(0.1, 0, 0.5)},
	} {
		scene := mustOpen(t, animated("", `"node":0,"path":"`+c.path+`"`, c.sampler))
		clip := scene.Animations[0]
		wantEqual(t, "name and length", []any{clip.Name, clip.Duration()}, []any{"go", float32(2)})
		clip.Apply(1)
		wantNear(t, c.path+" "+c.sampler, posed(t, scene, c.corner), c.halfway)
	}
}

func TestChannelsThatCannotBePlayed(t *testing.T) {
	const moves = `"node":0,"path":"translation"`
	for warning, data := range map[string][]byte{
		"KHR_animation_pointer": animated("", `"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/x"}}`, `"output":4`),
		`"color"`:               animated("", `"node":0,"path":"color"`, `"output":4`),
		"CATMULLROMSPLINE":      animated("", moves, `"output":4,"interpolation":"CATMULLROMSPLINE"`),
		"do not rise":           animated("", moves, `"output":4,"input":8`),
	} {
		wantEqual(t, warning, len(mustOpen(t, data, warning).Animations[0].Channels), 0)
	}
	_, err := open(t, animated("", moves, `"output":7`))
	wantError(t, err, "animation 0: channel 0", "2 keys need 6 numbers")
}
