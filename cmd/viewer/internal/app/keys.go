package app

import (
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A control is a line of the help, and what its keys do. The mouse's lines have no keys.
type control struct {
	label, help string
	keys        map[chord]func(*app)
}

// A chord is a key, perhaps with Control. What Shift changes is up to the action.
type chord struct {
	key     engine.Key
	control bool
}

type keys = map[chord]func(*app)

type group struct {
	title    string
	controls []control
}

// controls returns all that the user can do, in the columns of the help. On a US keyboard, no letter
// here steers a flight or a walk.
func controls() [][]group {
	view := func(name string) func(*app) { return func(a *app) { a.lookFrom(name) } }
	return [][]group{{
		{"Camera", []control{
			{"Left drag", "orbit, or look around", nil},
			{"Right drag", "pan (or middle, or Shift+left)", nil},
			{"Wheel", "zoom toward the cursor, or set speed", nil},
			{"Double click", "orbit about that point", nil},
			{"1 3 7", "front, right, top (Ctrl: opposite)", keys{
				{key: '1'}: view("front"), {key: '3'}: view("right"), {key: '7'}: view("top"),
				{'1', true}: view("back"), {'3', true}: view("left"), {'7', true}: view("bottom"),
			}},
			{"5", "orthographic", keys{{key: '5'}: (*app).toggleOrtho}},
			{"0", "the file's next camera", keys{{key: '0'}: (*app).nextCamera}},
			{"Enter", "reset", keys{{key: engine.KeyEnter}: (*app).goHome}},
			{"Tab", "orbit, fly, walk", keys{{key: engine.KeyTab}: (*app).nextMode}},
			{"W A S D", "fly or walk (Shift: faster)", nil},
			{"E Q, Space", "rise and sink, or grow; jump", nil},
			{"J", "look around with no button held", keys{{key: 'J'}: (*app).toggleCapture}},
		}},
		{"Select", []control{
			{"Click", "pick and print (Shift: add)", nil},
			{"Y", "outline of nodes and primitives", keys{{key: 'Y'}: func(a *app) { a.showOutline = !a.showOutline }}},
			{"Ctrl+drag", "select by rectangle", nil},
			{"F", "focus", keys{{key: 'F'}: (*app).focus}},
			{"Delete, I", "hide, isolate", keys{
				{key: engine.KeyDelete}: (*app).hide, {key: engine.KeyBackspace}: (*app).hide, {key: 'I'}: (*app).isolate,
			}},
			{"M", "measure (Shift: no snapping)", keys{{key: 'M'}: func(a *app) { a.useTool(measureTool) }}},
			{"T", "drag nodes (Shift: upright plane)", keys{{key: 'T'}: func(a *app) { a.useTool(moveTool) }}},
			{"Ctrl+Z, U", "undo a move or a hiding, undo all", keys{{'Z', true}: (*app).undo, {key: 'U'}: (*app).undoAll}},
			{"Esc", "close, deselect", keys{{key: engine.KeyEscape}: (*app).escape}},
		}},
	}, {
		{"Show", []control{
			{"K", "look: plain, studio, technical", keys{{key: 'K'}: (*app).nextLook}},
			{"V", "next material variant", keys{{key: 'V'}: (*app).nextVariant}},
			{"R", "inspect (Shift: mark the faults)", keys{{key: 'R'}: (*app).toggleInspection}},
			{"Z", "shading mode (Shift: back)", keys{{key: 'Z'}: (*app).nextShading}},
			{"L", "shadows (Shift: ground)", keys{{key: 'L'}: (*app).toggleShadows}},
			{"B", "sky", keys{{key: 'B'}: (*app).toggleSky}},
			{"G, X", "grid, axes", keys{
				{key: 'G'}: func(a *app) { a.toggle("Grid", &a.showGrid) }, {key: 'X'}: func(a *app) { a.toggle("Axes", &a.showAxes) },
			}},
			{"C", "section: X, Y, Z, off (Shift: flip)", keys{{key: 'C'}: (*app).nextSection}},
			{"Up Down", "move the section (or Ctrl+wheel)", nil},
			{"O", "octree: cells, last pick's cells, off", keys{{key: 'O'}: (*app).nextOctreeMode}},
			{"PgUp PgDn", "octree depth", keys{
				{key: engine.KeyPageUp}: func(a *app) { a.deepen(-1) }, {key: engine.KeyPageDown}: func(a *app) { a.deepen(1) },
			}},
		}},
		{"Animation", []control{
			{"Space", "play or pause (with no clip: turn)", keys{{key: engine.KeySpace}: (*app).togglePlay}},
			{"Left Right", "step", keys{
				{key: engine.KeyLeft}: func(a *app) { a.step(-1) }, {key: engine.KeyRight}: func(a *app) { a.step(1) },
			}},
			{"N", "next clip", keys{{key: 'N'}: (*app).nextClip}},
		}},
		{"Viewer", []control{
			{"Drop a file", "open the model, or light with the HDR", nil},
			{"F5", "reload (saving the file does too)", keys{{key: engine.KeyF5}: (*app).reload}},
			{"F12", "screenshot", keys{{key: engine.KeyF12}: (*app).screenshot}},
			{"P", "statistics", keys{{key: 'P'}: func(a *app) { a.showStats = !a.showStats }}},
			{"H", "this help", keys{{key: 'H'}: (*app).toggleHelp, {key: engine.KeyF1}: (*app).toggleHelp}},
			{"Ctrl+Q", "quit", nil},
		}},
	}}
}

// withCommandAsControl makes a Mac's Cmd, which is Super elsewhere, do what Ctrl does. While either is
// down a letter is a shortcut, and does not steer.
func withCommandAsControl(in engine.Input) *engine.Input {
	if in.Down(engine.KeyControl) || in.Down(engine.KeySuper) {
		prints := func(k engine.Key) bool { return k > engine.KeySpace }
		in.Held = append(slices.DeleteFunc(slices.Clone(in.Held), prints), engine.KeyControl)
	}
	return &in
}

func (a *app) handleKeys() {
	for _, key := range a.in.Presses {
		pressed := chord{key, a.in.Down(engine.KeyControl)}
		a.quit = a.quit || pressed == chord{'Q', true} // even before there is a model
		if a.document == nil || a.steers(key) {
			continue
		}
		for _, column := range controls() {
			for _, g := range column {
				for _, c := range g.controls {
					if act := c.keys[pressed]; act != nil {
						act(a)
					}
				}
			}
		}
	}
}

func (a *app) shift() bool { return a.in.Down(engine.KeyShift) }

func (a *app) toggle(name string, on *bool) {
	*on = !*on
	a.say("%s %s", name, map[bool]string{false: "off", true: "on"}[*on])
}

func (a *app) toggleHelp() { a.showHelp = !a.showHelp }

// escape backs out of one thing at a time.
func (a *app) escape() {
	switch {
	case a.captured:
		a.captured = false
	case a.showHelp:
		a.showHelp = false
	case a.notice.sticky:
		a.notice = notice{}
	case a.tool != noTool:
		a.useTool(a.tool)
	case len(a.selected) > 0:
		a.choose(nil, false)
	case a.showOutline || a.showInspection || a.showStats:
		a.showOutline, a.showInspection, a.showFaults, a.showStats = false, false, false, false
	default:
		a.setMode(orbiting)
	}
}

func (a *app) nextShading() {
	const modes = render.Normals + 1
	step := render.Shading(1)
	if a.shift() {
		step = modes - 1
	}
	a.Options.Shading = (a.Options.Shading + step) % modes
	a.say("Shading: %v", a.Options.Shading)
}

func (a *app) toggleShadows() {
	if a.shift() {
		a.toggle("Ground", &a.Options.Ground)
	} else {
		a.toggle("Shadows", &a.Options.Shadows)
	}
}

func (a *app) toggleSky() {
	sky := a.Options.Background == render.Sky
	a.toggle("Sky", &sky)
	switch asked := a.config.Render.Background; {
	case sky:
		a.Options.Background = render.Sky
	case asked == render.Sky:
		a.Options.Background = render.Backdrop
	default:
		a.Options.Background = asked
	}
}
