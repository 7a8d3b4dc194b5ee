package app

import (
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/render"
)

// A primitiveMask hides some primitives of a node, by giving it a copy of its mesh in which they
// are empty. The others keep their numbers, and other nodes that share the mesh keep all of it.
type primitiveMask struct {
	whole  *render.Mesh
	hidden map[int]bool
}

func (m *primitiveMask) apply(n *engine.Node) {
	if len(m.hidden) == 0 {
		n.SetMesh(m.whole)
		return
	}
	masked := &render.Mesh{Name: m.whole.Name, Primitives: slices.Clone(m.whole.Primitives)}
	for i := range m.hidden {
		masked.Primitives[i] = &render.Primitive{Material: masked.Primitives[i].Material}
	}
	n.SetMesh(masked)
}

// isHidden reports whether the part itself is hidden, whatever the nodes above it are.
func (d *document) isHidden(p part) bool {
	if p.primitive == wholeNode {
		return p.node.Hidden()
	}
	return d.masks[p.node] != nil && d.masks[p.node].hidden[p.primitive]
}

// setHidden hides or shows parts, as one step of history.
func (a *app) setHidden(parts []part, hidden bool) {
	a.reshape()
	a.record(a.switchOver(parts, hidden))
	if hidden {
		a.say("Hid %s; U shows all", plural(len(parts), "part"))
	}
}

func (d *document) switchParts(parts []part, hidden bool) {
	d.outline.entries = nil
	changed := map[*engine.Node]bool{}
	for _, p := range parts {
		if p.primitive == wholeNode {
			p.node.SetHidden(hidden)
			continue
		}
		if d.masks[p.node] == nil {
			d.masks[p.node] = &primitiveMask{p.node.Mesh(), map[int]bool{}}
		}
		if changed[p.node] = true; hidden {
			d.masks[p.node].hidden[p.primitive] = true
		} else {
			delete(d.masks[p.node].hidden, p.primitive)
		}
	}
	for n := range changed {
		d.masks[n].apply(n)
	}
}

// unmasked makes a change to the model's own meshes or materials, and keeps hidden what was.
func (a *app) unmasked(change func() error) {
	a.edit()
	for n, m := range a.masks {
		n.SetMesh(m.whole)
	}
	if err := change(); err != nil {
		a.fail(err)
	}
	for n, m := range a.masks {
		m.whole = n.Mesh()
		m.apply(n)
	}
}

func (a *app) hide() {
	if a.needSelection() {
		a.setHidden(a.selected, true)
		a.choose(nil, false)
	}
}

// isolate hides all meshes but the selected ones.
func (a *app) isolate() {
	if !a.needSelection() {
		return
	}
	needed := map[*engine.Node]bool{} // hiding one of these would hide some of the selection
	for _, p := range a.selected {
		for n := p.node; n != nil && !needed[n]; n = n.Parent() {
			needed[n] = true
		}
	}
	var others []part
	for n := range shownNodes(a.Scene.Root()) {
		if whole := (part{n, wholeNode}); !needed[n] && !a.selectedIDs.holds(whole) {
			others = append(others, whole)
			continue
		}
		for i := range primitives(n) {
			if !a.selectedIDs.holds(part{n, i}) {
				others = append(others, part{n, i})
			}
		}
	}
	a.setHidden(others, true)
}

func (a *app) needSelection() bool {
	if len(a.selected) == 0 {
		a.say("Click something first")
	}
	return len(a.selected) > 0
}
