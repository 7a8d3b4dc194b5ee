package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type modelLine struct {
	Model, Error      string
	Outputs, Warnings []string
	Skipped           bool
	Triangles         int
	Area              float64
	Picks             []struct{ Hit bool }
}

func modelLines(t *testing.T, stdout string) (lines []modelLine) {
	t.Helper()
	for text := range strings.Lines(stdout) {
		var line modelLine
		must(t, json.Unmarshal([]byte(text), &line))
		lines = append(lines, line)
	}
	return lines
}

func putFiles(t *testing.T, files map[string]string) {
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

func TestManyModelsAndViews(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"in/bad.glb": "glTF", "in/deep/B.GLTF": card("B"), "in/._B.gltf": "", "in/.git/c.obj": "", "in/notes.txt": ""})
	const line = "card.gltf in ./card.gltf --size 30x20 --view front,iso --threads 3 -o out/{name}-{view}.png"
	status, stdout, stderr := viewer(t.Context(), line)
	got := modelLines(t, stdout)
	if status != 1 || len(got) != 3 || !strings.Contains(stderr, "1 of 3") || got[1].Error == "" || got[1].Outputs != nil ||
		got[2].Model != filepath.Join("in", "deep", "B.GLTF") || !slices.Equal(got[2].Outputs, []string{"out/B-front.png", "out/B-iso.png"}) {
		t.Fatalf("status %d: %s%s", status, stdout, stderr)
	}
	for _, view := range []string{"front", "iso"} {
		if read(t, "out/B-"+view+".png") != succeed(t, "card.gltf --size 30x20 -o - --view "+view) {
			t.Errorf("the %s view differs from that of a run of its own", view)
		}
	}

	putFiles(t, map[string]string{"out/B-front.png": "old", "out/card-iso.png": "old"})
	must(t, os.Remove("out/B-iso.png"))
	_, stdout, _ = viewer(t.Context(), line+" --skip-existing")
	got = modelLines(t, stdout)
	if !got[0].Skipped || got[2].Skipped || len(got[2].Outputs) != 2 || read(t, "out/B-front.png") != "old" || read(t, "out/card-iso.png") != "old" {
		t.Errorf("resumed: %s", stdout)
	}
	decode(t, read(t, "out/B-iso.png"))
}

func TestManyAnswersComeInOrderOnOneLineEach(t *testing.T) {
	inFolder(t)
	for i := range 40 {
		putFiles(t, map[string]string{fmt.Sprintf("in/%02d.obj", i): fmt.Sprintf("v -1 -1 0\nv 1 -1 0\nv 0 %d 0\nf 1 2 3\n", i+1)})
	}
	got := modelLines(t, succeed(t, "in --info --inspect --size 9x9 --eye 0,0,5 --target 0,0,0 --pick 4,4 --pick 0,8 --threads 4"))
	for i := range 40 {
		if l := got[i]; l.Triangles != 1 || l.Area != float64(i+2) || len(l.Picks) != 2 || !l.Picks[0].Hit || l.Picks[1].Hit {
			t.Errorf("line %d: %+v", i, l)
		}
	}
}

func TestAModelsNameStaysAName(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"...gltf": card(""), "%d{view}.gltf": card(""), "in/a/x.gltf": card(""), "in/b/x.gltf": card("")})
	status, _, stderr := viewer(t.Context(), "card.gltf in -o out/{name}.png")
	if _, err := os.Stat("out"); status != 2 || !strings.Contains(stderr, "both go to out/x.png") || err == nil {
		t.Errorf("status %d: %s", status, stderr)
	}
	var outputs []string
	for _, line := range modelLines(t, succeed(t, "...gltf %d{view}.gltf in --size 8x8 -o out/{path}/{ext}-%d.png")) {
		outputs = append(outputs, filepath.ToSlash(line.Outputs[0]))
		read(t, line.Outputs[0])
	}
	if want := []string{"out/_../gltf-0.png", "out/%d{view}/gltf-0.png", "out/a/x/gltf-0.png", "out/b/x/gltf-0.png"}; !slices.Equal(outputs, want) {
		t.Errorf("the outputs are %q", outputs)
	}
}

func TestFilesAndFoldersNamedAsBuiltInScenes(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"part": card(""), "geometry": card("")})
	for argument, isFile := range map[string]bool{"part": false, "./part": true, "geometry": false, "./geometry": true} {
		if info := succeed(t, argument+" --info"); strings.Contains(info, `"triangles":2,`) != isFile {
			t.Errorf("%s: %s", argument, info)
		}
	}
	must(t, os.Remove("part"))
	putFiles(t, map[string]string{"part/card.gltf": card("")})
	if scene, folder := succeed(t, "part --inspect"), succeed(t, "part/ --info"); !strings.Contains(scene, "Flange") || !strings.Contains(folder, "card.gltf") {
		t.Errorf("beside a folder of its name, the scene is %s and the folder %s", scene, folder)
	}
}

func TestEachLineHasItsModelsWarnings(t *testing.T) {
	inFolder(t)
	putFiles(t, textured("in/a", "gone.png"))
	for _, flags := range []string{"", "--info"} {
		stdout := succeed(t, "in card.gltf -q --size 8x8 --view back -o out/{name}.png "+flags)
		got := modelLines(t, stdout)
		if strings.Count(stdout, `"warnings"`) != 2 || !strings.Contains(got[0].Warnings[0], "gone.png") ||
			len(got[1].Warnings) != 1 || !strings.Contains(got[1].Warnings[0], "empty") {
			t.Errorf("%s: %s", flags, stdout)
		}
	}
}

func TestAModelMayReadTheFolderThatWasGiven(t *testing.T) {
	inFolder(t)
	putFiles(t, textured("in/a/m", "../shared/t.png"))
	succeed(t, facing+"-o in/shared/t.png")
	for line, readable := range map[string]bool{"in": true, "in/a": false, "in/a/m.obj": false, "in/a/m.obj --root in": true, "in --root in/a": false} {
		if info := succeed(t, line+" -q --info"); strings.Contains(info, "--root") == readable {
			t.Errorf("%s: %s", line, info)
		}
	}
}
