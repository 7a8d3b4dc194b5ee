package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
)

// A Ray is a half line in the world, or a stretch of one.
type Ray struct {
	// Direction may have any length but zero.
	Origin, Direction math3d.Vec3
	// Near and Far limit the distance of hits from the origin. A Far of zero is no limit.
	Near, Far float32
}

// Line returns the ray's whole line, with distance as its parameter, to meet planes and lines with.
func (r Ray) Line() math3d.Line3 {
	return math3d.Line3{Origin: r.Origin, Direction: r.Direction.Normalize()}
}

// Pick returns the triangle that a picture shows along a ray from [Camera.Ray], with its normals on
// the side that is seen. It is [Scene.Raycast] with a Visible filter, and then [Hit.Surface].
func (s *Scene) Pick(ray Ray) (Surface, bool) { return s.PickWith(ray, Filter{}) }

// PickWith is [Scene.Pick] with a filter, which it makes Visible. That can leave nodes out, or add
// caps, lines and points.
func (s *Scene) PickWith(ray Ray, f Filter) (surface Surface, found bool) {
	f.Visible = true
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, &f)
	s.raycast(&surface.Hit, ray, &f, &filter)
	// The picture's near plane is seldom in the way, so only a hit is worth the search for it.
	if surface.Node != nil && ray.Near == 0 {
		ray.Near = s.nearLimit(ray.Origin)
		if surface.Distance < ray.Near {
			surface.Hit, _ = s.Raycast(ray, f)
		}
	}
	found = surface.Node != nil
	if found {
		surface.describe()
		if surface.FaceNormal.Dot(ray.Direction) > 0 || surface.Topology == render.Points && surface.Normal.Dot(ray.Direction) > 0 {
			surface.Normal, surface.FaceNormal = surface.Normal.Neg(), surface.FaceNormal.Neg()
		}
	}
	return surface, found
}

// Raycast returns the nearest hit of a ray. No ray slips between the triangles of a mesh.
// It hits Gaussian splats where they have become half opaque along it.
func (s *Scene) Raycast(ray Ray, f Filter) (hit Hit, found bool) {
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, &f)
	s.raycast(&hit, ray, &f, &filter)
	return hit, hit.Node != nil
}

// raycast sets a zero hit, for a filter and its translation.
func (s *Scene) raycast(hit *Hit, ray Ray, f *Filter, filter *world.Filter) {
	if f.Caps {
		if cut := s.capHit(ray, *f); cut.Cap {
			*hit = cut
			return
		}
	}
	var nearest world.Hit
	s.snapshot().Raycast(&nearest, world.Ray(ray), filter)
	if nearest.Body != nil {
		hit.set(s, &nearest)
	}
}

// RaycastAny reports whether a ray hits anything, which is quicker than finding the nearest hit.
func (s *Scene) RaycastAny(ray Ray, f Filter) bool {
	filter := world.Filter{Accept: s.bySlot(f.Accept)}
	s.setRules(&filter, &f)
	return f.Caps && s.capHit(ray, f).Cap || s.snapshot().RaycastAny(world.Ray(ray), &filter)
}

// RaycastAll returns a hit for each triangle that a ray meets, nearest first.
func (s *Scene) RaycastAll(ray Ray, f Filter) (all []Hit) {
	if hit := s.capHit(ray, f); hit.Cap {
		all = append(all, hit) // the ray begins there
	}
	filter := s.filter(&f)
	for _, hit := range s.snapshot().RaycastAll(world.Ray(ray), &filter) {
		all = append(all, s.hit(hit))
	}
	return all
}
