package app

import (
	"maps"
	"slices"

	"github.com/facet/facet/cmd/viewer/internal/setup"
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
	before map[*engine.Node]math3d.Vec3 // how far each had been moved already
	by     math3d.Vec3
}

// newMove returns a move of some parts that has yet to go anywhere.
func (d *document) newMove(parts []part) *move {
	m := &move{before: map[*engine.Node]math3d.Vec3{}}
	for n := range setup.Carriers(parts...) {
		m.before[n] = d.Moves[n]
	}
	return m
}

// goTo puts the nodes at an offset from where they started.
func (m *move) goTo(d *document, offset math3d.Vec3) {
	d.reshape()
	m.by = offset
	d.Rearrange(func() {
		for n, before := range m.before {
			d.Moves[n] = before.Add(offset)
		}
		maps.DeleteFunc(d.Moves, func(_ *engine.Node, by math3d.Vec3) bool { return by == math3d.Vec3{} })
	})
}

func (m *move) undo(d *document) { m.goTo(d, math3d.Vec3{}) }

// redo starts from where the new version has the nodes, so that the author's own moves show too.
func (m *move) redo(d *document, twins twins) change {
	var parts []part
	for n := range m.before {
		if twin := twins[n]; twin != nil && twin.Parent() != nil {
			parts = append(parts, setup.Whole(twin))
		}
	}
	if len(parts) == 0 {
		return nil
	}
	again := d.newMove(parts)
	again.goTo(d, m.by)
	return again
}

func (d *document) record(c change) {
	if c != nil {
		d.history = append(d.history, c)
	}
}

// offset returns how far a part has been moved, by itself or with others.
func (d *document) offset(p part) (sum math3d.Vec3) {
	for n := range setup.Carriers(p) {
		for sum = (math3d.Vec3{}); n != nil; n = n.Parent() { // a skin's carriers all move together
			sum = sum.Add(d.Moves[n])
		}
	}
	return sum
}

// keepMoves notes that the present moves would not be lost with the window.
func (d *document) keepMoves() { d.kept = append(d.kept, maps.Clone(d.Moves)) }

// unsaved reports whether parts lie neither as they were opened, nor as they have been saved.
func (d *document) unsaved() bool {
	return d != nil && !slices.ContainsFunc(d.kept, func(kept map[*engine.Node]math3d.Vec3) bool { return maps.Equal(kept, d.Moves) })
}

// lastChange returns nil if there is none.
func (d *document) lastChange() change {
	if len(d.history) == 0 {
		return nil
	}
	return d.history[len(d.history)-1]
}

func (d *document) undo() {
	d.lastChange().undo(d)
	d.history = d.history[:len(d.history)-1]
}

// undo takes back some steps, if there are so many.
func (a *app) undo(steps int) {
	for range min(steps, len(a.doc.history)) {
		a.doc.undo()
	}
	a.mover.release()
}

// takeOver carries the user's work over from an older version of the model, which it spoils: the
// clip, and for the nodes that are still there their moves, hiding, history and selection.
func (a *app) takeOver(old *document) {
	d, unsaved, explode, flagMoves := a.doc, old.unsaved(), old.Explode(), maps.Clone(a.doc.Moves)
	a.ruler.pin()
	for _, version := range []*document{old, d} { // nodes are recognized by where the file has them
		clear(version.Moves)
		version.SetExplode(0)
		version.Scene.ResetPose()
	}
	var twins twins
	if len(old.history)+len(a.selection.parts)+len(a.outline.unfolded) > 0 {
		twins = findTwins(old.Scene.Root(), d.Scene.Root())
	}
	d.Moves = flagMoves
	d.resume(old)
	for _, c := range old.history {
		d.record(c.redo(d, twins))
	}
	d.SetExplode(explode)
	if !unsaved {
		d.keepMoves()
	}
	a.selection.choose(twins.parts(a.selection.parts), false)
	unfolded := map[*engine.Node]bool{}
	for n, twin := range twins {
		if open, chosen := a.outline.unfolded[n]; chosen {
			unfolded[twin] = open
		}
	}
	a.outline.unfolded = unfolded
}
