package world

import (
	"math"
	"slices"

	"github.com/facet/facet/internal/bvh"
	"github.com/facet/facet/internal/trace"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// Raycast finds the nearest hit of a ray, and leaves hit alone if there is none.
func (s Snapshot) Raycast(hit *Hit, ray Ray, f *Filter) {
	if f.Layers == Shown && !s.findsOthers(f) && s.w.shown.missedBy(ray.Origin, ray.Direction) {
		return
	}
	var p bvh.Path
	s.cast(&p, ray, f, nil)
	if p.Found() {
		hit.setOnRay(&s.w.bodies[p.Owner()], &p.World, &p.Hit)
	}
	if s.findsOthers(f) {
		s.otherHits(Segment{Ray: p.World, Near: p.Near, Far: p.Far}, f, func(h Hit) float32 {
			hit.take(h)
			return hit.Distance
		})
	}
}

// RaycastAny reports whether a ray hits anything.
func (s Snapshot) RaycastAny(ray Ray, f *Filter) bool {
	if s.findsOthers(f) {
		var hit Hit
		s.Raycast(&hit, ray, f)
		return hit.Body != nil
	}
	var p bvh.Path
	p.Any = true
	s.cast(&p, ray, f, nil)
	return p.Found()
}

// RaycastAll returns a hit for each element that a ray meets, nearest first.
func (s Snapshot) RaycastAll(ray Ray, f *Filter) (all []Hit) {
	var p bvh.Path
	s.cast(&p, ray, f, func(b *Body, h trace.Hit) {
		all = append(all, b.HitAt(h.Triangle, h.T, p.World.At(h.T), h.Barycentric))
	})
	if s.findsOthers(f) {
		s.otherHits(Segment{Ray: p.World, Near: p.Near, Far: p.Far}, f, func(h Hit) float32 {
			all = append(all, h)
			return p.Far
		})
	}
	slices.SortFunc(all, compareHits)
	return slices.Compact(all) // an element gives the same hit in every leaf that holds it
}

// findsOthers reports whether a ray may hit anything but triangles.
func (s Snapshot) findsOthers(f *Filter) bool {
	return f.LinesAndPoints != (Tolerance{}) || s.w.scans > 0
}

// otherHits passes a segment's hits on splats, lines and points to take, which may shorten it.
func (s Snapshot) otherHits(segment Segment, f *Filter, take func(Hit) (far float32)) {
	if s.w.scans > 0 {
		if hit := s.splatHit(segment, f); hit.Body != nil {
			segment.Far = take(hit)
		}
	}
	if f.LinesAndPoints != (Tolerance{}) {
		s.lineAndPointHits(segment, f, take)
	}
}

// cast takes a zero path along a ray. If collect is not nil, it gets the hits, and the path keeps none.
//
// The ray comes in registers: a copy from memory would have to wait until the last ray is done.
func (s Snapshot) cast(p *bvh.Path, ray Ray, f *Filter, collect func(*Body, trace.Hit)) {
	p.World.Origin, p.World.Direction, p.Far = ray.Origin, ray.Direction, math.MaxFloat32
	if !ray.isPlain() || len(f.Sections) > 0 {
		segment, _ := ray.Clip(f.Sections)
		p.World, p.Near, p.Far = segment.Ray, segment.Near, segment.Far
	}
	p.Asks = f.CullBacks || f.Holes || collect != nil
	targets := s.w.targets
	if f.Accept != nil {
		targets = nil
	}
	for layer := Shown; ; layer = f.after(layer) {
		index := &s.w.index[layer]
		for slot := p.Next(index, targets); slot >= 0; slot = p.Next(index, targets) {
			if f.admits(slot) {
				s.w.bodies[slot].posed().finish(p, f, collect)
			}
		}
		if layer == f.Layers {
			return
		}
		p.Restart()
	}
}

// finish does what the kernel left of a path's search of the body.
func (b *Body) finish(p *bvh.Path, f *Filter, collect func(*Body, trace.Hit)) {
	accept := func(h trace.Hit) bool {
		stops := b.stops(h, f)
		if stops && collect != nil {
			collect(b, h)
		}
		return stops && collect == nil
	}
	switch {
	case b.flat:
		b.castFlat(&p.Ray, accept)
	case p.Inside:
		p.Finish(b.Geometry.tree(), accept)
	default:
		p.Cast(b.Geometry.tree(), &b.space, b.Slot, accept)
	}
}

// stops reports whether a filter takes a hit on the body. A mirror changes nothing: it turns the
// ray around in the mesh's space just as it turns the winding around in the picture.
func (b *Body) stops(h trace.Hit, f *Filter) bool {
	if !f.CullBacks && !f.Holes {
		return true
	}
	primitive, triangle := b.Geometry.Triangles.Locate(h.Triangle)
	p, m := b.source(primitive)
	if p == nil || f.CullBacks && !h.Front && (m == nil || !m.DoubleSided) {
		return false
	}
	return !f.Holes || m == nil || m.AlphaMode == render.Opaque || triangle < p.Len() && p.Covers(m, triangle, h.Barycentric)
}

// castFlat searches a body that no ray can be brought to, by bringing its triangles to the world.
func (b *Body) castFlat(r *trace.Ray, accept func(trace.Hit) bool) {
	line := cone{Segment: Segment{Ray: r.World, Far: r.Far}}
	for number, t := range b.Index().Triangles(b.WorldFromMesh, line.overlaps) {
		h, ok := spatial.IntersectTriangle(r.World, t)
		h.Triangle, h.Front = number, h.Front != b.WorldFromMesh.Mirrors()
		if ok && h.T >= r.Near && h.T <= r.Far && accept(trace.Hit(h)) {
			r.Keep(trace.Hit(h), b.Slot)
		}
	}
}
