package main

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// transforms has two cameras 4 from the card. The second is 1 to the right, and has a lens of its own.
const transforms = "\ufeff" + `{"w": 60.0, "h": 40, "fl_x": 40, "fl_y": 20, "cx": 25, "cy": 12, "k1": 0, "frames": [
	{"file_path": "./left/a.JPG", "transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]},
	{"file_path": "..\\right\\b.5", "w": 80, "camera_angle_x": 1.5707963, "cx": 40, "transform_matrix": [[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 4]]}]}`

func TestCalibratedCameras(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"t.json": transforms})
	const line = "card.gltf --cameras t.json" + unbacked
	if pick := parsePick(t, succeed(t, line+"-o out/{name}.png --pick 27,9")); pick.Point != [3]float64{0.25, 0.5, 0} {
		t.Errorf("the pick is at %v", pick.Point)
	}
	succeed(t, line+"--size 120x80 --time 0.5 -o %d.png")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(transforms)
	must(t, err)
	putFiles(t, map[string]string{"t.json": wide})
	succeed(t, line+"-o out/{path}.png")
	for name, want := range map[string]image.Rectangle{
		"out/a.png": image.Rect(15, 7, 35, 17), "out/b.5.png": image.Rect(20, 7, 40, 17), "out/_../right/b.5.png": image.Rect(20, 7, 40, 17),
		"0.png": image.Rect(50, 14, 90, 34), "1.png": image.Rect(45, 14, 75, 34),
	} {
		if got := covered(decode(t, read(t, name))); got != want {
			t.Errorf("in %s the card covers %v, want %v", name, got, want)
		}
	}
}

func TestBadCamerasAreRefusedByName(t *testing.T) {
	inFolder(t)
	for _, c := range []struct{ old, new, flags, word string }{
		{`"k1": 0`, `"distortion_params": [0, 0, 0, 0, 0, 0, 1]`, "", "distortion_params"}, {`"k1": 0`, `"camera_model": "FISHEYE624"`, "", "FISHEYE624"},
		{`"k1": 0`, `"applied_transform": [[1]]`, "", "applied_transform"}, {``, ``, "--cameras-world t.json", "transform must"},
		{`"fl_x": 40, "fl_y": 20,`, ``, "", "fl_x"}, {`"w": 80`, `"w": 80.5`, "", "frame 1"}, {`[0, 0, 1, 4]]`, `[0, 0, -1, 4]]`, "", "rotation"},
		{`[0, 0, 1, 4]]`, `[0, 0, 1]]`, "", "four"}, {`b.5`, `a.png`, "", "both go to"}, {`"frames"`, `"views"`, "", "0 frames"},
		{`{`, `[`, "", "transforms.json"}, {``, ``, "--fov 30", "--fov"}, {``, ``, "--pick 70,0", "outside"},
		{``, ``, "--depth d.npy", "d%03d.npy"}, {`"w": 80`, `"w": 32000, "h": 32000`, "", "OutputPixels"},
	} {
		putFiles(t, map[string]string{"t.json": strings.Replace(transforms, c.old, c.new, 1)})
		if status, _, said := viewer(t.Context(), "card.gltf --cameras t.json -o {name}.png "+c.flags); status == 0 || !strings.Contains(said, c.word) {
			t.Errorf("%s %s: status %d, and no %q in: %s", c.new, c.flags, status, c.word, said)
		}
	}
}

// camerasAt returns a cameras file with some fields, and a frame that looks down -Z from each eye.
func camerasAt(fields string, eyes ...[3]float64) string {
	var frames []string
	for _, e := range eyes {
		frames = append(frames, fmt.Sprintf(`{"file_path": "a", "transform_matrix": [[1,0,0,%f], [0,1,0,%f], [0,0,1,%f]]}`, e[0], e[1], e[2]))
	}
	return `{` + fields + `, "frames": [` + strings.Join(frames, ",") + `]}`
}

const lens40 = `"w": 60, "h": 40, "fl_x": 40`

func TestLensDistortion(t *testing.T) {
	inFolder(t)
	// From 2 away, the middle of the card's side is at a tangent of 0.5, and an angle of 0.4636.
	for fields, r := range map[string]float64{
		`"k1": -0.4`: 0.45, `"distortion_params": [-0.4, 0, 0, 0, 0, 0]`: 0.45, `"k4": 25.6`: 0.55, `"camera_model": "FULL_OPENCV", "k4": 1`: 0.4,
		`"camera_model": "OPENCV_FISHEYE", "p1": 1`: 0.4636, `"is_fisheye": true, "k1": 0.5`: 0.5135, `"p2": 0.1`: 0.575,
	} {
		putFiles(t, map[string]string{"t.json": camerasAt(lens40+", "+fields, [3]float64{0, 0, 2})})
		last := int(29.5 + 40*r) // the last pixel whose center is on the card
		picks := succeed(t, fmt.Sprintf("card.gltf --cameras t.json --ids i.png --buffers b.npz --pick %d,20 --pick %d,20", last, last+2))
		ids := decode(t, read(t, "i.png"))
		if on, off, _ := strings.Cut(picks, "\n"); !parsePick(t, on).Hit || parsePick(t, off).Hit || ids.At(last, 20) == ids.At(last+2, 20) {
			t.Errorf("%s: the card should end at pixel %d: %s", fields, last, picks)
		}
		if !strings.Contains(read(t, "b.npz"), "rays.npy") {
			t.Errorf("%s: the buffers have no rays", fields)
		}
	}
}

func TestTheSizeOfAPhotograph(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"set/t.json": camerasAt(`"camera_angle_x": 1`, [3]float64{0, 0, 4})})
	if status, _, said := viewer(t.Context(), "card.gltf --cameras set/t.json -o b.png"); status != 1 || !strings.Contains(said, "--size") {
		t.Errorf("without a size: status %d: %s", status, said)
	}
	succeed(t, facing+"-o set/a.jpg")
	for flags, want := range map[string]image.Point{"": {60, 40}, "--size 9x9": {9, 9}} {
		if got := decode(t, succeed(t, "card.gltf --cameras set/t.json -o - "+flags)).Bounds().Max; got != want {
			t.Errorf("%s: the size is %v", flags, got)
		}
	}
}

func TestMapCoordinatesAreExact(t *testing.T) {
	inFolder(t)
	const x, y = 500_000.39, 4_000_000.12
	putFiles(t, map[string]string{
		"t.json":  camerasAt(lens40, [3]float64{x + 0.3, y - 0.2, 4}),
		"far.obj": fmt.Sprintf("v %f %f 0\nv %f %[2]f 0\nv %[3]f %f 0\nv %[1]f %[4]f 0\nf 1 2 3 4\n", x-1, y-1, x+1, y+1),
		"far.gltf": strings.NewReplacer(`"mesh": 0}`, fmt.Sprintf(`"mesh": 0, "translation": [%f, %f, 0]}`, x, y),
			`[0, 0, 9]`, fmt.Sprintf("[%f, %f, 4]", x+0.3, y-0.2), `"yfov": 1,`, `"yfov": 0.927295,`).Replace(card("")),
	})
	eye := fmt.Sprintf(" --eye %f,%f,4 --target %[1]f,%[2]f,0 --fov 53.1301", x+0.3, y-0.2)
	for _, line := range []string{"far.obj --cameras t.json", "far.gltf --cameras t.json", "far.obj" + eye, "far.gltf --camera 0"} {
		pick := parsePick(t, succeed(t, line+" --size 60x40 --clip 1,0,0,-500000 --pick 27,18 -o a.png"+unbacked))
		if got := covered(decode(t, read(t, "a.png"))); got != image.Rect(23, 8, 37, 28) || math.Hypot(pick.Point[0]-x-0.05, pick.Point[1]-y+0.05) > 1e-4 {
			t.Errorf("%s: the card covers %v, and the pick is at %f", line, got, pick.Point)
		}
	}
}

func TestPartsInMapCoordinatesAreMovedAndMeasuredExactly(t *testing.T) {
	inFolder(t)
	// Two cards are 0.3 apart, where a float32 has steps of 0.5.
	const z = 5_400_000.1
	var obj string
	for i, name := range []string{"A", "B"} {
		obj += fmt.Sprintf("o %s\nv 0 0 %f\nv 1 0 %[2]f\nv 0 1 %[2]f\nf -3 -2 -1\n", name, z+0.3*float64(i))
	}
	putFiles(t, map[string]string{"far.obj": obj})
	succeed(t, "far.obj --move B=0,0,0.1 -o moved.glb")
	for line, want := range map[string][2]float64{
		"far.obj": {0, 0.3}, "far.obj --move A=0,0,0.1": {0.1, 0.3}, "moved.glb": {0, 0.4}, "moved.glb --explode 0.5": {-0.1, 0.5},
	} {
		var got struct {
			Clashes []struct{ Points [2][3]float64 }
		}
		must(t, json.Unmarshal([]byte(succeed(t, line+" --clashes=1")), &got))
		if c := got.Clashes; len(c) != 1 || math.Hypot(c[0].Points[0][2]-z-want[0], c[0].Points[1][2]-z-want[1]) > 1e-4 {
			t.Errorf("%s: the nearest points are %f, want %v beyond %f", line, c, want, z)
		}
	}
}

func TestAScanLinesUpWithItsCameras(t *testing.T) {
	inFolder(t)
	// A wall is at z = 0 for the cameras, whose first sees its point (1, 2, 0). Their center is (3, 2, 4).
	const applied = `, "ply_file_path": "./saved.ply", "applied_transform": [[1,0,0,0], [0,0,1,0], [0,-1,0,0]]`
	wall := func(comment, corners string) string {
		return "ply\nformat ascii 1.0\ncomment " + comment + "\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" +
			"element face 1\nproperty list uchar int vertex_indices\nend_header\n" + corners + "\n3 0 1 2\n"
	}
	putFiles(t, map[string]string{
		"t.json":       camerasAt(`"w": 9, "h": 9, "fl_x": 9`+applied, [3]float64{1, 2, 4}, [3]float64{5, 2, 4}),
		"parser.json":  `{"transform": [[1,0,0,1], [0,1,0,0], [0,0,1,0]], "scale": 0.5}`,
		"saved.ply":    wall("", "-9 -9 0\n9 -9 0\n0 9 0"),
		"colmap.ply":   wall("", "-9 0 -9\n9 0 -9\n0 0 9"),
		"exported.ply": wall("Generated by Nerstudio 1.1.5", "-9 2 -9\n9 2 -9\n0 2 9"),
	})
	for line, want := range map[string][3]float64{
		"saved.ply": {1, 2, 0}, "colmap.ply --cameras-world original": {1, 0, 2}, "colmap.ply --cameras-world parser.json": {1, 0, 1},
		"exported.ply": {-1, 2, 0},
	} {
		got := parsePick(t, succeed(t, line+" --cameras t.json --pick 4,4"))
		if math.Abs(got.Point[0]-want[0])+math.Abs(got.Point[1]-want[1])+math.Abs(got.Point[2]-want[2]) > 1e-4 {
			t.Errorf("%s: the pick is at %v, want %v", line, got.Point, want)
		}
	}
	if _, _, said := viewer(t.Context(), "colmap.ply --cameras t.json --pick 4,4"); !strings.Contains(said, "--cameras-world") {
		t.Errorf("a model that may be in either world gets no word of it: %s", said)
	}
}
