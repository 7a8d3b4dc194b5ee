package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/facet/facet/cmd/viewer/internal/setup"
)

func TestSavingAModel(t *testing.T) {
	inFolder(t)
	succeed(t, "card.gltf -o card.glb")
	const posed = " --size 30x20 --camera 0 --time 0.5 -o -"
	if succeed(t, "card.glb"+posed) != succeed(t, "card.gltf"+posed) {
		t.Error("the saved model has another picture")
	}
	succeed(t, "card.gltf --animation Slide --frames 2 -o pose%d.stl --depth depth%d.npy --size 8x8")
	if read(t, "pose0.stl") == read(t, "pose1.stl") || read(t, "depth1.npy") == "" {
		t.Error("the frames of a sequence are one pose")
	}
	succeed(t, "card.gltf --hide Card --quiet -o empty.glb")
	if got := modelLines(t, succeed(t, "card.glb empty.glb --info")); got[0].Triangles != 2 || got[1].Triangles != 0 {
		t.Errorf("what is hidden was saved: %+v", got)
	}
}

func TestSavingReplacesNoInput(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"in/a.gltf": card("A"), "in/b.gltf": card("B")})
	succeed(t, "card.gltf -o in/b.glb")
	before := read(t, "in/b.glb")
	for _, line := range []string{"in/b.glb --hide Card --overwrite -o ./in/b.glb", "in/b.gltf in/b.glb -o in/{name}.glb"} {
		if status, _, stderr := viewer(t.Context(), line); status == 0 || read(t, "in/b.glb") != before {
			t.Errorf("%s: status %d: %s", line, status, stderr)
		}
	}
	if got := modelLines(t, succeed(t, "in -o out/{name}-{ext}.stl")); len(got) != 3 || read(t, "out/b-glb.stl") != read(t, "out/a-gltf.stl") {
		t.Errorf("got %+v", got)
	}
}

func TestSavingFromTheWindowAsksFirst(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"m.obj": "mtllib named.stl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "named.stl": "newmtl m", "old.glb": "old"})
	c, err := setup.Parse([]string{"m.obj"})
	must(t, err)
	stage, err := c.Open(t.Context(), nil)
	must(t, err)
	if _, err := stage.Save(t.Context(), "old.glb", false); !errors.Is(err, fs.ErrExist) || read(t, "old.glb") != "old" {
		t.Errorf("unasked: %v", err)
	}
	if _, err := stage.Save(t.Context(), "old.glb", true); err != nil || !strings.HasPrefix(read(t, "old.glb"), "glTF") {
		t.Errorf("asked: %v", err)
	}
	if _, err := stage.Save(t.Context(), "named.stl", true); err == nil || read(t, "named.stl") != "newmtl m" {
		t.Errorf("a file that the model names: %v", err)
	}
}

func TestAnUnpackedSOGIsOneModel(t *testing.T) {
	inFolder(t)
	numbers := "[" + strings.Repeat("0,", 255) + "0]"
	putFiles(t, map[string]string{
		"in/notes/meta.json": `{"version":2}`, "in/deep/robot/a.png": succeed(t, "card.gltf --size 2x2 -o -"),
		"in/deep/robot/meta.json": `{"version":2,"count":4,"means":{"mins":[0,0,0],"maxs":[1,1,1],"files":["a.png","a.png"]},"quats":{"files":["a.png"]},
			"scales":{"codebook":` + numbers + `,"files":["a.png"]},"sh0":{"codebook":` + numbers + `,"files":["a.png"]}}`,
	})
	for argument, want := range map[string]string{"in": "out/deep/robot.glb", "in/deep/robot": "out/robot.glb", "in/deep/robot/meta.json": "out/robot.glb"} {
		if got := modelLines(t, succeed(t, argument+" -o out/{path}.glb")); len(got) != 1 || !slices.Equal(got[0].Outputs, []string{want}) {
			t.Errorf("%s: %+v", argument, got)
		}
	}
	must(t, os.Rename("in/deep/robot/meta.json", "in/deep/robot/META.JSON"))
	if got := modelLines(t, succeed(t, "in -o {name}.glb")); len(got) != 1 || !slices.Equal(got[0].Outputs, []string{"robot.glb"}) {
		t.Errorf("in capitals: %+v", got)
	}
}
