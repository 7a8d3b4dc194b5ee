package engine

import (
	"image"
	"slices"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
)

// A Filter chooses what a query may find. The zero value takes both faces of all triangles, and the
// splats, of the nodes that are neither hidden nor helpers.
type Filter struct {
	// Accept, if set, can leave a node's own mesh out. It must not change the scene.
	Accept func(*Node) bool
	// Hidden takes hidden nodes too, such as unseen colliders, and Helpers takes helpers, such as a gizmo.
	Hidden, Helpers bool
	// Visible makes rays pass where the picture shows nothing: through the backs of single-sided
	// triangles, holes in alpha, and what sections cut away. Overlaps heed only the sections, and
	// sweeps and closest points none of it.
	Visible bool
	// Holes makes rays pass through holes in alpha, as Visible does, but not through backs or what
	// sections cut away. That is how light goes: a single-sided roof stops it, and a fence does not.
	Holes bool
	// Caps makes the filter Visible, and a ray that comes through a section into a solid hit the
	// section's plane. A mesh that a large hole leaves open has no cap.
	Caps bool
	// LinesAndPoints lets rays hit those too, if it is not zero: see [Camera.Tolerance].
	LinesAndPoints Tolerance
	// Sight, if set, makes rays see Gaussian splats just as a picture does: see [Camera.Sight].
	Sight *Sight
}

// Except returns a filter that leaves out the nodes and all below them, such as a player's model.
func Except(nodes ...*Node) Filter {
	return Filter{Accept: func(n *Node) bool {
		return !slices.ContainsFunc(nodes, func(top *Node) bool { return top != nil && top.Contains(n) })
	}}
}

// filter translates a filter for the scene's snapshot.
func (s *Scene) filter(f *Filter) world.Filter {
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, f)
	return filter
}

// bySlot translates a filter's Accept.
func (s *Scene) bySlot(accept func(*Node) bool) func(world.Slot) bool {
	if accept == nil {
		return nil
	}
	return func(slot world.Slot) bool { return accept(s.nodes[slot]) }
}

// setRules translates the rest of a filter, in place. Queries that must be quick call both
// themselves, which keeps Accept off the heap and spares a copy that would stall the processor.
func (s *Scene) setRules(filter *world.Filter, f *Filter) {
	visible := f.Visible || f.Caps
	filter.CullBacks, filter.Holes = visible, visible || f.Holes
	if f.Sight != nil {
		filter.Sight = world.Sight(*f.Sight)
	}
	if f.Hidden {
		filter.Layers |= world.Hidden
	}
	if f.Helpers {
		filter.Layers |= world.Helper
	}
	if visible {
		filter.Sections = s.Sections
	}
	if f.LinesAndPoints != (Tolerance{}) {
		filter.LinesAndPoints = world.Tolerance(f.LinesAndPoints)
	}
}

// A Tolerance says how near a ray must pass a line or a point to hit it: within Radius, plus Spread
// times the distance along the ray. The zero value hits none.
type Tolerance struct{ Radius, Spread float32 }

// Tolerance returns the one that reaches some pixels around the camera's rays through a picture.
func (c Camera) Tolerance(pixels float32, bounds image.Rectangle) Tolerance {
	a, b := c.RayAt(middle(bounds), bounds), c.RayAt(middle(bounds).Add(math3d.V2(0, pixels)), bounds)
	return Tolerance{Radius: b.Origin.Sub(a.Origin).Len(), Spread: b.Direction.Sub(a.Direction).Len()}
}

// A Sight is what a picture does to Gaussian splats: it blurs them by a share of a pixel, and orders them
// by depth. Without one, a ray takes them sharp and in its own order, which can move a hit by a splat's size.
type Sight world.Sight

// Sight returns that of the camera's picture with the given bounds.
func (c Camera) Sight(bounds image.Rectangle) *Sight {
	return new(Sight(world.NewSight(c.Forward(), world.Tolerance(c.Tolerance(1, bounds)))))
}
