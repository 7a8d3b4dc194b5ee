package app

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/facet/facet/cmd/viewer/internal/batch"
	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/engine/load"
	"github.com/facet/facet/math3d"
)

// pump is a piston inside a housing, with a bolt that reaches into that.
var pump = box("Housing", math3d.V3(-3, 0, -2), math3d.V3(3, 4, 2)) + box("Piston", math3d.V3(-1, 1, -1), math3d.V3(1, 3, 1)) +
	box("Bolt", math3d.V3(2.5, 1, -1), math3d.V3(5, 2, 1))

var inPiston = math3d.V3(0, 2, 1)

// slide drags the slider beside a value to a share of its length.
func (d *desk) slide(value string, share float32) {
	d.t.Helper()
	r := d.beside(value, func(w hud.Widget) bool { return w.Slide != nil })
	d.dragBetween(center(r), center(r).Add(math3d.V2((share-0.5)*float32(r.Dx()-12), 40)), engine.MouseLeft)
}

func (d *desk) moveLeftBlock(by math3d.Vec3) {
	from := onLeft.Add(d.Scene.Find("Left").WorldPosition())
	d.push("Move")
	d.dragBetween(d.project(from), d.project(from.Add(by)), engine.MouseLeft)
	d.push("Move")
}

func (d *desk) close() { d.do(engine.Event{Kind: engine.CloseEvent}) }

func readPNG(t *testing.T, name string) image.Image {
	t.Helper()
	file, _ := os.ReadFile(name)
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(name, err)
	}
	return img
}

// differences counts the pixels in which two pictures differ by more than rounding.
func differences(a, b image.Image) (n int) {
	for i := range a.Bounds().Dx() * a.Bounds().Dy() {
		x, y := i%a.Bounds().Dx(), i/a.Bounds().Dx()
		r, g, bl, _ := a.At(x, y).RGBA()
		r2, g2, bl2, _ := b.At(x, y).RGBA()
		if max(max(r, r2)-min(r, r2), max(g, g2)-min(g, g2), max(bl, bl2)-min(bl, bl2)) > 2<<8 {
			n++
		}
	}
	return n
}

func TestButtonsMenusHelpAndGizmoTakeClicks(t *testing.T) {
	d := sitDown(t)
	shot := d.Shot
	d.moveTo(center(d.area("Measure")))
	if below := d.area("Measure").Max.Add(image.Pt(-4, 10)); d.screen.NRGBAAt(below.X, below.Y) == d.painter.shown.image.NRGBAAt(below.X, below.Y) {
		t.Error("no tip shows below the button")
	}
	d.dragBetween(d.in.Cursor, middle, engine.MouseLeft)
	equal(t, "the shot after a drag off the toolbar", d.Shot, shot)
	equal(t, "the tool after it", d.tool, selectTool)

	d.push("Look", "Technical")
	equal(t, "the look", d.Look, engine.Technical)
	d.push("View", "Top")
	near(t, "the view from a menu", d.Camera.Forward(), math3d.V3(0, -1, 0), 1e-5)
	d.push("View: left")
	near(t, "the view from the gizmo", d.Camera.Forward(), math3d.V3(1, 0, 0), 1e-5)
	d.push("Help", "Grid")
	equal(t, "the grid, from the help", d.helpers.grid, true)
	d.push("Look")
	equal(t, "the menu shows that it is on", d.beside("Grid", func(w hud.Widget) bool { return w.On }).Empty(), false)
	d.clickAt(math3d.V2(100, 200))
	equal(t, "the menu after a click beside it", d.menu, "")
	equal(t, "what all that prints", d.out.String(), "")

	d.push("Hide the toolbar")
	equal(t, "what the panels say without it", strings.Contains(d.words(), "Size"), false)
	d.push("Show the toolbar", "Outline")
	mentions(t, d.words(), "Floor Left Right")
}

func TestAllControlsFitASmallWindow(t *testing.T) {
	d := sitDown(t)
	d.click(onLeft)
	for _, scale := range []float32{1, 2} {
		d.do(engine.Event{Kind: engine.ResizeEvent, Size: image.Pt(360, 280).Mul(int(scale)), Scale: scale})
		for _, label := range []string{"Outline", "Section", "Clashes", "Help", "Look", "Open"} {
			d.push(label)
			for _, area := range d.canvas.Areas {
				if !area.In(d.in.Bounds()) {
					t.Errorf("with %s at a scale of %v, %q is at %v", label, scale, area.Text+area.Tip, area.Rectangle)
				}
			}
		}
		for range 3 {
			d.press(engine.KeyEscape)
		}
		d.clashes.open = false
		d.tick()
	}
}

func TestFindingAPartAndSeeingItThroughOthers(t *testing.T) {
	d := openText(t, "pump.obj", pump)
	shot, options, before := d.Shot, d.Options, d.screen
	d.press(ctrl, 'F')
	d.write("PISTx") // each of which is a shortcut
	d.press(engine.KeyBackspace)
	mentions(t, d.words(), "PIST| Piston Select the 1 found")
	equal(t, "the shot and the options", d.Shot == shot && d.Options == options && d.tool == selectTool, true)
	d.press(engine.KeyEnter)
	d.rest()
	equal(t, "the selection", names(d.selection.parts), "Piston")
	at := func(img *image.NRGBA, point math3d.Vec3) (warmth int) {
		c := img.NRGBAAt(int(d.project(point).X), int(d.project(point).Y))
		return int(c.R) - int(c.B)
	}
	if beside := math3d.V3(-2, 2, 2); at(d.screen, inPiston) < at(before, inPiston)+40 || at(d.screen, beside) != at(before, beside) {
		t.Error("the piston does not show through the housing, or more than it does")
	}

	d.push("Ghost the rest")
	d.click(math3d.V3(-2, 2, 2))
	equal(t, "a click on a ghost alone", names(d.selection.parts), "Housing")
	d.click(inPiston)
	equal(t, "a click through it", names(d.selection.parts), "Piston")
	d.push("Undo")
	d.click(inPiston)
	equal(t, "a click after an undo", names(d.selection.parts), "Housing")
	d.push("Ghost")
	d.click(inPiston)
	d.push("Hide", "Show all")
	equal(t, "all is back", d.shown() == "Housing Piston Bolt" && isSolid(d.Scene.Find("Housing")), true)
}

func TestAGroupShowsAsHiddenWhenAllItsChildrenAre(t *testing.T) {
	d := sitDown(t)
	d.edit()
	blocks := engine.NewNode("Blocks", nil)
	if d.Scene.Add(blocks) != nil || blocks.Add(d.Scene.Find("Left"), d.Scene.Find("Right")) != nil {
		t.Fatal("cannot reparent")
	}
	d.press('Y')
	d.pushIcon("Left", eyeIcon)
	d.beside("Blocks", func(w hud.Widget) bool { return w.Icon == eyeIcon })
	d.pushIcon("Right", eyeIcon)
	d.pushIcon("Blocks", shutEyeIcon)
	equal(t, "what shows after a click on the group's shut eye", d.shown(), "Floor Left Right")
	d.pushIcon("Blocks", eyeIcon)
	d.pushIcon("Left", shutEyeIcon)
	equal(t, "what shows after a click on a child's", d.shown(), "Floor Left Right")
}

func TestExplodingAndMovingAddUpAndComeBack(t *testing.T) {
	d := sitDown(t)
	left, by := d.Scene.Find("Left"), math3d.V3(1, 0, 1)
	d.push("Explode")
	d.slide("0.5", 1.5)
	way := math3d.V3(-3, 0.5, 0) // from the middle of the yard
	near(t, "the block at the slider's end", left.Position(), way.Scale(2), 1e-5)
	equal(t, "it is still in view", d.frustum().Contains(left.Bounds().Center()) && d.Camera.Position.Z > 18, true)
	d.moveLeftBlock(by)
	d.press(engine.KeyF5)
	d.rest()
	left = d.Scene.Find("Left")
	near(t, "the moved block, reloaded", left.Position(), way.Scale(2).Add(by), 1e-3)
	d.press(shift, 'X')
	near(t, "the moved block, assembled", left.Position(), by, 1e-3)
	d.push("Undo")
	equal(t, "the block at last", left.Position(), math3d.Vec3{})
}

func TestAClickOnAClashShowsThePair(t *testing.T) {
	d := openText(t, "pump.obj", pump)
	d.push("Clashes")
	d.rest()
	mentions(t, d.words(), "Clashes: 2 pairs parts shared volume Housing Piston 8 Housing Bolt 1 ")
	for _, c := range []struct{ other, ghost string }{{"Piston", "Bolt"}, {"Bolt", "Piston"}} {
		d.selection.clear() // whose card has the names too
		d.tick()
		d.push(c.other)
		equal(t, "the selection", names(d.selection.parts), "Housing "+c.other)
		equal(t, c.other+" is solid, and not "+c.ghost, isSolid(d.Scene.Find(c.other)) && !isSolid(d.Scene.Find(c.ghost)), true)
	}
	d.push("Clashes")
	equal(t, "steps of history left", len(d.history), 0)
}

func TestASectionHasCapsInEveryLookAndASlider(t *testing.T) {
	d := openText(t, "pump.obj", pump)
	d.push("Section")
	for _, look := range []string{"Studio", "Technical", "Plain"} {
		d.out.Reset()
		d.push("Look", look)
		d.click(math3d.V3(-2, 2, 0))
		mentions(t, d.out.String(), `"kind":"cap"`)
	}
	d.push("Measure")
	d.click(math3d.V3(4, 1.5, 0))
	d.push("Explode")
	near(t, "a point on a cap, carried along", d.ruler.start.now(), math3d.V3(4, 1.5, 0).Add(d.Scene.Find("Bolt").Position()), 0.05)
	d.press(shift, 'X')
	d.press(engine.KeyEscape)
	d.click(math3d.V3(-2, 2, 0))
	d.push("Ghost")
	d.out.Reset()
	d.click(math3d.V3(-2, 2, 0))
	equal(t, "a ghost's cap is picked", strings.Contains(d.out.String(), "cap"), false)
	d.slide("0", 0.75)
	near(t, "the plane", d.section.plane().Point(), math3d.V3(0, 0, 1), 0.1)
	d.push("Flip")
	near(t, "the side that is kept", d.section.plane().Normal, math3d.V3(0, 0, 1), 0)
	d.clickAt(center(d.beside("Open", func(w hud.Widget) bool { return w.Icon == sectionIcon })))
	equal(t, "sections left", len(d.Scene.Sections), 0)
}

func TestTheSavedPictureHasTheMeasurementsAndNoFrame(t *testing.T) {
	d := sitDown(t)
	d.push("Save the picture")
	d.push("Section")
	d.edit()
	d.section.plane().D = 6.1 // just clear of the floor
	if d.tick(); d.accents() < 300 {
		t.Errorf("the frame has %d pixels in the window", d.accents())
	}
	d.push("Save the picture", "Measure")
	d.click(onLeft)
	d.click(onRight)
	d.push("Save the picture")
	bare := readPNG(t, "facet-yard-001.png")
	equal(t, "pixels that the section's frame changes", differences(bare, readPNG(t, "facet-yard-002.png")), 0)
	if n := differences(bare, readPNG(t, "facet-yard-003.png")); n < 200 {
		t.Errorf("a measurement changes %d pixels", n)
	}
}

// repeat has a shell read the command line that the window copies, runs it, and holds its picture to the window's.
func (d *desk) repeat(what string) (line string) {
	d.t.Helper()
	d.out.Reset()
	d.push("Copy the view's command line")
	equal(d.t, "what is printed", d.out.String(), d.copied+"\n")
	words, err := exec.CommandContext(d.t.Context(), "bash", "-c", `viewer() { printf '%s\0' "$@"; }; `+d.copied).Output()
	var c *setup.Config
	if err == nil {
		c, err = setup.Parse(strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00"))
	}
	var b *batch.Batch
	if err == nil {
		b, err = batch.New(d.t.Context(), c, io.Discard, io.Discard)
	}
	if err == nil {
		err = b.Run(d.t.Context())
	}
	if err != nil {
		d.t.Fatalf("%s: %s: %v", what, d.copied, err)
	}
	next := freeName(d.config.Title())
	d.push("Save the picture")
	// The camera goes through decimal angles, which may move an edge across a sample.
	if n := differences(readPNG(d.t, next), readPNG(d.t, c.Output)); n > 8 {
		d.t.Errorf("%s: %d pixels differ from those of %s", what, n, d.copied)
	}
	return d.copied
}

func TestTheCommandLineRepeatsTheView(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("it needs a shell:", err)
	}
	const hostile = `it's $(touch x) "a",b* =1`
	model := strings.Replace(yard, "o Right", "o "+hostile, 1) + box("2", math3d.V3(-1, 0, 2), math3d.V3(1, 1, 3)) + box("a\u202eb", math3d.V3(-1, 0, -3), math3d.V3(1, 1, -2))
	d := openText(t, "a 'b'\x1b;.obj", model, "--eye=0,6,14", "--target=0,1,0", "--color=#4080c0", "--tonemap=aces")
	d.repeat("at first")
	d.moveLeftBlock(math3d.V3(0.5, 0, 1))
	d.click(onRight)
	d.push("Ghost")
	for _, name := range []string{"2", "a\u202eb"} {
		d.setHidden([]part{setup.Whole(d.Scene.Find(name))}, true)
	}
	d.push("Explode", "Section", "Look", "Studio", "Look", "Ground", "Look", "Sky")
	d.dragBetween(middle, middle.Add(math3d.V2(23, 11)), engine.MouseLeft)
	d.dragBetween(middle, middle.Add(math3d.V2(-30, 5)), engine.MouseRight)
	line := d.repeat("after a review")
	mentions(t, line, `--ghost='it'\''s $(touch x) "a",b* =1'`, "--move=Left=0.", "--hide='#4' --hide='#5'")
	equal(t, "the line has an escape", strings.ContainsAny(line, "\x1b\u202e"), false)

	d.push("View", "Top", "View", "Orthographic", "Look", "Plain", "Look", "Next shading mode")
	d.dragBetween(middle, middle.Add(math3d.V2(40, 0)), engine.MouseLeft)
	d.do(engine.Event{Kind: engine.WheelEvent, Wheel: 3}, engine.Event{Kind: engine.ResizeEvent, Size: image.Pt(300, 400)})
	mentions(t, d.repeat("turned about the view from the top, in an upright window"), "--roll=", "--ortho")
}

func TestTheCommandLineKeepsTheExposureAndThePose(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("it needs a shell:", err)
	}
	const lit = `{"asset":{"version":"2.0"},"extensionsUsed":["KHR_lights_punctual"],"scenes":[{"nodes":[0,1,2]}],
		"extensions":{"KHR_lights_punctual":{"lights":[{"type":"point","intensity":900}]}},
		"nodes":[{"mesh":0},{"translation":[0,0,1],"extensions":{"KHR_lights_punctual":{"light":0}}},{"camera":0,"translation":[0,0,3]}],
		"cameras":[{"type":"perspective","perspective":{"yfov":0.9,"znear":2.9}}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
		"animations":[{"channels":[{"sampler":0,"target":{"node":0,"path":"translation"}}],"samplers":[{"input":1,"output":0}]}],
		"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},{"bufferView":0,"byteOffset":36,"componentType":5126,"count":3,"type":"SCALAR"}],
		"bufferViews":[{"buffer":0,"byteLength":48}],
		"buffers":[{"byteLength":48,"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAgD8AAABA"}]}`
	d := openText(t, "lit.gltf", lit, "--look=studio")
	for range 9 {
		d.press(engine.KeyRight)
	}
	d.dragBetween(middle, middle.Add(math3d.V2(30, 10)), engine.MouseLeft)
	mentions(t, d.repeat("posed, and exposed for another view"), "--exposure=", "--time=0.3")
	d.press('0')
	mentions(t, d.repeat("through the file's camera"), "--camera=0")
}

func TestChoosingAFileToOpen(t *testing.T) {
	d := sitDown(t)
	if err := os.Mkdir("Parts", 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, "Parts/CRATE.OBJ", crate)
	write(t, "Parts/pump.obj", pump)
	write(t, "Parts/notes.txt", "")
	d.push("Open", "Parts")
	mentions(t, d.words(), "CRATE.OBJ pump.obj |")
	equal(t, "other files are listed", strings.Contains(d.words(), "notes"), false)
	d.push("CRATE.OBJ")
	d.rest()
	equal(t, "what shows after clicks", d.shown(), "Crate")

	d.press(ctrl, 'O')
	d.write("pu")
	d.press(engine.KeyEnter)
	d.rest()
	equal(t, "what shows after typing", d.shown(), "Housing Piston Bolt")

	d.press(ctrl, 'O')
	d.copied = absolute("yard.obj") + "\n"
	d.press(ctrl, 'V')
	d.press(engine.KeyEnter)
	d.rest()
	equal(t, "what shows after pasting", d.shown(), "Floor Left Right")
}

func savedNodes(t *testing.T, name string) (scene *engine.Scene, names string) {
	t.Helper()
	scene, err := load.File(name)
	if err != nil {
		t.Fatal(err)
	}
	for n := range shownNodes(scene.Root()) {
		names += n.Name + " "
	}
	return scene, names
}

func TestSavingKeepsMovesAndReplacesNothingUnasked(t *testing.T) {
	d, by := sitDown(t), math3d.V3(1, 0, 2)
	d.moveLeftBlock(by)
	d.push("Ghost the rest")
	d.setHidden([]part{setup.Whole(d.Scene.Find("Right"))}, true)
	d.push("Explode")
	write(t, "yard-edited.glb", "mine")
	d.push("Save the model", "Save", "Keep it")
	mine, _ := os.ReadFile("yard-edited.glb")
	equal(t, "the file that was kept", string(mine), "mine")
	d.push("Save", "Replace it")
	scene, names := savedNodes(t, "yard-edited.glb")
	equal(t, "the saved nodes", names, "Floor Left ")
	near(t, "the saved block", scene.Find("Left").WorldPosition(), by, 1e-3)
	if m := scene.Find("Floor").Mesh().Primitives[0].Material; m != nil && m.BaseColor.A < 1 || isSolid(d.Scene.Find("Floor")) {
		t.Error("the floor is a ghost in the file, or no longer in the window")
	}
	d.push("Save the model", ".stl", "Save")
	scene, _ = savedNodes(t, "yard-edited.stl")
	equal(t, "triangles in the STL", scene.Counts().Triangles, 24)

	d.drop("yard-edited.glb")
	d.press('1')
	d.press('7')
	d.moveLeftBlock(math3d.V3(-1, 0, 0))
	moved := d.Scene.Find("Left").WorldPosition()
	d.push("Save the model", "Save")
	mentions(t, d.words(), "is the open model")
	d.push("Replace it")
	d.rest()
	equal(t, "the block has moved again", moved.X < 0.5, true)
	near(t, "the block, once the model is replaced", d.Scene.Find("Left").WorldPosition(), moved, 1e-5)
	d.close()
	equal(t, "ended with all saved", d.ended, true)
}

func TestLeavingUnsavedMovesAsksFirst(t *testing.T) {
	d := sitDown(t)
	d.moveLeftBlock(math3d.V3(1, 0, 2))
	write(t, "crate.obj", crate)
	for _, leave := range []func(){d.close, func() { d.press(ctrl, 'Q') }, func() { d.drop("crate.obj") }} {
		leave()
		leave()
		d.push("Cancel")
		d.rest()
		equal(t, "the moved model is still open", !d.ended && d.unsaved(), true)
	}
	d.close()
	d.push("Save")
	d.write("/../no\x00where")
	d.push("Save")
	equal(t, "it goes on after a failure to save", !d.ended && d.notice.sticky, true)
	d.press(engine.KeyEscape)
	d.close()
	d.press(engine.KeyEnter)
	d.press(engine.KeyEnter)
	saved, _ := filepath.Glob("*.glb")
	equal(t, "ended, with a file", d.ended && slices.Equal(saved, []string{"yard-edited.glb"}), true)

	d = sitDown(t)
	d.moveLeftBlock(math3d.V3(1, 0, 2))
	d.close()
	d.push("Don't save")
	equal(t, "ended without one", d.ended, true)
}

func TestTheWindowAnswersWhileItSaves(t *testing.T) {
	d := sitDown(t)
	if err := exec.CommandContext(t.Context(), "mkfifo", "pipe.glb").Run(); err != nil {
		t.Skip("it needs a pipe, in which a save waits for a reader:", err)
	}
	d.moveLeftBlock(math3d.V3(1, 0, 2))
	d.save("pipe.glb", true, func() {}, func() {})
	d.tick(engine.Event{Kind: engine.PressEvent, Key: 'U'}, engine.Event{Kind: engine.CloseEvent})
	mentions(t, d.words(), "Saving pipe.glb… Cancel")
	equal(t, "the move stays, and the window", d.unsaved() && !d.ended, true)
	saved, _ := os.ReadFile("pipe.glb")
	d.do(engine.Event{Kind: engine.ReleaseEvent, Key: 'U'})
	equal(t, "it ends once the model is saved", d.ended && bytes.HasPrefix(saved, []byte("glTF")), true)
}

func TestAClickFindsASolidCloudBetweenItsPoints(t *testing.T) {
	var cloud string
	for i := range 16 * 16 {
		cloud += fmt.Sprintln("v", i%16, i/16, 0)
	}
	d := openText(t, "cloud.obj", cloud, "--point-size=auto", "--view=front")
	d.click(math3d.V3(7.3, 7.3, 0))
	mentions(t, d.out.String(), `"kind":"point"`)
}
