package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// textured returns the files of an OBJ model with one texture.
func textured(name, texture string) map[string]string {
	return map[string]string{
		name + ".obj": "mtllib " + filepath.Base(name) + ".mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
		name + ".mtl": "newmtl m\nmap_Kd " + texture,
	}
}

// camerasOf returns a cameras file with a frame for each path.
func camerasOf(paths ...string) string {
	var frames []string
	for _, path := range paths {
		frames = append(frames, fmt.Sprintf(`{"file_path": %q, "mask_path": "masks/a.png", "transform_matrix": [[1,0,0,0],[0,1,0,0],[0,0,1,4]]}`, path))
	}
	return `{"w": 8, "h": 8, "fl_x": 8, "frames": [` + strings.Join(frames, ",") + `]}`
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// refuse runs a command line that must fail with some words, and leave all files and folders as they were.
func refuse(t *testing.T, line, words string) {
	t.Helper()
	contents := func() map[string]string {
		files := map[string]string{}
		must(t, filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
			data, _ := os.ReadFile(name) // a folder has none
			files[name] = string(data)
			return err
		}))
		return files
	}
	before := contents()
	if status, stdout, said := viewer(t.Context(), line+" --size 8x8"); status == 0 || !strings.Contains(stdout+said, words) {
		t.Errorf("%s: status %d, and no %q in: %s", line, status, words, said)
	}
	if after := contents(); !maps.Equal(before, after) {
		t.Fatalf("%s changed the files, which are now %q", line, slices.Sorted(maps.Keys(after)))
	}
}

func symlink(t *testing.T, target, name string) {
	if err := os.Symlink(target, name); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
}

func TestNoOutputReplacesAnInput(t *testing.T) {
	inFolder(t)
	putFiles(t, textured("in/duck", "DUCK.png"))
	putFiles(t, textured("in/lost", `C:\maps\Lost.png`))
	putFiles(t, textured("in/far", "../far.png"))
	putFiles(t, map[string]string{
		"in/duck.png": "texture", "far.png": "texture", "sky.hdr": "light", "t.json": camerasOf("a"), "model.png": card(""),
		"late/a.gltf": card(""), "late/z.gltf": `{"images": [{"uri": "a.png"}], "buffers": [{"uri": "z.npz"}], `, "late/a.png": "texture", "late/z.npz": "buffer",
		"world": `{"transform": [[1,0,0,0],[0,1,0,0],[0,0,1,0]]}`,
	})
	must(t, os.Link("in/duck.png", "hard.png"))
	symlink(t, "in/duck.png", "soft.png")
	symlink(t, "in", "alias")
	for _, flags := range []string{
		"-o in/{name}.png", "-o in/{name}.png --skip-existing", "-o in/duck.png --overwrite", "-o hard.png", "-o soft.png", "-o alias/duck.png",
		"-o new/../in/duck.png", "--depth in/duck.png", "--normals in/duck.png", "--ids in/duck.png", "--info --cpuprofile in/duck.mtl",
	} {
		refuse(t, "in/duck.obj "+flags, "in/duck.obj names")
	}
	for line, words := range map[string]string{
		"in/lost.obj -o in/lost.png": "missing", "in/far.obj -o far.png": "names", "model.png -o model.png": "the model",
		"late -o late/{name}.png --limit Triangles=1": "z.gltf names", "late/z.gltf --buffers late/z.npz": "z.gltf names",
		"card.gltf --env sky.hdr -o sky.hdr": "the environment", "card.gltf --cameras t.json --info --cpuprofile t.json": "the cameras file",
		"card.gltf --cameras t.json --cameras-world world --info --cpuprofile world": "the file of --cameras-world",
	} {
		refuse(t, line, words)
	}
	// The one refusal does not stop the other models.
	status, stdout, _ := viewer(t.Context(), "in/duck.obj card.gltf --size 8x8 -o in/{name}.png")
	if got := modelLines(t, stdout); status != 1 || got[0].Error == "" || len(got[1].Outputs) != 1 || read(t, "in/duck.png") != "texture" {
		t.Errorf("status %d: %s", status, stdout)
	}
}

func TestPhotographsAreReplacedOnlyIfAsked(t *testing.T) {
	inFolder(t)
	const line = "card.gltf -q --cameras set/t.json "
	for path, flags := range map[string]string{
		"images/a.png": "-o set/images/{name}.png", `.\images\a`: "-o set/{path}.jpg", "set/images/a.gif": "-o set/images/a.gif",
		"../set/images/a.hdr": "-o set/images/{name}.hdr", "b": "--ids set/masks/a.png",
	} {
		must(t, os.RemoveAll("set"))
		name := strings.NewReplacer("{name}", "a", "{path}", "images/a").Replace(strings.Fields(flags)[1])
		putFiles(t, map[string]string{"set/t.json": camerasOf(path), name: "photograph"})
		refuse(t, line+flags, "--overwrite")
		refuse(t, line+flags+" --skip-existing", "--overwrite")
		succeed(t, line+flags+" --skip-existing --overwrite")
		succeed(t, line+flags) // the viewer's own
		if filepath.Ext(name) != ".hdr" {
			decode(t, read(t, name))
		}
	}
}

func TestAPhotographInCapitalsGivesItsSize(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"t.json": strings.Replace(camerasOf("a"), `"w": 8, "h": 8,`, "", 1), "a.PNG": succeed(t, "card.gltf -q --size 6x4 -o -")})
	if got := decode(t, succeed(t, "card.gltf -q --cameras t.json -o -")).Bounds(); got.Dx() != 6 || got.Dy() != 4 {
		t.Errorf("the picture is %v", got)
	}
}

func TestAWriteProtectedFileStays(t *testing.T) {
	inFolder(t)
	must(t, os.WriteFile("a1.png", []byte("mine"), 0o400))
	refuse(t, "card.gltf --frames 2 -o a%d.png --overwrite", "write-protected")
}

func TestTwoOutputsNeverShareAFile(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"in/a.gltf": card(""), "in/a1.gltf": card("")})
	symlink(t, "new/d.png", "link.png")
	for _, line := range []string{
		"in --frames 11 -o out/{path}%d.png", "in --turntable -o out/{name}%d.png", "in --animation 0 -o out/{name}%d.png",
		"card.gltf --frames 11 -o %d.png --ids 1%d.png", "card.gltf --animation 0 -o %d.png --ids %02d.png", "card.gltf -o link.png --depth new/d.png",
	} {
		refuse(t, line, "both go to")
	}
	succeed(t, "in --size 8x8 -q --frames 10 -o out/{name}%d.png")
	succeed(t, facing+"-o link.png --depth other/deep/d%d.npy")
	if len(filesIn(t, "out")) != 20 || len(filesIn(t, "new")) != 1 || len(filesIn(t, "other/deep")) != 1 {
		t.Errorf("there are %q", filesIn(t, "out"))
	}
}

func TestSkipExistingDrawsWhatIsNotDone(t *testing.T) {
	inFolder(t)
	putFiles(t, textured("m", "t.png"))
	putFiles(t, map[string]string{"t.json": camerasOf("0", "1", "2")})
	succeed(t, facing+"-o t.png")
	// kept says, for each of three frames, whether the run leaves the file that it finds.
	check := func(line string, files map[string]string, later, kept string) {
		t.Helper()
		must(t, os.RemoveAll("out"))
		putFiles(t, files)
		if soon := time.Now().Add(time.Hour); later != "" {
			must(t, os.Chtimes(later, soon, soon))
		}
		skipped := modelLines(t, succeed(t, line+" -q --size 8x8 --skip-existing"))[0].Skipped
		got := ""
		for i := range 3 {
			got += map[bool]string{true: "y", false: "n"}[read(t, fmt.Sprintf("out/%d.png", i)) == "old"]
		}
		if got != kept || skipped != (kept == "yyy" && !strings.Contains(line, ".gif")) {
			t.Errorf("%s: kept %s, want %s; skipped is %v", line, got, kept, skipped)
		}
	}
	all := map[string]string{"out/0.png": "old", "out/1.png": "old", "out/2.png": "old"}
	check("m.obj --cameras t.json -o out/{name}.png", map[string]string{"out/0.png": "", "out/1.png": "old"}, "", "nyn")
	check("card.gltf --animation 0 --fps 3 -o out/%d.png", map[string]string{"out/0.png": "old"}, "", "ynn")
	check("card.gltf --animation 0 --fps 3 -o out/%d.png", all, "", "yyy")
	check("m.obj --frames 3 -o out/a.gif --ids out/%d.png", all, "", "yyy")
	decode(t, read(t, "out/a.gif"))
	check("m.obj --frames 3 -o out/a.gif --ids out/%d.png", map[string]string{"out/a.gif": "old", "out/2.png": "old"}, "", "nny")
	if read(t, "out/a.gif") != "old" {
		t.Error("a GIF that was done is written again")
	}
	check("m.obj --frames 3 -o out/%d.png", all, "", "yyy")
	check("m.obj --frames 3 -o out/%d.png", all, "t.png", "nnn")
}
