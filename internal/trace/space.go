package trace

import (
	"github.com/facet/facet/internal/lanes"
	"github.com/facet/facet/math3d"
)

// A Space brings rays from the world to a tree. In the zero value, the two are the same.
type Space struct {
	// A point of the world, less Origin, comes to the tree by Rows if the space Turns.
	Origin math3d.Vec3
	Rows   [3]math3d.Vec3
	Turns  bool
}

// Bring returns a ray in the tree's space, with the same parameter. It moves the origin first, which
// loses less to rounding than one matrix would far from the world's origin.
func (s *Space) Bring(ray math3d.Ray) math3d.Ray {
	from, along := ray.Origin.Sub(s.Origin), ray.Direction
	if m := &s.Rows; s.Turns {
		from = math3d.V3(m[0].Dot(from), m[1].Dot(from), m[2].Dot(from))
		along = math3d.V3(m[0].Dot(along), m[1].Dot(along), m[2].Dot(along))
	}
	return math3d.Ray{Origin: from, Direction: along}
}

// A Probe is a ray of the world, set up for the boxes of placed trees. It is padded by more than
// rounding can move a hit in any tree's space.
type Probe struct {
	start   math3d.Box
	inverse math3d.Vec3
}

// NewProbe returns the probe of a ray, for boxes within bounds.
func NewProbe(ray math3d.Ray, bounds math3d.Box) Probe {
	return probeAt(ray.Origin, padFor(ray.Origin, bounds), inverseOf(ray.Direction))
}

func probeAt(origin math3d.Vec3, pad float32, inverse math3d.Vec3) Probe {
	return Probe{math3d.Box{Min: origin, Max: origin}.Grow(pad), inverse}
}

func padFor(origin math3d.Vec3, bounds math3d.Box) float32 {
	return float32((sum(Greater(bounds.Max, bounds.Min.Neg())) + sum(origin.Abs())) * Padding)
}

func inverseOf(v math3d.Vec3) math3d.Vec3 { return math3d.Vec3{X: 1 / v.X, Y: 1 / v.Y, Z: 1 / v.Z} }

// Enters returns when the ray enters a box, and whether it is in there between near and far.
func (p Probe) Enters(box math3d.Box, near, far float32) (first float32, ok bool) {
	a, b := box.Min.Sub(p.start.Max).Mul(p.inverse), box.Max.Sub(p.start.Min).Mul(p.inverse)
	first, last := overlap(Lesser(a, b), Greater(a, b), near, far)
	return first, first <= last
}

// overlap returns the range that three slabs' ranges share with that from near to far. A ray that
// runs within a slab's face gives 0·∞. This order of arguments drops that NaN.
func overlap(entry, exit math3d.Vec3, near, far float32) (first, last float32) {
	return lanes.Max(lanes.Max(entry.X, entry.Y), lanes.Max(entry.Z, near)), lanes.Min(lanes.Min(exit.X, exit.Y), lanes.Min(exit.Z, far))
}

func sum(v math3d.Vec3) float32 { return v.X + v.Y + v.Z }
