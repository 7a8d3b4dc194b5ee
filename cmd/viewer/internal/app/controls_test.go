package app

import (
	"bytes"
	"image"
	"os"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

const shift, ctrl = engine.KeyShift, engine.KeyControl

var middle = math3d.V2(320, 150)

func TestOrbitPanZoomAndReset(t *testing.T) {
	d := sitDown(t)
	home, reach := d.Shot, func() float32 { return d.Camera.Position.Sub(d.Target).Len() }
	before := reach()

	d.dragBetween(middle, middle.Add(math3d.V2(-75, 0)), engine.MouseLeft) // a quarter of the height, and so of a turn
	near(t, "the eye after an orbit", d.Camera.Position, math3d.V3(14, 6, 0), 1e-3)
	equal(t, "what a drag prints", d.out.String(), "")

	for _, keys := range [][]engine.Key{{engine.MouseRight}, {engine.MouseMiddle}, {shift, engine.MouseLeft}} {
		d.press(engine.KeyEnter)
		equal(t, "the shot after a reset", d.Shot, home)
		d.dragBetween(middle, middle.Add(math3d.V2(40, 20)), keys...)
		if p := d.project(home.Target); p.Sub(math3d.V2(360, 170)).Len() > 0.1 {
			t.Errorf("a pan with %v took the target to %v", keys, p)
		}
	}
	d.do(engine.Event{Kind: engine.WheelEvent, Wheel: 2})
	if reach() > 0.8*before {
		t.Errorf("the wheel went from %v to %v", before, reach())
	}
}

func TestStandardViewsAndProjection(t *testing.T) {
	d := sitDown(t)
	for key, forward := range map[engine.Key]math3d.Vec3{'1': {Z: -1}, '3': {X: -1}, '7': {Y: -1}} {
		d.press(key)
		near(t, "the view of "+string(key), d.Camera.Forward(), forward, 1e-5)
		d.press(ctrl, key)
		near(t, "its opposite", d.Camera.Forward(), forward.Neg(), 1e-5)
	}
	d.press('1')
	beside := d.Target.Add(math3d.V3(3, 0, 0))
	eye, x := d.Camera.Position, d.project(beside).X
	d.press('5')
	if now := d.project(beside).X; d.Camera.OrthoHeight <= 0 || max(now-x, x-now) > 0.01 {
		t.Errorf("with a height of %v, a point beside the target went from %v to %v", d.Camera.OrthoHeight, x, now)
	}
	d.press('5')
	near(t, "the eye, back in perspective", d.Camera.Position, eye, 1e-3)

	d.edit()
	d.Scene.Find("Left").SetCamera(&engine.Camera{Position: math3d.V3(1, 2, 30)})
	d.press('0')
	near(t, "the file's camera", d.Camera.Position, math3d.V3(1, 2, 30), 1e-5)
}

func TestHoverClickAndDoubleClick(t *testing.T) {
	d := sitDown(t)
	plain := d.screen
	d.moveTo(d.project(onLeft))
	d.rest()
	mentions(t, d.words(), "Left, triangle")
	if corner := d.project(math3d.V3(-4, 1.5, 1)); bytes.Equal(row8(d.screen, corner), row8(plain, corner)) {
		t.Error("hovering left the block's edge as it was")
	}
	equal(t, "accents before a click", d.accents(), 0)

	d.click(onLeft)
	d.rest()
	mentions(t, d.out.String(), `"hit":true,"node":"Left"`, `"normal":[0,0,1]`)
	mentions(t, d.words(), "Left", "triangle", "normal 0.000, 0.000, 1.000")
	if d.accents() < 100 {
		t.Errorf("the selection shows in %d pixels", d.accents())
	}
	d.click(onRight, shift)
	equal(t, "the selection", names(d.selection.parts), "Left Right")

	d.click(math3d.V3(0, 4, 0))
	mentions(t, d.out.String(), `{"hit":false}`)
	equal(t, "the selection after a miss", names(d.selection.parts), "")

	d.click(onRight)
	d.press(engine.MouseLeft)
	near(t, "the target after a double click", d.Target, onRight, 0.05)
	equal(t, "lines printed", strings.Count(d.out.String(), "\n"), 4)
}

// row8 returns the eight pixels about a point.
func row8(img *image.NRGBA, p math3d.Vec2) []byte {
	return img.Pix[img.PixOffset(int(p.X)-4, int(p.Y)):][:32]
}

func TestRectangleFocusHideIsolateAndUndo(t *testing.T) {
	d := sitDown(t)
	d.press('1')
	shot := d.Shot
	d.dragBetween(d.project(math3d.V3(5, 4, 1)), d.project(onLeft), ctrl, engine.MouseLeft)
	equal(t, "the selection", names(d.selection.parts), "Left Right")
	equal(t, "the shot", d.Shot, shot)

	d.press('I')
	equal(t, "what shows when isolated", d.shown(), "Left Right")
	d.click(onRight)
	d.press('F')
	near(t, "the focus", d.Target, math3d.V3(3, 1.5, 0), 1e-5)
	d.press(engine.KeyDelete)
	equal(t, "what shows after hiding", d.shown(), "Left")
	d.press(ctrl, 'Z')
	equal(t, "what shows after an undo", d.shown(), "Left Right")
	d.press('U')
	equal(t, "what shows at last", d.shown(), "Floor Left Right")
}

func TestIsolatingAChildHidesItsParentsMeshAlone(t *testing.T) {
	d := sitDown(t)
	d.edit()
	if err := d.Scene.Find("Floor").Add(d.Scene.Find("Left")); err != nil {
		t.Fatal(err)
	}
	d.click(onLeft)
	d.press('I')
	equal(t, "what shows", d.shown(), "Left")
	d.press('U')
	equal(t, "what shows again", d.shown(), "Floor Left Right")
}

func TestMeasurementsStayUntilTheyAreCleared(t *testing.T) {
	d := sitDown(t)
	d.push("Measure")
	d.click(math3d.V3(-4, 3, 1))
	mentions(t, d.words(), "distance 0 ")
	d.click(math3d.V3(4, 3, 1))
	mentions(t, d.out.String(), `{"measurement":{"distance":8,"points":[[-4,3,1],[4,3,1]],"nodes":["Left","Right"],"node_ids":[2,3]}}`)
	d.click(math3d.V3(2, 3, 1))
	d.click(math3d.V3(2, 0, 1))
	d.click(onLeft) // one that is never finished
	d.press(engine.KeyEscape)
	d.press(engine.KeyEscape)
	d.press(engine.KeyF5)
	d.rest()
	mentions(t, d.words(), "distance 3 ", "distance 8 ")
	equal(t, "measurements", strings.Count(d.words(), "distance"), 2)
	d.push("Remove")
	equal(t, "measurements after one is removed", strings.Count(d.words(), "distance"), 1)
	d.push("Clear")
	equal(t, "measurements at last", strings.Count(d.words(), "distance"), 0)
}

func TestDraggingNodesAlongPlanes(t *testing.T) {
	d := sitDown(t)
	left, shot := d.Scene.Find("Left"), d.Shot
	d.edit()
	parent := engine.NewNode("Parent", nil) // its scale must not change how far its child goes
	parent.SetScale(math3d.V3(2, 2, 2))
	left.SetScale(math3d.V3(0.5, 0.5, 0.5))
	if d.Scene.Add(parent) != nil || parent.Add(left) != nil {
		t.Fatal("cannot reparent")
	}
	d.press('T')
	by := math3d.V3(1, 0, 2)
	d.dragBetween(d.project(onLeft), d.project(onLeft.Add(by)), engine.MouseLeft)
	near(t, "a level move", left.WorldPosition(), by, 1e-3)
	mentions(t, d.words(), "moved by 1, 0, 2 ")
	d.press(ctrl, 'Z')

	by = math3d.V3(1, 2, 0)
	d.click(onLeft)
	d.click(onRight, shift)
	d.dragBetween(d.project(onLeft), d.project(onLeft.Add(by)), shift, engine.MouseLeft)
	near(t, "an upright move", left.WorldPosition(), by, 1e-3)
	near(t, "the rest of the selection", d.Scene.Find("Right").WorldPosition(), by, 1e-3)
	equal(t, "the shot", d.Shot, shot)
}

func TestSectionCutsAndMoves(t *testing.T) {
	d := sitDown(t)
	picks := func(point math3d.Vec3) string {
		d.click(point)
		return names(d.selection.parts)
	}
	d.press('C')
	equal(t, "picks with -X cut away", picks(onLeft)+"/"+picks(onRight), "/Right")
	d.press(shift, 'C')
	equal(t, "picks with +X cut away", picks(onLeft)+"/"+picks(onRight), "Left/")

	d.holdFor(30, engine.KeyDown)
	moved := d.section.plane().Point()
	near(t, "the plane after half a second", moved, math3d.V3(d.size()/12, 0, 0), 0.1)
	shot := d.Shot
	d.hold([]engine.Key{ctrl}, func() { d.do(engine.Event{Kind: engine.WheelEvent, Wheel: 1000}) })
	near(t, "the plane at its limit", d.section.plane().Point(), math3d.V3(-6, 0, 0), 1e-4)
	equal(t, "the shot", d.Shot, shot)

	for range 3 {
		d.press('C')
	}
	equal(t, "sections left", len(d.Scene.Sections), 0)
}

func TestFlyAndWalk(t *testing.T) {
	d := sitDown(t, "yard.obj", "--eye=-3,5,5", "--target=-3,5,0")
	d.holdFor(10, 'W')
	equal(t, "the eye after W in orbit", d.Camera.Position, math3d.V3(-3, 5, 5))

	d.press(engine.KeyTab)
	d.holdFor(59, 'E')
	near(t, "the eye after a second's rise", d.Camera.Position, math3d.V3(-3, 5+d.size()/6, 5), 0.1)

	d.press(engine.KeyTab)
	d.holdFor(120, 'W')
	near(t, "the eye of a walker at the block", d.Camera.Position, math3d.V3(-3, 1.7, 1.26), 0.02)
	d.holdFor(10, engine.KeySpace)
	if d.Camera.Position.Y < 2 || d.player.playing {
		t.Errorf("Space took the eye to %v; playing: %v", d.Camera.Position, d.player.playing)
	}
	d.rest() // a walker who stands still costs nothing
	d.press(engine.KeyTab)
	equal(t, "the mode", d.navigator.mode, orbiting)
}

func TestAWalkFromOutsideStartsInTheMiddle(t *testing.T) {
	d := sitDown(t, "yard.obj", "--eye=-3,1,20", "--target=-3,1,0") // facing a wall, over nothing
	d.press(shift, engine.KeyTab)
	d.rest()
	near(t, "the eye", d.Camera.Position, math3d.V3(0, 1.7, 0), 0.02)
}

func TestPlayPauseAndStep(t *testing.T) {
	d := sitDown(t)
	d.holdFor(30, engine.KeySpace)
	d.press(engine.KeySpace)
	if d.Camera.Position.X < 1 {
		t.Errorf("with no clip, Space took the eye to %v", d.Camera.Position)
	}

	left := d.Scene.Find("Left")
	d.Scene.Animations = []*engine.Animation{{Name: "Rise", Channels: []engine.Channel{
		{Node: left, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 30, 0}},
	}}}
	d.press(engine.KeyRight)
	near(t, "a step", left.Position(), math3d.V3(0, 1, 0), 1e-4)
	d.press(engine.KeyLeft)
	d.press(engine.KeyLeft)
	near(t, "a step back past the start", left.Position(), math3d.V3(0, 29, 0), 1e-3)
	d.holdFor(20, engine.KeySpace)
	d.press(engine.KeySpace)
	d.rest()
	near(t, "a third of a second later", left.Position(), math3d.V3(0, 10, 0), 1)
	mentions(t, d.words(), "Rise 0.3")
	d.press('N')
	equal(t, "the rest pose", left.Position(), math3d.Vec3{})
}

func TestEachToggleChangesThePictureAndComesBack(t *testing.T) {
	d := sitDown(t)
	d.press(engine.KeyEnter)
	first := d.screen
	for _, c := range []struct {
		keys  []engine.Key
		cycle int
	}{
		{[]engine.Key{'Z'}, 6}, {[]engine.Key{shift, 'Z'}, 6}, {[]engine.Key{'L'}, 2}, {[]engine.Key{'B'}, 2},
		{[]engine.Key{'G'}, 2}, {[]engine.Key{'X'}, 2}, {[]engine.Key{'O'}, 3}, {[]engine.Key{'C'}, 4},
		{[]engine.Key{'H'}, 2}, {[]engine.Key{'P'}, 2},
	} {
		for i := 1; i <= c.cycle; i++ {
			d.press(c.keys...)
			d.rest()
			// A box is flat already.
			if same := bytes.Equal(d.screen.Pix, first.Pix); same != (i == c.cycle) && d.Options.Shading != render.Flat {
				t.Errorf("after %q %d times, the picture is as at first: %v", c.keys[len(c.keys)-1], i, same)
			}
		}
	}
	d.press(shift, 'Z')
	equal(t, "the mode before the first", d.Options.Shading, render.Normals)
	d.press(shift, 'L')
	equal(t, "the ground", d.Options.Ground, true)
	d.press('P')
	d.rest() // on a slow machine the first picture is rough
	mentions(t, d.words(), "triangles 36", "640×300, 4 samples", engine.SIMD())
	d.press(ctrl, 'Q')
	equal(t, "ended", d.ended && d.result == nil, true)
}

func TestOctreeView(t *testing.T) {
	d := sitDown(t)
	d.edit()
	ball := engine.NewNode("Ball", engine.NewSphere(1, 96, nil))
	ball.SetPosition(math3d.V3(0, 2, 0))
	if err := d.Scene.Add(ball); err != nil {
		t.Fatal(err)
	}
	d.click(ball.Position())
	d.press('O')
	for range 5 {
		d.press(engine.KeyPageUp)
	}
	equal(t, "cells at depth 0", d.helpers.octree.cells, 1)
	d.press(engine.KeyPageDown)
	equal(t, "cells at depth 1", d.helpers.octree.cells, 8)
	for range 20 {
		d.press(engine.KeyPageDown)
	}
	leaves, depth := d.helpers.octree.cells, d.helpers.octree.deepest
	d.press(engine.KeyPageUp)
	equal(t, "the depth above the deepest", d.helpers.octree.deepest, depth-1)

	d.press('O')
	if d.helpers.octree.cells < 3 || d.helpers.octree.cells > leaves/10 {
		t.Errorf("the ray searched %d cells of a tree with %d leaves", d.helpers.octree.cells, leaves)
	}
}

func TestNoChordHasTwoMeaningsAndAllAreInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/viewer.md")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{"W": true, "A": true, "S": true, "D": true, "Q": true, "E": true}
	for _, g := range sitDown(t).actions() {
		for _, act := range g.actions {
			for chord := range strings.SplitSeq(act.keys, ", ") {
				mentions(t, strings.ReplaceAll(string(manual), "`", ""), chord)
				equal(t, chord+" is taken", seen[chord], false)
				seen[chord] = chord != ""
			}
		}
	}
}

func TestAWalkStartsOnTheStreetAtAPersonsHeight(t *testing.T) {
	for _, c := range []struct {
		what       string
		half, tall float32
		eye        string
		want       float32
	}{
		{"over a roof of a wide town", 4000, 200, "0,250,0", 1.7},
		{"just over that roof", 4000, 200, "0,203,0", 201.7},
		{"in a tower measured in millimeters", 4000, 30000, "2000,500,0", 1282.5},
	} {
		model := box("Street", math3d.V3(-c.half, -1, -c.half), math3d.V3(c.half, 0, c.half)) + box("Tower", math3d.V3(-12, 0, -12), math3d.V3(12, c.tall, 12))
		d := openText(t, "town.obj", model, "--eye="+c.eye, "--target=0,0,-500")
		d.press(shift, engine.KeyTab)
		d.rest()
		near(t, "the eye "+c.what, math3d.V3(0, d.Camera.Position.Y, 0), math3d.V3(0, c.want, 0), c.want/1000+0.05)
		if feet := d.Camera.Position.Y - d.navigator.eyeHeight(); feet < 1 && max(d.Camera.Position.Abs().X, d.Camera.Position.Abs().Z) < 12 {
			t.Errorf("%s, the walk starts inside the tower", c.what)
		}
		before := d.navigator.eyeHeight()
		d.holdFor(29, 'E')
		near(t, "the height after half a second's growth", math3d.V3(0, d.navigator.eyeHeight()/before, 0), math3d.V3(0, 2, 0), 0.01)
	}
}

func TestAFrenchKeyboardFliesAndKeepsItsShortcuts(t *testing.T) {
	d := sitDown(t)
	z := []engine.Event{{Kind: engine.PressEvent, Key: 'Z', Place: 'W'}, {Kind: engine.ReleaseEvent, Key: 'Z'}}
	d.do(z...)
	equal(t, "the shading in orbit", d.Options.Shading, render.Unlit)
	d.press(engine.KeyTab)
	before := d.Camera.Position
	d.do(z...)
	near(t, "the way of a flight", d.Camera.Position.Sub(before).Normalize(), d.Camera.Forward(), 1e-3)
	equal(t, "the shading in flight", d.Options.Shading, render.Unlit)
}

func TestACapturedCursorLooksAround(t *testing.T) {
	d := sitDown(t, "yard.obj", "--eye=0,1,0", "--target=0,1,-1")
	d.press('J')
	d.do(engine.Event{Kind: engine.MotionEvent, Motion: math3d.V2(300, 0)})
	d.press(engine.MouseLeft)
	equal(t, "what a click picks after a quarter turn", names(d.selection.parts), "Right")
	d.press(engine.KeyEscape)
	equal(t, "captured after Esc", d.in.Captured, false)
}

func TestEscapeTakesTheCardDownWithAnyTool(t *testing.T) {
	d := sitDown(t)
	for key, presses := range map[engine.Key]int{'8': 1, 'T': 2} {
		d.press(key)
		d.click(onRight)
		for range presses {
			mentions(t, d.words(), "picked")
			d.press(engine.KeyEscape)
		}
		equal(t, "the card is up after Esc", strings.Contains(d.words(), "picked"), false)
	}
}

func TestHoveringMarksNothingOnOrAroundWhatIsInFront(t *testing.T) {
	d := sitDown(t, "yard.obj", "--eye=3,12,12", "--target=0,0,0")
	d.edit()
	d.Scene.Find("Left").SetPosition(math3d.V3(3, 0, 0)) // onto the floor's diagonals
	d.tick()
	d.rest()
	plain := d.screen
	d.moveTo(d.project(math3d.V3(-3, 0, -1)))
	d.rest()
	b, onBlocks, elsewhere := &d.painter.shown.buffers, 0, 0
	for y := 30; y < 250; y++ { // between the toolbar and the status
		for x := 4; x < 636; x++ {
			if d.screen.NRGBAAt(x, y) == plain.NRGBAAt(x, y) {
				continue
			}
			if b.IDs[y*b.Width+x].Instance == d.Scene.Find("Left").ID() {
				onBlocks++
			} else {
				elsewhere++
			}
		}
	}
	if onBlocks > 8 || elsewhere < 500 { // the triangle's edge may reach a pixel in
		t.Errorf("hovering over the floor marks %d pixels of a block, and %d others", onBlocks, elsewhere)
	}
}
