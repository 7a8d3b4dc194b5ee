package main

import (
	"encoding/binary"
	"encoding/json"
	"image"
	"image/color"
	"image/gif"
	"math"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
)

const (
	wedge    = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
	unbacked = " --background transparent "
)

func TestMarginColorAndPointSize(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"wedge.obj": wedge, "dots.obj": "v -1 0 0\nv 1 0 0\n"})
	if got := covered(decode(t, succeed(t, "card.gltf --size 60x40 --view front --margin 0.1 -o -"+unbacked))); got != image.Rect(14, 4, 46, 36) {
		t.Errorf("the card covers %v", got)
	}
	const paint = " --size 20x20 --shading unlit --tonemap none --color #336699 -o -"
	for line, want := range map[string]color.NRGBA{
		"wedge.obj": {0x33, 0x66, 0x99, 255}, "wedge.obj --look technical": {0x33, 0x66, 0x99, 255}, "card.gltf": {255, 0, 0, 255},
	} {
		if got := pixel(decode(t, succeed(t, line+" --view front --margin 0"+paint)), 6, 12); got != want {
			t.Errorf("%s is %v, want %v", line, got, want)
		}
	}
	if got := covered(decode(t, succeed(t, "dots.obj --size 60x40 --view front --point-size 8 -o -"+unbacked))); got.Dy() != 8 {
		t.Errorf("the points cover %v", got)
	}
	const onDot = "dots.obj --size 60x40 --eye 0,0,2 --target 0,0,0 --fov 90 --pick 40,20 --look "
	if line := succeed(t, onDot+"technical"); parsePick(t, line).Point != [3]float64{1, 0, 0} || !strings.Contains(line, `"kind":"point"`) || parsePick(t, succeed(t, onDot+"plain")).Hit {
		t.Errorf("only a look should pick the point: %s", line)
	}
}

func TestCapsArePicked(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"wedge.obj": wedge})
	for flags, z := range map[string]float64{"--caps": 0.5, "--look technical": 0.5, "--look technical --caps=false": 0} {
		line := succeed(t, "wedge.obj --clip 0,0,-1,0.5 --size 9x9 --eye 0.1,0.1,3 --target 0.1,0.1,0 --pick 4,4 --depth d.png --depth-scale 10 "+flags)
		depth := decode(t, read(t, "d.png")).(*image.Gray16).Gray16At(4, 4).Y
		if math.Abs(parsePick(t, line).Point[2]-z) > 1e-5 || strings.Contains(line, `"kind":"cap"`) != (z > 0) || float64(depth) != 10*(3-z) {
			t.Errorf("%s: at a depth of %d, %s", flags, depth, line)
		}
	}
}

func TestVariants(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"card.gltf": strings.NewReplacer(
		`"scene": 0,`, `"extensions": {"KHR_materials_variants": {"variants": [{"name": "Red"}, {"name": "Blue"}]}},`,
		`"material": 0`, `"material": 0, "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}`,
		`"metallicFactor": 0}}`, `"metallicFactor": 0}}, {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}}`,
	).Replace(card(""))})
	for variant, blue := range map[string]uint8{"Red": 0, "Blue": 255, "1": 255} {
		if got := pixel(decode(t, succeed(t, facing+"--shading unlit --tonemap none -o - --variant "+variant)), 30, 20); got.B != blue {
			t.Errorf("variant %s is %v", variant, got)
		}
	}
	putFiles(t, map[string]string{"plain.gltf": card(""), "sly.gltf": strings.Replace(read(t, "card.gltf"), `"Red"`, `"../{name}\n\u001b\u0000"`, 1)})
	for line, want := range map[string]string{
		"card.gltf -o all/{variant}.png": "all/Red.png all/Blue.png", "card.gltf --variant 1 -o one/{variant}.png": "one/Blue.png",
		"plain.gltf sly.gltf -o {name}/{variant}.png": "plain/default.png sly/.._{name}___.png sly/Blue.png",
	} {
		var got []string
		for _, model := range modelLines(t, succeed(t, line+" --size 16x16 --look studio")) {
			got = append(got, model.Outputs...)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s writes %q", line, got)
		}
	}
	for _, variant := range []string{"Red", "Blue"} {
		if succeed(t, "card.gltf --size 16x16 --look studio -o alone.png --variant "+variant); read(t, "alone.png") != read(t, "all/"+variant+".png") {
			t.Errorf("%s among all variants is not as it is alone", variant)
		}
	}
	if line := succeed(t, "card.gltf --skip-existing -o all/{variant}.png"); !strings.Contains(line, `"skipped":true`) {
		t.Errorf("a run that is done gives %s", line)
	}
	refuse(t, "card.gltf -o {variant}.png --depth d.npy", "d.npy")
	refuse(t, "card.gltf plain.gltf -o {variant}.png", "{name}")
	if info := succeed(t, "card.gltf --info"); !strings.Contains(info, `"variants":["Red","Blue"]`) {
		t.Errorf("--info: %s", info)
	}
}

func TestFlagsOverruleALook(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"wedge.obj": wedge})
	shadow := func(flags string) (pixels int) {
		picture := decode(t, succeed(t, "wedge.obj --size 40x40 --samples 1 -o -"+unbacked+flags))
		for i := range 40 * 40 {
			if a := pixel(picture, i%40, i/40).A; a > 0 && a < 255 {
				pixels++
			}
		}
		return pixels
	}
	if with, without := shadow("--look studio"), shadow("--ground=false --look STUDIO"); with < 50 || without > 0 {
		t.Errorf("the shadow has %d pixels, and without a ground %d", with, without)
	}
	const spin = "wedge.obj --size 40x40 --look studio --frames 2" + unbacked
	succeed(t, spin+"-o a.gif")
	succeed(t, spin+"--ground=false -o b.gif")
	if read(t, "a.gif") != read(t, "b.gif") {
		t.Error("a transparent GIF should have no shadow on the ground")
	}
}

func TestALookIsTheLibrarys(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"wedge.obj": wedge, "backlit.gltf": strings.NewReplacer(
		`"scene": 0,`, `"extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 400}]}},`,
		`"camera": 0, "translation": [0, 0, 9]`, `"extensions": {"KHR_lights_punctual": {"light": 0}}, "translation": [1, 1, 0.5]`,
	).Replace(card(""))})
	for _, model := range []string{"wedge.obj", "backlit.gltf"} {
		for _, look := range []engine.Look{engine.Plain, engine.Studio, engine.Technical} {
			scene, err := load.Options{}.File(t.Context(), model)
			must(t, err)
			r, want := new(engine.Renderer), image.NewNRGBA(image.Rect(0, 0, 48, 36))
			camera, err := r.Present(t.Context(), look, scene, want.Rect)
			must(t, err)
			must(t, r.Render(t.Context(), want, scene, camera))
			got := decode(t, succeed(t, model+" -q --size 48x36 -o - --look "+string(look)))
			for i := range 48 * 36 {
				if a, b := pixel(got, i%48, i/48), want.NRGBAAt(i%48, i/48); a != b {
					t.Fatalf("%s, %s: pixel %d is %v, and %v by Present", model, look, i, a, b)
				}
			}
		}
	}
}

func TestAnInteriorIsTheLibrarys(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"tent.obj": strings.ReplaceAll(wedge, "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4", "f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3")})
	scene, err := load.File("tent.obj")
	must(t, err)
	camera := engine.Camera{Position: math3d.V3(0.25, 0.25, 0.25)}
	camera.LookAt(math3d.Vec3{}, scene.Up)
	if !scene.Surrounds(camera.Position) {
		t.Fatal("the camera should be inside")
	}
	for _, look := range []engine.Look{engine.Plain, engine.Studio, engine.Technical} {
		got := decode(t, succeed(t, "tent.obj -q --size 24x18 --eye 0.25,0.25,0.25 --target 0,0,0 -o - --look "+string(look)))
		presenting, want := new(engine.Renderer), image.NewNRGBA(got.Bounds())
		_, err := presenting.Present(t.Context(), look, scene, want.Rect)
		must(t, err)
		for _, r := range []*engine.Renderer{presenting, {Options: look.Options()}} {
			must(t, r.Render(t.Context(), want, scene, camera))
			for i := range 24 * 18 {
				if a, b := pixel(got, i%24, i/24), want.NRGBAAt(i%24, i/24); a != b {
					t.Fatalf("%s: pixel %d is %v, and %v from the library", look, i, a, b)
				}
			}
		}
	}
}

func TestEachPartOfALookHasAFlag(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"dots.obj": "v 0 0 0\nv 0.1 0 1\nv 1 1 0\n"})
	for line, flags := range map[string][]string{
		"part --look technical":                               {"--occlusion=false", "--edges=false"},
		"part --look studio":                                  {"--occlusion=false", "--softness 0", "--env-rotation 0"},
		"materials --look studio":                             {"--anisotropy 1"},
		"dots.obj --look studio --point-size 30 --view front": {"--occlusion=false"},
	} {
		line += " --size 64x48 --samples 1 -o - "
		whole := succeed(t, line)
		for _, flag := range flags {
			if succeed(t, line+flag) == whole {
				t.Errorf("%s%s changes nothing", line, flag)
			}
		}
	}
}

func TestTheFOVIsVerticalInAnUprightPicture(t *testing.T) {
	inFolder(t)
	if got := covered(decode(t, succeed(t, "card.gltf --size 20x90 --camera Far --fov 90 -o -"+unbacked))); got != image.Rect(5, 40, 15, 50) {
		t.Errorf("through the file's camera the card covers %v", got)
	}
	// At 90°, half the height is the focal length: 45 pixels. The card's circle has to fit in the width.
	line := succeed(t, "card.gltf --size 21x91 --view front --fov 90 --pick 12,45")
	got := parsePick(t, line)
	if slope := got.Point[0] / got.Distance; slope < 2/45.6 || slope > 2/45.4 || got.Distance < 1.414*45.5/10.5 {
		t.Errorf("two pixels from the middle is %s", line)
	}
}

func TestASequenceFollowsItsCamera(t *testing.T) {
	inFolder(t)
	rig := strings.NewReplacer(`"node": 0`, `"node": 2`, `"nodes": [0, 1]`, `"nodes": [0, 2]`, `"nodes": [1]`, `"nodes": []`, `[0, 0, 9]}`, `[0, 0, 9]}, {"children": [1]}`)
	putFiles(t, map[string]string{"dolly.gltf": rig.Replace(card(""))})
	const dolly = "dolly.gltf --size 90x90 --camera Far --fov 90 --animation 0" + unbacked
	succeed(t, dolly+"--frames 2 -o %d.png")
	if a, b := covered(decode(t, read(t, "0.png"))), covered(decode(t, read(t, "1.png"))); a.Min.X != 40 || b.Min.X != 35 {
		t.Errorf("the card goes from %v to %v", a, b)
	}
	for _, fps := range []string{"30", "60", "100"} {
		succeed(t, dolly+"--size 16x16 -o fast.gif --fps "+fps)
		fast, err := gif.DecodeAll(strings.NewReader(read(t, "fast.gif")))
		must(t, err)
		length, least := 0, 100
		for _, delay := range fast.Delay {
			length, least = length+delay, min(least, delay)
		}
		if length != 100 || least < 2 {
			t.Errorf("at %s frames a second, the delays of a second are %v", fps, fast.Delay)
		}
	}
}

func TestAnEmptyPictureComesWithAWarning(t *testing.T) {
	inFolder(t)
	for flags, want := range map[string]string{
		"--view back":                         "picture is empty",
		"--eye 0,0,2 --target 0,0,9":          "picture is empty",
		"--clip 1,0,0,-5 --background white":  "picture is empty",
		"--view front --turntable --frames 2": "1 of 2 pictures are empty",
		"--eye 0,0,0.1 --shading unlit":       "", // it is all one color, but full
	} {
		if _, _, said := viewer(t.Context(), "card.gltf --size 16x16 -o - "+flags); !strings.Contains(said, want) || want == "" && said != "" {
			t.Errorf("%s: %q", flags, said)
		}
	}
}

func TestExposure(t *testing.T) {
	inFolder(t)
	putFiles(t, map[string]string{"sunny.gltf": strings.NewReplacer(
		`"scene": 0,`, `"extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1e5}]}},`,
		`"camera": 0`, `"extensions": {"KHR_lights_punctual": {"light": 0}}`,
	).Replace(card(""))})
	const line = "sunny.gltf --size 16x16 --view front -o - "
	if got := pixel(decode(t, succeed(t, line+"--exposure 1")), 8, 8); got.G < 200 {
		t.Errorf("at an exposure of 1 the card should burn out, and is %v", got)
	}
	for _, flags := range []string{"", "--exposure auto", "--look studio", "--look technical --env-intensity 500"} {
		if got := pixel(decode(t, succeed(t, line+flags)), 8, 8); got.R < 200 || got.G > 100 {
			t.Errorf("with %s the red card is %v", flags, got)
		}
	}
	succeed(t, "sunny.gltf --size 16x16 -o default.npy")
	succeed(t, "sunny.gltf --size 16x16 -o one.npy --exposure 1")
	if read(t, "default.npy") != read(t, "one.npy") {
		t.Error("the plain look should not expose a linear output")
	}
}

func TestLinearOutputsAndTheEnvironment(t *testing.T) {
	inFolder(t)
	// The sky is 4 toward -Z, where the camera looks, and 0.25 toward +Z.
	putFiles(t, map[string]string{"sky.hdr": "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 6\n" + strings.Repeat("\x80\x80\x80\x83", 3) + strings.Repeat("\x80\x80\x80\x7f", 3)})
	for _, c := range []struct {
		flags, format string
		want          float32
	}{
		{"", "npy", 4}, {"--env-rotation 180", "hdr", 0.25}, {"--env-intensity 0", "hdr", 0},
		{"--env-intensity 3 --exposure 2", "npy", 24}, {"--env-intensity 3 --exposure 2", "pfm", 24}, {"--env-intensity 3 --exposure 2", "hdr", 24},
	} {
		succeed(t, facing+"--fov 10 --eye 0,3,2 --target 0,3,0 -q --env sky.hdr --background env "+c.flags+" -o light."+c.format)
		data := []byte(read(t, "light."+c.format))
		last := data[len(data)-map[string]int{"npy": 16, "pfm": 12, "hdr": 4}[c.format]:]
		got := math.Float32frombits(binary.LittleEndian.Uint32(last))
		if c.format == "hdr" {
			got = float32(math.Ldexp(float64(last[0]), int(last[3])-136))
		}
		if math.Abs(float64(got-c.want)) > 0.02*float64(c.want)+1e-6 {
			t.Errorf("%+v: the sky is %v", c, got)
		}
	}
}

func TestMetricDepth(t *testing.T) {
	inFolder(t)
	succeed(t, facing+"--depth d.png --depth-scale 1000")
	if depths := decode(t, read(t, "d.png")).(*image.Gray16); depths.Gray16At(35, 15).Y != 2000 || depths.Gray16At(0, 0).Y != 0 {
		t.Errorf("the card is at %v, and nothing at %v", depths.At(35, 15), depths.At(0, 0))
	}
	if status, _, said := viewer(t.Context(), facing+"--eye 2,0,2 --depth d.png --depth-scale 25000"); status != 0 || !strings.Contains(said, "--depth-scale 10000") {
		t.Errorf("partly too deep: status %d, %q", status, said)
	}
}

type pickLine struct {
	Hit      bool
	Distance float64
	Point    [3]float64
}

func parsePick(t *testing.T, line string) (pick pickLine) {
	t.Helper()
	must(t, json.Unmarshal([]byte(line), &pick))
	return pick
}
