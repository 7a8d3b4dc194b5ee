package app

import (
	"bytes"
	"image/png"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

var crate = box("Crate", math3d.V3(100, 0, 0), math3d.V3(102, 2, 2))

func TestAFirstLoadThatFailsEndsTheViewer(t *testing.T) {
	d := sitDown(t, "missing.obj")
	if !d.ended || d.result == nil || !strings.Contains(d.result.Error(), "missing.obj") {
		t.Errorf("ended: %v, with %v", d.ended, d.result)
	}
}

func TestDrops(t *testing.T) {
	d := sitDown(t)
	write(t, "broken.glb", "glTF?")
	scene := d.Scene
	d.drop("broken.glb")
	equal(t, "the scene after a failure", d.Scene, scene)
	mentions(t, d.notice.text, "broken.glb")
	mentions(t, d.errors.String(), "broken.glb")
	d.press(engine.KeyEscape)
	equal(t, "the notice after Esc", d.notice.text, "")

	write(t, "red.HDR", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\xff\x00\x00\x80\xff\x00\x00\x80")
	d.drop("red.HDR")
	isRed := func() bool { c := d.screen.NRGBAAt(320, 170); return c.R > 2*max(c.G, 40) }
	equal(t, "the floor is red", isRed(), true)

	write(t, "crate\x1b.obj", crate)
	d.press('L')
	d.drop("crate\x1b.obj", "crate.mtl")
	equal(t, "what shows", d.shown(), "Crate")
	equal(t, "the title", d.title, `crate\u001b.obj - Facet`)
	near(t, "the target", d.Target, math3d.V3(101, 1, 1), 1e-4)
	equal(t, "shadows stay on", d.Options.Shadows, true)
	equal(t, "the crate is red", isRed(), true)
}

func TestOpenListsAnUnpackedSOG(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "meta.json", `{"version":2,"means":{}}`)
	write(t, "notes.json", "{}")
	for saving, want := range map[bool]string{false: "meta.json", true: ""} {
		c := chooser{session: &session{ctx: t.Context()}, saving: saving}
		c.show(".")
		equal(t, "the files", strings.Join(c.files, " "), want)
	}
}

func TestSavingReloadsAndKeepsTheView(t *testing.T) {
	d := sitDown(t)
	d.press('3')
	d.press('Z')
	shot, options := d.Shot, d.Options

	write(t, "yard.tmp", yard+crate) // as editors save
	if err := os.Rename("yard.tmp", "yard.obj"); err != nil {
		t.Fatal(err)
	}
	d.until(func() bool { return d.shown() == "Floor Left Right Crate" })
	equal(t, "the shot", d.Shot, shot)
	equal(t, "the options", d.Options, options)

	write(t, "yard.obj", "")
	d.until(func() bool { return d.notice.sticky })
	equal(t, "what shows after a bad save", d.shown(), "Floor Left Right Crate")
	write(t, "yard.obj", crate)
	d.until(func() bool { return d.shown() == "Crate" })
	equal(t, "the error stays", d.notice.sticky, false)

	for _, act := range []func(){
		func() { d.press(engine.KeyF5) },
		func() { write(t, "yard.obj", "mtllib paints.mtl\n"+crate) },
		func() { write(t, "paints.mtl", "newmtl a\nmap_Kd wood.png") },
		func() { write(t, "wood.png", "") },
	} {
		scene := d.Scene
		act()
		d.until(func() bool { return d.Scene != scene })
	}
}

func TestScreenshotsAreTheBarePictureAndOverwriteNothing(t *testing.T) {
	d := sitDown(t)
	write(t, "facet-yard-001.png", "mine")
	d.press('H')
	d.press(engine.KeyF12)
	d.rest()
	mine, _ := os.ReadFile("facet-yard-001.png")
	equal(t, "the older file", string(mine), "mine")
	file, _ := os.ReadFile("facet-yard-002.png")
	shot, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for y := range 300 {
		if r, _, _, _ := shot.At(140, y).RGBA(); uint8(r>>8) != d.painter.shown.image.NRGBAAt(140, y).R {
			t.Fatalf("row %d differs from the scene's picture", y)
		}
	}
	equal(t, "a name", freeName("-a b;$(x)\n\x1b%d é.glb"), "facet-a-b-x-d-é-001.png")
}

func TestReloadingOutlastsTheFolder(t *testing.T) {
	top := t.TempDir()
	build := func(model string) {
		if err := os.MkdirAll(top+"/out/models", 0o700); err != nil {
			t.Fatal(err)
		}
		write(t, top+"/out/models/m.obj", model)
	}
	build(yard)
	d := sitDown(t, top+"/out/models/m.obj")
	for i, clean := range []func() error{
		func() error { return os.RemoveAll(top + "/out/models") },
		func() error { return os.Rename(top+"/out", top+"/old") },
		func() error { return nil },
	} {
		if err := clean(); err != nil {
			t.Fatal(err)
		}
		name := "Build" + strconv.Itoa(i)
		build(box(name, math3d.Vec3{}, math3d.V3(1, 1, 1)))
		d.until(func() bool { return d.shown() == name })
	}
}

func TestReloadingKeepsMovesHidingAndHistory(t *testing.T) {
	d := sitDown(t)
	by := math3d.V3(1, 0, 2)
	d.click(math3d.V3(0, 0, 4))
	d.press(engine.KeyDelete) // the floor, which the new version lacks
	d.click(onRight)
	d.press(engine.KeyDelete)
	d.press('T')
	d.dragBetween(d.project(onLeft), d.project(onLeft.Add(by)), engine.MouseLeft)

	// The nodes get other numbers, and one another shape.
	write(t, "yard.obj", crate+box("Right", math3d.V3(2, 0, -1), math3d.V3(4, 9, 1))+box("Left", math3d.V3(-4, 0, -1), math3d.V3(-2, 3, 1)))
	for range 2 {
		d.press(engine.KeyF5)
		d.rest()
		equal(t, "what shows", d.shown(), "Crate Left")
		equal(t, "the selection", names(d.selection.parts), "Left")
		near(t, "the moved node", d.Scene.Find("Left").WorldPosition(), by, 1e-3)
	}
	d.press(ctrl, 'Z')
	near(t, "the node after an undo", d.Scene.Find("Left").WorldPosition(), math3d.Vec3{}, 0)
	equal(t, "what shows after one undo", d.shown(), "Crate Left")
	d.press(ctrl, 'Z')
	equal(t, "what shows after two", d.shown(), "Crate Right Left")
	equal(t, "steps left", len(d.history), 0)
}

func TestReloadingKeepsAHiddenPrimitiveByItsMaterial(t *testing.T) {
	d := sitDown(t)
	write(t, "paints.mtl", "newmtl a\nnewmtl b\nnewmtl c")
	save := func(materials ...string) {
		text := "mtllib paints.mtl\no One\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
		for _, m := range materials {
			text += "usemtl " + m + "\nf 1 2 3\n"
		}
		write(t, "yard.obj", text)
		d.press(engine.KeyF5)
		d.rest()
	}
	save("a", "b")
	d.setHidden(setup.Primitives(d.Scene.Find("One"))[1:], true)
	save("c", "a", "b")
	for i, want := range []bool{false, false, true} {
		equal(t, "a primitive is hidden", setup.Primitives(d.Scene.Find("One"))[i].Hidden(), want)
	}
	save("a")
	equal(t, "triangles", d.Scene.Counts().Triangles, 1)
}

func TestTwinsAmongNodesThatShareAName(t *testing.T) {
	add := func(parent *engine.Node, name string, x float32) *engine.Node {
		n := engine.NewNode(name, nil)
		n.SetPosition(math3d.V3(x, 0, 0))
		if err := parent.Add(n); err != nil {
			t.Fatal(err)
		}
		return n
	}
	old, current := engine.NewNode("", nil), engine.NewNode("", nil)
	want := twins{old: current, add(old, "bolt", 1): nil}
	want[add(old, "bolt", 2)] = add(current, "bolt", 2)
	want[add(old, "moved", 0)] = add(current, "moved", 5)
	want[add(old, "adopted", 0)] = add(add(current, "new", 0), "adopted", 1)
	add(add(current, "", 0), "other", 0)
	group, twin := add(old, "", 0), add(current, "", 0)
	want[group], want[add(group, "wheel", 0)] = twin, add(twin, "wheel", 0)
	got := findTwins(old, current)
	for n := range old.All() {
		equal(t, "the twin of "+n.Name, got[n], want[n])
	}
}

func TestCommandDoesWhatControlDoes(t *testing.T) {
	d := sitDown(t)
	d.click(onLeft)
	d.press(engine.KeyDelete)
	options := d.Options
	d.press(engine.KeySuper, 'Z')
	d.press(engine.KeySuper, 'L')
	equal(t, "what shows after Cmd+Z", d.shown(), "Floor Left Right")
	equal(t, "the options, which Z and L alone change", d.Options, options)
	d.press(engine.KeyTab)
	eye := d.Camera.Position
	d.holdFor(10, engine.KeySuper, 'S')
	equal(t, "the eye after Cmd+S in a flight", d.Camera.Position, eye)
	d.press(engine.KeySuper, 'Q')
	equal(t, "ended by Cmd+Q", d.ended, true)
}
