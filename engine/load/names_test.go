package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/facet/facet/engine/load"
)

func link(t *testing.T, name, target string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.FromSlash(target), name); err != nil {
		t.Skip("this system makes no symbolic links:", err)
	}
}

func TestWhatAModelMayReadByDefault(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	for _, name := range []string{"pack/source/maps/a.png", "pack/Textures/b.png", "pack/shared/c.png", "pack/source2/d.png", "private/e.png", "blobs/1"} {
		write(t, name, pngOf(red))
	}
	link(t, "pack/source/beside.png", "../Textures/b.png")
	link(t, "pack/source/absolute.png", filepath.Join(top, "pack/source/maps/a.png"))
	link(t, "pack/source/out.png", "../../private/e.png")
	link(t, "pack/source/dangling.png", "../../private/none.png")
	link(t, "pack/source/blob.png", "../../blobs/1")
	link(t, "pack/source/stored.gltf", "../../blobs/2")
	link(t, "trap/textures", "../private")
	const model, stored = "pack/source/m.gltf", "pack/source/stored.gltf"
	check := func(o load.Options, model, uri string, readable bool) {
		t.Helper()
		write(t, model, triangle().gltf(textured(uri)))
		scene, err := o.File(t.Context(), model)
		if err != nil {
			t.Fatal(err)
		}
		drawn, advised := firstPrimitive(t, scene).Material.BaseColorMap.Texture != nil, strings.Contains(fmt.Sprint(scene.Warnings), "--root")
		if drawn != readable || advised == readable {
			t.Errorf("%s names %s: drawn is %v, with %q", model, uri, drawn, scene.Warnings)
		}
	}
	for uri, readable := range map[string]bool{
		"maps/a.png": true, "../source/maps/a.png": true, filepath.Join(top, "pack/source/maps/a.png"): true, "/home/me/maps/a.png": true,
		"../textures/b.png": true, "b.png": true, "C:/Users/me/b.png": true, "beside.png": true, "absolute.png": true,
		"../shared/c.png": false, "../source2/d.png": false, "../textures/../shared/c.png": false, "out.png": false, "blob.png": false,
		"../../private/none.png": false, "dangling.png": false, // the warning must not tell what exists outside
	} {
		check(load.Options{}, model, uri, readable)
	}
	check(load.Options{}, "trap/source/m.gltf", "../textures/e.png", false)
	check(load.Options{Folder: "pack"}, model, "../shared/c.png", true)
	check(load.Options{Folder: "pack"}, model, "out.png", false)
	check(load.Options{Root: "pack/source"}, model, "../textures/b.png", false)
	check(load.Options{}, stored, "blob.png", true)
	check(load.Options{}, stored, "../../blobs/1", false)
	check(load.Options{}, stored, "out.png", false)

	link(t, "shortcut", "pack/source")
	t.Chdir(filepath.Join(top, "shortcut"))
	check(load.Options{}, "m.gltf", "../textures/b.png", true)
	check(load.Options{}, "m.gltf", "../shared/c.png", false)
	write(t, "m.gltf", triangle().json("../shared/c.png", plain))
	_, err := load.File("m.gltf")
	wantError(t, err, "buffer", "--root")
}

func TestFilesListsWhatAModelNames(t *testing.T) {
	gltf := `{"buffers":[{"uri":"a%20b.bin"},{"uri":"data:,x"}],"nodes":[{"name":"uri"},{"name":"say \"uri\":\"x\""}],"images":[{"uri" : "MAPS\\c.png"}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(gltf)
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"cut.gltf": gltf, "wide.gltf": wide, "m.glb": string(glb(chunk("JSON", []byte(gltf)))),
		"m.obj":       "f 9 9 9\r" + strings.Repeat("v 0 0 0\r", 9000) + "# mtllib no.mtl\r MTLLIB one.mtl two.mtl\rv 1 1 1",
		"renamed.obj": "mtllib old.mtl", "renamed.mtl": "newmtl a\nmap_Kd d.png",
		"one.mtl": "newmtl unused\nmap_Ka -s 2 2 \"d.png\" # ambient", "two.mtl": "disp e.png",
		"m.ply": "ply\nformat unheard_of\ncomment TextureFile d.png\nend_header\ncomment TextureFile e.png", "m.stl": stlText,
		"a b.bin": "", "maps/c.png": "", "d.png": "", "e.png": "",
	} {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	const ofGLTF = "MAPS/c.png|a b.bin|maps/c.png"
	for model, want := range map[string]string{
		"cut.gltf": ofGLTF, "wide.gltf": ofGLTF, "m.glb": ofGLTF, "m.obj": "d.png|e.png|one.mtl|two.mtl",
		"renamed.obj": "d.png|old.mtl|renamed.mtl|textures/old.mtl", "m.ply": "d.png", "m.stl": "", "gone.obj": "",
	} {
		got := load.Options{FS: files}.Files(t.Context(), model)
		wantEqual(t, model, []string{got[0], filepath.ToSlash(strings.Join(got[1:], "|"))}, []string{model, want})
	}
}

// Listing the folder for each model would allocate for each of its files.
func TestMissingFilesInALargeFolderDoNotListItEachTime(t *testing.T) {
	const models = 1000
	dir := t.TempDir()
	for i := range models {
		write(t, filepath.Join(dir, fmt.Sprint(i, ".obj")), []byte("mtllib gone.mtl\n"+objText))
	}
	var allocations []float64
	for i := 0; i < models && (i == 0 || allocations[i-1] > 2*models); i++ {
		allocations = append(allocations, testing.AllocsPerRun(1, func() {
			if _, err := load.File(filepath.Join(dir, fmt.Sprint(i, ".obj"))); err != nil {
				t.Fatal(err)
			}
		}))
	}
	if least := slices.Min(allocations); least > 2*models {
		t.Errorf("each load allocates %v times", least)
	}
}
