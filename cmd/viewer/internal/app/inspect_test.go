package app

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// openText opens a model from the yard's usual eye, or as flags say.
func openText(t *testing.T, name, model string, flags ...string) *desk {
	dir := t.TempDir()
	write(t, dir+"/"+name, model)
	if flags == nil {
		flags = []string{"--eye=0,6,14", "--target=0,1,0"}
	}
	return sitDown(t, append([]string{dir + "/" + name}, flags...)...)
}

// mergeYard makes the yard one nameless node of three primitives, as exporters do.
func (d *desk) mergeYard() *engine.Node {
	d.reshape()
	mesh := &render.Mesh{Name: "Yard"}
	for n := range d.Scene.Root().Children() {
		p := n.Mesh().Primitives[0]
		p.Material = &render.Material{Name: n.Name, BaseColor: render.RGB(0.25, 0.5, 0.75), Roughness: 0.4, Clearcoat: &render.Clearcoat{Strength: 0.6}}
		mesh.Primitives = append(mesh.Primitives, p)
		n.Remove()
	}
	yard := engine.NewNode("", mesh)
	if err := d.Scene.Add(yard); err != nil {
		d.t.Fatal(err)
	}
	return yard
}

// seen names the materials that show at the two blocks' fronts.
func (d *desk) seen() (s string) {
	for _, point := range []math3d.Vec3{onLeft, onRight} {
		if surface, ok := d.Scene.Pick(d.Camera.RayAt(d.project(point), d.in.Bounds())); ok {
			s += surface.Material.Name
		}
		s += "/"
	}
	return s
}

// count counts the pixels of the screen that have a color.
func (d *desk) count(r, g, b uint8) int { return bytes.Count(d.screen.Pix, []byte{r, g, b, 255}) }

func TestPrimitivesAreSelectedHiddenAndIsolatedAlone(t *testing.T) {
	d := sitDown(t)
	d.mergeYard()
	d.click(onLeft)
	mentions(t, d.words(), "Yard, primitive 1", "size 2 × 3 × 2", "Material Left", "base color 0.25, 0.5, 0.75", "roughness 0.4", "clearcoat 0.6")
	d.press(engine.KeyDelete)
	equal(t, "what shows after hiding", d.seen(), "Floor/Right/")
	d.click(onRight)
	mentions(t, d.out.String(), `"primitive":2`)
	d.press('I')
	equal(t, "what shows when isolated", d.seen(), "/Right/")
	d.press('F')
	near(t, "the focus", d.Target, math3d.V3(3, 1.5, 0), 1e-5)
	d.click(onRight)
	equal(t, "the selection after a second click", names(d.selection.parts), "Yard")
	d.press('U')
	d.press(engine.KeyEnter)
	equal(t, "what shows at last", d.seen(), "Left/Right/")
}

func TestHidingAPrimitiveOfAPosedMesh(t *testing.T) {
	d := sitDown(t)
	yard := d.mergeYard()
	for _, p := range yard.Mesh().Primitives {
		p.Targets = []render.MorphTarget{{Positions: make([]math3d.Vec3, len(p.Positions))}}
		p.Influences = [][]render.Influence{make([]render.Influence, len(p.Positions))}
		for i := range p.Positions {
			p.Influences[0][i].Weights[0] = 1
		}
	}
	yard.SetWeights([]float32{1})
	yard.SetSkin(&engine.Skin{Joints: []*engine.Node{d.Scene.Root()}})
	d.click(onLeft)
	d.press(engine.KeyDelete)
	equal(t, "what shows", d.seen(), "Floor/Right/")
	equal(t, "errors", d.errors.String(), "")
}

func TestTheOutlineSelectsHidesFoldsAndScrolls(t *testing.T) {
	d := sitDown(t)
	yard := d.mergeYard()
	for i := range 100 {
		if err := yard.Add(engine.NewNode(fmt.Sprint("Empty ", i), nil)); err != nil {
			t.Fatal(err)
		}
	}
	d.press('Y')
	shot := d.Shot
	d.push("2 Right")
	d.clickAt(center(d.area("0 Floor")), shift)
	d.clickAt(center(d.area("0 Floor")), shift) // it is selected already
	equal(t, "the selection", names(d.selection.parts), "Yard, primitive 0 Yard, primitive 2")
	d.pushIcon("1 Left", eyeIcon)
	equal(t, "what shows", d.seen(), "Floor/Right/")
	d.pushIcon("1 Left", shutEyeIcon)
	equal(t, "what shows again", d.seen(), "Left/Right/")

	d.do(engine.Event{Kind: engine.WheelEvent, Wheel: -1000})
	d.push("Empty 99")
	equal(t, "the last entry", names(d.selection.parts), "Empty 99")
	d.moveTo(center(d.area("Empty 98")))
	d.dragBetween(d.in.Cursor, middle, engine.MouseLeft)
	equal(t, "the shot", d.Shot, shot)
	equal(t, "what the outline prints", d.out.String(), "")

	d.click(onRight) // which scrolls back
	d.area("2 Right")
	d.do(engine.Event{Kind: engine.MoveEvent, Cursor: center(d.area("Outline"))}, engine.Event{Kind: engine.WheelEvent, Wheel: 1000})
	d.pushIcon("Yard", downIcon)
	equal(t, "entries when folded", len(d.outline.entries), 1)
}

func TestInspectionFollowsWhatShowsAndMarksFaults(t *testing.T) {
	// The left block's front is flipped, and the right one has no top.
	model := box("Floor", math3d.V3(-6, -1, -6), math3d.V3(6, 0, 6)) +
		strings.Replace(box("Left", math3d.V3(-4, 0, -1), math3d.V3(-2, 3, 1)), "f -4 -3 -1 -2", "f -2 -1 -3 -4", 1) +
		strings.Replace(box("Right", math3d.V3(2, 0, -1), math3d.V3(4, 3, 1)), "f -6 -2 -1 -5\n", "", 1)
	d := openText(t, "faulty.obj", model)
	mentions(t, d.words(), "Size 12 × 4 × 12")
	d.press('R')
	d.rest()
	mentions(t, d.words(), "Not watertight", "area 396", "volume none", "shells 3", "open edges 4", "flipped faces 2")
	red, purple := d.count(255, 64, 56), d.count(226, 84, 255)
	d.press(shift, 'R')
	d.rest()
	if red, purple = d.count(255, 64, 56)-red, d.count(226, 84, 255)-purple; red < 20 || purple < 2000 {
		t.Errorf("the marks have %d red pixels and %d purple ones", red, purple)
	}
	d.click(onRight)
	d.press(engine.KeyDelete)
	d.rest()
	mentions(t, d.words(), "Watertight", "volume 156", "open edges 0")
	equal(t, "red pixels", d.count(255, 64, 56), 0)
}

func TestMeasuringSnaps(t *testing.T) {
	d := sitDown(t)
	d.press('M')
	snapAt := func(point math3d.Vec3, dx, dy float32, kind snapKind, within float32) {
		t.Helper()
		d.moveTo(d.project(point).Add(math3d.V2(dx, dy)))
		if d.ruler.snapped.Node == nil || d.ruler.snapped.kind != kind {
			t.Fatalf("near %v the snap is %+v, want a %v", point, d.ruler.snapped, kind)
		}
		near(t, "the snap", currentPoint(d.ruler.snapped.Hit), point, within)
	}
	snapAt(math3d.V3(-4, 3, -1), -2, -2, onVertex, 1e-5) // from beside the model
	d.press(engine.MouseLeft)
	snapAt(math3d.V3(4, 0, 1), -2, -2, onVertex, 1e-5)
	d.clickAt(d.in.Cursor)
	mentions(t, d.words(), "distance 8.775 ", "from vertex -4, 3, -1", "span 8, -3, 2")

	snapAt(math3d.V3(3, 3, 1), 0, 2, onEdge, 0.05)
	equal(t, "the edge's height", d.ruler.snapped.Point.Y, 3)
	snapAt(math3d.V3(3, 1.5, 1), 0, 0, onFace, 0.05) // on the diagonal between two triangles
	d.moveTo(d.project(math3d.V3(4, 0, -1)))         // a corner behind the block
	equal(t, "the snap at a hidden corner", d.ruler.snapped.kind, onFace)
	d.hold([]engine.Key{shift}, func() { snapAt(math3d.V3(4, 0, 1), -2, -2, onFace, 0.2) })

	d.edit()
	d.Scene.Sections = []math3d.Plane{math3d.PlaneAt(math3d.V3(0, 2, 0), math3d.V3(0, -1, 0))}
	snapAt(math3d.V3(4, 2, 1), 2, 0, onVertex, 1e-5)

	d.press('7') // from above, the walls are edge-on and each top corner hides a bottom one
	d.press('5')
	snapAt(math3d.V3(4, 2, 1), 2, 2, onVertex, 1e-5)
}

func TestMeasuringLinesAndPoints(t *testing.T) {
	d := openText(t, "sketch.obj", "v -3 0 0\nv -3 4 0\nl 1 2\nv 3 1 0\nv 2 2 0\np 3 4\n")
	d.press('M')
	d.clickAt(d.project(math3d.V3(-3, 4, 0)).Add(math3d.V2(1, 2)))
	d.clickAt(d.project(math3d.V3(3, 1, 0)).Add(math3d.V2(1, 0)))
	mentions(t, d.words(), "span 6, -3, 0")
	d.moveTo(d.project(math3d.V3(-3, 2, 0)).Add(math3d.V2(1, 0)))
	near(t, "a point of the line", d.ruler.snapped.Point, math3d.V3(-3, 2, 0), 0.04)
	equal(t, "its kind", d.ruler.snapped.kind, onEdge)
}

func TestMeasuringAcrossOneSplat(t *testing.T) {
	header := "ply\nformat ascii 1.0\nelement vertex 1\n"
	for _, name := range strings.Fields("x y z scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3 opacity f_dc_0 f_dc_1 f_dc_2") {
		header += "property float " + name + "\n"
	}
	d := openText(t, "disc.ply", header+"end_header\n0 0 0 1 1 -9 1 0 0 0 9 1 1 1\n", "--up=y", "--eye=0,0,14", "--target=0,0,0")
	d.press('M')
	d.click(math3d.V3(-2, 0, 0))
	d.click(math3d.V3(0.1, 0, 0)) // the splat's center is no vertex to snap to
	ends := d.ruler.measured[0]
	near(t, "the span", ends[1].now().Sub(ends[0].now()), math3d.V3(2.1, 0, 0), 0.06)
	equal(t, "the snap", ends[1].kind, onFace)
}

func TestLooksAndVariantsKeepWhatIsHidden(t *testing.T) {
	d := sitDown(t)
	plain := d.screen
	for _, want := range []engine.Look{engine.Studio, engine.Technical, engine.Plain} {
		d.press('K')
		d.notice = notice{}
		d.tick()
		d.rest()
		equal(t, "the look", d.Look, want)
		equal(t, "the picture is as at first", bytes.Equal(d.screen.Pix, plain.Pix), want == engine.Plain)
	}

	yard := d.mergeYard()
	red := new(render.Mesh)
	for _, p := range yard.Mesh().Primitives {
		red.Primitives = append(red.Primitives, &render.Primitive{Positions: p.Positions, Indices: p.Indices, Material: &render.Material{Name: "Red"}})
	}
	yard.SetVariants([]engine.Variant{{Name: "Painted", Mesh: red}})
	d.click(onLeft)
	d.press(engine.KeyDelete)
	d.press('V')
	equal(t, "what shows of the variant", d.seen(), "Red/Red/")
	d.press('V')
	equal(t, "what shows without it", d.seen(), "Floor/Right/")
	d.press('U')
	equal(t, "what shows at last", d.seen(), "Left/Right/")

	d.press('K')
	d.press(engine.KeyF5)
	d.rest()
	equal(t, "the look after a reload", d.Look, engine.Studio)
}

func TestLargeMeasuresAreWrittenOut(t *testing.T) {
	for x, want := range map[float64]string{161314.2: "161314", 99999.7: "100000", -1234.567: "-1234.6", 3e12: "3e+12"} {
		equal(t, "the number", number(x), want)
	}
}
