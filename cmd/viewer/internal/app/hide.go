package app

import (
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/setup"
)

// A marking is the change that hides or ghosts some parts, and brings others back.
type marking struct {
	ghosts  bool // and does not hide
	on, off []part
}

// setHidden hides or shows parts, as one step of history.
func (d *document) setHidden(parts []part, hidden bool) {
	if hidden {
		d.record(d.mark(marking{on: parts}))
	} else {
		d.record(d.mark(marking{off: parts}))
	}
}

// mark carries out a marking, and returns what of it was a change, or nil.
func (d *document) mark(m marking) change {
	is, set := part.Hidden, part.SetHidden
	if m.ghosts {
		is, set = part.Ghosted, part.SetGhosted
	}
	m.on = slices.DeleteFunc(slices.Clone(m.on), is)
	m.off = slices.DeleteFunc(slices.Clone(m.off), func(p part) bool { return !is(p) })
	if len(m.on)+len(m.off) == 0 {
		return nil
	}
	d.edit()
	if !m.ghosts {
		d.reshapes, d.hidings = d.reshapes+1, d.hidings+1
	}
	for i, p := range slices.Concat(m.on, m.off) {
		set(p, i < len(m.on))
	}
	return &m
}

func (m *marking) undo(d *document) { d.mark(marking{m.ghosts, m.off, m.on}) }

func (m *marking) redo(d *document, twins twins) change {
	return d.mark(marking{m.ghosts, twins.parts(m.on), twins.parts(m.off)})
}

// splitBy returns the model's primitives that are among some surfaces, and the others. Ghosting goes
// by primitives, so that it can be undone whichever of them were ghosts before.
func (d *document) splitBy(surfaces surfaceSet) (within, others []part) {
	for n := range d.Scene.Root().All() {
		for _, p := range setup.Primitives(n) {
			if surfaces.holds(p) {
				within = append(within, p)
			} else if !n.Helper() {
				others = append(others, p)
			}
		}
	}
	return within, others
}

// showAll brings back all that is hidden or ghosted, a step of history for each.
func (d *document) showAll() {
	_, all := d.splitBy(nil)
	d.record(d.mark(marking{ghosts: true, off: all}))
	for n := range d.Scene.Root().All() {
		all = append(all, setup.Whole(n))
	}
	d.setHidden(all, false)
}

func (s *selection) hide() {
	if s.needed() {
		s.doc.setHidden(s.parts, true)
		s.clear()
	}
}

// isolate hides all meshes but the selected ones.
func (s *selection) isolate() {
	if s.needed() {
		s.doc.setHidden(setup.AllBut(s.doc.Scene, s.parts), true)
	}
}

func (s *selection) ghosted() bool { return len(s.parts) > 0 && allGhosted(s.parts) }

// toggleGhost makes the selection see-through, or solid again.
func (s *selection) toggleGhost() {
	if within, _ := s.doc.splitBy(s.ids); s.ghosted() {
		s.doc.record(s.doc.mark(marking{ghosts: true, off: within}))
	} else if s.needed() {
		s.doc.record(s.doc.mark(marking{ghosts: true, on: within}))
	}
}

// ghostRest makes all but the selection see-through, and returns that step of history, if it is one.
func (s *selection) ghostRest() (c change) {
	if s.needed() {
		within, others := s.doc.splitBy(s.ids)
		c = s.doc.mark(marking{true, others, within})
	}
	s.doc.record(c)
	return c
}

func (s *selection) needed() bool {
	if len(s.parts) == 0 {
		s.say("Click something first")
	}
	return len(s.parts) > 0
}
