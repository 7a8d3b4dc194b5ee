// Package world holds placed, posed meshes under one BVH, and answers queries about them. It knows
// no scene graph: each mesh stands in a numbered slot.
//
// A [World] is what its owner changes. A [Snapshot] is what everyone reads, and the only way to a
// [Body], whose mesh it poses first. So no query can see a stale index or an unposed mesh.
package world

import (
	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Slot numbers a body. Of equally near hits, a query gives that in the lowest.
type Slot = int32

// A Layer says who sees a body. Each has an index of its own, so that no search steps over bodies
// that it does not want.
type Layer uint8

// A body is Shown, or has either or both of the other bits.
const (
	Shown  Layer = 0
	Hidden Layer = 1
	Helper Layer = 2
	layers       = 4
)

// A World is a list of slots. The zero value has none. After any change, call [World.Flush] before
// taking a snapshot.
type World struct {
	bodies    []Body
	targets   []bvh.Target // of the bodies, close together for rays
	index     [layers]bvh.Tree
	triangles [layers]int // in each index
	scans     int         // in all of them
	shown     hull        // around that layer or, if it is empty, around the helpers
}

// Add appends an empty slot.
func (w *World) Add() Slot {
	slot := Slot(len(w.bodies))
	w.bodies = append(w.bodies, Body{Slot: slot, Box: math3d.EmptyBox()})
	w.targets = append(w.targets, bvh.Target{})
	return slot
}

// Place puts an instance of a geometry, which may be nil, in a slot. It sets the instance's Mesh
// itself. Goroutines may place different slots at once; [World.Index] must follow for each.
func (w *World) Place(slot Slot, instance *render.Instance, rest *Geometry, pose *Pose) {
	w.bodies[slot].place(instance, rest, pose)
	w.targets[slot] = w.bodies[slot].target()
}

// Index puts a placed body in a layer's index, or takes it out if there is nothing to see. It
// returns why the mesh cannot be drawn, as far as that is known before it is posed.
func (w *World) Index(slot Slot, layer Layer) error {
	b := &w.bodies[slot]
	seen := !b.Box.IsEmpty() && b.Box.Min.IsFinite() && b.Box.Max.IsFinite()
	if !seen || b.layer != layer {
		w.unindex(b)
	}
	if seen {
		triangles := b.rest.Triangles.Len()
		w.triangles[layer] += triangles - b.triangles
		w.scans += len(b.rest.scans) - b.scans
		b.layer, b.indexed, b.triangles, b.scans = layer, true, triangles, len(b.rest.scans)
		w.index[layer].Set(slot, b.Box)
	}
	if b.Geometry == nil {
		return nil
	}
	return b.Geometry.Err
}

func (w *World) unindex(b *Body) {
	if b.indexed {
		w.index[b.layer].Remove(b.Slot)
		w.triangles[b.layer] -= b.triangles
		w.scans -= b.scans
		b.indexed, b.triangles, b.scans = false, 0, 0
	}
}

// Clear empties a slot.
func (w *World) Clear(slot Slot) {
	w.unindex(&w.bodies[slot])
	w.bodies[slot], w.targets[slot] = Body{Slot: slot, Box: math3d.EmptyBox()}, bvh.Target{}
}

// Compact drops the slots that are not to be kept, which must be empty, and numbers the rest anew.
// The slots are the indices' keys, so those start afresh.
func (w *World) Compact(keep func(Slot) bool) {
	w.index = [layers]bvh.Tree{}
	used := w.bodies[:0]
	for _, b := range w.bodies {
		if !keep(b.Slot) {
			continue
		}
		b.Slot = Slot(len(used))
		used, w.targets[b.Slot] = append(used, b), b.target()
		if b.indexed {
			w.index[b.layer].Set(b.Slot, b.Box)
		}
	}
	clear(w.bodies[len(used):])
	clear(w.targets[len(used):])
	w.bodies, w.targets = used, w.targets[:len(used)]
}

// Flush finishes the changes. It writes nothing if there were none.
func (w *World) Flush() {
	for i := range w.index {
		w.index[i].Flush()
	}
	box := w.index[Shown].Bounds()
	if box.IsEmpty() {
		box = w.index[Helper].Bounds()
	}
	if shown := hullOf(box); shown != w.shown {
		w.shown = shown
	}
}

// Snapshot returns a view of the world, which holds until its next change.
func (w *World) Snapshot() Snapshot { return Snapshot{w} }
