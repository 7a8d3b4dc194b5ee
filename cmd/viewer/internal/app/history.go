package app

import (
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
	starts map[*engine.Node]math3d.Vec3 // their positions before, with the model assembled
	by     math3d.Vec3
}

// move returns a move of some nodes that has yet to go anywhere.
func (d *document) move(nodes []*engine.Node) *move {
	m := &move{starts: map[*engine.Node]math3d.Vec3{}}
	d.edit()
	d.Assembled(func() {
		for n := range setup.Carriers(nodes...) {
			m.starts[n] = n.Position()
		}
	})
	return m
}

// carries reports whether a node is one of the move's, or below one.
func (m *move) carries(n *engine.Node) bool {
	for ; n != nil; n = n.Parent() {
		if _, moves := m.starts[n]; moves {
			return true
		}
	}
	return false
}

// place puts the nodes at an offset from where they started.
func (m *move) place(d *document, offset math3d.Vec3) {
	d.reshape()
	d.Assembled(func() {
		for n, start := range m.starts {
			setup.MoveTo(n, start)
			setup.MoveBy(n, offset)
		}
	})
}

func (m *move) undo(d *document) { m.place(d, math3d.Vec3{}) }

// redo starts from where the new version has the nodes, so that the author's own moves show too.
func (m *move) redo(d *document, twins twins) change {
	var nodes []*engine.Node
	for n := range m.starts {
		if twin := twins[n]; twin != nil && twin.Parent() != nil {
			nodes = append(nodes, twin)
		}
	}
	if len(nodes) == 0 {
		return nil
	}
	again := d.move(nodes)
	again.by = m.by
	again.place(d, m.by)
	return again
}

func (d *document) record(c change) {
	if c != nil {
		d.history = append(d.history, c)
	}
}

// moves returns those of the history.
func (d *document) moves() (moves []*move) {
	for _, c := range d.history {
		if m, ok := c.(*move); ok {
			moves = append(moves, m)
		}
	}
	return moves
}

// offset returns how far the user has moved a node, by itself or with others.
func (d *document) offset(n *engine.Node) (sum math3d.Vec3) {
	for carrier := range setup.Carriers(n) {
		n = carrier // a skin's all move together
	}
	for _, m := range d.moves() {
		if m.carries(n) {
			sum = sum.Add(m.by)
		}
	}
	return sum
}

// unsaved reports whether parts lie where neither the model's file nor a saved one has them.
func (d *document) unsaved() bool {
	return d != nil && len(d.moves()) > 0 && !slices.Equal(d.moves(), d.saved)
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
	d := a.doc
	a.ruler.pin()
	for _, c := range slices.Backward(old.history) {
		c.undo(old)
	}
	explode := old.Explode()
	for _, version := range []*document{old, d} {
		version.SetExplode(0)
		version.Scene.ResetPose()
	}
	var twins twins
	if len(old.history)+len(a.selection.parts)+len(a.outline.unfolded) > 0 {
		twins = findTwins(old.Scene.Root(), d.Scene.Root())
	}
	d.resume(old)
	for _, c := range old.history {
		d.record(c.redo(d, twins))
	}
	d.SetExplode(explode)
	if !old.unsaved() {
		d.saved = d.moves()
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
