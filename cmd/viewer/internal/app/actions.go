package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// An action is something that the user can do. It is a row of the help, and of its group's menu.
type action struct {
	keys  string // such as "Ctrl+Z", with ", " between several; or a gesture, in words
	name  string
	run   func()    // nil for a gesture, which the help only describes
	on    bool      // it is switched on now
	icon  *hud.Icon // puts it on the toolbar
	click func()    // if set, a click does this in place of run
}

// A group is actions under a heading. An icon puts it on the toolbar, as a menu.
type group struct {
	title   string
	icon    *hud.Icon
	actions []action
}

// actions returns all that the user can do with the open model. On a US keyboard, no letter here
// steers a flight or a walk.
func (a *app) actions() []group {
	d, nav, octree := a.doc, &a.navigator, &a.helpers.octree
	view := func(keys, name string) action {
		lower := strings.ToLower(name)
		return action{keys: keys, name: name, run: func() { nav.lookFrom(lower) }, on: nav.looksFrom(lower)}
	}
	look := func(name string, look engine.Look) action {
		return action{name: name, run: func() { a.setLook(look) }, on: d.Look == look}
	}
	option := func(keys, name string, on *bool) action {
		return action{keys: keys, name: name, run: func() { a.toggle(name, on) }, on: *on}
	}
	panel := func(keys, name string, icon *hud.Icon, open *bool) action {
		return action{keys: keys, name: name, icon: icon, run: func() { *open = !*open }, on: *open}
	}
	use := func(keys, name string, icon *hud.Icon, t tool) action {
		return action{keys: keys, name: name, icon: icon, run: func() { a.useTool(t) }, on: a.tool == t}
	}
	return []group{
		{"File", nil, []action{
			{keys: "Ctrl+O", name: "Open", icon: openIcon, run: a.chooseModel},
			{keys: "Ctrl+S", name: "Save the model", icon: saveIcon, run: func() { a.chooseSave(func() {}) }},
			{keys: "F12", name: "Save the picture", icon: cameraIcon, run: a.screenshot},
			{keys: "Ctrl+C", name: "Copy the view's command line", icon: terminalIcon, run: a.copyCommandLine},
			{keys: "F5", name: "Reload", run: a.reload},
			{keys: "Drop a file", name: "Open it, or light with an HDR"},
			{keys: "Ctrl+Q", name: "Quit", run: func() { a.closing = true }},
		}},
		{"View", cubeIcon, []action{
			view("1", "Front"), view("Ctrl+1", "Back"), view("3", "Right"), view("Ctrl+3", "Left"),
			view("7", "Top"), view("Ctrl+7", "Bottom"), view("9", "Iso"),
			{keys: "5", name: "Orthographic", run: nav.toggleOrtho, on: d.Camera.OrthoHeight > 0},
			{keys: "F", name: "Focus", run: func() { nav.focus(a.selection.bounds()) }},
			{keys: "Enter", name: "Reset the camera", run: nav.goHome},
			{keys: "0", name: "The file's next camera", run: nav.nextCamera},
			{keys: "Tab", name: "Orbit, fly, walk", run: nav.nextMode, on: nav.mode != orbiting},
			{keys: "J", name: "Capture the cursor", run: nav.toggleCapture},
			{keys: "Left drag", name: "Orbit, or look around"},
			{keys: "Right drag", name: "Pan"},
			{keys: "Wheel", name: "Zoom, or set the speed"},
			{keys: "Double click", name: "Orbit about that point"},
			{keys: "W A S D", name: "Fly or walk"},
			{keys: "E Q", name: "Rise and sink, or grow"},
		}},
		{"Look", sunIcon, []action{
			look("Plain", engine.Plain), look("Studio", engine.Studio), look("Technical", engine.Technical),
			{keys: "K", name: "Next look", run: a.nextLook},
			{keys: "Z", name: "Next shading mode", run: a.nextShading, on: d.Options.Shading != render.PBR},
			{keys: "V", name: "Next material variant", run: a.nextVariant, on: d.Variant != ""},
			option("L", "Shadows", &d.Options.Shadows), option("Shift+L", "Ground", &d.Options.Ground),
			{keys: "B", name: "Sky", run: a.toggleSky, on: d.Options.Background == render.Sky},
			option("G", "Grid", &a.helpers.grid), option("X", "Axes", &a.helpers.axes),
		}},
		{"Parts", nil, []action{
			panel("Y", "Outline", treeIcon, &a.outline.open),
			{keys: "Ctrl+F", name: "Find by name", run: a.outline.startSearch},
			{keys: "Click", name: "Select; with Shift, add"},
			{keys: "Ctrl+drag", name: "Select by rectangle"},
			{keys: "Delete, Backspace", name: "Hide", run: a.selection.hide},
			{keys: "I", name: "Isolate", run: a.selection.isolate},
			{keys: "Shift+G", name: "Ghost", run: a.selection.toggleGhost, on: a.selection.ghosted()},
			{keys: "Shift+I", name: "Ghost the rest", run: func() { a.selection.ghostRest() }},
			{keys: "Shift+U", name: "Show all", icon: eyeIcon, run: d.showAll},
			{keys: "Ctrl+Z", name: "Undo", icon: undoIcon, run: func() { a.undo(1) }},
			{keys: "U", name: "Undo all", run: func() { a.undo(len(d.history)) }},
		}},
		{"Tools", nil, []action{
			use("M", "Measure", rulerIcon, measureTool),
			{keys: "Shift+M", name: "Clear the measurements", run: a.ruler.clear},
			use("T", "Move", moveIcon, moveTool),
			{keys: "C", name: "Section", icon: sectionIcon, run: a.section.next, click: a.section.toggle, on: a.section.plane() != nil},
			{keys: "Shift+C", name: "Flip the section", run: a.section.flip},
			{keys: "Up Down", name: "Move the section"},
			{keys: "Shift+X", name: "Explode", icon: explodeIcon, run: a.exploder.toggle, on: a.exploder.inUse()},
			{keys: "Shift+K", name: "Clashes", icon: clashIcon, run: a.clashes.toggle, on: a.clashes.open},
			{keys: "R", name: "Inspect", icon: infoIcon, run: a.inspector.toggle, on: a.inspector.open},
			{keys: "Shift+R", name: "Mark the faults", run: a.inspector.toggleMarks, on: a.inspector.marks},
			{keys: "O", name: "Octree: cells, last pick, off", run: octree.nextMode, on: octree.mode != noOctree},
			{keys: "PgUp", name: "Coarser cells", run: func() { octree.deepen(-1) }},
			{keys: "PgDn", name: "Finer cells", run: func() { octree.deepen(1) }},
		}},
		{"Animation", nil, []action{
			{keys: "Space", name: "Play the clip, or turn", icon: playIcon, run: a.player.toggle, on: a.player.playing},
			{keys: "Left", name: "Step back", run: func() { a.player.step(-1) }},
			{keys: "Right", name: "Step on", run: func() { a.player.step(1) }},
			{keys: "N", name: "Next clip", run: a.player.nextClip},
		}},
		{"Window", nil, []action{
			{keys: "H, F1", name: "Help", icon: helpIcon, run: func() { a.toggleMenu(helpMenu) }, on: a.menu == helpMenu},
			{keys: "Shift+H", name: "Hide the toolbar", icon: upIcon, run: func() { a.hideToolbar = !a.hideToolbar }},
			panel("P", "Statistics", nil, &a.showStats),
			{keys: "Esc", name: "Close, or deselect", run: a.escape},
		}},
	}
}

// find returns the first action that meets a condition, or the zero one.
func find(groups []group, meets func(action) bool) action {
	for _, g := range groups {
		if i := slices.IndexFunc(g.actions, meets); i >= 0 {
			return g.actions[i]
		}
	}
	return action{}
}

var keyNames = map[engine.Key]string{
	engine.KeySpace: "Space", engine.KeyEnter: "Enter", engine.KeyEscape: "Esc", engine.KeyTab: "Tab",
	engine.KeyBackspace: "Backspace", engine.KeyDelete: "Delete", engine.KeyLeft: "Left", engine.KeyRight: "Right",
	engine.KeyPageUp: "PgUp", engine.KeyPageDown: "PgDn", engine.KeyF1: "F1", engine.KeyF5: "F5", engine.KeyF12: "F12",
}

// actionFor returns what a key does. Where Shift makes no other action of it, what Shift changes is up
// to the action.
func (a *app) actionFor(key engine.Key) action {
	chord, groups := cmp.Or(keyNames[key], string(key)), a.actions()
	if a.in.Down(engine.KeyControl) {
		chord = "Ctrl+" + chord
	}
	with := func(chord string) action {
		return find(groups, func(act action) bool { return slices.Contains(strings.Split(act.keys, ", "), chord) })
	}
	if shifted := with("Shift+" + chord); a.shift() && shifted.run != nil {
		return shifted
	}
	return with(chord)
}

// handleKeys gives the keyboard to a save or a dialog, or else to the search, or else to the actions.
func (a *app) handleKeys() {
	in := a.in
	switch {
	case in.Pressed('Q') && in.Down(engine.KeyControl): // even before there is a model
		a.closing = true
	case a.saving != nil:
		if in.Pressed(engine.KeyEscape) {
			a.saving.abandon()
		}
	case a.dialog != nil && in.Pressed(engine.KeyEscape):
		a.dialog = nil
	case a.dialog != nil:
		a.dialog.takeKeys()
	case a.outline.searching && a.outline.takeKeys():
	case a.doc != nil:
		for _, key := range in.Presses {
			if act := a.actionFor(key); act.run != nil && !a.navigator.steers(key) {
				act.run()
			}
		}
		return
	}
	in.Held = slices.DeleteFunc(slices.Clone(in.Held), steering)
}

// steering reports whether a key could move the camera or the section.
func steering(k engine.Key) bool { return k >= engine.KeySpace || slices.Contains(arrows, k) }

// withCommandAsControl makes a Mac's Cmd, which is Super elsewhere, do what Ctrl does. While either is
// down a letter is a shortcut, and does not steer.
func withCommandAsControl(in engine.Input) *engine.Input {
	if in.Down(engine.KeyControl) || in.Down(engine.KeySuper) {
		prints := func(k engine.Key) bool { return k > engine.KeySpace }
		in.Held = append(slices.DeleteFunc(slices.Clone(in.Held), prints), engine.KeyControl)
	}
	return &in
}

// escape backs out of one thing at a time.
func (a *app) escape() {
	switch {
	case a.navigator.captured:
		a.navigator.captured = false
	case a.menu != "":
		a.menu = ""
	case a.notice.sticky:
		a.notice = notice{}
	case a.tool != selectTool:
		a.useTool(selectTool)
	case len(a.selection.parts) > 0:
		a.selection.clear()
	case a.clashes.open:
		a.clashes.toggle()
	case a.outline.open || a.inspector.open || a.showStats:
		a.outline.open, a.inspector.open, a.inspector.marks, a.showStats = false, false, false, false
	default:
		a.navigator.setMode(orbiting)
	}
}
