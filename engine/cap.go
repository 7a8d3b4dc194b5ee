package engine

import (
	"context"

	"github.com/facet/facet/engine/internal/world"
	"github.com/facet/facet/math3d"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// capHit returns the hit on a section's plane, if the ray comes through one into a solid. Of parts
// that overlap there, it takes the last, as a picture does.
func (s *Scene) capHit(ray Ray, f Filter) Hit {
	if !f.Caps {
		return Hit{}
	}
	segment, cut := world.Ray(ray).Clip(s.Sections)
	if !cut {
		return Hit{}
	}
	layer, point := world.Shown, segment.At(segment.Near)
	if f.Hidden {
		layer = world.Hidden
	}
	whole, _ := s.root.assemble(context.Background(), &s.capped[layer], layer, cappedMesh) // it cannot end
	var node *Node
	for _, id := range whole.Capped(s.sectionAt(point), point) {
		n := s.Node(id)
		if (node == nil || n.id > node.id) && (f.Accept == nil || f.Accept(n)) {
			node = n
		}
	}
	if node == nil {
		return Hit{}
	}
	body := node.body()
	behind, _ := body.Index().Nearest(body.ToMesh(segment.Ray), spatial.RayOptions{Near: segment.Near})
	hit := s.hit(body.HitAt(behind.Triangle, segment.Near, point, behind.Barycentric))
	hit.Cap = true
	return hit
}

// cappedMesh returns the posed mesh without its hidden and see-through primitives, which get no caps.
func cappedMesh(body *world.Body) *render.Mesh {
	shown := body.Geometry.Shown
	var kept []*render.Primitive
	for i, p := range shown.Primitives {
		if tint := body.Override(i).Tint; tint == (render.Color{}) || tint.A >= 1 {
			kept = append(kept, p)
		}
	}
	if len(kept) == len(shown.Primitives) {
		return shown
	}
	return &render.Mesh{Primitives: kept}
}

// sectionAt returns the section that is nearest to a point.
func (s *Scene) sectionAt(point math3d.Vec3) (nearest math3d.Plane) {
	least := infinity
	for _, section := range s.Sections {
		if d := section.Normalize().Distance(point); max(d, -d) < least {
			least, nearest = max(d, -d), section
		}
	}
	return nearest
}
