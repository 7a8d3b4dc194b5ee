package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
)

// A Contact is where a moving shape first touches the scene. Its Distance is how far the shape got.
type Contact struct {
	Hit
	// Normal is the unit direction from Point toward the shape's axis.
	Normal math3d.Vec3
}

// Sweep moves a capsule in a straight line, and returns the first surface that it touches, from
// either side. A surface that it starts in stops it only from going deeper. A capsule whose ends
// are equal is a sphere.
func (s *Scene) Sweep(c math3d.Capsule, motion math3d.Vec3, f Filter) (first Contact, ok bool) {
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, &f)
	hit, normal := s.snapshot().Sweep(c, motion, &filter)
	return Contact{s.hit(hit), normal}, hit.Body != nil
}

// Slide returns how far a capsule gets when it tries to move by motion and slides along what it
// touches. It ends a hair's breadth from each such surface, and is pushed out of one that it was in.
func (s *Scene) Slide(c math3d.Capsule, motion math3d.Vec3, f Filter) (moved math3d.Vec3) {
	const maxContacts = 6
	var walls [maxContacts]math3d.Vec3
	skin := skinOf(c)
	wanted, push := motion, math3d.Vec3{}
	for i := range walls {
		step := wanted.Add(push)
		if !moved.Add(step).IsFinite() {
			break
		}
		contact, touches := s.Sweep(math3d.Capsule{A: c.A.Add(moved), B: c.B.Add(moved), Radius: c.Radius}, step, f)
		if !touches {
			return moved.Add(step)
		}
		fraction := contact.Distance / step.Len()
		moved, walls[i] = moved.Add(step.Scale(fraction)), contact.Normal
		motion = motion.Scale(1 - fraction)
		wanted = alongWalls(motion, walls[:i+1])
		surface := math3d.PlaneAt(contact.Point.Sub(moved), contact.Normal)
		depth := c.Radius - min(surface.Distance(c.A), surface.Distance(c.B))
		// The push goes into the next sweep, so that it too cannot enter a surface.
		push = push.Scale(1 - fraction)
		push = push.Add(contact.Normal.Scale(max(0, max(depth, 0)+skin-push.Dot(contact.Normal))))
	}
	return moved
}

// skinOf returns a gap that is small for the capsule, and yet survives rounding at its place.
func skinOf(c math3d.Capsule) float32 { return max(c.Radius/(1<<10), c.A.Len()/(1<<21)) }

// alongWalls returns the motion nearest to v that enters none of the walls with the given normals.
// That is v, its part along one wall or along the crease between two, or none.
func alongWalls(v math3d.Vec3, walls []math3d.Vec3) (best math3d.Vec3) {
	slack := v.Len() / (1 << 18)
	consider := func(candidate math3d.Vec3) {
		for _, wall := range walls {
			if candidate.Dot(wall) < -slack {
				return
			}
		}
		if candidate.Len() > best.Len() {
			best = candidate
		}
	}
	consider(v)
	for i, wall := range walls {
		consider(v.Sub(wall.Scale(v.Dot(wall))))
		for _, other := range walls[:i] {
			crease := wall.Cross(other).Normalize()
			consider(crease.Scale(v.Dot(crease)))
		}
	}
	return best
}
