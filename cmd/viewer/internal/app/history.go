package app

import (
	"slices"

	"github.com/facet/facet/engine"
	"github.com/facet/facet/math3d"
)

// A change is one step of the user's, which can be undone, and made again in a new version of the model.
type change interface {
	undo(d *document)
	// redo makes the change to the twins of its nodes in d, and returns that, or nil if nothing changed.
	redo(d *document, twins twins) change
}

// A move carries nodes some way through the world.
type move struct {
	starts map[*engine.Node]math3d.Mat4
	by     math3d.Vec3
}

func (m *move) apply() {
	for n, start := range m.starts {
		if parentFromWorld, ok := n.Parent().WorldMatrix().Inverse(); ok {
			n.SetMatrix(math3d.Translation(parentFromWorld.Vector(m.by)).Mul(start))
		}
	}
}

// dropCarried leaves out the nodes that another takes along.
func (m *move) dropCarried() {
	for n := range m.starts {
		for above := n.Parent(); above != nil; above = above.Parent() {
			if _, moves := m.starts[above]; moves {
				delete(m.starts, n)
			}
		}
	}
}

func (m *move) undo(*document) {
	for n, start := range m.starts {
		n.SetMatrix(start)
	}
}

// redo starts from where the new version has the nodes, so that the author's own moves show too.
func (m *move) redo(_ *document, twins twins) change {
	again := &move{map[*engine.Node]math3d.Mat4{}, m.by}
	for n := range m.starts {
		if twin := twins[n]; twin != nil && twin.Parent() != nil {
			again.starts[twin] = twin.Matrix()
		}
	}
	if len(again.starts) == 0 {
		return nil
	}
	again.dropCarried()
	again.apply()
	return again
}

// A hiding hides parts, or shows them.
type hiding struct {
	parts  []part
	hidden bool
}

// switchOver hides or shows those parts that are not so already, and returns that change, or nil if there are none.
func (d *document) switchOver(parts []part, hidden bool) change {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return d.isHidden(p) == hidden })
	if len(parts) == 0 {
		return nil
	}
	d.switchParts(parts, hidden)
	return hiding{parts, hidden}
}

func (h hiding) undo(d *document) { d.switchParts(h.parts, !h.hidden) }

func (h hiding) redo(d *document, twins twins) change {
	return d.switchOver(twins.parts(h.parts), h.hidden)
}

func (d *document) record(c change) {
	if c != nil {
		d.history = append(d.history, c)
	}
}

func (a *app) undo() {
	if last := len(a.history) - 1; last >= 0 {
		a.reshape()
		a.history[last].undo(a.document)
		a.history, a.gesture, a.notice = a.history[:last], gesture{}, notice{}
	}
}

func (a *app) undoAll() {
	for len(a.history) > 0 {
		a.undo()
	}
}

// takeOver carries the user's work over from an older version of the model, which it spoils: the
// clip, and for the nodes that are still there their moves, hiding, history and selection.
func (a *app) takeOver(old *document) {
	for _, c := range slices.Backward(old.history) {
		c.undo(old)
	}
	old.Scene.ResetPose()
	a.Scene.ResetPose()
	var twins twins
	if len(old.history)+len(old.selected)+len(old.outline.unfolded) > 0 {
		twins = findTwins(old.Scene.Root(), a.Scene.Root())
	}
	a.resume(old)
	for _, c := range old.history {
		a.record(c.redo(a.document, twins))
	}
	a.choose(twins.parts(old.selected), false)
	for n, unfolded := range old.outline.unfolded {
		if twin := twins[n]; twin != nil {
			a.outline.unfolded[twin] = unfolded
		}
	}
	a.outline.scroll = old.outline.scroll
}
