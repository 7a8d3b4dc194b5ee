package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/facet/facet/engine/internal/bvh"
	"github.com/facet/facet/render"
	"github.com/facet/facet/spatial"
)

// Raycast returns the nearest hit of a ray.
func (s Snapshot) Raycast(ray Ray, f *Filter) (hit Hit) {
	var c cast
	c.aim(ray, f)
	for b := c.next(s, f); b != nil; b = c.next(s, f) {
		var h spatial.Hit
		var ok bool
		if !b.Flat() {
			h, ok = b.Index().Nearest(b.ToMesh(c.Ray), c.options(f, func(h spatial.Hit) bool { return b.stops(h, f) }))
		} else if hits := c.flatHits(b, f); len(hits) > 0 {
			h, ok = hits[0], true
		}
		if ok && hit.BeatenBy(b, h.T) {
			hit, c.Far = b.HitAt(h.Triangle, h.T, c.Ray.At(h.T), h.Barycentric), h.T
		}
	}
	if f.LinesAndPoints != (Tolerance{}) {
		s.lineAndPointHits(Segment{c.Ray, c.Near, c.Far}, f, func(h Hit) float32 {
			if hit.BeatenBy(h.Body, h.Distance) {
				hit = h
			}
			return hit.Distance
		})
	}
	return hit
}

// RaycastAny reports whether a ray hits anything.
func (s Snapshot) RaycastAny(ray Ray, f *Filter) bool {
	if f.LinesAndPoints != (Tolerance{}) {
		return s.Raycast(ray, f).Body != nil
	}
	var c cast
	c.aim(ray, f)
	for b := c.next(s, f); b != nil; b = c.next(s, f) {
		if b.Flat() {
			if len(c.flatHits(b, f)) > 0 {
				return true
			}
		} else if b.Index().Any(b.ToMesh(c.Ray), c.options(f, func(h spatial.Hit) bool { return b.stops(h, f) })) {
			return true
		}
	}
	return false
}

// RaycastAll returns a hit for each element that a ray meets. Those of one body are in order.
func (s Snapshot) RaycastAll(ray Ray, f *Filter) (all []Hit) {
	var c cast
	c.aim(ray, f)
	var hits []spatial.Hit
	for b := c.next(s, f); b != nil; b = c.next(s, f) {
		if b.Flat() {
			hits = c.flatHits(b, f)
		} else {
			hits = b.Index().All(hits[:0], b.ToMesh(c.Ray), c.options(f, func(h spatial.Hit) bool { return b.stops(h, f) }))
		}
		for _, h := range hits {
			all = append(all, b.HitAt(h.Triangle, h.T, c.Ray.At(h.T), h.Barycentric))
		}
	}
	if f.LinesAndPoints != (Tolerance{}) {
		s.lineAndPointHits(Segment{c.Ray, c.Near, c.Far}, f, func(h Hit) float32 {
			all = append(all, h)
			return c.Far
		})
	}
	return all
}

// A cast is a ray, with a direction of length 1, on its way through the indices of the layers.
type cast struct {
	bvh.Path
	layer Layer
}

// aim starts a zero cast. It takes the ray in registers: a copy from memory would have to wait until
// the last ray is done.
func (c *cast) aim(ray Ray, f *Filter) {
	c.Ray.Origin, c.Ray.Direction, c.Far = ray.Origin, ray.Direction, math.MaxFloat32
	if !ray.isPlain() || len(f.Sections) > 0 {
		s, _ := ray.Clip(f.Sections)
		c.Ray, c.Near, c.Far = s.Ray, s.Near, s.Far
	}
}

// next returns another body that passes the filter and whose box the ray meets, or nil.
func (c *cast) next(s Snapshot, f *Filter) *Body {
	if c.Done() && !f.Hidden {
		return nil
	}
	return c.advance(s, f)
}

func (c *cast) advance(s Snapshot, f *Filter) *Body {
	for {
		if slot := c.Next(&s.w.index[c.layer]); slot >= 0 {
			if f.admits(slot) {
				return s.w.bodies[slot].posed()
			}
		} else if f.Hidden && c.layer == Shown {
			c.layer = Hidden
			c.Restart()
		} else {
			return nil
		}
	}
}

func (c *cast) options(f *Filter, stops func(spatial.Hit) bool) spatial.RayOptions {
	options := spatial.RayOptions{Near: c.Near, Far: c.Far}
	if c.Far < 1e-37 { // to an octree, zero is no limit
		options.Far = 1e-37
	}
	if f.CullBacks || f.Holes {
		options.Accept = stops
	}
	return options
}

// stops reports whether a filter takes a hit on the body. A mirror changes nothing: it turns the
// ray around in the mesh's space just as it turns the winding around in the picture.
func (b *Body) stops(h spatial.Hit, f *Filter) bool {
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

// flatHits returns all hits on a body that no ray can be brought to, in order, by bringing its
// triangles to the world.
func (c *cast) flatHits(b *Body, f *Filter) (hits []spatial.Hit) {
	line := cone{Segment: Segment{Ray: c.Ray, Far: c.Far}}
	for number, t := range b.Within(&b.Geometry.Triangles, line.OverlapsBox) {
		h, ok := spatial.IntersectTriangle(c.Ray, t)
		h.Triangle, h.Front = number, h.Front != b.WorldFromMesh.Mirrors()
		if ok && h.T >= c.Near && h.T <= c.Far && b.stops(h, f) {
			hits = append(hits, h)
		}
	}
	slices.SortFunc(hits, func(a, b spatial.Hit) int { return cmp.Or(cmp.Compare(a.T, b.T), a.Triangle-b.Triangle) })
	return slices.Compact(hits)
}
