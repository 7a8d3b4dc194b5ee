package world

import (
	"math/bits"

	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Snapshot is a world that does not change. Any number of goroutines may use it at once.
type Snapshot struct{ w *World }

// Body returns a slot's body with its mesh posed, or nil if it has nothing to see.
func (s Snapshot) Body(slot Slot) *Body {
	if b := &s.w.bodies[slot]; b.indexed {
		return b.posed()
	}
	return nil
}

// Instance returns a slot's mesh, posed, and its place, even if there is nothing to see.
func (s Snapshot) Instance(slot Slot) *render.Instance { return &s.w.bodies[slot].posed().Instance }

// Err returns why a slot's posed mesh cannot be drawn, or nil.
func (s Snapshot) Err(slot Slot) error {
	if g := s.w.bodies[slot].posed().Geometry; g != nil {
		return g.Err
	}
	return nil
}

// Box returns a box around a slot's body without posing it. It is empty if there is nothing to see.
func (s Snapshot) Box(slot Slot) math3d.Box {
	if b := &s.w.bodies[slot]; b.indexed {
		return b.Box
	}
	return math3d.EmptyBox()
}

// shows reports whether a slot has something to see, and is neither hidden nor a helper.
func (s Snapshot) shows(slot Slot) bool {
	return s.w.bodies[slot].indexed && s.w.bodies[slot].layer == Shown
}

// Extent returns the union of the boxes in a layer. [Snapshot.Bounds] is tighter, and dearer.
func (s Snapshot) Extent(layer Layer) math3d.Box { return s.w.index[layer].Bounds() }

// Farthest returns how far a point is from the farthest corner of the shown layer's extent or, if
// that is empty, of the helpers'.
func (s Snapshot) Farthest(p math3d.Vec3) float32 {
	return s.w.shown.center.Sub(p).Abs().Add(s.w.shown.half).Len()
}

// Triangles counts those of a layer's bodies.
func (s Snapshot) Triangles(layer Layer) int { return s.w.triangles[layer] }

// Cull sets a bit in marks for each slot of a layer whose box is not wholly outside a plane of the
// frustum, or for all of them if that is nil.
func (s Snapshot) Cull(layer Layer, f *math3d.Frustum, marks []uint64) {
	s.w.index[layer].Cull(f, marks)
}

// AppendInstances appends, posed and in order, the instances whose slots have a bit in marks.
func (s Snapshot) AppendInstances(list []render.Instance, marks []uint64) []render.Instance {
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			list = append(list, *s.Instance(Slot(64*i + bits.TrailingZeros64(word))))
		}
	}
	return list
}

// A Filter chooses what a query may find. The zero value takes both faces of all shown triangles.
type Filter struct {
	// Accept, if set, can leave a body out.
	Accept func(Slot) bool
	// Layers has the bits that a body's layer may have.
	Layers Layer
	// CullBacks lets rays through the backs of single-sided triangles, and Holes through holes in alpha.
	CullBacks, Holes bool
	// Sections cut what is on their negative sides from rays and overlaps.
	Sections []math3d.Plane
	// LinesAndPoints lets rays hit those too, if it is not zero.
	LinesAndPoints Tolerance
	// Sight is zero for rays that belong to no picture.
	Sight Sight
}

// after returns the next layer that the filter takes, or one past all.
func (f *Filter) after(layer Layer) Layer {
	if layer == f.Layers {
		return layers
	}
	return (layer - f.Layers) & f.Layers // the next subset of the bits
}

func (f *Filter) admits(slot Slot) bool { return f.Accept == nil || f.Accept(slot) }

// search visits the bodies that pass the filter and whose boxes are no farther than *limit, roughly
// nearest first. The visitor may lower the limit.
func (s Snapshot) search(f *Filter, limit *float32, distance func(math3d.Box) float32, visit func(*Body)) {
	filtered := func(slot Slot) {
		if f.admits(slot) {
			visit(s.w.bodies[slot].posed())
		}
	}
	for layer := Shown; layer < layers; layer = f.after(layer) {
		s.w.index[layer].Search(limit, distance, filtered)
	}
}
