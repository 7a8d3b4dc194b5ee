package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/setup"
	"github.com/facet/facet/engine"
)

// An outline is the panel that lists the model's nodes and primitives as a tree, or those that a search finds.
type outline struct {
	*session
	selection *selection
	navigator *navigator
	open      bool
	search    field
	searching bool // the search has the keyboard
	unfolded  map[*engine.Node]bool

	entries   []outlineEntry        // those that are not folded away; nil when they must be listed anew
	allHidden map[*engine.Node]bool // those that have something below them, and all of it hidden
	hidings   int                   // the document's, when they were listed
}

type outlineEntry struct {
	part
	depth  int
	hidden bool // it is, or a node above it, or all that is below it
}

// name leaves out a primitive's node, which is in the row above.
func (e outlineEntry) name() string {
	if !e.IsPrimitive() {
		return describe(e.part)
	}
	if material := label(e.part); material != "" {
		return fmt.Sprint(e.Primitive, " ", brief(material, 60))
	}
	return fmt.Sprint("primitive ", e.Primitive)
}

// below returns the parts directly below a node. A lone primitive counts only while it is hidden.
func (o *outline) below(n *engine.Node) (parts []part) {
	if own := setup.Primitives(n); len(own) != 1 || own[0].Hidden() {
		parts = own
	}
	for child := range n.Children() {
		if !child.Helper() {
			parts = append(parts, setup.Whole(child))
		}
	}
	return parts
}

func (o *outline) looksHidden(p part) bool {
	return p.Hidden() || !p.IsPrimitive() && o.allHidden[p.Node]
}

// list fills in the entries. At first it unfolds as far as there is only one, and in a small model all groups.
func (o *outline) list() {
	const smallModel = 200 // nodes
	root, wanted := o.doc.Scene.Root(), strings.ToLower(strings.TrimSpace(o.search.text))
	o.entries, o.allHidden, o.hidings = []outlineEntry{}, map[*engine.Node]bool{}, o.doc.hidings
	for _, n := range slices.Backward(slices.Collect(root.All())) {
		below := append(o.below(n), setup.Primitives(n)...)
		o.allHidden[n] = len(below) > 0 && !slices.ContainsFunc(below, func(p part) bool { return !o.looksHidden(p) })
	}
	var stack []outlineEntry
	pushBelow := func(e outlineEntry) {
		for _, p := range slices.Backward(o.below(e.Node)) {
			stack = append(stack, outlineEntry{p, e.depth + 1, e.hidden || o.looksHidden(p)})
		}
	}
	for pushBelow(outlineEntry{part: setup.Whole(root), depth: -1}); len(stack) > 0; {
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if wanted == "" {
			o.entries = append(o.entries, e)
			if _, chosen := o.unfolded[e.Node]; !chosen {
				o.unfolded[e.Node] = len(stack) == 0 && len(o.entries) == e.depth+1 || e.Node.Mesh() == nil && o.doc.counts.Nodes <= smallModel
			}
		} else if strings.Contains(strings.ToLower(label(e.part)), wanted) {
			o.entries = append(o.entries, outlineEntry{e.part, 0, e.hidden})
		}
		if !e.IsPrimitive() && (o.unfolded[e.Node] || wanted != "") {
			pushBelow(e)
		}
	}
}

// show brings a part back into the picture, whichever nodes above or below it keep it out.
func (o *outline) show(p part) {
	parts := []part{p}
	for i := 0; i < len(parts); i++ {
		if at := parts[i]; !at.IsPrimitive() && o.allHidden[at.Node] {
			parts = append(parts, o.below(at.Node)...)
		}
	}
	for n := p.Node; n != nil; n = n.Parent() {
		parts = append(parts, setup.Whole(n))
	}
	o.doc.setHidden(parts, false)
}

func (o *outline) startSearch() { o.open, o.searching = true, true }

func (o *outline) endSearch() { o.search.text, o.searching, o.entries = "", false, nil }

func (o *outline) selectFound() {
	var parts []part
	for _, e := range o.entries {
		parts = append(parts, e.part)
	}
	o.selection.choose(parts, false)
}

// takeKeys types into the search, and reports whether it has used this frame's keys.
func (o *outline) takeKeys() bool {
	switch in := o.in; {
	case in.Pressed(engine.KeyEscape):
		o.endSearch()
	case in.Pressed(engine.KeyEnter) && o.search.text != "":
		o.searching = false
		o.selectFound()
	case !o.open || in.Pressed(engine.MouseLeft) || in.Pressed(engine.KeyEnter):
		o.searching = false
	case o.search.edit(o.session):
		o.entries = nil
	default:
		return !in.Down(engine.KeyControl) // shortcuts still work
	}
	return true
}

func (o *outline) panel() hud.Panel {
	clicked := o.selection.clicked
	for n := clicked.Node; n != nil; n = n.Parent() {
		if n != clicked.Node || clicked.IsPrimitive() {
			o.unfolded[n], o.entries = true, nil
		}
	}
	if o.entries == nil || o.hidings != o.doc.hidings {
		o.list()
	}
	search := hud.Widget{Filled: true, Stretch: true, Click: o.startSearch, Tip: "Find by name  (Ctrl+F)", Parts: []hud.Widget{
		{Icon: searchIcon, Color: hud.Dim}, o.search.widget("Find by name", o.searching),
	}}
	p := hud.Panel{Name: "outline " + o.search.text, Width: sideWidth, Len: len(o.entries), Row: o.row}
	if o.search.text != "" {
		search.Parts = append(search.Parts, hud.Widget{Icon: closeIcon, Color: hud.Dim, Click: o.endSearch})
		p.Foot = []hud.Widget{button("Select the "+grouped(p.Len)+" found", false, o.selectFound)}
	}
	p.Head = []hud.Widget{heading("Outline", func() { o.open = false }), search}
	if i := slices.IndexFunc(o.entries, func(e outlineEntry) bool { return e.part == clicked }); i >= 0 {
		p.Reveal = &i
	}
	o.selection.clicked = part{}
	return p
}

func (o *outline) row(i int) hud.Widget {
	const indent, deepest = 12, 10
	e := o.entries[i]
	arrow := hud.Widget{Width: 20, Color: hud.Dim}
	name := hud.Widget{Text: e.name(), Stretch: true}
	eye := hud.Widget{Icon: eyeIcon, Color: hud.Dim, Click: func() { o.doc.setHidden([]part{e.part}, true) }}
	if e.hidden {
		name.Color, eye.Icon, eye.Click = hud.Faded(hud.Dim, 170), shutEyeIcon, func() { o.show(e.part) }
	}
	if !e.IsPrimitive() && o.search.text == "" && len(o.below(e.Node)) > 0 {
		arrow.Icon = map[bool]*hud.Icon{false: rightIcon, true: downIcon}[o.unfolded[e.Node]]
		arrow.Click = func() { o.unfolded[e.Node], o.entries = !o.unfolded[e.Node], nil }
	}
	return hud.Widget{
		Parts: []hud.Widget{{Width: float32(indent * min(e.depth, deepest))}, arrow, name, eye},
		On:    o.selection.ids.holds(e.part),
		Hover: func() { o.selection.hovered = e.part },
		Click: func() {
			o.selection.choose([]part{e.part}, o.selection.adds())
			if o.in.Clicks == 2 {
				o.navigator.focus(o.selection.bounds())
			}
		},
	}
}
