package engine

import (
	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/spatial"
)

// capHit returns the hit on a section's plane, if the ray comes through one into a closed mesh. Of
// meshes that overlap there, it takes the one whose surface the ray meets first.
func (s *Scene) capHit(ray Ray, f Filter) Hit {
	if !f.Caps || !f.Visible {
		return Hit{}
	}
	segment, cut := world.Ray(ray).Clip(s.Sections)
	if !cut {
		return Hit{}
	}
	var first world.Hit
	point, filter := segment.At(segment.Near), s.filter(&f)
	s.snapshot().Overlapping(&filter, math3d.Box{Min: point, Max: point}.Overlaps, func(b *world.Body) {
		if !b.Mesh.IsClosed() || !b.Encloses(point) {
			return
		}
		behind, ok := b.Index().Nearest(b.ToMesh(segment.Ray), spatial.RayOptions{Near: segment.Near})
		if ok && first.BeatenBy(b, behind.T) {
			first = b.HitAt(behind.Triangle, behind.T, point, behind.Barycentric)
		}
	})
	hit := s.hit(first)
	if hit.Node != nil {
		hit.Distance, hit.Cap = segment.Near, true
	}
	return hit
}

// capNormal returns the outward normal of the cap at a point of a section's plane.
func (s *Scene) capNormal(point math3d.Vec3) (normal math3d.Vec3) {
	least := infinity
	for _, section := range s.Sections {
		section = section.Normalize()
		if d := section.Distance(point); max(d, -d) < least {
			least, normal = max(d, -d), section.Normal.Neg()
		}
	}
	return normal
}
